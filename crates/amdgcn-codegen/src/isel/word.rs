//! The 32-bit pieces that selection sees values as.

use amdgcn_isa as isa;

use crate::mir::{self, Operand, RegFile};

/// 32 bits of a value. The bits above a narrower value are unspecified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Word {
    Const(u32),
    Reg(mir::Value),
}

/// A 64-bit value, low word first. The words need not be in the same file.
pub(super) type Pair = [Word; 2];

impl Word {
    pub const ZERO: Self = Self::Const(0);
    pub const ONES: Self = Self::Const(u32::MAX);
    pub const UNDEF: Self = Self::Reg(mir::Value::undef(RegFile::Sgpr));

    pub const fn pair(bits: u64) -> Pair {
        [Self::Const(bits as u32), Self::Const((bits >> 32) as u32)]
    }

    /// Whether the scalar unit can read it.
    #[inline]
    pub fn is_scalar(self) -> bool {
        !matches!(self, Self::Reg(value) if value.file() != RegFile::Sgpr)
    }

    #[inline]
    pub fn is_undef(self) -> bool {
        matches!(self, Self::Reg(value) if value.is_undef())
    }

    pub fn as_const(self) -> Option<u32> {
        match self {
            Self::Const(bits) => Some(bits),
            Self::Reg(_) => None,
        }
    }

    /// The word of an operand that is one virtual register or a constant.
    pub fn of(operand: Operand) -> Option<Self> {
        match operand {
            Operand::Value(value) => Some(Self::Reg(value)),
            Operand::Fixed(isa::Operand::Const(bits)) => Some(Self::Const(bits)),
            _ => None,
        }
    }
}

pub(super) fn all_scalar(words: &[Word]) -> bool {
    words.iter().all(|word| word.is_scalar())
}

pub(super) fn pair_as_const([low, high]: Pair) -> Option<u64> {
    Some(u64::from(low.as_const()?) | u64::from(high.as_const()?) << 32)
}

impl From<mir::Value> for Word {
    fn from(value: mir::Value) -> Self {
        Self::Reg(value)
    }
}

/// An undefined word becomes zero, which needs no register.
impl From<Word> for Operand {
    #[inline]
    fn from(word: Word) -> Self {
        match word {
            Word::Const(bits) => Self::constant(bits),
            Word::Reg(value) if value.is_undef() => Self::constant(0),
            Word::Reg(value) => Self::Value(value),
        }
    }
}
