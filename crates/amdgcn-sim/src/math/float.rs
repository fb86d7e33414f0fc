//! Floating-point arithmetic under the modes of the hardware.

use std::cmp::Ordering;
use std::f64::consts::TAU;

use super::format::Format;

/// A format with its modes. Operands and results are bits.
///
/// The commonest operations are always inlined, so that a loop over lanes keeps only the code for its own format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Float {
    pub format: Format,
    /// Denormal operands become zeros of the same sign.
    pub flush_inputs: bool,
    /// So do denormal results.
    pub flush_outputs: bool,
    /// In place of rounding to nearest. Not for doubles, which are computed in their own precision.
    pub toward_zero: bool,
    /// A signalling NaN wins a minimum or maximum, and `omod` does nothing.
    pub ieee: bool,
    /// The `clamp` modifier turns a NaN into zero.
    pub dx10_clamp: bool,
}

impl Float {
    /// Keeps denormals, and has a shader's other modes.
    pub const fn new(format: Format) -> Self {
        Self {
            format,
            flush_inputs: false,
            flush_outputs: false,
            toward_zero: false,
            ieee: false,
            dx10_clamp: true,
        }
    }

    pub const fn with_flushing(self, flush: bool) -> Self {
        Self { flush_inputs: flush, flush_outputs: flush, ..self }
    }

    pub const fn flushing(self) -> Self {
        self.with_flushing(true)
    }

    pub const fn flushes_any(self) -> bool {
        self.flush_inputs || self.flush_outputs
    }

    #[inline]
    fn flushed_if(self, flush: bool, bits: u64) -> u64 {
        if flush && bits & self.format.infinity() == 0 { bits & self.format.sign_bit() } else { bits }
    }

    #[inline(always)]
    pub fn read(self, bits: u64) -> f64 {
        self.format.decode(self.flushed_if(self.flush_inputs, bits))
    }

    #[inline(always)]
    pub fn round(self, value: f64) -> u64 {
        let bits =
            if self.toward_zero { self.format.encode_toward_zero(value) } else { self.format.encode(value) };
        self.flushed_if(self.flush_outputs, bits)
    }

    /// Applies a real function, such as `f64::floor` or `f64::sqrt`, and rounds.
    #[inline(always)]
    pub fn map(self, a: u64, function: impl FnOnce(f64) -> f64) -> u64 {
        self.round(function(self.read(a)))
    }

    #[inline(always)]
    pub fn add(self, a: u64, b: u64) -> u64 {
        let (a, b) = (self.read(a), self.read(b));
        self.round(if self.toward_zero { sum_to_odd(a, b) } else { a + b })
    }

    #[inline(always)]
    pub fn sub(self, a: u64, b: u64) -> u64 {
        self.add(a, b ^ self.format.sign_bit())
    }

    #[inline(always)]
    pub fn mul(self, a: u64, b: u64) -> u64 {
        self.round(self.read(a) * self.read(b))
    }

    pub fn div(self, a: u64, b: u64) -> u64 {
        self.round(self.read(a) / self.read(b))
    }

    /// DirectX 9 multiplication: zero times anything is +0.
    pub fn mul_legacy(self, a: u64, b: u64) -> u64 {
        if self.read(a) == 0.0 || self.read(b) == 0.0 { 0 } else { self.mul(a, b) }
    }

    #[inline(always)]
    pub fn fma(self, a: u64, b: u64, c: u64) -> u64 {
        self.fused(self.read(a), self.read(b), self.read(c))
    }

    /// `a * b + c` with one rounding. Unless the result is a double, the product must fit one.
    #[inline(always)]
    pub fn fused(self, a: f64, b: f64, c: f64) -> u64 {
        self.round(if self.format == Format::Double { a.mul_add(b, c) } else { sum_to_odd(a * b, c) })
    }

    pub fn fma_legacy(self, a: u64, b: u64, c: u64) -> u64 {
        if self.read(a) == 0.0 || self.read(b) == 0.0 { self.add(0, c) } else { self.fma(a, b, c) }
    }

