//! How many registers a function may use.

use amdgcn_ir::CallingConvention;
use amdgcn_isa::{Generation, Target};

use crate::Options;
use crate::info::FunctionInfo;

/// The largest workgroup, which a compute shader must allow unless it states its own.
const MAX_WORKGROUP: u32 = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub sgprs: u16,
    pub vgprs: u16,
}

impl Limits {
    /// What the chip allows, with room for a whole workgroup.
    pub fn of_hardware(function: &FunctionInfo, target: Target) -> Self {
        let default = if function.convention == CallingConvention::Compute { MAX_WORKGROUP } else { 1 };
        let lanes = function.attributes.workgroup_size.map_or(default, |(_, most)| most.min(MAX_WORKGROUP));
        let simds = if target.generation() >= Generation::Gfx10 && target.cu_mode() { 2 } else { 4 };
        Self::for_waves(lanes.div_ceil(target.wave_size().lanes()).div_ceil(simds) as u16, target)
    }

    fn for_waves(waves: u16, target: Target) -> Self {
        let fits = |&sgprs: &u16| target.occupancy(target.declared_sgprs(sgprs, true), 0) >= waves;
        let sgprs = (0..=target.max_sgprs()).rfind(fits).unwrap_or(target.max_sgprs());
        Self { sgprs, vgprs: target.max_vgprs_for_waves(waves) }
    }

    /// What the attributes and the options ask for. The widest instruction may need more.
    pub fn as_wished(self, function: &FunctionInfo, target: Target, options: &Options) -> Self {
        let attributes = &function.attributes;
        let number = |wish: Option<u32>| u16::try_from(wish?).ok();
        let by_waves = number(attributes.min_waves).map(|waves| Self::for_waves(waves, target));
        let least = |own: u16, wishes: [Option<u16>; 3]| wishes.into_iter().flatten().fold(own, u16::min);
        Self {
            sgprs: least(
                self.sgprs,
                [by_waves.map(|limits| limits.sgprs), number(attributes.max_sgprs), options.max_sgprs],
            ),
            vgprs: least(
                self.vgprs,
                [by_waves.map(|limits| limits.vgprs), number(attributes.max_vgprs), options.max_vgprs],
            ),
        }
    }
}
