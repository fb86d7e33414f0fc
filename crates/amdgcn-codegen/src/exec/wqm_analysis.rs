//! Which instructions of a block must run in the helper lanes: a backward liveness analysis of those lanes.
//!
//! VGPRs are allocated by now, so the answer covers the allocator's copies too.

use amdgcn_isa::{self as isa, Mods, OpFlags, Opcode, Reg, Unit};

use crate::mir::{ExecMode, Inst, Op, Operand, RegFile};

/// For each register, whether a later instruction reads its helper lanes.
struct Wanted([bool; Reg::COUNT]);

fn vgprs(operands: &[Operand]) -> impl Iterator<Item = usize> {
    operands.iter().flat_map(|operand| match operand {
        Operand::Fixed(isa::Operand::Reg(range)) if range.is_vgpr() => range.indices(),
        _ => 0..0,
    })
}

/// For each register, whether it holds nothing of use in the helper lanes.
pub struct Stale([bool; Reg::COUNT]);

impl Stale {
    pub const NONE: Self = Self([false; Reg::COUNT]);

    /// Whether a helper lane would follow a wild pointer or descriptor if it ran the instruction.
    pub fn misleads(&self, inst: &Inst) -> bool {
        (follows_pointer(inst) || inst.waterfall != 0) && vgprs(&inst.srcs).any(|src| self.0[src])
    }

    pub fn follow(&mut self, inst: &Inst, has_helpers: bool) {
        let read = if inst.op == Op::Swap { &inst.defs[..] } else { &inst.srcs[..] };
        let is_stale = !has_helpers && inst.op != Op::Entry || vgprs(read).any(|src| self.0[src]);
        vgprs(&inst.defs).for_each(|def| self.0[def] = is_stale);
    }
}

/// Whether a wrong address would fault, where a descriptor's bounds check does not catch it.
pub fn follows_pointer(inst: &Inst) -> bool {
    match inst.op {
        Op::Machine(Opcode::Buffer(_)) => matches!(inst.mods, Mods::Buffer(mods) if mods.addr64),
        op => matches!(op, Op::Machine(Opcode::Global(_) | Opcode::Flat(_) | Opcode::Scratch(_))),
    }
}

fn takes_derivatives(inst: &Inst) -> bool {
    matches!(inst.mods, Mods::Image(mods) if mods.base.has_implicit_derivatives())
}

/// Whether the helper lanes can matter through something other than an ordinary VGPR.
fn has_other_effects(inst: &Inst) -> bool {
    match inst.op {
        _ if !inst.reads_exec() => false,
        Op::Machine(op) => {
            op.info().has(OpFlags::STORES)
                || inst.defs.iter().any(|def| vgprs(std::slice::from_ref(def)).next().is_none())
        }
        op => matches!(op, Op::Kill | Op::Demote | Op::LiveMask),
    }
}

/// For each instruction, whether it must. `later_blocks` says if they need helper lanes too.
pub fn needs_helpers(insts: &[Inst], later_blocks: bool) -> Vec<bool> {
    let mut wanted = Wanted([later_blocks; Reg::COUNT]);
    let mut is_needed_later = later_blocks;
    let mut needs = vec![false; insts.len()];
    for (inst, needs) in insts.iter().zip(&mut needs).rev() {
        let is_marked = inst.exec_mode == ExecMode::Wqm;
        let mut is_wanted = false;
        vgprs(&inst.defs).for_each(|def| is_wanted |= std::mem::take(&mut wanted.0[def]));
        let loads_parameters = is_marked && inst.opcode().is_some_and(|op| op.info().unit() == Unit::LdsDir);
        *needs = inst.exec_mode != ExecMode::Exact
            && inst.op != Op::Entry
            && (is_wanted || loads_parameters || is_needed_later && has_other_effects(inst));
        let read = match inst.op {
            Op::Swap if *needs => &inst.defs[..],
            _ if *needs => &inst.srcs[..],
            // A sample reads the helper lanes' addresses without running in them.
            Op::Machine(Opcode::Image) if is_marked => inst.image_address(),
            // So does one that returns nothing, which the helper lanes must not run.
            Op::Machine(Opcode::Image) if takes_derivatives(inst) => inst.image_address(),
            _ if is_marked => &inst.srcs[..],
            _ => &[],
        };
        vgprs(read).for_each(|src| wanted.0[src] = true);
        // A scalar may have been read from the lanes, which must then have included the helpers.
        is_needed_later |= *needs
            || inst.op == Op::NeedHelpers && inst.srcs.iter().any(|src| src.file() == Some(RegFile::Sgpr));
        // What a whole-wave register was computed from is out of sight.
        if is_marked
            && (inst.srcs.is_empty() && inst.op == Op::NeedHelpers
                || read.iter().any(|src| src.file() == Some(RegFile::WholeWave)))
        {
            (wanted.0, is_needed_later) = ([true; Reg::COUNT], true);
        }
    }
    needs
}
