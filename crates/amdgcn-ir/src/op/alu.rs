//! Arithmetic: pure functions of one lane's operands.
//!
//! Floating-point operations round to nearest even and follow the function's denormal mode, unless they
//! say otherwise. "Hardware" operations mean the instruction that they name, with its precision.

use serde::{Deserialize, Serialize};

/// `[x] -> r`, both of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum UnaryOp {
    /// Flips the sign bit, and nothing else.
    FNeg,
    /// Clears the sign bit, and nothing else.
    FAbs,
    /// Quiets a NaN and flushes a denormal if the mode says so.
    Canonicalize,
    /// Rounds down.
    Floor,
    /// Rounds up.
    Ceil,
    /// Rounds towards zero.
    Trunc,
    /// Rounds to the nearest integer, ties to even (`rint`, `nearbyint`, `roundeven`).
    RoundEven,
    /// Rounds to the nearest integer, ties away from zero.
    Round,
    /// `llvm.sqrt`: correctly rounded unless the flags allow less.
    Sqrt,
    /// `llvm.exp2`.
    Exp2,
    /// `llvm.exp`.
    Exp,
    /// `llvm.exp10`.
    Exp10,
    /// `llvm.log2`.
    Log2,
    /// `llvm.log`.
    Log,
    /// `llvm.log10`.
    Log10,
    /// `llvm.sin`, of radians.
    Sin,
    /// `llvm.cos`, of radians.
    Cos,
    /// Hardware `v_rcp`.
    Rcp,
    /// Hardware `v_rsq`.
    Rsq,
    /// `F32` or `F64`: `Rsq`, but the largest finite number in place of an infinity.
    RsqClamp,
    /// Hardware `v_sqrt`.
    HwSqrt,
    /// Hardware `v_exp`, base 2.
    HwExp2,
    /// Hardware `v_log`, base 2.
    HwLog2,
    /// Hardware `v_sin`: sin(2πx).
    HwSin,
    /// Hardware `v_cos`: cos(2πx).
    HwCos,
    /// Hardware `v_fract`: `x - floor(x)`, kept below 1.
    Fract,
    /// The mantissa in [0.5, 1) with the sign of `x`; infinity and NaN pass.
    FrexpMant,
    /// The integer's absolute value; the minimum stays itself.
    Abs,
    /// Reverses the bits.
    BitReverse,
    /// Reverses the bytes.
    ByteSwap,
    /// Counts the set bits.
    PopCount,
    /// Counts the leading zeros; the width for zero.
    LeadingZeros,
    /// Counts the trailing zeros; the width for zero.
    TrailingZeros,
    /// `I32` only, `llvm.amdgcn.sffbh`: how many leading bits equal the sign bit, or -1 if all do.
    LeadingSignBits,
    /// `I32` only: some value a little below `2^32 / x`, from which division starts (LLVM's `URECIP`).
    RoughInverse,
}

impl UnaryOp {
    /// Whether it works on floats rather than integers.
    pub const fn is_float(self) -> bool {
        (self as u8) < Self::Abs as u8
    }
}

