//! The first way in. The expected bytes are llvm-mc's.

use amdgcn_lower::image::Operand::{Constant, Value};
use amdgcn_lower::image::{Atomic, Dim, Dword, Host, ImageOp, Layout, Origin, Ray, Registers, Usage};
use amdgcn_lower::{Error, Options};

use crate::{faults, target};

/// A value's name says all about it: a number, `^h` for a widened half, `_` for unused, `~` for rounded.
struct Names;

type Name = &'static str;

impl Host for Names {
    type Value = Name;

    fn origin(&self, operand: Name) -> Origin<Name> {
        let constant =
            operand.parse::<f32>().map_or(Origin::Unknown, |number| Origin::Constant(number.to_bits()));
        operand.strip_prefix('^').map_or(constant, Origin::Half)
    }

    fn usage(&self, result: Name) -> Usage {
        match result.as_bytes()[0] {
            b'_' => Usage::Unused,
            b'~' => Usage::AsHalf,
            _ => Usage::Whole,
        }
    }
}

fn lower(chip: &str, op: ImageOp<Name>, results: &[Name]) -> Result<Option<Layout<Name>>, Error> {
    let mut options = Options::default();
    options.demote_d16 = true;
    op.lower(results, &Names, &target(chip), &options)
}

fn layout(chip: &str, op: ImageOp<Name>, results: &[Name]) -> Layout<Name> {
    lower(chip, op, results).unwrap().unwrap()
}

fn at(data: u16, address: &[u16]) -> Registers<'_> {
    Registers { data, address, resource: 0, sampler: 8 }
}

fn refusal<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    faults(result.unwrap_err()).remove(0).1
}

const RGBA: &[Name] = &["r", "g", "b", "a"];

#[test]
fn halves_pack_into_one_tuple_before_gfx10() {
    let layout = layout("gfx900", ImageOp::sample(Dim::D2, &["^u", "^v"]).lod("2"), &["~r", "_", "~b", "~a"]);
    let address =
        [Dword::Halves(Some(Value("u")), Some(Value("v"))), Dword::Halves(Some(Constant(0x4000)), None)];
    assert_eq!(layout.address, [address]);
    assert_eq!(layout.results, [Dword::Halves(Some("~r"), Some("~b")), Dword::Halves(Some("~a"), None)]);
    let notes: Vec<_> = layout.notes.iter().map(|note| (note.name, note.dwords_saved)).collect();
    assert_eq!(notes, [("narrow-dmask", 1), ("a16", 1), ("d16-result", 1)]);
    let instruction = layout.encode(&at(4, &[0])).unwrap();
    assert_eq!(instruction.assembly, "image_sample_l v[4:5], v[0:1], s[0:7], s[8:11] dmask:0xd a16 d16");
    assert_eq!(instruction.bytes, [0x00, 0x8d, 0x90, 0xf0, 0x00, 0x04, 0x40, 0x80]);
}

#[test]
fn a_long_address_ends_in_a_tuple_on_gfx11() {
    let op = ImageOp::sample(Dim::D2, &["u", "v"]).gradients(&["a", "b"], &["c", "d"]).compare("z");
    let layout = layout("gfx1100", op.channels(1), &["r"]);
    assert_eq!(layout.address.iter().map(Vec::len).collect::<Vec<_>>(), [1, 1, 1, 1, 3]);
    assert_eq!(layout.address[0], [Dword::Whole(Value("z"))]);
    assert_eq!(layout.encode(&at(0, &[9, 1, 2, 3, 4])).unwrap().bytes.len(), 12);
    assert_eq!(layout.encode(&at(0, &[0, 1, 2, 3, 4])).unwrap().bytes.len(), 8);
}

#[test]
fn a_status_word_is_zeroed_and_keeps_off_the_address() {
    let layout =
        layout("gfx1030", ImageOp::load(Dim::D1, &["x"]).residency(), &["_", "_", "b", "_", "status"]);
    assert_eq!(layout.results, [Dword::Whole("b"), Dword::Whole("status")]);
    assert_eq!((layout.zeroed.clone(), layout.early_clobber), (0..2, true));
    assert_eq!(refusal(layout.encode(&at(0, &[1]))), "the results overlap the address");
    assert!(layout.encode(&at(0, &[2])).is_ok());
}

