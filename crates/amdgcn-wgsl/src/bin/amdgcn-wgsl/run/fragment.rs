//! The inputs and the targets of a fragment entry point.

use amdgcn_lower::descriptor::Format;
use amdgcn_lower::image::Dim;
use amdgcn_lower::run::files::Session;
use amdgcn_lower::run::{Attribute, Image};
use amdgcn_wgsl::{Error, Layout, Location, Scalar};

use super::args::Args;
use super::resource::{check_channels, spell};

/// `given` has the text of each `--location`. The primitive's index is 0.
pub fn attributes(layout: &Layout, given: &[(u32, String)]) -> Result<Vec<Attribute>, Error> {
    let is_input = |location| layout.inputs.iter().any(|input| input.location == location);
    if let Some((location, _)) = given.iter().find(|(location, _)| !is_input(*location)) {
        return Err(Error::new(format!("the entry point has no input at @location({location})")));
    }
    let last = layout.primitive_index.or(layout.inputs.last().map(|input| input.location));
    let mut attributes = vec![Attribute::constant([0.0; 4]); last.map_or(0, |last| last as usize + 1)];
    for input @ &Location { location, channel, components, .. } in &layout.inputs {
        let attribute = match given.iter().rfind(|(each, _)| *each == location) {
            Some((_, numbers)) => constant(input, numbers),
            None => (location == 0 && channel == Scalar::Float).then_some(Attribute::UV),
        };
        attributes[location as usize] = attribute.ok_or_else(|| {
            let example = vec!["1"; components.into()].join(",");
            Error::new(format!("the input @location({location}) needs {components} of {}", spell(channel)))
                .note(format!("give them as in --location {location}={example}"))
        })?;
    }
    Ok(attributes)
}

/// An attribute holds an integer's bits.
fn constant(input: &Location, numbers: &str) -> Option<Attribute> {
    let parse = |word: &str| match input.channel {
        Scalar::Float => word.parse().ok(),
        Scalar::Sint => word.parse().ok().map(|number: i32| f32::from_bits(number.cast_unsigned())),
        Scalar::Uint => word.parse().ok().map(f32::from_bits),
    };
    let channels = numbers.split(',').map(str::trim).map(parse).collect::<Option<Vec<f32>>>()?;
    let padded = std::array::from_fn(|index| channels.get(index).copied().unwrap_or(0.0));
    (channels.len() == usize::from(input.components)).then(|| Attribute::constant(padded))
}

/// The colours in order, and then the depth. An output without a target is dropped.
pub fn targets(layout: &Layout, args: &Args, session: &mut Session) -> Result<Vec<Image>, Error> {
    let mut images = Vec::new();
    for (location, target) in (0..).zip(&args.targets) {
        let image = session.image(target, Dim::D2, None)?;
        if let Some(output) = layout.outputs.iter().find(|output| output.location == location) {
            check_channels(target, &image, output.channel)
                .map_err(|error| error.about(format!("the target of @location({location})")))?;
        }
        images.push(image);
    }
    if let Some(depth) = &args.depth {
        images.push(session.image(depth, Dim::D2, Some(Format::Depth32Float))?);
    }
    Ok(images)
}
