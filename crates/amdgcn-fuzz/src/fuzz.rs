//! Runs many cases, and writes a small file for each kind of failure.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use amdgcn_isa::Chip;
use anyhow::Result;
use rayon::prelude::*;

use crate::case::{Case, Fault, Outcome, gist};
use crate::seeds::Seeds;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    seeds: Seeds,
    /// Use only this chip
    #[arg(long)]
    mcpu: Option<String>,
    /// Compile with llc instead, to test the generator and the simulator
    #[arg(long)]
    llc: bool,
    /// How many failures of each kind to shrink
    #[arg(long, default_value_t = 1)]
    examples: usize,
    /// Where the shrunken programs go
    #[arg(long, value_name = "FOLDER", default_value = "target/fuzz")]
    output: PathBuf,
}

/// How many failures of each kind are named besides those that are shrunk.
const MOST_LISTED: usize = 10;

/// What a range of seeds gave.
#[derive(Default)]
struct Tally {
    passed: u64,
    undefined: u64,
    /// How often each of llc's known faults came up.
    known: BTreeMap<&'static str, u64>,
    /// The seeds and messages of each kind of failure.
    failures: BTreeMap<(Fault, String), Vec<(u64, String)>>,
}

/// The last lines of a run: the counts, and every seed that failed.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut seeds: Vec<u64> = self.failures.values().flatten().map(|&(seed, _)| seed).collect();
        seeds.sort_unstable();
        let (passed, undefined, failed) = (self.passed, self.undefined, seeds.len());
        self.known
            .iter()
            .try_for_each(|(fault, count)| writeln!(f, "{count} times a known fault of llc: {fault}"))?;
        write!(f, "{passed} passed, {undefined} were undefined on every input tried, {failed} failed")?;
        if failed > 0 {
            write!(f, "\nFailing seeds:")?;
        }
        seeds.iter().try_for_each(|seed| write!(f, " {seed}"))
    }
}

fn tally(seeds: Range<u64>, case: impl Fn(u64) -> Case + Sync) -> Tally {
    let run = |seed| {
        let case = case(seed);
        let outcome = case.run();
        let known = match &outcome {
            Outcome::Failed(fault, message) => case.known_fault(*fault, message),
            _ => None,
        };
        if let (Outcome::Failed(fault, _), None) = (&outcome, known) {
            // A long run need not end before its failures can be looked at.
            eprintln!("seed {seed}: {fault:?}");
        }
        (seed, outcome, known)
    };
    let outcomes: Vec<_> = seeds.into_par_iter().map(run).collect();
    let mut tally = Tally::default();
    for (seed, outcome, known) in outcomes {
        match outcome {
            _ if let Some(fault) = known => *tally.known.entry(fault).or_default() += 1,
            Outcome::Passed => tally.passed += 1,
            Outcome::Undefined => tally.undefined += 1,
            Outcome::Failed(fault, message) => {
                tally.failures.entry((fault, gist(&message))).or_default().push((seed, message))
            }
        }
    }
    tally
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let chip: Option<Chip> = args
        .mcpu
        .as_deref()
        .map(amdgcn_driver::find_chip)
        .transpose()
        .map_err(|it| anyhow::anyhow!(it.message))?;
    let case = |seed| Case::new(seed, chip, args.llc);
    // A panic is a result here, and comes with its message.
    std::panic::set_hook(Box::new(|_| {}));
    let tally = tally(args.seeds.range(), case);
    for ((fault, kind), seeds) in &tally.failures {
        println!("{} times {fault:?}: {kind}", seeds.len());
        for (seed, message) in seeds.iter().skip(args.examples).take(MOST_LISTED) {
            println!("  seed {seed}: {message}");
        }
        let examples = seeds.par_iter().take(args.examples).map(|(seed, message)| {
            let (small, path) = (case(*seed).shrunk(*fault, message), args.output.join(format!("{seed}.ll")));
            std::fs::create_dir_all(&args.output)?;
            std::fs::write(&path, small.to_string())?;
            let message = if let Outcome::Failed(_, message) = small.run() { message } else { String::new() };
            Ok(format!("  {}: {message}", path.display()))
        });
        examples.collect::<Result<Vec<_>>>()?.iter().for_each(|line| println!("{line}"));
    }
    println!("{tally}");
    Ok(if tally.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shrink::shrink;

    #[test]
    fn random_programs_compile_and_verify() {
        let Tally { passed, undefined, failures, .. } = tally(0..1500, |seed| Case::new(seed, None, false));
        assert_eq!(failures, BTreeMap::new());
        assert!(undefined * 20 < passed, "{undefined} programs were undefined");
    }

    /// The check on what the simulator takes instructions and calling conventions to mean.
    #[test]
    fn llcs_code_for_random_programs_verifies() {
        let Tally { passed, failures, .. } = tally(0..120, |seed| Case::new(seed, None, true));
        assert_eq!(failures, BTreeMap::new());
        assert!(passed >= 100, "only {passed} programs passed");
    }

    #[test]
    fn the_summary_names_the_failing_seeds_in_order() {
        let kind = |fault, seed| ((fault, String::new()), vec![(seed, String::new())]);
        let failures = [kind(Fault::Panic, 9), kind(Fault::Mismatch, 4)].into();
        assert_eq!(
            Tally { passed: 7, undefined: 1, failures, ..Tally::default() }.to_string(),
            "7 passed, 1 were undefined on every input tried, 2 failed\nFailing seeds: 4 9"
        );
    }

    #[test]
    fn shrinking_keeps_little_but_what_fails() {
        let divides = |program: &crate::program::Program| program.to_string().contains("fdiv");
        let is_large = |case: &Case| divides(&case.program) && case.program.blocks.len() > 5;
        let case = (0..).map(|seed| Case::new(seed, None, false)).find(is_large).unwrap();
        let small = shrink(case.program.clone(), |it| {
            divides(it) && !matches!(case.with(it).run(), Outcome::Failed(..))
        });
        assert!(divides(&small) && small.to_string().lines().count() < 16, "{small}");
    }
}
