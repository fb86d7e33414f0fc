//! The library as a host uses it.

mod builder;
mod descriptors;
mod device;
mod launch;
#[cfg(feature = "llvm22")]
mod llvm;
mod misuse;
mod one_operation;

use amdgcn_lower::{Error, Target};

fn target(chip: &str) -> Target {
    Target::new(chip).unwrap()
}

/// The location and the message of each diagnostic.
fn faults(error: Error) -> Vec<(Option<u32>, String)> {
    error.diagnostics.into_iter().map(|diagnostic| (diagnostic.location, diagnostic.message)).collect()
}

#[test]
fn a_misspelt_chip_or_feature_gets_a_suggestion() {
    let help = |error: Error| error.diagnostics[0].help.clone().unwrap();
    assert_eq!(help(Target::new("GFX1100").unwrap_err()), "did you mean `gfx1100`?");
    assert_eq!(help(target("gfx1100").with_features("+cumod").unwrap_err()), "did you mean `cumode`?");
    assert!(target("gfx900").with_features("+wavefrontsize32").is_err());
    assert!(target("gfx900").with_triple("x86_64-linux").is_err());
}
