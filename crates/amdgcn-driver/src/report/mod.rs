//! What became of each image call, and why: one model, shown as text, JSON or a picture.
//!
//! The names and the order of the serialised fields are the JSON format, which docs/cli.md describes.

mod svg;
mod text;
mod texture;

use amdgcn_codegen::Live;
use amdgcn_codegen::launch::Launch;
use amdgcn_codegen::object::{Code, CodeObject};
use amdgcn_image::rewrite::{Note, Outcome, Saving};
use amdgcn_image::{Dword, ImageDesc, Intrinsic, Lowering};
use amdgcn_ir::CallRecord;
use amdgcn_isa::Target;
use amdgcn_isa::image::ImageInst;
use serde::Serialize;

use self::texture::TextureReport;
use crate::lowered::Lowered;
use crate::shader::Remarks;

/// What became of each image call, and why. It displays as text for people.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    functions: Vec<FunctionReport>,
}

#[derive(Clone, Debug, Serialize)]
struct FunctionReport {
    name: String,
    chip: &'static str,
    wave_size: u32,
    code: Option<CodeReport>,
    launch: Option<Launch>,
    /// Why there is no code.
    refusal: Option<String>,
    calls: Vec<CallReport>,
    textures: Vec<TextureReport>,
    /// The SGPRs and VGPRs that are live at each instruction, before allocation.
    #[serde(skip)]
    pressure: Vec<Live>,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct CodeReport {
    bytes: usize,
    sgprs: u16,
    vgprs: u16,
    waves_per_simd: u16,
    scratch_bytes: u32,
    lds_bytes: u32,
}

#[derive(Clone, Debug, Serialize)]
struct CallReport {
    location: u32,
    line: Option<u32>,
    intrinsic: String,
    /// As written.
    #[serde(flatten)]
    shape: Shape,
    rewrites: Vec<RewriteReport>,
    instructions: Vec<InstReport>,
}

/// An operation, laid out for the chip.
#[derive(Clone, Debug, Serialize)]
struct Shape {
    base_opcode: String,
    dim: &'static str,
    dmask: u8,
    /// What each dword holds.
    address: Vec<String>,
    data: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
struct RewriteReport {
    name: &'static str,
    made: bool,
    reason: String,
    address_dwords_saved: i32,
    data_dwords_saved: i32,
    /// The place in the function's list of the other call of a merge.
    with_call: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
struct InstReport {
    #[serde(flatten)]
    shape: Shape,
    variant: String,
    /// The VGPR of each address dword, and of the first data dword.
    address_vgprs: Option<Vec<u16>>,
    data_vgpr: Option<u16>,
    assembly: Option<String>,
    reasons: Vec<String>,
}

impl Report {
    const VERSION: u32 = 1;

    /// Each function comes with the place of its code in `object`.
    pub(crate) fn of_compiled(functions: &[(Lowered, Option<usize>)], object: &CodeObject) -> Self {
        Self::new(functions.iter().map(|(function, index)| {
            let code = index.and_then(|index| object.functions().get(index));
            FunctionReport {
                launch: code.map(|code| object.launch(code)),
                ..FunctionReport::of_compiled(function, code)
            }
        }))
    }

    #[cfg(feature = "llvm")]
    pub(crate) fn of_remarks(all_remarks: &[Remarks]) -> Self {
        Self::new(all_remarks.iter().map(|remarks| FunctionReport::new(remarks, &[])))
    }

    fn new(functions: impl Iterator<Item = FunctionReport>) -> Self {
        Self { version: Self::VERSION, file: None, functions: functions.collect() }
    }

    /// The same report, saying which file it is about.
    pub fn of_file(self, name: &str) -> Self {
        Self { file: Some(name.to_owned()), ..self }
    }

