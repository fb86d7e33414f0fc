//! Finds the branches that do no more than choose a value, so that a lane can pass one whose condition is undefined.

use std::collections::BTreeSet;

use amdgcn_image::ImageDesc;
use amdgcn_ir::{Block, Function, Op};

use super::order::Visit;
use super::plan::is_arithmetic;

/// The block where the sides of the branch at the end of `fork` meet, if they only compute and read on the way.
pub fn end_of_detour(function: &Function, visits: &[Visit], fork: Block) -> Option<Block> {
    let mut later = visits.iter().skip_while(|&&visit| visit != Visit::Block(fork)).skip(1);
    let mut open: BTreeSet<Block> = function.succs(fork).iter().copied().collect();
    // The target of a back edge stays open, as no later visit is to it.
    loop {
        let &Visit::Block(block) = later.next()? else { continue };
        if !open.remove(&block) {
            continue;
        }
        if open.is_empty() {
            return Some(block);
        }
        let succs = function.succs(block);
        if succs.is_empty() || !function.insts(block).iter().all(|&inst| has_no_effect(function.op(inst))) {
            return None;
        }
        open.extend(succs.iter());
    }
}

fn has_no_effect(op: Op) -> bool {
    match op {
        Op::Load(access) => access.is_plain(),
        // A derivative would read lanes that the reference knows nothing of.
        Op::Image(ImageDesc { base, .. }) => {
            !(base.writes_memory() || base.is_no_return() || base.has_implicit_derivatives())
        }
        Op::ApInt { .. } | Op::DivScale { .. } | Op::DivFmas | Op::GlobalAddress(_) => true,
        _ => is_arithmetic(op),
    }
}
