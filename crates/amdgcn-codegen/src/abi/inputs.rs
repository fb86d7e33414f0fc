//! The registers that hold something when a function starts.

use amdgcn_ir::{Function, Param, Type};
use amdgcn_isa::Target;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Inputs {
    /// Where each parameter arrives.
    pub params: Vec<Home>,
    /// The first SGPR of each value that is no parameter.
    pub preloads: Vec<(Preload, u16)>,
    /// The SGPRs and the VGPRs, from the first on, that all these take.
    pub sgprs: u16,
    pub vgprs: u16,
    /// How many SGPRs the driver loads, as far as we know. The hardware's own follow them.
    pub user_sgprs: u16,
    /// Where they start.
    pub first_user_sgpr: u16,
    /// The axes along which the hardware gives the workgroup's id. GFX12 has these in trap temporaries.
    pub workgroup_ids: [bool; 3],
    /// Along how many axes it gives the work-item's id, from `v0` on or packed in `v0`.
    pub workitem_ids: u8,
    pub pixel: PixelInputs,
    /// How many VGPRs the hardware fills after the vertex's id: `VGPR_COMP_CNT`.
    pub last_vertex_input: u16,
}

/// Where a parameter arrives or a result leaves. Its lanes follow each other from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Home {
    /// An input of a pixel shader that gets no registers.
    Absent,
    Sgpr(u16),
    Vgpr(u16),
    /// At this byte of the kernarg segment.
    Kernarg(u32),
}

/// A value in SGPRs that is no parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Preload {
    /// Mesa's pointer ahead of a shader's arguments, which leads to scratch memory.
    ImplicitBuffer,
    /// The low dword of the address of PAL's global table.
    GlobalTable,
    /// The buffer descriptor of scratch memory.
    PrivateSegmentBuffer,
    DispatchPacket,
    Queue,
    KernargSegment,
    DispatchId,
    /// What `FLAT_SCRATCH` is computed from.
    FlatScratchInit,
    WorkgroupId(u8),
}

/// Two sets of the sixteen inputs of a pixel shader.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PixelInputs {
    /// `SPI_PS_INPUT_ADDR`: those that have registers.
    pub allocated: u32,
    /// `SPI_PS_INPUT_ENA`: those that the hardware must fill.
    pub enabled: u32,
}

impl Preload {
    pub fn dwords(self) -> u16 {
        match self {
            Self::PrivateSegmentBuffer => 4,
            Self::WorkgroupId(_) | Self::GlobalTable => 1,
            _ => 2,
        }
    }
}

impl Inputs {
    /// The first SGPR of a value, if the function gets it.
    pub fn sgpr_of(&self, value: Preload) -> Option<u16> {
        self.preloads.iter().find(|&&(preload, _)| preload == value).map(|&(_, first)| first)
    }

    /// Gives a value the next SGPRs.
    pub(super) fn preload(&mut self, value: Preload) {
        self.preloads.push((value, self.sgprs));
        self.sgprs += value.dwords();
    }

    pub(super) fn enable_workitem_ids(&mut self, axes: u8, target: Target) {
        self.workitem_ids = axes;
        self.vgprs = if target.packs_workitem_ids() { 1 } else { axes.into() };
    }

    /// The registers that a parameter takes.
    pub(super) fn dwords_of(param: &Param, function: &Function, target: Target) -> usize {
        param.values.first().map_or(0, |&first| registers_for(function.ty(first), param.values.len(), target))
    }
}

/// Two 16-bit lanes share a register on a chip that can compute with them.
pub fn lanes_per_register(ty: Type, target: Target) -> usize {
    if ty.bits() == 16 && target.has_16bit_insts() { 2 } else { 1 }
}

pub(super) fn registers_for(ty: Type, lanes: usize, target: Target) -> usize {
    lanes.div_ceil(lanes_per_register(ty, target)) * ty.bits().div_ceil(32) as usize
}
