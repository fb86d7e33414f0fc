//! Views, queries and atomics, the hardware's quirks, and what the unit refuses.

use amdgcn_isa::descriptor::{ImageField, SamplerField};
use amdgcn_isa::image::{AtomicOp, BaseOp, Level};

use super::bench::{Bench, CHIPS, Call, Codes, R32_UINT, RGBA32_FLOAT, RGBA32_UINT};
use super::model::Picture;
use crate::texture::error::Cause;
use crate::world::Dim;

#[test]
fn a_view_starts_at_its_level_and_layer() {
    let picture = Picture { dim: Dim::D2Array, size: [11, 6, 4], levels: 3 };
    for chip in CHIPS {
        let mut bench = picture.upload(chip);
        bench.set(ImageField::BaseLevel, 1);
        bench.set(ImageField::BaseArray, 2);
        assert_eq!(bench.load([1, 0, 1], 1), picture.texel([1, 0, 3], 2).map(f32::to_bits));
        for (position, level) in
            [([5, 0, 0], 0), ([0, 3, 0], 0), ([0, 0, 2], 0), ([0; 3], 2), ([u32::MAX; 3], 0)]
        {
            assert_eq!(bench.load(position, level), [0; 4]);
        }
        let info = |level| bench.run(&Call { last: Some(level), ..Call::new(BaseOp::ResInfo, &[]) }).unwrap();
        assert_eq!([0, 1, 2].map(info), [[5, 3, 2, 2], [2, 1, 2, 2], [0, 0, 0, 2]]);
    }
}

#[test]
fn a_null_descriptor_gives_zeros() {
    let bench = Bench { resource: [0; 8], ..Bench::new("gfx900", Dim::D2, R32_UINT, [1; 3], 1) };
    for base in [BaseOp::LOAD, BaseOp::ResInfo, BaseOp::Atomic(AtomicOp::Add), Call::gather(&[]).base] {
        assert_eq!(bench.run(&Call { data: [1; 4], ..Call::new(base, &[0, 0]) }), Ok([0; 4]));
    }
}

#[test]
fn each_sample_has_its_own_texel() {
    for chip in CHIPS {
        // The last level's field holds the logarithm of the samples.
        let bench = Bench::new(chip, Dim::D2MsaaArray, RGBA32_UINT, [3, 2, 2], 4);
        for (layer, sample) in (0..2).flat_map(|layer| (0..9).map(move |sample| (layer, sample))) {
            let data = [1, 10 * layer + sample, 0, 0];
            bench.run(&Call { data, ..Call::new(BaseOp::STORE, &[2, 1, layer, sample]) }).unwrap();
        }
        let load = |base, dmask, at: [u32; 4]| bench.run(&Call { dmask, ..Call::new(base, &at) }).unwrap();
        assert_eq!(load(BaseOp::LOAD, 3, [2, 1, 1, 0]), [1, 10, 0, 0]);
        assert_eq!(load(BaseOp::LOAD, 3, [2, 1, 0, 8]), [0; 4]);
        assert_eq!(load(BaseOp::MsaaLoad, 2, [2, 1, 1, 6]), [14, 15, 16, 17]);
    }
}

#[test]
fn atomics_return_what_they_replace() {
    let atomic =
        |operation, dmask, data| Call { dmask, data, ..Call::new(BaseOp::Atomic(operation), &[1, 0]) };
    let bench = Bench::new("gfx1100", Dim::D2, R32_UINT, [2, 1, 1], 1);
    assert_eq!(bench.run(&atomic(AtomicOp::Add, 1, [5, 0, 0, 0])).unwrap()[0], 0);
    assert_eq!(bench.run(&atomic(AtomicOp::CmpSwap, 3, [8, 4, 0, 0])).unwrap()[0], 5);
    assert_eq!(bench.run(&atomic(AtomicOp::CmpSwap, 3, [9, 5, 0, 0])).unwrap()[0], 5);
    assert_eq!(bench.load([1, 0, 0], 0)[0], 9);
    assert!(matches!(bench.run(&atomic(AtomicOp::Add, 3, [0; 4])), Err(Cause::Invalid(_))));

    let bench = Bench::new("gfx1100", Dim::D2, Codes(11, 4, 62, 48), [2, 1, 1], 1);
    bench.store([1, 0, 0], 0, [u32::MAX, 1, 0, 0]);
    assert_eq!(bench.run(&atomic(AtomicOp::Add, 3, [1, 0, 0, 0])).unwrap()[..2], [u32::MAX, 1]);
    assert_eq!(bench.load([1, 0, 0], 0)[..2], [0, 2]);
}

