//! Floating-point arithmetic.

use super::constant::{decode, encode, sign_bits};
use crate::combine::Combiner;
use crate::known_float::{is_canonical, is_integral, is_quiet};
use amdgcn_ir::BinaryOp::*;
use amdgcn_ir::UnaryOp::*;
use amdgcn_ir::{BinaryOp, DenormalMode, Flags, Op, TernaryOp, UnaryOp, Value};

impl Combiner<'_> {
    pub(super) fn fold_float_unary(&mut self, op: UnaryOp, x: Value, flags: Flags) -> Option<Value> {
        let (inner, &[source, ..]) = self.function.def_op(x)? else { return None };
        match (op, inner) {
            (FNeg, Op::Unary(FNeg)) => Some(source),
            (FAbs, Op::Unary(FNeg | FAbs)) => Some(self.make(Op::Unary(FAbs), &[source], self.ty(x), flags)),
            (Canonicalize, _) => is_canonical(inner).then_some(x),
            (Floor | Ceil | Trunc | RoundEven | Round, _) => is_integral(inner).then_some(x),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn fold_float_op(&mut self, op: BinaryOp, a: Value, b: Value, flags: Flags) -> Option<Value> {
        if op.mixes_types() {
            return None;
        }
        let any_zero = flags.contains(Flags::NO_SIGNED_ZEROS);
        let Some(constant) = self.real(b) else {
            let zero = self.real(a).filter(|&x| op == FSub && x == 0.0)?;
            return (any_zero || zero.is_sign_negative()).then(|| self.negated(b)).flatten();
        };
        match (op, constant) {
            (FMul | FDiv, 1.0) => self.unchanged(a),
            (FMul | FDiv, -1.0) => self.negated(a),
            (FAdd | FSub, 0.0) if any_zero || constant.is_sign_negative() == (op == FAdd) => {
                self.unchanged(a)
            }
            (FMul, 0.0) if any_zero && flags.contains(Flags::NO_NANS) => Some(b),
            (FSub, _) => {
                let negated = self.like(b, self.constant(b)? ^ sign_bits(self.ty(b)));
                Some(self.make(Op::Binary(FAdd), &[a, negated], self.ty(a), flags))
            }
            (FDiv, _) if constant.to_bits() << 12 == 0 || flags.contains(Flags::RECIPROCAL) => {
                let reciprocal = encode(self.ty(b), constant.recip()).filter(|_| constant.is_normal())?;
                let reciprocal = self.like(b, reciprocal);
                Some(self.make(Op::Binary(FMul), &[a, reciprocal], self.ty(a), flags))
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn fold_float_ternary(
        &mut self,
        op: TernaryOp,
        operands: [Value; 3],
        flags: Flags,
    ) -> Option<Value> {
        let ([a, b, c], TernaryOp::Fma | TernaryOp::FMulAdd) = (operands, op) else { return None };
        let (op, operands) = match operands.map(|operand| self.real(operand)) {
            [Some(0.0), ..] | [_, Some(0.0), _]
                if flags.contains(Flags::NO_NANS | Flags::NO_SIGNED_ZEROS) =>
            {
                return self.unchanged(c);
            }
            [Some(1.0), ..] => (FAdd, [b, c]),
            [_, Some(1.0), _] => (FAdd, [a, c]),
            [Some(-1.0), ..] => (FSub, [c, b]),
            [_, Some(-1.0), _] => (FSub, [c, a]),
            [.., Some(zero @ 0.0)] if zero.is_sign_negative() || flags.contains(Flags::NO_SIGNED_ZEROS) => {
                (FMul, [a, b])
            }
            _ => return None,
        };
        Some(self.make(Op::Binary(op), &operands, self.ty(a), flags))
    }

    /// A constant that is neither a denormal nor a NaN.
    #[inline]
    pub(super) fn real(&self, value: Value) -> Option<f64> {
        decode(self.ty(value), self.constant(value)?)
    }

    /// `x`, if arithmetic that does not round would leave it as it is, rather than flush it. In IEEE mode a
    /// minimum may rely on that arithmetic to have quieted it.
    pub(super) fn unchanged(&self, x: Value) -> Option<Value> {
        let mode = self.function.attributes.float_mode;
        let is_kept =
            mode.denormals(self.ty(x)) == DenormalMode::IEEE && (!mode.ieee || is_quiet(self.function, x));
        (is_kept || self.function.def_op(x).is_some_and(|(op, _)| is_canonical(op))).then_some(x)
    }

    fn negated(&mut self, x: Value) -> Option<Value> {
        self.unchanged(x).map(|x| self.make(Op::Unary(FNeg), &[x], self.ty(x), Flags::empty()))
    }
}
