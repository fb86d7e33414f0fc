//! Chores of the project: `cargo xtask --help` lists them.

mod bench;
mod conformance;
mod corrupt;
mod fuzz;
mod listing;
mod oracle;
mod quality;
mod registers;
mod tool;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check the tool against a folder of conformance data and real shaders
    Conformance(conformance::Args),
    /// Check the fields of descriptors and launch registers against Mesa's register files
    Registers(registers::Args),
    /// Check that the tool ends well on damaged text and bitcode
    Corrupt(corrupt::Args),
    /// Measure time and memory beside llc's
    Bench(bench::Args),
    /// Compare the generated code with llc's and ACO's, worst first
    Quality(quality::Args),
    /// Compile and verify random programs, and shrink those that fail
    Fuzz(fuzz::Args),
    /// Compare our code for random programs with what they give on this machine under lli
    Lli(fuzz::Args),
    /// Verify llc's code, then delete single instructions from it and count what `verify` notices
    Mutants(fuzz::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Conformance(args) => conformance::run(&args),
        Task::Registers(args) => registers::run(&args),
        Task::Corrupt(args) => corrupt::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::Quality(args) => quality::run(&args),
        Task::Fuzz(args) => fuzz::run("fuzz", &args),
        Task::Lli(args) => fuzz::run("lli", &args),
        Task::Mutants(args) => fuzz::run("mutants", &args),
    }
}
