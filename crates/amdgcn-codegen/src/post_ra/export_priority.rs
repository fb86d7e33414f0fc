//! GFX11.5 can deadlock unless a wave's priority drops for a moment after each run of exports. This pass
//! raises the priority at the start and adds those drops. LLVM and ACO call it "required export priority".

use amdgcn_ir::Context;
use amdgcn_isa::Opcode::{Exp, SEndpgm, SNop, SSetprio, SWaitcntExpcnt};
use amdgcn_isa::{Features, Inst};

use super::edits::Edits;
use crate::machine::Program;

/// The priority at which an exporting wave runs, so that it has one to drop from.
const NORMAL: u16 = 2;
const HIGHEST: u16 = 3;

pub fn set_export_priority(program: &mut Program, cx: &Context<'_>) {
    if !cx.target.has_feature(Features::EXPORT_PRIORITY) || !program.insts().any(|inst| inst.op == Exp) {
        return;
    }
    let mut edits = Edits::default();
    edits.insert(0, Inst::with_imm(SSetprio, NORMAL));
    for block in &mut program.blocks {
        for inst in block.insts.iter_mut().filter(|inst| inst.op == SSetprio) {
            *inst = Inst::with_imm(SSetprio, HIGHEST.min(inst.imm() + NORMAL));
        }
        for (position, _) in block.insts.iter().enumerate().filter(|(_, inst)| inst.op == Exp) {
            let sequence: &[_] = match block.insts.get(position + 1).map(|next| next.op) {
                Some(Exp) => &[],
                Some(SEndpgm) => &[(SSetprio, 0), (SNop, 0), (SNop, 0)],
                _ => &[(SSetprio, 0), (SWaitcntExpcnt, 0), (SNop, 0), (SNop, 0), (SSetprio, NORMAL)],
            };
            sequence.iter().for_each(|&(op, imm)| edits.insert(position + 1, Inst::with_imm(op, imm)));
        }
        edits.apply(&mut block.insts);
    }
}