    /// The report as JSON, ending in a newline.
    pub fn json(&self) -> String {
        // Only a map with odd keys or a failing writer can fail.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

impl FunctionReport {
    fn of_compiled(function: &Lowered, code: Option<&Code>) -> Self {
        let insts = code.into_iter().flat_map(Code::insts).filter_map(ImageInst::from_inst);
        let mut insts: Vec<_> =
            code.into_iter().flat_map(|code| &code.image_calls).copied().zip(insts).collect();
        insts.sort_by_key(|(location, _)| *location);
        let code = code.map(|code| CodeReport {
            bytes: size_of_val(code.words()),
            sgprs: code.resources.sgprs,
            vgprs: code.resources.vgprs,
            waves_per_simd: code.resources.occupancy(),
            scratch_bytes: code.resources.usage.scratch_bytes,
            lds_bytes: code.info.abi.lds.bytes,
        });
        let pressure = function.pressure.clone();
        Self { code, pressure, ..Self::new(&function.remarks, &insts) }
    }

    /// `insts` are the image instructions with their calls' locations, sorted by those.
    fn new(remarks: &Remarks, insts: &[(u32, ImageInst)]) -> Self {
        let call = |call: &CallRecord| {
            let start = insts.partition_point(|(location, _)| *location < call.location.0);
            let end = insts.partition_point(|(location, _)| *location <= call.location.0);
            CallReport::new(call, remarks.target, &insts[start..end])
        };
        Self {
            name: remarks.name.clone(),
            chip: remarks.target.chip().name(),
            wave_size: remarks.target.wave_size().lanes(),
            code: None,
            launch: None,
            refusal: remarks.refusals.first().map(|refusal| refusal.message.clone()),
            calls: remarks.calls.iter().filter_map(call).collect(),
            textures: TextureReport::all_of(remarks),
            pressure: Vec::new(),
        }
    }
}

impl CallReport {
    /// `None` for a call that the chip cannot run, which is an error or a warning elsewhere.
    fn new(call: &CallRecord, target: Target, insts: &[(u32, ImageInst)]) -> Option<Self> {
        let written = call.record.written;
        let instruction = |desc: &ImageDesc| {
            // The instructions of one call differ in their channel.
            let mut insts = insts.iter().map(|(_, inst)| inst);
            let inst = insts.find(|inst| call.record.became.len() == 1 || inst.mods.dmask == desc.dmask);
            let is_used = inst.map_or(call.is_used, |inst| inst.mods.returns());
            Some(InstReport::new(&desc.lower(target, is_used).ok()?, inst))
        };
        Some(Self {
            location: call.tag,
            line: call.line,
            intrinsic: Intrinsic::new(written.base, written.dim)?.to_string(),
            shape: Shape::new(&written.lower(target, call.is_used).ok()?),
            rewrites: call.record.notes.iter().map(RewriteReport::new).collect(),
            instructions: call.record.became.iter().filter_map(instruction).collect(),
        })
    }
}

impl Shape {
    fn new(lowering: &Lowering) -> Self {
        let data: &[Dword] = if lowering.data.is_empty() { &lowering.result } else { &lowering.data };
        Self {
            base_opcode: lowering.variant(1).base_name(),
            dim: lowering.desc.dim.name(),
            dmask: lowering.desc.dmask.bits(),
            address: lowering.address.iter().map(|&dword| lowering.dword_name(dword)).collect(),
            data: data.iter().map(|&dword| lowering.data_name(dword)).collect(),
        }
    }
}

impl RewriteReport {
    fn new(note: &Note) -> Self {
        let saving = if let Outcome::Made(saving) = note.outcome { saving } else { Saving::default() };
        Self {
            name: note.rewrite.name(),
            made: note.is_made(),
            reason: note.reason(),
            address_dwords_saved: saving.address,
            data_dwords_saved: saving.data,
            with_call: note.partner,
        }
    }
}

impl InstReport {
    fn new(lowering: &Lowering, inst: Option<&ImageInst>) -> Self {
        let slots = inst.map(|inst| inst.address.len());
        let vgprs = |inst: &ImageInst| {
            let all = inst.address.iter().flat_map(|slot| slot.regs()).map(|reg| reg.file_index());
            all.take(lowering.address.len()).collect()
        };
        Self {
            shape: Shape::new(lowering),
            variant: lowering.variant(slots.unwrap_or(lowering.slots.len())).to_string(),
            address_vgprs: inst.map(vgprs),
            data_vgpr: inst.and_then(|inst| Some(inst.data?.first.file_index())),
            assembly: inst.map(|inst| inst.to_inst().display(lowering.target).to_string()),
            reasons: lowering.reasons(slots),
        }
    }
}
