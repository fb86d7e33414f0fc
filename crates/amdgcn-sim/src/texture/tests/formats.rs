//! Texels in memory, against values worked out by hand.

use amdgcn_isa::descriptor::ImageField;
use amdgcn_isa::image::{BaseOp, ImageFlags};
use proptest::prelude::*;
use proptest::sample::select;

use super::bench::{Bench, CHIPS, Call, Codes, RGBA8_UNORM, RGBA32_FLOAT, RGBA32_UINT};
use crate::math::low_bits;
use crate::texture::channel::Number;
use crate::world::Dim;

const RGBA8_SINT: Codes = Codes(10, 5, 61, 47);
const RGBA16_FLOAT: Codes = Codes(12, 7, 71, 57);

fn texel(chip: &str, format: Codes, bits: u64) -> Bench {
    let bench = Bench::new(chip, Dim::D2, format, [1, 1, 1], 1);
    bench.memory.write(bench.address, &bits.to_le_bytes()).unwrap();
    bench
}

fn stored(bench: &Bench, call: &Call) -> u64 {
    let mut bytes = [0; 8];
    bench.run(call).unwrap();
    bench.memory.read(bench.address, &mut bytes).unwrap();
    u64::from_le_bytes(bytes)
}

fn store(data: [u32; 4]) -> Call {
    Call { data, ..Call::new(BaseOp::STORE, &[0, 0]) }
}

#[test]
fn loads_convert() {
    let floats = |values: [f32; 4]| values.map(f32::to_bits);
    let cases = [
        (RGBA8_UNORM, 0xff80_3300, floats([0.0, 0.2, 128.0 / 255.0, 1.0])),
        (Codes(10, 1, 57, 43), 0x7f00_8180, floats([-1.0, -1.0, 0.0, 1.0])),
        (Codes(10, 9, 130, 66), 0x33ff_0a00, floats([0.0, 0.003_035_27, 1.0, 0.2])),
        (Codes(3, 3, 17, 17), 0x05fe, floats([-2.0, 5.0, 0.0, 1.0])),
        (RGBA8_SINT, 0x8000_7fff, [u32::MAX, 127, 0, -128i32 as u32]),
        (Codes(2, 4, 11, 11), 0x1234_5678, [0x5678, 0, 0, 1]),
        (RGBA16_FLOAT, 0x7c00_0001_c100_3c00, floats([1.0, -2.5, 2f32.powi(-24), f32::INFINITY])),
        (Codes(11, 7, 64, 50), 0x4000_0000_bf80_0000, floats([-1.0, 2.0, 0.0, 1.0])),
        (Codes(9, 4, 54, 40), 3 << 30 | 1000 << 20 | 2 << 10 | 1, [1, 2, 1000, 3]),
        (Codes(6, 7, 36, 30), 0x1c0 << 22 | 0x420 << 11 | 0x3c0, floats([1.0, 3.0, 0.5, 1.0])),
        (
            Codes(34, 7, 132, 67),
            16 << 27 | 511 << 18 | 128 << 9 | 256,
            floats([1.0, 0.5, 511.0 / 256.0, 1.0]),
        ),
        (Codes(16, 0, 133, 68), 0x07e0, floats([0.0, 1.0, 0.0, 1.0])),
        (Codes(20, 0, 141, 76), 0x00ff_ffff, floats([1.0, 0.0, 0.0, 1.0])),
    ];
    for chip in CHIPS {
        for (format, bits, expected) in cases {
            assert_eq!(texel(chip, format, bits).load([0; 3], 0), expected, "{format:?} on {chip}");
        }
    }
}

#[test]
fn fmask_gives_four_bits_for_each_sample() {
    for (chip, format) in
        [("gfx803", Codes(49, 4, 0, 0)), ("gfx900", Codes(45, 5, 0, 0)), ("gfx1030", Codes(0, 0, 161, 0))]
    {
        assert_eq!(texel(chip, format, 0b00_11_01_10).load([0; 3], 0)[0], 0x0312);
    }
}

