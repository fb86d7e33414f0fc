//! Questions that patterns ask about IR values: who uses them, and what defines them.

use amdgcn_ir::{self as ir, BinaryOp, Op};

use super::selector::Selector;
use crate::mir::Motion;

impl<'a> Selector<'a> {
    pub(super) fn is_used(&self, value: ir::Value) -> bool {
        self.uses[value] > 0
    }

    /// The definition of a value that dies if its one user, in the same block, folds it.
    pub(super) fn foldable(&self, value: ir::Value) -> Option<(Op, &'a [ir::Value])> {
        let inst = self.ir.def_inst(value).filter(|_| self.uses[value] == 1)?;
        (self.ir.block_of(inst) == self.block).then(|| (self.ir.op(inst), self.ir.operands(inst)))
    }

    /// The operands of a binary operation with a constant among them, that one last.
    pub(super) fn constant_last(&self, [a, b]: [ir::Value; 2]) -> Option<(ir::Value, ir::Value)> {
        [(a, b), (b, a)].into_iter().find(|&(_, last)| self.ir.as_const(last).is_some())
    }

    /// The flags of the instruction that defines a value.
    pub(super) fn flags_of(&self, value: ir::Value) -> ir::Flags {
        self.ir.def_inst(value).map_or(ir::Flags::empty(), |inst| self.ir.flags(inst))
    }

    /// How far a buffer or image read may move.
    pub(super) fn read_motion(&self, read: ir::Inst) -> Motion {
        if self.ir.flags(read).contains(ir::Flags::INVARIANT) { Motion::Free } else { Motion::Load }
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
