//! One image instruction of a wave, with its address unpacked.

use amdgcn_isa::Target;
use amdgcn_isa::image::{ImageFlags, ImageMods};

use crate::math::{Row, lanes};
use crate::world::Dim;

/// Every part is 32 bits wide: the caller widens halves and zero-extends integers. The rows hold the
/// inactive lanes too, because derivatives come from the whole quad.
pub struct Access<'a> {
    pub target: Target,
    pub mods: ImageMods,
    /// What [`dimension`](super::dimension) gave.
    pub dim: Dim,
    pub resource: [u32; 8],
    pub sampler: [u32; 4],
    pub lanes: u64,
    pub offset: Option<&'a Row>,
    pub bias: Option<&'a Row>,
    pub compare: Option<&'a Row>,
    pub horizontal: &'a [Row],
    pub vertical: &'a [Row],
    pub coordinates: &'a [Row],
    /// The LOD, the clamp or the mip level.
    pub last: Option<&'a Row>,
}

impl Access<'_> {
    pub(super) fn is_d16(&self) -> bool {
        self.mods.has(ImageFlags::D16)
    }

    /// The hardware takes an empty mask for the first channel.
    pub(super) fn dmask(&self) -> u8 {
        self.mods.dmask.bits().max(1)
    }

    /// The coordinates that are positions, as against the layer and the sample.
    pub(super) fn position(&self) -> &[Row] {
        &self.coordinates[..self.dim.derivatives()]
    }

    /// The layer, or a cube's face and layer.
    pub(super) fn layer(&self) -> Option<&Row> {
        self.dim.is_layered().then(|| &self.coordinates[self.dim.derivatives()])
    }

    /// Puts the channels of the dmask into a lane of the first rows.
    #[inline]
    pub(super) fn deliver(&self, texel: [u32; 4], lane: usize, data: &mut [Row; 4]) {
        for (row, channel) in data.iter_mut().zip(lanes(self.dmask().into())) {
            row[lane] = texel[channel];
        }
    }
}

/// A lane of up to three rows of floats, padded with zeros.
#[inline]
pub(super) fn floats(rows: &[Row], lane: usize) -> [f32; 3] {
    std::array::from_fn(|index| rows.get(index).map_or(0.0, |row| f32::from_bits(row[lane])))
}
