//! `cargo xtask conformance`: the checks that read a folder of conformance data.

mod assembler;
mod lowering;
mod objects;
mod reports;
mod rewrites;
mod suite;
mod tables;
mod wgsl;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};

use self::suite::{Suite, Tally};

/// Each check's name, what it shows, and its code.
const CHECKS: &[(&str, &str, Check)] = &[
    ("tables", "the derived image tables equal LLVM's", tables::check),
    ("encodings", "known image encodings hold in both directions", assembler::encodings),
    ("mc", "image instructions assemble, or are refused, as by llvm-mc", assembler::mc_files),
    ("llc-objects", "llc's code for the corpus decodes, prints and encodes again", assembler::llc_objects),
    ("reports", "inputs for known kinds of fault compile, or are refused, as they should", reports::check),
    ("image-runs", "LLVM's image tests assemble, and select what llc does", lowering::image_runs),
    ("shader-runs", "LLVM's shader tests assemble, and select what llc does", lowering::shader_runs),
    ("generated", "generated modules assemble, and select what llc does", lowering::generated),
    ("corpus", "every real shader compiles, to the bytes that llvm-mc makes", lowering::corpus),
    ("kernels", "every real kernel assembles to its object, links, and has llc's metadata", objects::kernels),
    ("mesa25", "every shader from Mesa 25 assembles to its object", objects::mesa),
    ("corpus-json", "the JSON lists every image call of every real shader", lowering::corpus_json),
    ("llvm-accepted", "opt and llc take --emit=llvm, and a second run changes nothing", rewrites::accepted),
    ("llvm-executed", "llc's code for --emit=llvm does what the original IR says", rewrites::executed),
    ("llvm-channels", "--emit=llvm fetches no more channels than instcombine", rewrites::channels),
    ("wgsl", "every real WGSL file compiles for five chips, verifies and assembles", wgsl::corpus),
    ("wgsl-reports", "WGSL inputs for known kinds of fault give the code that they should", wgsl::reports),
];

type Check = fn(&Suite) -> Result<Tally>;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    suite: Suite,
    /// The checks to run; all of them by default
    #[arg(value_parser = PossibleValuesParser::new(CHECKS.iter().map(|&(name, about, _)| PossibleValue::new(name).help(about))))]
    checks: Vec<String>,
    /// Print each failure in full
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(
        args.suite.shared.join("conformance").is_dir(),
        "{} has no conformance folder",
        args.suite.shared.display()
    );
    let mut failures = 0;
    for &(name, _, check) in
        CHECKS.iter().filter(|(name, ..)| args.checks.is_empty() || args.checks.iter().any(|it| it == name))
    {
        let tally = check(&args.suite)?;
        for (case, error) in &tally.failed {
            let reason = format!("{error:#}");
            let shown = if args.verbose {
                &reason
            } else {
                reason.lines().find(|line| !line.starts_with("warning")).unwrap_or_default()
            };
            println!("FAIL {case}: {shown}");
        }
        println!("{name}: {} passed, {} failed", tally.passed, tally.failed.len());
        failures += tally.failed.len();
    }
    ensure!(failures == 0, "{failures} cases failed");
    Ok(())
}
