//! What PAL reads: a note with the front end's metadata, and ours merged into it ("AMDPAL" in AMDGPUUsage).
//!
//! The front end's version decides the form. The legacy one is a list of registers. Version 2 is a MessagePack
//! document with the same registers, and version 3 names their fields instead.

use std::collections::BTreeMap;

use amdgcn_ir::{CallingConvention, Error, PalMetadata};
use amdgcn_isa::Generation::{Gfx10, Gfx12};

use super::code::Code;
use super::contents::{Body, Chunk, Item, Note, Section};
use super::document::Node;
use super::registers::Stage;
use crate::launch::ConfigRegister;

/// The version of a document that states none.
const DEFAULT_VERSION: [u64; 2] = [2, 6];

/// The stages in the order of the legacy form's pseudo-registers, and the first of each kind of those.
const LEGACY_STAGES: [&str; 7] = ["ls", "hs", "es", "gs", "vs", "ps", "cs"];
const LEGACY_VGPRS: u32 = 0x1000_0021;
const LEGACY_SGPRS: u32 = 0x1000_0028;
const LEGACY_SCRATCH: u32 = 0x1000_0044;

/// Version 3's names for the bits of `SPI_PS_INPUT_ENA` and `SPI_PS_INPUT_ADDR`.
const PIXEL_INPUTS: [&str; 16] = [
    ".persp_sample_ena",
    ".persp_center_ena",
    ".persp_centroid_ena",
    ".persp_pull_model_ena",
    ".linear_sample_ena",
    ".linear_center_ena",
    ".linear_centroid_ena",
    ".line_stipple_tex_ena",
    ".pos_x_float_ena",
    ".pos_y_float_ena",
    ".pos_z_float_ena",
    ".pos_w_float_ena",
    ".front_face_ena",
    ".ancillary_ena",
    ".sample_coverage_ena",
    ".pos_fixed_pt_ena",
];

/// Of several functions of one stage, the last is the entry point.
pub fn note(front_end: Option<&PalMetadata>, functions: &[Code]) -> Result<Item, Error> {
    let stages = functions.iter().map(|code| (Stage::of(code.info.convention).letters, code)).collect();
    let note = match front_end {
        Some(PalMetadata::Legacy(registers)) => Note::LegacyPal(legacy(registers, &stages)),
        Some(PalMetadata::MessagePack(bytes)) => {
            let document = Node::decode(bytes).filter(|root| matches!(root, Node::Map(_)));
            let cause = || Error::new("`!amdgpu.pal.metadata.msgpack` is no MessagePack map");
            Note::Pal(merged(document.ok_or_else(cause)?, &stages))
        }
        None => Note::Pal(merged(Node::default(), &stages)),
    };
    Ok(Item::Chunk(Chunk::new(Section::notes(false), 4, Body::Note(note))))
}

fn legacy(front_end: &[(u32, u32)], stages: &BTreeMap<&str, &Code>) -> BTreeMap<u32, u32> {
    let mut pairs = front_end.to_vec();
    for (index, letters) in (0..).zip(LEGACY_STAGES) {
        let Some(code) = stages.get(letters) else { continue };
        pairs.extend(registers(code).iter().map(|register| (register.address / 4, register.value)));
        pairs.extend(
            [LEGACY_VGPRS, LEGACY_SGPRS, LEGACY_SCRATCH]
                .map(|first| first + index)
                .into_iter()
                .zip(sizes(code)),
        );
    }
    let mut joined = BTreeMap::new();
    pairs.into_iter().for_each(|(number, value)| *joined.entry(number).or_default() |= value);
    joined
}

