//! The texels that an image descriptor shows, found once for an instruction.

use smallvec::SmallVec;

use super::access::Access;
use super::error::Cause;
use super::format::Format;
use super::image::Image;
use super::layout::{Placement, place_levels};
use super::texel::Codec;
use crate::hardware::{Allocation, Memory};

pub struct Surface<'a> {
    pub memory: &'a Allocation,
    pub codec: Codec,
    /// From the view's first on.
    pub levels: SmallVec<[Level; 15]>,
}

pub struct Level {
    /// Of the view's first layer.
    address: u64,
    /// The bytes to the next texel along each axis, and to the next sample.
    strides: [u64; 3],
    sample_stride: u64,
    samples: u32,
    /// The last is the depth, or the layers in view.
    pub extent: [u32; 3],
}

impl<'a> Surface<'a> {
    pub fn new(access: &Access, image: &Image, memory: &'a Memory) -> Result<Self, Cause> {
        Image::require_linear(access.target, &access.resource)?;
        let format = Format::decode(image.generation, image.format)?;
        let bytes = u64::from(format.bytes());
        if !bytes.is_power_of_two() {
            return Err(Cause::Unmodelled("images with texels of 96 bits"));
        } else if image.pitch.is_some_and(|pitch| pitch < image.size[0]) {
            return Err(Cause::Invalid("the descriptor's pitch is less than its width"));
        }
        let placements = place_levels(image, bytes);
        let first_layer = image.layers.as_ref().map_or(0, |layers| u64::from(layers.start));
        let level = |index: u32| {
            let Placement { offset, row, slice } = placements[index as usize];
            let layer = slice * u64::from(image.samples);
            Level {
                address: image.address + offset + first_layer * layer,
                strides: [bytes, row, layer],
                sample_stride: slice,
                samples: image.samples,
                extent: image.extent(index),
            }
        };
        Ok(Self {
            memory: memory.allocation(image.address)?,
            codec: Codec::new(image.generation, format, image.swizzle, access.is_d16())?,
            levels: image.levels.clone().map(level).collect(),
        })
    }
}

impl Level {
    /// The address of a texel; `None` outside the level.
    #[inline]
    pub fn locate(&self, position: [u32; 3], sample: u32) -> Option<u64> {
        let is_inside = (0..3).all(|axis| position[axis] < self.extent[axis]) && sample < self.samples;
        is_inside.then(|| {
            let offset: u64 = (0..3).map(|axis| u64::from(position[axis]) * self.strides[axis]).sum();
            self.address + offset + u64::from(sample) * self.sample_stride
        })
    }
}
