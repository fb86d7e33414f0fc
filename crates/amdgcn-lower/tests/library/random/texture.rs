//! Texture operations, and bare image instructions.

use amdgcn_lower::image::{Dim, ImageOp};
use amdgcn_lower::shader::Type::{self, *};
use amdgcn_lower::shader::{Builder, Value};
use amdgcn_lower::texture::{Atomic, Channel, Shape, Texture, TextureOp};

use super::host::Host;

/// Each shape with the number of its coordinates. Those that can be sampled come first.
const SHAPES: [(Shape, usize); 10] = {
    use Shape::*;
    [
        (D2, 2),
        (D2Array, 2),
        (Cube, 3),
        (CubeArray, 3),
        (D1, 1),
        (D1Array, 1),
        (D3, 3),
        (D2Multisampled, 2),
        (D2MultisampledArray, 2),
        (Buffer, 1),
    ]
};

pub fn texture(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    let step = host.pick(&["sample", "sample", "gather", "load", "store", "atomic", "query"]);
    let shapes = match step {
        _ if host.errs() => &SHAPES[..],
        "gather" => &SHAPES[..4],
        "sample" | "store" | "atomic" => &SHAPES[..7],
        _ => &SHAPES,
    };
    let (shape, axes) = host.pick(shapes);
    let channels = [(Channel::Uint, U32), (Channel::Sint, I32), (Channel::Float, F32)];
    let (channel, texel) = host.pick(&channels[..if step == "atomic" { 2 } else { 3 }]);
    let kind = 2 * shape as u32 + u32::from(matches!(step, "store" | "atomic")) + 4;
    let texture = match shape {
        Shape::Buffer => Texture::buffer(channel, host.descriptor_of_kind(b, kind)),
        Shape::D2Multisampled => Texture::new(shape, channel, host.descriptor_of_kind(b, kind))
            .fmask(host.descriptor_of_kind(b, kind + 1)),
        Shape::D2MultisampledArray => {
            Texture::new(shape, channel, host.descriptor_of_kind(b, kind)).without_fmask()
        }
        _ => Texture::new(shape, channel, host.descriptor_of_kind(b, kind)),
    };
    let (sampler, ty) = (host.descriptor(b), if matches!(step, "sample" | "gather") { F32 } else { I32 });
    let at = vector(host, b, ty, axes);
    let mut op = match step {
        "sample" => with_level(host, b, texture.sample(sampler, &at), axes),
        "gather" => texture.gather(sampler, &at, host.number(4)),
        "load" => texture.load(&at),
        "store" => texture.store(&at, &vector(host, b, texel, 4)),
        "atomic" => texture.atomic(
            host.pick(&[Atomic::Add, Atomic::Swap, Atomic::Xor]),
            &at,
            &vector(host, b, texel, 1),
        ),
        _ => {
            let queries =
                [texture.size(), texture.layer_count(), texture.level_count(), texture.sample_count()];
            let count = if host.errs() { queries.len() } else { 1 };
            return b.texture(&queries[host.below(count)]);
        }
    };
    if matches!(shape, Shape::D1Array | Shape::D2Array | Shape::CubeArray | Shape::D2MultisampledArray)
        != host.errs()
    {
        op = op.layer(host.value(b, ty));
    }
    if matches!(shape, Shape::D2Multisampled | Shape::D2MultisampledArray) {
        op = op.sample_index(host.value(b, U32));
    }
    if ty == F32
        && !matches!(shape, Shape::Cube | Shape::CubeArray)
        && host.pick(&["offset", "", ""]) == "offset"
    {
        op = op.offset(&vector(host, b, I32, axes));
    }
    if ty == F32 && host.pick(&["residency", "", "", ""]) == "residency" {
        op = op.residency();
    }
    b.texture(&op)
}

fn with_level(host: &mut Host, b: &mut Builder, op: TextureOp<Value>, axes: usize) -> TextureOp<Value> {
    let kinds = ["level", "zero", "gradients", "bias", "min_lod", "implicit"];
    let (count, x) = (if host.has_pixels() { kinds.len() } else { 3 }, host.value(b, F32));
    match host.pick(&kinds[..count]) {
        "level" => op.level(x),
        "zero" => op.level_zero(),
        "gradients" => op.gradients(&vector(host, b, F32, axes), &vector(host, b, F32, axes)),
        "bias" => op.bias(x),
        "min_lod" => op.min_lod(x),
        _ => op,
    }
}

/// So many values, or by mistake another number of them.
fn vector(host: &mut Host, b: &mut Builder, ty: Type, count: usize) -> Vec<Value> {
    let count = if host.errs() { host.below(6) } else { count };
    (0..count).map(|_| host.value(b, ty)).collect()
}

pub fn instruction(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    let steps = [("image_load", 1), ("image_store", 2), ("image_sample", 3)];
    let count = if host.has_pixels() { 3 } else { 2 };
    let (step, kind) = host.pick(&steps[..count]);
    let (image, sampler) = (host.descriptor_of_kind(b, kind), host.descriptor(b));
    match step {
        "image_sample" => {
            let direction = host.several(b, F32);
            let at = b.cube_coordinates(direction);
            b.image(&ImageOp::sample(Dim::Cube, &at), image, Some(sampler), F32)
        }
        "image_store" => {
            let op = ImageOp::store(Dim::D1, &[host.lane], &vector(host, b, F32, 4));
            b.image(&op, image, host.errs().then_some(sampler), F32)
        }
        _ => {
            let op = ImageOp::load(Dim::D2, &vector(host, b, U32, 2));
            b.image(&op, image, None, host.ty(&[F32, U32]))
        }
    }
}
