//! Runs the files under `llvm-tests/`, whose README describes them.

mod bless;
mod script;

use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use walkdir::WalkDir;

use script::Script;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../llvm-tests");
    let root = root.canonicalize().expect("the llvm-tests folder");
    let trials = WalkDir::new(&root)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.expect("a readable folder").into_path())
        .filter(|path| path.extension().is_some_and(|it| it == "ll" || it == "s" || it == "test"))
        .map(|path| {
            let name = path.strip_prefix(&root).unwrap_or(&path).display().to_string();
            Trial::test(name, move || run(&path))
        })
        .collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn run(path: &Path) -> Result<(), Failed> {
    let script = Script::read(path)?;
    if std::env::var_os("BLESS").is_some() {
        bless::rewrite_checks(&script)?;
    }
    script.commands.iter().try_for_each(|command| script.run(command).map(drop))
}
