//! What an IR must be able to say for a texture operation to be expanded into it.

use smallvec::SmallVec;

use super::kinds::Channel;
use crate::{Atomic, ImageOp};

/// The results of a texture operation, or of one of its accesses.
pub type Results<V> = SmallVec<[V; 5]>;

/// Appends instructions to an IR.
pub trait Emitter {
    /// A scalar of 32 bits, or a condition.
    type Value: Copy;
    /// Why an access could not be appended.
    type Error;

    /// An integer constant.
    fn int(&mut self, value: u32) -> Self::Value;
    /// A float constant.
    fn float(&mut self, value: f32) -> Self::Value;
    /// Appends arithmetic.
    fn alu(&mut self, op: Alu, operands: &[Self::Value]) -> Self::Value;
    /// Appends an image instruction whose data lanes are of the type `channel`, and gives all its results.
    fn image(
        &mut self,
        op: &ImageOp<Self::Value>,
        channel: Channel,
    ) -> Result<Results<Self::Value>, Self::Error>;
    /// Appends a buffer instruction, and gives all its results.
    fn buffer(&mut self, access: BufferAccess<Self::Value>) -> Result<Results<Self::Value>, Self::Error>;
}

/// The arithmetic that the fix-ups are made of. Integers are unsigned and wrap. Floats may flush denormals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alu {
    /// `a + b` of integers.
    Add,
    /// `a - b` of integers.
    Sub,
    /// `a * b` of integers.
    Mul,
    /// `a / b` of integers; `b` is not zero. Only the size of a texel buffer on GFX8 needs it.
    Div,
    /// The larger of two integers.
    Max,
    /// `a & b`.
    And,
    /// `a | b`.
    Or,
    /// `a << b % 32`.
    Shl,
    /// `a >> b % 32`.
    Shr,
    /// The condition `a == b` of integers.
    Eq,
    /// `a * b` of floats.
    FMul,
    /// `a * b + c` of floats, fused or not.
    FMulAdd,
    /// The larger of two floats. A NaN loses.
    FMax,
    /// The magnitude of a float.
    FAbs,
    /// `1 / a`, as `v_rcp_f32`.
    FRcp,
    /// A float rounded to the nearest integer, and a tie to the even one.
    FRound,
    /// The condition `a < b` of floats.
    FLt,
    /// `v_cubeid_f32` of a direction: the face, as a float.
    CubeId,
    /// `v_cubesc_f32` of a direction: its part along the face's x.
    CubeSc,
    /// `v_cubetc_f32` of a direction: its part along the face's y.
    CubeTc,
    /// `v_cubema_f32` of a direction: twice its largest part.
    CubeMa,
    /// An integer as a float.
    UintToFloat,
    /// A float as an unsigned integer. Out of range, the result does not matter.
    FloatToUint,
    /// A float as a signed integer. Out of range, the result does not matter.
    FloatToSint,
    /// The bits of a float as an integer.
    FloatBits,
    /// `if a { b } else { c }`, of integers or of floats.
    Select,
}

/// An access to an element of a texel buffer: an instruction with `idxen` and no offset.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferAccess<V> {
    /// What it does.
    pub op: BufferOp,
    /// The type of its data and its results, but for the residency code.
    pub channel: Channel,
    /// The buffer descriptor.
    pub descriptor: [V; 4],
    /// The element.
    pub index: V,
    /// The channels of a store, or the dwords of an atomic's data.
    pub data: Vec<V>,
    /// How many results it has.
    pub results: usize,
    /// The `aux` operand of LLVM's buffer intrinsics.
    pub cache_policy: u8,
}

/// What a [`BufferAccess`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferOp {
    /// `buffer_load_format_*`.
    Load,
    /// The same with TFE: the last result is the residency code.
    SparseLoad,
    /// `buffer_store_format_*`.
    Store,
    /// `buffer_atomic_*`, on as many dwords as it has results.
    Atomic(Atomic),
}