#[test]
fn before_gfx9_a_negative_layer_of_cubes_loses_its_face() {
    let picture = Picture { dim: Dim::Cube, size: [1, 1, 12], levels: 1 };
    for (chip, below) in [("gfx803", 0), ("gfx900", 3)] {
        let bench = picture.upload(chip);
        let sample = |layer: f32| bench.floats(&Call::sample(Level::Zero, &[1.5, 1.5, 8.0 * layer + 3.0]));
        assert_eq!(
            [-1.0, 0.0, 1.0, 2.0].map(sample),
            [below, 3, 9, 9].map(|face| picture.texel([0, 0, face], 0))
        );
    }
}

#[test]
fn before_gfx9_an_integer_gather_is_half_a_texel_off() {
    for (chip, expected) in [("gfx803", [2, 3, 3, 2]), ("gfx900", [1, 2, 2, 1])] {
        let bench = Bench::new(chip, Dim::D2, R32_UINT, [4, 1, 1], 1);
        (0..4).for_each(|x| bench.store([x, 0, 0], 0, [x; 4]));
        assert_eq!(bench.run(&Call::gather(&[2.25 / 4.0, 0.5])), Ok(expected));
    }
}

#[test]
fn before_gfx10_the_descriptor_says_how_long_the_address_is() {
    let picture = Picture { dim: Dim::D2, size: [2, 2, 1], levels: 1 };
    for (chip, y) in [("gfx900", 1), ("gfx1010", 0)] {
        let bench = Bench { dim: Dim::D1, ..picture.upload(chip) };
        assert_eq!(bench.floats(&Call::new(BaseOp::LOAD, &[1, 1])), picture.texel([1, y, 0], 0));
    }
}

#[test]
fn what_is_not_modelled_is_refused() {
    let refusal = |change: fn(&mut Bench)| {
        let mut bench = Bench::new("gfx1030", Dim::D2, RGBA32_FLOAT, [4, 4, 1], 1);
        bench.set_linear();
        change(&mut bench);
        bench.run(&Call::sample(Level::Zero, &[0.5; 3])).unwrap_err().to_string()
    };
    type Change = fn(&mut Bench);
    let cases: [(Change, &str); 10] = [
        (|bench| bench.set(ImageField::SwMode, 27), "tiled images"),
        (|bench| bench.set(ImageField::CompressionEn, 1), "compression"),
        (|bench| bench.set(ImageField::Format, 169), "the format with the number 0xa9"),
        (|bench| bench.set(ImageField::Format, 20), "integer image"),
        (|bench| bench.set(ImageField::LastLevel, 2), "mip levels"),
        (|bench| bench.set(ImageField::Height, 9999), "out of bounds of the image"),
        (|bench| bench.dim = Dim::Cube, "is for a cube image, but the descriptor is of a 2D one"),
        (|bench| bench.set_wrap(4), "half of the border"),
        (|bench| bench.sampler = [6, 0, 0, 3 << 30], "border colours"),
        (|bench| bench.sampler = [1 << 9, 0, 3 << 22, 0], "anisotropic"),
    ];
    for (change, expected) in cases {
        assert!(refusal(change).contains(expected), "{}", refusal(change));
    }
    // A mode of an axis that the image lacks does no harm.
    let mut bench = Bench::new("gfx1030", Dim::D2, RGBA32_FLOAT, [4, 4, 1], 1);
    bench.set_sampler(SamplerField::ClampZ, 4);
    assert!(bench.run(&Call::sample(Level::Zero, &[0.5; 2])).is_ok());
}
