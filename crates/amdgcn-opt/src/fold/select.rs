//! Selects.

use crate::combine::Combiner;
use amdgcn_ir::BinaryOp::*;
use amdgcn_ir::{Flags, IntPredicate, Op, Type, Value};

impl Combiner<'_> {
    pub(super) fn fold_select(
        &mut self,
        condition: Value,
        a: Value,
        b: Value,
        flags: Flags,
    ) -> Option<Value> {
        match self.constant(condition) {
            Some(bit) => return Some(if bit == 0 { b } else { a }),
            None if a == b || self.function.is_undef(b) => return Some(a),
            None if self.function.is_undef(a) => return Some(b),
            None => {}
        }
        let ty = self.ty(a);
        if let Some(inverse) = self.as_not(condition) {
            return Some(self.make(Op::Select, &[inverse, b, a], ty, flags));
        }
        // An arm that chooses by the same condition has no choice.
        let decided = |arm, side: usize| match self.operands_of::<3>(Op::Select, arm) {
            Some(inner) if inner[0] == condition => inner[side],
            _ => arm,
        };
        match [condition, decided(a, 1), decided(b, 2)] {
            operands if operands != [condition, a, b] => Some(self.make(Op::Select, &operands, ty, flags)),
            _ if ty == Type::I1 => self.fold_logic(condition, a, b),
            _ => self.fold_int_choice(condition, a, b),
        }
    }

    fn fold_logic(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        let known = |arm, bit| if arm == condition { Some(bit) } else { self.constant(arm) };
        let (op, negate, other) = match (known(a, 1), known(b, 0)) {
            (Some(1), _) => (Or, false, b),
            (_, Some(0)) => (And, false, a),
            (Some(_), _) => (And, true, b),
            (_, Some(_)) => (Or, true, a),
            _ => return None,
        };
        let condition = if negate { self.not(condition) } else { condition };
        Some(self.binary(op, condition, other))
    }

    /// A choice between the operands of the comparison, or one that equals such a choice.
    fn fold_int_choice(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        use IntPredicate::*;
        let (Op::ICmp(predicate), &[x, y]) = self.function.def_op(condition)? else { return None };
        let predicate = match [a, b] {
            arms if arms == [x, y] => predicate,
            arms if arms == [y, x] => predicate.inverse(),
            _ => {
                let (if_zero, otherwise) = if predicate == Eq { (a, b) } else { (b, a) };
                let is_at_least_one = matches!(predicate, Eq | Ne)
                    && otherwise == x
                    && [y, if_zero].map(|value| self.constant(value)) == [Some(0), Some(1)];
                return is_at_least_one.then(|| self.binary(UMax, x, if_zero));
            }
        };
        let op = match predicate {
            Eq => return Some(y),
            Ne => return Some(x),
            // There is no such instruction.
            _ if self.ty(x) == Type::I64 => return None,
            Ugt | Uge => UMax,
            Ult | Ule => UMin,
            Sgt | Sge => SMax,
            Slt | Sle => SMin,
        };
        Some(self.binary(op, x, y))
    }
}