/// `[a, b] -> r`, all of one type unless the variant says otherwise.
///
/// On `I1` only `And`, `Or` and `Xor` exist. There is no "not": it is `Xor` with all ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BinaryOp {
    /// Wrapping sum.
    Add,
    /// Wrapping difference.
    Sub,
    /// The low half of the product.
    Mul,
    /// `I32` only: the high half of the unsigned product.
    UMulHigh,
    /// `I32` only: the high half of the signed product.
    SMulHigh,
    /// `I32` only: the low dword of the product of the operands' low 24 bits, unsigned.
    UMul24,
    /// `I32` only: the low dword of the product of the operands' low 24 bits, signed.
    SMul24,
    /// Unsigned quotient. As for all four divisions, a zero divisor gives an undefined value and no trap.
    UDiv,
    /// Signed quotient, rounded towards zero.
    SDiv,
    /// Unsigned remainder.
    URem,
    /// Signed remainder, with the sign of `a`.
    SRem,
    /// Bitwise and.
    And,
    /// Bitwise or.
    Or,
    /// Bitwise exclusive or.
    Xor,
    /// Shift left. For `I32` and `I64` all shifts take `b` modulo the width, as the hardware does; for
    /// narrower types the result is undefined when `b` is the width or more.
    Shl,
    /// Logical shift right.
    LShr,
    /// Arithmetic shift right.
    AShr,
    /// Signed minimum.
    SMin,
    /// Signed maximum.
    SMax,
    /// Unsigned minimum.
    UMin,
    /// Unsigned maximum.
    UMax,
    /// Unsigned saturating sum.
    UAddSat,
    /// Unsigned saturating difference.
    USubSat,
    /// Signed saturating sum.
    SAddSat,
    /// Signed saturating difference.
    SSubSat,
    /// Sum.
    FAdd,
    /// Difference.
    FSub,
    /// Product.
    FMul,
    /// Quotient: correctly rounded unless the flags allow less.
    FDiv,
    /// `a - trunc(a / b) * b`, as C's `fmod`.
    FRem,
    /// `minnum`: a quiet NaN loses to a number. A signalling one may win, and so may either zero.
    FMin,
    /// `maxnum`: as `FMin`.
    FMax,
    /// `minimumnum`: any NaN loses to a number, and -0 is below +0.
    FMinimumNum,
    /// `maximumnum`: as `FMinimumNum`.
    FMaximumNum,
    /// `minimum`: a NaN operand wins, and -0 is below +0.
    FMinimum,
    /// `maximum`: a NaN operand wins, and -0 is below +0.
    FMaximum,
    /// `F32` only: the product, but +0 if either operand is zero.
    FMulLegacy,
    /// The magnitude of `a` with the sign of `b`.
    CopySign,
    /// `llvm.pow`, with the special cases of C's `pow`.
    Pow,
    /// `llvm.powi`: `b` is an `I32`, and the factors are multiplied in any order.
    PowI,
    /// `F64` only, hardware `v_trig_preop`: the 53 bits of 2/π that the size of `a` and the `I32` `b` choose.
    TrigPreop,
    /// `a * 2^b`, where `b` is an `I32`.
    Ldexp,
}

impl BinaryOp {
    /// Whether it works on floats rather than integers.
    pub const fn is_float(self) -> bool {
        self as u8 >= Self::FAdd as u8
    }

    /// Whether it reads an integer as a signed number.
    pub const fn is_signed(self) -> bool {
        use BinaryOp::*;
        matches!(self, SMulHigh | SMul24 | SDiv | SRem | AShr | SMin | SMax | SAddSat | SSubSat)
    }

    /// Whether the operands may be swapped.
    pub const fn commutes(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | UMulHigh | SMulHigh | UMul24 | SMul24 | And | Or | Xor)
            || matches!(self, SMin | SMax | UMin | UMax | UAddSat | SAddSat)
            || matches!(
                self,
                FAdd | FMul | FMin | FMax | FMinimumNum | FMaximumNum | FMinimum | FMaximum | FMulLegacy
            )
    }

    /// Whether `b` is an `I32` although `a` is a float.
    pub const fn mixes_types(self) -> bool {
        matches!(self, Self::Ldexp | Self::PowI | Self::TrigPreop)
    }
}

