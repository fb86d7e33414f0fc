//! The image descriptor (`SQ_IMG_RSRC_WORD0` to `7`).

use std::ops::Range;

use amdgcn_isa::{Features, Generation, Target};

use super::error::{Cause, refuse};
use super::field::{ABSENT, Field, field};
use crate::world::Dim;

const ADDRESS: Field = field(0, 0, 40);
const SWIZZLE: Field = field(3, 0, 12);
const TILING: Field = field(3, 20, 5);
const TYPE: Field = field(3, 28, 4);

/// The fields that move between generations. Sizes are stored less one.
struct Fields {
    format: Field,
    width: Field,
    height: Field,
    depth: Field,
    pitch: Field,
    base_level: Field,
    last_level: Field,
    max_mip: Field,
    base_array: Field,
    last_array: Field,
    min_lod: Field,
    pow2_pad: Field,
    border_swizzle: Field,
    /// A 3D image is seen as a range of the slices of one level.
    is_sliced: Field,
    compression: Field,
    corner_samples: Field,
    /// The value of `TILING_INDEX` or `SW_MODE` for a linear image.
    linear: u32,
}

const GFX6: Fields = Fields {
    format: field(1, 20, 10),
    width: field(2, 0, 14),
    height: field(2, 14, 14),
    depth: field(4, 0, 13),
    pitch: field(4, 13, 14),
    base_level: field(3, 12, 4),
    last_level: field(3, 16, 4),
    max_mip: field(3, 16, 4),
    base_array: field(5, 0, 13),
    last_array: field(5, 13, 13),
    min_lod: field(1, 8, 12),
    pow2_pad: field(3, 25, 1),
    border_swizzle: ABSENT,
    is_sliced: ABSENT,
    compression: ABSENT,
    corner_samples: ABSENT,
    linear: 8,
};

const GFX8: Fields = Fields { compression: field(6, 21, 1), ..GFX6 };

const GFX9: Fields = Fields {
    pitch: field(4, 13, 16),
    max_mip: field(5, 28, 4),
    last_array: GFX6.depth,
    pow2_pad: ABSENT,
    border_swizzle: field(4, 29, 3),
    linear: 0,
    ..GFX8
};

const GFX10: Fields = Fields {
    format: field(1, 20, 9),
    width: field(1, 30, 14),
    pitch: ABSENT,
    max_mip: field(5, 4, 4),
    base_array: field(4, 16, 13),
    border_swizzle: field(3, 25, 3),
    is_sliced: field(5, 0, 1),
    corner_samples: field(5, 23, 1),
    ..GFX9
};

/// From here on, the pitch shares its bits with the depth, in an image that has neither depth nor layers.
const GFX10_3: Fields = Fields { pitch: field(4, 0, 14), ..GFX10 };

const GFX11: Fields =
    Fields { format: field(1, 20, 8), max_mip: field(1, 16, 4), min_lod: field(5, 27, 12), ..GFX10_3 };

const GFX12: Fields = Fields {
    format: field(1, 17, 8),
    width: field(1, 30, 16),
    height: field(2, 14, 16),
    depth: field(4, 0, 14),
    pitch: field(4, 0, 16),
    base_level: field(1, 25, 5),
    last_level: field(3, 15, 5),
    max_mip: field(1, 12, 5),
    base_array: field(4, 16, 14),
    last_array: field(4, 0, 14),
    min_lod: field(5, 26, 13),
    is_sliced: field(5, 4, 1),
    // Compression is no longer visible in the layout.
    compression: ABSENT,
    ..GFX11
};

fn fields(target: Target) -> &'static Fields {
    match target.generation() {
        Generation::Gfx6 | Generation::Gfx7 => &GFX6,
        Generation::Gfx8 => &GFX8,
        Generation::Gfx9 => &GFX9,
        Generation::Gfx10 if target.has_feature(Features::GFX10_3) => &GFX10_3,
        Generation::Gfx10 => &GFX10,
        Generation::Gfx11 => &GFX11,
        Generation::Gfx12 => &GFX12,
    }
}

/// The type of a descriptor; `None` for a null one.
pub fn image_type(descriptor: &[u32; 8]) -> Option<Dim> {
    Some(Dim::ALL[TYPE.of(descriptor).checked_sub(8)? as usize])
}

