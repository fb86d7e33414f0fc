//! Values that know which of their bits the program has defined.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr, Sub};

use crate::math::{low_bits, sign_extend};
use crate::world::Word;

/// Up to 64 bits. An unknown bit still has a value: the one that this run happens to see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    pub value: u64,
    pub unknown: u64,
}

impl Bits {
    pub const ZERO: Self = Self::known(0);
    pub const UNKNOWN: Self = Self::new(0xbad0_bad0_bad0_bad0, false);

    #[inline]
    pub const fn known(value: u64) -> Self {
        Self { value, unknown: 0 }
    }

    /// A value that is known wholly or not at all.
    #[inline]
    pub const fn new(value: u64, is_known: bool) -> Self {
        Self { value, unknown: if is_known { 0 } else { u64::MAX } }
    }

    #[inline]
    pub const fn is_known(self) -> bool {
        self.unknown == 0
    }

    #[inline]
    pub const fn dword(self) -> u32 {
        self.value as u32
    }

    /// Applies a function that only moves, copies or ORs bits, and so does the same to their shadows.
    #[inline]
    pub fn rearrange(self, function: impl Fn(u64) -> u64) -> Self {
        Self { value: function(self.value), unknown: function(self.unknown) }
    }

    #[inline]
    pub fn low(self, width: u32) -> Self {
        self.rearrange(|bits| bits & low_bits(width))
    }

    #[inline]
    pub fn field(self, first: u32, width: u32) -> Self {
        (self >> first).low(width)
    }

    /// The same with `width` bits from `first` on replaced by the low bits of `part`.
    #[inline]
    pub fn with_field(self, first: u32, width: u32, part: Self) -> Self {
        self.rearrange(|bits| bits & !(low_bits(width) << first)) | part.low(width) << first
    }

    #[inline]
    pub fn sign_extend(self, width: u32) -> Self {
        if width == 0 { Self::ZERO } else { self.rearrange(|bits| sign_extend(bits, width) as u64) }
    }

    /// Shifts right, filling with bit 63.
    pub fn shift_arithmetic(self, amount: u32) -> Self {
        self.rearrange(|bits| (bits as i64 >> amount) as u64)
    }

    /// The same value, wholly unknown unless `is_known`.
    #[inline]
    pub const fn known_if(self, is_known: bool) -> Self {
        if is_known { self } else { Self::new(self.value, false) }
    }

    /// One bit: whether any bit is set. A single known one settles that.
    #[inline]
    pub fn any(self) -> Self {
        Self::new((self.value != 0).into(), self.is_known() || self.value & !self.unknown != 0).low(1)
    }

    /// `if_set` or `if_clear`, by bit 0. Where the two agree, that bit need not be known.
    #[inline]
    pub fn select(self, if_set: Self, if_clear: Self) -> Self {
        let chosen = if self.value & 1 == 1 { if_set } else { if_clear };
        let differing = if_set ^ if_clear;
        let doubt = if self.unknown & 1 == 1 { differing.value | differing.unknown } else { 0 };
        Self { value: chosen.value, unknown: chosen.unknown | doubt }
    }

    /// The least and the greatest unsigned number that this may be.
    #[inline]
    pub const fn bounds(self) -> [u64; 2] {
        [self.value & !self.unknown, self.value | self.unknown]
    }

    /// The same for a signed number of `width` bits.
    pub fn signed_bounds(self, width: u32) -> [i64; 2] {
        let undef_sign = self.unknown & 1 << (width - 1);
        self.bounds().map(|bound| sign_extend(bound ^ undef_sign, width))
    }

    /// The same value, given that it lies between two ends whatever the unknown bits are. It has the
    /// leading bits that they share.
    #[inline]
    pub fn between(self, [least, most]: [u64; 2]) -> Self {
        Self { unknown: self.unknown & low_bits(64 - (least ^ most).leading_zeros()), ..self }
    }

    /// The same value, given that it is never above `limit`.
    #[inline]
    pub fn at_most(self, limit: Self) -> Self {
        self.between([0, limit.bounds()[1]])
    }

    /// A sum or a difference. A carry is known where it is the same at both ends of the result's range.
    #[inline]
    fn carried(self, other: Self, operation: fn(u64, u64) -> u64, ends_of_other: [usize; 2]) -> Self {
        let ([least, most], ends) = (self.bounds(), ends_of_other.map(|end| other.bounds()[end]));
        let carries = operation(least, ends[0]) ^ operation(most, ends[1]);
        Self { value: operation(self.value, other.value), unknown: self.unknown | other.unknown | carries }
    }

