//! Comparisons.

use amdgcn_ir::{self as ir, FloatPredicate, IntPredicate, Op, Type};
use amdgcn_isa::{CmpType, Cond, Opcode};

use crate::isel::condition::int_cond;
use crate::isel::location::{Condition, ScalarTest};
use crate::isel::selector::Selector;
use crate::isel::word::{Pair, all_scalar};
use crate::mir::Operand;

/// Both have a bit for each order of the operands, but not the same one.
fn float_cond(predicate: FloatPredicate) -> Cond {
    let bits = predicate as usize;
    Cond::ALL[(bits & 8 | (bits & 3) << 1 | bits >> 2 & 1) - 1]
}

/// How a comparison names a type, and the test of its classes.
fn float_type(ty: Type) -> Option<(CmpType, Opcode)> {
    match ty {
        Type::F16 => Some((CmpType::F16, Opcode::VCmpClassF16)),
        Type::F32 => Some((CmpType::F32, Opcode::VCmpClassF32)),
        Type::F64 => Some((CmpType::F64, Opcode::VCmpClassF64)),
        Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F16x2 => None,
    }
}

impl Selector<'_> {
    /// The mask of a comparison, or of its opposite. `None` for any other operation.
    pub(super) fn comparison(
        &mut self,
        op: Op,
        operands: &[ir::Value],
        is_inverted: bool,
    ) -> Option<Operand> {
        Some(match (op, operands) {
            (Op::ICmp(predicate), &[a, b]) => {
                let holds =
                    self.int_comparison(if is_inverted { predicate.inverse() } else { predicate }, a, b);
                self.as_mask(holds)
            }
            (Op::FCmp(predicate), &[a, b]) => {
                let cond = float_cond(if is_inverted { predicate.inverse() } else { predicate });
                let srcs = [a, b].map(|value| self.float_source(value));
                self.valu_mask(Opcode::VCmp(cond, float_type(self.ir.ty(a))?.0), srcs)
            }
            (Op::FClass, &[x, classes]) if !is_inverted => {
                let srcs = [self.float_source(x), self.word(classes).into()];
                self.valu_mask(float_type(self.ir.ty(x))?.1, srcs)
            }
            _ => return None,
        })
    }

    fn int_comparison(&mut self, predicate: IntPredicate, a: ir::Value, b: ir::Value) -> Condition {
        let is_signed = predicate.is_signed();
        match self.ir.ty(a) {
            Type::I64 => self.wide_compare(predicate, self.pair(a), self.pair(b)),
            Type::I16 if self.target.has_16bit_insts() && !all_scalar(&[self.word(a), self.word(b)]) => {
                let op =
                    Opcode::VCmp(int_cond(predicate), if is_signed { CmpType::I16 } else { CmpType::U16 });
                Condition::Mask(self.valu_mask(op, [self.half_source(a), self.half_source(b)]))
            }
            _ => {
                let [a, b] = [a, b].map(|value| self.extended(value, is_signed));
                self.compare(predicate, a, b)
            }
        }
    }

    pub(super) fn wide_compare(&mut self, predicate: IntPredicate, a: Pair, b: Pair) -> Condition {
        if a[1] == b[1] && !predicate.is_signed() {
            return self.compare(predicate, a[0], b[0]);
        }
        let (cond, ty) =
            (int_cond(predicate), if predicate.is_signed() { CmpType::I64 } else { CmpType::U64 });
        let srcs = [a, b].map(|pair| self.pair_operand(pair));
        let scalar = Opcode::SCmp(cond, ty);
        if all_scalar(&a) && all_scalar(&b) && self.target.has(scalar) {
            return Condition::Scalar(ScalarTest { op: scalar, srcs });
        }
        Condition::Mask(self.valu_mask(Opcode::VCmp(cond, ty), srcs))
    }
}
