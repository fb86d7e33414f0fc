//! One fuzzed case: a program, how to compile it, and what comes of that.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use amdgcn_driver::{FloatRules, Goal, Options, Request};
use amdgcn_isa::{Chip, Generation, Target};
use amdgcn_llvm::Source;
use amdgcn_sim::{Settings, Verdict};
use anyhow::Result;
use fastrand::Rng;

use crate::generate;
use crate::llc_faults::{Symptom, recognise};
use crate::program::Program;
use crate::shrink::shrink;

#[derive(Clone)]
pub struct Case {
    pub seed: u64,
    pub program: Program,
    chip: Chip,
    pub options: Options,
    /// Take the code from `llc`, which tests the generator and `verify`.
    uses_llc: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    /// The program is undefined on every input that was tried.
    Undefined,
    Failed(Fault, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// The generator's fault.
    Invalid,
    Refused,
    Panic,
    /// The simulator cannot run the code.
    Unchecked,
    Mismatch,
}

const RUNS: u32 = 2;

/// A message less what differs between cases of one fault.
pub fn gist(message: &str) -> String {
    let is_value = message.contains(" should be ") || message.contains("leaves alone");
    let start = message.split(", at 0x").next().and_then(|it| it.lines().next()).unwrap_or_default();
    let words = start.split(' ').filter(|word| !word.contains(|it: char| it.is_ascii_digit()));
    if is_value { "a wrong value".into() } else { words.collect::<Vec<_>>().join(" ") }
}

impl Case {
    /// Everything follows from the seed, unless the chip is given.
    pub fn new(seed: u64, chip: Option<Chip>, uses_llc: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let generation = Generation::ALL[rng.usize(..Generation::ALL.len() + 3).min(rng.usize(4..7))];
        let chips: Vec<Chip> =
            Chip::all().filter(|chip| chip.has_images() && chip.generation() == generation).collect();
        let chip = chip.unwrap_or(chips[rng.usize(..chips.len())]);
        let (mut target, mut features) = (Target::new(chip), Vec::new());
        let choices = [
            ("wavefrontsize64", true, 2),
            ("cumode", true, 8),
            ("nsa-encoding", false, 10),
            ("enable-prt-strict-null", false, 8),
            ("xnack", false, 3),
        ];
        for (name, enable, odds) in choices {
            if let Some(changed) =
                target.with_feature(name, enable).ok().filter(|&it| rng.u8(..odds) == 0 && it != target)
            {
                target = changed;
                features.push(format!("{}{name}", if enable { '+' } else { '-' }));
            }
        }
        let mut options = Options::default();
        options.optimize = rng.u8(..4) != 0;
        options.check_allocation = true;
        options.max_vgprs = (rng.u8(..3) == 0).then(|| rng.u16(4..28));
        options.max_sgprs = (rng.u8(..3) == 0).then(|| rng.u16(12..48));
        // Looser rules leave fewer values to compare, so most cases keep the exact ones.
        options.float_rules = match seed % 8 {
            3 if !uses_llc => FloatRules::Contract,
            6 | 7 if !uses_llc => FloatRules::Relaxed,
            _ => FloatRules::Exact,
        };
        let program = generate::program(rng, target, &features.join(","));
        let mut case = Self { seed, program, chip, options, uses_llc };
        while let Some(limit) = case.limit_that_is_too_tight() {
            *limit += 3;
        }
        case
    }

    /// The limit on registers that is below what one instruction of the program needs, if there is one.
    fn limit_that_is_too_tight(&mut self) -> Option<&mut u16> {
        self.options.max_vgprs.or(self.options.max_sgprs)?;
        let (text, request) =
            (self.program.to_string(), Request { chip: Some(self.chip), ..Request::default() });
        let unit = amdgcn_driver::llvm::read(&Source::new(text.as_bytes()), &request).ok()?;
        let compiled = catch_unwind(AssertUnwindSafe(|| unit.compile(&self.options, Goal::Code, 1)));
        let message = compiled.ok()?.err()?.to_string();
        let limits =
            [("--max-vgprs", &mut self.options.max_vgprs), ("--max-sgprs", &mut self.options.max_sgprs)];
        limits.into_iter().find(|(flag, _)| message.contains(flag))?.1.as_mut()
    }

