//! The three helper instructions of correctly rounded division.

use super::float::{Float, ldexp};
use super::format::Format;

/// By how many places `v_div_scale` scales.
fn scale(format: Format) -> i32 {
    if format == Format::Double { 128 } else { 64 }
}

/// `v_div_scale`: `value` (the numerator or the denominator) scaled away from the denormals, and
/// whether the quotient must be scaled back.
pub fn div_scale(float: Float, value: u64, denominator: u64, numerator: u64) -> (u64, bool) {
    let (format, d, n) = (float.format, float.read(denominator), float.read(numerator));
    let up = scale(format);
    let [most_apart, least_exponent] = if format == Format::Double { [768, 53] } else { [96, 23] };
    let is_tiny = |x: f64| x != 0.0 && x.abs() < format.decode(format.least_normal());
    let scale_only =
        |operand: u64, by: i32| (float.ldexp(value, if value == operand { by } else { 0 }), true);
    if d == 0.0 || n == 0.0 {
        (format.quiet_nan(), false)
    } else if format.exponent(numerator) - format.exponent(denominator) >= most_apart {
        scale_only(denominator, up)
    } else if is_tiny(d) {
        (float.ldexp(value, up), false)
    } else if is_tiny(d.recip()) && is_tiny(n / d) {
        scale_only(denominator, -up)
    } else if is_tiny(d.recip()) {
        (float.ldexp(value, -up), false)
    } else if is_tiny(n / d) {
        scale_only(numerator, up)
    } else {
        (float.ldexp(value, if format.exponent(numerator) <= least_exponent { up } else { 0 }), false)
    }
}

/// `v_div_fmas`: a fused multiply-add that undoes `div_scale` before it rounds.
pub fn div_fmas(float: Float, operands: [u64; 3], is_scaled: bool) -> u64 {
    let format = float.format;
    let [a, b, c] = operands.map(|bits| format.decode(bits));
    let by = match (is_scaled, format.exponent(operands[2]) > format.bias()) {
        (false, _) => 0,
        (true, true) => scale(format),
        (true, false) => -scale(format),
    };
    // What rounding the sum left out decides, if the sum is midway between two denormals.
    let sum = format.decode(Float::new(format).fused(a, b, c));
    let (error, least_exponent) = (a.mul_add(b, c - sum), 1 - format.bias() - format.fraction_bits() as i32);
    let steps = ldexp(sum, by - least_exponent);
    if error != 0.0 && steps.abs().fract() == 0.5 {
        return float.round(ldexp(steps + 0.5f64.copysign(error), least_exponent).copysign(sum));
    }
    float.round(ldexp(sum, by))
}

/// `v_div_fixup`: the quotient with its sign, or the result of a special case.
pub fn div_fixup(float: Float, quotient: u64, denominator: u64, numerator: u64) -> u64 {
    let exact = float.read(numerator) / float.read(denominator);
    let range = match float.format {
        Format::Double => f64::from_bits(1)..f64::INFINITY,
        Format::Half | Format::Single => 2f64.powi(-150)..2f64.powi(128),
    };
    float.round(if range.contains(&exact.abs()) { float.read(quotient).copysign(exact) } else { exact })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The sequence that compilers emit for `fdiv`.
    fn divide(f: Float, numerator: u64, denominator: u64) -> u64 {
        let (d, _) = div_scale(f, denominator, denominator, numerator);
        let (n, scaled) = div_scale(f, numerator, denominator, numerator);
        let minus_d = d ^ f.format.sign_bit();
        let refine = |rcp| f.fma(f.fma(minus_d, rcp, f.round(1.0)), rcp, rcp);
        let mut rcp = refine(f.rcp(d));
        let mut rough = f.mul(n, rcp);
        if f.format == Format::Double {
            rcp = refine(rcp);
            rough = f.mul(n, rcp);
        } else {
            rough = f.fma(f.fma(minus_d, rough, n), rcp, rough);
        }
        div_fixup(f, div_fmas(f, [f.fma(minus_d, rough, n), rcp, rough], scaled), denominator, numerator)
    }

    proptest! {
        #[test]
        fn the_usual_sequence_rounds_correctly(numerator: u64, denominator: u64) {
            for f in [Format::Single, Format::Double].map(Float::new) {
                let [n, d] = [numerator, denominator].map(|bits| bits & f.format.ty().mask());
                prop_assert_eq!(divide(f, n, d), f.div(n, d));
            }
        }
    }
}
