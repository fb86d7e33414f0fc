//! The launch data. `verify` starts a built shader from it alone.

use amdgcn_lower::image::{Dim, ImageOp};
use amdgcn_lower::launch::{ExportFormat, Input, Launch, RegisterSlot, RelocationKind, StageInput};
use amdgcn_lower::shader::{
    BinaryOp, Builder, Builtin, Interpolation, Output, Shader, Stage, Type, UnaryOp, Value,
};
use amdgcn_lower::{Binary, Compiler, Options, Target};

use crate::{faults, target};

const MESA: &str = "amdgcn-mesa-mesa3d";
const PAL: &str = "amdgcn--amdpal";

fn on(chip: &str, triple: &str) -> Target {
    target(chip).with_triple(triple).unwrap()
}

/// Mixes the values so that 24 are live at once.
fn crowded(b: &mut Builder, values: &[Value]) -> Value {
    let mut live = values.to_vec();
    while live.len() < 24 {
        let sum = b.binary(BinaryOp::Add, live[live.len() - 1], live[live.len() - values.len()]);
        live.push(b.unary(UnaryOp::Fract, sum));
    }
    live.into_iter().rev().reduce(|sum, value| b.binary(BinaryOp::Sub, value, sum)).unwrap()
}

/// Stores what it makes of its user data and of every id.
fn compute(target: &Target) -> Shader {
    let mut b = Builder::new("main", Stage::Compute([4, 2, 4]), target);
    let buffer = [(); 4].map(|()| b.user_data(Type::U32));
    let ids = [Builtin::LocalId, Builtin::WorkgroupId].map(|id| [0, 1, 2].map(|axis| b.builtin(id(axis))));
    let mut values = vec![b.user_data(Type::F32)];
    values.extend(ids.as_flattened().iter().map(|&id| b.convert(id, Type::F32)));
    let places = ids[0].into_iter().zip([2, 4, 5]).map(|(id, shift)| {
        let shift = b.u32(shift);
        b.binary(BinaryOp::Shl, id, shift)
    });
    let offset = places.collect::<Vec<_>>().into_iter().reduce(|x, y| b.binary(BinaryOp::Or, x, y)).unwrap();
    let value = crowded(&mut b, &values);
    b.store(buffer, offset, value);
    b.finish(&[]).unwrap()
}

fn pixel(target: &Target) -> Shader {
    let mut b = Builder::new("main", Stage::Pixel, target);
    let values = [
        b.builtin(Builtin::Position(1)),
        b.user_data(Type::F32),
        b.interpolate(0, 0, Interpolation::Linear),
        b.interpolate(2, 1, Interpolation::Flat),
    ];
    let value = crowded(&mut b, &values);
    b.finish(&[Output::Color(3, [value; 4]), Output::Depth(values[0]), Output::Color(1, values)]).unwrap()
}

fn compiled(shader: &Shader, max_vgprs: Option<u16>) -> Binary {
    let mut options = Options::default();
    options.max_vgprs = max_vgprs;
    Compiler::new(options).compile(shader).unwrap()
}

fn launch(shader: &Shader, max_vgprs: Option<u16>) -> Launch {
    compiled(shader, max_vgprs).functions()[0].launch.clone()
}

fn map(slots: &[RegisterSlot]) -> Vec<(u16, Input)> {
    slots.iter().map(|slot| (slot.first, slot.input)).collect()
}

#[test]
fn a_shader_that_spills_starts_under_every_driver() {
    for chip in ["gfx600", "gfx900", "gfx90a", "gfx1030", "gfx1100", "gfx1200"] {
        for triple in ["amdgcn--", MESA, PAL] {
            let stages: &[fn(&Target) -> Shader] =
                if chip == "gfx90a" { &[compute] } else { &[compute, pixel] };
            for shader in stages.iter().map(|stage| stage(&on(chip, triple))) {
                let binary = compiled(&shader, Some(12));
                assert!(binary.functions()[0].launch.scratch_bytes_per_wave > 0);
                shader.verify(&binary).unwrap_or_else(|error| panic!("{chip} {triple}: {error}"));
            }
        }
    }
}

