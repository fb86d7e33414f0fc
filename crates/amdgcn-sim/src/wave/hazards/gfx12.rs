//! GFX12, where an SGPR pair that the VALU has once read no longer forwards its new values.

use amdgcn_isa::{Format, Unit};

use super::common::Dependency;
use crate::wave::footprint::RegSet;
use crate::wave::program::Step;

/// A SALU write has landed after this many more SALU instructions.
const SALU_LATENCY: usize = 10;

#[derive(Default)]
pub struct State {
    read_by_valu: RegSet,
    /// A ring of what the last SALU instructions wrote of those.
    salu_writes: [RegSet; SALU_LATENCY],
    next: usize,
    valu_writes: RegSet,
}

impl State {
    pub fn with_all_read() -> Self {
        Self { read_by_valu: RegSet::SGPRS | RegSet::VCC, ..Self::default() }
    }

    pub fn has_unsettled_writes(&self) -> bool {
        !self.salu_writes.iter().fold(self.valu_writes, |all, &written| all | written).is_empty()
    }

    /// Whether the instruction reads a register too early.
    pub fn issue(&mut self, step: &Step) -> bool {
        let Step { inst, footprint, .. } = step;
        let reads = footprint.reads & (RegSet::SGPRS | RegSet::VCC);
        let is_alu = matches!(footprint.unit, Unit::Salu | Unit::Valu);
        let is_early = is_alu && reads.meets(self.read_by_valu) && {
            let after_salu = self.salu_writes.iter().any(|written| written.meets(reads));
            let after_valu = footprint.unit == Unit::Valu && self.valu_writes.meets(reads);
            after_salu || after_valu
        };
        // The SALU and the memory instructions wait of their own accord.
        let is_flat = matches!(inst.op.info().format, Format::Flat | Format::Global | Format::Scratch);
        let drains_all = matches!(footprint.unit, Unit::Smem | Unit::Vmem) && !is_flat;
        for (dependency, file) in [(Dependency::VaSdst, RegSet::SGPRS), (Dependency::VaVcc, RegSet::VCC)] {
            if drains_all
                || dependency.is_drained_by(inst)
                || !footprint.unit.is_vector() && reads.meets(file)
            {
                self.valu_writes = self.valu_writes - file;
            }
        }
        if drains_all || Dependency::SaSdst.is_drained_by(inst) {
            self.salu_writes = Default::default();
        }
        match footprint.unit {
            Unit::Valu => {
                self.read_by_valu |= reads.whole_pairs();
                self.valu_writes |= footprint.writes & self.read_by_valu;
            }
            Unit::Salu => {
                self.salu_writes[self.next] = footprint.writes & self.read_by_valu;
                self.next = (self.next + 1) % SALU_LATENCY;
            }
            _ => {}
        }
        is_early
    }
}