    /// `v_mad`: two roundings, and never a denormal.
    #[inline(always)]
    pub fn mad(self, a: u64, b: u64, c: u64) -> u64 {
        self.flushing().add(self.flushing().mul(a, b), c)
    }

    #[inline(always)]
    pub fn compare(self, a: u64, b: u64) -> Option<Ordering> {
        self.read(a).partial_cmp(&self.read(b))
    }

    /// The smaller operand, or the one that is a number. -0 is below +0.
    pub fn min(self, a: u64, b: u64) -> u64 {
        self.pick(a, b, Ordering::Less)
    }

    pub fn max(self, a: u64, b: u64) -> u64 {
        self.pick(a, b, Ordering::Greater)
    }

    fn pick(self, a: u64, b: u64, wanted: Ordering) -> u64 {
        if self.ieee && (self.format.is_signaling(a) || self.format.is_signaling(b)) {
            return self.format.quiet_nan();
        }
        let (a, b) = (self.read(a), self.read(b));
        self.round(if b.is_nan() || (!a.is_nan() && a.total_cmp(&b) == wanted) { a } else { b })
    }

    /// As `min`, but a NaN wins.
    pub fn minimum(self, a: u64, b: u64) -> u64 {
        if self.compare(a, b).is_none() { self.format.quiet_nan() } else { self.min(a, b) }
    }

    pub fn maximum(self, a: u64, b: u64) -> u64 {
        if self.compare(a, b).is_none() { self.format.quiet_nan() } else { self.max(a, b) }
    }

    /// The median; with a NaN among the operands, the minimum.
    pub fn med3(self, a: u64, b: u64, c: u64) -> u64 {
        if [a, b, c].into_iter().any(|bits| self.format.is_nan(bits)) {
            return self.min(self.min(a, b), c);
        }
        self.max(self.min(a, b), self.min(self.max(a, b), c))
    }

    /// The `clamp` modifier on a result: into [+0, 1].
    pub fn clamp(self, a: u64) -> u64 {
        match self.format.decode(a) {
            x if x.is_nan() && !self.dx10_clamp => a,
            x => self.round(if x > 0.0 { x.min(1.0) } else { 0.0 }),
        }
    }

    pub fn canonicalize(self, a: u64) -> u64 {
        self.map(a, |x| x)
    }

    /// `x - floor(x)`, kept below one.
    pub fn fract(self, a: u64) -> u64 {
        let result = self.map(a, |x| x - x.floor());
        if result == self.round(1.0) { result - 1 } else { result }
    }

    pub fn ldexp(self, a: u64, exponent: i32) -> u64 {
        self.map(a, |x| ldexp(x, exponent))
    }

    /// The mantissa in [0.5, 1) and the exponent. Zero, infinity and NaN stay, with exponent 0.
    pub fn frexp(self, a: u64) -> (u64, i32) {
        let (mantissa, exponent) = frexp(self.read(a));
        (self.round(mantissa), exponent)
    }

    /// The transcendental unit knows no denormal f32s, whatever the mode. Of a double it gives about as many
    /// bits as an f32 has, so the others are cleared here: code that does not refine them is wrong.
    /// The last bit stays, which the manuals do not promise: Newton's iteration cannot reach the reciprocal of the
    /// double before 2 from below, so without it LLVM's division, and ours, is 1 ulp off for such a divisor.
    fn transcendental(self, a: u64, function: impl FnOnce(f64) -> f64) -> u64 {
        match self.format {
            Format::Half => self.map(a, function),
            Format::Single => self.flushing().map(a, function),
            Format::Double => self.map(a, function) & (u64::MAX << 28 | 1),
        }
    }

    pub fn rcp(self, a: u64) -> u64 {
        self.transcendental(a, f64::recip)
    }

    pub fn rsq(self, a: u64) -> u64 {
        self.transcendental(a, |x| x.sqrt().recip())
    }

