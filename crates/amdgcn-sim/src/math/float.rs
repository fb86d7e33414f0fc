//! Half and single precision arithmetic under a denormal mode.

use std::cmp::Ordering;
use std::f64::consts::TAU;

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Half,
    Single,
}

impl Format {
    pub const fn sign_bit(self) -> u32 {
        match self {
            Self::Half => 0x8000,
            Self::Single => 0x8000_0000,
        }
    }

    /// The bits of infinity, which are also the mask of the exponent.
    pub const fn infinity(self) -> u32 {
        match self {
            Self::Half => 0x7c00,
            Self::Single => 0x7f80_0000,
        }
    }

    pub const fn quiet_nan(self) -> u32 {
        match self {
            Self::Half => 0x7e00,
            Self::Single => 0x7fc0_0000,
        }
    }

    pub const fn magnitude(self, bits: u32) -> u32 {
        bits & (self.sign_bit() - 1)
    }

    pub const fn is_nan(self, bits: u32) -> bool {
        self.magnitude(bits) > self.infinity()
    }

    pub const fn is_signaling(self, bits: u32) -> bool {
        self.is_nan(bits) && self.magnitude(bits) < self.quiet_nan()
    }

    pub const fn is_denormal(self, bits: u32) -> bool {
        bits & self.infinity() == 0 && self.magnitude(bits) != 0
    }

    /// The one bit of a `v_cmp_class` mask that matches the value.
    pub const fn class(self, bits: u32) -> u32 {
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
    #[inline]
    pub fn decode(self, bits: u32) -> f64 {
        match self {
            Self::Half => f16::from_bits(bits as u16).to_f32().into(),
            Self::Single => f32::from_bits(bits).into(),
        }
    }

    /// Rounds to nearest even. Every NaN becomes the positive quiet one.
    #[inline]
    pub fn encode(self, value: f64) -> u32 {
        match self {
            _ if value.is_nan() => self.quiet_nan(),
            Self::Half => f16::from_f32(round_to_odd(value)).to_bits().into(),
            Self::Single => (value as f32).to_bits(),
        }
    }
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

/// A format with its denormal mode. Operands and results are bits; a half is in the low 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Float {
    pub format: Format,
    /// Denormal operands and results become zeros of the same sign.
    pub flush: bool,
}

impl Float {
    pub const fn half(flush: bool) -> Self {
        Self { format: Format::Half, flush }
    }

    pub const fn single(flush: bool) -> Self {
        Self { format: Format::Single, flush }
    }

    pub const fn flushing(self) -> Self {
        Self { flush: true, ..self }
    }

    #[inline]
    fn flushed(self, bits: u32) -> u32 {
        if self.flush && bits & self.format.infinity() == 0 { bits & self.format.sign_bit() } else { bits }
    }

    #[inline]
    pub fn read(self, bits: u32) -> f64 {
        self.format.decode(self.flushed(bits))
    }

    #[inline]
    pub fn round(self, value: f64) -> u32 {
        self.flushed(self.format.encode(value))
    }

    /// Applies a real function, such as `f64::floor` or `f64::sqrt`, and rounds.
    #[inline]
    pub fn map(self, a: u32, function: impl FnOnce(f64) -> f64) -> u32 {
        self.round(function(self.read(a)))
    }

    #[inline]
    pub fn add(self, a: u32, b: u32) -> u32 {
        self.round(self.read(a) + self.read(b))
    }

    #[inline]
    pub fn sub(self, a: u32, b: u32) -> u32 {
        self.round(self.read(a) - self.read(b))
    }

    #[inline]
    pub fn mul(self, a: u32, b: u32) -> u32 {
        self.round(self.read(a) * self.read(b))
    }

    pub fn div(self, a: u32, b: u32) -> u32 {
        self.round(self.read(a) / self.read(b))
    }

    /// DirectX 9 multiplication: zero times anything is +0.
    pub fn mul_legacy(self, a: u32, b: u32) -> u32 {
        if self.read(a) == 0.0 || self.read(b) == 0.0 { 0 } else { self.mul(a, b) }
    }

    #[inline]
    pub fn fma(self, a: u32, b: u32, c: u32) -> u32 {
        self.fused(self.read(a), self.read(b), self.read(c))
    }

    /// `a * b + c` with one rounding, for values of at most single precision.
    #[inline]
    pub fn fused(self, a: f64, b: f64, c: f64) -> u32 {
        self.round(sum_to_odd(a * b, c))
    }

    pub fn fma_legacy(self, a: u32, b: u32, c: u32) -> u32 {
        if self.read(a) == 0.0 || self.read(b) == 0.0 { self.add(0, c) } else { self.fma(a, b, c) }
    }

    /// `v_mad`: two roundings, and never a denormal.
    pub fn mad(self, a: u32, b: u32, c: u32) -> u32 {
        self.flushing().add(self.flushing().mul(a, b), c)
    }

    #[inline]
    pub fn compare(self, a: u32, b: u32) -> Option<Ordering> {
        self.read(a).partial_cmp(&self.read(b))
    }

    /// The smaller operand, or the one that is a number. -0 is below +0.
    pub fn min(self, a: u32, b: u32) -> u32 {
        self.pick(a, b, Ordering::Less)
    }

