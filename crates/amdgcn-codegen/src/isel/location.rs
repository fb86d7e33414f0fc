//! Where a value or a condition lives.

use amdgcn_isa::Opcode;

use super::word::{Pair, Word};
use crate::mir::{self, Operand};

/// Where the result of an instruction, or a parameter, lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ValueLocation {
    None,
    Word(Word),
    /// A 16-bit value in the high half of a word, which is also moved down in case a user needs that.
    HighHalf {
        whole: Word,
        shifted: Word,
    },
    Pair(Pair),
    /// A lane mask, or the constant 0 or -1. The bits of inactive lanes are unspecified.
    Mask(Operand),
    /// A uniform condition that is also in an SGPR, as 0 or 1.
    Flag(Operand, mir::Value),
}

/// A comparison that sets SCC. It is emitted anew right before each instruction that needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ScalarTest {
    pub op: Opcode,
    pub srcs: [Operand; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Condition {
    Known(bool),
    Scalar(ScalarTest),
    /// The bits of inactive lanes are unspecified.
    Mask(Operand),
}

impl Condition {
    pub fn of_mask(mask: Operand) -> Self {
        match Word::of(mask) {
            Some(Word::Const(bits)) => Self::Known(bits != 0),
            _ => Self::Mask(mask),
        }
    }
}
