//! The image assembler and disassembler: every variant on every chip, and input that is no instruction.

use std::collections::HashSet;

use amdgcn_isa::image::*;
use amdgcn_isa::{Chip, Generation, RegRange, Target};

/// Every combination of the fields that decide a variant's sizes.
fn shapes(base: BaseOp, unit: ImageUnit) -> Vec<ImageMods> {
    let mut shapes = Vec::new();
    for dim in if base.is_bvh() { &[Dim::D1][..] } else { &Dim::ALL } {
        let plain = unit.plain_mods(base, *dim);
        shapes.extend((1..=4).map(|channels| ImageMods { dmask: Dmask::first(channels), ..plain }));
        shapes.retain(|shape| !base.is_bvh() || *shape == plain);
    }
    for flag in [ImageFlags::A16, ImageFlags::D16, ImageFlags::TFE, ImageFlags::LWE] {
        if unit.flags(base).contains(flag) {
            shapes.extend(
                shapes.clone().into_iter().map(|shape| ImageMods { flags: shape.flags | flag, ..shape }),
            );
        }
    }
    shapes
}

/// One legal instruction of each variant of `base` that has any.
fn instances(base: BaseOp, target: Target) -> Vec<ImageInst> {
    let (unit, mut seen, mut instances) = (target.image_unit(), HashSet::new(), Vec::new());
    for mods in shapes(base, unit) {
        let dwords = unit.allocated_data_dwords(&mods);
        let sizes = match target.generation() {
            Generation::Gfx10 | Generation::Gfx11 | Generation::Gfx12 => vec![unit.address_dwords(&mods), 8],
            _ => (1..=12).collect(),
        };
        for slots in
            sizes.into_iter().map(|size| vec![size]).chain(unit.nsa_slots(&mods).map(|it| it.to_vec()))
        {
            let inst = ImageInst {
                mods,
                data: (dwords > 0).then_some(RegRange::vgprs(4, dwords)),
                address: slots
                    .iter()
                    .zip(1..)
                    .map(|(&size, slot)| RegRange::vgprs(16 * slot, size))
                    .collect(),
                resource: RegRange::sgprs(8, if base.is_bvh() { 4 } else { 8 }),
                sampler: base.has_sampler().then_some(RegRange::sgprs(20, 4)),
            };
            let variant = inst.variant(target);
            if variant.exists() && !seen.contains(&variant) && inst.check(target).is_ok() {
                seen.insert(variant);
                instances.push(inst);
            }
        }
    }
    instances
}

fn survives(inst: &ImageInst, target: Target) {
    let mut text = String::new();
    inst.print(target, &mut text);
    let context = format!("{}: {text}", target.chip());
    let (parsed, words) = (ImageInst::parse(&text, target).expect(&context), inst.encode(target).unwrap());
    assert_eq!((parsed.mods.base, &parsed.address), (inst.mods.base, &inst.address), "{context}");
    assert_eq!(parsed.encode(target).expect(&context), words, "{context}");
    let hex = assemble(&text, target).expect(&context);
    assert_eq!(assemble(&disassemble(&hex, target).expect(&context), target), Ok(hex), "{context}");
}

#[test]
fn every_variant_survives_print_parse_encode_and_decode() {
    let mut reached = HashSet::new();
    // Chips with the same features have the same tables.
    let mut kinds = HashSet::new();
    for chip in Chip::all().filter(|chip| kinds.insert((chip.generation(), chip.features()))) {
        let target = Target::new(chip);
        for base in BaseOp::all().filter(|&base| target.image_unit().has(base)) {
            let instances = instances(base, target);
            assert!(!instances.is_empty(), "{base} has no legal form on {chip}");
            instances.iter().for_each(|inst| survives(inst, target));
            reached.extend(instances.iter().map(|inst| inst.variant(target)));
        }
    }
    // LLVM's other rows have an opcode that no chip of their encoding has, or sizes that no fields give.
    assert_eq!(Variant::all().filter(|variant| reached.contains(variant)).count(), 12_456);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config::with_cases(20_000))]

    #[test]
    fn any_bytes_disassemble_to_themselves_or_are_refused(
        mut words: [u32; 5],
        sparse: [u32; 2],
        length in 1..6usize,
        tag in proptest::sample::select(&[0x34u32, 0x39, 0x3c][..]),
        chip in 0..Chip::all().count(),
    ) {
        let target = Target::new(Chip::all().nth(chip).unwrap());
        words[0] = tag << 26 | (words[0] & sparse[0]) >> 6;
        words[1] &= sparse[1];
        let hex: String = words[..length].iter().map(|word| format!("{:08x}", word.swap_bytes())).collect();
        if let Ok(text) = disassemble(&hex, target) {
            assert_eq!(assemble(&text, target).unwrap().replace('\n', ""), hex, "{text}");
        }
    }

    #[test]
    fn a_damaged_line_assembles_or_has_an_error_inside_it(at in 0..100usize, removed in 0..4usize, inserted in "[-0-9a-z:,\\[\\]é ]{0,12}") {
        let mut line = "image_sample_d v[0:3], [v0, v1, v2, v3, v[4:5]], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D glc unorm".to_owned();
        line.replace_range(at..at + removed, &inserted);
        for error in assemble(&line, Target::from_name("gfx1100").unwrap()).err().unwrap_or_default() {
            assert!(line.get(error.span).is_some(), "{line}");
        }
    }
}

#[test]
fn lwe_data_that_fits_only_without_its_status_dword_disassembles() {
    for (chip, data) in [("gfx90a", "v3"), ("gfx900", "v255")] {
        let target = Target::from_name(chip).unwrap();
        let text = format!("image_load {data}, v4, s[4:11] dmask:0x1 lwe");
        let hex = assemble(&text, target).unwrap();
        assert_eq!(disassemble(&hex, target).unwrap().trim(), text);
    }
}
