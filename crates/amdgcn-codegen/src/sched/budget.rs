//! How many registers the scheduler may fill, and when more of them are worth fewer waves.

use amdgcn_ir::Context;
use amdgcn_isa::Target;

use super::graph::{BlockGraph, PerFile, SGPRS, VGPRS};
use crate::limits::{RegisterLimit, registers_for_waves};
use crate::mir::{Function, RegFile};

/// SGPRs left free for the masks of control flow, and for the gaps between aligned tuples.
const SPARE_SGPRS: i32 = 16;
/// VGPRs left free for the gaps between tuples.
const SPARE_VGPRS: i32 = 3;
/// So far below the limit on VGPRs, neither the operands of an instruction nor the reserved VGPRs cause a spill.
const SPILL_MARGIN: i32 = 12;

/// Waves are given up only if the latency falls by this percentage of the share of them that is lost.
/// Above 100, the SIMD then finishes more waves in a given time, with a margin for the estimate's error.
const LEAST_GAIN: u64 = 140;

pub struct Budget {
    target: Target,
    limits: PerFile,
}

impl Budget {
    pub fn new(function: &Function, cx: &Context<'_>) -> Self {
        let limit = |file| RegisterLimit::of(&function.info, file, cx).target.into();
        Self { target: cx.target, limits: [RegFile::Sgpr, RegFile::Vgpr].map(limit) }
    }

    /// How many waves a SIMD holds at this pressure.
    pub fn waves(&self, peaks: PerFile) -> u16 {
        self.target.occupancy(0, peaks[VGPRS].min(self.limits[VGPRS]) as u16)
    }

    /// The most live values with which `waves` waves fit and nothing is spilled.
    pub fn for_waves(&self, waves: u16) -> PerFile {
        let [sgprs, vgprs] = [RegFile::Sgpr, RegFile::Vgpr]
            .map(|file| i32::from(registers_for_waves(file, waves, self.target)));
        [
            sgprs.min(self.limits[SGPRS]) - SPARE_SGPRS,
            (vgprs - SPARE_VGPRS).min(self.limits[VGPRS] - SPILL_MARGIN),
        ]
    }

    /// The same, but never less than the function needs anyway.
    pub fn at_least(&self, peaks: PerFile, waves: u16) -> PerFile {
        let budget = self.for_waves(waves);
        [SGPRS, VGPRS].map(|file| budget[file].max(peaks[file].min(self.limits[file])))
    }
}

/// Whether the second schedule is the better one. Each is its cycles and its waves.
pub fn is_worth_the_waves([(slow, many), (fast, few)]: [(u64, u16); 2]) -> bool {
    let (gain, loss) = (slow.saturating_sub(fast), u64::from(many.saturating_sub(few)));
    100 * gain * u64::from(many) > LEAST_GAIN * loss * slow
}

/// A guess at how often a block runs.
pub fn frequency(block: &BlockGraph) -> u64 {
    1 << (2 * block.loop_depth.min(4))
}
