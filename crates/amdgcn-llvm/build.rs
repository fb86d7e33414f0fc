//! Links LLVM 22 statically, or says what to install.
//!
//! llvm-sys could link it, but then does not compile without LLVM, which docs.rs lacks. Only a feature turns
//! that off, and a feature cannot depend on the environment.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The variable that llvm-sys reads too.
const PREFIX: &str = "LLVM_SYS_221_PREFIX";

const ADVICE: &str = "On Debian or Ubuntu, install llvm-22-dev, libpolly-22-dev and libzstd-dev (from \
    apt.llvm.org if the distribution lacks them). Elsewhere, install LLVM 22 with its static libraries and set \
    LLVM_SYS_221_PREFIX to the folder that holds bin/llvm-config. To build the library without LLVM, turn \
    amdgcn-lower's default features off.";

fn main() {
    println!("cargo::rerun-if-env-changed=DOCS_RS");
    println!("cargo::rerun-if-env-changed={PREFIX}");
    if env::var_os("DOCS_RS").is_none()
        && let Err(cause) = link()
    {
        println!("cargo::error={cause}. {ADVICE}");
    }
}

fn link() -> Result<(), String> {
    let folder = env::var_os(PREFIX).map_or_else(PathBuf::new, |prefix| Path::new(&prefix).join("bin"));
    let mut configs =
        ["llvm-config-22", "llvm-config22", "llvm-config"].into_iter().map(|name| folder.join(name));
    let is_22 = |config: &PathBuf| ask(config, "--version").is_ok_and(|version| version.starts_with("22."));
    let config = configs.find(is_22).ok_or("LLVM 22 was not found")?;

    println!("cargo::rustc-link-search=native={}", ask(&config, "--libdir")?);
    for library in [ask(&config, "--libnames")?, ask(&config, "--system-libs")?].join(" ").split_whitespace()
    {
        // It is `-lz`, `libLLVMCore.a`, `LLVMCore.lib`, or the path of a file.
        let path = Path::new(library);
        if let Some(folder) = path.parent().filter(|_| path.is_absolute()) {
            println!("cargo::rustc-link-search=native={}", folder.display());
        }
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let name = match file.strip_suffix(".lib").or(file.strip_prefix("-l")) {
            Some(name) => name,
            None => file.trim_start_matches("lib").split('.').next().unwrap_or_default(),
        };
        // Without the kind `static`, the library comes after inkwell on the linker's command line.
        println!("cargo::rustc-link-lib={name}");
    }
    match env::var("TARGET").unwrap_or_default() {
        target if target.ends_with("msvc") => {}
        target if target.contains("apple") || target.contains("bsd") => println!("cargo::rustc-link-lib=c++"),
        _ => println!("cargo::rustc-link-lib=stdc++"),
    }
    Ok(())
}

/// llvm-config fails if a static library is missing, and names it.
fn ask(config: &Path, question: &str) -> Result<String, String> {
    let output =
        Command::new(config).args(["--link-static", question]).output().map_err(|it| it.to_string())?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().replace('\n', "; ");
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
