//! Gathers. Their four texels are (0, 1), (1, 1), (1, 0) and (0, 0) of the footprint.

use amdgcn_lower::descriptor::{Compare, Format, Sampler};
use amdgcn_lower::texture::Shape;

use crate::rig::{DIRECTIONS, Rig, image, on_cube, truncating, view};

const FORMATS: [(Format, f32); 4] = [
    (Format::Rgba32Float, 1.0),
    (Format::Rgba8Uint, 1.0),
    (Format::Rgba8Sint, -1.0),
    (Format::Rgba32Uint, 1.0),
];

/// The x or the y of the four texels around a place that is given in texels.
fn footprint(place: [f32; 2], axis: u8) -> [f32; 4] {
    let corners = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    corners.map(|corner| (place[usize::from(axis)] - 0.5).floor() + corner[usize::from(axis)])
}

#[test]
fn every_format_has_the_same_footprint() {
    let places = [[2.2, 1.7], [5.8, 2.3]];
    for (format, sign) in FORMATS {
        let mut texels = image(Shape::D2, [16, 8, 1], 1, 2);
        texels.format = format;
        for mut rig in Rig::all(Shape::D2, texels) {
            rig.bind(&view(|view| view.levels = Some(1..2)));
            for (axis, unnormalized, size) in
                [(0, false, [8.0, 4.0]), (1, false, [8.0, 4.0]), (0, true, [1.0; 2])]
            {
                let mut sampler = Sampler::default();
                sampler.unnormalized = unnormalized;
                rig.sample_with(sampler);
                let cases = places
                    .map(|[x, y]| ([x / size[0], y / size[1]], footprint([x, y], axis).map(|it| sign * it)));
                rig.check(&cases, |it| it.texture.gather(it.sampler, &it.floats, axis));
            }
        }
    }
}

#[test]
fn every_format_has_the_same_footprint_on_a_cube() {
    for (format, sign) in FORMATS {
        let mut texels = image(Shape::CubeArray, [16, 16, 1], 12, 1);
        texels.format = format;
        for mut rig in Rig::all(Shape::CubeArray, texels) {
            for channel in [0, 2] {
                let cases = DIRECTIONS.map(|[x, y, z]| {
                    let (face, place) = on_cube([x, y, z].map(f64::from));
                    let labels = match channel {
                        2 => [(6 + face) as f32; 4],
                        _ => footprint(place.map(|part| 16.0 * part as f32), channel),
                    };
                    ([x, y, z, 1.0], labels.map(|label| sign * label))
                });
                rig.check(&cases, |it| {
                    it.texture.gather(it.sampler, &it.floats[..3], channel).layer(it.floats[3])
                });
            }
        }
    }
}

#[test]
fn a_truncating_sampler_gathers_what_a_linear_one_blends() {
    for mut rig in Rig::all(Shape::D2, image(Shape::D2, [8, 8, 1], 1, 1)) {
        // The filter rounds this to the centre of texel 2.
        rig.check(&[([2.499 / 8.0; 2], [2.0, 3.0, 3.0, 2.0])], |it| {
            it.texture.gather(it.sampler, &it.floats, 0)
        });
    }
}

#[test]
fn each_texel_may_have_an_offset_of_its_own() {
    let row = [0.53, -2.0, 1.0, 3.0, 0.0, -1.0, -3.0, 2.0, 2.0];
    for (format, sign) in FORMATS {
        let mut texels = image(Shape::D2, [8, 8, 1], 1, 1);
        texels.format = format;
        for mut rig in Rig::all(Shape::D2, texels) {
            let signed = |labels: [f32; 4]| [(row, labels.map(|label| sign * label))];
            rig.check(&signed([5.0, 5.0, 4.0, 4.0]), |it| {
                it.texture.gather(it.sampler, &[it.floats[0]; 2], 1).offset(&it.ints[1..3])
            });
            rig.check(&signed([1.0, 6.0, 2.0, 5.0]), |it| {
                let offsets = [1, 3, 5, 7].map(|at| [it.ints[at], it.ints[at + 1]]);
                it.texture.gather(it.sampler, &[it.floats[0]; 2], 0).offsets(offsets)
            });
        }
    }
}

#[test]
fn a_comparison_tests_each_texel() {
    let (mut depths, mut sampler) = (image(Shape::D2, [4, 4, 1], 1, 1), truncating());
    (depths.format, sampler.compare) = (Format::Depth32Float, Some(Compare::Less));
    for mut rig in Rig::all(Shape::D2, depths) {
        rig.sample_with(sampler);
        rig.check(&[([0.5, 1.5], [0.0, 1.0, 1.0, 0.0, 0.0])], |it| {
            it.texture.gather(it.sampler, &[it.floats[0]; 2], 0).compare(it.floats[1]).residency()
        });
    }
}
