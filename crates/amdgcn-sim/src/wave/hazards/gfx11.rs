//! GFX11's forwarding hazards, and those of parameter loads, which GFX12 shares.

use std::collections::VecDeque;

use amdgcn_isa::Generation::Gfx11;
use amdgcn_isa::{Features, Mods, OpFlags, Opcode, Target, Unit};

use super::common::{Dependency, Previous};
use super::kind::{Found, Hazard};
use crate::wave::footprint::RegSet;
use crate::wave::program::Step;

/// The most VALU instructions that can be outstanding.
const PIPELINE_DEPTH: usize = 15;
const DEALLOC_VGPRS: u16 = 3;

/// An outstanding VALU instruction.
#[derive(Clone, Copy)]
struct Valu {
    reads: RegSet,
    writes: RegSet,
    is_transcendental: bool,
    is_16bit: bool,
    /// Whether the SALU has written `exec` between this one and the next.
    precedes_exec_write: bool,
}

#[derive(Default)]
pub struct State {
    /// Newest first.
    pipeline: VecDeque<Valu>,
    /// The VGPRs that vector memory and LDS instructions may still use.
    used_by_memory: RegSet,
    /// Whether one of them has no result, so that the wait before a return does not cover it.
    includes_store: bool,
    masks: super::masks::State,
}

impl State {
    pub fn issue(&mut self, step: &Step, previous: Option<Previous>, target: Target, found: &mut Found) {
        let (inst, previous) = (&step.inst, previous.map(|previous| previous.op));
        let releases = inst.op == Opcode::SSendmsg && inst.imm() == DEALLOC_VGPRS;
        found.when(releases && previous != Some(Opcode::SNop), Hazard::NopBeforeDeallocVgprs);
        if previous == Some(Opcode::Exp) && target.has_feature(Features::EXPORT_PRIORITY) {
            let drops = inst.op == Opcode::SSetprio && inst.imm() == 0;
            found.when(inst.op != Opcode::Exp && !drops, Hazard::RequiredExportPriority);
        }
        self.follow_pipeline(step, target, found);
        self.follow_memory(step, found);
        if target.generation() == Gfx11 && target.is_wave64() {
            self.masks.issue(step, found);
        }
    }

    pub fn left_open(&self, stores_pending: bool, found: &mut Found) {
        // This takes in the hazards of transcendental results and of partial forwarding.
        let uses_vgprs = self.pipeline.iter().any(|valu| !(valu.reads | valu.writes).is_empty());
        found.across_parts_when(uses_vgprs, Hazard::LdsDirectValu);
        found.across_parts_when(stores_pending && self.includes_store, Hazard::LdsDirectVmem);
        found.across_parts_when(self.masks.is_open(), Hazard::ValuMaskWrite);
    }

    fn follow_pipeline(&mut self, step: &Step, target: Target, found: &mut Found) {
        let Step { inst, footprint, .. } = step;
        match (footprint.unit, inst.mods) {
            (Unit::Valu, _) => {
                let [reads, writes] = [footprint.reads, footprint.writes].map(|set| set & RegSet::VGPRS);
                let has_trans_bug = target.has_feature(Features::GFX11_0_BUGS);
                if let Some(writer) = self.transcendental_writer(reads).filter(|_| has_trans_bug) {
                    let are_halves = writer.is_16bit && inst.op.info().srcs.iter().any(|ty| ty.is_16bit());
                    found
                        .when(true, if are_halves { Hazard::ValuTransHalfUse } else { Hazard::ValuTransUse });
                }
                let has_halves = target.generation() == Gfx11 && target.is_wave64();
                found.when(has_halves && self.straddles_exec_write(reads), Hazard::ValuPartialForwarding);
                let is_transcendental = inst.op.info().has(OpFlags::TRANSCENDENTAL);
                self.pipeline.truncate(PIPELINE_DEPTH - 1);
                self.pipeline.push_front(Valu {
                    reads,
                    writes,
                    is_transcendental,
                    is_16bit: inst.op.info().defs.iter().any(|ty| ty.is_16bit()),
                    precedes_exec_write: false,
                });
            }
            (Unit::LdsDir, Mods::LdsDir(mods)) => {
                self.retire(mods.wait_vdst.into());
                let is_in_use =
                    self.pipeline.iter().any(|valu| (valu.reads | valu.writes).meets(footprint.writes));
                found.when(is_in_use, Hazard::LdsDirectValu);
            }
            (Unit::Salu, _) if footprint.writes_exec() => {
                self.pipeline.iter_mut().take(1).for_each(|valu| valu.precedes_exec_write = true);
            }
            (Unit::Vmem | Unit::Lds | Unit::Export, _) => self.retire(0),
            _ if Dependency::VaVdst.is_drained_by(inst) => self.retire(0),
            _ => {}
        }
    }

    /// Transcendental instructions overtake the others, so no count but zero reaches past one.
    fn retire(&mut self, outstanding: usize) {
        if outstanding == 0 || !self.pipeline.iter().take(outstanding + 1).any(|valu| valu.is_transcendental)
        {
            self.pipeline.truncate(outstanding);
        }
    }

    /// At most five VALU instructions lie between, and at most one of them is transcendental.
    fn transcendental_writer(&self, reads: RegSet) -> Option<&Valu> {
        self.pipeline
            .iter()
            .take(6)
            .filter(|valu| valu.is_transcendental)
            .take(2)
            .find(|valu| valu.writes.meets(reads))
    }

    /// One source was written at most five VALU instructions ago, and another at most three before that,
    /// with a write to `exec` between the two.
    fn straddles_exec_write(&self, mut reads: RegSet) -> bool {
        let (mut later_write, mut has_exec_write) = (None, false);
        for (age, valu) in self.pipeline.iter().enumerate().take(8) {
            has_exec_write |= later_write.is_some() && valu.precedes_exec_write;
            if valu.writes.meets(reads) {
                if has_exec_write {
                    return later_write.is_some_and(|later| later < 5 && age - later <= 3);
                }
                reads = reads - valu.writes;
                later_write = later_write.or(Some(age));
            }
        }
        false
    }

    fn follow_memory(&mut self, step: &Step, found: &mut Found) {
        let Step { inst, footprint, .. } = step;
        let is_drained = match (footprint.unit, inst.mods) {
            (_, Mods::LdsDir(mods)) => mods.wait_vsrc,
            (Unit::Valu | Unit::Export, _) => true,
            _ => inst.op == Opcode::SWaitcnt && inst.imm() == 0 || Dependency::VmVsrc.is_drained_by(inst),
        };
        if is_drained {
            (self.used_by_memory, self.includes_store) = (RegSet::EMPTY, false);
        }
        self.includes_store |= footprint.unit == Unit::Vmem && footprint.writes.is_empty();
        match footprint.unit {
            Unit::Vmem | Unit::Lds => self.used_by_memory |= footprint.touches() & RegSet::VGPRS,
            Unit::LdsDir => found.when(footprint.writes.meets(self.used_by_memory), Hazard::LdsDirectVmem),
            _ => {}
        }
    }
}
