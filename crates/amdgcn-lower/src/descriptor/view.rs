//! The descriptor of a part of a linear image.

use std::ops::Range;

use amdgcn_driver::Error;
use amdgcn_isa::Generation::{self, Gfx9};
use amdgcn_isa::descriptor::ImageField::*;

use super::format::Select;
use super::layout::{ALIGNMENT, LinearLayout};
use super::words::{ImageDescriptor, fixed_point, pack, require};
use crate::image::Dim;

/// The entry of the kernel driver's table of tilings that is linear, before GFX9.
const LINEAR_TILING_INDEX: u64 = 8;
/// The `TYPE` of a 1D image. The others follow in the order of the instructions' dimensions.
const FIRST_TYPE: u64 = 8;
/// The `BC_SWIZZLE` that swaps the border's red and blue.
const BORDER_ZYXW: u64 = 4;

/// What a descriptor shows of an image. The default is all of it, as it is, for sampling.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The mip levels, if not all.
    pub levels: Option<Range<u32>>,
    /// The layers, if not all. Of a cube that is sampled, whole cubes.
    pub layers: Option<Range<u32>>,
    /// What the shader gets in each channel.
    pub swizzle: Option<[Select; 4]>,
    /// No sample takes a finer level than this.
    pub min_lod: f32,
    /// For the loads, stores and atomics of a storage image, which take a cube as a 2D array. Before GFX9 they
    /// take a 3D image as one too.
    pub storage: bool,
}

impl LinearLayout {
    /// The descriptor of the image at `address`, which must be a multiple of 256.
    pub fn descriptor(&self, address: u64, view: &View) -> Result<ImageDescriptor, Error> {
        let (image, generation) = (self.image(), self.chip.generation());
        let dim = viewed_dim(image.dim, view, generation);
        let levels = part("levels", view.levels.as_ref(), image.levels)?;
        let layers = part("layers", view.layers.as_ref(), image.layers)?;
        require(dim != Dim::Cube || (layers.end - layers.start).is_multiple_of(6), || {
            format!("the layers {layers:?} are no whole cubes")
        })?;
        require(address.is_multiple_of(ALIGNMENT) && address < 1 << 48, || {
            format!("an image's address must be a multiple of {ALIGNMENT} below 2^48, not {address:#x}")
        })?;

        let last_layer = if image.dim == Dim::D3 { image.slices() } else { layers.end } - 1;
        let depth = match dim {
            _ if generation >= Gfx9 => last_layer,
            Dim::Cube => image.layers / 6 - 1,
            _ => image.slices() - 1,
        };
        let first = self.levels[0];
        let pitch = match generation {
            // The field is then the height of all the levels together.
            Gfx9 if image.levels > 1 => first.slice_pitch / first.row_pitch,
            _ => first.row_pitch / u64::from(image.format.bytes()),
        };
        // A multisampled image has its samples in place of the levels.
        let last_of = |levels: u32| u64::from(levels - 1 + image.samples.ilog2());
        let [data_format, num_format, format] = image.format.numbers(generation);
        let [x, y, z, w] = image.format.selectors(view.swizzle.unwrap_or(Select::IDENTITY));
        let fields = [
            (BaseAddress, address / ALIGNMENT),
            (Type, FIRST_TYPE + dim.hardware() as u64),
            (DataFormat, data_format),
            (NumFormat, num_format),
            (Format, format),
            (DstSelX, x),
            (DstSelY, y),
            (DstSelZ, z),
            (DstSelW, w),
            (BcSwizzle, if image.format.is_reversed() { BORDER_ZYXW } else { 0 }),
            (Width, u64::from(image.size[0] - 1)),
            (Height, u64::from(image.size[1] - 1)),
            (Depth, depth.into()),
            (Pitch, pitch - 1),
            (BaseArray, layers.start.into()),
            (LastArray, last_layer.into()),
            (BaseLevel, levels.start.into()),
            (LastLevel, last_of(levels.end)),
            (MaxMip, last_of(image.levels)),
            (MinLod, fixed_point(view.min_lod, 0.0, 15.0)? as u64),
            (TilingIndex, LINEAR_TILING_INDEX),
            (Pow2Pad, (image.levels > 1).into()),
            // These are the same for every image.
            (PerfMod, 4),
            (ResourceLevel, 1),
        ];
        pack(fields.map(|(field, value)| (field.on(self.chip), value))).map(ImageDescriptor)
    }
}

/// The dimension that the texture operations of this chip expect.
fn viewed_dim(dim: Dim, view: &View, generation: Generation) -> Dim {
    match dim {
        Dim::D1 if generation == Gfx9 => Dim::D2,
        Dim::D1Array if generation == Gfx9 => Dim::D2Array,
        Dim::Cube if view.storage => Dim::D2Array,
        Dim::D3 if view.storage && generation < Gfx9 => Dim::D2Array,
        _ => dim,
    }
}

fn part(what: &str, chosen: Option<&Range<u32>>, count: u32) -> Result<Range<u32>, Error> {
    let part = chosen.cloned().unwrap_or(0..count);
    require(!part.is_empty() && part.end <= count, || {
        format!("the image has the {what} 0..{count}, not {part:?}")
    })?;
    Ok(part)
}
