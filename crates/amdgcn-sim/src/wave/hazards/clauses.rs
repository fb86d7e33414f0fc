//! Runs of memory instructions: those that XNACK replays together, and those that `s_clause` declares.

use amdgcn_isa::Generation::{Gfx10, Gfx12};
use amdgcn_isa::{Features, Format, OpFlags, Opcode, Target, Unit};

use super::gfx10::is_nsa;
use super::kind::{Found, Hazard};
use crate::wave::counters::is_sampler_kind;
use crate::wave::footprint::{RegSet, image_base, writes_memory};
use crate::wave::program::Step;

#[derive(Default)]
pub struct State {
    /// The unit of the current run, and the registers of its instructions.
    run: Option<Unit>,
    reads: RegSet,
    writes: RegSet,
    /// What remains of the declared clause.
    remaining: u16,
    kind: Option<Kind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Scalar,
    Lds,
    Flat,
    /// GFX10 tells no other vector accesses apart.
    Vector,
    Load,
    Sample,
    Store,
    Atomic,
    Bvh,
}

impl State {
    pub fn issue(&mut self, step: &Step, target: Target, found: &mut Found) {
        if target.may_replay() {
            self.follow_run(step, found);
        }
        if self.remaining > 0 {
            self.remaining -= 1;
            self.check_member(step, target, found);
        }
        if step.inst.op == Opcode::SClause {
            (self.remaining, self.kind) = ((step.inst.imm() & 0x3f) + 1, None);
            found.when(
                self.remaining > if target.generation() == Gfx10 { 63 } else { 32 },
                Hazard::BrokenClause,
            );
        }
    }

    pub fn left_open(&self, found: &mut Found) {
        found.across_parts_when(self.run.is_some(), Hazard::VmemSoftClause);
    }

    fn follow_run(&mut self, step: &Step, found: &mut Found) {
        let footprint = &step.footprint;
        let unit = Some(footprint.unit).filter(|unit| matches!(unit, Unit::Smem | Unit::Vmem));
        if self.run != unit {
            (self.run, self.reads, self.writes) = (unit, RegSet::EMPTY, RegSet::EMPTY);
        }
        let Some(unit) = unit else { return };
        let follows_load = !self.writes.is_empty();
        self.reads |= footprint.reads;
        self.writes |= footprint.writes;
        let hazard = if unit == Unit::Smem { Hazard::SmemSoftClause } else { Hazard::VmemSoftClause };
        found.when(follows_load && (writes_memory(&step.inst) || self.writes.meets(self.reads)), hazard);
    }

    fn check_member(&mut self, step: &Step, target: Target, found: &mut Found) {
        let Some(kind) = kind(step, target) else {
            return found.when(step.inst.op != Opcode::SNop, Hazard::BrokenClause);
        };
        found.when(target.has_feature(Features::GFX10_1_BUGS) && is_nsa(step), Hazard::NsaClauseBug);
        match (*self.kind.get_or_insert(kind), kind) {
            (Kind::Load, Kind::Sample) | (Kind::Sample, Kind::Load) if target.generation() == Gfx12 => {
                found.when(true, Hazard::MixedClause);
            }
            (first, _) => found.when(first != kind, Hazard::BrokenClause),
        }
    }
}

fn kind(step: &Step, target: Target) -> Option<Kind> {
    let (info, base) = (step.inst.op.info(), image_base(&step.inst));
    Some(match (step.footprint.unit, base) {
        (Unit::Smem, _) => Kind::Scalar,
        (Unit::Lds, _) => Kind::Lds,
        (unit, _) if unit != Unit::Vmem => return None,
        _ if info.format == Format::Flat => Kind::Flat,
        _ if target.generation() == Gfx10 => Kind::Vector,
        (_, Some(base)) if base.is_bvh() => Kind::Bvh,
        (_, Some(base)) if is_sampler_kind(base) => Kind::Sample,
        _ if !writes_memory(&step.inst) => Kind::Load,
        _ if info.has(OpFlags::LOADS) || base.is_some_and(|base| base.is_atomic()) => Kind::Atomic,
        _ => Kind::Store,
    })
}
