//! GFX10. Nearly all of its hazards are GFX10.1's, and last until some instruction ends them.

use amdgcn_isa::image::BaseOp;
use amdgcn_isa::{
    Depctr, Features, Format, Inst, Mods, OpFlags, Opcode, Operand, Reg, RegRange, Target, Unit, Waitcnt,
};

use super::rules::{Fixes, Rules, drains, idle_move, permlane_spacer, wait_states};
use crate::post_ra::dataflow::join_flag;
use crate::post_ra::regs::{EXEC, Scalars, join_scalars, scalar_reads, scalar_writes, scalars, writes_exec};

#[derive(Clone, Default)]
pub struct State {
    /// ACO's hazard of a SALU write to `exec` before a long NSA instruction.
    follows_exec_write: bool,
    /// `FPAtomicToDenormModeHazard`: the wait states that an atomic still needs before `s_denorm_mode`.
    atomic_states: u8,
    // The rest is for GFX10.1.
    /// `waNsaCannotFollowWritelane`.
    follows_writelane: bool,
    /// `VcmpxPermlaneHazard`.
    follows_cmpx: bool,
    /// `VcmpxExecWARHazard`.
    is_exec_being_read: bool,
    /// `VMEMtoScalarWriteHazard`.
    read_by_vmem: Scalars,
    /// `SMEMtoVectorWriteHazard`.
    read_by_smem: Scalars,
    /// `LdsBranchVmemWARHazard`. For LDS and for vector memory: it was the last of the two to be used, and a
    /// branch has come since.
    was_last: [bool; 2],
    has_branched: [bool; 2],
}

/// The index of LDS or of vector memory.
fn memory_side(inst: &Inst) -> Option<usize> {
    match inst.unit() {
        Unit::Lds => Some(0),
        Unit::Vmem => Some(1),
        _ => None,
    }
}

fn is_atomic(inst: &Inst) -> bool {
    inst.op.mem_op().is_some_and(|op| op.atomic().is_some())
        || matches!(inst.mods, Mods::Image(mods) if matches!(mods.base, BaseOp::Atomic(_)))
}

fn scalar_spacer() -> Inst {
    Inst::new(Opcode::SMovB32, &[Reg::NULL.into()], &[Operand::Const(0)])
}

impl State {
    fn check_gfx10_1(&self, inst: &Inst, fixes: &mut Fixes) {
        let writes = scalar_writes(inst);
        match inst.unit() {
            Unit::Salu | Unit::Smem => fixes.drain(Depctr::VmVsrc, writes & self.read_by_vmem != 0),
            Unit::Valu => {
                fixes.drain(Depctr::SaSdst, self.is_exec_being_read && writes & scalars(EXEC) != 0);
                fixes.insts.extend((writes & self.read_by_smem != 0).then(scalar_spacer));
                if self.follows_cmpx {
                    fixes.insts.extend(permlane_spacer(inst));
                }
            }
            _ if memory_side(inst).is_some_and(|side| self.has_branched[1 - side]) => {
                fixes.insts.push(Inst::with_imm(Opcode::SWaitcntVscnt, 0));
            }
            _ => {}
        }
    }

    fn issue_on_gfx10_1(&mut self, inst: &Inst, target: Target) {
        let info = inst.op.info();
        self.follows_writelane = inst.op == Opcode::VWritelaneB32;
        if info.unit() == Unit::Valu {
            self.read_by_vmem = 0;
            self.is_exec_being_read &= scalar_writes(inst) == 0;
            self.follows_cmpx =
                info.has(OpFlags::WRITES_EXEC) || self.follows_cmpx && inst.op == Opcode::VNop;
            return;
        }
        let reads = scalar_reads(inst) | if info.unit().is_vector() { scalars(EXEC) } else { 0 };
        self.is_exec_being_read &= !drains(inst, Depctr::SaSdst);
        self.is_exec_being_read |= reads & scalars(EXEC) != 0;
        match info.unit() {
            Unit::Vmem | Unit::Lds => self.read_by_vmem |= reads,
            Unit::Smem => self.read_by_smem |= reads,
            Unit::Salu => self.read_by_smem = 0,
            _ if drains(inst, Depctr::VmVsrc) => self.read_by_vmem = 0,
            _ if inst.op == Opcode::SWaitcnt
                && Waitcnt::from_imm(inst.imm(), target.generation()).lgkm == 0 =>
            {
                self.read_by_smem = 0;
            }
            _ => {}
        }
        let side = memory_side(inst);
        if info.format == Format::Flat {
            // LLVM takes it for vector memory. To Mesa it is neither, so it ends nothing that is under way.
            self.was_last[1] = true;
        } else if side.is_some() || inst.op == Opcode::SWaitcntVscnt && inst.imm() == 0 {
            (self.was_last, self.has_branched) = ([side == Some(0), side == Some(1)], [false; 2]);
        } else if info.has(OpFlags::BRANCH) {
            self.has_branched = self.was_last;
        }
    }
}

impl Rules for State {
    fn join(&mut self, other: &Self) -> bool {
        let mut has_grown = other.atomic_states > self.atomic_states;
        self.atomic_states = self.atomic_states.max(other.atomic_states);
        for side in 0..2 {
            has_grown |= join_flag(&mut self.was_last[side], other.was_last[side])
                | join_flag(&mut self.has_branched[side], other.has_branched[side]);
        }
        has_grown
            | join_flag(&mut self.follows_exec_write, other.follows_exec_write)
            | join_flag(&mut self.follows_writelane, other.follows_writelane)
            | join_flag(&mut self.follows_cmpx, other.follows_cmpx)
            | join_flag(&mut self.is_exec_being_read, other.is_exec_being_read)
            | join_scalars(&mut self.read_by_vmem, other.read_by_vmem)
            | join_scalars(&mut self.read_by_smem, other.read_by_smem)
    }

    fn check(&self, inst: &mut Inst, target: Target, fixes: &mut Fixes) {
        if inst.op == Opcode::Image {
            let slots = inst.image_address().len();
            fixes.pad((slots > 5 && self.follows_exec_write || slots > 1 && self.follows_writelane).into());
        } else if inst.op == Opcode::SDenormMode {
            fixes.pad(self.atomic_states);
        }
        if target.has_feature(Features::GFX10_1_BUGS) {
            self.check_gfx10_1(inst, fixes);
        }
    }

    fn issue(&mut self, inst: &Inst, target: Target) {
        let unit = inst.unit();
        self.follows_exec_write = unit == Unit::Salu && writes_exec(inst);
        self.atomic_states = match unit {
            Unit::Valu => 0,
            Unit::Vmem if is_atomic(inst) => 3,
            _ => self.atomic_states.saturating_sub(wait_states(inst)),
        };
        if target.has_feature(Features::GFX10_1_BUGS) {
            self.issue_on_gfx10_1(inst, target);
        }
    }

    fn follow_part(&mut self, _: Target) {
        self.follows_exec_write = true;
    }

    fn close(&self, _: Target, fixes: &mut Fixes) {
        fixes.pad(self.atomic_states.max(self.follows_writelane.into()));
        fixes.drain(Depctr::VmVsrc, self.read_by_vmem != 0);
        fixes.drain(Depctr::SaSdst, self.is_exec_being_read);
        fixes.insts.extend((self.read_by_smem != 0).then(scalar_spacer));
        fixes.insts.extend(self.follows_cmpx.then(|| idle_move(RegRange::vgprs(0, 1))));
        fixes.insts.extend((self.was_last != [false; 2]).then(|| Inst::with_imm(Opcode::SWaitcntVscnt, 0)));
    }
}
