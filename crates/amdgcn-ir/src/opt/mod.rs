//! The optimiser. [`simplify`] runs before the image rewrites and [`finish`] after them.
//!
//! No pass changes a result bit that the instruction's [`Flags`](crate::Flags) do not leave open, apart from
//! the payload of a NaN. Each takes and leaves reachable blocks in reverse postorder.

mod branches;
mod combine;
mod dead;
mod fold;
mod hoist;
mod merge;
mod repeats;

use amdgcn_isa::Target;

use self::dead::remove_dead_code;
pub use self::dead::remove_unordered_dead_code;
pub use self::repeats::drop_repeated_reads;
use crate::{Function, Location};

/// An image read that went because an equal one had run before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SharedRead {
    /// The read that went.
    pub removed: Location,
    /// The read that serves its uses.
    pub kept: Location,
}

/// A folded branch exposes more to fold. Real shaders settle in two rounds, and the bound keeps time linear.
const ROUNDS: usize = 2;

/// Folds constants and identities, shares equal computations, flattens cheap branches and drops dead code.
pub fn simplify(function: &mut Function) -> Vec<SharedRead> {
    let mut shared_reads = Vec::new();
    let _span = tracing::debug_span!("simplify").entered();
    for _ in 0..ROUNDS {
        combine::combine(function, &mut shared_reads);
        remove_dead_code(function);
        if !branches::simplify_branches(function) {
            break;
        }
    }
    check(function);
    shared_reads
}

/// Drops dead code and shapes memory accesses for `target`.
pub fn finish(function: &mut Function, target: Target) {
    let _span = tracing::debug_span!("finish-ir").entered();
    remove_dead_code(function);
    if merge::merge_accesses(function, target) {
        remove_dead_code(function);
    }
    check(function);
}

fn check(function: &Function) {
    debug_assert_eq!(crate::verify(function), Ok(()), "{function}");
}
