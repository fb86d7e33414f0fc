//! The three helper instructions of correctly rounded division.

use super::float::sum_to_odd;
use super::{Float, Format};

const SCALE: i32 = 64;

fn exponent(bits: u32) -> i32 {
    (bits >> 23 & 0xff) as i32
}

/// `v_div_scale_f32`: `value` (the numerator or the denominator) scaled away from the denormals, and
/// whether the quotient must be scaled back.
pub fn div_scale(single: Float, value: u32, denominator: u32, numerator: u32) -> (u32, bool) {
    let (d, n) = (single.read(denominator), single.read(numerator));
    let is_tiny = |x: f64| x != 0.0 && x.abs() < f64::from(f32::MIN_POSITIVE);
    let scale_only =
        |operand: u32, by: i32| (single.ldexp(value, if value == operand { by } else { 0 }), true);
    if d == 0.0 || n == 0.0 {
        (Format::Single.quiet_nan(), false)
    } else if exponent(numerator) - exponent(denominator) >= 96 {
        scale_only(denominator, SCALE)
    } else if is_tiny(d) {
        (single.ldexp(value, SCALE), false)
    } else if is_tiny(d.recip()) && is_tiny(n / d) {
        scale_only(denominator, -SCALE)
    } else if is_tiny(d.recip()) {
        (single.ldexp(value, -SCALE), false)
    } else if is_tiny(n / d) {
        scale_only(numerator, SCALE)
    } else {
        (single.ldexp(value, if exponent(numerator) <= 23 { SCALE } else { 0 }), false)
    }
}

/// `v_div_fmas_f32`: a fused multiply-add that undoes `div_scale` before it rounds.
pub fn div_fmas(single: Float, a: u32, b: u32, c: u32, scaled: bool) -> u32 {
    let read = |bits| Format::Single.decode(bits);
    let scale = match (scaled, exponent(c) > 127) {
        (false, _) => 0,
        (true, true) => SCALE,
        (true, false) => -SCALE,
    };
    single.round(sum_to_odd(read(a) * read(b), read(c)) * 2f64.powi(scale))
}

/// `v_div_fixup`: the quotient with its sign, or the result of a special case.
pub fn div_fixup(float: Float, quotient: u32, denominator: u32, numerator: u32) -> u32 {
    let (d, n) = (float.read(denominator), float.read(numerator));
    let exact = n / d;
    let out_of_range = !(2f64.powi(-150)..2f64.powi(128)).contains(&exact.abs());
    float.round(if out_of_range { exact } else { float.read(quotient).copysign(exact) })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The sequence that compilers emit for `fdiv float`.
    fn divide(numerator: u32, denominator: u32) -> u32 {
        let (f, one) = (Float::single(false), 1f32.to_bits());
        let (d, _) = div_scale(f, denominator, denominator, numerator);
        let (n, scaled) = div_scale(f, numerator, denominator, numerator);
        let minus_d = d ^ 0x8000_0000;
        let rcp = f.fma(f.fma(minus_d, f.rcp(d), one), f.rcp(d), f.rcp(d));
        let rough = f.mul(n, rcp);
        let better = f.fma(f.fma(minus_d, rough, n), rcp, rough);
        div_fixup(f, div_fmas(f, f.fma(minus_d, better, n), rcp, better, scaled), denominator, numerator)
    }

    proptest! {
        #[test]
        fn the_usual_sequence_rounds_correctly(numerator: u32, denominator: u32) {
            prop_assert_eq!(divide(numerator, denominator), Float::single(false).div(numerator, denominator));
        }
    }
}