    /// An unknown bit spoils the product from the other factor's lowest one upwards.
    #[inline]
    fn product(self, other: Self) -> Self {
        let value = self.value.wrapping_mul(other.value);
        if self.unknown | other.unknown == 0 {
            return Self::known(value);
        }
        for (factor, scale) in [(self, other), (other, self)] {
            if scale.is_known() && copies_lie_apart(factor.bounds()[1], scale.value) {
                return factor.rearrange(|bits| bits.wrapping_mul(scale.value));
            }
        }
        let ([least, most], [other_least, other_most]) = (self.bounds(), other.bounds());
        let first = self.unknown.trailing_zeros() + other_most.trailing_zeros();
        let first = first.min(other.unknown.trailing_zeros() + most.trailing_zeros());
        let product = Self { value, unknown: !low_bits(first) };
        most.checked_mul(other_most).map_or(product, |most| product.between([least * other_least, most]))
    }
}

/// Whether a product only lays shifted copies of `bits` side by side, as a shift or the splat of a byte does. A carry
/// would leave fewer ones.
fn copies_lie_apart(bits: u64, scale: u64) -> bool {
    (u128::from(bits) * u128::from(scale)).count_ones() == bits.count_ones() * scale.count_ones()
}

impl From<u32> for Bits {
    #[inline]
    fn from(dword: u32) -> Self {
        Self::known(dword.into())
    }
}

impl From<Word> for Bits {
    #[inline]
    fn from(word: Word) -> Self {
        Self { value: word.bits.into(), unknown: word.unknown.into() }
    }
}

impl From<Bits> for Word {
    #[inline]
    fn from(bits: Bits) -> Self {
        Self { bits: bits.dword(), unknown: bits.unknown as u32, ulps: 0 }
    }
}

impl Not for Bits {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self { value: !self.value, unknown: self.unknown }
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident($a:ident, $b:ident: $rhs:ty) $body:expr;)*) => {$(
        impl $trait<$rhs> for Bits {
            type Output = Self;

            #[inline]
            fn $method(self, $b: $rhs) -> Self {
                let $a = self;
                $body
            }
        }
    )*};
}

operators! {
    // A known zero on either side settles a bit.
    BitAnd bitand(a, b: Bits) Bits {
        value: a.value & b.value,
        unknown: (a.unknown | b.unknown) & (a.value | a.unknown) & (b.value | b.unknown),
    };
    BitOr bitor(a, b: Bits) !(!a & !b);
    BitXor bitxor(a, b: Bits) Bits { value: a.value ^ b.value, unknown: a.unknown | b.unknown };
    Shl shl(a, amount: u32) a.rearrange(|bits| bits << amount);
    Shr shr(a, amount: u32) a.rearrange(|bits| bits >> amount);
    Add add(a, b: Bits) a.carried(b, u64::wrapping_add, [0, 1]);
    Sub sub(a, b: Bits) a.carried(b, u64::wrapping_sub, [1, 0]);
    Mul mul(a, b: Bits) a.product(b);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn known_result_bits_do_not_depend_on_unknown_ones(values: [u64; 3], masks: [u8; 3], other: [u64; 3]) {
            let unknown = masks.map(|mask| u64::from(mask) * 0x0100_0001);
            let first = [0, 1, 2].map(|i| Bits { value: values[i] & 0xff_ffff_ffff, unknown: unknown[i] });
            let second = [0, 1, 2].map(|i| Bits { value: first[i].value ^ other[i] & unknown[i], ..first[i] });
            let results = |[a, b, c]: [Bits; 3]| [a & b, a | b, a ^ b, a + b, a - b, a * b, a.any(), c.select(a, b)];
            for (x, y) in results(first).into_iter().zip(results(second)) {
                prop_assert_eq!((x.value ^ y.value) & !x.unknown, 0);
            }
        }

        #[test]
        fn nor_do_those_of_a_product_with_a_sparse_constant(value: u8, unknown: u8, other: u8, ones: [u8; 3]) {
            let scale = Bits::known(ones.iter().fold(0, |scale, one| scale | 1 << (one % 64)));
            let [x, y] = [value, value ^ other & unknown].map(|value| Bits { value: value.into(), unknown: unknown.into() } * scale);
            prop_assert_eq!(x.value, u64::from(value).wrapping_mul(scale.value));
            prop_assert_eq!((x.value ^ y.value) & !x.unknown, 0);
        }
    }

    #[test]
    fn the_splat_of_a_byte_keeps_its_known_bits() {
        let byte = Bits { value: 0x84, unknown: 0x7f };
        assert_eq!(byte * Bits::known(0x0101_0101), Bits { value: 0x8484_8484, unknown: 0x7f7f_7f7f });
    }

    #[test]
    fn small_unknown_numbers_have_small_sums_and_products() {
        let byte = Bits::UNKNOWN.low(8);
        assert_eq!((byte + byte).unknown, 0x1ff);
        assert_eq!((Bits::known(0x100) - byte).unknown, 0x1ff);
        assert_eq!((byte * Bits::known(12)).unknown, 0xffc);
    }

    #[test]
    fn masking_defines_a_lane_mask_bit_by_bit() {
        let exec = Bits::known(0x0f);
        let merged = Bits::UNKNOWN & !exec | Bits::known(0x55) & exec;
        assert_eq!(merged.low(4), Bits::known(5));
        assert_eq!(merged.unknown, !0x0f);
    }
}
