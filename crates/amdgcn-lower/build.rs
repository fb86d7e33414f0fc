//! Sends the binary's calls of a few functions to the versions in its `stand_ins` module.

const WRAPPED: [&str; 4] =
    ["bcmp", "isalnum", "isalpha", "_ZNK4llvm9SourceMgr16getLineAndColumnENS_5SMLocEj"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        WRAPPED.iter().for_each(|symbol| println!("cargo::rustc-link-arg-bins=-Wl,--wrap={symbol}"));
    }
}
