//! The kernel descriptor ("Code Object V3 Kernel Descriptor" in AMDGPUUsage), and the directives that mean it.

use amdgcn_isa::Features;
use amdgcn_isa::Generation::{Gfx7, Gfx10, Gfx11, Gfx12};

use crate::abi::Preload;
use crate::object::code::Code;
use crate::object::contents::{Body, Chunk, KernelDescriptor, Section, Symbol};

/// The descriptor's dwords.
const GROUP_SEGMENT_SIZE: usize = 0;
const PRIVATE_SEGMENT_SIZE: usize = 1;
const KERNARG_SIZE: usize = 2;
const RSRC3: usize = 11;
const RSRC1: usize = 12;
const RSRC2: usize = 13;
const PROPERTIES: usize = 14;

/// By their bits in the code properties.
const USER_SGPRS: [Preload; 6] = [
    Preload::PrivateSegmentBuffer,
    Preload::DispatchPacket,
    Preload::Queue,
    Preload::KernargSegment,
    Preload::DispatchId,
    Preload::FlatScratchInit,
];
const WAVE32: u32 = 1 << 10;

pub fn descriptor(code: &Code) -> Option<Chunk> {
    let (words, kernel) = (words(code)?, code.info.symbol().to_owned());
    Some(Chunk {
        section: Section::RODATA,
        align: 64,
        symbol: Some(Symbol { name: format!("{kernel}.kd"), linkage: code.info.linkage }),
        body: Body::KernelDescriptor(KernelDescriptor {
            directives: directives(code, &words),
            kernel,
            words,
        }),
    })
}

fn words(code: &Code) -> Option<[u32; 16]> {
    let abi = &code.info.abi;
    let mut words = [0; 16];
    words[GROUP_SEGMENT_SIZE] = abi.lds.bytes;
    words[PRIVATE_SEGMENT_SIZE] = code.resources.usage.scratch_bytes;
    words[KERNARG_SIZE] = abi.kernarg?.bytes;
    words[RSRC3] = code.rsrc3().map_or(0, |register| register.value);
    words[RSRC1] = code.rsrc1().value;
    words[RSRC2] = code.rsrc2().value;
    let enables =
        (0..).zip(USER_SGPRS).map(|(bit, value)| u32::from(abi.inputs.sgpr_of(value).is_some()) << bit);
    words[PROPERTIES] = enables.sum::<u32>() | if code.resources.target.is_wave64() { 0 } else { WAVE32 };
    Some(words)
}

/// Each field that the chip has, but for those that are always the assembler's default.
fn directives(code: &Code, words: &[u32; 16]) -> Vec<(&'static str, u32)> {
    let (resources, target) = (&code.resources, code.resources.target);
    let generation = target.generation();
    let (finds_own_scratch, is_rdna) = (generation < Gfx11, generation >= Gfx10);
    let bits = |word: usize, first: u32, count: u32| words[word] >> first & u32::MAX >> (32 - count);
    // For GFX6 the assembler always adds four for VCC and a `flat_scratch` that the chip does not have.
    let next_free_sgpr =
        if generation < Gfx7 { resources.sgprs.saturating_sub(4) } else { resources.numbered_sgprs };
    let all = [
        (true, "group_segment_fixed_size", words[GROUP_SEGMENT_SIZE]),
        (true, "private_segment_fixed_size", words[PRIVATE_SEGMENT_SIZE]),
        (true, "kernarg_size", words[KERNARG_SIZE]),
        (true, "user_sgpr_count", bits(RSRC2, 1, 5)),
        (finds_own_scratch, "user_sgpr_private_segment_buffer", bits(PROPERTIES, 0, 1)),
        (true, "user_sgpr_dispatch_ptr", bits(PROPERTIES, 1, 1)),
        (true, "user_sgpr_queue_ptr", bits(PROPERTIES, 2, 1)),
        (true, "user_sgpr_kernarg_segment_ptr", bits(PROPERTIES, 3, 1)),
        (true, "user_sgpr_dispatch_id", bits(PROPERTIES, 4, 1)),
        (finds_own_scratch, "user_sgpr_flat_scratch_init", bits(PROPERTIES, 5, 1)),
        (is_rdna, "wavefront_size32", bits(PROPERTIES, 10, 1)),
        (finds_own_scratch, "system_sgpr_private_segment_wavefront_offset", bits(RSRC2, 0, 1)),
        (!finds_own_scratch, "enable_private_segment", bits(RSRC2, 0, 1)),
        (true, "system_sgpr_workgroup_id_x", bits(RSRC2, 7, 1)),
        (true, "system_sgpr_workgroup_id_y", bits(RSRC2, 8, 1)),
        (true, "system_sgpr_workgroup_id_z", bits(RSRC2, 9, 1)),
        (true, "system_vgpr_workitem_id", bits(RSRC2, 11, 2)),
        (true, "next_free_vgpr", resources.vgprs.max(1).into()),
        (true, "next_free_sgpr", next_free_sgpr.into()),
        (target.has_feature(Features::GFX90A), "accum_offset", 4 * (bits(RSRC3, 0, 6) + 1)),
        (true, "reserve_vcc", resources.uses_vcc.into()),
        (finds_own_scratch && generation >= Gfx7, "reserve_flat_scratch", bits(PROPERTIES, 5, 1)),
        (true, "float_denorm_mode_32", bits(RSRC1, 16, 2)),
        (true, "float_denorm_mode_16_64", bits(RSRC1, 18, 2)),
        (generation < Gfx12, "dx10_clamp", bits(RSRC1, 21, 1)),
        (generation < Gfx12, "ieee_mode", bits(RSRC1, 23, 1)),
        (is_rdna, "workgroup_processor_mode", bits(RSRC1, 29, 1)),
        (is_rdna, "memory_ordered", bits(RSRC1, 30, 1)),
        (is_rdna, "forward_progress", bits(RSRC1, 31, 1)),
        (generation >= Gfx11, "inst_pref_size", bits(RSRC3, 4, 8)),
    ];
    all.into_iter().filter(|&(exists, ..)| exists).map(|(_, name, value)| (name, value)).collect()
}
