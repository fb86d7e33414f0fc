//! Integer arithmetic and logic.

use super::constant::{int_binary, sign_bits};
use crate::combine::Combiner;
use amdgcn_ir::BinaryOp::*;
use amdgcn_ir::{BinaryOp, Flags, Op, TernaryOp, Type, Value};

impl Combiner<'_> {
    pub(super) fn fold_int_op(&mut self, op: BinaryOp, a: Value, b: Value, flags: Flags) -> Option<Value> {
        if let Some(bits) = self.constant(b) {
            return self
                .fold_identity(op, a, b, bits)
                .or_else(|| self.fold_with_constant(op, a, bits, flags));
        }
        match op {
            And | Or | SMin | SMax | UMin | UMax if a == b => Some(a),
            Sub | Xor | USubSat | SSubSat if a == b => Some(self.like(a, 0)),
            And | Or if self.as_not(b) == Some(a) => Some(self.like(a, if op == And { 0 } else { u64::MAX })),
            Or => self.fold_reversal(a, b),
            Shl | LShr | AShr if self.constant(a) == Some(0) => Some(a),
            // The hardware masks the amount itself.
            Shl | LShr | AShr if self.ty(a).bits() >= 32 => {
                let amount = self.without_mask(b, u64::from(self.ty(a).bits() - 1))?;
                Some(self.binary(op, a, amount))
            }
            Add => [(a, b), (b, a)].into_iter().find_map(|(x, other)| {
                let [minuend, subtrahend] = self.operands_of(Op::Binary(Sub), other)?;
                if self.constant(minuend) == Some(0) {
                    return Some(self.binary(Sub, x, subtrahend));
                }
                (subtrahend == x).then_some(minuend)
            }),
            Sub => match self.operands_of(Op::Binary(Add), a)? {
                [x, rest] | [rest, x] if x == b => Some(rest),
                _ => None,
            },
            _ => None,
        }
    }

    /// The operand of an `And` that changes none of the bits in `needed`.
    fn without_mask(&self, value: Value, needed: u64) -> Option<Value> {
        self.with_constant(And, value).filter(|&(_, mask)| mask & needed == needed).map(|(x, _)| x)
    }

    /// The cases where the result is `a`, the constant `b`, or zero.
    fn fold_identity(&mut self, op: BinaryOp, a: Value, b: Value, bits: u64) -> Option<Value> {
        let is_all_ones = bits == self.ty(a).mask();
        match (op, bits) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr | UMax | UAddSat | USubSat | SAddSat | SSubSat, 0) => {
                Some(a)
            }
            (Mul | UDiv | SDiv, 1) => Some(a),
            (Mul | UMulHigh | SMulHigh | UMul24 | SMul24 | And | UMin, 0) => Some(b),
            (URem | SRem, 1) => Some(self.like(a, 0)),
            (Or, _) if is_all_ones => Some(b),
            (And, _) => match self.function.possible_bits(a) {
                possible if possible & !bits == 0 => Some(a),
                possible => (possible & bits == 0).then(|| self.like(a, 0)),
            },
            (UMin, _) => (self.function.possible_bits(a) <= bits).then_some(a),
            (SMax, 0) => self.is_non_negative(a).then_some(a),
            _ => None,
        }
    }

    pub(super) fn is_non_negative(&self, value: Value) -> bool {
        self.ty(value).sign_extend(self.function.possible_bits(value)) >= 0
    }

    fn fold_with_constant(&mut self, op: BinaryOp, a: Value, bits: u64, flags: Flags) -> Option<Value> {
        let ty = self.ty(a);
        let log2 = bits.is_power_of_two().then(|| u64::from(bits.ilog2()));
        match op {
            Sub => {
                let negated = self.like(a, bits.wrapping_neg());
                let kept = if bits == sign_bits(ty) { Flags::empty() } else { Flags::NO_SIGNED_WRAP };
                Some(self.make(Op::Binary(Add), &[a, negated], ty, flags & kept))
            }
            Mul if let Some(log2) = log2 => {
                let amount = self.like(a, log2);
                Some(self.make(Op::Binary(Shl), &[a, amount], ty, flags & Flags::NO_UNSIGNED_WRAP))
            }
            UDiv => Some(self.binary_const(LShr, a, log2?)),
            URem => log2.map(|_| self.binary_const(And, a, bits - 1)),
            SDiv | SRem if ty.sign_extend(bits) > 0 && self.is_non_negative(a) => {
                Some(self.binary_const(if op == SDiv { UDiv } else { URem }, a, bits))
            }
            Xor if ty == Type::I1
                && let Some(inverse) = self.invert_comparison(a) =>
            {
                Some(inverse)
            }
            Shl | LShr | AShr if bits < ty.bits().into() => self.fold_shift(op, a, bits),
            Add | Mul | And | Or | Xor | SMin | SMax | UMin | UMax => {
                let (x, inner) = self.with_constant(op, a)?;
                let joined = self.like(a, int_binary(op, ty, inner, bits)?);
                let mut kept = Flags::NO_UNSIGNED_WRAP | Flags::IN_BOUNDS | Flags::DISJOINT;
                let exact_sum = ty.sign_extend(inner).checked_add(ty.sign_extend(bits));
                let is_exact = op == Add && exact_sum == Some(ty.sign_extend(inner.wrapping_add(bits)));
                kept.set(Flags::NO_SIGNED_WRAP, is_exact);
                Some(self.make(Op::Binary(op), &[x, joined], ty, flags & self.flags_of(a) & kept))
            }
            _ => None,
        }
    }

    fn fold_shift(&mut self, op: BinaryOp, a: Value, by: u64) -> Option<Value> {
        let ty = self.ty(a);
        let width = u64::from(ty.bits());
        if let Some((x, first @ ..64)) = self.with_constant(op, a)
            && first < width
        {
            return Some(match first + by {
                total if total < width || op == AShr => self.binary_const(op, x, total.min(width - 1)),
                _ => self.like(a, 0),
            });
        }
        match op {
            Shl | LShr => {
                let (x, first) = self.with_constant(if op == Shl { LShr } else { Shl }, a)?;
                (first == by)
                    .then(|| self.binary_const(And, x, int_binary(op, ty, ty.mask(), by).unwrap_or(0)))
            }
            _ => self.is_non_negative(a).then(|| self.binary_const(LShr, a, by)),
        }
    }

    pub(super) fn fold_int_ternary(&mut self, op: TernaryOp, a: Value, b: Value, c: Value) -> Option<Value> {
        if op != TernaryOp::UBfe {
            return None;
        }
        let (offset, width) = (self.constant(b)? & 31, self.constant(c)? & 31);
        // A shift or a mask has the short encoding.
        if offset == 0 && width <= 6 || width == 0 {
            Some(self.binary_const(And, a, (1 << width) - 1))
        } else {
            (self.function.possible_bits(a) >> (offset + width) == 0)
                .then(|| self.binary_const(LShr, a, offset))
        }
    }
}
