//! `amdgcn-wgsl CHIP FILE` prints the assembly of each entry point of a WGSL file.

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use amdgcn_lower::{Compiler, Target};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [chip, path] = &arguments[..] else {
        eprintln!("usage: amdgcn-wgsl CHIP FILE");
        return ExitCode::from(2);
    };
    let result = compile(&chip.to_string_lossy(), path.as_ref());
    result
        .inspect_err(|cause| eprintln!("{}: {cause}", path.display()))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn compile(chip: &str, path: &std::path::Path) -> Result<(), Box<dyn Error>> {
    let (target, mut compiler) = (Target::new(chip)?, Compiler::default());
    for shader in amdgcn_wgsl::translate(&std::fs::read_to_string(path)?, &target)? {
        std::io::stdout().write_all(compiler.compile(&shader)?.assembly().as_bytes())?;
    }
    Ok(())
}
