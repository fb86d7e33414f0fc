//! The `amdgcn-lower` command.

mod args;
mod batch;
mod chips;
mod console;
mod crash;
mod failure;
mod features;
mod files;
mod job;
mod listing;
mod llc;
mod passes;
mod plan;
mod run;
mod timing;
mod worker;

use std::process::ExitCode;

use amdgcn_driver::{Diagnostic, Request, error};
use clap::{CommandFactory, FromArgMatches};

use args::{Build, Cli, Command, Machine};
use failure::Failure;
use job::Task;
use plan::Plan;

// LLVM needs the C++ library, and loading the shared one takes a fifth of the time of a small shader.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "stdc++", kind = "static", modifiers = "-bundle")]
#[allow(unsafe_code, reason = "it declares nothing")]
unsafe extern "C" {}

fn main() -> ExitCode {
    let (status, diagnostics) = match command_line().and_then(|cli| run(&cli)) {
        Ok(()) => (0, Vec::new()),
        Err(Failure::Reported) => (1, Vec::new()),
        Err(Failure::Input(diagnostics)) => (1, diagnostics),
        Err(Failure::Usage(diagnostics)) => (2, diagnostics),
    };
    console::complain(&diagnostics);
    ExitCode::from(status)
}

fn command_line() -> Result<Cli, Failure> {
    let command = Cli::command();
    let translated = llc::translate(std::env::args_os(), &command);
    let (arguments, warnings) = translated.map_err(|cause| Failure::Usage(vec![cause]))?;
    let cli =
        Cli::from_arg_matches(&command.get_matches_from(arguments)).unwrap_or_else(|cause| cause.exit());
    warn(&warnings);
    Ok(cli)
}

fn run(cli: &Cli) -> Result<(), Failure> {
    match &cli.command {
        None => run_task(&cli.compile.build, Task::Compile(&cli.compile)),
        Some(Command::Verify(verify)) => run_task(&verify.build, Task::Verify(verify)),
        Some(Command::Run(run)) => run_task(&run.build, Task::Run(run)),
        Some(Command::Asm(listing)) => {
            listing::translate(&listing.input, &request(&listing.machine)?, amdgcn_isa::image::assemble)
        }
        Some(Command::Disasm(listing)) => {
            listing::translate(&listing.input, &request(&listing.machine)?, amdgcn_isa::image::disassemble)
        }
        Some(Command::Chips) => Ok(files::print(chips::table().as_bytes())?),
        Some(Command::Features) => Ok(files::print(features::table().as_bytes())?),
        Some(Command::Passes) => Ok(files::print(passes::table().as_bytes())?),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(
                *shell,
                &mut chips::offered_by(Cli::command()),
                "amdgcn-lower",
                &mut script,
            );
            Ok(files::print(&script)?)
        }
    }
}

fn run_task(build: &Build, task: Task<'_>) -> Result<(), Failure> {
    let request = request(&build.machine)?;
    let broken =
        |cause| error(format!("cannot set up the process: {cause}"), "check its limits, with ulimit -a");
    let setup = |threads| {
        timing::install(build.time_passes);
        job::Setup {
            task,
            request: request.clone(),
            options: build.options(),
            controls: build.controls(),
            threads,
        }
    };
    if let Some(threads) = worker::assigned_threads() {
        let setup = setup(threads);
        // Only a parent that has ended stops listening.
        return worker::serve(|job| setup.run(job)).map_err(|_| Failure::Reported);
    }
    let (plan, verb) = match task {
        Task::Compile(compile) => {
            let plan = Plan::new(&build.inputs).with_outputs(compile.output.as_deref(), compile.emit);
            (plan.map_err(|cause| Failure::Usage(vec![cause]))?, "compiled")
        }
        Task::Verify(verify) => {
            let plan = Plan::new(&build.inputs);
            if verify.against.is_some() && plan.is_batch {
                return Err(Failure::Usage(vec![error(
                    "--against takes one input",
                    "name the object's source",
                )]));
            }
            (plan, "verified")
        }
        Task::Run(run) => return run::run(run, &request),
    };
    amdgcn_files::output::handle_signals().map_err(broken)?;
    let succeeded = match &plan.entries[..] {
        [entry] if !plan.is_batch => {
            let setup = setup(build.jobs());
            batch::run_alone(entry, build, |job| setup.run(job)).map_err(broken)?
        }
        _ => batch::run(&plan, build, verb)?,
    };
    succeeded.then_some(()).ok_or(Failure::Reported)
}

fn request(machine: &Machine) -> Result<Request, Failure> {
    let (request, warnings) = machine.request()?;
    warn(&warnings);
    Ok(request)
}

/// Warns of the command line, which a worker shares with its parent.
fn warn(warnings: &[Diagnostic]) {
    if worker::assigned_threads().is_none() {
        console::complain(warnings);
    }
}
