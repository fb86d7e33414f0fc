//! Gathers a function's launch data from its ABI and its finished code.

use amdgcn_ir::{CallingConvention, ExportFormat, Interface};
use amdgcn_isa::Generation::{Gfx10, Gfx11};
use amdgcn_isa::{Features, Reloc, SymbolRef};

use super::code::Code;
use super::contents::Contents;
use super::padding::Padding;
use super::registers::denormal_bits;
use super::state;
use crate::abi::Home;
use crate::launch::{HardwareStage, Input, Launch, Modes, Pixel, Relocation, RelocationKind, Vertex};
use crate::limits::{simds_of_a_workgroup, workgroup_waves};

pub fn launch(code: &Code, contents: &Contents) -> Launch {
    let (info, resources) = (&code.info, &code.resources);
    let (abi, target) = (&info.abi, resources.target);
    let mut slots = abi.slots.clone();
    if resources.usage.scratch_bytes > 0 && target.generation() < Gfx11 {
        slots.add(Home::Sgpr(abi.scratch.wave_offset), 1, Input::ScratchOffset);
    }
    let interface = info.attributes.interface.as_deref();
    let is_pixel = info.convention == CallingConvention::Pixel;
    let pixel = interface.filter(|_| is_pixel).map(|interface| pixel(code, interface));
    let vertex = interface.filter(|_| !is_pixel && !info.convention.is_compute()).map(vertex);
    let code_bytes = size_of_val(code.words()) as u32;
    Launch {
        stage: stage(info.convention),
        wave_size: target.wave_size().lanes(),
        is_complete: interface.is_some() || abi.kernarg.is_some(),
        rsrc1: code.rsrc1().value,
        rsrc2: code.rsrc2().value,
        rsrc3: code.rsrc3().map_or(0, |register| register.value),
        registers: state::registers(code, pixel.as_ref(), vertex.as_ref()),
        user_sgprs: abi.inputs.first_user_sgpr..abi.inputs.first_user_sgpr + abi.inputs.user_sgprs,
        sgprs: slots.sgprs,
        vgprs: slots.vgprs,
        modes: modes(code),
        workgroup_size: info.attributes.required_size(),
        kernarg_bytes: abi.kernarg.map(|segment| segment.bytes),
        pixel,
        vertex,
        scratch_bytes_per_wave: resources.scratch_blocks() * resources.scratch_granule(),
        lds_bytes: allocated_lds(code),
        waves_per_simd: resources.occupancy().min(occupancy_by_lds(code)),
        relocations: code.layout.symbols.iter().map(|&(word, it)| relocation(word, it, contents)).collect(),
        padding_bytes: Padding::of(target).map_or(0, |padding| {
            code_bytes.next_multiple_of(padding.cache_line) + padding.bytes - code_bytes
        }),
    }
}

fn stage(convention: CallingConvention) -> HardwareStage {
    match convention {
        CallingConvention::Local => HardwareStage::Local,
        CallingConvention::Hull => HardwareStage::Hull,
        CallingConvention::Export => HardwareStage::Export,
        CallingConvention::Geometry => HardwareStage::Geometry,
        CallingConvention::Vertex => HardwareStage::Vertex,
        CallingConvention::Pixel => HardwareStage::Pixel,
        CallingConvention::Compute => HardwareStage::Compute,
        CallingConvention::Kernel => HardwareStage::Kernel,
    }
}

fn modes(code: &Code) -> Modes {
    let target = code.resources.target;
    let mode = code.info.abi.float_mode.on(target);
    Modes {
        denormals_f32: denormal_bits(mode.denormals_f32) as u8,
        denormals_f16_f64: denormal_bits(mode.denormals_f16) as u8,
        dx10_clamp: mode.dx10_clamp,
        ieee: mode.ieee,
        memory_ordered: (Gfx10..=Gfx11).contains(&target.generation()),
        wgp: target.generation() >= Gfx10 && !target.cu_mode(),
    }
}

fn pixel(code: &Code, interface: &Interface) -> Pixel {
    let Interface { writes_depth, writes_stencil, writes_sample_mask, .. } = *interface;
    let inputs = code.info.abi.inputs.pixel;
    Pixel {
        input_addr: inputs.allocated,
        input_ena: inputs.enabled,
        attributes: interface.attributes,
        flat_attributes: interface.flat_attributes,
        colors: interface.colors,
        dual_source: interface.dual_source,
        depth: match (writes_depth, writes_stencil, writes_sample_mask) {
            (_, _, true) => ExportFormat::Abgr32,
            (_, true, _) => ExportFormat::Gr32,
            (true, ..) => ExportFormat::R32,
            _ => ExportFormat::Zero,
        },
        writes_depth,
        writes_stencil,
        writes_sample_mask,
        writes_memory: interface.writes_memory,
        discards: code.resources.usage.kills,
        per_sample: interface.per_sample,
    }
}

fn vertex(interface: &Interface) -> Vertex {
    let Interface {
        positions, parameters, point_size, layer, viewport, clip_distances, cull_distances, ..
    } = *interface;
    Vertex { positions, parameters, point_size, layer, viewport, clip_distances, cull_distances }
}

/// From GFX10.3 on, LDS is handed out in larger pieces than its registers count.
fn allocated_lds(code: &Code) -> u32 {
    let is_coarse = code.resources.target.has_feature(Features::GFX10_3);
    code.info.abi.lds.bytes.next_multiple_of(if is_coarse { 1024 } else { code.lds_granule() })
}

/// Each compute unit has 64 KiB, and a WGP pools those of its two.
fn occupancy_by_lds(code: &Code) -> u16 {
    let (target, lds) = (code.resources.target, allocated_lds(code));
    if lds == 0 || !code.info.convention.is_compute() {
        return u16::MAX;
    }
    let pool = if modes(code).wgp { 128 << 10 } else { 64 << 10 };
    (pool / lds * workgroup_waves(&code.info, target)).div_ceil(simds_of_a_workgroup(target)) as u16
}

fn relocation(word: usize, symbol: SymbolRef, contents: &Contents) -> Relocation {
    let kind = match symbol.reloc {
        Reloc::Abs32Lo => RelocationKind::Abs32Lo,
        Reloc::Abs32Hi => RelocationKind::Abs32Hi,
        Reloc::Rel32Lo => RelocationKind::Rel32Lo,
        Reloc::Rel32Hi => RelocationKind::Rel32Hi,
        Reloc::GotPcRel32Lo => RelocationKind::GotPcRel32Lo,
        Reloc::GotPcRel32Hi => RelocationKind::GotPcRel32Hi,
    };
    Relocation {
        offset: 4 * word as u32,
        kind,
        symbol: contents.name_of(symbol.id).to_owned(),
        addend: symbol.addend,
    }
}
