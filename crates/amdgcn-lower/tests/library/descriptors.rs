//! Descriptors and linear layouts. `cargo xtask registers` compares the fields' places and values with Mesa's.

use std::collections::BTreeSet;

use amdgcn_lower::descriptor::{
    AddressMode, Buffer, Compare, Filter, Format, Image, ImageDescriptor, Reduction, Sampler, Select, View,
};
use amdgcn_lower::image::Dim;
use proptest::prelude::*;

use crate::{faults, target};

const GENERATIONS: [&str; 8] =
    ["gfx600", "gfx700", "gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1100", "gfx1200"];

fn image(dim: Dim, size: [u32; 3], layers: u32, levels: u32) -> Image {
    let mut image = Image::new(dim, Format::Rgba8Unorm, size);
    (image.layers, image.levels) = (layers, levels);
    image
}

fn fields<const N: usize>(chip: &str, image: Image, view: &View, names: [&str; N]) -> [u64; N] {
    let fields = image.layout(&target(chip)).unwrap().descriptor(0, view).unwrap().fields(&target(chip));
    names.map(|name| fields.get(name).unwrap())
}

#[test]
fn an_image_has_these_dwords() {
    let expected = [
        ("gfx803", [0x3456_789a, 0x00a0_0012, 0x400c_4063, 0x9282_0fac, 0x000f_e000, 0, 0, 0]),
        ("gfx900", [0x3456_789a, 0x00a0_0012, 0x400c_4063, 0x9002_0fac, 0x000a_e000, 0x2000_0000, 0, 0]),
        ("gfx1030", [0x3456_789a, 0xc380_0012, 0x800c_4018, 0x9002_0fac, 0, 0x0040_0020, 0, 0]),
        ("gfx1100", [0x3456_789a, 0xc2a2_0012, 0x000c_4018, 0x9002_0fac, 0, 0x0040_0000, 0, 0]),
        ("gfx1200", [0x3456_789a, 0xc054_2012, 0x000c_4018, 0x9001_0fac, 0, 0x0040_0000, 0, 0]),
    ];
    for (chip, dwords) in expected {
        let layout = image(Dim::D2, [100, 50, 1], 1, 3).layout(&target(chip)).unwrap();
        assert_eq!(layout.descriptor(0x1234_5678_9a00, &View::default()).unwrap().0, dwords, "{chip}");
    }
}

#[test]
fn levels_and_layers_lie_where_each_generation_looks() {
    // Where level 0 and level 2 start, the distances between level 2's rows and layers, and the size.
    let expected = [
        ("gfx803", [0, 4 * (32768 + 8192), 128, 2048, 4 * (32768 + 8192 + 2048)]),
        ("gfx900", [0, 75 * 512, 512, 88 * 512, 3 * 88 * 512]),
        ("gfx1030", [38 * 256, 0, 256, 138 * 256, 3 * 138 * 256]),
        ("gfx1200", [38 * 256, 0, 128, 138 * 256, 3 * 138 * 256]),
    ];
    for (chip, places) in expected {
        let layout = image(Dim::D2Array, [100, 50, 1], 3, 3).layout(&target(chip)).unwrap();
        let at = |level, texel| layout.offset(level, texel, 0).unwrap();
        let small = at(2, [0; 3]);
        let found =
            [at(0, [0; 3]), small, at(2, [0, 1, 0]) - small, at(2, [0, 0, 1]) - small, layout.bytes()];
        assert_eq!(found, places, "{chip}");
        assert_eq!([[25, 0, 0], [0, 12, 0], [0, 0, 3]].map(|texel| layout.offset(2, texel, 0)), [None; 3]);
    }
}

