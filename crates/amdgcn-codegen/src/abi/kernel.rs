//! How the HSA runtime starts a kernel ("Initial Kernel Execution State" in AMDGPUUsage).
//!
//! A kernel asks for exactly the registers that its code reads, whatever its `"amdgpu-no-*"` attributes say.

use amdgcn_ir::{Error, Function, Kernel, Module, Os, SystemValue};
use amdgcn_isa::Generation::{Gfx9, Gfx11, Gfx12};
use amdgcn_isa::{Features, Target};
use serde::{Deserialize, Serialize};

use super::inputs::{Home, Inputs, Preload};
use super::uses::Uses;

/// The hidden arguments that hold the apertures, on a chip that has no registers for them.
pub const HIDDEN_PRIVATE_APERTURE: u32 = 192;
pub const HIDDEN_LDS_APERTURE: u32 = 196;

/// The SGPRs that a wave32 kernel must have filled on a chip with [`Features::USER_SGPR_INIT16_BUG`].
const LEAST_SGPRS_WITH_BUG: u16 = 16;

/// The memory that holds a kernel's explicit arguments, and then its hidden ones.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct KernargSegment {
    /// A whole number of dwords.
    pub bytes: u32,
    pub align: u32,
    /// Where the hidden arguments start, if it has any.
    pub hidden: Option<u32>,
}

impl KernargSegment {
    pub(super) fn new(kernel: &Kernel, uses: &Uses, target: Target) -> Self {
        let is_waived_in_error = kernel.hidden_bytes == 0 && uses.reads(SystemValue::HiddenArguments);
        let needs_all = is_waived_in_error || reads_hidden_apertures(uses, target);
        let hidden_bytes = kernel.hidden_bytes.max(if needs_all { Kernel::HIDDEN_BYTES } else { 0 });
        let hidden = (hidden_bytes > 0).then(|| kernel.hidden_offset());
        let bytes = hidden.map_or(kernel.explicit_bytes(), |start| start + hidden_bytes);
        let least = if hidden.is_some() { Kernel::HIDDEN_ALIGN } else { 4 };
        let align = kernel.arguments.iter().map(|argument| argument.align).fold(least, u32::max);
        Self { bytes: bytes.next_multiple_of(4), align, hidden }
    }
}

pub(super) fn check_platform(module: &Module, target: Target) -> Result<(), Error> {
    let cause = match module.metadata.code_object_version() {
        _ if module.os() != Os::Hsa => {
            "a kernel (`amdgpu_kernel`) is not supported for this triple: use amdgcn-amd-amdhsa".to_owned()
        }
        5 if target.chip().is_generic() => format!("{} needs code object version 6", target.chip()),
        5 | 6 => return Ok(()),
        other => {
            format!("code object version {other} is not supported: pass -mcode-object-version=6 to clang")
        }
    };
    Err(Error::new(cause))
}

pub(super) fn inputs(function: &Function, kernel: &Kernel, uses: &Uses, target: Target) -> Inputs {
    let home = |param: &amdgcn_ir::Param| param.kernarg_offset.map_or(Home::Absent, Home::Kernarg);
    let mut inputs = Inputs { params: function.params.iter().map(home).collect(), ..Inputs::default() };
    for (value, _) in user_sgprs(function, uses, target).into_iter().filter(|&(_, is_needed)| is_needed) {
        inputs.preload(value);
    }

    inputs.workgroup_ids = [0, 1, 2].map(|axis| uses.reads(SystemValue::WorkgroupId(axis)));
    let in_sgprs =
        (0..3).zip(inputs.workgroup_ids).filter(|&(_, is_read)| is_read && target.generation() < Gfx12);
    if target.has_feature(Features::USER_SGPR_INIT16_BUG) && !target.is_wave64() {
        inputs.sgprs = inputs.sgprs.max(LEAST_SGPRS_WITH_BUG - in_sgprs.clone().count() as u16);
    }
    inputs.user_sgprs = inputs.sgprs;
    in_sgprs.for_each(|(axis, _)| inputs.preload(Preload::WorkgroupId(axis)));

    let can_vary = |axis: u8| kernel.required_size.is_none_or(|size| size[usize::from(axis)] != 1);
    let last_axis = (1..3).rfind(|&axis| uses.reads(SystemValue::WorkitemId(axis)) && can_vary(axis));
    inputs.enable_workitem_ids(last_axis.unwrap_or(0) + 1, target);
    inputs
}

/// The user SGPRs in the order in which the hardware loads them, and whether the kernel needs each.
fn user_sgprs(function: &Function, uses: &Uses, target: Target) -> [(Preload, bool); 6] {
    let finds_own_scratch = target.generation() < Gfx11;
    let reads_arguments = function.params.iter().any(|param| param.used)
        || uses.reads(SystemValue::KernargSegment)
        || uses.reads(SystemValue::HiddenArguments)
        || reads_hidden_apertures(uses, target);
    let has_flat_stack = uses.reads(SystemValue::PrivateAperture) && !uses.slots.is_empty();
    [
        // Whether anything is spilled is not known yet.
        (Preload::PrivateSegmentBuffer, finds_own_scratch),
        (Preload::DispatchPacket, uses.reads(SystemValue::DispatchPacket)),
        // The trap handler of these chips must be told the queue.
        (Preload::Queue, uses.reads(SystemValue::Queue) || uses.traps && target.generation() < Gfx9),
        (Preload::KernargSegment, reads_arguments),
        (Preload::DispatchId, uses.reads(SystemValue::DispatchId)),
        (Preload::FlatScratchInit, finds_own_scratch && has_flat_stack),
    ]
}

fn reads_hidden_apertures(uses: &Uses, target: Target) -> bool {
    target.generation() < Gfx9
        && (uses.reads(SystemValue::LdsAperture) || uses.reads(SystemValue::PrivateAperture))
}
