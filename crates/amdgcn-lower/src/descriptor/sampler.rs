//! Sampler descriptors.

use amdgcn_driver::Error;
use amdgcn_isa::Generation::{Gfx7, Gfx10, Gfx12};
use amdgcn_isa::descriptor::SamplerField::*;

use super::words::{SamplerDescriptor, fixed_point, pack, require};
use crate::Target;

/// How an image is sampled. Start from [`Sampler::default`] and set fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampler {
    /// What lies beyond the edge along x, y and z.
    pub address: [AddressMode; 3],
    /// The filter for a magnified image.
    pub mag: Filter,
    /// The filter for a minified image.
    pub min: Filter,
    /// The filter between levels. Without one, only the view's first level is sampled.
    pub mip: Option<Filter>,
    /// The least level of detail.
    pub min_lod: f32,
    /// The greatest level of detail. By default there is no limit.
    pub max_lod: f32,
    /// Is added to the level of detail.
    pub lod_bias: f32,
    /// 1 to 16, and rounded down to a power of two. 1 turns anisotropic filtering off.
    pub max_anisotropy: u8,
    /// How a comparing sample tests the reference against each texel.
    pub compare: Option<Compare>,
    /// The colour for [`AddressMode::ClampToBorder`].
    pub border: Border,
    /// How a filter joins its texels.
    pub reduction: Reduction,
    /// The coordinates count texels.
    pub unnormalized: bool,
    /// The nearest filter rounds a coordinate down, where it would first round it to 1/256 of a texel.
    pub truncate: bool,
    /// A filter at the edge of a cube's face takes texels from the next face. On by default.
    pub seamless_cubes: bool,
}

/// What lies beyond the edge of an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AddressMode {
    /// Copies of it.
    Repeat = 0,
    /// Copies, of which every other is mirrored.
    MirrorRepeat = 1,
    /// The texel at the edge.
    #[default]
    ClampToEdge = 2,
    /// One mirrored copy on the negative side, then the texel at the edge.
    MirrorClampToEdge = 3,
    /// The border colour.
    ClampToBorder = 6,
}

/// Which texels, or which levels, a sample takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest one.
    #[default]
    Nearest = 0,
    /// The two nearest along each axis.
    Linear = 1,
}

/// When a comparison gives 1. The reference is on the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Compare {
    Never = 0,
    Less = 1,
    Equal = 2,
    LessEqual = 3,
    Greater = 4,
    NotEqual = 5,
    GreaterEqual = 6,
    Always = 7,
}

/// The colour of the border.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Border {
    /// 0, 0, 0, 0.
    #[default]
    TransparentBlack = 0,
    /// 0, 0, 0, 1.
    OpaqueBlack = 1,
    /// 1, 1, 1, 1.
    OpaqueWhite = 2,
}

/// How a filter joins its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Reduction {
    /// Their weighted average.
    #[default]
    Average = 0,
    /// The least of each channel; not on GFX6.
    Min = 1,
    /// The greatest of each channel; not on GFX6.
    Max = 2,
}

impl Default for Sampler {
    fn default() -> Self {
        Self {
            address: Default::default(),
            mag: Filter::Nearest,
            min: Filter::Nearest,
            mip: None,
            min_lod: 0.0,
            max_lod: f32::INFINITY,
            lod_bias: 0.0,
            max_anisotropy: 1,
            compare: None,
            border: Border::TransparentBlack,
            reduction: Reduction::Average,
            unnormalized: false,
            truncate: false,
            seamless_cubes: true,
        }
    }
}

impl Sampler {
    /// Its descriptor. The levels of detail and the bias are clamped to what the chip holds.
    pub fn descriptor(&self, target: &Target) -> Result<SamplerDescriptor, Error> {
        let (chip, generation) = (target.machine.chip(), target.machine.generation());
        let Self { min_lod, max_lod, max_anisotropy, .. } = *self;
        require((1..=16).contains(&max_anisotropy), || {
            format!("the anisotropy must be 1 to 16, not {max_anisotropy}")
        })?;
        require(self.reduction == Reduction::Average || generation >= Gfx7, || {
            format!("{chip} cannot filter by minimum or maximum")
        })?;
        let last_level = if generation >= Gfx12 { 17.0 } else { 15.0 };
        let lods = [fixed_point(min_lod, 0.0, last_level)?, fixed_point(max_lod, 0.0, last_level)?];
        require(min_lod <= max_lod, || format!("min_lod ({min_lod}) is above max_lod ({max_lod})"))?;
        let (least_bias, most_bias) = if generation >= Gfx10 { (-32.0, 31.0) } else { (-16.0, 16.0) };
        let ratio = u64::from(max_anisotropy.ilog2());
        let filter = |filter: Filter| filter as u64 + if ratio > 0 { 2 } else { 0 };
        let fields = [
            (ClampX, self.address[0] as u64),
            (ClampY, self.address[1] as u64),
            (ClampZ, self.address[2] as u64),
            (XyMagFilter, filter(self.mag)),
            (XyMinFilter, filter(self.min)),
            (MipFilter, self.mip.map_or(0, |mip| mip as u64 + 1)),
            (MinLod, lods[0] as u64),
            (MaxLod, lods[1] as u64),
            (LodBias, fixed_point(self.lod_bias, least_bias, most_bias)? as u64 & 0x3fff),
            (DepthCompareFunc, self.compare.unwrap_or(Compare::Never) as u64),
            (BorderColorType, self.border as u64),
            (FilterMode, self.reduction as u64),
            (ForceUnnormalized, self.unnormalized.into()),
            (TruncCoord, self.truncate.into()),
            (DisableCubeWrap, (!self.seamless_cubes).into()),
            (MaxAnisoRatio, ratio),
            // The rest tunes the filter as Mesa's drivers do.
            (AnisoThreshold, ratio / 2),
            (AnisoBias, ratio),
            (PerfMip, if ratio > 0 { ratio + 6 } else { 0 }),
            (CompatMode, 1),
            (DisableLsbCeil, 1),
            (FilterPrecFix, 1),
        ];
        pack(fields.map(|(field, value)| (field.on(chip), value))).map(SamplerDescriptor)
    }
}
