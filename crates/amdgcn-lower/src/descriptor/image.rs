//! The shape of an image.

use amdgcn_driver::Error;
use amdgcn_isa::Generation;

use super::format::Format;
use super::words::require;
use crate::image::Dim;

/// The shape and format of an image. Start from [`Image::new`] and set fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Image {
    /// Its dimension. A cube array is a `Cube` with more than six layers.
    pub dim: Dim,
    /// How a texel is stored.
    pub format: Format,
    /// The width, height and depth of level 0. An axis that the dimension lacks has size 1.
    pub size: [u32; 3],
    /// The layers of an array, or the faces of all cubes.
    pub layers: u32,
    /// The mip levels.
    pub levels: u32,
    /// The samples of a texel: 2, 4 or 8 for a multisampled dimension, and otherwise 1.
    ///
    /// No GPU reads a linear multisampled image. Its layout, with a slice for each sample, is the simulator's.
    pub samples: u32,
}

impl Image {
    /// An image of one level, one sample and one layer or cube.
    pub fn new(dim: Dim, format: Format, size: [u32; 3]) -> Self {
        Self { dim, format, size, layers: if dim == Dim::Cube { 6 } else { 1 }, levels: 1, samples: 1 }
    }

    /// The layers, or the depth of level 0.
    pub(super) fn slices(&self) -> u32 {
        self.layers * self.size[2]
    }

    pub(super) fn check(&self, generation: Generation) -> Result<(), Error> {
        let Self { dim, format, size, layers, levels, samples } = *self;
        let (axes, is_array, is_multisampled) = match dim {
            Dim::D1 => (1, false, false),
            Dim::D1Array => (1, true, false),
            Dim::D2 => (2, false, false),
            Dim::D2Array | Dim::Cube => (2, true, false),
            Dim::D2Msaa => (2, false, true),
            Dim::D2ArrayMsaa => (2, true, true),
            Dim::D3 => (3, false, false),
        };
        let (side, slices) =
            if generation >= Generation::Gfx12 { (1 << 16, 1 << 14) } else { (1 << 14, 1 << 13) };
        let largest = size.into_iter().max().unwrap_or(1).max(1);
        let counts = [
            ("width", size[0], side),
            ("height", size[1], if axes >= 2 { side } else { 1 }),
            ("depth", size[2], if axes == 3 { slices } else { 1 }),
            ("number of layers", layers, if is_array { slices } else { 1 }),
            ("number of levels", levels, if is_multisampled { 1 } else { largest.ilog2() + 1 }),
        ];
        for (what, count, most) in counts {
            require((1..=most).contains(&count), || match most {
                1 => format!("the {what} of this {dim:?} image must be 1, not {count}"),
                _ => format!("the {what} of this {dim:?} image must be 1 to {most}, not {count}"),
            })?;
        }
        let allowed: &[u32] = if is_multisampled { &[2, 4, 8] } else { &[1] };
        require(allowed.contains(&samples), || format!("a {dim:?} image cannot have {samples} samples"))?;
        require(dim != Dim::Cube || size[0] == size[1] && layers.is_multiple_of(6), || {
            format!("a cube has six square faces, not {layers} of {} by {}", size[0], size[1])
        })?;
        require(format.is_for_images(), || format!("{format:?} is a format for buffers only"))
    }
}
