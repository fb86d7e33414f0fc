//! Operations on integers of any width, which the legaliser expands.

use serde::{Deserialize, Serialize};

use super::alu::{BinaryOp, IntPredicate, UnaryOp};
use crate::Type;

/// An operation on integers of the width that [`Op::ApInt`](crate::Op::ApInt) states, like those of LLVM's `APInt`.
///
/// Each such operand or result is a run of `I32` limbs, lowest first, with zeros above the width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ApIntOp {
    /// `[x] -> r`: `Abs`, `BitReverse`, `ByteSwap`, or a count of bits.
    Unary(UnaryOp),
    /// `[a, b] -> r`: an operation that every integer type has. A shift by the width or more is undefined.
    Binary(BinaryOp),
    /// `[a, b] -> I1`
    Compare(IntPredicate),
    /// `[a, b] -> I32`: -1, 0 or 1 if `a` is less, equal or greater.
    ThreeWay {
        /// How the operands are read.
        signed: bool,
    },
    /// `[a, b] -> I1`: whether the exact result does not fit the width.
    Overflows {
        /// `Add`, `Sub` or `Mul`.
        op: BinaryOp,
        /// How the operands and the result are read.
        signed: bool,
    },
    /// `[high, low, amount] -> r`: shifts `high:low` by the amount modulo the width.
    FunnelShift {
        /// Shifts left and gives the high half, rather than right and the low half.
        left: bool,
    },
    /// `[x] -> r`
    SignExtend {
        /// The width of `x`, which is less than that of `r`.
        from: u16,
    },
    /// `[x] -> float`, rounded to nearest even.
    ToFloat {
        /// How `x` is read.
        signed: bool,
    },
    /// `[float] -> r`, rounded towards zero.
    FromFloat {
        /// How `r` is read.
        signed: bool,
        /// What does not fit gives the nearest integer, and a NaN zero. Otherwise both are undefined.
        saturate: bool,
    },
}

impl ApIntOp {
    /// Whether it may have these operand and result types at a width of `bits`.
    pub(crate) fn accepts(self, bits: u16, operands: &[Type], results: &[Type]) -> bool {
        use BinaryOp::{Add, Mul, SMul24, SMulHigh, Sub, UMul24, UMulHigh};
        use UnaryOp::{Abs, BitReverse, ByteSwap, LeadingZeros, PopCount, TrailingZeros};
        let are_limbs = |types: &[Type], count: usize, bits: u16| {
            bits > 0
                && types.len() == count * usize::from(bits.div_ceil(32))
                && types.iter().all(|&ty| ty == Type::I32)
        };
        let (takes, gives_one) = (|count| are_limbs(operands, count, bits), are_limbs(results, 1, bits));
        let is_float = |types: &[Type]| matches!(types, [Type::F16 | Type::F32 | Type::F64]);
        match self {
            Self::Unary(ByteSwap) => bits.is_multiple_of(8) && takes(1) && gives_one,
            Self::Unary(Abs | BitReverse | PopCount | LeadingZeros | TrailingZeros) => takes(1) && gives_one,
            Self::Unary(_) | Self::Binary(UMulHigh | SMulHigh | UMul24 | SMul24) => false,
            Self::Binary(op) => !op.is_float() && takes(2) && gives_one,
            Self::Compare(_) => takes(2) && results == [Type::I1],
            Self::ThreeWay { .. } => takes(2) && results == [Type::I32],
            Self::Overflows { op, .. } => matches!(op, Add | Sub | Mul) && takes(2) && results == [Type::I1],
            Self::FunnelShift { .. } => takes(3) && gives_one,
            Self::SignExtend { from } => from < bits && are_limbs(operands, 1, from) && gives_one,
            Self::ToFloat { .. } => takes(1) && is_float(results),
            Self::FromFloat { .. } => is_float(operands) && gives_one,
        }
    }
}
