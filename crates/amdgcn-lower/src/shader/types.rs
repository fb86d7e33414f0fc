//! The builder's vocabulary.

use amdgcn_ir as ir;

/// The type of a [`Value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// A condition.
    Bool,
    /// An unsigned 16-bit integer.
    U16,
    /// A signed 16-bit integer.
    I16,
    /// An unsigned 32-bit integer.
    U32,
    /// A signed 32-bit integer.
    I32,
    /// An unsigned 64-bit integer, or an address.
    U64,
    /// A half.
    F16,
    /// A float.
    F32,
}

/// One scalar for each lane. It may be used wherever every path has passed its definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub(super) owner: u32,
    pub(super) id: ir::Value,
    pub(super) ty: Type,
}

/// A place for one scalar that can be set again and again. It costs no memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub(super) owner: u32,
    pub(super) id: ir::Variable,
    pub(super) ty: Type,
}

/// Instructions that run one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    pub(super) owner: u32,
    pub(super) id: ir::Block,
}

/// The hardware stage that a shader runs as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// The primitive mask follows the user data in the SGPRs. The VGPRs are those of
    /// [`Function::ps_input_addr`](crate::Function::ps_input_addr).
    Pixel,
    /// With this workgroup size. Enable all three workgroup ids and all three thread ids.
    Compute([u32; 3]),
}

/// An input that the hardware gives. A number is an axis, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Builtin {
    /// `F32`, in a pixel shader: x and y in pixels, the depth, and 1 / w.
    Position(u8),
    /// `Bool`, in a pixel shader.
    FrontFacing,
    /// `U32`, in a compute shader: the workgroup's place in the dispatch.
    WorkgroupId(u8),
    /// `U32`, in a compute shader: the lane's place in its workgroup.
    LocalId(u8),
}

/// How an attribute varies over a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// With perspective, at the pixel's centre.
    Perspective,
    /// Without perspective, at the pixel's centre.
    Linear,
    /// Not at all: the bits of the provoking vertex.
    Flat,
}

/// What a pixel shader writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Output {
    /// The four 32-bit channels of a colour target, from 0 to 7.
    Color(u8, [Value; 4]),
    /// The depth, an `F32`.
    Depth(Value),
}

/// An operation on one value, whose result has the same type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UnaryOp {
    /// Of a number.
    Neg,
    /// Of a number.
    Abs,
    /// Of a condition, or of each bit of an integer.
    Not,
    /// The set bits of an integer.
    CountOnes,
    /// Of an integer; its width for zero.
    LeadingZeros,
    /// Of an integer; its width for zero.
    TrailingZeros,
    /// Of an integer.
    ReverseBits,
    /// Rounds a float down.
    Floor,
    /// Rounds a float up.
    Ceil,
    /// Rounds a float towards zero.
    Trunc,
    /// Rounds a float to the nearest integer, and a tie to the even one.
    Round,
    /// `x - floor(x)`.
    Fract,
    /// The square root of a float.
    Sqrt,
    /// `1 / sqrt(x)`.
    InverseSqrt,
    /// 2 to the power of a float.
    Exp2,
    /// The base-2 logarithm of a float.
    Log2,
    /// Of a float, in radians.
    Sin,
    /// Of a float, in radians.
    Cos,
    /// The change of an `F32` from the left pixel of the quad's row to the right one.
    DerivativeX,
    /// The change of an `F32` from the upper pixel of the quad's column to the lower one.
    DerivativeY,
}

/// An operation on two values of one type, which says whether it is signed, unsigned or floating-point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BinaryOp {
    /// The sum. Integers wrap.
    Add,
    /// The difference. Integers wrap.
    Sub,
    /// The product. Integers wrap.
    Mul,
    /// The quotient. Of integers it is rounded towards zero, and any value if the divisor is zero.
    Div,
    /// The remainder, with the sign of the dividend.
    Rem,
    /// The smaller number. A NaN loses.
    Min,
    /// The larger number. A NaN loses.
    Max,
    /// A positive float to the power of another.
    Pow,
    /// Of conditions, or of each bit of integers.
    And,
    /// Of conditions, or of each bit of integers.
    Or,
    /// Of conditions, or of each bit of integers.
    Xor,
    /// Shifts left, by the second value modulo the width.
    Shl,
    /// Shifts right, by the second value modulo the width. A signed integer keeps its sign.
    Shr,
    /// Whether they are equal. Like the other comparisons it gives a `Bool`.
    Eq,
    /// Whether they differ. It is the only comparison that holds of a NaN.
    Ne,
    /// Whether the first is smaller.
    Lt,
    /// Whether the first is smaller or equal.
    Le,
    /// Whether the first is larger.
    Gt,
    /// Whether the first is larger or equal.
    Ge,
}

/// The types that operations tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Bool,
    Unsigned,
    Signed,
    Float,
}

impl Value {
    /// Its type.
    pub fn ty(self) -> Type {
        self.ty
    }
}

impl Type {
    pub(super) fn ir(self) -> ir::Type {
        match self {
            Self::Bool => ir::Type::I1,
            Self::U16 | Self::I16 => ir::Type::I16,
            Self::U32 | Self::I32 => ir::Type::I32,
            Self::U64 => ir::Type::I64,
            Self::F16 => ir::Type::F16,
            Self::F32 => ir::Type::F32,
        }
    }

    pub(super) fn class(self) -> Class {
        match self {
            Self::Bool => Class::Bool,
            Self::U16 | Self::U32 | Self::U64 => Class::Unsigned,
            Self::I16 | Self::I32 => Class::Signed,
            Self::F16 | Self::F32 => Class::Float,
        }
    }

    pub(super) fn bits(self) -> u32 {
        self.ir().bits()
    }
}
