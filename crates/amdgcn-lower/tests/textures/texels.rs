//! Loads, stores and atomics.

use amdgcn_isa::descriptor::ImageField;
use amdgcn_lower::descriptor::{Buffer, Format};
use amdgcn_lower::texture::{Atomic, Channel, Shape};

use crate::rig::{Lane, Rig, image, view};

/// A shape with its image, the inputs that name a texel of level 1, and the texel's label.
type Place = (Shape, [u32; 3], u32, &'static [f32], [f32; 4]);

const PLACES: [Place; 7] = [
    (Shape::D1, [8, 1, 1], 1, &[3.0], [3.0, 0.0, 0.0, 1.0]),
    (Shape::D1Array, [8, 1, 1], 3, &[3.0, 2.0], [3.0, 0.0, 2.0, 1.0]),
    (Shape::D2, [8, 8, 1], 1, &[3.0, 2.0], [3.0, 2.0, 0.0, 1.0]),
    (Shape::D2Array, [8, 8, 1], 3, &[3.0, 1.0, 2.0], [3.0, 1.0, 2.0, 1.0]),
    (Shape::D3, [8; 3], 1, &[3.0, 1.0, 2.0], [3.0, 1.0, 2.0, 1.0]),
    (Shape::Cube, [8, 8, 1], 6, &[3.0, 1.0, 4.0], [3.0, 1.0, 4.0, 1.0]),
    (Shape::CubeArray, [8, 8, 1], 12, &[3.0, 1.0, 4.0, 1.0], [3.0, 1.0, 10.0, 1.0]),
];

/// The place, padded, then a 1 and a 7.
fn row(place: &[f32]) -> [f32; 6] {
    std::array::from_fn(|at| *place.get(at).unwrap_or(&[0.0, 0.0, 0.0, 0.0, 1.0, 7.0][at]))
}

#[test]
fn a_storage_image_of_each_shape_is_read_and_written() {
    for (shape, size, layers, place, label) in PLACES {
        let (row, count) = (row(place), shape.coordinates());
        // An array's slices do not shrink with the level, so a 3D storage image has only one before GFX9.
        let level = usize::from(shape != Shape::D3);
        let in_place = |op: amdgcn_lower::texture::TextureOp<_>, it: &Lane<6>| {
            let op = if shape.is_array() { op.layer(it.ints[count]) } else { op };
            if level == 1 { op.level(it.ints[4]) } else { op }
        };
        for mut rig in Rig::all(shape, image(shape, size, layers, level as u32 + 1)) {
            rig.bind(&view(|view| view.storage = true));
            let label = [label[0], label[1], label[2], level as f32];
            rig.check(&[(row, label)], |it| in_place(it.texture.storage().load(&it.ints[..count]), &it));

            let before: Vec<[f32; 4]> = rig.device.read_image(&rig.image, level as u32);
            rig.run(&[row], |it| in_place(it.texture.store(&it.ints[..count], &[it.floats[5]; 4]), &it));
            let expected: Vec<_> =
                before.iter().map(|&texel| if texel == label { [7.0; 4] } else { texel }).collect();
            assert!(
                rig.device.read_image::<[f32; 4]>(&rig.image, level as u32) == expected,
                "{} {shape:?}",
                rig.chip
            );
        }
    }
}

#[test]
fn a_load_adds_its_offset_and_gives_zero_outside() {
    let cases = [([2.0, 1.0, 1.0, -1.0, 1.0], [3.0, 0.0, 1.0, 1.0]), ([0.0, 0.0, -1.0, 0.0, 1.0], [0.0; 4])];
    for mut rig in Rig::all(Shape::D2Array, image(Shape::D2Array, [8, 8, 1], 2, 2)) {
        rig.check(&cases, |it| {
            it.texture.load(&it.ints[..2]).offset(&it.ints[2..4]).layer(it.ints[4]).level(it.ints[4])
        });
    }
}

#[test]
fn a_2d_storage_image_may_be_a_slice_of_a_3d_one_on_gfx9() {
    let mut rig =
        Rig::all(Shape::D2, image(Shape::D3, [8; 3], 1, 2)).find(|rig| rig.generation() == 9).unwrap();
    rig.patch(ImageField::BaseArray, 3);
    rig.check(&[([2.0, 1.0], [2.0, 1.0, 3.0, 0.0])], |it| it.texture.storage().load(&it.ints));
    rig.check(&[([2.0, 1.0], [2.0, 1.0, 3.0, 1.0])], |it| {
        it.texture.storage().load(&it.ints).level(it.ints[1])
    });
}

#[test]
fn a_sample_is_found_through_fmask_unless_that_is_null() {
    /// With two bits for each sample.
    const FRAGMENTS: [u8; 4] = [2, 0, 3, 3];
    for (shape, layers) in [(Shape::D2Multisampled, 1), (Shape::D2MultisampledArray, 2)] {
        let layer = (layers - 1) as f32;
        let cases = |fragments: [u8; 4]| {
            [0, 1, 2, 3].map(|sample| {
                (
                    [1.0, 0.0, layer, sample as f32],
                    [1.0, 0.0, 4.0 * layer + f32::from(fragments[sample]), 0.0],
                )
            })
        };
        let load = |it: Lane<4>| {
            let load = it.texture.fmask(it.fmask).load(&it.ints[..2]).sample_index(it.ints[3]);
            if shape.is_array() { load.layer(it.ints[2]) } else { load }
        };
        for mut rig in Rig::all(shape, image(shape, [2, 1, 1], layers, 1)) {
            rig.check(&cases([0, 1, 2, 3]), load);

            let mut masks =
                image(if shape.is_array() { Shape::D2Array } else { Shape::D2 }, [2, 1, 1], layers, 1);
            masks.format = Format::R8Uint;
            let mut bytes = vec![0; 2 * layers as usize];
            *bytes.last_mut().unwrap() =
                FRAGMENTS.iter().rev().fold(0, |mask, fragment| mask << 2 | fragment);
            let colours = std::mem::replace(
                &mut rig.descriptor,
                rig.device.image(&masks, &[&bytes]).unwrap().descriptor(),
            );
            // FMASK8_S4_F4, as each generation numbers it.
            let [data_format, num_format] = if rig.generation() == 9 { [45, 5] } else { [49, 4] };
            rig.patch(ImageField::DataFormat, data_format);
            rig.patch(ImageField::NumFormat, num_format);
            rig.patch(ImageField::Format, 161);
            rig.fmask = std::mem::replace(&mut rig.descriptor, colours);
            rig.check(&cases(if rig.generation() < 11 { FRAGMENTS } else { [0, 1, 2, 3] }), load);
        }
    }
}

#[test]
fn atomics_update_a_texel_and_give_the_old_one() {
    for shape in [Shape::D2, Shape::Buffer] {
        for (format, high) in [(Format::R32Uint, &[][..]), (Format::Rg32Uint, &[0.0][..])] {
            let mut texels = image(Shape::D2, [8, 1, 1], 1, 1);
            texels.format = format;
            for mut rig in Rig::all(shape, texels) {
                if shape == Shape::Buffer {
                    let numbers: Vec<u32> = rig.device.read_image(&rig.image, 0);
                    bind_buffer(&mut rig, format, &numbers);
                }
                let mut update = |operation, data: &[usize]| {
                    rig.run(&[[3.0, 0.0, 4.0, 7.0, 9.0]], |it| {
                        let dwords = data
                            .iter()
                            .flat_map(|&at| [it.ints[at], it.ints[1]].into_iter().take(1 + high.len()));
                        it.texture.atomic(
                            operation,
                            &it.ints[..shape.coordinates()],
                            &dwords.collect::<Vec<_>>(),
                        )
                    })
                };
                let old = [
                    update(Atomic::Add, &[2]),
                    update(Atomic::CompareSwap, &[4, 3]),
                    update(Atomic::UnsignedMin, &[2]),
                ];
                assert_eq!(
                    old,
                    [3.0, 7.0, 9.0].map(|low| [[&[low], high].concat()]),
                    "{} {shape:?}",
                    rig.chip
                );
            }
        }
    }
}

#[test]
fn a_texel_buffer_converts_and_counts_its_elements() {
    for mut rig in Rig::all(Shape::Buffer, image(Shape::D2, [1; 3], 1, 1)) {
        bind_buffer(&mut rig, Format::Rgba8Sint, &[0x0403_02ff, 0x0807_0605, 0]);
        rig.channel = Channel::Sint;
        rig.run(&[[2.0, -9.0]], |it| it.texture.store(&it.ints[..1], &[it.ints[1]; 4]));
        let cases = [
            ([0.0], [-1.0, 2.0, 3.0, 4.0]),
            ([1.0], [5.0, 6.0, 7.0, 8.0]),
            ([2.0], [-9.0; 4]),
            ([3.0], [0.0; 4]),
        ];
        rig.check(&cases, |it| it.texture.load(&it.ints));
        rig.check(&[([], [3.0])], |it| it.texture.size());
        rig.descriptor = [0; 8];
        rig.check(&[([], [0.0])], |it| it.texture.size());
    }
}

fn bind_buffer(rig: &mut Rig, format: Format, dwords: &[u32]) {
    let (address, elements) =
        (rig.device.buffer(dwords).unwrap().address(), 4 * dwords.len() as u32 / format.bytes());
    rig.descriptor[..4]
        .copy_from_slice(&Buffer::Texels { format, elements }.descriptor(address, &rig.target).unwrap().0);
}
