//! One lane's image access, as the texture unit sees it once the address is unpacked.

use amdgcn_isa::image::BaseOp;
use smallvec::SmallVec;

use super::Word;
use crate::math::{Format, mix, mix_all};

/// In the order of the `dim` field of GFX10 and later. It is not the compiler's type, whose counts it checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dim {
    D1,
    D2,
    D3,
    Cube,
    D1Array,
    D2Array,
    D2Msaa,
    D2MsaaArray,
}

impl Dim {
    pub const ALL: [Self; 8] = [
        Self::D1,
        Self::D2,
        Self::D3,
        Self::Cube,
        Self::D1Array,
        Self::D2Array,
        Self::D2Msaa,
        Self::D2MsaaArray,
    ];

    /// How many coordinates there are, with slice, face and sample index.
    pub const fn coordinates(self) -> usize {
        [1, 2, 3, 3, 2, 3, 3, 4][self as usize]
    }

    /// How many derivatives there are in each direction.
    pub const fn derivatives(self) -> usize {
        [1, 2, 3, 2, 1, 2, 2, 2][self as usize]
    }

    /// The `da` bit of GFX6 to GFX9.
    pub const fn is_layered(self) -> bool {
        matches!(self, Self::Cube | Self::D1Array | Self::D2Array | Self::D2MsaaArray)
    }

    pub const fn is_multisampled(self) -> bool {
        matches!(self, Self::D2Msaa | Self::D2MsaaArray)
    }

    /// The dimension of one slice of an array.
    pub const fn slice(self) -> Option<Self> {
        match self {
            Self::D1Array => Some(Self::D1),
            Self::D2Array => Some(Self::D2),
            Self::D2MsaaArray => Some(Self::D2Msaa),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// A load, store or atomic.
    Texel,
    /// `msaa_load`: the channel in the dmask, of four samples.
    FourSamples,
    /// GFX10's `msaa_load`: the first channel, of the samples in the dmask.
    FourSamplesX,
    ResourceInfo,
    Sample,
    Gather,
    GatherHorizontal,
    Lod,
}

impl Query {
    pub fn of(base: BaseOp) -> Self {
        match base {
            BaseOp::Sample(_) => Self::Sample,
            BaseOp::Gather4(_) => Self::Gather,
            BaseOp::Gather4H => Self::GatherHorizontal,
            BaseOp::GetLod => Self::Lod,
            BaseOp::ResInfo => Self::ResourceInfo,
            BaseOp::MsaaLoad => Self::FourSamples,
            BaseOp::MsaaLoadX => Self::FourSamplesX,
            BaseOp::Load { .. } | BaseOp::Store { .. } | BaseOp::Atomic(_) | BaseOp::Bvh(_) => Self::Texel,
        }
    }
}

/// Where the level of detail comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// A LOD or a mip level; zero for the `lz` forms and for accesses without a mip.
    Explicit(Word),
    /// The first coordinates in each lane of the quad. Only [`Dim::derivatives`] of them count.
    Quad([[Word; 3]; 4]),
    /// d/dh and d/dv. Only [`Dim::derivatives`] of each count. `coarse` is for the `cd` forms.
    Gradients { horizontal: [Word; 3], vertical: [Word; 3], coarse: bool },
}

/// What only accesses through a sampler have. An absent offset or bias is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampling {
    pub sampler: [u32; 4],
    pub unnormalized: bool,
    pub offset: Word,
    pub bias: Word,
    pub compare: Option<Word>,
    pub clamp: Option<Word>,
}

/// All parts are 32 bits wide: the caller widens halves ([`Word::widen_half`]) and zero-extends integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageRequest {
    pub query: Query,
    pub dim: Dim,
    /// A 128-bit resource is padded with zeros.
    pub resource: [u32; 8],
    pub sampling: Option<Sampling>,
    /// Only [`Dim::coordinates`] of them count, and none for `ResourceInfo`.
    pub coordinates: [Word; 4],
    pub level: Level,
}

