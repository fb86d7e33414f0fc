//! Each shader of `shaders/` compiles, has the instructions that its `CODE` comments name, and verifies.

use amdgcn_lower::{Compiler, Target};
use amdgcn_wgsl::{Error, Module, Pipeline};

use crate::harness::shader_files;

fn check(source: &str, target: &Target, optimize: bool) -> Result<(), Error> {
    let (module, mut assembly) = (Module::parse(source)?, String::new());
    for (entry, _) in module.entry_points() {
        let translation = module.translate(entry, target, &Pipeline::default())?;
        let mut options = translation.options();
        (options.optimize, options.check_allocation) = (optimize, true);
        let binary = Compiler::new(options).compile(&translation.shader)?;
        translation.shader.verify(&binary)?;
        assembly += &binary.assembly();
    }
    let mut wanted = source.lines().filter_map(|line| line.strip_prefix("// CODE: "));
    match wanted.find(|code| optimize && !assembly.contains(code)) {
        Some(missing) => Err(Error::new(format!("there is no `{missing}`"))),
        None => Ok(()),
    }
}

fn check_all(chip: &str, features: &str, optimize: bool) {
    let (target, files) = (Target::new(chip).unwrap().with_features(features).unwrap(), shader_files());
    assert!(files.len() >= 10);
    let failure = |path: &std::path::PathBuf| {
        let error = check(&std::fs::read_to_string(path).unwrap(), &target, optimize).err()?;
        Some(format!("{}: {error}\n", path.display()))
    };
    let failures: String = files.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "on {chip}:\n{failures}");
}

#[test]
fn on_each_generation() {
    ["gfx700", "gfx900", "gfx1030", "gfx1200"].into_iter().for_each(|chip| check_all(chip, "", true));
}

#[test]
fn gfx1100_in_wave64_without_optimisation() {
    check_all("gfx1100", "+wavefrontsize64", false);
}
