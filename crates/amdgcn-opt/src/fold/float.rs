//! Floating-point arithmetic.

use super::constant::{decode, encode, sign_bits};
use crate::combine::Combiner;
use crate::known_float::{is_canonical, is_integral, is_quiet};
use amdgcn_ir::BinaryOp::*;
use amdgcn_ir::UnaryOp::*;
use amdgcn_ir::{BinaryOp, DenormalMode, Flags, Op, TernaryOp, Type, UnaryOp, Value};

impl Combiner<'_> {
    pub(super) fn fold_float_unary(&mut self, op: UnaryOp, x: Value, flags: Flags) -> Option<Value> {
        let Some((inner, &[source, ..])) = self.function.def_op(x) else {
            return self.fold_approximation(op, x, flags);
        };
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
            match op {
                FMul => return self.fold_product(a, b, flags),
                FDiv => return self.fold_quotient(a, b, flags),
                _ => {}
            }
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

    fn fold_product(&mut self, a: Value, b: Value, flags: Flags) -> Option<Value> {
        let ty = self.ty(a);
        // Modifiers need the long encoding, which cannot pair for dual issue.
        if let (Op::Unary(sign @ (FAbs | FNeg)), &[x]) = self.function.def_op(a).unwrap_or((Op::Phi, &[]))
            && let Some([y]) = self.operands_of(Op::Unary(sign), b)
            && (sign == FNeg || x == y)
        {
            return Some(self.make(Op::Binary(FMul), &[x, y], ty, flags));
        }
        // No denormal mode promises that a product with one flushes.
        flags.contains(Flags::NO_NANS | Flags::NO_SIGNED_ZEROS).then_some(())?;
        [(a, b), (b, a)].into_iter().find_map(|(x, factor)| {
            let [condition, if_true, if_false] = self.operands_of(Op::Select, factor)?;
            let operands = match [if_true, if_false].map(|arm| self.real(arm)) {
                [Some(1.0), Some(0.0)] => [condition, x, if_false],
                [Some(0.0), Some(1.0)] => [condition, if_true, x],
                _ => return None,
            };
            Some(self.make(Op::Select, &operands, ty, Flags::empty()))
        })
    }

    /// A quotient by a square root is a product with the hardware's reciprocal root.
    fn fold_quotient(&mut self, a: Value, b: Value, flags: Flags) -> Option<Value> {
        let ([x], ty) = (self.operands_of(Op::Unary(Sqrt), b)?, self.ty(a));
        let shared = flags & self.flags_of(b);
        (ty == Type::F32 && shared.contains(Flags::APPROXIMATE | Flags::CONTRACT)).then_some(())?;
        let inverse = self.make(Op::Unary(Rsq), &[x], ty, shared);
        Some(self.make(Op::Binary(FMul), &[a, inverse], ty, flags))
    }

    /// Mesa's `sign` converts the bits of `x + 0.0`, bounded to -1 and 1 as an integer. `bounded` are those. The legacy product
    /// with infinity is zero for a zero, so its median with -1 and 1 is the same in two instructions, as in ACO.
    pub(super) fn fold_sign(&mut self, bounded: Value) -> Option<Value> {
        let (at_least, 1) = self.with_constant(SMin, bounded)? else { return None };
        let (bits, 0xffff_ffff) = self.with_constant(SMax, at_least)? else { return None };
        let [sum] = self.operands_of(Op::BITCAST, bits)?;
        let (x, 0) = self.with_constant(FAdd, sum)? else { return None };
        let mode = self.function.attributes.float_mode.denormals_f32;
        (self.ty(x) == Type::F32 && [DenormalMode::IEEE, DenormalMode::FLUSH].contains(&mode))
            .then_some(())?;
        let [infinity, low, high] =
            [f32::INFINITY, -1.0, 1.0].map(|real| self.like(x, real.to_bits().into()));
        let huge = self.binary(FMulLegacy, x, infinity);
        Some(self.make(Op::Ternary(TernaryOp::FMed3), &[huge, low, high], Type::F32, Flags::empty()))
    }

    /// A function of a constant, where the flags let the true value stand for the hardware's.
    fn fold_approximation(&mut self, op: UnaryOp, x: Value, flags: Flags) -> Option<Value> {
        let real = self.real(x).filter(|_| flags.contains(Flags::APPROXIMATE | Flags::CONTRACT))?;
        let value = match op {
            Rcp => real.recip(),
            Rsq => real.sqrt().recip(),
            HwSqrt => real.sqrt(),
            Exp2 | HwExp2 => real.exp2(),
            Log2 | HwLog2 => real.log2(),
            Exp => real.exp(),
            Log => real.ln(),
            _ => return None,
        };
        encode(self.ty(x), value).filter(|_| self.ty(x) == Type::F32).map(|bits| self.like(x, bits))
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
