//! Finds the branches that do no more than choose a value, so that a lane can pass one whose condition is undefined.

use std::collections::BTreeSet;

use amdgcn_ir::{Block, Effects, Function, Op};

use super::order::Visit;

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
        if succs.is_empty()
            || !function.insts(block).iter().all(|&inst| only_computes_or_reads(function.op(inst)))
        {
            return None;
        }
        open.extend(succs.iter());
    }
}

/// Leaves out what depends on other lanes too, such as a derivative: the reference would know nothing of those.
fn only_computes_or_reads(op: Op) -> bool {
    (Effects::READS | Effects::MAY_FAULT).contains(op.effects())
}
