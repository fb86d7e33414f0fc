//! An oracle that shares nothing with the walker: `lli` runs a program on this machine, the simulator runs our
//! machine code for it, and the two must agree in every lane.

mod compare;
mod generate;
mod host;
mod program;
mod rows;
mod types;

use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use amdgcn_driver::{Goal, Options, Request};
use amdgcn_isa::{Chip, Generation, Target, WaveSize};
use amdgcn_llvm::Source;
use amdgcn_sim::Registers;
use anyhow::{Result, anyhow};
use fastrand::Rng;
use rayon::prelude::*;

use self::program::Program;
use crate::seeds::Seeds;

/// Enough programs to hide the start of `lli`.
const BATCH: u64 = 250;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    seeds: Seeds,
    /// Pass over the programs that have no double
    #[arg(long)]
    doubles: bool,
    /// Where the failing programs go
    #[arg(long, value_name = "FOLDER", default_value = "target/fuzz")]
    output: PathBuf,
}

struct Case {
    seed: u64,
    target: Target,
    optimize: bool,
    program: Program,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let generation = Generation::ALL[rng.usize(..Generation::ALL.len())];
        let chips: Vec<_> =
            Chip::all().filter(|chip| chip.has_images() && chip.generation() == generation).collect();
        let target = Target::new(chips[rng.usize(..chips.len())]);
        let target =
            target.with_wave_size(WaveSize::Wave64).ok().filter(|_| rng.u8(..4) == 0).unwrap_or(target);
        let optimize = rng.u8(..4) != 0;
        Self { seed, target, optimize, program: generate::program(rng, target.wave_size().lanes() as usize) }
    }

    fn has_doubles(&self) -> bool {
        self.program.body.contains("double")
    }

    fn features(&self) -> String {
        format!("+wavefrontsize{}", self.program.lanes)
    }

    fn check(&self, expected: &[u32]) -> Result<()> {
        let features = amdgcn_driver::Feature::list(&self.features()).flatten().collect();
        let request = Request { chip: Some(self.target.chip()), features, ..Request::default() };
        let mut options = Options::default();
        options.optimize = self.optimize;
        let unit = amdgcn_driver::llvm::read(&Source::new(self.program.shader().as_bytes()), &request)?;
        let object = unit.compile(&options, Goal::Code, 1)?.code_object.object();
        let found = amdgcn_sim::execute(
            self.target,
            &object,
            "main",
            &self.arguments(),
            self.program.output_dwords() as u16,
        );
        let difference =
            compare::first_difference(&self.program, &found.map_err(|cause| anyhow!(cause))?, expected);
        difference.map_or(Ok(()), |difference| Err(anyhow!(difference)))
    }

    fn arguments(&self) -> Registers {
        let mut registers =
            Registers { sgprs: Vec::new(), vgprs: vec![(0..self.program.lanes as u32).collect()] };
        for input in &self.program.inputs {
            if input.is_uniform {
                registers.sgprs.extend(&input.values[0]);
            } else {
                let vgpr = |dword: usize| input.values.iter().map(|lane| lane[dword]).collect();
                registers.vgprs.extend((0..input.ty.dwords() as usize).map(vgpr));
            }
        }
        registers
    }

    /// The shader, under the options that compile it.
    fn text(&self) -> String {
        let level = if self.optimize { 2 } else { 0 };
        format!(
            "; amdgcn-lower -mcpu={} -mattr={} -O{level}\n{}",
            self.target.chip(),
            self.features(),
            self.program.shader()
        )
    }
}

/// What a range of seeds gave.
#[derive(Default)]
struct Tally {
    agreed: u64,
    /// Of those that agreed.
    with_doubles: u64,
    /// The seeds of the programs that crash `lli`.
    unjudged: Vec<u64>,
    failures: Vec<(u64, String)>,
}

impl Tally {
    fn of(seeds: Range<u64>, only_doubles: bool) -> Result<Self> {
        let firsts: Vec<_> = seeds.clone().step_by(BATCH as usize).collect();
        let batches = firsts.into_par_iter().map(|first| {
            let cases = (first..seeds.end.min(first + BATCH)).map(Case::new);
            Self::of_batch(&cases.filter(|case| !only_doubles || case.has_doubles()).collect::<Vec<_>>())
        });
        batches.try_reduce(Self::default, |first, second| {
            Ok(Self {
                agreed: first.agreed + second.agreed,
                with_doubles: first.with_doubles + second.with_doubles,
                unjudged: [first.unjudged, second.unjudged].concat(),
                failures: [first.failures, second.failures].concat(),
            })
        })
    }

    fn of_batch(cases: &[Case]) -> Result<Self> {
        let mut tally = Self::default();
        let results = host::run(&cases.iter().map(|case| &case.program).collect::<Vec<_>>())?;
        for (case, expected) in cases.iter().zip(results) {
            match expected.map(|expected| std::panic::catch_unwind(|| case.check(&expected))) {
                None => tally.unjudged.push(case.seed),
                Some(Err(_)) => tally.failures.push((case.seed, "the compiler panics".into())),
                Some(Ok(Err(cause))) => tally.failures.push((case.seed, cause.to_string())),
                Some(Ok(Ok(()))) => {
                    tally.agreed += 1;
                    tally.with_doubles += u64::from(case.has_doubles());
                }
            }
        }
        Ok(tally)
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let Tally { agreed, with_doubles, unjudged, failures } = Tally::of(args.seeds.range(), args.doubles)?;
    let crashes = unjudged.iter().map(|&seed| (seed, "lli crashes".to_owned()));
    for (seed, cause) in crashes.chain(failures.iter().cloned()) {
        let (case, path) = (Case::new(seed), args.output.join(format!("lli-{seed}.ll")));
        std::fs::create_dir_all(&args.output)?;
        std::fs::write(&path, case.text())?;
        println!("{} on {}: {cause}", path.display(), case.target.chip());
    }
    println!(
        "{agreed} agree with lli ({with_doubles} with doubles), {} crash it, {} fail",
        unjudged.len(),
        failures.len()
    );
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_programs_agree_with_lli() {
        let Tally { agreed, failures, .. } = Tally::of(0..3000, false).unwrap();
        assert_eq!(failures, []);
        assert!(agreed > 2970, "lli ran only {agreed} programs");
    }

    #[test]
    fn one_wrong_bit_is_a_difference() {
        let is_exact = |case: &Case| case.program.outputs[0].tolerance == rows::Tolerance::Exact;
        let case = (0..).map(Case::new).find(is_exact).unwrap();
        let mut expected = host::run(&[&case.program]).unwrap().remove(0).unwrap();
        case.check(&expected).unwrap();
        expected[0] ^= 1;
        assert!(case.check(&expected).unwrap_err().to_string().contains("should give"));
    }
}
