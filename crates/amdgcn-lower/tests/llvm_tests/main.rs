//! Runs the files under `llvm-tests/`, whose README describes them, and the commands of the manual.

mod bless;
mod manual;
mod script;
mod supported;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use walkdir::WalkDir;

use script::Script;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().expect("the workspace");
    let trial = |path: PathBuf| {
        let (name, root) = (path.strip_prefix(&root).ok()?.display().to_string(), root.clone());
        match path.extension()?.to_str()? {
            "md" => manual::has_commands(&path).then(|| Trial::test(name, move || manual::run(&path, &root))),
            "ll" | "sir" | "mir" | "s" | "test" if name.starts_with("llvm-tests") => {
                Some(Trial::test(name, move || run(&path)))
            }
            _ => None,
        }
    };
    let files = ["README.md", "docs", "llvm-tests"]
        .into_iter()
        .flat_map(|top| WalkDir::new(root.join(top)).sort_by_file_name());
    let trials = files.map(|entry| entry.expect("a readable folder").into_path()).filter_map(trial);
    libtest_mimic::run(&Arguments::from_args(), trials.chain(supported::trials(&root)).collect()).exit();
}

fn run(path: &Path) -> Result<(), Failed> {
    let script = Script::read(path)?;
    if std::env::var_os("BLESS").is_some() {
        bless::rewrite_checks(&script)?;
    }
    script.commands.iter().try_for_each(|command| script.run(command).map(drop))
}
