//! A dword together with what the program leaves undefined about it.

use std::fmt;

use crate::math::Format;

/// A dword. The machine's are exact or wholly unknown; the reference also has partly undefined ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Word {
    pub bits: u32,
    /// The bits that may hold anything.
    pub unknown: u32,
    /// How many representable floats the value may lie from `bits`, where the IR allows other roundings.
    pub ulps: u32,
}

impl Word {
    pub const ZERO: Self = Self::exact(0);
    pub const UNKNOWN: Self = Self::new(0xbad0_bad0, false);

    #[inline]
    pub const fn exact(bits: u32) -> Self {
        Self { bits, unknown: 0, ulps: 0 }
    }

    #[inline]
    pub const fn new(bits: u32, known: bool) -> Self {
        Self { bits, unknown: if known { 0 } else { u32::MAX }, ulps: 0 }
    }

    /// A quiet NaN of any sign and payload, which is all that LLVM promises of a computed one.
    pub const fn any_nan(format: Format) -> Self {
        let (all, nan) = (format.ty().mask() as u32, format.quiet_nan() as u32);
        Self { bits: nan, unknown: all & !nan, ulps: 0 }
    }

    #[inline]
    pub const fn is_exact(self) -> bool {
        self.unknown | self.ulps == 0
    }

    /// Whether the known bits alone make this a NaN.
    pub const fn is_nan(self, format: Format) -> bool {
        format.is_nan((self.bits & !self.unknown) as u64)
    }

    /// The same value with its tolerance turned into unknown low bits, for uses that are not arithmetic.
    pub const fn without_tolerance(self) -> Self {
        if self.ulps == 0 {
            return self;
        }
        let varying = self.bits.wrapping_sub(self.ulps) ^ self.bits.wrapping_add(self.ulps);
        Self { bits: self.bits, unknown: self.unknown | u32::MAX >> (varying | 1).leading_zeros(), ulps: 0 }
    }

    /// Whether `actual` is one of the values that this stands for.
    pub const fn admits(self, actual: Self) -> bool {
        if self.ulps == 0 {
            return ((self.bits ^ actual.bits) | actual.unknown) & !self.unknown == 0;
        }
        const fn rank(bits: u32) -> i64 {
            if bits >> 31 == 0 { bits as i64 } else { -((bits & 0x7fff_ffff) as i64) }
        }
        actual.unknown == 0 && rank(self.bits).abs_diff(rank(actual.bits)) <= self.ulps as u64
    }

    /// The bits of at most two dwords, the low one first.
    pub fn join(words: &[Self]) -> u64 {
        words.iter().rev().fold(0, |all, word| all << 32 | u64::from(word.bits))
    }

    /// The half in the low 16 bits as an f32: a16 and g16 addresses, and d16 store data.
    pub fn widen_half(self) -> Self {
        self.convert(Format::Half, Format::Single)
    }

    /// An f32 as a half in the low 16 bits: d16 results.
    pub fn narrow_to_half(self) -> Self {
        self.convert(Format::Single, Format::Half)
    }

    fn convert(self, from: Format, to: Format) -> Self {
        let known = self.without_tolerance().unknown & from.ty().mask() as u32 == 0;
        match self.bits {
            _ if self.is_nan(from) && !known => Self::any_nan(to),
            bits => Self::new(to.encode(from.decode(bits.into())) as u32, known),
        }
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { unknown: u32::MAX, .. } => f.write_str("undefined"),
            Self { bits, unknown: 0, ulps: 0 } => write!(f, "{bits:#010x}"),
            Self { bits, unknown: 0, ulps } => write!(f, "within {ulps} ULPs of {bits:#010x}"),
            Self { bits, unknown, .. } => {
                write!(f, "{:#010x} with bits {unknown:#x} undefined", bits & !unknown)
            }
        }
    }
}

impl From<u32> for Word {
    fn from(bits: u32) -> Self {
        Self::exact(bits)
    }
}
