//! The options that choose the programs of a run.

use std::ops::Range;

#[derive(clap::Args)]
pub struct Seeds {
    /// How many programs to try
    #[arg(long, default_value_t = 10_000)]
    count: u64,
    /// The seed of the first; the others count up from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Seeds {
    pub fn range(&self) -> Range<u64> {
        self.seed..self.seed.saturating_add(self.count)
    }
}