#[test]
fn a_wrong_word_fails_verify() {
    type Case = (&'static str, fn(&Target) -> Shader, &'static str, u32);
    // Each flips these bits of a register.
    let cases: [Case; 19] = [
        ("gfx900", compute, "COMPUTE_PGM_RSRC1", 0b10),
        ("gfx900", compute, "COMPUTE_PGM_RSRC2", 1),
        ("gfx900", compute, "COMPUTE_PGM_RSRC2", 1 << 1),
        ("gfx900", compute, "COMPUTE_PGM_RSRC2", 1 << 7),
        ("gfx900", compute, "COMPUTE_PGM_RSRC2", 1 << 9),
        ("gfx900", compute, "COMPUTE_PGM_RSRC2", 3 << 11),
        ("gfx900", compute, "COMPUTE_NUM_THREAD_Y", 1),
        ("gfx1100", compute, "COMPUTE_PGM_RSRC2", 0b10101 << 1),
        ("gfx1100", compute, "COMPUTE_PGM_RSRC2", 1),
        ("gfx1200", compute, "COMPUTE_PGM_RSRC2", 1 << 7),
        ("gfx1030", pixel, "SPI_SHADER_PGM_RSRC2_PS", 1 << 2),
        ("gfx1030", pixel, "SPI_PS_INPUT_ENA", 1 << 9),
        ("gfx1030", pixel, "SPI_PS_INPUT_ADDR", 1 << 8),
        ("gfx1030", pixel, "SPI_PS_IN_CONTROL", 1),
        ("gfx1030", pixel, "SPI_PS_IN_CONTROL", 1 << 15),
        ("gfx1030", pixel, "SPI_TMPRING_SIZE", u32::MAX),
        ("gfx1200", pixel, "SPI_SHADER_COL_FORMAT", 0x90),
        ("gfx1200", pixel, "SPI_SHADER_COL_FORMAT", 0xd),
        ("gfx1200", pixel, "SPI_SHADER_Z_FORMAT", 1),
    ];
    for (chip, stage, name, bits) in cases {
        let shader = stage(&target(chip));
        let binary = compiled(&shader, Some(12));
        let mut registers = binary.functions()[0].launch.registers.clone();
        let register = registers.iter_mut().find(|register| register.name == name).unwrap();
        register.value = if bits == u32::MAX { 0 } else { register.value ^ bits };
        let error = shader.verify_with(&binary, &registers).expect_err(&format!("{chip} {name} {bits:#x}"));
        assert!(error.to_string().contains("mismatch in"), "{chip} {name} {bits:#x}: {error}");
    }
}

#[test]
fn waits_that_count_on_the_order_of_samples_need_mem_ordered() {
    let mut b = Builder::new("main", Stage::Pixel, &target("gfx1030"));
    let (image, sampler) = (b.user_descriptor(), b.user_descriptor());
    let x = b.builtin(Builtin::Position(0));
    let column = b.convert(x, Type::U32);
    let loaded = b.image(&ImageOp::load(Dim::D1, &[column]), image, None, Type::F32)[0];
    let sampled = b.image(&ImageOp::sample(Dim::D1, &[x]), image, Some(sampler), Type::F32)[0];
    let color = [loaded, sampled].map(|texel| b.unary(UnaryOp::Fract, texel));
    let shader = b.finish(&[Output::Color(0, [color[0], color[1], x, x])]).unwrap();
    let binary = compiled(&shader, None);
    assert!(binary.assembly().contains("vmcnt(1)"), "{}", binary.assembly());
    shader.verify(&binary).unwrap();

    let mut registers = binary.functions()[0].launch.registers.clone();
    registers[0].value ^= 1 << 25;
    assert!(faults(shader.verify_with(&binary, &registers).unwrap_err())[0].1.starts_with("mismatch"));
}

#[test]
fn a_vertex_shader_gets_the_instance_only_if_its_words_ask() {
    for (chip, word, field, register) in
        [("gfx900", 0, 24, 1), ("gfx1030", 0, 24, 3), ("gfx1100", 1, 16, 8), ("gfx1200", 1, 16, 4)]
    {
        let mut b = Builder::new("main", Stage::Vertex, &target(chip));
        let instance = b.builtin(Builtin::InstanceIndex);
        let x = b.convert(instance, Type::F32);
        let shader = b.finish(&[Output::Position([x; 4])]).unwrap();
        let binary = compiled(&shader, None);
        let launch = &binary.functions()[0].launch;
        assert!(map(&launch.vgprs).contains(&(register, Input::Stage(StageInput::InstanceId))), "{chip}");
        shader.verify(&binary).unwrap();

        let mut registers = launch.registers.clone();
        registers[word].value &= !(3 << field);
        assert!(shader.verify_with(&binary, &registers).is_err(), "{chip}");
    }
}

