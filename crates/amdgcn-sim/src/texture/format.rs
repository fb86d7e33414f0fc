//! Texel formats: their numbers in descriptors, and the channels of a texel in memory.

use amdgcn_isa::Generation;

use super::channel::Number::{self, *};
use super::error::Cause;
use crate::math::low_bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// The bits of each channel, from the lowest on; zero for those that it lacks.
    widths: [u32; 4],
    pub number: Number,
    packing: Packing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Packing {
    Channels,
    /// Three fractions, and their exponent in place of alpha.
    SharedExponent,
    /// The fragment of each of this many samples.
    Fmask(u32),
}

/// The `DATA_FORMAT` of GFX6 to GFX9, which also stands for the channels in the later tables.
fn widths(data_format: u32) -> Option<[u32; 4]> {
    Some(match data_format {
        1 => [8, 0, 0, 0],
        2 => [16, 0, 0, 0],
        3 => [8, 8, 0, 0],
        4 => [32, 0, 0, 0],
        5 => [16, 16, 0, 0],
        6 => [11, 11, 10, 0],
        7 => [10, 11, 11, 0],
        8 => [2, 10, 10, 10],
        9 => [10, 10, 10, 2],
        10 => [8, 8, 8, 8],
        11 => [32, 32, 0, 0],
        12 => [16, 16, 16, 16],
        13 => [32, 32, 32, 0],
        14 => [32, 32, 32, 32],
        16 => [5, 6, 5, 0],
        17 => [5, 5, 5, 1],
        18 => [1, 5, 5, 5],
        19 => [4, 4, 4, 4],
        20 => [24, 8, 0, 0],
        21 => [8, 24, 0, 0],
        SHARED_EXPONENT => [9, 9, 9, 5],
        _ => return None,
    })
}

const SHARED_EXPONENT: u32 = 34;

const FIXED: &[Number] = &[Unorm, Snorm, Uscaled, Sscaled, Uint, Sint];
const ANY: &[Number] = &[Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Float];
const WIDE: &[Number] = &[Uint, Sint, Float];

/// A data format, its kinds of number, and the `FORMAT` of the first of them on GFX10 and from GFX11 on.
const UNIFIED: &[(u32, &[Number], u32, u32)] = &[
    (1, FIXED, 1, 1),
    (2, ANY, 7, 7),
    (3, FIXED, 14, 14),
    (4, WIDE, 20, 20),
    (5, ANY, 23, 23),
    (6, &[Float], 36, 30),
    (7, &[Float], 43, 31),
    (8, &[Unorm, Snorm], 44, 32),
    (8, &[Uint, Sint], 48, 34),
    (9, FIXED, 50, 36),
    (10, FIXED, 56, 42),
    (11, WIDE, 62, 48),
    (12, ANY, 65, 51),
    (13, WIDE, 72, 58),
    (14, WIDE, 75, 61),
    (1, &[Srgb], 128, 64),
    (3, &[Srgb], 129, 65),
    (10, &[Srgb], 130, 66),
    (SHARED_EXPONENT, &[Float], 132, 67),
    (16, &[Unorm], 133, 68),
    (17, &[Unorm], 134, 69),
    (18, &[Unorm], 135, 70),
    (19, &[Unorm], 136, 71),
    (20, &[Unorm, Uint], 141, 76),
    (21, &[Unorm, Uint], 143, 78),
];

/// Finding a format.
impl Format {
    /// `code` is the `FORMAT` field, or before GFX10 `DATA_FORMAT | NUM_FORMAT << 6`.
    pub fn decode(generation: Generation, code: u32) -> Result<Self, Cause> {
        let plain = || match generation {
            Generation::Gfx10 => Self::unified(code, |gfx10, _| gfx10),
            Generation::Gfx11 | Generation::Gfx12 => Self::unified(code, |_, gfx11| gfx11),
            _ => Self::split(code & 0x3f, code >> 6),
        };
        Self::fmask(generation, code).or_else(plain).ok_or(Cause::UnmodelledFormat(code))
    }

    fn unified(code: u32, choose: impl Fn(u32, u32) -> u32) -> Option<Self> {
        UNIFIED.iter().find_map(|&(data_format, numbers, gfx10, gfx11)| {
            let number = numbers.get(code.checked_sub(choose(gfx10, gfx11))? as usize)?;
            Self::new(data_format, *number)
        })
    }

