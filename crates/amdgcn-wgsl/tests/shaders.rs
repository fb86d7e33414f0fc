//! Each shader of `shaders/` compiles, has the instructions that its `CODE` comments name, and verifies.

use std::path::Path;

use amdgcn_lower::{Compiler, Options, Target};

fn check_all(chip: &str, features: &str, optimize: bool) {
    let target = Target::new(chip).unwrap().with_features(features).unwrap();
    let mut options = Options::default();
    (options.optimize, options.check_allocation) = (optimize, true);
    let mut compiler = Compiler::new(options);
    let files: Vec<_> = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders").read_dir().unwrap().collect();
    assert!(files.len() >= 10);

    let mut check = |source: &str| -> Result<(), Box<dyn std::error::Error>> {
        let shader = amdgcn_wgsl::translate(source, &target)?.remove(0);
        let binary = compiler.compile(&shader)?;
        let (assembly, mut wanted) =
            (binary.assembly(), source.lines().filter_map(|line| line.strip_prefix("// CODE: ")));
        if let Some(missing) = wanted.find(|code| optimize && !assembly.contains(code)) {
            return Err(format!("there is no `{missing}` in\n{assembly}").into());
        }
        Ok(shader.verify(&binary)?)
    };
    let failure = |path: std::path::PathBuf| {
        check(&std::fs::read_to_string(&path).unwrap())
            .err()
            .map(|cause| format!("{}: {cause}\n", path.display()))
    };
    let failures: String = files.into_iter().map(|file| file.unwrap().path()).filter_map(failure).collect();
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

#[test]
fn what_is_missing_is_named_with_its_line() {
    let source = "@compute @workgroup_size(1)\nfn main() {\n    workgroupBarrier();\n}";
    let error = amdgcn_wgsl::translate(source, &Target::new("gfx1100").unwrap()).unwrap_err();
    assert_eq!(error, "line 3: this example does not support ControlBarrier");
}
