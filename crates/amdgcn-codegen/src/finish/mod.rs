//! From allocated code to code that the hardware runs correctly and well.
//!
//! The order matters. Instructions are final before their waits are computed, a wait may end a hazard,
//! and clauses and delays only describe what is there by then.

mod clauses;
mod delays;
mod dual;
mod edits;
mod flow;
mod hazards;
mod regs;
mod shorten;
#[cfg(test)]
mod tests;
mod waits;

use amdgcn_isa::{Generation, Target};

use crate::machine::{Block, Program};

/// Picks short encodings and inserts the waits and the hazard fixes. With `optimize` it also pairs
/// instructions for dual issue, and marks clauses and ALU delays.
///
/// A wait for memory that `program` already holds, as for a fence, stays unless nothing is outstanding.
pub fn finish(program: &mut Program, target: Target, optimize: bool) {
    let _span = tracing::debug_span!("finish").entered();
    // The waits before a return need a place after the last branch.
    if program.blocks.last().is_some_and(|last| last.falls_through() && last.branch_target().is_some()) {
        program.blocks.push(Block::default());
    }
    let mut pairing = dual::Pairing::default();
    for block in &mut program.blocks {
        shorten::drop_before_end(&mut block.insts);
        block.insts.iter_mut().for_each(|inst| shorten::shorten(inst, target));
        if optimize && target.has_vopd() {
            pairing.run(&mut block.insts, target);
        }
    }
    waits::insert(program, target);
    hazards::mend(program, target);
    if optimize && target.generation() >= Generation::Gfx10 {
        let (mut edits, mut delays) = (edits::Edits::default(), delays::Delays::new());
        for block in &mut program.blocks {
            clauses::mark(&block.insts, target, &mut edits);
            edits.apply(&mut block.insts);
            if target.generation() >= Generation::Gfx11 {
                delays.mark(&block.insts, &mut edits);
                edits.apply(&mut block.insts);
            }
        }
    }
}