    fn split(data_format: u32, number_format: u32) -> Option<Self> {
        let number = match number_format {
            7 => Float,
            9 => Srgb,
            fixed => *FIXED.get(fixed as usize)?,
        };
        Self::new(data_format, number)
    }

    fn new(data_format: u32, number: Number) -> Option<Self> {
        let widths = widths(data_format)?;
        let (packing, exists) = match data_format {
            SHARED_EXPONENT => (Packing::SharedExponent, number == Float),
            _ => (Packing::Channels, widths.iter().all(|&width| width == 0 || number.fits(width))),
        };
        exists.then_some(Self { widths, number, packing })
    }

    /// The FMASKs of 2, 4 and 8 samples with a fragment for each.
    fn fmask(generation: Generation, code: u32) -> Option<Self> {
        let codes = match generation {
            Generation::Gfx9 => [3, 5, 10].map(|number_format| 45 | number_format << 6),
            Generation::Gfx10 => [159, 161, 166],
            Generation::Gfx11 | Generation::Gfx12 => return None,
            _ => [47, 49, 54].map(|data_format| data_format | 4 << 6),
        };
        let samples = 2 << codes.iter().position(|&each| each == code)?;
        let widths = [if samples == 8 { 32 } else { 8 }, 0, 0, 0];
        Some(Self { widths, number: Uint, packing: Packing::Fmask(samples) })
    }
}

/// Converting texels.
impl Format {
    #[inline]
    pub fn bytes(&self) -> u32 {
        self.widths.iter().sum::<u32>() / 8
    }

    pub fn channels(&self) -> usize {
        self.widths.iter().filter(|&&width| width != 0).count()
    }

    /// Whether [`Self::pack`] knows it.
    pub fn is_writable(&self) -> bool {
        self.packing == Packing::Channels
    }

    /// The alpha of an sRGB texel is linear.
    #[inline]
    fn number_of(&self, channel: usize) -> Number {
        if self.number == Srgb && channel == 3 { Unorm } else { self.number }
    }

    /// The channels of a texel in their order in memory. Those that it lacks are those of (0, 0, 0, 1).
    #[inline]
    pub fn unpack(&self, bits: u128) -> [u32; 4] {
        match (self.widths, self.number) {
            // The two formats of most pictures, in code that the compiler can vectorise.
            ([32, 32, 32, 32], _) => [0, 32, 64, 96].map(|first| (bits >> first) as u32),
            ([8, 8, 8, 8], Unorm) => (bits as u32).to_le_bytes().map(|byte| Unorm.decode(byte.into(), 8)),
            _ => self.unpack_any(bits),
        }
    }

    fn unpack_any(&self, mut bits: u128) -> [u32; 4] {
        let fields = self.widths.map(|width| {
            let field = bits as u32 & low_bits(width) as u32;
            bits >>= width;
            field
        });
        let mut texel = [0, 0, 0, self.number.one()];
        match self.packing {
            Packing::Channels => {
                for (channel, &width) in self.widths.iter().enumerate().filter(|&(_, &width)| width != 0) {
                    texel[channel] = self.number_of(channel).decode(fields[channel], width);
                }
            }
            Packing::SharedExponent => {
                let scale = 2f32.powi(fields[3] as i32 - 15 - 9);
                (0..3).for_each(|channel| texel[channel] = (fields[channel] as f32 * scale).to_bits());
            }
            // Whatever the fragments take in memory, the shader gets four bits for each.
            Packing::Fmask(samples) => {
                let width = samples / 2;
                let fragment = |sample: u32| fields[0] >> (sample * width) & low_bits(width) as u32;
                texel[0] = (0..samples).map(|sample| fragment(sample) << (4 * sample)).sum();
            }
        }
        texel
    }

    #[inline]
    pub fn pack(&self, texel: [u32; 4]) -> u128 {
        let present = self.widths.iter().enumerate().filter(|&(_, &width)| width != 0);
        present.rev().fold(0, |bits, (channel, &width)| {
            bits << width | u128::from(self.number_of(channel).encode(texel[channel], width))
        })
    }
}
