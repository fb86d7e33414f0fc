//! What each atomic operation leaves in memory.

use amdgcn_isa::image;

use super::{Float, Format, bfloat, low_bits, sign_extend};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    Swap,
    CompareSwap,
    Add,
    Sub,
    SMin,
    UMin,
    SMax,
    UMax,
    And,
    Or,
    Xor,
    /// Counts up to the operand, then wraps to zero.
    Inc,
    /// Counts down to zero, then wraps to the operand.
    Dec,
    /// Subtracts, stopping at zero.
    SubClamp,
    /// Subtracts, unless the operand is larger.
    SubCond,
    /// If the low dwords are equal, adds the high ones and counts the low one on.
    OrderedAdd,
    FAdd,
    /// Adds f32s, and takes every denormal for zero.
    FAddFlushing,
    FMin,
    FMax,
    PackedAddF16,
    PackedAddBf16,
}

impl AtomicOp {
    /// What an image atomic does; `None` for the two that have no intrinsic.
    pub fn of_image(op: image::AtomicOp) -> Option<Self> {
        use image::AtomicOp::*;
        Some(match op {
            Swap => Self::Swap,
            Add => Self::Add,
            Sub => Self::Sub,
            SMin => Self::SMin,
            UMin => Self::UMin,
            SMax => Self::SMax,
            UMax => Self::UMax,
            And => Self::And,
            Or => Self::Or,
            Xor => Self::Xor,
            Inc => Self::Inc,
            Dec => Self::Dec,
            CmpSwap => Self::CompareSwap,
            FMin | MinFlt => Self::FMin,
            FMax | MaxFlt => Self::FMax,
            AddFlt => Self::FAdd,
            PkAddF16 => Self::PackedAddF16,
            PkAddBf16 => Self::PackedAddBf16,
            RSub | FCmpSwap => return None,
        })
    }

    /// The new value of a location of `width` bits (32 or 64). Only `CompareSwap` reads `compare`.
    pub fn apply(self, width: u32, old: u64, data: u64, compare: u64) -> u64 {
        let signed = |value| sign_extend(value, width);
        let float = Float::new(if width == 64 { Format::Double } else { Format::Single });
        let halves = |add: fn(u32, u32) -> u32| {
            let half = |value: u64, shift: u32| (value >> shift) as u32 & 0xffff;
            (0..width).step_by(16).map(|at| u64::from(add(half(old, at), half(data, at))) << at).sum()
        };
        let new = match self {
            Self::Swap => data,
            Self::CompareSwap if old == compare => data,
            Self::CompareSwap => old,
            Self::Add => old.wrapping_add(data),
            Self::Sub => old.wrapping_sub(data),
            Self::SMin => signed(old).min(signed(data)) as u64,
            Self::UMin => old.min(data),
            Self::SMax => signed(old).max(signed(data)) as u64,
            Self::UMax => old.max(data),
            Self::And => old & data,
            Self::Or => old | data,
            Self::Xor => old ^ data,
            Self::Inc if old >= data => 0,
            Self::Inc => old + 1,
            Self::Dec if old == 0 || old > data => data,
            Self::Dec => old - 1,
            Self::SubClamp => old.saturating_sub(data),
            Self::OrderedAdd if old as u32 != data as u32 => old,
            Self::OrderedAdd => ((old >> 32) + (data >> 32)) << 32 | old.wrapping_add(1) & 0xfff,
            Self::SubCond => old.checked_sub(data).unwrap_or(old),
            Self::FAddFlushing => float.flushing().add(old, data),
            Self::FAdd => float.add(old, data),
            Self::FMin => float.min(old, data),
            Self::FMax => float.max(old, data),
            Self::PackedAddF16 => halves(|a, b| Float::new(Format::Half).add(a.into(), b.into()) as u32),
            Self::PackedAddBf16 => halves(|a, b| bfloat(f32::from_bits(a << 16) + f32::from_bits(b << 16))),
        };
        new & low_bits(width)
    }
}
