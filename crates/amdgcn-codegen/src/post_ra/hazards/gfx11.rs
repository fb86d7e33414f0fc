//! GFX11 and GFX12, where results are forwarded too early and `s_waitcnt_depctr` is the cure.

use amdgcn_isa::Generation::{Gfx11, Gfx12};
use amdgcn_isa::{Depctr, Features, Inst, Mods, OpFlags, Opcode, RegRange, Target, Unit};

use super::recent::Recent;
use super::rules::{Fixes, Rules, drains, idle_move, permlane_spacer};
use super::sgpr_forwarding;
use crate::post_ra::dataflow::join_flag;
use crate::post_ra::regs::{RegSet, writes_exec};

/// A VGPR write that is still in the VALU's pipeline. Time is counted in VALU instructions.
#[derive(Clone, Copy, PartialEq)]
enum Write {
    /// `VALUTransUseHazard`: by the last transcendental instruction, or by the one before it.
    Transcendental { is_last: bool },
    /// `VALUPartialForwardingHazard`: by a wave64, whose halves are forwarded apart.
    Halves { precedes_exec_write: bool },
}

const TRANSCENDENTAL_LATENCY: u8 = 6;
const FORWARDING_DEPTH: u8 = 8;
const DEALLOC_VGPRS: u16 = 3;

#[derive(Clone)]
pub struct State {
    pipeline: Recent<Write>,
    sgprs: sgpr_forwarding::State,
    follows_cmpx: bool,
    may_load_parameters: bool,
    /// `LdsDirectVALUHazard` and `LdsDirectVMEMHazard`: the VGPRs that a parameter load would overwrite while
    /// the VALU or a memory instruction uses them.
    used_by_valu: RegSet,
    used_by_memory: RegSet,
    /// Whether one of those memory instructions is a store, for which a return does not wait.
    is_store_reading: bool,
}

impl State {
    pub fn new(may_load_parameters: bool) -> Self {
        Self {
            pipeline: Recent::new(),
            sgprs: Default::default(),
            follows_cmpx: false,
            may_load_parameters,
            used_by_valu: RegSet::default(),
            used_by_memory: RegSet::default(),
            is_store_reading: false,
        }
    }

    /// Whether `inst` reads a transcendental result too soon, or two results from either side of a write
    /// to `exec`.
    fn reads_too_early(&self, inst: &Inst) -> bool {
        let (mut halves, mut straddles) = (0, false);
        for entry in
            self.pipeline.entries().iter().filter(|entry| inst.src_regs().any(|it| it.overlaps(entry.regs)))
        {
            match entry.kind {
                Write::Transcendental { .. } => return true,
                Write::Halves { precedes_exec_write } => {
                    halves += 1;
                    straddles |= precedes_exec_write;
                }
            }
        }
        halves > 1 && straddles
    }

    fn issue_valu(&mut self, inst: &Inst, target: Target) {
        let info = inst.op.info();
        self.follows_cmpx = info.has(OpFlags::WRITES_EXEC) || self.follows_cmpx && inst.op == Opcode::VNop;
        self.pipeline.pass(1);
        if info.has(OpFlags::TRANSCENDENTAL) && target.has_feature(Features::GFX11_0_BUGS) {
            self.pipeline.forget(|write| write == Write::Transcendental { is_last: false });
            self.relabel(Write::Transcendental { is_last: true }, Write::Transcendental { is_last: false });
            self.pipeline.note(Write::Transcendental { is_last: true }, inst.defs[0], TRANSCENDENTAL_LATENCY);
        }
        if target.is_wave64() && target.generation() == Gfx11 {
            for &def in inst.defs.iter().filter(|def| def.is_vgpr()) {
                self.pipeline.note(Write::Halves { precedes_exec_write: false }, def, FORWARDING_DEPTH);
            }
        }
    }

    fn relabel(&mut self, old: Write, new: Write) {
        self.pipeline
            .entries_mut()
            .iter_mut()
            .filter(|entry| entry.kind == old)
            .for_each(|entry| entry.kind = new);
    }

