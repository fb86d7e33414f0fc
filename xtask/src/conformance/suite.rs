//! The conformance data, and the running of a check on its cases.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;

use crate::tool::Tool;

#[derive(clap::Args)]
pub struct Suite {
    /// The folder that holds conformance/, corpus/ and tools/
    pub shared: PathBuf,
    /// Run only the cases whose name contains this; may be repeated, and all must match
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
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

impl Suite {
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