#[test]
fn a_view_has_the_type_and_the_depth_that_its_generation_expects() {
    let (cubes, volume) = (image(Dim::Cube, [8, 8, 1], 18, 1), image(Dim::D3, [8, 8, 5], 1, 1));
    let (whole, mut storage, mut second) = (View::default(), View::default(), View::default());
    (storage.storage, second.layers) = (true, Some(6..12));
    assert_eq!(
        fields("gfx803", cubes, &second, ["TYPE", "DEPTH", "BASE_ARRAY", "LAST_ARRAY"]),
        [11, 2, 6, 11]
    );
    assert_eq!(fields("gfx900", cubes, &second, ["TYPE", "DEPTH", "BASE_ARRAY"]), [11, 11, 6]);
    assert_eq!(fields("gfx803", cubes, &storage, ["TYPE", "DEPTH"]), [13, 17]);
    assert_eq!(fields("gfx803", volume, &storage, ["TYPE", "DEPTH", "LAST_ARRAY"]), [13, 4, 4]);
    assert_eq!(fields("gfx900", volume, &storage, ["TYPE", "DEPTH"]), [10, 4]);
    let row = image(Dim::D1, [8, 1, 1], 1, 1);
    assert_eq!(
        ["gfx803", "gfx900", "gfx1010"].map(|chip| fields(chip, row, &whole, ["TYPE"])),
        [[8], [9], [8]]
    );
    let mut multisampled = image(Dim::D2Msaa, [8, 8, 1], 1, 1);
    multisampled.samples = 4;
    assert_eq!(fields("gfx1100", multisampled, &whole, ["TYPE", "LAST_LEVEL", "MAX_MIP"]), [14, 2, 2]);
}

#[test]
fn a_swizzle_applies_after_the_format() {
    let mut view = View::default();
    view.swizzle = Some([Select::B, Select::R, Select::A, Select::Zero]);
    let selectors = |format| {
        fields(
            "gfx1100",
            Image::new(Dim::D2, format, [1; 3]),
            &view,
            ["DST_SEL_X", "DST_SEL_Y", "DST_SEL_Z", "DST_SEL_W"],
        )
    };
    assert_eq!(selectors(Format::Rgba8Unorm), [6, 4, 7, 0]);
    assert_eq!(selectors(Format::Bgra8Unorm), [4, 6, 7, 0]);
    assert_eq!(selectors(Format::Depth24Unorm), [0, 4, 1, 0]);
}

#[test]
fn a_sampler_has_these_dwords() {
    let mut sampler = Sampler::default();
    sampler.address = [AddressMode::Repeat, AddressMode::MirrorRepeat, AddressMode::ClampToBorder];
    (sampler.mag, sampler.mip, sampler.compare) = (Filter::Linear, Some(Filter::Linear), Some(Compare::Less));
    (sampler.min_lod, sampler.lod_bias, sampler.max_anisotropy) = (1.5, -1.0, 4);
    let dwords = |chip| sampler.descriptor(&target(chip)).unwrap().0;
    assert_eq!(dwords("gfx803"), [0x8041_1588, 0x08f0_0180, 0x68b0_3f00, 0]);
    assert_eq!(dwords("gfx1100"), [0x0041_1588, 0x08f0_0180, 0x08b0_3f00, 0]);
    assert_eq!(dwords("gfx1200"), [0x0041_1588, 0x0220_0180, 0x08b0_3f00, 2]);
}

#[test]
fn a_buffer_has_these_dwords() {
    let dwords = |buffer: Buffer, chip| buffer.descriptor(0x12_3456_7890, &target(chip)).unwrap().0;
    let (raw, texels) =
        (Buffer::Raw { bytes: 100 }, Buffer::Texels { format: Format::Rg16Float, elements: 10 });
    assert_eq!(dwords(raw, "gfx900"), [0x3456_7890, 0x12, 100, 0x0002_7fac]);
    assert_eq!(dwords(raw, "gfx1030")[3], 0x3101_6fac);
    assert_eq!(dwords(raw, "gfx1100")[3], 0x3001_6fac);
    assert_eq!(dwords(texels, "gfx803")[1..], [0x4_0012, 40, 0x0002_f22c]);
    assert_eq!(dwords(texels, "gfx1200")[1..], [0x4_0012, 10, 0x0001_d22c]);
}

#[test]
fn the_listing_hides_no_bit() {
    let text = ImageDescriptor([1, 0xc000_0000, 1, 0, 0, 0, 0, 9]).fields(&target("gfx1200")).to_string();
    let lines: Vec<_> =
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for line in ["BASE_ADDRESS 0x1", "WIDTH 7", "other bits of dword 7: 0x00000009"] {
        assert!(lines.iter().any(|it| it == line), "{text}");
    }
}

