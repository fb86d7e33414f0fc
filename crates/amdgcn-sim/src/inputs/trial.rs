//! What tells one run from another.

use amdgcn_ir::Value;
use rustc_hash::FxHashMap;

/// One value that a run takes from outside: an argument, an attribute, or a result of a load or a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    pub value: Value,
    /// How often the value's block has run before.
    pub occurrence: u32,
}

impl Input {
    /// An input that is the same throughout a run.
    pub fn once(value: Value) -> Self {
        Self { value, occurrence: 0 }
    }
}

#[derive(Clone, Default)]
pub struct Trial {
    pub seed: u64,
    /// The work that the interpreter may spend, if not the usual.
    pub budget: Option<u64>,
    /// Without this, everything follows from the seed.
    pub steering: Option<Steering>,
    /// Whether all waves of a workgroup run, and not just one.
    pub is_whole_group: bool,
    /// Whether a lane goes on behind a branch on an undefined value, if the branch only chooses values.
    pub skips_detours: bool,
}

impl Trial {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }
}

/// Inputs that the search has chosen for lane 0.
///
/// A steered load or sample gets its value by its place in the program and not by its address. So a change
/// to one input leaves all others as they were.
#[derive(Clone, Default)]
pub struct Steering {
    pub pins: FxHashMap<Input, u64>,
    /// Adds lanes that share most of lane 0's inputs, and so part from it somewhere along its path.
    pub has_companions: bool,
}