#[test]
fn stores_saturate_and_round() {
    let cases = [
        (RGBA8_UNORM, [-1.0, 0.5, f32::NAN, 2.0].map(f32::to_bits), 0xff00_8000),
        (Codes(10, 1, 57, 43), [-2.0, 0.5, 0.0, 1.0].map(f32::to_bits), 0x7f00_4081),
        (Codes(10, 9, 130, 66), [0.5, 0.0, 1.0, 0.5].map(f32::to_bits), 0x80ff_00bc),
        (RGBA8_SINT, [300, -300, -1, 5].map(|value: i32| value as u32), 0x05ff_807f),
        (RGBA16_FLOAT, [1.0009, -2.5, 1e9, 0.0].map(f32::to_bits), 0x0000_7bff_c100_3c00),
        (Codes(6, 7, 36, 30), [1.0, -1.0, 0.5, 0.0].map(f32::to_bits), 0x1c0 << 22 | 0x3c0),
    ];
    for (format, data, expected) in cases {
        assert_eq!(stored(&texel("gfx1100", format, 0), &store(data)), expected, "{format:?}");
    }
}

#[test]
fn a_store_undoes_the_swizzle_and_fills_in_what_it_lacks() {
    for (chip, expected) in [("gfx1100", 0x0007_0009), ("gfx1201", 0x0707_0709)] {
        let mut bench = texel(chip, RGBA8_SINT, 0);
        bench.set(ImageField::DstSelX, 6);
        bench.set(ImageField::DstSelZ, 4);
        assert_eq!(stored(&bench, &Call { dmask: 0b101, ..store([7, 9, 0, 0]) }), expected);
        bench.set(ImageField::DstSelY, 1);
        assert_eq!(bench.run(&Call { dmask: 0b111, ..Call::new(BaseOp::LOAD, &[0, 0]) }), Ok([7, 1, 9, 0]));
    }
}

#[test]
fn d16_goes_by_the_kind_of_number() {
    let d16 = |call| Call { flags: ImageFlags::D16, ..call };
    let bench = texel("gfx900", RGBA32_FLOAT, 0);
    assert_eq!(stored(&bench, &d16(store([0xffff_3c00, 0xc000, 0, 0]))), 0xc000_0000_3f80_0000);
    assert_eq!(bench.run(&d16(Call::new(BaseOp::LOAD, &[0, 0]))), Ok([0x3c00, 0xc000, 0, 0]));
    let bench = texel("gfx900", RGBA32_UINT, 0x0001_0000_0000_3c00);
    assert_eq!(bench.run(&d16(Call::new(BaseOp::LOAD, &[0, 0]))), Ok([0x3c00, 0xffff, 0, 0]));
    assert_eq!(stored(&texel("gfx900", RGBA8_SINT, 0), &d16(store([0xfffe, 0, 0, 0]))), 0xfe);
}

proptest! {
    #[test]
    fn a_channel_that_is_loaded_and_stored_keeps_its_bits(
        (number, width) in select(&[
            (Number::Unorm, 2), (Number::Unorm, 10), (Number::Unorm, 16), (Number::Unorm, 24), (Number::Snorm, 8),
            (Number::Snorm, 16), (Number::Uscaled, 16), (Number::Sscaled, 8), (Number::Uint, 32), (Number::Sint, 10),
            (Number::Sint, 32), (Number::Float, 10), (Number::Float, 11), (Number::Float, 16), (Number::Srgb, 8),
        ][..]),
        bits in any::<u32>(),
    ) {
        let bits = bits & low_bits(width) as u32;
        let register = number.decode(bits, width);
        let is_nan = number == Number::Float && f32::from_bits(register).is_nan();
        // Both of the least two codes of an snorm are -1.
        let expected = bits + u32::from(number == Number::Snorm && bits == 1 << (width - 1));
        prop_assert!(is_nan || number.encode(register, width) == expected);
    }
}
