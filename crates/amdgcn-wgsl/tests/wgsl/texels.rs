//! The library lays an image out, and the simulated texture unit finds its texels by code of its own.

use amdgcn_lower::Target;
use amdgcn_lower::descriptor::{Format, Image};
use amdgcn_lower::image::Dim;
use amdgcn_lower::run::Device;
use amdgcn_wgsl::{Pipeline, SLOT_BYTES};

use crate::harness::compile;

/// Lists the red of every texel of every level. `SHAPE`, `SLICES` and `PLACE` depend on the dimension.
const SOURCE: &str = "
    @group(0) @binding(0) var image: texture_SHAPE<u32>;
    @group(0) @binding(1) var<storage, read_write> reds: array<u32>;
    @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {
        var start = 0u;
        for (var level = 0u; level < textureNumLevels(image); level++) {
            let size = textureDimensions(image, level);
            let count = size.x * size.y * SLICES;
            for (var index = lane; index < count; index += 64) {
                let at = vec3(index % size.x, index / size.x % size.y, index / size.x / size.y);
                reds[start + index] = textureLoad(image, PLACE, level).r;
            }
            start += count;
        }
    }
";

const DIMS: [(Dim, [&str; 3]); 3] = [
    (Dim::D2, ["2d", "1", "at.xy"]),
    (Dim::D2Array, ["2d_array", "textureNumLayers(image)", "at.xy, at.z"]),
    (Dim::D3, ["3d", "size.z", "at"]),
];
const FORMATS: [Format; 5] =
    [Format::R8Uint, Format::Rg8Uint, Format::Rgba8Uint, Format::Rgba16Uint, Format::Rgba32Uint];
/// Sizes, each with its levels. Their halves fall on both sides of the rows' alignments.
const SIZES: [([u32; 3], u32); 4] = [([9, 3, 3], 1), ([67, 5, 3], 7), ([257, 2, 2], 3), ([3, 13, 5], 4)];

/// Bytes that differ from their neighbours, for each level.
fn contents(image: &Image) -> Vec<Vec<u8>> {
    let bytes = |level: u32| {
        let texels: u32 = image.size.iter().map(|size| (size >> level).max(1)).product();
        let count = texels * image.layers * image.format.bytes();
        (0..count).map(|index| (index % 251 + level) as u8).collect()
    };
    (0..image.levels).map(bytes).collect()
}

fn reds(format: Format, bytes: &[u8]) -> Vec<u32> {
    let red = |texel: &[u8]| {
        texel[..usize::from(format.channel_bits()[0] / 8)]
            .iter()
            .rfold(0, |red, &byte| red << 8 | u32::from(byte))
    };
    bytes.chunks(format.bytes() as usize).map(red).collect()
}

#[test]
fn every_texel_is_where_the_layout_puts_it() {
    for chip in ["gfx600", "gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1100", "gfx1201"] {
        for (dim, [shape, slices, place]) in DIMS {
            let source = SOURCE.replace("SHAPE", shape).replace("SLICES", slices).replace("PLACE", place);
            let target = Target::new(chip).unwrap();
            let (_, binary) = compile(&source, &target, &Pipeline::default()).unwrap();
            for (format, ([width, height, last], levels)) in
                FORMATS.iter().flat_map(|&it| SIZES.map(|size| (it, size)))
            {
                let mut image =
                    Image::new(dim, format, [width, height, if dim == Dim::D3 { last } else { 1 }]);
                (image.levels, image.layers) = (levels, if dim == Dim::D2Array { last } else { 1 });
                let contents = contents(&image);
                let expected = reds(format, &contents.concat());

                let mut device = Device::new(&target);
                let texture =
                    device.image(&image, &Vec::from_iter(contents.iter().map(Vec::as_slice))).unwrap();
                let output = device.buffer(&vec![0u32; expected.len()]).unwrap();
                let mut table = texture.descriptor().to_vec();
                table.resize(SLOT_BYTES as usize / 4, 0);
                table.extend(output.descriptor());
                let address = device.buffer(&table).unwrap().address();
                device
                    .dispatch(&binary.functions()[0], &[address as u32, (address >> 32) as u32], [1; 3])
                    .unwrap();
                assert!(device.read::<u32>(&output) == expected, "{image:?} on {chip}");
            }
        }
    }
}
