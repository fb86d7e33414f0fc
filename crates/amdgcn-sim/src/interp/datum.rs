//! One lane's value, with what the IR leaves undefined about it.

use amdgcn_ir::Type;

use crate::math::Format;
use crate::world::Word;

/// A [`Word`] of up to 64 bits. Nothing is set above the width of its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Datum {
    pub bits: u64,
    /// The bits that may hold anything.
    pub unknown: u64,
    /// How many representable floats the value may lie from `bits`. Never set together with `unknown`.
    pub ulps: u32,
    /// For a double that has cancelled, and has no known bit: the first 16 bits of a double above its magnitude.
    pub ceiling: Option<u16>,
}

impl Datum {
    pub const ZERO: Self = Self::exact(0);

    #[inline]
    pub const fn exact(bits: u64) -> Self {
        Self { bits, unknown: 0, ulps: 0, ceiling: None }
    }

    /// These bits, but for some that may hold anything.
    #[inline]
    pub const fn partly(bits: u64, unknown: u64) -> Self {
        Self { unknown, ..Self::exact(bits) }
    }

    /// Any value of a type.
    #[inline]
    pub const fn any(ty: Type) -> Self {
        Self::partly(0, ty.mask())
    }

    #[inline]
    pub const fn is_exact(self) -> bool {
        self.unknown == 0 && self.ulps == 0
    }

    /// The bits, if nothing about them is undefined.
    #[inline]
    pub fn known(self) -> Option<u64> {
        self.is_exact().then_some(self.bits)
    }

    /// The same value with its tolerance turned into unknown low bits.
    #[inline]
    pub fn as_bits(self) -> Self {
        if self.ulps == 0 {
            return Self { ceiling: None, ..self };
        }
        let varying = self.bits.wrapping_sub(self.ulps.into()) ^ self.bits.wrapping_add(self.ulps.into());
        Self { unknown: u64::MAX >> varying.leading_zeros(), ulps: 0, ..self }
    }

    /// Applies a function that only moves, copies and clears bits.
    #[inline]
    pub fn map_bits(self, shuffle: impl Fn(u64) -> u64) -> Self {
        let plain = self.as_bits();
        Self::partly(shuffle(plain.bits), shuffle(plain.unknown))
    }

    /// The low bits that a type holds.
    #[inline]
    pub fn truncate(self, ty: Type) -> Self {
        if (self.bits | self.unknown) & !ty.mask() == 0 {
            self
        } else {
            self.map_bits(|bits| bits & ty.mask())
        }
    }

    /// Two fields side by side, this one in the low `width` bits.
    pub fn join(self, high: Self, width: u32) -> Self {
        let (low, high) = (self.as_bits(), high.as_bits());
        Self::partly(low.bits | high.bits << width, low.unknown | high.unknown << width)
    }

    /// A value that may be this one or the other.
    pub fn or(self, other: Self) -> Self {
        if self == other {
            return self;
        }
        let (a, b) = (self.as_bits(), other.as_bits());
        Self::partly(a.bits, a.unknown | b.unknown | a.bits ^ b.bits)
    }

    /// A half that may have travelled as an f32, which keeps neither a NaN's bits nor, perhaps, a denormal.
    /// As in every conversion, one undefined bit leaves all of them undefined.
    pub fn converted_if(self, is_converted: bool) -> Self {
        let bits = self.bits;
        let is_fragile = self.unknown != 0 || Format::Half.is_nan(bits) || Format::Half.is_denormal(bits);
        if is_converted && is_fragile { Self::any(Type::F16) } else { self }
    }

    /// The low dword.
    #[inline]
    pub const fn word(self) -> Word {
        Word { bits: self.bits as u32, unknown: self.unknown as u32, ulps: self.ulps }
    }

    /// The low and the high dword.
    pub fn words(self) -> [Word; 2] {
        [
            if self.bits >> 32 == 0 { self } else { self.as_bits() }.word(),
            self.map_bits(|bits| bits >> 32).word(),
        ]
    }

    /// Whether the known bits alone make this a NaN.
    #[inline]
    pub const fn is_nan(self, format: Format) -> bool {
        format.is_nan(self.bits & !self.unknown)
    }
}

impl From<Word> for Datum {
    #[inline]
    fn from(word: Word) -> Self {
        Self { bits: word.bits.into(), unknown: word.unknown.into(), ulps: word.ulps, ceiling: None }
    }
}

impl From<u32> for Datum {
    #[inline]
    fn from(bits: u32) -> Self {
        Self::exact(bits.into())
    }
}

impl From<bool> for Datum {
    #[inline]
    fn from(holds: bool) -> Self {
        Self::exact(holds.into())
    }
}
