//! Between arrays and images: the dtype and the last axis give the format, and the other axes the size.

use amdgcn_driver::{Diagnostic, error};
use amdgcn_files::{Element, Layout};

use crate::descriptor::{Format, Image, Numeric};
use crate::image::Dim;

/// The formats that arrays of 1, 2 and 4 channels get, unless the program declares one.
const FORMATS: [[Format; 3]; 8] = [
    [Format::R8Unorm, Format::Rg8Unorm, Format::Rgba8Unorm],
    [Format::R8Snorm, Format::Rg8Snorm, Format::Rgba8Snorm],
    [Format::R16Unorm, Format::Rg16Unorm, Format::Rgba16Unorm],
    [Format::R16Snorm, Format::Rg16Snorm, Format::Rgba16Snorm],
    [Format::R32Uint, Format::Rg32Uint, Format::Rgba32Uint],
    [Format::R32Sint, Format::Rg32Sint, Format::Rgba32Sint],
    [Format::R16Float, Format::Rg16Float, Format::Rgba16Float],
    [Format::R32Float, Format::Rg32Float, Format::Rgba32Float],
];

/// The elements and channels of an array that holds a format. A packed texel is one unsigned integer.
pub(super) fn storage(format: Format) -> (Element, usize) {
    let bits = format.channel_bits();
    let element = match (format.numeric(), bits[0]) {
        (Numeric::Snorm | Numeric::Sint, 8) => Element::I8,
        (_, 8) => Element::U8,
        (Numeric::Snorm | Numeric::Sint, 16) => Element::I16,
        (Numeric::Float, 16) => Element::F16,
        (_, 16) => Element::U16,
        (Numeric::Sint, 32) => Element::I32,
        (Numeric::Float, 32) => Element::F32,
        (_, 32) => Element::U32,
        _ => return (if format.bytes() == 2 { Element::U16 } else { Element::U32 }, 1),
    };
    (element, bits.len())
}

/// The image of one level that holds such an array.
pub(super) fn image_of(layout: &Layout, dim: Dim, declared: Option<Format>) -> Result<Image, Diagnostic> {
    let axes = axes(dim);
    let misfit = || {
        let cause = format!("the image needs the shape ({}, channels), but is {layout}", axes.join(", "));
        error(cause, "keep an axis for the channels, even for one; a PNG is a 2D image")
    };
    let (&channels, lengths) =
        layout.shape.split_last().filter(|it| it.1.len() == axes.len()).ok_or_else(misfit)?;
    let length = |name| {
        let found = axes.iter().zip(lengths).find(|(axis, _)| **axis == name);
        found.map_or(1, |(_, &length)| u32::try_from(length).unwrap_or(u32::MAX))
    };
    let format = format_of(layout, channels as usize, declared)?;
    let mut image = Image::new(dim, format, ["width", "height", "depth"].map(length));
    (image.layers, image.samples) = (length("layers"), length("samples"));
    Ok(image)
}

/// The array that holds one level of an image.
pub(super) fn layout_of(image: &Image, level: u32) -> Layout {
    let [width, height, depth] = image.size.map(|size| size.checked_shr(level).unwrap_or(0).max(1));
    let length = |axis: &&str| match *axis {
        "width" => width,
        "height" => height,
        "depth" => depth,
        "samples" => image.samples,
        _ => image.layers,
    };
    let (element, channels) = storage(image.format);
    Layout::new(element, axes(image.dim).iter().map(length).chain([channels as u32]).map(u64::from).collect())
}

/// Those before the channels.
fn axes(dim: Dim) -> &'static [&'static str] {
    match dim {
        Dim::D1 => &["width"],
        Dim::D1Array => &["layers", "width"],
        Dim::D2 => &["height", "width"],
        Dim::D2Array | Dim::Cube => &["layers", "height", "width"],
        Dim::D3 => &["depth", "height", "width"],
        Dim::D2Msaa => &["samples", "height", "width"],
        Dim::D2ArrayMsaa => &["layers", "samples", "height", "width"],
    }
}

fn format_of(layout: &Layout, channels: usize, declared: Option<Format>) -> Result<Format, Diagnostic> {
    let holds =
        |format: &Format| layout.element().map(|element| (element, channels)) == Some(storage(*format));
    if let Some(format) = declared {
        let (element, channels) = storage(format);
        let help = format!("give {element}, with a last axis of {channels}");
        return Some(format)
            .filter(holds)
            .ok_or_else(|| error(format!("the image is declared as {format:?}, but is {layout}"), help));
    }
    FORMATS.into_iter().flatten().find(holds).ok_or_else(|| {
        let help = match layout.element() {
            Some(_) => "an image has 1, 2 or 4 channels; add alpha to red, green and blue",
            None => "convert it with astype to float32, float16, or an integer type of at most 32 bits",
        };
        error(format!("no image format holds {layout}"), help)
    })
}
