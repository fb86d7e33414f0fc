//! The rewrites that make image operations cheaper, written once for every IR.
//!
//! The owner of an IR lists its operations as [`Site`]s and answers the questions of [`Host`]. It gets a
//! [`Plan`] for each site, and makes the edits itself. Rewriting the outcome again changes nothing.

mod candidate;
mod halves;
mod host;
mod mappings;
mod merge;
mod msaa;
mod narrow;
mod note;
mod plan;

use amdgcn_isa::Target;

use self::candidate::Candidate;
pub use self::host::{Host, Operand, Origin, Site, Usage, map_origin};
pub use self::note::{MissedReason, Note, Outcome, Rewrite, Saving};
pub use self::plan::{Plan, Record, Source};

/// What the rewrites may rely on and do.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The chip. It must be able to run every site.
    pub target: Target,
    /// Allows 16-bit texel data, which may round differently.
    pub demote_d16: bool,
}

/// Plans the rewrites of one function's operations, which come in the order of the program.
pub fn plan<H: Host>(host: &H, sites: &[Site<H::Value>], rules: Rules) -> Vec<Plan<H::Value>> {
    let mut candidates = Vec::with_capacity(sites.len());
    let mut earlier = merge::EarlierReads::new(sites.len());
    for site in sites {
        let mut candidate = Candidate::new(site, host, rules.target);
        if narrow::delete_if_unused(&mut candidate) {
            candidates.push(candidate);
            continue;
        }
        narrow::narrow_read(&mut candidate);
        mappings::drop_zero_operands(&mut candidate, host);
        halves::narrow_address(&mut candidate, host);
        narrow::trim_store(&mut candidate, |operand| earlier.identify(host, operand));
        halves::narrow_data(&mut candidate, host, rules.demote_d16);
        candidates.push(candidate);
        earlier.merge_last(&mut candidates, host);
    }
    msaa::merge_samples(&mut candidates, |operand| earlier.identify(host, operand));
    drop(earlier);
    (0..candidates.len()).map(|index| Plan::new(&candidates, index)).collect()
}
