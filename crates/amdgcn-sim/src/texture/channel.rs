//! One channel of a texel: between its bits in memory and its value in a register.

use std::sync::LazyLock;

use crate::math::{Format, low_bits, sign_extend};

/// What the bits of a channel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Unorm,
    Snorm,
    /// An unsigned integer that is read as a float.
    Uscaled,
    Sscaled,
    Uint,
    Sint,
    Float,
    Srgb,
}

static LINEAR_OF_SRGB: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|code| match code as f64 / 255.0 {
        dark @ ..=0.04045 => (dark / 12.92) as f32,
        value => ((value + 0.055) / 1.055).powf(2.4) as f32,
    })
});

fn srgb_of_linear(value: f64) -> f64 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

impl Number {
    /// Whether registers hold integers.
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Uint | Self::Sint)
    }

    pub fn one(self) -> u32 {
        if self.is_integer() { 1 } else { 1f32.to_bits() }
    }

    /// Whether a channel of this width can be such a number.
    pub fn fits(self, width: u32) -> bool {
        match self {
            Self::Uint | Self::Sint => true,
            Self::Float => matches!(width, 10 | 11 | 16 | 32),
            Self::Srgb => width == 8,
            Self::Unorm | Self::Uscaled => width < 32,
            Self::Snorm | Self::Sscaled => (2..32).contains(&width),
        }
    }

    /// The register that a channel of `width` bits loads as.
    #[inline]
    pub fn decode(self, bits: u32, width: u32) -> u32 {
        let signed = sign_extend(bits.into(), width) as i32;
        let value = match self {
            Self::Uint => return bits,
            Self::Sint => return signed as u32,
            Self::Float if width == 32 => return bits,
            // The floats of 10 and 11 bits are halves without the sign and the last bits.
            Self::Float => Format::Half.decode((bits << 15u32.saturating_sub(width)).into()) as f32,
            Self::Unorm => bits as f32 / low_bits(width) as u32 as f32,
            Self::Snorm => (signed as f32 / low_bits(width - 1) as u32 as f32).max(-1.0),
            Self::Uscaled => bits as f32,
            Self::Sscaled => signed as f32,
            Self::Srgb => LINEAR_OF_SRGB[bits as usize],
        };
        value.to_bits()
    }

    /// The bits that a register stores as. Integers saturate, and floats round towards zero.
    #[inline]
    pub fn encode(self, register: u32, width: u32) -> u32 {
        let (largest, largest_signed) = (low_bits(width) as u32, low_bits(width - 1) as i32);
        let saturate = |value: i32| value.clamp(!largest_signed, largest_signed) as u32 & largest;
        let value = f64::from(f32::from_bits(register));
        let unorm = |value: f64| (value.clamp(0.0, 1.0) * f64::from(largest)).round_ties_even() as u32;
        match self {
            Self::Uint => register.min(largest),
            Self::Sint => saturate(register as i32),
            Self::Float if width == 32 => register,
            Self::Float if width < 16 && value <= 0.0 => 0,
            Self::Float => Format::Half.encode_toward_zero(value) as u32 >> 15u32.saturating_sub(width),
            Self::Unorm => unorm(value),
            Self::Snorm => {
                saturate((value.clamp(-1.0, 1.0) * f64::from(largest_signed)).round_ties_even() as i32)
            }
            Self::Uscaled => (value as u32).min(largest),
            Self::Sscaled => saturate(value as i32),
            Self::Srgb => unorm(srgb_of_linear(value)),
        }
    }

    /// A result in the 16 bits of d16.
    pub fn narrow(self, register: u32) -> u32 {
        if self.is_integer() {
            self.encode(register, 16)
        } else {
            Format::Half.encode(f32::from_bits(register).into()) as u32
        }
    }

    /// The d16 data of a store, in 32 bits.
    pub fn widen(self, register: u32) -> u32 {
        if self.is_integer() { self } else { Self::Float }.decode(register & 0xffff, 16)
    }
}