/// A request reduced to what the hardware's answer depends on. Legal rewrites leave it unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Canonical {
    /// A hash of the operation, the descriptors and which parts there are.
    pub shape: u64,
    pub parts: Parts,
}

type Parts = SmallVec<[Word; 20]>;

impl Canonical {
    pub fn is_exact(&self) -> bool {
        self.parts.iter().all(|part| part.is_exact())
    }

    pub fn hash(&self) -> u64 {
        self.parts.iter().fold(self.shape, |hash, part| mix(hash, part.bits.into()))
    }
}

/// The unit tells neither NaNs nor zeros apart.
fn float_part(word: Word) -> Word {
    match word {
        _ if word.unknown == 0 && f32::from_bits(word.bits).is_normal() => word,
        _ if word.is_nan(Format::Single) => Word::exact(Format::Single.quiet_nan() as u32),
        Word { bits, unknown, ulps: 0 } if (bits | unknown) << 1 == 0 => Word::ZERO,
        _ => word,
    }
}

impl ImageRequest {
    /// `wide_images`: a coordinate of 2^15 or more can be inside an image.
    #[inline(always)]
    pub(super) fn canonical(&self, wide_images: bool) -> Canonical {
        let mut parts = SmallVec::new();
        let dim = self.place(&mut parts);
        let count = dim.derivatives();
        let level = match &self.level {
            Level::Explicit(level) => {
                parts.push(*level);
                0
            }
            Level::Quad(quad) => {
                quad.iter().for_each(|lane| lane[..count].iter().for_each(|&part| parts.push(part)));
                1
            }
            Level::Gradients { horizontal, vertical, coarse } => {
                [horizontal, vertical].into_iter().for_each(|axes| parts.extend_from_slice(&axes[..count]));
                2 + u32::from(*coarse)
            }
        };
        let mut shape =
            mix_all(u64::from(self.query as u32 | (dim as u32) << 8 | level << 16), &self.resource);
        if let Some(sampling) = &self.sampling {
            let flags = [sampling.unnormalized, sampling.compare.is_some(), sampling.clamp.is_some()];
            shape =
                mix_all(shape ^ flags.iter().fold(0, |all, &on| all * 2 + u64::from(on)), &sampling.sampler);
            parts.push(sampling.bias);
            sampling.compare.into_iter().chain(sampling.clamp).for_each(|part| parts.push(part));
            parts.iter_mut().for_each(|part| *part = float_part(*part));
            let Word { bits, unknown, .. } = sampling.offset.without_tolerance();
            parts.push(Word { bits: bits & 0x3f_3f3f, unknown: unknown & 0x3f_3f3f, ulps: 0 });
        } else if !wide_images {
            // A negative 16-bit coordinate is outside the image whichever way it is extended.
            parts.iter_mut().filter(|part| part.bits >= 0xffff_8000).for_each(|part| part.bits &= 0xffff);
        }
        Canonical { shape, parts }
    }

    /// The plain load of one of the four samples that this request is for.
    pub(super) fn of_sample(&self, sample: u32) -> Self {
        let mut single = Self { query: Query::Texel, ..*self };
        let index = &mut single.coordinates[self.dim.coordinates() - 1];
        index.bits = index.bits & !3 | sample;
        single
    }

    /// Lists the coordinates, and gives the dimension. A texel of slice 0 is that of the plain image.
    fn place(&self, coordinates: &mut Parts) -> Dim {
        let count = if self.query == Query::ResourceInfo { 0 } else { self.dim.coordinates() };
        self.coordinates[..count].iter().for_each(|&part| coordinates.push(part));
        match self.dim.slice() {
            Some(plain) if self.query == Query::Texel && coordinates[plain.derivatives()] == Word::ZERO => {
                coordinates.remove(plain.derivatives());
                plain
            }
            _ => self.dim,
        }
    }
}
