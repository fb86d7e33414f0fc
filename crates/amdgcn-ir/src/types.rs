//! The scalar types, and the flags and source location that every instruction carries.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The type of a value. Pointers are `I32` or `I64`; the memory instruction names the address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    /// A condition.
    I1,
    /// An 8-bit integer.
    I8,
    /// A 16-bit integer.
    I16,
    /// A 32-bit integer.
    I32,
    /// A 64-bit integer.
    I64,
    /// An IEEE half.
    F16,
    /// An IEEE single.
    F32,
    /// An IEEE double.
    F64,
    /// Two halves in one dword, the first in the low bits. See [`Op::takes_packed`](crate::Op::takes_packed).
    F16x2,
}

impl Type {
    /// The width in bits.
    #[inline]
    pub const fn bits(self) -> u32 {
        match self {
            Self::I1 => 1,
            Self::I8 => 8,
            Self::I16 | Self::F16 => 16,
            Self::I32 | Self::F32 | Self::F16x2 => 32,
            Self::I64 | Self::F64 => 64,
        }
    }

    /// The size in memory.
    #[inline]
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// A mask of the low [`bits`](Self::bits) bits.
    #[inline]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// Reads the low bits of `bits` as a signed number of this width.
    #[inline]
    pub const fn sign_extend(self, bits: u64) -> i64 {
        let spare = 64 - self.bits();
        (bits << spare) as i64 >> spare
    }

    /// Whether this is a float, or a pair of halves.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64 | Self::F16x2)
    }

    /// Whether this is an integer, `I1` included.
    #[inline]
    pub const fn is_int(self) -> bool {
        !self.is_float()
    }

    /// The value of a float with these low bits. `None` for other types, `F16x2` among them.
    pub fn decode(self, bits: u64) -> Option<f64> {
        match self {
            Self::F16 => Some(half::f16::from_bits(bits as u16).to_f64()),
            Self::F32 => Some(f32::from_bits(bits as u32).into()),
            Self::F64 => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// The bits of the float nearest to `value`. A half is rounded by way of an f32.
    pub fn encode(self, value: f64) -> Option<u64> {
        match self {
            Self::F16 => Some(half::f16::from_f32(value as f32).to_bits().into()),
            Self::F32 => Some((value as f32).to_bits().into()),
            Self::F64 => Some(value.to_bits()),
            _ => None,
        }
    }

    /// The integer type of this width, if there is one.
    pub const fn int(bits: u32) -> Option<Self> {
        match bits {
            1 => Some(Self::I1),
            8 => Some(Self::I8),
            16 => Some(Self::I16),
            32 => Some(Self::I32),
            64 => Some(Self::I64),
            _ => None,
        }
    }

    /// The integer type of the same width.
    pub const fn as_int(self) -> Self {
        match self {
            Self::F16 => Self::I16,
            Self::F32 | Self::F16x2 => Self::I32,
            Self::F64 => Self::I64,
            int => int,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::F16x2 => f.write_str("f16x2"),
            _ => write!(f, "{}{}", if self.is_float() { 'f' } else { 'i' }, self.bits()),
        }
    }
}

impl From<amdgcn_image::texture::Channel> for Type {
    fn from(channel: amdgcn_image::texture::Channel) -> Self {
        if channel.is_integer() { Self::I32 } else { Self::F32 }
    }
}

impl From<amdgcn_image::Scalar> for Type {
    fn from(scalar: amdgcn_image::Scalar) -> Self {
        use amdgcn_image::Scalar;
        match scalar {
            Scalar::I16 => Self::I16,
            Scalar::I32 => Self::I32,
            Scalar::F16 => Self::F16,
            Scalar::F32 => Self::F32,
        }
    }
}

bitflags::bitflags! {
    /// What an instruction may assume or approximate. Clearing a flag is always correct.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Flags: u16 {
        /// No operand or result is a NaN.
        const NO_NANS = 1 << 0;
        /// No operand or result is infinite.
        const NO_INFS = 1 << 1;
        /// The sign of a zero does not matter.
        const NO_SIGNED_ZEROS = 1 << 2;
        /// A division may become a multiplication by the reciprocal.
        const RECIPROCAL = 1 << 3;
        /// May be fused with another operation that has this flag.
        const CONTRACT = 1 << 4;
        /// Library functions and division may be approximated (`afn`).
        const APPROXIMATE = 1 << 5;
        /// May be reassociated.
        const REASSOCIATE = 1 << 6;
        /// `!fpmath` allows an error of 1 ulp.
        const ULP_1 = 1 << 7;
        /// `!fpmath` allows an error of 2 ulp. Comes with `ULP_1`.
        const ULP_2 = 1 << 8;
        /// `!fpmath` allows an error of 2.5 ulp. Comes with `ULP_2`.
        const ULP_2_5 = 1 << 9;
        /// The unsigned result does not wrap.
        const NO_UNSIGNED_WRAP = 1 << 10;
        /// The signed result does not wrap.
        const NO_SIGNED_WRAP = 1 << 11;
        /// An `Add` of a pointer (first) and an offset (second) that stays inside one object.
        const IN_BOUNDS = 1 << 12;
        /// The operands of an `Or` share no bit, so it is also an `Add` that does not wrap.
        const DISJOINT = 1 << 13;
        /// The result of `LeadingZeros` or `TrailingZeros` is undefined for zero.
        const ZERO_UNDEFINED = 1 << 14;
        /// `!invariant.load` or `memory(none)` on an image or buffer read: no store changes what it finds.
        const INVARIANT = 1 << 15;
    }
}

/// Where an instruction came from: a number that its producer chooses. The LLVM walker gives the
/// position of the LLVM instruction in its function, counted from 0. A pass that copies code gives the copy new
/// numbers, which the [`Context`](crate::Context) leads back to the old ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location(pub u32);