fn merged(mut root: Node, stages: &BTreeMap<&str, &Code>) -> Node {
    let version = match root.get("amdpal.version") {
        Some(Node::Array(parts)) if let [Node::Unsigned(major), Node::Unsigned(minor), ..] = parts[..] => {
            [major, minor]
        }
        _ => DEFAULT_VERSION,
    };
    let pipeline = root.entry("amdpal.pipelines").first_element();
    // LLVM's assembler adds this map to a document of any version.
    pipeline.entry(".registers").as_map();
    for (letters, code) in stages {
        let stage = pipeline.entry(".hardware_stages").entry(format!(".{letters}"));
        stage.set(".entry_point_symbol", code.info.symbol());
        if version < [3, 6] {
            stage.set(".entry_point", format!("_amdgpu_{letters}_main"));
        }
        for (key, size) in [".vgpr_count", ".sgpr_count", ".scratch_memory_size"].into_iter().zip(sizes(code))
        {
            stage.set(key, size);
        }
        if version < [3, 0] {
            for ConfigRegister { address, value, .. } in registers(code) {
                let register = pipeline.entry(".registers").entry(address / 4);
                let earlier = if let Node::Unsigned(bits) = *register { bits } else { 0 };
                *register = Node::Unsigned(earlier | u64::from(value));
            }
        } else {
            set_stage_fields(stage, code);
            if code.info.convention == CallingConvention::Pixel {
                set_pixel_fields(pipeline.entry(".graphics_registers"), code);
            }
        }
    }
    root
}

/// The VGPRs, the SGPRs and the bytes of scratch.
fn sizes(code: &Code) -> [u32; 3] {
    let resources = &code.resources;
    [
        resources.vgprs.max(1).into(),
        resources.sgprs.max(1).into(),
        resources.usage.scratch_bytes.next_multiple_of(16),
    ]
}

/// Before version 3. Where two stages or the front end set one register, their bits are joined.
pub fn registers(code: &Code) -> Vec<ConfigRegister> {
    use CallingConvention::{Compute, Geometry, Hull, Pixel, Vertex};
    let mut registers = vec![code.rsrc1(), code.rsrc2()];
    if code.info.convention == Pixel {
        registers.extend(code.pixel_inputs());
    }
    let stages = |bit: u32| Some(ConfigRegister::new("VGT_SHADER_STAGES_EN", 0x2_8b54, 1 << bit));
    let wave32 = match code.info.convention {
        Compute => Some(ConfigRegister::new("COMPUTE_DISPATCH_INITIATOR", 0xb800, 1 << 15)),
        Pixel => Some(ConfigRegister::new("SPI_PS_IN_CONTROL", 0x2_86d8, 1 << 15)),
        Hull => stages(21),
        Geometry => stages(22),
        Vertex => stages(23),
        _ => None,
    };
    registers.extend(wave32.filter(|_| !code.resources.target.is_wave64()));
    registers
}

fn set_stage_fields(stage: &mut Node, code: &Code) {
    let target = code.resources.target;
    let is_rdna = target.generation() >= Gfx10;
    stage.set(".debug_mode", false);
    stage.set(".scratch_en", code.resources.usage.scratch_bytes > 0);
    stage.set(".wgp_mode", !target.cu_mode());
    stage.set(".mem_ordered", is_rdna);
    stage.set(".forward_progress", is_rdna);
    // The front end may have asked for more, such as the room for the ES-GS ring.
    let lds = stage.entry(".lds_size");
    let asked = if let Node::Unsigned(bytes) = *lds { bytes } else { 0 };
    *lds = Node::Unsigned(asked.max((code.lds_blocks() * code.lds_granule()).into()));
    if target.generation() < Gfx12 {
        stage.set(".ieee_mode", code.info.abi.float_mode.ieee);
    }
    if code.info.convention.is_compute() {
        stage.set(".trap_present", false);
        stage.set(".excp_en", 0u32);
    }
}

fn set_pixel_fields(registers: &mut Node, code: &Code) {
    registers.set(".ps_extra_lds_size", code.extra_lds_blocks() * code.extra_lds_granule());
    let inputs = code.info.abi.inputs.pixel;
    for (key, bits) in [(".spi_ps_input_ena", inputs.enabled), (".spi_ps_input_addr", inputs.allocated)] {
        for (bit, field) in PIXEL_INPUTS.into_iter().enumerate() {
            registers.entry(key).set(field, bits >> bit & 1 == 1);
        }
    }
}
