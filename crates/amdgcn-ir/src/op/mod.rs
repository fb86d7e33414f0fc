//! Every operation, with its operands, results and meaning.
//!
//! `[a, b] -> r` lists an instruction's operands and then its results.

mod alu;
mod ap_int;
mod counter;
mod effects;
mod memory;
mod wave;

pub use alu::*;
use amdgcn_image::ImageDesc;
use amdgcn_image::texture::TextureDesc;
pub use ap_int::ApIntOp;
pub use counter::*;
pub use effects::Effects;
pub use memory::*;
use serde::{Deserialize, Serialize};
pub use wave::*;

use crate::{CalleeId, GlobalId, StackSlot};

/// What an instruction does: all that is constant about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    /// `[one for each predecessor] -> r`. Phis are listed apart from a block's other instructions.
    Phi,
    /// `[x] -> r`
    Unary(UnaryOp),
    /// `[a, b] -> r`
    Binary(BinaryOp),
    /// `[a, b, c] -> r`
    Ternary(TernaryOp),
    /// `[x] -> r`, of another type.
    Convert(ConvertOp),
    /// `[low, high] -> r`
    Pack(PackOp),
    /// `[a, b, c] -> r`
    Dot {
        /// The fields.
        op: DotOp,
        /// Saturates an integer result; clamps a float to [0, 1].
        clamp: bool,
    },
    /// `[numerator, denominator] -> r, I1`, of `F32` or `F64`. Hardware `v_div_scale`: one of the operands,
    /// scaled so that no step of a division meets a denormal, and whether the quotient must be scaled back.
    DivScale {
        /// Which operand the result is.
        numerator: bool,
    },
    /// `[a, b, c, I1] -> r`, of `F32` or `F64`. Hardware `v_div_fmas`: `a * b + c`, scaled back if the
    /// condition of a `DivScale` holds, and rounded once.
    DivFmas,
    /// `[a, b] -> I1`, of integers of 8 bits or more.
    ICmp(IntPredicate),
    /// `[a, b] -> I1`, of floats.
    FCmp(FloatPredicate),
    /// `[x, I32 mask] -> I1`: whether the mask has the bit of the class of `x`. From bit 0 to bit 9:
    /// signalling NaN, quiet NaN, -infinity, -normal, -denormal, -0, +0, +denormal, +normal, +infinity.
    FClass,
    /// `[I1, if true, if false] -> r`, of any type.
    Select,
    /// Operands and results as [`ApIntOp`] lists them.
    ApInt {
        /// The operation.
        op: ApIntOp,
        /// The width of its integers.
        bits: u16,
    },

    /// `[] -> address` of a global, of its space's pointer type.
    GlobalAddress(GlobalId),
    /// `[] -> I32`, the private address of a slot.
    StackAddress(StackSlot),
    /// `[address] -> address`: the same place, in a space that is not fat. Null stays null.
    AddrSpaceCast {
        /// The operand's space.
        from: AddressSpace,
        /// The result's space.
        to: AddressSpace,
    },
    /// `[address] -> data...`
    Load(MemoryAccess),
    /// `[address, data...]`
    Store(MemoryAccess),
    /// `[address, data] -> old`, or `[address, data, compare] -> old`.
    Atomic(AtomicOp, MemoryAccess),
    /// As `Load`, `Store` or `Atomic`, with the parts of a fat pointer for the address.
    FatAccess(AccessKind, MemoryAccess),
    /// `[target pointer, source pointer, I32 or I64 bytes]`. The pointers may be fat.
    MemCopy {
        /// How the target is written.
        to: MemoryAccess,
        /// How the source is read.
        from: MemoryAccess,
        /// `memmove` rather than `memcpy`, whose two ranges are either the same or apart.
        may_overlap: bool,
    },
    /// `[pointer, I8, I32 or I64 bytes]`. The pointer may be fat.
    MemSet(MemoryAccess),
    /// `[BufferOperands without data] -> data...`, then the status word if the access asks for one.
    BufferLoad(BufferAccess),
    /// `[BufferOperands]`
    BufferStore(BufferAccess),
    /// `[BufferOperands] -> old`. The format is `Untyped`.
    BufferAtomic(AtomicOp, BufferAccess),
    /// `[descriptor x 4, I32 byte offset] -> data...` (`s.buffer.load`), of memory that does not change.
    ///
    /// The data is 1 to 16 values of any 32-bit types, or one value of 8 or 16 bits. Dwords out of range
    /// read as 0. The offset may be divergent.
    ScalarBufferLoad {
        /// As [`BufferAccess::cache_policy`].
        cache_policy: u8,
    },
    /// `[]`
    Fence(Fence),
    /// Operands and results as [`ImageDesc`] lists them. Each has any type of the width that it states.
    Image(ImageDesc),
    /// An operation of the graphics APIs, with the operands and results that [`TextureDesc`] lists.
    Texture(TextureDesc),

    /// An update of a counter in LDS or GDS.
    Counter(CounterOp),
    /// `[I64 bytes, I32 reference, I32 sum x 4] -> I32 x 4`: [`TernaryOp::MsadU8`] of the four bytes from each of the
    /// first four positions on (`mqsad.u32.u8`).
    QuadMsad,

    /// An operation across lanes.
    Lane(LaneOp),
    /// `[] -> r`
    System(SystemValue),
    /// An operation on the whole wave.
    Wave(WaveOp),
    /// `[x] -> r`, of one type of 16 or 32 bits: a copy that no pass may see through, move or remove
    /// (empty inline assembly with a tied operand).
    Opaque(RegisterFile),
    /// Reads a pixel shader's input.
    Interp(InterpOp),
    /// Writes a shader's output.
    Export(Export),
    /// `[the callee's parameters] -> what it returns`. The callee runs with the lanes and the modes of the call.
    Call(CalleeId),
}

impl Op {
    /// The bitcast.
    pub const BITCAST: Self = Self::Convert(ConvertOp::Bitcast);
    /// The join of two values' bits.
    pub const PACK: Self = Self::Pack(PackOp::Bits);

    /// The access through a pointer of any space.
    pub const fn access(kind: AccessKind, access: MemoryAccess) -> Self {
        match kind {
            _ if access.space.is_fat() => Self::FatAccess(kind, access),
            AccessKind::Load => Self::Load(access),
            AccessKind::Store => Self::Store(access),
            AccessKind::Atomic(op) => Self::Atomic(op, access),
        }
    }

    /// The opposite of [`Self::access`].
    pub const fn as_access(self) -> Option<(AccessKind, MemoryAccess)> {
        match self {
            Self::FatAccess(kind, access) => Some((kind, access)),
            Self::Load(access) => Some((AccessKind::Load, access)),
            Self::Store(access) => Some((AccessKind::Store, access)),
            Self::Atomic(op, access) => Some((AccessKind::Atomic(op), access)),
            _ => None,
        }
    }

    /// Whether this arithmetic also works on `F16x2`, half by half. Other arithmetic takes single halves.
    pub const fn takes_packed(self) -> bool {
        use BinaryOp::{FAdd, FMax, FMaximumNum, FMin, FMinimumNum, FMul, FSub};
        matches!(
            self,
            Self::Unary(UnaryOp::FNeg | UnaryOp::FAbs | UnaryOp::Canonicalize)
                | Self::Binary(FAdd | FSub | FMul | FMin | FMax | FMinimumNum | FMaximumNum)
                | Self::Ternary(TernaryOp::Fma | TernaryOp::FMulAdd)
        )
    }
}