#[test]
fn what_the_hardware_cannot_hold_is_refused() {
    let chip = target("gfx600");
    let layout = image(Dim::Cube, [8, 8, 1], 12, 2).layout(&chip).unwrap();
    let (mut levels, mut faces, mut minimum, mut nan) =
        (View::default(), View::default(), Sampler::default(), Sampler::default());
    (levels.levels, faces.layers, minimum.reduction, nan.lod_bias) =
        (Some(1..3), Some(0..5), Reduction::Min, f32::NAN);
    let refusals = [
        (
            image(Dim::D2, [0, 1, 1], 1, 1).layout(&chip).err(),
            "width of this D2 image must be 1 to 16384, not 0",
        ),
        (image(Dim::D2, [8, 8, 1], 2, 1).layout(&chip).err(), "layers of this D2 image must be 1, not 2"),
        (
            image(Dim::D2, [8, 8, 1], 1, 5).layout(&chip).err(),
            "levels of this D2 image must be 1 to 4, not 5",
        ),
        (image(Dim::D2Msaa, [8, 8, 1], 1, 1).layout(&chip).err(), "cannot have 1 samples"),
        (image(Dim::Cube, [8, 4, 1], 6, 1).layout(&chip).err(), "six square faces"),
        (Image::new(Dim::D1, Format::Rgb32Float, [1; 3]).layout(&chip).err(), "for buffers only"),
        (layout.descriptor(128, &View::default()).err(), "multiple of 256"),
        (layout.descriptor(0, &levels).err(), "the levels 0..2, not 1..3"),
        (layout.descriptor(0, &faces).err(), "no whole cubes"),
        (minimum.descriptor(&chip).err(), "gfx600 cannot filter by minimum"),
        (nan.descriptor(&chip).err(), "NaN"),
        (Buffer::Raw { bytes: 4 }.descriptor(1 << 48, &chip).err(), "BASE_ADDRESS"),
        (Buffer::Structured { stride: 1 << 14, elements: 1 }.descriptor(0, &chip).err(), "at most 16383"),
        (
            Buffer::Texels { format: Format::Rgba8Srgb, elements: 1 }.descriptor(0, &chip).err(),
            "for images only",
        ),
    ];
    for (error, expected) in refusals {
        let message = &faults(error.expect(expected))[0].1;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_largest_images_have_descriptors() {
    for chip in GENERATIONS {
        for image in
            [image(Dim::D2Array, [16384, 16384, 1], 8192, 15), image(Dim::D3, [16383, 16383, 8191], 1, 14)]
        {
            assert_eq!(fields(chip, image, &View::default(), ["WIDTH"]), [u64::from(image.size[0] - 1)]);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn rows_lie_apart_and_inside_the_image(
        chip in prop::sample::select(&GENERATIONS[..]),
        format in prop::sample::select(&[Format::R8Uint, Format::Rg8Unorm, Format::R32Float, Format::Rgba32Sint][..]),
        (width, height, slices) in (1..300u32, 1..20u32, 1..6u32),
        (shape, levels) in (0..3, 1..6u32),
    ) {
        let levels = levels.min(width.ilog2() + 1);
        let mut image = match shape {
            0 => image(Dim::D3, [width, height, slices], 1, levels),
            1 => image(Dim::D2Array, [width, height, 1], slices, levels),
            _ => image(Dim::D2ArrayMsaa, [width, height, 1], slices, 1),
        };
        (image.format, image.samples) = (format, if shape == 2 { 4 } else { 1 });
        let layout = image.layout(&target(chip)).unwrap();
        let mut rows = BTreeSet::new();
        for level in 0..image.levels {
            let [width, height, depth] = layout.size(level);
            for (y, slice) in (0..height).flat_map(|y| (0..depth * image.layers).map(move |slice| (y, slice))) {
                for sample in 0..image.samples {
                    let start = layout.offset(level, [0, y, slice], sample).unwrap();
                    prop_assert!(rows.insert((start, start + u64::from(width * format.bytes()))));
                }
            }
        }
        let next_starts = rows.iter().skip(1).map(|row| row.0).chain([layout.bytes()]);
        prop_assert!(rows.iter().zip(next_starts).all(|(row, next)| row.1 <= next));
    }
}
