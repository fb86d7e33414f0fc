//! The shapes of images, and the atomic operations.

use amdgcn_image::AtomicOp;
use amdgcn_isa::{Generation, Target};

/// The shape of an image. Each variant lists the coordinates that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dim {
    /// x.
    D1,
    /// x, y.
    D2,
    /// x, y, z.
    D3,
    /// x and y on a face, then the face. For a sampler, x and y run from 1 to 2, and an array adds 8 to the
    /// face for each layer.
    Cube,
    /// x, layer.
    D1Array,
    /// x, y, layer.
    D2Array,
    /// x, y, sample.
    D2Msaa,
    /// x, y, layer, sample.
    D2ArrayMsaa,
}

/// How an atomic operation changes a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

impl Dim {
    pub(crate) fn hardware(self) -> amdgcn_image::Dim {
        amdgcn_image::Dim::ALL[self as usize]
    }
}

impl Atomic {
    pub(super) fn hardware(self, target: Target) -> AtomicOp {
        let is_gfx12 = target.generation() >= Generation::Gfx12;
        match self {
            Self::Swap => AtomicOp::Swap,
            Self::CompareSwap => AtomicOp::CmpSwap,
            Self::Add => AtomicOp::Add,
            Self::Sub => AtomicOp::Sub,
            Self::SignedMin => AtomicOp::SMin,
            Self::UnsignedMin => AtomicOp::UMin,
            Self::SignedMax => AtomicOp::SMax,
            Self::UnsignedMax => AtomicOp::UMax,
            Self::And => AtomicOp::And,
            Self::Or => AtomicOp::Or,
            Self::Xor => AtomicOp::Xor,
            Self::Increment => AtomicOp::Inc,
            Self::Decrement => AtomicOp::Dec,
            Self::FloatAdd => AtomicOp::AddFlt,
            Self::FloatMin if is_gfx12 => AtomicOp::MinFlt,
            Self::FloatMin => AtomicOp::FMin,
            Self::FloatMax if is_gfx12 => AtomicOp::MaxFlt,
            Self::FloatMax => AtomicOp::FMax,
        }
    }
}
