//! The library as a host uses it.

mod builder;
mod descriptors;
mod device;
mod examples;
mod launch;
#[cfg(feature = "llvm22")]
mod llvm;
mod meaning;
mod one_operation;
mod random;
mod stages;

use amdgcn_lower::{Error, Target};

fn target(chip: &str) -> Target {
    Target::new(chip).unwrap()
}

/// A chip of each generation, and one that has both sizes of waves in its larger.
fn targets() -> Vec<Target> {
    let chips = ["gfx600", "gfx700", "gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1100", "gfx1200"];
    let wide = target("gfx1100").with_features("+wavefrontsize64").unwrap();
    chips.into_iter().map(target).chain([wide]).collect()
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
