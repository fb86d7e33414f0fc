//! The formats of texels, and their numbers on each generation.

use amdgcn_isa::Generation;

/// How a texel is stored. A name lists the channels from the low bits up.
///
/// The `Rgb32` formats are for buffers only. Those with sRGB, `Rgb9e5Float`, `B5g6r5Unorm` and `Depth24Unorm`
/// are for images only. `Depth24Unorm` is the low 24 bits of a dword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Format {
    R8Unorm,
    R8Snorm,
    R8Uint,
    R8Sint,
    R8Srgb,
    Rg8Unorm,
    Rg8Snorm,
    Rg8Uint,
    Rg8Sint,
    Rg8Srgb,
    Rgba8Unorm,
    Rgba8Snorm,
    Rgba8Uint,
    Rgba8Sint,
    Rgba8Srgb,
    Bgra8Unorm,
    Bgra8Srgb,
    R16Unorm,
    R16Snorm,
    R16Uint,
    R16Sint,
    R16Float,
    Rg16Unorm,
    Rg16Snorm,
    Rg16Uint,
    Rg16Sint,
    Rg16Float,
    Rgba16Unorm,
    Rgba16Snorm,
    Rgba16Uint,
    Rgba16Sint,
    Rgba16Float,
    R32Uint,
    R32Sint,
    R32Float,
    Rg32Uint,
    Rg32Sint,
    Rg32Float,
    Rgb32Uint,
    Rgb32Sint,
    Rgb32Float,
    Rgba32Uint,
    Rgba32Sint,
    Rgba32Float,
    Rgb10a2Unorm,
    Rgb10a2Uint,
    Rg11b10Float,
    Rgb9e5Float,
    B5g6r5Unorm,
    Depth16Unorm,
    Depth24Unorm,
    Depth32Float,
}

/// What a channel's bits mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Numeric {
    /// A fraction from 0 to 1.
    Unorm,
    /// A fraction from -1 to 1.
    Snorm,
    /// An unsigned integer.
    Uint,
    /// A signed integer.
    Sint,
    /// A float. Those of fewer than 16 bits have no sign.
    Float,
    /// As `Unorm`, with the sRGB curve on all channels but alpha.
    Srgb,
}

/// What a shader gets in one channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Select {
    /// 0.
    Zero,
    /// 1.
    One,
    /// The texel's red, or its depth.
    R,
    /// Its green, or 0 if it has none.
    G,
    /// Its blue, or 0.
    B,
    /// Its alpha, or 1.
    A,
}

struct Row {
    bits: &'static [u8],
    numeric: Numeric,
    /// `DATA_FORMAT`, before GFX10.
    data_format: u8,
    /// `FORMAT` on GFX10, and from GFX11 on.
    numbers: [u8; 2],
}

macro_rules! packings {
    ($($bits:tt $data_format:literal $first:tt: $($format:ident $numeric:ident $step:literal),+;)*) => {
        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$($(Self::$format),+),*];

            fn row(self) -> Row {
                match self {
                    $($(Self::$format => Row {
                        bits: &$bits,
                        numeric: Numeric::$numeric,
                        data_format: $data_format,
                        numbers: $first.map(|first: u8| first + $step),
                    },)+)*
                }
            }
        }
    };
}

