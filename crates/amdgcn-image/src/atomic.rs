//! The atomic operations as the graphics APIs name them.

use amdgcn_isa::{Generation, Target};
use serde::{Deserialize, Serialize};

use crate::AtomicOp;

/// How an atomic operation changes a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Atomic {
    /// Stores the data.
    Swap,
    /// Stores the first half of the data if the texel equals the second half.
    CompareSwap,
    /// Adds an integer.
    Add,
    /// Subtracts an integer.
    Sub,
    /// Keeps the signed minimum.
    SignedMin,
    /// Keeps the unsigned minimum.
    UnsignedMin,
    /// Keeps the signed maximum.
    SignedMax,
    /// Keeps the unsigned maximum.
    UnsignedMax,
    /// Bitwise and.
    And,
    /// Bitwise or.
    Or,
    /// Bitwise exclusive or.
    Xor,
    /// Adds 1, but stores 0 if the texel is at least the data.
    Increment,
    /// Subtracts 1, but stores the data if the texel is 0 or above the data.
    Decrement,
    /// Adds a float; GFX12 only.
    FloatAdd,
    /// Keeps the smaller float; not on GFX8, GFX9 and GFX11.
    FloatMin,
    /// Keeps the larger float; not on GFX8, GFX9 and GFX11.
    FloatMax,
}

/// The image instruction that does it, if the chip has any.
pub fn atomic_opcode(atomic: Atomic, target: Target) -> AtomicOp {
    let is_gfx12 = target.generation() >= Generation::Gfx12;
    match atomic {
        Atomic::Swap => AtomicOp::Swap,
        Atomic::CompareSwap => AtomicOp::CmpSwap,
        Atomic::Add => AtomicOp::Add,
        Atomic::Sub => AtomicOp::Sub,
        Atomic::SignedMin => AtomicOp::SMin,
        Atomic::UnsignedMin => AtomicOp::UMin,
        Atomic::SignedMax => AtomicOp::SMax,
        Atomic::UnsignedMax => AtomicOp::UMax,
        Atomic::And => AtomicOp::And,
        Atomic::Or => AtomicOp::Or,
        Atomic::Xor => AtomicOp::Xor,
        Atomic::Increment => AtomicOp::Inc,
        Atomic::Decrement => AtomicOp::Dec,
        Atomic::FloatAdd => AtomicOp::AddFlt,
        Atomic::FloatMin if is_gfx12 => AtomicOp::MinFlt,
        Atomic::FloatMin => AtomicOp::FMin,
        Atomic::FloatMax if is_gfx12 => AtomicOp::MaxFlt,
        Atomic::FloatMax => AtomicOp::FMax,
    }
}
