//! From allocated code to code that the hardware runs correctly and well.
//!
//! The order matters. Instructions are final before their waits are computed, a wait may end a hazard,
//! and clauses and delays only describe what is there by then.

mod clauses;
mod dataflow;
mod delay_alu;
mod edits;
mod hazards;
pub mod lower;
mod regs;
mod shrink;
#[cfg(test)]
mod tests;
mod vopd;
mod waitcnt;

use amdgcn_ir::Context;
use amdgcn_isa::Generation;

use crate::machine::{Block, Program};

/// Picks short encodings.
pub fn shrink(program: &mut Program, cx: &Context<'_>) {
    // The waits before a return need a place after the last branch.
    if program.blocks.last().is_some_and(|last| last.falls_through() && last.branch_target().is_some()) {
        program.blocks.push(Block::default());
    }
    for block in &mut program.blocks {
        shrink::drop_before_end(&mut block.insts);
        block.insts.iter_mut().for_each(|inst| shrink::shorten(inst, cx.target));
    }
}

pub fn form_vopd(program: &mut Program, cx: &Context<'_>) {
    if cx.target.has_vopd() {
        let mut pairing = vopd::Pairing::default();
        program.blocks.iter_mut().for_each(|block| pairing.run(&mut block.insts, cx.target));
    }
}

pub fn insert_waitcnt(program: &mut Program, cx: &Context<'_>) {
    waitcnt::insert(program, cx.target);
}

pub fn mitigate_hazards(program: &mut Program, cx: &Context<'_>) {
    hazards::mend(program, cx.target);
}

pub fn form_clauses(program: &mut Program, cx: &Context<'_>) {
    if cx.target.generation() >= Generation::Gfx10 {
        let mut edits = edits::Edits::default();
        for block in &mut program.blocks {
            clauses::mark(&block.insts, cx.target, &mut edits);
            edits.apply(&mut block.insts);
        }
    }
}

pub fn insert_delay_alu(program: &mut Program, cx: &Context<'_>) {
    if cx.target.generation() >= Generation::Gfx11 {
        let (mut edits, mut delays) = (edits::Edits::default(), delay_alu::Delays::new());
        for block in &mut program.blocks {
            delays.mark(&block.insts, &mut edits);
            edits.apply(&mut block.insts);
        }
    }
}
