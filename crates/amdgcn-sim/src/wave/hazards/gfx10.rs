//! GFX10, where nearly every hazard is GFX10.1's alone.

use amdgcn_isa::image::{AtomicOp, BaseOp};
use amdgcn_isa::{Atomic, Features, Format, Inst, OpFlags, Opcode, Target, Unit};

use super::common::{Dependency, Previous, is_branch, wait_states};
use super::kind::{Found, Hazard};
use crate::wave::footprint::{RegSet, image_base};
use crate::wave::program::Step;

/// The size of an NSA instruction with up to five addresses.
const SHORT_NSA_BYTES: u32 = 12;

#[derive(Default)]
pub struct State {
    /// The scalar registers that vector memory and LDS instructions may still read.
    read_by_vmem: RegSet,
    read_by_smem: RegSet,
    exec_is_being_read: bool,
    /// LLVM counts a flat instruction as vector memory, and Mesa passes over it.
    last_access: LastAccess,
    last_but_flat: LastAccess,
    /// The wait states that a float atomic still needs.
    atomic_states: u32,
}

pub fn is_nsa(step: &Step) -> bool {
    step.inst.op == Opcode::Image && step.size >= SHORT_NSA_BYTES
}

pub fn is_long_nsa(step: &Step) -> bool {
    is_nsa(step) && step.size > SHORT_NSA_BYTES
}

impl State {
    pub fn issue(&mut self, step: &Step, previous: Option<Previous>, target: Target, found: &mut Found) {
        let inst = &step.inst;
        let is_long_nsa = is_long_nsa(step);
        let follows_exec_write =
            previous.is_some_and(|it| it.writes_exec && it.op.info().unit() == Unit::Salu);
        found.when(is_long_nsa && follows_exec_write, Hazard::NsaAfterExecWrite);

        found.when(inst.op == Opcode::SDenormMode && self.atomic_states > 0, Hazard::FpAtomicToDenormMode);
        self.atomic_states = match step.footprint.unit {
            Unit::Vmem if is_float_atomic(inst) => 3,
            unit if unit == Unit::Valu || inst.op.info().has(OpFlags::WAIT) => 0,
            _ => self.atomic_states.saturating_sub(wait_states(inst, target)),
        };

        if target.has_feature(Features::GFX10_1_BUGS) {
            // The limit also rules out the hazard between a long NSA instruction and a buffer access.
            found.when(is_long_nsa, Hazard::NsaMaxSize5);
            let follows_writelane = previous.is_some_and(|it| it.op == Opcode::VWritelaneB32);
            found.when(is_nsa(step) && follows_writelane, Hazard::NsaCannotFollowWritelane);
            found.when(is_branch(inst) && inst.src(0).value() == Some(0x3f), Hazard::Offset3fBug);
            self.follow_vmem_reads(step, found);
            self.follow_smem_reads(step, found);
            self.follow_exec_reads(step, found);
            self.follow_accesses(step, found);
        }
    }

    pub fn left_open(&self, previous: Option<Previous>, target: Target, found: &mut Found) {
        let wrote_lane = previous.is_some_and(|it| it.op == Opcode::VWritelaneB32);
        let open = [
            (self.atomic_states > 0, Hazard::FpAtomicToDenormMode),
            (wrote_lane && target.has_feature(Features::GFX10_1_BUGS), Hazard::NsaCannotFollowWritelane),
            (!self.read_by_vmem.is_empty(), Hazard::VmemToScalarWrite),
            (!self.read_by_smem.is_empty(), Hazard::SmemToVectorWrite),
            (self.exec_is_being_read, Hazard::VcmpxExecWar),
            (self.last_access.0.is_some(), Hazard::LdsBranchVmemWar),
        ];
        open.into_iter().for_each(|(is_open, hazard)| found.across_parts_when(is_open, hazard));
    }

    fn follow_vmem_reads(&mut self, step: &Step, found: &mut Found) {
        let Step { inst, footprint, .. } = step;
        let is_full_wait = inst.op == Opcode::SWaitcnt && inst.imm() == 0;
        match footprint.unit {
            Unit::Vmem | Unit::Lds => self.read_by_vmem |= footprint.reads & RegSet::SCALARS,
            Unit::Salu | Unit::Smem if footprint.writes.meets(self.read_by_vmem) => {
                let is_named = inst.defs.iter().copied().collect::<RegSet>().meets(self.read_by_vmem);
                found.when(true, if is_named { Hazard::VmemToScalarWrite } else { Hazard::VmemToSaveexec });
            }
            unit if unit == Unit::Valu || is_full_wait || Dependency::VmVsrc.is_drained_by(inst) => {
                self.read_by_vmem = RegSet::EMPTY;
            }
            _ => {}
        }
    }

    fn follow_smem_reads(&mut self, step: &Step, found: &mut Found) {
        let Step { inst, footprint, .. } = step;
        let drains_loads = match inst.op {
            Opcode::SWaitcnt => inst.imm() & 0x3f00 == 0,
            op => op == Opcode::SWaitcntLgkmcnt && inst.imm() == 0,
        };
        match footprint.unit {
            Unit::Smem => self.read_by_smem |= footprint.reads,
            Unit::Valu => found.when(footprint.writes.meets(self.read_by_smem), Hazard::SmemToVectorWrite),
            unit if unit == Unit::Salu || drains_loads => self.read_by_smem = RegSet::EMPTY,
            _ => {}
        }
    }

    fn follow_exec_reads(&mut self, step: &Step, found: &mut Found) {
        let Step { inst, footprint, .. } = step;
        if footprint.unit == Unit::Valu {
            found.when(self.exec_is_being_read && footprint.writes_exec(), Hazard::VcmpxExecWar);
            self.exec_is_being_read &= !footprint.writes.meets(RegSet::SCALARS);
        } else {
            self.exec_is_being_read &= !Dependency::SaSdst.is_drained_by(inst);
            self.exec_is_being_read |= footprint.reads.meets(RegSet::EXEC);
        }
    }

    fn follow_accesses(&mut self, step: &Step, found: &mut Found) {
        let is_certain = self.last_access.issue(step);
        let is_possible = step.inst.op.info().format != Format::Flat && self.last_but_flat.issue(step);
        found.when(is_certain, Hazard::LdsBranchVmemWar);
        found.when(is_possible && !is_certain, Hazard::LdsBranchVmemWarPastFlat);
    }
}

/// The unit of the last LDS or vector memory instruction, and whether a branch has come since.
#[derive(Default)]
struct LastAccess(Option<(Unit, bool)>);

impl LastAccess {
    /// Whether the instruction uses the other unit after a branch.
    fn issue(&mut self, step: &Step) -> bool {
        let (inst, unit) = (&step.inst, step.footprint.unit);
        if matches!(unit, Unit::Lds | Unit::Vmem) {
            return self
                .0
                .replace((unit, false))
                .is_some_and(|(last, has_branched)| has_branched && last != unit);
        } else if inst.op == Opcode::SWaitcntVscnt && inst.imm() == 0 {
            self.0 = None;
        } else if let Some((_, has_branched)) = &mut self.0 {
            *has_branched |= is_branch(inst);
        }
        false
    }
}

fn is_float_atomic(inst: &Inst) -> bool {
    matches!(inst.op.mem_op().and_then(|op| op.atomic()), Some(Atomic::FAdd | Atomic::FMin | Atomic::FMax))
        || matches!(
            image_base(inst),
            Some(BaseOp::Atomic(AtomicOp::FMin | AtomicOp::FMax | AtomicOp::FCmpSwap))
        )
}