/// An image in memory, and the part of it that the descriptor shows.
pub struct Image {
    pub generation: Generation,
    pub dim: Dim,
    pub address: u64,
    pub format: u32,
    pub swizzle: u32,
    /// Of level 0. Before GFX9 the last is the depth or all layers; from then on only a depth is known.
    pub size: [u32; 3],
    /// In texels, if the descriptor gives it.
    pub pitch: Option<u32>,
    pub is_padded: bool,
    pub stored_levels: u32,
    pub samples: u32,
    pub levels: Range<u32>,
    /// A cube's count faces. `None` for a whole 3D image, whose slices get fewer with each level.
    pub layers: Option<Range<u32>>,
    /// In 256ths of a level, counted from level 0.
    pub min_lod: u32,
    /// The channel in memory that gets the border's alpha, where the descriptor says so.
    pub border_alpha: Option<usize>,
}

impl Image {
    /// `None` for a null descriptor.
    pub fn decode(target: Target, descriptor: &[u32; 8]) -> Result<Option<Self>, Cause> {
        let Some(dim) = image_type(descriptor) else { return Ok(None) };
        let (fields, generation) = (fields(target), target.generation());
        let get = |field: Field| field.of(descriptor);
        let is_plain = !dim.is_layered() && dim != Dim::D3;

        let (samples, levels, stored_levels) = if dim.is_multisampled() {
            (1 << get(fields.last_level), 0..1, 1)
        } else {
            (1, get(fields.base_level)..get(fields.last_level) + 1, get(fields.max_mip) + 1)
        };
        let first_layer = get(fields.base_array);
        let end_layer = if is_plain { first_layer } else { get(fields.last_array) } + 1;
        let layers =
            (dim != Dim::D3 || fields.is_sliced.is_set(descriptor)).then_some(first_layer..end_layer);
        if levels.is_empty() || levels.end > stored_levels {
            return Err(Cause::Invalid("the descriptor's mip levels are not a range of the image's"));
        } else if layers.as_ref().is_some_and(|layers| layers.len() < if dim == Dim::Cube { 6 } else { 1 }) {
            return Err(Cause::Invalid("the descriptor's last layer comes too early for its first"));
        } else if samples > 16 {
            return Err(Cause::Invalid("the descriptor has more than 16 samples"));
        }

        let [width, height, depth, pitch] =
            [fields.width, fields.height, fields.depth, fields.pitch].map(|size| get(size) + 1);
        let has_pitch = match generation {
            _ if generation < Generation::Gfx9 => true,
            // The field of an image with mip levels counts rows.
            Generation::Gfx9 => stored_levels == 1,
            _ => is_plain && pitch > width,
        };
        let faces = if dim == Dim::Cube && generation < Generation::Gfx9 { 6 } else { 1 };
        // The orders are XYZW, XWYZ, WZYX, WXYZ, ZYXW and YXWZ.
        let border_alpha = [3, 1, 0, 0, 3, 2].get(get(fields.border_swizzle) as usize).copied();
        Ok(Some(Self {
            generation,
            dim,
            address: ADDRESS.wide(descriptor) << 8,
            format: get(fields.format),
            swizzle: get(SWIZZLE),
            size: [width, if dim.derivatives() == 1 { 1 } else { height }, depth * faces],
            pitch: has_pitch.then_some(pitch),
            is_padded: fields.pow2_pad.is_set(descriptor),
            stored_levels,
            samples,
            levels,
            layers,
            min_lod: get(fields.min_lod),
            border_alpha: border_alpha.filter(|_| generation >= Generation::Gfx9),
        }))
    }

    /// Refuses a descriptor whose texels do not lie in plain rows. Its sizes can still be asked for.
    pub fn require_linear(target: Target, descriptor: &[u32; 8]) -> Result<(), Cause> {
        let fields = fields(target);
        refuse([
            (TILING.of(descriptor) != fields.linear, "tiled images"),
            (fields.compression.is_set(descriptor), "images with compression metadata"),
            (fields.corner_samples.is_set(descriptor), "corner-sampled images"),
        ])
    }

    /// The width, the height, and the depth or the layers in view. The level counts from the image's first.
    pub fn extent(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|size| (size >> level).max(1));
        [width, height, self.layers.as_ref().map_or(depth, |layers| layers.end - layers.start)]
    }

    /// What `image_get_resinfo` gives for a level of the view. A cube's layers are counted in faces.
    pub fn info(&self, level: u32) -> [u32; 4] {
        let count = self.levels.end - self.levels.start;
        let [width, height, last] =
            if level < count { self.extent(self.levels.start + level) } else { [0; 3] };
        match self.dim {
            Dim::D1 => [width, 0, 0, count],
            Dim::D1Array => [width, last, 0, count],
            Dim::D2 | Dim::D2Msaa => [width, height, 0, count],
            Dim::D3 | Dim::Cube | Dim::D2Array | Dim::D2MsaaArray => [width, height, last, count],
        }
    }
}
