//! Samples and LOD queries.

use amdgcn_lower::Compiler;
use amdgcn_lower::descriptor::{AddressMode, Compare, Format, Image};
use amdgcn_lower::image::Dim;
use amdgcn_lower::run::Attribute;
use amdgcn_lower::shader::{Builder, Interpolation, Output, Stage};
use amdgcn_lower::texture::{Channel, Shape, Texture};

use crate::rig::{DIRECTIONS, Rig, image, linear, on_cube};

#[test]
fn a_layer_is_rounded_to_even_and_clamped() {
    let layers = [(0.6, 1.0), (1.5, 2.0), (2.5, 2.0), (-3.0, 0.0), (9.0, 3.0)];
    for mut rig in Rig::all(Shape::D2Array, image(Shape::D2Array, [4, 4, 1], 4, 1)) {
        let cases = layers.map(|(layer, chosen)| ([0.3, 0.8, layer], [1.0, 3.0, chosen, 0.0]));
        rig.check(&cases, |it| {
            it.texture.sample(it.sampler, &it.floats[..2]).layer(it.floats[2]).level_zero()
        });
    }
}

#[test]
fn a_direction_and_a_layer_choose_a_texel_of_a_cube() {
    let case = |[x, y, z]: [f32; 3], (layer, chosen): (f32, u32)| {
        let (face, place) = on_cube([x, y, z].map(f64::from));
        let [s, t] = place.map(|part| (16.0 * part - 0.5) as f32);
        ([x, y, z, layer], [s, t, (6 * chosen + face) as f32, 0.0])
    };
    for mut rig in Rig::all(Shape::Cube, image(Shape::Cube, [16, 16, 1], 6, 1)) {
        rig.sample_with(linear());
        let cases = DIRECTIONS.map(|direction| case(direction, (0.0, 0)));
        rig.check(&cases, |it| it.texture.sample(it.sampler, &it.floats[..3]).level_zero());
    }
    let layers = [(-2.0, 0), (0.4, 0), (0.6, 1), (1.5, 2), (7.0, 2)];
    let cases: Vec<_> =
        DIRECTIONS.iter().flat_map(|&direction| layers.map(|layer| case(direction, layer))).collect();
    for mut rig in Rig::all(Shape::CubeArray, image(Shape::CubeArray, [16, 16, 1], 18, 1)) {
        rig.sample_with(linear());
        rig.check(&cases, |it| {
            it.texture.sample(it.sampler, &it.floats[..3]).layer(it.floats[3]).level_zero()
        });
    }
}

#[test]
fn the_gradients_of_a_direction_give_the_level_of_its_face() {
    const SIDE: u32 = 32;
    let texels_moved = |direction: [f32; 3], gradient: [f32; 3]| {
        let at = |step: f64| {
            on_cube([0, 1, 2].map(|axis| f64::from(direction[axis]) + step * f64::from(gradient[axis]))).1
        };
        let ([s0, t0], [s1, t1]) = (at(0.0), at(1e-6));
        (s1 - s0).hypot(t1 - t0) * 1e6 * f64::from(SIDE)
    };
    let (mut rows, mut levels) = (Vec::new(), Vec::new());
    for direction in DIRECTIONS {
        for gradient in [[0.5, 0.2, -0.1], [-0.1, 0.4, 0.3], [0.2, -0.3, 0.45]] {
            // The longer one decides, and each takes its turn.
            for pair in [[gradient, [0.0; 3]], [[0.0; 3], gradient]] {
                rows.push(<[f32; 9]>::try_from([direction, pair[0], pair[1]].as_flattened()).unwrap());
                levels.push(texels_moved(direction, gradient).log2().clamp(0.0, 5.0) as f32);
            }
        }
    }
    for mut rig in Rig::all(Shape::Cube, image(Shape::Cube, [SIDE, SIDE, 1], 6, 6)) {
        rig.sample_with(linear());
        let found = rig.run(&rows, |it| {
            it.texture.sample(it.sampler, &it.floats[..3]).gradients(&it.floats[3..6], &it.floats[6..])
        });
        for ((row, texel), level) in rows.iter().zip(found).zip(&levels) {
            assert!((texel[3] - level).abs() < 0.02, "{} {row:?}: level {}, not {level}", rig.chip, texel[3]);
        }
    }
}

