//! What a rule of the legaliser gets, and what it gives.

use amdgcn_ir::{Flags, Op, Type, Value};
use smallvec::SmallVec;

/// The instruction that a rule may expand. A rule that finds it legal must build nothing.
pub(super) struct Operation<'a> {
    pub op: Op,
    pub operands: &'a [Value],
    /// The types of the results.
    pub types: &'a [Type],
    pub flags: Flags,
}

/// The values that stand for the results of an [`Operation`].
pub(super) type Expansion = SmallVec<[Value; 4]>;
