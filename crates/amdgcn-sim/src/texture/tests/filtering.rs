//! Samples and gathers against the model.

use amdgcn_isa::descriptor::{ImageField, SamplerField};
use amdgcn_isa::image::{BaseOp, Level, Sampling};
use proptest::prelude::*;
use proptest::sample::select;

use super::bench::{Bench, CHIPS, Call, RGBA32_FLOAT};
use super::model::Picture;
use crate::math::{Float, Format, cube};
use crate::world::Dim;

const MODES: [u32; 6] = [0, 1, 2, 3, 6, 7];
const FLAT: [Dim; 5] = [Dim::D1, Dim::D2, Dim::D3, Dim::D1Array, Dim::D2Array];

fn pictures(dims: &'static [Dim]) -> impl Strategy<Value = Picture> {
    (select(dims), [1..12u32, 1..12u32, 1..5u32], 1..5u32).prop_map(|(dim, [width, height, last], levels)| {
        let height = if dim.derivatives() > 1 { height } else { 1 };
        let last = if dim.is_layered() || dim == Dim::D3 { last } else { 1 };
        Picture { dim, size: [width, height, last], levels: levels.min(width.max(height).ilog2() + 1) }
    })
}

fn packed(offset: [i32; 3]) -> Option<u32> {
    Some((0..3).map(|axis| (offset[axis] as u32 & 0x3f) << (8 * axis)).sum())
}

/// A point at a fraction of a texel, in the last layer, and the index of that texel.
fn inside(picture: &Picture, mut index: [i32; 3], fraction: f32, level: u32) -> ([f32; 3], [i32; 3]) {
    let mut point =
        [0, 1, 2].map(|axis| (index[axis] as f32 + fraction) / picture.extent(level)[axis] as f32);
    if picture.dim.derivatives() == 1 {
        index[1] = 0;
    }
    if picture.dim != Dim::D3 {
        index[2] = picture.size[2] as i32 - 1;
        point[2] = index[2] as f32;
    }
    (point, index)
}

fn shifted(picture: &Picture, index: [i32; 3], offset: [i32; 3]) -> [i32; 3] {
    [0, 1, 2].map(|axis| index[axis] + if axis < picture.dim.derivatives() { offset[axis] } else { 0 })
}

/// The address of a direction, as a shader works it out.
fn cube_address(direction: [f32; 3]) -> [f32; 3] {
    let [x, y, z] = direction.map(|part| part.to_bits().into());
    let parts = cube(Float::new(Format::Single), x, y, z);
    let [s, t, major, face] =
        [parts.sc, parts.tc, parts.ma, parts.id].map(|bits| f32::from_bits(bits as u32));
    [s / major.abs() + 1.5, t / major.abs() + 1.5, face]
}

/// An image whose levels hold their own numbers, so that a sample shows its LOD.
fn ramp(chip: &str, dim: Dim, size: [u32; 3]) -> Bench {
    let mut bench = Bench::new(chip, dim, RGBA32_FLOAT, size, 4);
    for (position, level) in (Picture { dim, size, levels: 4 }).positions() {
        bench.store(position, level, [(level as f32).to_bits(); 4]);
    }
    bench.set_sampler(SamplerField::MipFilter, 2);
    bench
}

