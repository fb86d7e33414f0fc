//! Value numbering: removes an instruction if an equal one has always run before it.
//!
//! One walk down the dominator tree with a scoped hash table (Briggs, Cooper and Simpson, "Value numbering",
//! 1997). Two reads are equal if memory SSA gives them the same clobber, and two convergent operations if they
//! run with the same lanes. The counterparts are LLVM's `EarlyCSE` and ACO's `value_numbering`.

use amdgcn_image::rewrite::Rewrite;
use amdgcn_ir::analysis::{Dominators, MemorySsa};
use amdgcn_ir::{BinaryOp, Block, Context, Effects, Flags, Function, Inst, Op, Replacements, Type};

use crate::canonical::canonicalize;
use crate::images::note_shared_read;
use crate::value_table::{ValueTable, merge_into};

/// Runs the pass.
pub fn number_values(function: &mut Function, cx: &mut Context<'_>) {
    let dominators = &Dominators::new(function);
    let mut walk = Numbering {
        dominators,
        memory: MemorySsa::new(function, cx.module, dominators),
        has_strict_regions: function.has_strict_regions(),
        table: ValueTable::new(function),
        same_lanes_from: 0,
        replacements: Replacements::default(),
    };
    for &block in dominators.preorder() {
        walk.same_lanes_from = walk.table.inserted();
        for phi in function.take_phis(block) {
            if walk.replace(function, block, phi).is_none() {
                function.restore_phi(block, phi);
            }
        }
        let mut insts = function.take_insts(block);
        insts.retain(|&inst| {
            let Some(kept) = walk.replace(function, block, inst) else { return true };
            if let Op::Image(_) = function.op(inst) {
                note_shared_read(cx, function.location(inst), function.location(kept), Rewrite::Merge);
            }
            false
        });
        function.set_insts(block, insts);
        walk.replacements.apply_to_terminator(function, block);
    }
    walk.replacements.apply_to_phis(function);
}

struct Numbering<'a> {
    dominators: &'a Dominators,
    memory: MemorySsa<'a>,
    has_strict_regions: bool,
    table: ValueTable,
    /// The table's instructions from this one on are of the current block, and ran with the current lanes.
    same_lanes_from: u32,
    replacements: Replacements,
}

impl Numbering<'_> {
    /// The earlier instruction that now stands for `inst`, if there is one.
    fn replace(&mut self, function: &mut Function, block: Block, inst: Inst) -> Option<Inst> {
        self.replacements.apply_to(function, inst);
        let effects = function.op(inst).effects();
        if effects.contains(Effects::CHANGES_LANES) {
            self.same_lanes_from = self.table.inserted();
        }
        // In a whole-wave or strict region, equal operations may see different lanes.
        if !effects.is_removable() || effects.contains(Effects::CONVERGENT) && self.has_strict_regions {
            return None;
        }
        canonicalize(function, inst);
        let bucket = self.table.bucket(function, inst);
        // The walk never comes back to what such a block dominates.
        self.table.pop_while(bucket, |other| !self.dominators.dominates(function.block_of(other), block));
        let needs_same_lanes = effects.contains(Effects::CONVERGENT) || function.op(inst) == Op::Phi;
        if let Some((earlier, index)) = self.table.find(bucket, function, inst)
            && (!needs_same_lanes || index >= self.same_lanes_from)
            && self.memory.clobber(function, earlier) == self.memory.clobber(function, inst)
        {
            merge_into(function, earlier, inst, &mut self.replacements);
            return Some(earlier);
        }
        if !self.negate_opposite(function, block, inst) {
            self.table.insert(bucket, inst);
        }
        None
    }

    /// Makes a comparison of floats the negation of an earlier one. Selects and branches take that for nothing, and it is
    /// scalar work otherwise.
    fn negate_opposite(&mut self, function: &mut Function, block: Block, inst: Inst) -> bool {
        let own @ Op::FCmp(predicate) = function.op(inst) else { return false };
        function.set_op(inst, Op::FCmp(predicate.inverse()));
        let opposite = self.table.find(self.table.bucket(function, inst), function, inst);
        let Some((opposite, _)) =
            opposite.filter(|&(other, _)| self.dominators.dominates(function.block_of(other), block))
        else {
            function.set_op(inst, own);
            return false;
        };
        let operands = [function.result(opposite), function.constant(Type::I1, 1)];
        function.set_flags(opposite, function.flags(opposite) & function.flags(inst));
        function.set_flags(inst, Flags::empty());
        function.set_op(inst, Op::Binary(BinaryOp::Xor));
        function.operands_mut(inst).copy_from_slice(&operands);
        true
    }
}