    fn follow_vgpr_uses(&mut self, inst: &Inst, drains_valu: bool) {
        let drains_memory = matches!(inst.unit(), Unit::Valu | Unit::Export)
            || drains(inst, Depctr::VmVsrc)
            || matches!(inst.mods, Mods::LdsDir(mods) if mods.wait_vsrc);
        if drains_memory {
            (self.used_by_memory, self.is_store_reading) = (RegSet::default(), false);
        }
        self.is_store_reading |= inst.unit() == Unit::Vmem && inst.defs.is_empty();
        if drains_valu {
            self.used_by_valu = RegSet::default();
        }
        let used = match inst.unit() {
            Unit::Valu => &mut self.used_by_valu,
            Unit::Vmem | Unit::Lds => &mut self.used_by_memory,
            _ => return,
        };
        inst.src_regs()
            .chain(inst.defs.iter().copied())
            .filter(|it| it.is_vgpr())
            .for_each(|it| used.insert(it));
    }
}

impl Rules for State {
    fn join(&mut self, other: &Self) -> bool {
        self.pipeline.join(&other.pipeline)
            | self.sgprs.join(&other.sgprs)
            | join_flag(&mut self.follows_cmpx, other.follows_cmpx)
            | join_flag(&mut self.is_store_reading, other.is_store_reading)
            | self.used_by_valu.join(&other.used_by_valu)
            | self.used_by_memory.join(&other.used_by_memory)
    }

    fn check(&self, inst: &mut Inst, target: Target, fixes: &mut Fixes) {
        self.sgprs.check(inst, target, fixes);
        if inst.unit() == Unit::Valu {
            fixes.drain(Depctr::VaVdst, self.reads_too_early(inst));
            if self.follows_cmpx {
                fixes.insts.extend(permlane_spacer(inst));
            }
        } else if let Mods::LdsDir(mods) = &mut inst.mods {
            if self.used_by_valu.meets(inst.defs[0]) {
                mods.wait_vdst = 0;
            }
            let is_in_use = self.used_by_memory.meets(inst.defs[0]);
            mods.wait_vsrc |= is_in_use && target.generation() == Gfx12;
            fixes.drain(Depctr::VmVsrc, is_in_use && !mods.wait_vsrc);
        } else if inst.op == Opcode::SSendmsg && inst.imm() == DEALLOC_VGPRS {
            // `requiresNopBeforeDeallocVGPRs`: no other instruction will do.
            fixes.insts.push(Inst::with_imm(Opcode::SNop, 0));
        }
    }

    fn issue(&mut self, inst: &Inst, target: Target) {
        let unit = inst.unit();
        let drains_valu = matches!(unit, Unit::Vmem | Unit::Lds | Unit::Export)
            || drains(inst, Depctr::VaVdst)
            || matches!(inst.mods, Mods::LdsDir(mods) if mods.wait_vdst == 0);
        if unit == Unit::Valu {
            self.issue_valu(inst, target);
        } else if drains_valu {
            self.pipeline.forget(|_| true);
        } else if unit == Unit::Salu && writes_exec(inst) {
            self.relabel(
                Write::Halves { precedes_exec_write: false },
                Write::Halves { precedes_exec_write: true },
            );
        }
        if self.may_load_parameters {
            self.follow_vgpr_uses(inst, drains_valu);
        }
        if target.is_wave64() || target.generation() == Gfx12 {
            self.sgprs.issue(inst, target);
        }
    }

    fn follow_part(&mut self, target: Target) {
        self.sgprs.follow_part(target);
    }

    fn close(&self, target: Target, fixes: &mut Fixes) {
        // Every VALU instruction in the pipeline is among those that use a VGPR.
        fixes.drain(Depctr::VaVdst, !self.used_by_valu.is_empty());
        fixes.drain(Depctr::VmVsrc, self.is_store_reading);
        self.sgprs.close(target, fixes);
        if self.follows_cmpx {
            let drain = Inst::with_imm(Opcode::SWaitAlu, Depctr::none(target) & !Depctr::VaVdst.mask());
            fixes.insts.extend([idle_move(RegRange::vgprs(0, 1)), drain]);
        }
    }
}