    /// The same case with another program.
    pub fn with(&self, program: &Program) -> Self {
        Self { program: program.clone(), ..*self }
    }

    pub fn request(&self) -> Request {
        Request { chip: Some(self.chip), ..Request::default() }
    }

    pub fn run(&self) -> Outcome {
        let text = self.program.to_string();
        match catch_unwind(AssertUnwindSafe(|| self.check(&text))) {
            Ok(Ok(outcome)) => outcome,
            Ok(Err((fault, message))) => Outcome::Failed(fault, message),
            Err(panic) => {
                let message = panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(panic.downcast_ref::<&str>().copied());
                Outcome::Failed(Fault::Panic, message.unwrap_or_default().to_owned())
            }
        }
    }

    fn check(&self, text: &str) -> Result<Outcome, (Fault, String)> {
        let (source, request) = (Source::new(text.as_bytes()), self.request());
        let unit = amdgcn_driver::llvm::read(&source, &request)
            .map_err(|error| (Fault::Invalid, error.to_string()))?;
        let object = if self.uses_llc {
            self.compile_with_llc(text).map_err(|error| (Fault::Refused, error.to_string()))?
        } else {
            let compiled = unit.clone().compile(&self.options, Goal::Code, 1);
            compiled.map_err(|error| (Fault::Refused, error.to_string()))?.code_object.object()
        };
        let settings = Settings { seed: self.seed, runs: RUNS, foreign: self.uses_llc, registers: None };
        let unit = unit.relaxed(self.options.float_rules);
        match unit.verdicts(&object, &settings, 1).into_iter().find_map(|(_, verdict)| verdict.err()) {
            None => Ok(Outcome::Passed),
            Some(failure) if failure.verdict == Verdict::Mismatch => Err((Fault::Mismatch, failure.cause)),
            // Without a seed, no run of the code was to blame.
            Some(failure) if failure.seed.is_none() => Ok(Outcome::Undefined),
            Some(failure) => Err((Fault::Unchecked, failure.cause)),
        }
    }

    /// The case with the least program that fails in the same way.
    pub fn shrunk(&self, fault: Fault, message: &str) -> Self {
        let is_alike = |program: &Program| match self.with(program).run() {
            Outcome::Failed(its_fault, its_message) => {
                (its_fault, gist(&its_message)) == (fault, gist(message))
            }
            _ => false,
        };
        self.with(&shrink(self.program.clone(), is_alike))
    }

    /// Which of llc's known faults a failure of this case is, if any.
    pub fn known_fault(&self, fault: Fault, message: &str) -> Option<&'static str> {
        let symptom = Symptom { message, chip: self.chip, program: &self.program.to_string() };
        self.uses_llc.then(|| recognise(&symptom, || self.shrunk(fault, message).program.to_string()))?
    }

    fn compile_with_llc(&self, text: &str) -> Result<Vec<u8>> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, text)?;
        // `verify` runs one function, and takes all of LDS for the source's own.
        let chip = format!("-mcpu={}", self.chip.name());
        let flags =
            [&chip, "-amdgpu-function-calls=false", "-disable-promote-alloca-to-lds"].map(String::from);
        crate::llc::compile(file.path(), &flags)
    }
}

/// The case as a test for `llvm-tests/`.
impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Options { optimize, float_rules, max_vgprs, max_sgprs, .. } = self.options;
        write!(
            f,
            "; RUN: amdgcn-lower verify -mcpu={} -O{}",
            self.chip.name(),
            if optimize { 2 } else { 0 }
        )?;
        match float_rules {
            FloatRules::Contract => f.write_str(" -fp-contract=fast")?,
            FloatRules::Relaxed => f.write_str(" --relaxed-math")?,
            _ => {}
        }
        max_vgprs.into_iter().try_for_each(|count| write!(f, " --max-vgprs {count}"))?;
        max_sgprs.into_iter().try_for_each(|count| write!(f, " --max-sgprs {count}"))?;
        write!(f, " --check-allocation --seed {} --runs {RUNS} %s\n\n{}", self.seed, self.program)
    }
}
