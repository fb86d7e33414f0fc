//! The operations that steps take as arguments.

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
    /// 2 to the power of an `F16` or `F32`.
    Exp2,
    /// The base-2 logarithm of an `F16` or `F32`.
    Log2,
    /// Of an `F16` or `F32`, in radians.
    Sin,
    /// Of an `F16` or `F32`, in radians.
    Cos,
    /// The change of a float from the left pixel of the quad's row to the right one.
    DerivativeX,
    /// The change of a float from the upper pixel of the quad's column to the lower one.
    DerivativeY,
    /// `DerivativeX` of the quad's upper row, for all four pixels.
    CoarseDerivativeX,
    /// `DerivativeY` of the quad's left column, for all four pixels.
    CoarseDerivativeY,
    /// The nearest float from 0 to 1. A NaN gives 0.
    Saturate,
    /// `1 / x`.
    Reciprocal,
    /// A float, scaled by a power of two to a magnitude in [0.5, 1). See [`exponent`](super::Builder::exponent).
    Mantissa,
    /// Reverses the bytes of an integer.
    SwapBytes,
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
    /// A positive `F16` or `F32` to the power of another.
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
    /// The high half of the product of 32-bit integers.
    MulHigh,
    /// The sum of integers, or the nearest one that fits.
    SaturatingAdd,
    /// The difference of integers, or the nearest one that fits.
    SaturatingSub,
    /// The magnitude of the first float with the sign of the second.
    CopySign,
}

/// How [`pack`](super::Builder::pack) makes 16 bits of a 32-bit value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Packing {
    /// An `F32` becomes a half, rounded towards zero.
    HalfTowardZero,
    /// An `F32` from 0 to 1 becomes 0 to 65535.
    Unorm16,
    /// An `F32` from -1 to 1 becomes -32767 to 32767.
    Snorm16,
    /// A `U32` saturates.
    Uint16,
    /// An `I32` saturates.
    Sint16,
}

/// What an [`atomic`](super::Builder::atomic) leaves in memory. The value's type says whether it is signed,
/// unsigned or floating-point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AtomicOp {
    /// The value.
    Swap,
    /// The sum.
    Add,
    /// What was there, less the value.
    Sub,
    /// The smaller number.
    Min,
    /// The larger number.
    Max,
    /// Of each bit of integers.
    And,
    /// Of each bit of integers.
    Or,
    /// Of each bit of integers.
    Xor,
    /// One more, or 0 if what was there has reached the value. Unsigned.
    Increment,
    /// One less, or the value if what was there is 0 or above it. Unsigned.
    Decrement,
}

/// The lanes for which a [`fence`](super::Builder::fence) orders memory accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scope {
    /// Those of this wave.
    Subgroup,
    /// Those of this workgroup.
    Workgroup,
    /// All on this GPU.
    Device,
    /// The host and other GPUs too.
    System,
}