proptest! {
    #[test]
    fn no_texel_overwrites_another(chip in select(&CHIPS[..]), picture in pictures(&FLAT)) {
        let bench = picture.upload(chip);
        for (position, level) in picture.positions() {
            prop_assert_eq!(bench.load(position, level), picture.texel(position, level).map(f32::to_bits));
        }
    }

    #[test]
    fn the_nearest_filter_finds_the_texel(
        chip in select(&CHIPS[..]), picture in pictures(&FLAT), mode in select(&MODES[..]),
        index in [-30..30, -30..30, -9..9], offset in [-32..32, -32..32, -32..32],
        fraction in 0.01..0.99f32, lod in -1.0..5.0f32,
    ) {
        prop_assume!((lod.abs().fract() - 0.5).abs() > 0.01);
        let mut bench = picture.upload(chip);
        bench.set_wrap(mode);
        let level = (lod.round() as u32).min(picture.levels - 1);
        let (point, index) = inside(&picture, index, fraction, level);
        let call = Call::sample(Level::Explicit, &bench.address(point));
        let found = bench.floats(&Call { offset: packed(offset), last: Some(lod.to_bits()), ..call });
        prop_assert_eq!(found, picture.wrapped(shifted(&picture, index, offset), level, mode));
    }

    /// Each blended axis, and the level, may be off by half a step of the weights.
    #[test]
    fn the_linear_filters_are_within_the_weights_rounding(
        chip in select(&CHIPS[..]), picture in pictures(&FLAT), mode in select(&MODES[..]),
        mut point in [-2.0..3.0f32, -2.0..3.0f32, -2.0..3.0f32], offset in [-8..8, -8..8, -8..8],
        lod in -1.0..4.0f32,
    ) {
        let mut bench = picture.upload(chip);
        bench.set_wrap(mode);
        bench.set_linear();
        bench.set_sampler(SamplerField::MipFilter, 2);
        let call = Call::sample(Level::Explicit, &bench.address(point));
        let found = bench.floats(&Call { offset: packed(offset), last: Some(lod.to_bits()), ..call });

        if picture.dim != Dim::D3 {
            point[2] = point[2].round_ties_even().clamp(0.0, picture.size[2] as f32 - 1.0);
        }
        let lod = f64::from(lod).clamp(0.0, f64::from(picture.levels - 1));
        let [fine, coarse] = [lod.floor(), lod.ceil()].map(|level| picture.linear(point, offset, level as u32, mode));
        let tolerance = (picture.dim.derivatives() + 1) as f64 / 512.0 + 1e-6;
        for channel in 0..4 {
            let expected = fine[channel] + lod.fract() * (coarse[channel] - fine[channel]);
            prop_assert!((f64::from(found[channel]) - expected).abs() <= tolerance, "{found:?}, {expected}");
        }
    }

    #[test]
    fn a_gather_gives_the_four_texels_or_their_comparisons(
        chip in select(&CHIPS[..]), picture in pictures(&[Dim::D2, Dim::D2Array]), mode in select(&MODES[..]),
        index in [-30..30, -30..30, 0..1], offset in [-32..32, -32..32, 0..1], fraction in 0.51..1.49f32,
        channel in 0..4usize, function in 0..8usize, reference in 0.0..1.0f32,
    ) {
        let mut bench = picture.upload(chip);
        bench.set_wrap(mode);
        let (point, index) = inside(&picture, index, fraction, 0);
        let [x, y, z] = shifted(&picture, index, offset);
        let texels = [[x, y + 1], [x + 1, y + 1], [x + 1, y], [x, y]].map(|[x, y]| picture.wrapped([x, y, z], 0, mode));
        let call = Call { offset: packed(offset), dmask: 1 << channel, ..Call::gather(&bench.address(point)) };
        prop_assert_eq!(bench.floats(&call), texels.map(|texel| texel[channel]));

        bench.set_sampler(SamplerField::DepthCompareFunc, function as u32);
        let passes = |a: f32, b: f32| [false, a < b, a == b, a <= b, a > b, a != b, a >= b, true][function];
        let found = bench.floats(&Call { compare: Some(reference.to_bits()), dmask: 1, ..call });
        prop_assert_eq!(found, texels.map(|texel| f32::from(passes(reference, texel[0]))));
    }

    /// Just before an edge or a corner and just after it, a wrong neighbour would show as a jump.
    #[test]
    fn a_cube_has_no_seams(
        chip in select(&CHIPS[..]), size in 1..7u32, along in prop_oneof![-1.0..1.0f32, Just(1.0f32), Just(-1.0f32)],
        signs in [select(&[-1.0f32, 1.0][..]), select(&[-1.0f32, 1.0][..])], turn in 0..3usize,
    ) {
        let mut bench = Picture { dim: Dim::Cube, size: [size, size, 6], levels: 1 }.upload(chip);
        bench.set_linear();
        let [before, after] = [0.9999, 1.0001].map(|step| {
            let mut direction = [signs[0], signs[1] * step, along * 0.9998];
            direction.rotate_left(turn);
            bench.floats(&Call::sample(Level::Zero, &cube_address(direction)))
        });
        prop_assert!((0..4).all(|channel| (before[channel] - after[channel]).abs() < 0.01), "{before:?}, {after:?}");
    }

    #[test]
    fn the_lod_follows_the_longer_derivative(
        chip in select(&CHIPS[..]), lod in 0.0..3.0f32, angle in 0.0..7.0f32, ratio in 0.0..1.0f32,
        bias in -1.0..1.0f32,
    ) {
        let bench = ramp(chip, Dim::D2, [16, 8, 1]);
        let (sin, cos) = angle.sin_cos();
        let gradients = [[cos, sin], [-sin * ratio, cos * ratio]]
            .map(|[x, y]| [x * lod.exp2() / 16.0, y * lod.exp2() / 8.0, 0.0]);
        let given = bench.floats(&Call { gradients, ..Call::sample(Level::Derivatives, &[0.5, 0.5]) });
        prop_assert!((given[0] - lod).abs() < 1.0 / 256.0, "{given:?}");

        let neighbours = gradients.map(|[x, y, _]| vec![0.5 + x, 0.5 + y]);
        let call = Call { neighbours, bias: Some(bias.to_bits()), ..Call::sample(Level::Bias, &[0.5, 0.5]) };
        let implicit = bench.floats(&call);
        prop_assert!((implicit[0] - (lod + bias).clamp(0.0, 3.0)).abs() < 2.0 / 256.0, "{implicit:?}");
    }
}