    pub fn sqrt(self, a: u64) -> u64 {
        self.transcendental(a, f64::sqrt)
    }

    pub fn exp2(self, a: u64) -> u64 {
        self.transcendental(a, f64::exp2)
    }

    pub fn log2(self, a: u64) -> u64 {
        self.transcendental(a, f64::log2)
    }

    /// The sine of an angle in turns.
    pub fn sin(self, a: u64) -> u64 {
        self.map(a, |x| (x.fract() * TAU).sin())
    }

    pub fn cos(self, a: u64) -> u64 {
        self.map(a, |x| (x.fract() * TAU).cos())
    }
}

/// As [`Float::frexp`].
fn frexp(x: f64) -> (f64, i32) {
    let format = Format::Double;
    let (normal, raised) = if x.is_subnormal() { (x * 2f64.powi(64), 64) } else { (x, 0) };
    if !normal.is_normal() {
        return (x, 0);
    }
    let mantissa = f64::from_bits(normal.to_bits() & !format.infinity() | 0.5f64.to_bits());
    (mantissa, format.exponent(normal.to_bits()) - (format.bias() - 1) - raised)
}

/// `x * 2^exponent`. Only the last of the two products can round.
pub(super) fn ldexp(x: f64, exponent: i32) -> f64 {
    let (mantissa, own) = frexp(x);
    let total = exponent.saturating_add(own).clamp(-1200, 1200);
    let power = |exponent: i32| f64::from_bits(((Format::Double.bias() + exponent) as u64) << 52);
    mantissa * power(total / 2) * power(total - total / 2)
}

/// `a + b`, made odd when inexact so that a later rounding to a narrower format is correct.
#[inline]
fn sum_to_odd(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_part = sum - a;
    let error = (a - (sum - b_part)) + (b - b_part);
    // Without branches, which would go either way at random. The error of a sum that is not finite is a NaN.
    let is_inexact = error.abs() > 0.0;
    let overshoots = is_inexact & ((error < 0.0) != (sum < 0.0));
    f64::from_bits((sum.to_bits() - u64::from(overshoots)) | u64::from(is_inexact))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SINGLE: Float = Float::new(Format::Single);

    proptest! {
        #[test]
        fn fma_rounds_once(a: f32, b: f32, c: f32) {
            let expected = Format::Single.encode(a.mul_add(b, c).into());
            prop_assert_eq!(SINGLE.fma(a.to_bits().into(), b.to_bits().into(), c.to_bits().into()), expected);
        }
    }

    #[test]
    fn ldexp_rounds_a_denormal_double_once() {
        assert_eq!(ldexp(1.5 - f64::EPSILON, -1074).to_bits(), 1);
        assert_eq!(ldexp(f64::from_bits(3), 2000), 3.0 * 2f64.powi(926));
    }

    #[test]
    fn the_modes_decide_what_becomes_of_a_nan() {
        let (signalling, one) = (0x7f80_0001, 0x3f80_0000);
        assert_eq!([SINGLE.min(signalling, one), SINGLE.clamp(signalling)], [one, 0]);
        let strict = Float { ieee: true, dx10_clamp: false, ..SINGLE };
        assert_eq!([strict.min(signalling, one), strict.clamp(0x7fc0_0000)], [0x7fc0_0000; 2]);
    }

    #[test]
    fn flushing_keeps_the_sign() {
        assert_eq!(SINGLE.flushing().canonicalize(0x8000_0001), 0x8000_0000);
        assert_eq!(SINGLE.canonicalize(0x8000_0001), 0x8000_0001);
    }

    #[test]
    fn min_orders_zeros_and_skips_nan() {
        assert_eq!(SINGLE.min(0, 0x8000_0000), 0x8000_0000);
        assert_eq!(SINGLE.max(0xffc0_0000, 5), 5);
    }

    #[test]
    fn fract_stays_below_one() {
        assert_eq!(SINGLE.fract((-1e-20f32).to_bits().into()), 0x3f7f_ffff);
    }
}