#[test]
fn a_line_of_texels_has_no_border_above_or_below() {
    let mut sampler = linear();
    sampler.address = [AddressMode::ClampToBorder; 3];
    for mut rig in Rig::all(Shape::D1, image(Shape::D1, [16, 1, 1], 1, 3)) {
        rig.sample_with(sampler);
        rig.check(&[([0.25, 1.0], [1.5, 0.0, 0.0, 1.0])], |it| {
            it.texture.sample(it.sampler, &it.floats[..1]).level(it.floats[1])
        });
    }
    for mut rig in Rig::all(Shape::D1Array, image(Shape::D1Array, [16, 1, 1], 3, 3)) {
        rig.sample_with(sampler);
        let cases =
            [([0.5, 2.0, 0.25, 0.0], [1.5, 0.0, 2.0, 2.0]), ([0.5, 1.0, 0.0, 0.125], [3.5, 0.0, 1.0, 1.0])];
        rig.check(&cases, |it| {
            let [x, layer, horizontal, vertical] = it.floats;
            it.texture.sample(it.sampler, &[x]).layer(layer).gradients(&[horizontal], &[vertical])
        });
    }
}

#[test]
fn an_offset_moves_each_axis_by_itself() {
    let cases = [
        ([0.55, 0.55, 0.55, -3.0, 2.0, -1.0], [1.0, 6.0, 3.0, 0.0]),
        ([0.55, 0.55, 0.55, 1.0, -4.0, 3.0], [5.0, 0.0, 7.0, 0.0]),
    ];
    for mut rig in Rig::all(Shape::D3, image(Shape::D3, [8; 3], 1, 1)) {
        rig.check(&cases, |it| {
            it.texture.sample(it.sampler, &it.floats[..3]).offset(&it.ints[3..]).level_zero()
        });
    }
}

#[test]
fn a_least_level_bounds_that_of_the_gradients() {
    for mut rig in Rig::all(Shape::D2, image(Shape::D2, [16, 16, 1], 1, 5)) {
        let cases =
            [([0.6, 0.125, 0.0, 0.0], [4.0, 4.0, 0.0, 1.0]), ([0.6, 0.125, 0.0, 3.0], [1.0, 1.0, 0.0, 3.0])];
        rig.check(&cases, |it| {
            let [at, step, zero, least] = it.floats;
            it.texture.sample(it.sampler, &[at; 2]).gradients(&[step, zero], &[zero, step]).min_lod(least)
        });
    }
}

#[test]
fn a_comparison_gives_the_share_of_the_texels_that_pass() {
    let (mut depths, mut sampler) = (image(Shape::D2Array, [4, 4, 1], 2, 1), linear());
    (depths.format, sampler.compare) = (Format::Depth32Float, Some(Compare::Less));
    for mut rig in Rig::all(Shape::D2Array, depths) {
        rig.sample_with(sampler);
        // A quarter of the way from depth 1 to depth 2.
        let cases =
            [(0.5, 1.0), (1.5, 0.25), (2.5, 0.0)].map(|(depth, share)| ([0.4375, 1.0, depth], [share]));
        rig.check(&cases, |it| {
            let [at, layer, depth] = it.floats;
            it.texture.sample(it.sampler, &[at; 2]).layer(layer).compare(depth).level_zero()
        });
    }
}

#[test]
fn a_pixel_shader_takes_the_level_from_its_quad() {
    for mut rig in Rig::all(Shape::D2Array, image(Shape::D2Array, [16, 16, 1], 2, 5)) {
        let mut b = Builder::new("test", Stage::Pixel, &rig.target);
        let texture = Texture::new(Shape::D2Array, Channel::Float, b.user_descriptor());
        let (sampler, one) = (b.user_descriptor(), b.f32(1.0));
        let uv = [0, 1].map(|channel| b.interpolate(0, channel, Interpolation::Perspective));
        let plain = b.texture(&texture.sample(sampler, &uv).layer(one));
        let biased = b.texture(&texture.sample(sampler, &uv).layer(one).bias(one));
        let lod = b.texture(&texture.query_lod(sampler, &uv));
        let shader = b.finish(&[Output::Color(0, [plain[3], biased[3], lod[0], lod[1]])]).unwrap();
        let binary = Compiler::default().compile(&shader).unwrap();

        let target = rig.device.blank_image(&Image::new(Dim::D2, Format::Rgba32Float, [4, 4, 1])).unwrap();
        let user_data = [&rig.descriptor[..], &rig.sampler].concat();
        rig.device.draw(&binary.functions()[0], &user_data, &[Attribute::UV], &[&target]).unwrap();
        assert_eq!(rig.device.read_image::<f32>(&target, 0), [2.0, 3.0, 2.0, 2.0].repeat(16), "{}", rig.chip);
    }
}
