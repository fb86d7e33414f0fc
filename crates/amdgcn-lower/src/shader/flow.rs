//! The checks that need all of the control flow.

use amdgcn_driver::error;
use amdgcn_ir::analysis::Dominators;
use amdgcn_ir::{Block, Effects, EntityMap, Function, Op, Terminator, WaveOp};

use super::builder::Builder;

impl Builder {
    /// `last` is the block in which the user's steps end.
    pub(super) fn check_control_flow(&mut self, last: Block) {
        let dominators = Dominators::new(&self.function);
        self.check_ends(dominators.preorder(), last);
        for far in std::mem::take(&mut self.far_uses) {
            if dominators.is_reachable(far.used_in) && !dominators.dominates(far.made_in, far.used_in) {
                let cause = "a value is used where the step that makes it may not have run";
                self.report_at(far.location, error(cause, "carry it out of its branch in a variable"));
            }
        }
        if !dominators.is_reducible() {
            self.check_convergence(&irreducible_blocks(&self.function, &dominators));
        }
    }

    fn check_ends(&mut self, reached: &[Block], last: Block) {
        if reached.iter().any(|&block| *self.function.terminator(block) == Terminator::Unreachable) {
            return self.refuse("a block that can be reached does not end", "end it with a jump or a branch");
        }
        let mut leads_to = EntityMap::filled(self.function.block_count(), None);
        claim_ancestors(&self.function, last, &mut leads_to);
        if reached.iter().any(|&block| leads_to[block].is_none() && Some(block) != self.exit) {
            self.refuse("a loop has no way out, and would hang the GPU", "give it a branch that leaves it");
        }
    }

    /// Nothing says which lanes are together in a loop with several entries.
    fn check_convergence(&mut self, blocks: &[Block]) {
        let function = &self.function;
        let meets_lanes = |op: Op| match op {
            Op::Lane(_) | Op::Wave(WaveOp::Barrier) => op.effects().contains(Effects::CONVERGENT),
            _ => op.effects().contains(Effects::NEEDS_HELPERS),
        };
        let insts = blocks.iter().flat_map(|&block| function.insts(block));
        let faults =
            insts.filter(|&&inst| meets_lanes(function.op(inst))).map(|&inst| function.location(inst));
        for location in faults.collect::<Vec<_>>() {
            let cause = "it needs other lanes, but its loop or one inside that has several entries";
            self.report_at(location, error(cause, "enter each loop through one block"));
        }
    }
}

/// The blocks of each outermost cycle that has a loop with several entries in it. The cycles are Kosaraju's strongly
/// connected components.
fn irreducible_blocks(function: &Function, dominators: &Dominators) -> Vec<Block> {
    let order = function.reverse_postorder();
    let mut roots = EntityMap::filled(function.block_count(), None);
    order.iter().for_each(|&block| claim_ancestors(function, block, &mut roots));
    let [mut is_passed, mut is_irreducible] =
        [(); 2].map(|()| EntityMap::filled(function.block_count(), false));
    for &block in &order {
        is_passed[block] = true;
        let is_side_entry = |&succ: &Block| is_passed[succ] && !dominators.dominates(succ, block);
        if let Some(root) = roots[block].filter(|_| function.succs(block).iter().any(is_side_entry)) {
            is_irreducible[root] = true;
        }
    }
    order.into_iter().filter(|&block| roots[block].is_some_and(|root| is_irreducible[root])).collect()
}

/// Makes `root` the owner of each block that leads to it by blocks without one.
fn claim_ancestors(function: &Function, root: Block, owners: &mut EntityMap<Block, Option<Block>>) {
    let mut pending = vec![root];
    while let Some(block) = pending.pop() {
        if owners[block].is_none() {
            owners[block] = Some(root);
            pending.extend(function.preds(block));
        }
    }
}
