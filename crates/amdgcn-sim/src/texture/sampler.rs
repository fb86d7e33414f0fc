//! The sampler descriptor (`SQ_IMG_SAMP_WORD0` to `3`).

use amdgcn_isa::Generation;

use super::error::{Cause, refuse};
use super::field::{ABSENT, Field, field};
use crate::math::sign_extend;

const WRAP: [Field; 3] = [field(0, 0, 3), field(0, 3, 3), field(0, 6, 3)];
const MAX_ANISOTROPY: Field = field(0, 9, 3);
const COMPARISON: Field = field(0, 12, 3);
const UNNORMALIZED: Field = field(0, 15, 1);
const MC_COORD_TRUNC: Field = field(0, 19, 1);
const FORCE_DEGAMMA: Field = field(0, 20, 1);
const TRUNC_COORD: Field = field(0, 27, 1);
const DISABLE_CUBE_WRAP: Field = field(0, 28, 1);
const REDUCTION: Field = field(0, 29, 2);
const LOD_BIAS: Field = field(2, 0, 14);
const SECONDARY_LOD_BIAS: Field = field(2, 14, 6);
const MAG_FILTER: Field = field(2, 20, 2);
const MIN_FILTER: Field = field(2, 22, 2);
const Z_FILTER: Field = field(2, 24, 2);
const MIP_FILTER: Field = field(2, 26, 2);
const BORDER: Field = field(3, 30, 2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
    MirrorOnce,
    Border,
    MirrorOnceBorder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    Linear,
}

/// How the texels of a footprint become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Blend,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Border {
    TransparentBlack,
    OpaqueBlack,
    OpaqueWhite,
}

/// LODs are in 256ths of a level.
pub struct Sampler {
    pub wraps: [Wrap; 3],
    pub border: Border,
    pub mag: Filter,
    pub min: Filter,
    /// `None`: as for x and y.
    pub z: Option<Filter>,
    /// `None`: only the first level.
    pub mip: Option<Filter>,
    pub reduction: Reduction,
    pub bias: i32,
    pub min_lod: i32,
    pub max_lod: i32,
    pub is_normalized: bool,
    /// Coordinates and layers are cut off where they would be rounded.
    pub truncates: bool,
    pub is_seamless: bool,
    /// A bit each for less, equal and greater.
    comparison: u32,
}

impl Sampler {
    /// Only the first `axes` address modes are looked at. `unnormalized` is the instruction's bit.
    pub fn decode(
        generation: Generation,
        descriptor: &[u32; 4],
        axes: usize,
        unnormalized: bool,
    ) -> Result<Self, Cause> {
        let get = |field: Field| field.of(descriptor);
        let is_normalized = !unnormalized && get(UNNORMALIZED) == 0;
        let mut wraps = [Wrap::Clamp; 3];
        for (wrap, field) in wraps.iter_mut().zip(WRAP).take(axes) {
            *wrap = Wrap::decode(get(field), is_normalized)?;
        }
        let has_border = wraps.iter().any(|wrap| matches!(wrap, Wrap::Border | Wrap::MirrorOnceBorder));
        let skip_degamma = match generation {
            Generation::Gfx9 => field(3, 12, 1),
            _ if generation >= Generation::Gfx10 => field(0, 31, 1),
            _ => ABSENT,
        };
        refuse([
            (get(MAX_ANISOTROPY) != 0 && get(MAG_FILTER).max(get(MIN_FILTER)) >= 2, "anisotropic filters"),
            (has_border && get(BORDER) == 3, "the table of border colours"),
            (get(FORCE_DEGAMMA) | get(skip_degamma) != 0, "a sampler that overrides sRGB"),
            (get(MC_COORD_TRUNC) != 0, "the rounding for motion compensation"),
            (get(SECONDARY_LOD_BIAS) != 0, "a secondary LOD bias"),
            (get(Z_FILTER).max(get(MIP_FILTER)).max(get(REDUCTION)) == 3, "filters with the number 3"),
        ])?;

        let filter = |field| [Filter::Nearest, Filter::Linear][get(field) as usize % 2];
        let optional = |field| [None, Some(Filter::Nearest), Some(Filter::Linear)][get(field) as usize];
        let lod_bits = if generation >= Generation::Gfx12 { 13 } else { 12 };
        Ok(Self {
            wraps,
            border: [Border::TransparentBlack, Border::OpaqueBlack, Border::OpaqueWhite]
                [get(BORDER) as usize % 3],
            mag: filter(MAG_FILTER),
            min: filter(MIN_FILTER),
            z: optional(Z_FILTER),
            mip: optional(MIP_FILTER),
            reduction: [Reduction::Blend, Reduction::Min, Reduction::Max][get(REDUCTION) as usize],
            bias: sign_extend(get(LOD_BIAS).into(), 14) as i32,
            min_lod: get(field(1, 0, lod_bits)) as i32,
            max_lod: get(field(1, lod_bits, lod_bits)) as i32,
            is_normalized,
            truncates: get(TRUNC_COORD) != 0,
            is_seamless: get(DISABLE_CUBE_WRAP) == 0,
            comparison: get(COMPARISON),
        })
    }

    /// Whether any filter takes more than one texel.
    pub fn blends(&self) -> bool {
        [Some(self.mag), Some(self.min), self.z, self.mip].contains(&Some(Filter::Linear))
    }

    /// Whether a texel passes the depth comparison. With a NaN, only "not equal" and "always" do.
    #[inline]
    pub fn passes(&self, reference: f32, depth: f32) -> bool {
        let outcome = reference.partial_cmp(&depth).map_or(0b101, |order| 1 << (order as i32 + 1));
        self.comparison & outcome == outcome
    }

    /// Rounds to a whole number as the sampler does.
    #[inline]
    pub fn round(&self, value: f64) -> i64 {
        (if self.truncates { value.floor() } else { value.round_ties_even() }) as i64
    }
}

impl Wrap {
    /// Coordinates that are not normalised cannot repeat.
    fn decode(code: u32, is_normalized: bool) -> Result<Self, Cause> {
        Ok(match code {
            0 if is_normalized => Self::Repeat,
            1 if is_normalized => Self::Mirror,
            0 | 2 => Self::Clamp,
            1 | 3 => Self::MirrorOnce,
            6 => Self::Border,
            7 => Self::MirrorOnceBorder,
            _ => return Err(Cause::Unmodelled("clamping to half of the border")),
        })
    }

    /// The texel that an index stands for. The border is at -1 and at `size`.
    #[inline]
    pub fn apply(self, index: i64, size: u32) -> i32 {
        let size = i64::from(size);
        let reflect = |index: i64| index.max(!index);
        let texel = match self {
            _ if (0..size).contains(&index) => index,
            Self::Repeat => index.rem_euclid(size),
            Self::Mirror => size - 1 - reflect(index.rem_euclid(2 * size) - size),
            Self::Clamp => index.clamp(0, size - 1),
            Self::MirrorOnce => reflect(index).min(size - 1),
            Self::Border => index.clamp(-1, size),
            Self::MirrorOnceBorder => reflect(index).min(size),
        };
        texel as i32
    }
}
