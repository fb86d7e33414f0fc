//! `amdgcn-wgsl`: compiles the entry points of a WGSL file to AMD GPU machine code.

mod compile;
mod input;
mod output;
mod summary;

use std::io::Write;
use std::process::ExitCode;

use amdgcn_wgsl::{Error, STACK_BYTES};
use clap::Parser;

use self::input::{Input, Program};

const EXAMPLES: &str = "\
Examples:
  amdgcn-wgsl gfx1100 blur.wgsl                          the assembly of each entry point
  amdgcn-wgsl gfx1100 blur.wgsl --emit summary           registers and occupancy
  amdgcn-wgsl gfx1100 blur.wgsl --emit obj -o out/       an object for each entry point
  amdgcn-wgsl gfx1100 blur.wgsl --override radius=4 --entry main --verify";

/// Compiles WGSL to machine code for AMD GPUs
#[derive(Parser)]
#[command(version, arg_required_else_help = true, after_help = EXAMPLES)]
struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    compile: compile::Args,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let work = move || with_program(&args.input, |program| compile::run(program, &args.compile));
    let message = match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(|it| it.join()) {
        Ok(Ok(Ok(()))) => return ExitCode::SUCCESS,
        Ok(Ok(Err(message))) => message,
        Ok(Err(_)) => "error: internal error; please report it, with the input\n".to_owned(),
        Err(cause) => format!("error: cannot reserve {} MiB of stack: {cause}\n", STACK_BYTES >> 20),
    };
    // There is nowhere to report that standard error is closed.
    let _ = anstream::stderr().write_all(message.as_bytes());
    ExitCode::FAILURE
}

/// Opens the input and works on it. An error comes back as text, with the lines that it is about.
fn with_program(input: &Input, work: impl FnOnce(&Program) -> Result<(), Error>) -> Result<(), String> {
    let source = input.read().map_err(|error| error.render(&input.name(), ""))?;
    input
        .open(&source)
        .and_then(|program| work(&program))
        .map_err(|error| error.render(&input.name(), &source))
}
