//! Sends the binary's calls of three C functions to the versions in its `c_library` module.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg-bins=-Wl,--wrap=bcmp,--wrap=isalnum,--wrap=isalpha");
    }
}
