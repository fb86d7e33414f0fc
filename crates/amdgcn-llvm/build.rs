//! Says what to install when LLVM or its static libraries are missing.

use std::path::Path;

const ADVICE: &str = "On Debian or Ubuntu, install llvm-22-dev, libpolly-22-dev and libzstd-dev (from \
    apt.llvm.org if the distribution lacks them). Elsewhere, install LLVM 22 with its static libraries and set \
    LLVM_SYS_221_PREFIX to the folder that holds bin/llvm-config. To build the library without LLVM, turn \
    amdgcn-lower's default features off.";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("DOCS_RS").is_some() {
        return;
    }
    // llvm-sys passes these on once it has found llvm-config.
    let (Some(config), Some(libdir)) =
        (std::env::var_os("DEP_LLVM_22_CONFIG_PATH"), std::env::var_os("DEP_LLVM_22_LIBDIR"))
    else {
        return println!("cargo::error=LLVM 22 was not found. {ADVICE}");
    };
    let Ok(output) = std::process::Command::new(config).args(["--link-static", "--libnames"]).output() else {
        return;
    };
    let names = String::from_utf8_lossy(&output.stdout);
    if let Some(missing) = names.split_whitespace().find(|name| !Path::new(&libdir).join(name).exists()) {
        println!("cargo::error=LLVM 22's static library {missing} is missing. {ADVICE}");
    }
}
