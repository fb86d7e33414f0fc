//! What the hazards of several generations ask about an instruction.

use amdgcn_isa::Generation::Gfx8;
use amdgcn_isa::{Inst, OpFlags, Opcode, Target};

/// The instruction directly before.
#[derive(Clone, Copy)]
pub struct Previous {
    pub op: Opcode,
    pub writes_exec: bool,
}

pub fn is_branch(inst: &Inst) -> bool {
    inst.op.info().has(OpFlags::BRANCH)
}

pub fn wait_states(inst: &Inst, target: Target) -> u32 {
    let repeats = if target.generation() >= Gfx8 { 0xf } else { 0x7 };
    1 + if inst.op == Opcode::SNop { u32::from(inst.imm() & repeats) } else { 0 }
}

/// A field of `s_waitcnt_depctr`, as its mask.
#[derive(Clone, Copy)]
pub enum Dependency {
    SaSdst = 0x0001,
    VaVcc = 0x0002,
    VmVsrc = 0x001c,
    VaSdst = 0x0e00,
    VaVdst = 0xf000,
}

impl Dependency {
    pub fn is_drained_by(self, inst: &Inst) -> bool {
        inst.op == Opcode::SWaitAlu && inst.imm() & self as u16 == 0
    }
}
