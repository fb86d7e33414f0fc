//! How many registers a function may use.

use amdgcn_ir::Context;
use amdgcn_isa::{Generation, Target};

use crate::Error;
use crate::info::FunctionInfo;
use crate::mir::RegFile;

/// The largest workgroup, which a compute shader must allow unless it states its own.
const MAX_WORKGROUP: u32 = 1024;

/// The limits on the SGPRs or on the VGPRs, whole-wave ones included.
#[derive(Clone, Copy, Debug)]
pub struct RegisterLimit {
    /// Values are spilled to stay within this many. Only an instruction that needs more gets more.
    pub target: u16,
    /// Never exceeded.
    pub max: u16,
    /// What sets `max`.
    cause: &'static str,
    noun: &'static str,
}

impl RegisterLimit {
    pub fn of(function: &FunctionInfo, file: RegFile, cx: &Context<'_>) -> Self {
        let (attributes, options) = (&function.attributes, &cx.options);
        let (noun, attribute, option) = match file {
            RegFile::Sgpr => {
                ("SGPRs", (attributes.max_sgprs, "\"amdgpu-num-sgpr\""), (options.max_sgprs, "--max-sgprs"))
            }
            RegFile::Vgpr | RegFile::WholeWave => {
                ("VGPRs", (attributes.max_vgprs, "\"amdgpu-num-vgpr\""), (options.max_vgprs, "--max-vgprs"))
            }
        };
        let for_waves = |waves: u32| registers_for_waves(file, waves.min(64) as u16, cx.target);
        let (mut max, mut cause) = (for_waves(1), "the chip");
        let stricter = [
            (
                Some(for_waves(
                    workgroup_waves(function, cx.target).div_ceil(simds_of_a_workgroup(cx.target)),
                )),
                "the size of the workgroup",
            ),
            // LLVM takes 0 for no limit.
            (attribute.0.filter(|&count| count > 0).and_then(|count| count.try_into().ok()), attribute.1),
            option,
        ];
        for (count, its_cause) in stricter {
            if let Some(count) = count.filter(|&count| count < max) {
                (max, cause) = (count, its_cause);
            }
        }
        // "amdgpu-waves-per-eu" is only a hint.
        let target = attributes.min_waves.map_or(max, |waves| for_waves(waves).min(max));
        Self { target, max, cause, noun }
    }

    /// The error for something that cannot be spilled. `what` is a plural.
    pub fn exceeded_by(self, what: impl std::fmt::Display) -> Error {
        let Self { max, cause, noun, .. } = self;
        Error::new(format!("out of registers: {what} need more than the {max} {noun} that {cause} allows"))
    }
}

/// The waves of the largest workgroup.
pub fn workgroup_waves(function: &FunctionInfo, target: Target) -> u32 {
    let default = if function.convention.is_compute() { MAX_WORKGROUP } else { 1 };
    let lanes = function.attributes.workgroup_size.map_or(default, |(_, most)| most.min(MAX_WORKGROUP));
    lanes.div_ceil(target.wave_size().lanes())
}

/// How many SIMDs the waves of a workgroup spread over.
pub fn simds_of_a_workgroup(target: Target) -> u32 {
    if target.generation() >= Generation::Gfx10 && target.cu_mode() { 2 } else { 4 }
}

/// The most registers with which `waves` waves fit a SIMD.
pub fn registers_for_waves(file: RegFile, waves: u16, target: Target) -> u16 {
    if file != RegFile::Sgpr {
        return target.max_vgprs_for_waves(waves);
    }
    let fits = |&sgprs: &u16| target.occupancy(target.declared_sgprs(sgprs, true), 0) >= waves;
    (0..=target.max_sgprs()).rfind(fits).unwrap_or(target.max_sgprs())
}
