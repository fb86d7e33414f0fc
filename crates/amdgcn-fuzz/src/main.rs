//! Tests of the compiler and of `verify` that make their own inputs. `cargo xtask` runs them.

mod llc;
mod mutants;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Verify llc's code, then delete single instructions from it and count what `verify` notices
    Mutants(mutants::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Mutants(args) => mutants::run(&args),
    }
}
