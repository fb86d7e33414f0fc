//! The builder's examples, on each generation.

#![allow(dead_code, reason = "the examples have a `main`")]

#[path = "../../examples/height_map.rs"]
mod height_map;
#[path = "../../examples/subgroup_downsample.rs"]
mod subgroup_downsample;
#[path = "../../examples/tiled_blur.rs"]
mod tiled_blur;

use amdgcn_lower::descriptor::{Format, Image};
use amdgcn_lower::image::Dim;
use amdgcn_lower::run::{Device, Settings};
use amdgcn_lower::shader::Shader;
use amdgcn_lower::{Compiler, Error, Function, Target};

use crate::targets;

#[test]
fn the_examples_verify() {
    for target in targets() {
        for build in [tiled_blur::build, height_map::build, subgroup_downsample::build] {
            let shader = build(&target).unwrap();
            let binary = Compiler::default().compile(&shader).unwrap();
            shader.verify(&binary).unwrap_or_else(|error| panic!("{}: {error}", target.chip()));
        }
    }
}

const SIZE: [u32; 2] = [40, 24];

fn texel(x: u32, y: u32, channel: u32) -> f32 {
    ((x * 7 + y * 13 + channel * 29) * (x + y + 1) % 64) as f32
}

/// Runs a shader on an image of [`texel`]s and on blank ones that are so many times smaller, and gives those.
fn run(
    shader: &Function,
    target: &Target,
    seed: u64,
    side: u32,
    scales: &[u32],
) -> Result<Vec<Vec<f32>>, Error> {
    let mut settings = Settings::default();
    settings.seed = seed;
    let mut device = Device::with_settings(target, settings);
    let shape = |scale| Image::new(Dim::D2, Format::Rgba32Float, [SIZE[0] / scale, SIZE[1] / scale, 1]);
    let source = device.image(&shape(1), &[&picture(1, texel)])?;
    let results: Vec<_> =
        scales.iter().map(|&scale| device.blank_image(&shape(scale))).collect::<Result<_, _>>()?;
    let descriptors: Vec<_> =
        [&source].into_iter().chain(&results).flat_map(|image| image.descriptor()).collect();
    let table = device.buffer(&descriptors)?.address();
    device.dispatch(
        shader,
        &[table as u32, (table >> 32) as u32],
        [SIZE[0].div_ceil(side), SIZE[1].div_ceil(side), 1],
    )?;
    Ok(results.iter().map(|image| device.read_image(image, 0)).collect())
}

fn picture(scale: u32, texel: impl Fn(u32, u32, u32) -> f32) -> Vec<f32> {
    let width = SIZE[0] / scale;
    (0..4 * width * (SIZE[1] / scale)).map(|at| texel(at / 4 % width, at / 4 / width, at % 4)).collect()
}

fn compile(shader: Result<Shader, Error>) -> Function {
    Compiler::default().compile(&shader.unwrap()).unwrap().functions()[0].clone()
}

fn blurs(shader: &Function, target: &Target, seed: u64) -> bool {
    let neighbour = |place: u32, step: u32, axis: usize| (place + step).clamp(1, SIZE[axis]) - 1;
    let mean = |x, y, channel| {
        (0..9).map(|tap| texel(neighbour(x, tap % 3, 0), neighbour(y, tap / 3, 1), channel)).sum::<f32>()
            / 9.0
    };
    let agrees = |found: &[f32]| {
        found.iter().zip(picture(1, mean)).all(|(found, expected)| (found - expected).abs() < 1e-3)
    };
    run(shader, target, seed, 16, &[1]).is_ok_and(|results| agrees(&results[0]))
}

#[test]
fn the_blur_averages_nine_texels_in_any_order_of_its_waves() {
    for target in targets() {
        let shader = compile(tiled_blur::build(&target));
        assert!((0..3).all(|seed| blurs(&shader, &target, seed)), "{}", target.chip());
    }
}

#[test]
fn the_blur_is_wrong_without_its_barrier() {
    const S_BARRIER: u32 = 0xbf8a_0000;
    const S_NOP: u32 = 0xbf80_0000;
    for target in ["gfx803", "gfx1030"].map(crate::target) {
        let mut shader = compile(tiled_blur::build(&target));
        let barrier = shader.code.chunks_mut(4).find(|word| **word == S_BARRIER.to_le_bytes()).unwrap();
        barrier.copy_from_slice(&S_NOP.to_le_bytes());
        assert!(!(0..3).all(|seed| blurs(&shader, &target, seed)), "{}", target.chip());
    }
}

#[test]
fn the_downsample_averages_squares() {
    let level = |side: u32| {
        let sum = |x: u32, y: u32, channel| {
            (0..side * side).map(|at| texel(x * side + at % side, y * side + at / side, channel)).sum::<f32>()
        };
        picture(side, |x, y, channel| sum(x, y, channel) / (side * side) as f32)
    };
    for target in targets() {
        let found = run(&compile(subgroup_downsample::build(&target)), &target, 0, 8, &[2, 4]).unwrap();
        assert_eq!(found, [level(2), level(4)], "{}", target.chip());
    }
}