    pub fn max(self, a: u32, b: u32) -> u32 {
        self.pick(a, b, Ordering::Greater)
    }

    fn pick(self, a: u32, b: u32, wanted: Ordering) -> u32 {
        let (a, b) = (self.read(a), self.read(b));
        self.round(if b.is_nan() || (!a.is_nan() && a.total_cmp(&b) == wanted) { a } else { b })
    }

    /// As `min`, but a NaN wins.
    pub fn minimum(self, a: u32, b: u32) -> u32 {
        if self.compare(a, b).is_none() { self.format.quiet_nan() } else { self.min(a, b) }
    }

    pub fn maximum(self, a: u32, b: u32) -> u32 {
        if self.compare(a, b).is_none() { self.format.quiet_nan() } else { self.max(a, b) }
    }

    /// The median; with a NaN among the operands, the minimum.
    pub fn med3(self, a: u32, b: u32, c: u32) -> u32 {
        if [a, b, c].into_iter().any(|bits| self.format.is_nan(bits)) {
            return self.min(self.min(a, b), c);
        }
        self.max(self.min(a, b), self.min(self.max(a, b), c))
    }

    /// The `clamp` modifier in DX10 mode: into [+0, 1], and NaN to +0.
    pub fn clamp(self, a: u32) -> u32 {
        self.map(a, |x| if x > 0.0 { x.min(1.0) } else { 0.0 })
    }

    pub fn canonicalize(self, a: u32) -> u32 {
        self.map(a, |x| x)
    }

    /// `x - floor(x)`, kept below one.
    pub fn fract(self, a: u32) -> u32 {
        let result = self.map(a, |x| x - x.floor());
        if result == self.round(1.0) { result - 1 } else { result }
    }

    pub fn ldexp(self, a: u32, exponent: i32) -> u32 {
        self.map(a, |x| x * 2f64.powi(exponent.clamp(-400, 400)))
    }

    /// The mantissa in [0.5, 1) and the exponent. Zero, infinity and NaN stay, with exponent 0.
    pub fn frexp(self, a: u32) -> (u32, i32) {
        let x = self.read(a);
        if x == 0.0 || !x.is_finite() {
            return (self.round(x), 0);
        }
        let exponent = (x.to_bits() >> 52 & 0x7ff) as i32 - 1022;
        (self.round(x * 2f64.powi(-exponent)), exponent)
    }

    /// The single-precision transcendental unit knows no denormals, whatever the mode.
    fn transcendental(self, a: u32, function: impl FnOnce(f64) -> f64) -> u32 {
        Self { flush: self.flush || self.format == Format::Single, ..self }.map(a, function)
    }

    pub fn rcp(self, a: u32) -> u32 {
        self.transcendental(a, f64::recip)
    }

    pub fn rsq(self, a: u32) -> u32 {
        self.transcendental(a, |x| x.sqrt().recip())
    }

    pub fn sqrt(self, a: u32) -> u32 {
        self.transcendental(a, f64::sqrt)
    }

    pub fn exp2(self, a: u32) -> u32 {
        self.transcendental(a, f64::exp2)
    }

    pub fn log2(self, a: u32) -> u32 {
        self.transcendental(a, f64::log2)
    }

    /// The sine of an angle in turns.
    pub fn sin(self, a: u32) -> u32 {
        self.map(a, |x| (x.fract() * TAU).sin())
    }

    pub fn cos(self, a: u32) -> u32 {
        self.map(a, |x| (x.fract() * TAU).cos())
    }
}

/// `a + b`, made odd when inexact so that a later rounding to a narrower format is correct.
#[inline]
pub(super) fn sum_to_odd(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_part = sum - a;
    let error = (a - (sum - b_part)) + (b - b_part);
    if error == 0.0 || !sum.is_finite() || sum.to_bits() & 1 == 1 {
        return sum;
    }
    if error > 0.0 { sum.next_up() } else { sum.next_down() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SINGLE: Float = Float::single(false);

    proptest! {
        #[test]
        fn fma_rounds_once(a: f32, b: f32, c: f32) {
            let expected = Format::Single.encode(a.mul_add(b, c).into());
            prop_assert_eq!(SINGLE.fma(a.to_bits(), b.to_bits(), c.to_bits()), expected);
        }
    }

    #[test]
    fn half_rounding_sees_bits_below_single_precision() {
        let tie = 1.0 + 2f64.powi(-11);
        assert_eq!(Format::Half.encode(tie), 0x3c00);
        assert_eq!(Format::Half.encode(tie + 2f64.powi(-40)), 0x3c01);
    }

    #[test]
    fn flushing_keeps_the_sign() {
        assert_eq!(Float::single(true).canonicalize(0x8000_0001), 0x8000_0000);
        assert_eq!(SINGLE.canonicalize(0x8000_0001), 0x8000_0001);
    }

    #[test]
    fn min_orders_zeros_and_skips_nan() {
        assert_eq!(SINGLE.min(0, 0x8000_0000), 0x8000_0000);
        assert_eq!(SINGLE.max(0xffc0_0000, 5), 5);
    }

    #[test]
    fn fract_stays_below_one() {
        assert_eq!(SINGLE.fract((-1e-20f32).to_bits()), 0x3f7f_ffff);
    }
}