#[test]
fn an_atomic_returns_only_if_its_result_is_used() {
    let swap = || ImageOp::atomic(Atomic::CompareSwap, Dim::D1, &["x"], &["new", "old"]);
    let text = |result| layout("gfx1030", swap(), &[result]).encode(&at(2, &[0])).unwrap().assembly;
    assert_eq!(text("_"), "image_atomic_cmpswap v[2:3], v0, s[0:7] dmask:0x3 dim:SQ_RSRC_IMG_1D unorm");
    assert_eq!(text("was"), text("_") + " glc");
}

#[test]
fn a_query_of_the_level_has_two_channels() {
    let text = |results| {
        layout("gfx1030", ImageOp::query_lod(Dim::D2, &["u", "v"]), results)
            .encode(&at(2, &[0, 1]))
            .unwrap()
            .assembly
    };
    let tail = "v[0:1], s[0:7], s[8:11] dmask";
    assert_eq!(text(&["clamped", "raw"]), format!("image_get_lod v[2:3], {tail}:0x3 dim:SQ_RSRC_IMG_2D"));
    assert_eq!(text(&["_", "raw"]), format!("image_get_lod v2, {tail}:0x2 dim:SQ_RSRC_IMG_2D"));
}

#[test]
fn a_least_level_follows_the_coordinates() {
    let layout = layout("gfx900", ImageOp::sample(Dim::D2, &["u", "v"]).min_lod("least").channels(1), &["r"]);
    assert_eq!(layout.address, [["u", "v", "least"].map(|name| Dword::Whole(Value(name)))]);
    assert!(layout.encode(&at(4, &[0])).unwrap().assembly.starts_with("image_sample_cl v4, v[0:2]"));
    assert!(lower("gfx900", ImageOp::sample(Dim::D2, &["u", "v"]).lod("l").min_lod("least"), RGBA).is_err());
}

#[test]
fn an_unused_read_needs_no_instruction() {
    assert!(lower("gfx1030", ImageOp::load(Dim::D1, &["x"]), &["_"; 4]).unwrap().is_none());
}

#[test]
fn an_operation_that_makes_no_sense_is_named() {
    let sample = || ImageOp::sample(Dim::D2, &["u", "v"]);
    let cases = [
        (ImageOp::sample(Dim::D2Array, &["u", "v"]), "takes 3 coordinates, not 2"),
        (sample().lod("l").bias("b"), "no place for `bias`"),
        (sample().lod("l").level_zero(), "no place for `lod`"),
        (sample().mip("m"), "no place for `mip`"),
        (sample().gradients(&["a"], &["b"]), "lacks `dy/dh`"),
        (sample().channels(16), "no such channel"),
        (sample().channels(1), "has 1 results, not 4"),
        (sample().cache_policy(1 << 8), "no cache policy"),
        (ImageOp::gather(Dim::D2, &["u", "v"], 9), "no such channel"),
        (ImageOp::load(Dim::D1, &["x"]).level_zero(), "no level of detail"),
        (ImageOp::store(Dim::D1, &["x"], &["a"; 5]), "5 data values for 4 channels"),
    ];
    for (op, expected) in cases {
        let message = refusal(lower("gfx1030", op, RGBA));
        assert!(message.contains(expected), "{message}");
    }
    assert!(refusal(lower("gfx803", sample().a16(), RGBA)).contains("gfx803"));
}

#[test]
fn registers_that_break_the_layout_are_refused() {
    let layout = layout("gfx90a", ImageOp::load(Dim::D2, &["x", "y"]), RGBA);
    assert_eq!(layout.alignment, 2);
    assert!(layout.encode(&at(4, &[0])).is_ok());
    for registers in [
        at(4, &[1]),
        at(5, &[0]),
        at(4, &[]),
        at(254, &[0]),
        at(4, &[u16::MAX]),
        Registers { resource: 2, ..at(4, &[0]) },
    ] {
        assert!(layout.encode(&registers).is_err(), "{registers:?}");
    }
}

