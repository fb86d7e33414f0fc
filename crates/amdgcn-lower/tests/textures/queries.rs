//! Sizes and counts.

use amdgcn_isa::descriptor::ImageField;
use amdgcn_lower::texture::Shape;

use crate::rig::{Rig, image, view};

#[test]
fn a_size_is_that_of_a_level_of_the_view() {
    for mut rig in Rig::all(Shape::D3, image(Shape::D3, [75, 5, 20], 1, 5)) {
        rig.bind(&view(|view| view.levels = Some(1..4)));
        rig.check(&[([], [37.0, 2.0, 10.0])], |it| it.texture.size());
        rig.check(&[([1.0], [18.0, 1.0, 5.0]), ([2.0], [9.0, 1.0, 2.0])], |it| {
            it.texture.size().level(it.ints[0])
        });
        rig.check(&[([], [3.0])], |it| it.texture.level_count());
    }
    for mut rig in Rig::all(Shape::D1Array, image(Shape::D1Array, [5001, 1, 1], 2, 1)) {
        rig.check(&[([], [5001.0])], |it| it.texture.size());
        rig.check(&[([], [2.0])], |it| it.texture.layer_count());
    }
}

#[test]
fn a_cube_array_counts_the_cubes_in_view() {
    for mut rig in Rig::all(Shape::CubeArray, image(Shape::CubeArray, [4, 4, 1], 24, 2)) {
        for storage in [false, true] {
            rig.bind(&view(|view| (view.layers, view.storage) = (Some(6..24), storage)));
            rig.check(&[([], [3.0])], |it| it.texture.layer_count());
            rig.check(&[([1.0], [2.0; 2])], |it| it.texture.size().level(it.ints[0]));
        }
    }
}

#[test]
fn the_samples_of_a_texel_are_not_taken_for_levels() {
    for mut rig in Rig::all(Shape::D2MultisampledArray, image(Shape::D2MultisampledArray, [6, 3, 1], 2, 1)) {
        rig.check(&[([], [4.0])], |it| it.texture.sample_count());
        rig.check(&[([], [2.0])], |it| it.texture.layer_count());
        rig.check(&[([], [6.0, 3.0])], |it| it.texture.size());
    }
}

#[test]
fn a_null_descriptor_has_nothing() {
    for mut rig in Rig::all(Shape::D2Array, image(Shape::D2Array, [1; 3], 1, 1)) {
        rig.descriptor = [0; 8];
        rig.check(&[([], [0.0; 2])], |it| it.texture.size());
        rig.check(&[([], [0.0])], |it| it.texture.layer_count());
        rig.check(&[([], [0.0])], |it| it.texture.level_count());
        rig.shape = Shape::D2Multisampled;
        rig.check(&[([], [0.0])], |it| it.texture.sample_count());
    }
}

#[test]
fn a_pitch_is_not_taken_for_layers() {
    let has_pitch_in_depth = |rig: &Rig| rig.generation() >= 10 && rig.chip != "gfx1010";
    for mut rig in Rig::all(Shape::D2Array, image(Shape::D2, [4, 4, 1], 1, 1)).filter(has_pitch_in_depth) {
        rig.patch(ImageField::Depth, 63);
        rig.check(&[([], [1.0])], |it| it.texture.layer_count());
    }
}

#[test]
fn a_range_of_slices_keeps_its_depth() {
    for mut rig in Rig::all(Shape::D3, image(Shape::D3, [16; 3], 1, 2)).filter(|rig| rig.generation() >= 10) {
        rig.bind(&view(|view| view.levels = Some(1..2)));
        for (field, value) in [
            (ImageField::ArrayPitch, 1),
            (ImageField::Uav3d, 1),
            (ImageField::BaseArray, 2),
            (ImageField::Depth, 6),
        ] {
            rig.patch(field, value);
        }
        rig.check(&[([], [8.0, 8.0, 5.0])], |it| it.texture.storage().size());
    }
}
