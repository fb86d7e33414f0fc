//! From one VALUE to the descriptor of a buffer, a texture or a sampler.

use amdgcn_lower::descriptor::{Format, Numeric};
use amdgcn_lower::image::Dim;
use amdgcn_lower::run::files::{Memory, Session, Value};
use amdgcn_lower::run::{Buffer, Image};
use amdgcn_wgsl::{Dimension, Error, Resource, Scalar};

/// A multisampled texture gets no FMASK.
pub fn descriptor(resource: &Resource, text: &str, session: &mut Session) -> Result<Vec<u32>, Error> {
    Ok(match (resource, text.parse()?) {
        (&Resource::Buffer { min_bytes, .. }, Value::Memory(memory)) => {
            buffer(&memory, min_bytes, session)?.descriptor().into()
        }
        (&Resource::Sampler { compares }, Value::Sampler(sampler))
            if sampler.compare.is_some() == compares =>
        {
            sampler.descriptor(session.device.target())?.0.into()
        }
        (
            &Resource::Texture { dimension, is_array, is_multisampled, is_depth, channel },
            Value::Memory(memory),
        ) => {
            let format = is_depth.then_some(Format::Depth32Float);
            let image = session.image(&memory, dim(dimension, is_array, is_multisampled), format)?;
            if dimension == Dimension::Cube && !is_array && image.shape().layers != 6 {
                return Err(Error::new(format!(
                    "a cube has 6 layers, and `{memory}` has {}",
                    image.shape().layers
                )));
            }
            check_channels(&memory, &image, channel)?;
            image.descriptor().into()
        }
        (Resource::StorageTexture { dimension, is_array, format, .. }, Value::Memory(memory)) => {
            let format = storage_format(format)?;
            session
                .image(&memory, dim(*dimension, *is_array, false), Some(format))?
                .storage_descriptor()
                .into()
        }
        _ => {
            let values = match resource {
                Resource::Sampler { compares: false } => "sampler:WORD,... without compare=",
                Resource::Sampler { compares: true } => "sampler:WORD,... with a word such as compare=less",
                _ => "in:FILE, out:FILE:SHAPE[:TYPE] or inout:FROM:TO",
            };
            return Err(Error::new(format!("it cannot take `{}`", text.escape_debug()))
                .note(format!("give {values}")));
        }
    })
}

pub fn buffer(memory: &Memory, min_bytes: u32, session: &mut Session) -> Result<Buffer, Error> {
    let buffer = session.buffer(memory)?;
    if buffer.size() < min_bytes.into() {
        return Err(Error::new(format!(
            "`{memory}` has {} bytes, and the type needs {min_bytes}",
            buffer.size()
        )));
    }
    Ok(buffer)
}

/// The hardware would take the bits of one kind of number for another.
pub fn check_channels(memory: &Memory, image: &Image, wanted: Scalar) -> Result<(), Error> {
    let found = match image.shape().format.numeric() {
        Numeric::Uint => Scalar::Uint,
        Numeric::Sint => Scalar::Sint,
        _ => Scalar::Float,
    };
    if found == wanted {
        return Ok(());
    }
    let types = match wanted {
        Scalar::Float => "float32, float16 or unorm8 (uint8)",
        Scalar::Sint => "int32",
        Scalar::Uint => "uint32",
    };
    let error = Error::new(format!("the texels of `{memory}` are {}, not {}", spell(found), spell(wanted)));
    Err(error.note(format!("give {types}")))
}

/// As in WGSL, as far as the layout knows it.
pub fn describe(resource: &Resource) -> String {
    let shape = |dimension, is_array| {
        let dimension = match dimension {
            Dimension::D1 => "1d",
            Dimension::D2 => "2d",
            Dimension::D3 => "3d",
            Dimension::Cube => "cube",
        };
        format!("{dimension}{}", if is_array { "_array" } else { "" })
    };
    match *resource {
        Resource::Buffer { is_writable, min_bytes } => {
            format!("{}buffer of at least {min_bytes} bytes", if is_writable { "read_write " } else { "" })
        }
        Resource::Sampler { compares } => if compares { "sampler_comparison" } else { "sampler" }.into(),
        Resource::Texture { dimension, is_array, is_multisampled, is_depth, channel } => {
            let shape = format!(
                "{}{}",
                if is_multisampled { "multisampled_" } else { "" },
                shape(dimension, is_array)
            );
            if is_depth {
                format!("texture_depth_{shape}")
            } else {
                format!("texture_{shape}<{}>", spell(channel))
            }
        }
        Resource::StorageTexture { dimension, is_array, ref format, .. } => {
            format!("texture_storage_{}<{format}>", shape(dimension, is_array))
        }
    }
}

pub fn spell(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Float => "f32",
        Scalar::Sint => "i32",
        Scalar::Uint => "u32",
    }
}

fn dim(dimension: Dimension, is_array: bool, is_multisampled: bool) -> Dim {
    match (dimension, is_array, is_multisampled) {
        (Dimension::D1, false, _) => Dim::D1,
        (Dimension::D1, true, _) => Dim::D1Array,
        (Dimension::D2, false, false) => Dim::D2,
        (Dimension::D2, true, false) => Dim::D2Array,
        (Dimension::D2, false, true) => Dim::D2Msaa,
        (Dimension::D2, true, true) => Dim::D2ArrayMsaa,
        (Dimension::D3, ..) => Dim::D3,
        (Dimension::Cube, ..) => Dim::Cube,
    }
}

/// The library names its formats as WebGPU does, but for capitals.
fn storage_format(name: &str) -> Result<Format, Error> {
    match name {
        // Files have red first, and the shader cannot tell.
        "bgra8unorm" => Ok(Format::Rgba8Unorm),
        "rg11b10ufloat" => Ok(Format::Rg11b10Float),
        "r64uint" => Ok(Format::Rg32Uint),
        _ => (Format::ALL.iter().copied().find(|format| format!("{format:?}").eq_ignore_ascii_case(name)))
            .ok_or_else(|| Error::new(format!("the device has no format {name}"))),
    }
}
