//! The registers that hold something when a function starts.

use amdgcn_ir::Type;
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
    /// The axes along which the hardware gives the workgroup's id. GFX12 has these in trap temporaries.
    pub workgroup_ids: [bool; 3],
    /// Along how many axes it gives the work-item's id, from `v0` on or packed in `v0`.
    pub workitem_ids: u8,
    pub pixel: PixelInputs,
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
            Self::WorkgroupId(_) => 1,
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
}

/// Two 16-bit lanes share a register on a chip that can compute with them.
pub fn lanes_per_register(ty: Type, target: Target) -> usize {
    if ty.bits() == 16 && target.has_16bit_insts() { 2 } else { 1 }
}
