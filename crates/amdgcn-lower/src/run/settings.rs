//! How a run is made, and what it did.

use std::fmt;
use std::num::NonZeroUsize;

use amdgcn_sim::device::Options;

/// How a [`Device`](super::Device) runs. No setting changes the result of a program that has no races.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Chooses the order in which workgroups and their waves run.
    pub seed: u64,
    /// How many threads share the workgroups. The default is one, the caller's own.
    pub threads: NonZeroUsize,
    /// The most instructions that one workgroup, or one wave of pixels, may execute. It turns a hang into an error.
    pub budget: u64,
}

impl Default for Settings {
    fn default() -> Self {
        let Options { seed, budget, threads, .. } = Options::default();
        Self { seed, budget, threads }
    }
}

/// The work that a run did. It displays as one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The waves that were started.
    pub waves: u64,
    /// The instructions that they executed. Each counts once for all its lanes.
    pub instructions: u64,
    /// The texels that were read or written.
    pub texels: u64,
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [(self.waves, "wave"), (self.instructions, "instruction"), (self.texels, "texel")];
        let counted = |(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        f.write_str(&counts.map(counted).join(", "))
    }
}