/// `[a, b, c] -> r`, all of one type. The integer operations are `I32` only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TernaryOp {
    /// `a * b + c`, rounded once.
    Fma,
    /// `a * b + c`, rounded once or twice (`llvm.fmuladd`).
    FMulAdd,
    /// `F32` only: `Fma`, but the product is +0 if either factor is zero.
    FmaLegacy,
    /// Not `F64`, hardware `v_med3`: the median, or `minnum` of all three if one is a NaN.
    FMed3,
    /// Hardware `v_div_fixup`: the quotient `a` with the sign of `c / b`, or the result of a special case.
    DivFixup,
    /// `F32` only, hardware `v_cubeid` of the direction (x, y, z): the face.
    CubeId,
    /// `F32` only, hardware `v_cubesc`: the face's S coordinate.
    CubeSc,
    /// `F32` only, hardware `v_cubetc`: the face's T coordinate.
    CubeTc,
    /// `F32` only, hardware `v_cubema`: twice the major axis.
    CubeMa,
    /// `(a >> (b & 31)) & ((1 << (c & 31)) - 1)`.
    UBfe,
    /// The field of `c & 31` bits of `a >> (b & 31)` (arithmetic shift), sign-extended; 0 if it is empty.
    SBfe,
    /// The low dword of `(a:b) >> (c & 31)`, `a` being the high dword (`llvm.fshr`).
    AlignBit,
    /// The low dword of `(a:b) >> 8 * (c & 3)`.
    AlignByte,
    /// Hardware `v_perm_b32`: the bytes of `a:b` that the bytes of `c` choose.
    Perm,
    /// Hardware `v_lerp_u8`: for each byte, `(a + b + (c & 1)) >> 1`.
    Lerp,
    /// Hardware `v_sad_u8`: `c` plus the absolute differences of the bytes of `a` and `b`.
    SadU8,
    /// Hardware `v_msad_u8`: as `SadU8`, without the bytes that are zero in `b`.
    MsadU8,
    /// Hardware `v_sad_u16`: `c` plus the absolute differences of the halves of `a` and `b`.
    SadU16,
}

impl TernaryOp {
    /// Whether it works on floats rather than integers.
    pub const fn is_float(self) -> bool {
        (self as u8) < Self::UBfe as u8
    }
}

/// `[x] -> r`, of different types. None but the first three takes or gives `F16x2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ConvertOp {
    /// The same bits as another type of that width.
    Bitcast,
    /// The low half of the bits of `x`, as any type of that width (8, 16 or 32).
    LowHalf,
    /// The high half of the bits of `x`, as any type of that width (8, 16 or 32).
    HighHalf,
    /// To a narrower integer, `I1` included.
    Trunc,
    /// To a wider integer, with zeros.
    ZExt,
    /// To a wider integer, with copies of the sign bit.
    SExt,
    /// To a wider float.
    FpExt,
    /// To a narrower float.
    FpTrunc,
    /// To a signed integer, towards zero. To `I32` it saturates and a NaN gives 0, as the hardware does;
    /// to other widths, a value that does not fit gives an undefined result. Never to `I1`.
    FpToSi,
    /// As `FpToSi`, to an unsigned integer.
    FpToUi,
    /// From a signed integer, not `I1`.
    SiToFp,
    /// From an unsigned integer, not `I1`.
    UiToFp,
    /// The exponent that goes with `FrexpMant`, as an `I32`, or an `I16` for a half; 0 for zero, infinity and NaN.
    FrexpExp,
}

/// `[low, high] -> r`: each operand gives half of the result's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PackOp {
    /// The bits unchanged. The operands are any types of 8, 16 or 32 bits; the result is any type twice as wide.
    Bits,
    /// Two `F32` to `F16x2`, rounded towards zero (`cvt.pkrtz`).
    HalfTowardZero,
    /// Two `F32` or `F16` to signed normalised 16-bit integers in an `I32` (`cvt.pknorm.i16`).
    SNorm16,
    /// Two `F32` or `F16` to unsigned normalised 16-bit integers in an `I32` (`cvt.pknorm.u16`).
    UNorm16,
    /// Two `I32` to saturated signed 16-bit integers in an `I32` (`cvt.pk.i16`).
    SInt16,
    /// Two `I32` to saturated unsigned 16-bit integers in an `I32` (`cvt.pk.u16`).
    UInt16,
}

/// `[a, b, c] -> r`: `c` plus the dot product of the fields of the dwords `a` and `b`.
///
/// [`DotOp::types`] gives the types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DotOp {
    /// Two halves.
    F16,
    /// Two signed 16-bit fields.
    I16,
    /// Two unsigned 16-bit fields.
    U16,
    /// Four signed bytes.
    I8,
    /// Four unsigned bytes.
    U8,
    /// Four bytes, signed in `a` and unsigned in `b`.
    I8U8,
    /// Eight signed nibbles.
    I4,
    /// Eight unsigned nibbles.
    U4,
    /// Eight nibbles, signed in `a` and unsigned in `b`.
    I4U4,
    /// Two halves, with a half for the sum.
    F16ToF16,
    /// Two `bfloat`s.
    Bf16,
    /// Two `bfloat`s, with a `bfloat` for the sum.
    Bf16ToBf16,
    /// Four floats of 8 bits. Those of `a` and of `b` are each E5M2 (bf8) or else E4M3 (fp8).
    F8 {
        /// For `a` and for `b`.
        is_bf8: [bool; 2],
    },
}

