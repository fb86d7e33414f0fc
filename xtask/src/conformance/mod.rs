//! `cargo xtask conformance`: the checks that read a folder of conformance data.

mod assembler;
mod lowering;
mod objects;
mod reports;
mod rewrites;
mod tables;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use rayon::prelude::*;

use crate::tool::Tool;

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
];

type Check = fn(&Args) -> Result<Tally>;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds conformance/, corpus/ and tools/
    pub shared: PathBuf,
    /// The checks to run; all of them by default
    #[arg(value_parser = PossibleValuesParser::new(CHECKS.iter().map(|&(name, about, _)| PossibleValue::new(name).help(about))))]
    checks: Vec<String>,
    /// Run only the cases whose name contains this; may be repeated, and all must match
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Print each failure in full
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    pub tool: Tool,
}

/// What came of a check's cases.
#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    /// The name of each failed case, and why it failed.
    pub failed: Vec<(String, anyhow::Error)>,
}

impl Args {
    /// Runs `check` on all cores, on each named case that the filters let through.
    pub fn each<Case: Send>(
        &self,
        cases: impl IntoIterator<Item = (String, Case)>,
        check: impl Fn(Case) -> Result<()> + Sync,
    ) -> Tally {
        let cases: Vec<_> =
            cases.into_iter().filter(|(name, _)| self.filter.iter().all(|it| name.contains(it))).collect();
        let total = cases.len();
        let failed: Vec<_> =
            cases.into_par_iter().filter_map(|(name, case)| Some((name, check(case).err()?))).collect();
        Tally { passed: total - failed.len(), failed }
    }
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(args.shared.join("conformance").is_dir(), "{} has no conformance folder", args.shared.display());
    let mut failures = 0;
    for &(name, _, check) in
        CHECKS.iter().filter(|(name, ..)| args.checks.is_empty() || args.checks.iter().any(|it| it == name))
    {
        let tally = check(args)?;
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