#[test]
fn lds_limits_the_occupancy() {
    let mut b = Builder::new("main", Stage::Compute([256, 1, 1]), &target("gfx900"));
    let (memory, id) = (b.lds(20_000), b.builtin(Builtin::LocalId(0)));
    let offset = b.shl(id, 2);
    b.atomic_write(memory, offset, id);
    let launch = launch(&b.finish(&[]).unwrap(), None);
    assert_eq!((launch.lds_bytes, launch.waves_per_simd), (20_480, 3));
}

#[test]
fn user_data_follows_the_drivers_own_sgprs() {
    let first = |triple| map(&launch(&compute(&on("gfx1030", triple)), None).sgprs)[..2].to_vec();
    assert_eq!(first("amdgcn--"), [(0, Input::Argument(0)), (1, Input::Argument(1))]);
    assert_eq!(first(MESA), [(0, Input::ScratchAddress), (2, Input::Argument(0))]);
    assert_eq!(first(PAL), [(0, Input::GlobalTable), (1, Input::Argument(0))]);
}

#[test]
fn the_drivers_own_sgprs_count_against_the_limit() {
    for (triple, limit) in [("amdgcn--", 16), (PAL, 15), (MESA, 14)] {
        let with_user_data = |dwords| {
            let mut b = Builder::new("main", Stage::Compute([64, 1, 1]), &on("gfx1030", triple));
            (0..dwords).for_each(|_| _ = b.user_data(Type::U32));
            b.finish(&[])
        };
        let full = launch(&with_user_data(limit).unwrap(), None);
        assert_eq!((full.user_sgprs, full.rsrc2), (0..16, 16 << 1 | 0b111 << 7));
        assert!(faults(with_user_data(limit + 1).unwrap_err())[0].1.contains(&format!("only {limit}")));
    }
}

#[test]
fn system_values_follow_the_padding() {
    let padded = launch(&compute(&target("gfx1100")), None);
    assert_eq!(
        map(&padded.sgprs)[4..7],
        [(4, Input::Argument(4)), (5, Input::Padding), (16, Input::WorkgroupId(0))]
    );
    assert_eq!(map(&padded.vgprs), [(0, Input::PackedLocalIds)]);
    assert_eq!(launch(&compute(&target("gfx1101")), None).user_sgprs, 0..5);

    let spilling = launch(&pixel(&target("gfx900")), Some(12));
    let mask = Input::Stage(StageInput::PrimitiveMask);
    assert_eq!(
        map(&spilling.sgprs),
        [(0, Input::Argument(0)), (1, Input::Padding), (2, mask), (3, Input::ScratchOffset)]
    );
    assert_eq!(
        map(&spilling.vgprs),
        [(0, Input::Stage(StageInput::LinearCenter)), (2, Input::Stage(StageInput::PositionY))]
    );
}

#[test]
fn colours_are_compacted_but_their_mask_is_not() {
    let launch = launch(&pixel(&target("gfx1100")), None);
    let names = ["SPI_SHADER_COL_FORMAT", "CB_SHADER_MASK", "SPI_SHADER_Z_FORMAT"];
    assert_eq!(names.map(|name| launch.register(name).unwrap()), [0x99, 0xf0f0, 1]);
    let pixel = launch.pixel.unwrap();
    assert_eq!(
        (pixel.colors[3], pixel.attributes, pixel.flat_attributes),
        (ExportFormat::Abgr32, 0b101, 0b100)
    );
}

#[test]
fn relocations_name_the_holes_in_the_code() {
    let binary = compiled(&compute(&target("gfx900")), Some(12));
    let function = &binary.functions()[0];
    let relocations = &function.launch.relocations;
    let names: Vec<_> = relocations.iter().map(|it| (it.symbol.as_str(), it.kind)).collect();
    assert_eq!(
        names,
        ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"].map(|name| (name, RelocationKind::Abs32Lo))
    );
    assert!(relocations.iter().all(|it| function.code[it.offset as usize..][..4] == [0; 4]));
}

#[test]
fn the_padding_covers_three_cache_lines() {
    for (chip, line) in [("gfx900", 0), ("gfx1030", 64), ("gfx1100", 128)] {
        let binary = compiled(&compute(&target(chip)), None);
        let (code, padding) =
            (binary.functions()[0].code.len() as u32, binary.functions()[0].launch.padding_bytes);
        assert_eq!(code + padding, code.next_multiple_of(line.max(1)) + 3 * line);
    }
}
