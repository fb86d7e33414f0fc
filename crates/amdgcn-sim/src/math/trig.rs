//! The bits of 2/π that reduce a large angle (Payne and Hanek, "Radian reduction for trigonometric
//! functions", 1983).

use super::float::{Float, ldexp};

/// The fraction of 2/π. The hardware has the first 1,201 bits.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

/// `v_trig_preop_f64`: segment `segment` of 53 bits, after those whose product with `x` is a multiple of 4.
pub fn trig_preop(double: Float, x: u64, segment: u64) -> u64 {
    let exponent = double.format.exponent(x);
    let skipped = (segment as i32 & 31) * 53 + (exponent - 1077).max(0);
    let word =
        |offset: usize| u128::from(TWO_OVER_PI.get(skipped as usize / 64 + offset).copied().unwrap_or(0));
    let bits = (word(0) << 64 | word(1)) << (skipped % 64) >> (128 - 53);
    // For the largest angles the result is scaled up, which keeps it normal.
    double.round(ldexp(bits as f64, -53 - skipped + if exponent >= 1968 { 128 } else { 0 }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Format;

    #[test]
    fn the_segments_add_up_to_two_over_pi() {
        let segment = |number| f64::from_bits(trig_preop(Float::new(Format::Double), 1f64.to_bits(), number));
        assert_eq!(segment(0) + segment(1), std::f64::consts::FRAC_2_PI);
    }
}
