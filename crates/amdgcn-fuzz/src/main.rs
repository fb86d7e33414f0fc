//! Tests of the compiler and of `verify` that make their own inputs. `cargo xtask` runs them.

mod case;
mod fuzz;
mod generate;
mod llc;
mod llc_faults;
mod lli;
mod mutants;
#[cfg(test)]
mod narrowing;
mod program;
#[cfg(test)]
mod round_trip;
mod seeds;
mod shrink;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Compile and verify random programs, and shrink those that fail
    Fuzz(fuzz::Args),
    /// Compare our code for random programs with what they give on this machine under lli
    Lli(lli::Args),
    /// Change single instructions of the compiled files, and count how many of the changes `verify` notices
    Mutants(mutants::Args),
}

fn main() -> anyhow::Result<ExitCode> {
    match Task::parse() {
        Task::Fuzz(args) => fuzz::run(&args),
        Task::Lli(args) => lli::run(&args),
        Task::Mutants(args) => mutants::run(&args).map(|()| ExitCode::SUCCESS),
    }
}
