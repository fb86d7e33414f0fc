//! Comparisons.

use super::constant::{compare, sign_bits};
use crate::combine::Combiner;
use amdgcn_ir::IntPredicate::*;
use amdgcn_ir::{BinaryOp, ConvertOp, Flags, FloatPredicate, IntPredicate, Op, Type, UnaryOp, Value};

impl Combiner<'_> {
    pub(super) fn fold_int_compare(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Option<Value> {
        let ty = self.ty(a);
        if a == b {
            return Some(self.bool(compare(predicate, ty, 0, 0)));
        }
        let bound = self.constant(b)?;
        if let Some((condition, choices)) = self.constant_choice(a) {
            return Some(
                self.outcome(condition, choices.map(|choice| compare(predicate, ty, choice, bound))),
            );
        }
        let possible = self.function.possible_bits(a);
        if matches!(predicate, Eq | Ne) {
            if bound & !possible != 0 {
                return Some(self.bool(predicate == Ne));
            }
            let [x, y] = self.operands_of(Op::Binary(BinaryOp::Xor), a).filter(|_| bound == 0)?;
            return Some(self.make(Op::ICmp(predicate), &[x, y], Type::I1, Flags::empty()));
        }
        let (least, greatest) = match possible & sign_bits(ty) {
            sign @ 1.. if predicate.is_signed() => (sign, possible - sign),
            _ => (0, possible),
        };
        let holds = compare(predicate, ty, least, bound);
        (holds == compare(predicate, ty, greatest, bound)).then(|| self.bool(holds))
    }

    pub(super) fn fold_float_compare(
        &mut self,
        predicate: FloatPredicate,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        let bound = self.real(b)?;
        if let Some([x]) = self.operands_of(Op::Unary(UnaryOp::FNeg), a) {
            let bound =
                self.like(b, if bound == 0.0 { 0 } else { self.constant(b)? ^ sign_bits(self.ty(b)) });
            return Some(self.make(Op::FCmp(predicate.swapped()), &[x, bound], Type::I1, Flags::empty()));
        }
        let [condition, if_true, if_false] = self.operands_of(Op::Select, a)?;
        let choices = [self.real(if_true)?, self.real(if_false)?];
        Some(self.outcome(condition, choices.map(|choice| predicate.holds(choice.partial_cmp(&bound)))))
    }

    /// The comparison that holds exactly when `condition` does not, if that is a comparison.
    pub(super) fn invert_comparison(&mut self, condition: Value) -> Option<Value> {
        let (op, &[a, b]) = self.function.def_op(condition)? else { return None };
        let inverse = match op {
            Op::ICmp(predicate) => Op::ICmp(predicate.inverse()),
            Op::FCmp(predicate) => Op::FCmp(predicate.inverse()),
            _ => return None,
        };
        Some(self.make(inverse, &[a, b], Type::I1, self.flags_of(condition)))
    }

    /// A condition, and the constants that `value` is where that is true and where it is false.
    fn constant_choice(&self, value: Value) -> Option<(Value, [u64; 2])> {
        match self.function.def_op(value)? {
            (Op::Select, &[condition, a, b]) => Some((condition, [self.constant(a)?, self.constant(b)?])),
            (Op::Convert(ConvertOp::ZExt), &[x]) if self.ty(x) == Type::I1 => Some((x, [1, 0])),
            (Op::Convert(ConvertOp::SExt), &[x]) if self.ty(x) == Type::I1 => {
                Some((x, [self.ty(value).mask(), 0]))
            }
            _ => None,
        }
    }

    /// The first outcome where `condition` holds, and the second elsewhere.
    fn outcome(&mut self, condition: Value, outcomes: [bool; 2]) -> Value {
        match outcomes {
            [true, false] => condition,
            [false, true] => self.not(condition),
            [always, _] => self.bool(always),
        }
    }
}