#[test]
fn weights_have_eight_bits_and_ties_go_to_even() {
    let mut bench = Bench::new("gfx1100", Dim::D1, RGBA32_FLOAT, [2, 1, 1], 1);
    bench.store([1, 0, 0], 0, [256f32.to_bits(); 4]);
    bench.set_linear();
    let weight = |steps: f32| bench.floats(&Call::sample(Level::Zero, &[0.25 + steps / 512.0]))[0];
    assert_eq!([0.4, 0.5, 0.6, 1.5, 2.5, 255.6].map(weight), [0.0, 0.0, 1.0, 2.0, 2.0, 256.0]);
}

#[test]
fn the_nearest_filter_rounds_to_eight_bits_first_unless_it_truncates() {
    let picture = Picture { dim: Dim::D1Array, size: [4, 1, 4], levels: 1 };
    let mut bench = picture.upload("gfx1030");
    let call = Call::sample(Level::Zero, &[0.4999, 1.5]);
    assert_eq!(bench.floats(&call), picture.texel([2, 0, 2], 0));
    bench.set_sampler(SamplerField::TruncCoord, 1);
    assert_eq!(bench.floats(&call), picture.texel([1, 0, 1], 0));
}

#[test]
fn the_lod_is_clamped_by_the_sampler_the_instruction_and_the_view() {
    for chip in CHIPS {
        let mut bench = ramp(chip, Dim::D2, [8, 8, 1]);
        let neighbours = [vec![0.25, 0.0], vec![]];
        let form = Sampling { clamp: true, ..Sampling::default() };
        let mut call = Call { neighbours, last: Some(0), ..Call::at(BaseOp::Sample(form), &[0.0, 0.0]) };
        assert_eq!(bench.floats(&call)[0], 1.0);
        bench.set_sampler(SamplerField::LodBias, -64i32 as u32);
        assert_eq!(bench.floats(&call)[0], 0.75);
        bench.set_sampler(SamplerField::MinLod, 384);
        assert_eq!(bench.floats(&call)[0], 1.5);
        call.last = Some(2.5f32.to_bits());
        assert_eq!(bench.floats(&call)[0], 2.5);
        bench.set_sampler(SamplerField::MaxLod, 512);
        assert_eq!(bench.floats(&call)[0], 2.0);
        bench.set(ImageField::MinLod, 576);
        assert_eq!(bench.floats(&call)[0], 2.25);
        assert_eq!(bench.floats(&Call { base: BaseOp::GetLod, last: None, ..call })[..2], [2.25, 0.75]);
    }
}

#[test]
fn a_quad_that_spans_two_faces_keeps_its_lod() {
    let bench = ramp("gfx1030", Dim::Cube, [8, 8, 6]);
    let neighbours = [cube_address([1.25, 0.0, 1.0]).into(), vec![]];
    let call = Call { neighbours, ..Call::sample(Level::Implicit, &cube_address([0.75, 0.0, 1.0])) };
    assert_eq!(bench.floats(&call)[0], 1.0);
}

#[test]
fn reductions_and_borders() {
    let picture = Picture { dim: Dim::D1, size: [2, 1, 1], levels: 1 };
    let mut bench = picture.upload("gfx900");
    bench.set_wrap(6);
    for (colour, expected) in [[0.0; 4], [0.0, 0.0, 0.0, 1.0], [1.0; 4]].into_iter().enumerate() {
        bench.set_sampler(SamplerField::BorderColorType, colour as u32);
        assert_eq!(bench.floats(&Call::sample(Level::Zero, &[f32::INFINITY])), expected);
    }
    bench.set_linear();
    let [left, right] = [0, 1].map(|x| picture.texel([x, 0, 0], 0)[0]);
    for (reduction, expected) in [(1, left.min(right)), (2, left.max(right))] {
        bench.set_sampler(SamplerField::FilterMode, reduction);
        assert_eq!(bench.floats(&Call::sample(Level::Zero, &[0.3]))[0], expected);
    }
}