impl DotOp {
    /// The type of `a` and `b`, and that of `c` and the result.
    pub const fn types(self) -> [crate::Type; 2] {
        use crate::Type::{F16, F16x2, F32, I16, I32};
        match self {
            Self::F16 => [F16x2, F32],
            Self::F16ToF16 => [F16x2, F16],
            Self::Bf16 | Self::F8 { .. } => [I32, F32],
            Self::Bf16ToBf16 => [I32, I16],
            Self::I16 | Self::U16 | Self::I8 | Self::U8 | Self::I8U8 | Self::I4 | Self::U4 | Self::I4U4 => {
                [I32, I32]
            }
        }
    }

    /// Whether the fields are floats.
    pub const fn is_float(self) -> bool {
        !matches!(self.types()[1], crate::Type::I32)
    }
}

/// An integer comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum IntPredicate {
    /// `==`
    Eq,
    /// `!=`
    Ne,
    /// Unsigned `>`
    Ugt,
    /// Unsigned `>=`
    Uge,
    /// Unsigned `<`
    Ult,
    /// Unsigned `<=`
    Ule,
    /// Signed `>`
    Sgt,
    /// Signed `>=`
    Sge,
    /// Signed `<`
    Slt,
    /// Signed `<=`
    Sle,
}

impl IntPredicate {
    /// Every predicate, in the order of LLVM's numbers 32 to 41.
    pub const ALL: [Self; 10] = {
        use IntPredicate::*;
        [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]
    };

    /// The predicate that holds exactly when this one does not.
    pub const fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The predicate for swapped operands.
    pub const fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// The same comparison of unsigned numbers.
    pub const fn unsigned(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ugt, Uge, Ult, Ule, Ugt, Uge, Ult, Ule][self as usize]
    }

    /// Whether it orders its operands as signed numbers.
    pub const fn is_signed(self) -> bool {
        self as u8 >= Self::Sgt as u8
    }
}

/// A floating-point comparison. Bits 0 to 3 of its number, which is LLVM's, say whether it holds for
/// operands that are equal, greater, less and unordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FloatPredicate {
    /// Ordered and `==`
    Oeq = 1,
    /// Ordered and `>`
    Ogt,
    /// Ordered and `>=`
    Oge,
    /// Ordered and `<`
    Olt,
    /// Ordered and `<=`
    Ole,
    /// Ordered and `!=`
    One,
    /// Neither is a NaN.
    Ord,
    /// Either is a NaN.
    Uno,
    /// Unordered or `==`
    Ueq,
    /// Unordered or `>`
    Ugt,
    /// Unordered or `>=`
    Uge,
    /// Unordered or `<`
    Ult,
    /// Unordered or `<=`
    Ule,
    /// Unordered or `!=`
    Une,
}

impl FloatPredicate {
    /// Every predicate, in the order of their numbers 1 to 14.
    pub const ALL: [Self; 14] = {
        use FloatPredicate::*;
        [Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une]
    };

    /// The predicate that holds exactly when this one does not.
    pub const fn inverse(self) -> Self {
        Self::ALL[(self as usize ^ 15) - 1]
    }

    /// The predicate for swapped operands.
    pub const fn swapped(self) -> Self {
        let bits = self as usize;
        Self::ALL[(bits & 9 | (bits & 2) << 1 | (bits & 4) >> 1) - 1]
    }

    /// Whether it holds for operands that compare as `order`, where `None` is unordered.
    pub const fn holds(self, order: Option<std::cmp::Ordering>) -> bool {
        let bit = match order {
            Some(std::cmp::Ordering::Equal) => 1,
            Some(std::cmp::Ordering::Greater) => 2,
            Some(std::cmp::Ordering::Less) => 4,
            None => 8,
        };
        self as u8 & bit != 0
    }
}