// The channels' widths, `DATA_FORMAT`, and the first `FORMAT` of that packing on GFX10 and from GFX11 on. Then
// each format with its meaning and its distance from the first.
packings! {
    [8] 1 [1, 1]: R8Unorm Unorm 0, R8Snorm Snorm 1, R8Uint Uint 4, R8Sint Sint 5;
    [8, 8] 3 [14, 14]: Rg8Unorm Unorm 0, Rg8Snorm Snorm 1, Rg8Uint Uint 4, Rg8Sint Sint 5;
    [8; 4] 10 [56, 42]:
        Rgba8Unorm Unorm 0, Rgba8Snorm Snorm 1, Rgba8Uint Uint 4, Rgba8Sint Sint 5, Bgra8Unorm Unorm 0;
    [8] 1 [128, 64]: R8Srgb Srgb 0;
    [8, 8] 3 [129, 65]: Rg8Srgb Srgb 0;
    [8; 4] 10 [130, 66]: Rgba8Srgb Srgb 0, Bgra8Srgb Srgb 0;
    [16] 2 [7, 7]:
        R16Unorm Unorm 0, R16Snorm Snorm 1, R16Uint Uint 4, R16Sint Sint 5, R16Float Float 6, Depth16Unorm Unorm 0;
    [16, 16] 5 [23, 23]: Rg16Unorm Unorm 0, Rg16Snorm Snorm 1, Rg16Uint Uint 4, Rg16Sint Sint 5, Rg16Float Float 6;
    [16; 4] 12 [65, 51]:
        Rgba16Unorm Unorm 0, Rgba16Snorm Snorm 1, Rgba16Uint Uint 4, Rgba16Sint Sint 5, Rgba16Float Float 6;
    [32] 4 [20, 20]: R32Uint Uint 0, R32Sint Sint 1, R32Float Float 2, Depth32Float Float 2;
    [32, 32] 11 [62, 48]: Rg32Uint Uint 0, Rg32Sint Sint 1, Rg32Float Float 2;
    [32; 3] 13 [72, 58]: Rgb32Uint Uint 0, Rgb32Sint Sint 1, Rgb32Float Float 2;
    [32; 4] 14 [75, 61]: Rgba32Uint Uint 0, Rgba32Sint Sint 1, Rgba32Float Float 2;
    [10, 10, 10, 2] 9 [50, 36]: Rgb10a2Unorm Unorm 0, Rgb10a2Uint Uint 4;
    [11, 11, 10] 6 [36, 30]: Rg11b10Float Float 0;
    [9, 9, 9, 5] 34 [132, 67]: Rgb9e5Float Float 0;
    [5, 6, 5] 16 [133, 68]: B5g6r5Unorm Unorm 0;
    [24, 8] 20 [141, 76]: Depth24Unorm Unorm 0;
}

impl Format {
    /// The size of a texel.
    pub fn bytes(self) -> u32 {
        self.channel_bits().iter().map(|&bits| u32::from(bits)).sum::<u32>() / 8
    }

    /// The widths of a texel's parts, from the low bits up. A shared exponent and unused bits count as parts.
    pub fn channel_bits(self) -> &'static [u8] {
        self.row().bits
    }

    /// What the channels' bits mean.
    pub fn numeric(self) -> Numeric {
        self.row().numeric
    }

    pub(super) fn is_for_images(self) -> bool {
        self.bytes().is_power_of_two()
    }

    /// A buffer descriptor has fewer bits for the format.
    pub(super) fn is_for_buffers(self) -> bool {
        self.row().data_format < 16 && self.numeric() != Numeric::Srgb
    }

    /// Whether blue lies in the low bits.
    pub(super) fn is_reversed(self) -> bool {
        matches!(self, Self::Bgra8Unorm | Self::Bgra8Srgb | Self::B5g6r5Unorm)
    }

    /// `DATA_FORMAT` and `NUM_FORMAT`, which chips have before GFX10, and `FORMAT`, which they have since.
    pub(super) fn numbers(self, generation: Generation) -> [u64; 3] {
        let Row { numeric, data_format, numbers, .. } = self.row();
        let num_format = match numeric {
            Numeric::Unorm => 0,
            Numeric::Snorm => 1,
            Numeric::Uint => 4,
            Numeric::Sint => 5,
            Numeric::Float => 7,
            Numeric::Srgb => 9,
        };
        [data_format, num_format, numbers[usize::from(generation >= Generation::Gfx11)]].map(u64::from)
    }

    /// The `DST_SEL` fields that give a shader these channels.
    pub(super) fn selectors(self, swizzle: [Select; 4]) -> [u64; 4] {
        const ZERO: u64 = 0;
        const ONE: u64 = 1;
        const FIRST_PART: u64 = 4;
        let channels = match self {
            Self::Depth24Unorm => 1,
            Self::Rgb9e5Float => 3,
            _ => self.channel_bits().len() as u64,
        };
        let part = |index, absent| if index < channels { FIRST_PART + index } else { absent };
        let [red, blue] = if self.is_reversed() { [2, 0] } else { [0, 2] };
        swizzle.map(|select| match select {
            Select::Zero => ZERO,
            Select::One => ONE,
            Select::R => part(red, ZERO),
            Select::G => part(1, ZERO),
            Select::B => part(blue, ZERO),
            Select::A => part(3, ONE),
        })
    }
}

impl Select {
    pub(super) const IDENTITY: [Self; 4] = [Self::R, Self::G, Self::B, Self::A];
}
