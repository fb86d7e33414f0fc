//! Selects.

use super::constant::evaluate;
use crate::combine::Combiner;
use amdgcn_ir::BinaryOp::*;
use amdgcn_ir::{BinaryOp, ConvertOp, Flags, IntPredicate, Op, Type, Value};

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
            _ => self.fold_int_choice(condition, a, b).or_else(|| self.fold_float_choice(condition, a, b)),
        }
    }

    /// Mesa chooses between floats as integers, which hides the arms from the rules and from the source modifiers.
    fn fold_float_choice(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        let float =
            |arm| self.operands_of(Op::BITCAST, arm).map(|[x]| x).filter(|&x| self.ty(x) == Type::F32);
        let fits = |arm| float(arm).is_some() || self.constant(arm).is_some();
        (float(a).or(float(b)).is_some() && fits(a) && fits(b)).then_some(())?;
        let [if_true, if_false] = [a, b].map(|arm| self.convert(ConvertOp::Bitcast, arm, Type::F32));
        let choice = self.make(Op::Select, &[condition, if_true, if_false], Type::F32, Flags::empty());
        Some(self.convert(ConvertOp::Bitcast, choice, self.ty(a)))
    }

    /// Arithmetic on a constant and a choice of two constants is a choice of two results. With a zero among
    /// them, that is one instruction on any chip.
    #[inline]
    pub(super) fn fold_into_choice(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        let (choice, place) =
            if self.constant(b).is_some() { (a, 0) } else { self.constant(a).map(|_| (b, 1))? };
        let [condition, if_true, if_false] = self.operands_of(Op::Select, choice)?;
        let ty = self.ty(a);
        let result = |arm| {
            let mut operands = [a, b];
            operands[place] = arm;
            evaluate(self.function, Op::Binary(op), &operands, ty).map(|bits| bits & ty.mask())
        };
        let results = [result(if_true)?, result(if_false)?];
        (ty.bits() == 32 && results.contains(&0)).then_some(())?;
        let [if_true, if_false] = results.map(|bits| self.function.constant(ty, bits));
        Some(self.make(Op::Select, &[condition, if_true, if_false], ty, Flags::empty()))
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
        // The walker makes a bitcast for each use.
        let source = |value| self.operands_of(Op::BITCAST, value).map_or(value, |[source]| source);
        let arms = [a, b].map(|arm| {
            [x, y]
                .into_iter()
                .find(|&own| self.ty(own) == self.ty(arm) && source(own) == source(arm))
                .unwrap_or(arm)
        });
        let predicate = match arms {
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
