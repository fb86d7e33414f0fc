//! What a check is asked for, and what it finds.

use std::collections::BTreeMap;
use std::fmt;

use amdgcn_ir::{Function, Location};

#[derive(Clone, Debug)]
pub struct Settings {
    /// The seed of the first run; the others count up from it.
    pub seed: u64,
    /// How many seeds to run. The search for further inputs may take a time that grows with its square.
    pub runs: u32,
    /// The code is another compiler's, so a missing precaution that only Mesa takes is a warning.
    pub foreign: bool,
    /// The launch data of a built shader, by address. It takes the place of what the object says.
    pub registers: Option<BTreeMap<u32, u32>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 0, runs: 8, foreign: false, registers: None }
    }
}

/// How much a passed check has seen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub runs: usize,
    /// The blocks of the IR that a live lane ran, and all that one could.
    pub blocks_run: usize,
    pub blocks: usize,
    /// The results and written dwords that were compared, and those that the IR leaves wholly undefined.
    pub compared: usize,
    pub undef: usize,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The code is wrong.
    Mismatch,
    /// Nothing is known of the code.
    Unchecked,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Failure {
    pub function: String,
    pub verdict: Verdict,
    /// The seed of the run that failed.
    pub seed: Option<u64>,
    /// With the seed, this many runs repeat the failure.
    pub runs: u32,
    pub lane: Option<usize>,
    /// The instruction of the IR, where one is concerned.
    pub location: Option<Location>,
    /// What happened, with the machine instruction.
    pub cause: String,
}

impl Failure {
    pub(super) fn mismatch(function: &Function, seed: u64, cause: String) -> Self {
        Self { verdict: Verdict::Mismatch, seed: Some(seed), ..Self::unchecked(function, cause) }
    }

    pub(super) fn unchecked(function: &Function, cause: String) -> Self {
        let function = function.name.clone();
        Self { function, verdict: Verdict::Unchecked, seed: None, runs: 1, lane: None, location: None, cause }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.verdict == Verdict::Mismatch { "mismatch in" } else { "could not check" };
        write!(f, "{verdict} `{}`", self.function)?;
        self.lane.into_iter().try_for_each(|lane| write!(f, ", lane {lane}"))?;
        self.seed.into_iter().try_for_each(|seed| write!(f, ", seed {seed}"))?;
        write!(f, ": {}", self.cause)
    }
}
