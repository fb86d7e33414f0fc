//! Questions that patterns ask about IR values: who uses them, and what defines them.

use amdgcn_ir::{self as ir, BinaryOp, EntityMap, Op};

use super::{Selector, ValueLocation, Word};

#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    count: u32,
    /// How many of them are floating-point sums and differences.
    sums: u32,
    /// One of the instructions that use the value, unless only terminators do.
    user: Option<ir::Inst>,
}

pub(super) fn count_uses(function: &ir::Function) -> EntityMap<ir::Value, Uses> {
    let mut uses = EntityMap::filled(function.value_count(), Uses::default());
    for block in function.blocks() {
        for &inst in function.phis(block).iter().chain(function.insts(block)) {
            let is_sum = u32::from(matches!(function.op(inst), Op::Binary(BinaryOp::FAdd | BinaryOp::FSub)));
            for &operand in function.operands(inst) {
                let Uses { count, sums, .. } = uses[operand];
                uses[operand] = Uses { count: count + 1, sums: sums + is_sum, user: Some(inst) };
            }
        }
        function.terminator(block).operands().iter().for_each(|&operand| uses[operand].count += 1);
    }
    uses
}

impl<'a> Selector<'a> {
    #[inline]
    pub(super) fn use_count(&self, value: ir::Value) -> u32 {
        self.uses[value].count
    }

    #[inline]
    pub(super) fn is_used(&self, value: ir::Value) -> bool {
        self.use_count(value) > 0
    }

    pub(super) fn is_only_summed(&self, value: ir::Value) -> bool {
        self.uses[value].count == self.uses[value].sums
    }

    /// The instruction of this block that is the value's only use.
    #[inline]
    pub(super) fn sole_user(&self, value: ir::Value) -> Option<ir::Inst> {
        let Uses { count, user, .. } = self.uses[value];
        user.filter(|&user| count == 1 && self.ir.block_of(user) == self.block)
    }

    /// The definition of a value that dies if its one user, in the same block, folds it.
    #[inline]
    pub(super) fn foldable(&self, value: ir::Value) -> Option<(Op, &'a [ir::Value])> {
        let inst = self.ir.def_inst(value).filter(|_| self.use_count(value) == 1)?;
        self.may_look_through(inst).then(|| (self.ir.op(inst), self.ir.operands(inst)))
    }

    /// Whether an instruction is of this block and still has its operands. One that has become the result
    /// modifier of another does not.
    #[inline]
    pub(super) fn may_look_through(&self, inst: ir::Inst) -> bool {
        let is_skipped = |&operand: &ir::Value| self.locations[operand] == ValueLocation::Word(Word::UNDEF);
        self.ir.block_of(inst) == self.block && !self.ir.operands(inst).iter().any(is_skipped)
    }

    /// The operands of a [`Self::foldable`] value that is the result of `op`.
    #[inline]
    pub(super) fn foldable_binary(&self, value: ir::Value, op: BinaryOp) -> Option<[ir::Value; 2]> {
        match self.foldable(value)? {
            (Op::Binary(found), &[a, b]) if found == op => Some([a, b]),
            _ => None,
        }
    }

    /// The operands of a binary operation with a constant among them, that one last.
    pub(super) fn constant_last(&self, [a, b]: [ir::Value; 2]) -> Option<(ir::Value, ir::Value)> {
        [(a, b), (b, a)].into_iter().find(|&(_, last)| self.ir.as_const(last).is_some())
    }

    /// The flags of the instruction that defines a value.
    pub(super) fn flags_of(&self, value: ir::Value) -> ir::Flags {
        self.ir.def_inst(value).map_or(ir::Flags::empty(), |inst| self.ir.flags(inst))
    }

    /// What a value is the bitwise negation of, with true; or else the value, with false.
    pub(super) fn without_negation(&self, value: ir::Value) -> (ir::Value, bool) {
        let is_ones = |operand| self.ir.as_const(operand) == Some(self.ir.ty(value).mask());
        match self.ir.def_op(value) {
            Some((Op::Binary(BinaryOp::Xor), &[a, b])) if is_ones(b) => (a, true),
            Some((Op::Binary(BinaryOp::Xor), &[a, b])) if is_ones(a) => (b, true),
            _ => (value, false),
        }
    }
}
