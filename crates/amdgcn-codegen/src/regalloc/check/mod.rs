//! The symbolic checker, which compares a function before and after spilling or assignment.
//!
//! It shares no reasoning with the passes, not even their liveness. The idea is that of regalloc2's
//! checker; ACO's counterpart is `validate_ra`.

mod constraints;
mod values;

use self::values::Rewrite;
use super::pool::RegPool;
use crate::mir::{Function, RegFile};

/// Describes the first source that may not find its value through the slots, reloads and new phis.
pub fn check_spilling(before: &Function, after: &Function, file: RegFile) -> Result<(), String> {
    values::check(before, after, Rewrite::Spilling(file), |_, _| Ok(()))
}

/// Describes the first source that may not find its value in its register, or the first operand whose
/// registers break a constraint. `after` has the blocks of `before`, and then those that split edges.
pub fn check_assignment(before: &Function, after: &Function, pool: &RegPool) -> Result<(), String> {
    values::check(before, after, Rewrite::Assignment(pool), |old, new| constraints::check(old, new, pool))
}
