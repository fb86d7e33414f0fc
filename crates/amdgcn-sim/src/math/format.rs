//! The layouts of halves, f32s and doubles. Their bits are in the low end of a `u64`.

use amdgcn_ir::Type;
use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Half,
    Single,
    Double,
}

impl Format {
    /// That of a float, or of each half of a pair.
    pub const fn of(ty: Type) -> Option<Self> {
        match ty {
            Type::F16 | Type::F16x2 => Some(Self::Half),
            Type::F32 => Some(Self::Single),
            Type::F64 => Some(Self::Double),
            Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64 => None,
        }
    }

    pub const fn ty(self) -> Type {
        match self {
            Self::Half => Type::F16,
            Self::Single => Type::F32,
            Self::Double => Type::F64,
        }
    }

    pub const fn fraction_bits(self) -> u32 {
        match self {
            Self::Half => 10,
            Self::Single => 23,
            Self::Double => 52,
        }
    }

    /// The exponent field of 1.
    pub const fn bias(self) -> i32 {
        self.exponent(self.infinity()) / 2
    }

    #[inline]
    pub const fn sign_bit(self) -> u64 {
        1 << (self.ty().bits() - 1)
    }

    /// The bits of the least normal number.
    pub const fn least_normal(self) -> u64 {
        1 << self.fraction_bits()
    }

    /// The bits of infinity, which are also the mask of the exponent.
    pub const fn infinity(self) -> u64 {
        self.sign_bit() - self.least_normal()
    }

    pub const fn quiet_nan(self) -> u64 {
        self.infinity() | self.least_normal() >> 1
    }

    pub const fn magnitude(self, bits: u64) -> u64 {
        bits & (self.sign_bit() - 1)
    }

    /// The exponent field, with its bias.
    pub const fn exponent(self, bits: u64) -> i32 {
        (self.magnitude(bits) >> self.fraction_bits()) as i32
    }

    pub const fn is_nan(self, bits: u64) -> bool {
        self.magnitude(bits) > self.infinity()
    }

    pub const fn is_signaling(self, bits: u64) -> bool {
        self.is_nan(bits) && self.magnitude(bits) < self.quiet_nan()
    }

    pub const fn is_denormal(self, bits: u64) -> bool {
        bits & self.infinity() == 0 && self.magnitude(bits) != 0
    }

    /// The one bit of a `v_cmp_class` mask that matches the value.
    pub const fn class(self, bits: u64) -> u32 {
        if self.is_nan(bits) {
            return if self.is_signaling(bits) { 1 } else { 2 };
        }
        let rank = match self.magnitude(bits) {
            0 => 0,
            magnitude if magnitude == self.infinity() => 3,
            _ if self.is_denormal(bits) => 1,
            _ => 2,
        };
        if bits & self.sign_bit() != 0 { 1 << (5 - rank) } else { 1 << (6 + rank) }
    }

    /// The exact value. Bits above the format are ignored.
    #[inline(always)]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Half => decode_half(bits),
            Self::Single => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
        }
    }

    /// Rounds to nearest even. Every NaN becomes the positive quiet one.
    #[inline(always)]
    pub fn encode(self, value: f64) -> u64 {
        match self {
            _ if value.is_nan() => self.quiet_nan(),
            Self::Half => encode_half(value),
            Self::Single => (value as f32).to_bits().into(),
            Self::Double => value.to_bits(),
        }
    }

    pub fn encode_toward_zero(self, value: f64) -> u64 {
        let nearest = self.encode(value);
        nearest - u64::from(self.decode(nearest).abs() > value.abs())
    }
}

#[inline(never)]
fn decode_half(bits: u64) -> f64 {
    f16::from_bits(bits as u16).to_f32().into()
}

#[inline(never)]
fn encode_half(value: f64) -> u64 {
    f16::from_f32(round_to_odd(value)).to_bits().into()
}

/// Narrows so that a second rounding, to half, gives what a single one would.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) == value {
        return nearest;
    }
    let overshoot = f64::from(nearest).abs() > value.abs();
    f32::from_bits((nearest.to_bits() - u32::from(overshoot)) | 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_rounding_sees_bits_below_single_precision() {
        let tie = 1.0 + 2f64.powi(-11);
        assert_eq!(Format::Half.encode(tie), 0x3c00);
        assert_eq!(Format::Half.encode(tie + 2f64.powi(-40)), 0x3c01);
    }

    #[test]
    fn toward_zero_never_overflows_or_rounds_up() {
        assert_eq!(Format::Half.encode_toward_zero(1e9), 0x7bff);
        assert_eq!(Format::Half.encode_toward_zero(f64::NEG_INFINITY), 0xfc00);
        assert_eq!(Format::Half.encode_toward_zero(-1.0009), 0xbc00);
    }
}
