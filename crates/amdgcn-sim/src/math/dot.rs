//! The dot products of floats, and the masked sum of absolute differences.

use half::{bf16, f16};

/// A float that a dword holds several of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Half,
    Bfloat,
    /// OCP's E4M3, which has no infinity.
    Fp8,
    /// OCP's E5M2: the high byte of a half.
    Bf8,
}

impl Field {
    pub fn of_byte(is_bf8: bool) -> Self {
        if is_bf8 { Self::Bf8 } else { Self::Fp8 }
    }

    /// The fields of a dword, from the lowest.
    pub fn unpack(self, dword: u64) -> impl Iterator<Item = f64> + Clone {
        let width = if matches!(self, Self::Half | Self::Bfloat) { 16 } else { 8 };
        (0..32).step_by(width).map(move |shift| self.decode((dword >> shift) as u16))
    }

    /// The value in the low bits.
    pub fn decode(self, bits: u16) -> f64 {
        match self {
            Self::Half => f16::from_bits(bits).to_f64(),
            Self::Bfloat => bf16::from_bits(bits).to_f64(),
            Self::Bf8 => Self::Half.decode(bits << 8),
            Self::Fp8 if bits & 0x7f == 0x7f => f64::NAN,
            // In a half's exponent and fraction, whose bias is larger by 8.
            Self::Fp8 => Self::Half.decode((bits & 0x80) << 8 | (bits & 0x7f) << 7) * 256.0,
        }
    }
}

/// The products of the fields of two dwords. Each is exact.
pub fn products([x, y]: [Field; 2], a: u64, b: u64) -> impl Iterator<Item = f64> + Clone {
    x.unpack(a).zip(y.unpack(b)).map(|(a, b)| a * b)
}

pub fn round_to_bfloat(value: f64) -> u64 {
    bf16::from_f64(value).to_bits().into()
}

/// The bytes of `reference` that are zero do not count.
pub fn masked_sad(bytes: u32, reference: u32, sum: u32) -> u32 {
    let pairs = bytes.to_le_bytes().into_iter().zip(reference.to_le_bytes());
    pairs.filter(|&(_, b)| b != 0).fold(sum, |sum, (a, b)| sum.wrapping_add(a.abs_diff(b).into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_decode_as_ocp_defines_them() {
        assert_eq!(
            Field::Fp8.unpack(0x7e_b8_08_01).collect::<Vec<_>>(),
            [1.0 / 512.0, 1.0 / 64.0, -1.0, 448.0]
        );
        assert_eq!(
            Field::Bf8.unpack(0x7c_7b_bc_01).collect::<Vec<_>>(),
            [1.0 / 65536.0, -1.0, 57344.0, f64::INFINITY]
        );
        assert!(Field::Fp8.decode(0xff).is_nan());
    }
}
