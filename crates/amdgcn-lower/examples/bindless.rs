//! A bindless sample: each pixel picks its texture and its sampler from a table, by its material.
//!
//! `cargo run --example bindless -- gfx1100` prints the code, which has one waterfall loop over the material's address.

use amdgcn_lower::shader::{Builder, Interpolation, Output, Shader, Stage, Type};
use amdgcn_lower::texture::{Channel, Shape, Texture};
use amdgcn_lower::{Compiler, Error, Target};

/// A material is an image descriptor, a sampler descriptor and padding.
pub const MATERIAL_BYTES: u32 = 64;

pub fn build(target: &Target) -> Result<Shader, Error> {
    let mut b = Builder::new("bindless", Stage::Pixel, target);
    let table = b.user_data(Type::U64);
    let uv = [0, 1].map(|channel| b.interpolate(0, channel, Interpolation::Perspective));
    let material = b.interpolate(0, 2, Interpolation::Perspective);

    let material = b.convert(material, Type::U32);
    let offset = b.mul(material, MATERIAL_BYTES);
    let [image @ .., s0, s1, s2, s3] = b.load_descriptor::<12>(table, offset);
    let (albedo, sampler) = (Texture::new(Shape::D2, Channel::Float, image), [s0, s1, s2, s3]);

    let texel = b.texture(&albedo.sample(sampler, &uv));
    b.finish(&[Output::Color(0, [texel[0], texel[1], texel[2], texel[3]])])
}

fn main() -> Result<(), Error> {
    let target = Target::new(&std::env::args().nth(1).unwrap_or("gfx1100".into()))?;
    let shader = build(&target)?;
    let binary = Compiler::default().compile(&shader)?;
    print!("{}", binary.assembly());
    shader.verify(&binary)
}