#[test]
fn a_register_holds_one_value() {
    let sample = |coordinates| layout("gfx1030", ImageOp::sample(Dim::D2, coordinates), RGBA);
    assert_eq!(refusal(sample(&["u", "v"]).encode(&at(0, &[4, 4]))), "v4 cannot hold both `x` and `y`");
    assert!(sample(&["u", "u"]).encode(&at(0, &[4, 4])).is_ok());
    let overlapping = Registers { sampler: 4, ..at(0, &[4, 5]) };
    assert_eq!(
        refusal(sample(&["u", "v"]).encode(&overlapping)),
        "the sampler overlaps the resource descriptor"
    );

    let store = layout("gfx900", ImageOp::store(Dim::D2, &["x", "y"], &["y", "g"]), &[]);
    assert_eq!(refusal(store.encode(&at(0, &[1]))), "v1 cannot hold both `x` and the data");
    assert!(store.encode(&at(1, &[0])).is_ok());

    let halves = layout("gfx1030", ImageOp::sample(Dim::D2, &["u", "v"]).a16().lod("u"), RGBA);
    assert!(halves.encode(&at(0, &[4, 4])).is_ok());
    let halves = layout("gfx1030", ImageOp::sample(Dim::D2, &["u", "v"]).a16().lod("v"), RGBA);
    assert_eq!(refusal(halves.encode(&at(0, &[4, 4]))), "v4 cannot hold both `x|y` and `lod|-`");
}

#[test]
fn four_samples_come_in_one_load() {
    let text = |chip, op, address: &[u16]| layout(chip, op, RGBA).encode(&at(4, address)).unwrap().assembly;
    let load = || ImageOp::msaa_load(Dim::D2Msaa, &["x", "y", "sample"], 1);
    let tail = "dim:SQ_RSRC_IMG_2D_MSAA unorm";
    assert_eq!(
        text("gfx1100", load(), &[0, 1, 2]),
        format!("image_msaa_load v[4:7], v[0:2], s[0:7] dmask:0x2 {tail}")
    );
    let older = ImageOp::msaa_load_x(Dim::D2Msaa, &["x", "y", "sample"]);
    assert_eq!(
        text("gfx1030", older, &[0, 1, 2]),
        format!("image_msaa_load v[4:7], v[0:2], s[0:7] dmask:0xf {tail}")
    );
    assert!(refusal(lower("gfx900", load(), RGBA)).contains("gfx900 does not have"));
}

const RAY: Ray<Name> = Ray { origin: ["ox", "oy", "oz"], direction: ["dx", "dy", "dz"], extent: "t" };

#[test]
fn a_ray_query_has_a_tuple_for_each_vector() {
    let query = || ImageOp::intersect_ray64(["low", "high"], RAY, ["ix", "iy", "iz"]);
    let layout = layout("gfx1100", query(), RGBA);
    assert_eq!(layout.address[2], RAY.origin.map(|axis| Dword::Whole(Value(axis))));
    assert_eq!(
        layout.encode(&at(0, &[4, 9, 10, 20, 30])).unwrap().assembly,
        "image_bvh64_intersect_ray v[0:3], [v[4:5], v9, v[10:12], v[20:22], v[30:32]], s[0:3]"
    );
    assert_eq!(refusal(lower("gfx1100", query().channels(1), RGBA)), "a ray query has no option but `a16`");
    assert!(refusal(lower("gfx1010", query(), RGBA)).contains("gfx1010 does not have"));
}

#[test]
fn a_ray_query_of_gfx12_overwrites_its_ray() {
    let results =
        ["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "o0", "o1", "o2", "d0", "d1", "d2"];
    let ray = Ray { direction: RAY.origin, ..RAY };
    let layout =
        layout("gfx1201", ImageOp::intersect_ray_bvh8(["low", "high"], "offset", ray, "mask"), &results);
    let whole = |names: &[Name]| names.iter().copied().map(Dword::Whole).collect::<Vec<_>>();
    assert_eq!(layout.results, whole(&results[..10]));
    assert_eq!(layout.updated, [(2, whole(&results[10..13])), (3, whole(&results[13..]))]);
    assert_eq!(
        layout.encode(&at(0, &[10, 12, 14, 17, 20])).unwrap().assembly,
        "image_bvh8_intersect_ray v[0:9], [v[10:11], v[12:13], v[14:16], v[17:19], v20], s[0:3]"
    );
    assert!(refusal(layout.encode(&at(0, &[10, 12, 14, 14, 20]))).contains("is overwritten"));
    assert_eq!(refusal(layout.encode(&at(5, &[0, 2, 14, 17, 20]))), "the results overlap the address");
}
