//! `amdgcn-wgsl`: compiles the entry points of a WGSL file to AMD GPU machine code, or runs one of them.

mod compile;
mod input;
mod output;
mod run;
mod summary;

use std::io::Write;
use std::process::ExitCode;

use amdgcn_wgsl::{Error, STACK_BYTES};
use clap::{Parser, Subcommand};

use self::input::{Input, Program};

const EXAMPLES: &str = "\
Examples:
  amdgcn-wgsl gfx1100 blur.wgsl                          the assembly of each entry point
  amdgcn-wgsl gfx1100 blur.wgsl --emit summary           registers and occupancy
  amdgcn-wgsl gfx1100 blur.wgsl --emit obj -o out/       an object for each entry point
  amdgcn-wgsl gfx1100 blur.wgsl --override radius=4 --entry main --verify
  amdgcn-wgsl run --help                                 run an entry point on real images";

/// Compiles WGSL to machine code for AMD GPUs
#[derive(Parser)]
#[command(version, arg_required_else_help = true, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    input: Option<Input>,
    #[command(flatten)]
    compile: compile::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Run a compute or fragment entry point on a simulated GPU
    Run(run::Args),
}

fn main() -> ExitCode {
    let args = Args::parse();
    let work = move || match (&args.command, &args.input) {
        (Some(Command::Run(run)), _) => with_program(&run.input, |program| run::run(program, run)),
        (None, Some(input)) => with_program(input, |program| compile::run(program, &args.compile)),
        (None, None) => unreachable!("clap requires an input where there is no command"),
    };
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
