//! What an image or sampler argument points to under ROCm. Its device library reads these dwords.

use amdgcn_driver::error;
use amdgcn_isa::descriptor::ImageField;

use crate::descriptor::{self, Format, Numeric, Sampler};
use crate::image::Dim;
use crate::run::resources::Image;
use crate::{Error, Target};

const TYPE_1D: u64 = 8;
const TYPE_1D_ARRAY: u64 = 12;

/// The descriptor, the channels' type and order, and the width.
pub(super) fn image(image: &Image, as_buffer: bool, target: &Target) -> Result<[u32; 12], Error> {
    let &descriptor::Image { dim, format, size: [width, ..], .. } = image.shape();
    let Some((channel_type, channel_order)) = channel_type(format).zip(channel_order(format)) else {
        return Err(error(format!("OpenCL has no images of {format:?}"), "choose another format").into());
    };
    let mut words = [0; 12];
    words[8..11].copy_from_slice(&[channel_type, channel_order, width]);
    if as_buffer {
        let texels = descriptor::Buffer::Texels { format, elements: width };
        words[..4].copy_from_slice(&texels.descriptor(image.address, target)?.0);
        return Ok(words);
    }
    words[..8].copy_from_slice(&image.descriptor());
    // The graphics drivers make GFX9's 1D images 2D. ROCm does not, and its library passes no y.
    match (dim, ImageField::Type.on(target.machine.chip())) {
        (Dim::D1, Some(field)) => field.set(&mut words, TYPE_1D),
        (Dim::D1Array, Some(field)) => field.set(&mut words, TYPE_1D_ARRAY),
        _ => {}
    }
    Ok(words)
}

/// The descriptor, and four dwords of padding.
pub(super) fn sampler(sampler: &Sampler, target: &Target) -> Result<[u32; 8], Error> {
    let [a, b, c, d] = sampler.descriptor(target)?.0;
    Ok([a, b, c, d, 0, 0, 0, 0])
}

/// `hsa_ext_image_channel_type_t`.
fn channel_type(format: Format) -> Option<u32> {
    Some(match (format.numeric(), format.channel_bits()[0]) {
        (Numeric::Snorm, 8) => 0,
        (Numeric::Snorm, 16) => 1,
        (Numeric::Unorm | Numeric::Srgb, 8) => 2,
        (Numeric::Unorm, 16) => 3,
        (Numeric::Sint, 8) => 8,
        (Numeric::Sint, 16) => 9,
        (Numeric::Sint, 32) => 10,
        (Numeric::Uint, 8) => 11,
        (Numeric::Uint, 16) => 12,
        (Numeric::Uint, 32) => 13,
        (Numeric::Float, 16) => 14,
        (Numeric::Float, 32) => 15,
        _ => return None,
    })
}

/// `hsa_ext_image_channel_order_t`.
fn channel_order(format: Format) -> Option<u32> {
    Some(match (format, format.channel_bits().len()) {
        (Format::Bgra8Unorm, _) => 9,
        (Format::Rgba8Srgb, _) => 14,
        (Format::Bgra8Srgb, _) => 15,
        (Format::Depth16Unorm | Format::Depth32Float, _) => 18,
        _ if format.numeric() == Numeric::Srgb => return None,
        (_, 1) => 1,
        (_, 2) => 3,
        (_, 4) => 8,
        _ => return None,
    })
}
