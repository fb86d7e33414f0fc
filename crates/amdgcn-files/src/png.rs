//! PNG files. Their values are taken as they are stored: gamma and colour profiles change nothing.

use std::io::{BufRead, Seek};

use png::{BitDepth, ColorType, Decoder, DecodingError, Encoder, Transformations};

use crate::{Array, Element, Error, Layout};

/// Gives four channels whatever the file has, so that a picture means the same however it was saved.
pub fn decode(file: impl BufRead + Seek) -> Result<Array, Error> {
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info().map_err(unreadable)?;
    let element = if info.bit_depth == BitDepth::Sixteen { Element::U16 } else { Element::U8 };
    let layout = Layout::new(element, vec![info.height.into(), info.width.into(), 4]);
    let mut bytes = vec![0; layout.bytes()?];
    let frame = decoder.read_info().and_then(|mut it| it.next_frame(&mut bytes)).map_err(unreadable)?;
    if frame.color_type == ColorType::GrayscaleAlpha {
        let texels = bytes[..frame.buffer_size()].chunks(2 * element.bytes());
        let pairs = texels.map(|texel| texel.split_at(element.bytes()));
        bytes = pairs.flat_map(|(grey, alpha)| [grey, grey, grey, alpha]).flatten().copied().collect();
    }
    swap_byte_order(element, &mut bytes);
    Ok(Array { layout, bytes })
}

/// One channel is written as grey, and more with alpha. Floats are clamped and rounded to 8 bits.
pub fn encode(array: Array) -> Result<Vec<u8>, Error> {
    let [width, height, channels] = size_of_picture(&array.layout)?;
    let (element, depth) = match array.layout.element() {
        Some(Element::U16) => (Element::U16, BitDepth::Sixteen),
        _ => (Element::U8, BitDepth::Eight),
    };
    let colour = if channels == 1 { ColorType::Grayscale } else { ColorType::Rgba };
    let mut bytes = array.convert_picture(element, colour.samples())?.bytes;
    swap_byte_order(element, &mut bytes);
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&bytes)?;
        writer.finish()
    });
    written.map_err(|cause| Error::new(cause, "write a .npy file"))?;
    Ok(file)
}

/// The width, height and channels, if a PNG can hold such an array.
pub fn size_of_picture(layout: &Layout) -> Result<[u32; 3], Error> {
    let is_colour = layout.element().is_some_and(Element::is_colour);
    match layout.shape[..] {
        [height, width, channels @ 1..=4] if is_colour && height > 0 && width > 0 => {
            Ok([width, height, channels].map(|length| length as u32))
        }
        _ => {
            let help =
                "a PNG is one 2D picture of unorm or float channels; write anything else to a .npy file";
            Err(Error::new(format!("a PNG cannot hold {layout}"), help))
        }
    }
}

/// PNG is big-endian.
fn swap_byte_order(element: Element, bytes: &mut [u8]) {
    if element == Element::U16 {
        bytes.chunks_mut(2).for_each(<[u8]>::reverse);
    }
}

fn unreadable(cause: DecodingError) -> Error {
    let help = "save the picture as a PNG again";
    match cause {
        DecodingError::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
            Error::new("the PNG is cut short", help)
        }
        DecodingError::IoError(cause) => cause.into(),
        _ => Error::new(format!("this is no valid PNG: {}", cause.to_string().trim_end_matches('.')), help),
    }
}
