//! Comparisons.

use amdgcn_ir::{self as ir, BinaryOp, FloatPredicate, IntPredicate, Op, Type};
use amdgcn_isa::{CmpType, Cond, Opcode};

use super::Condition;
use crate::isel::condition::{ScalarTest, int_cond};
use crate::isel::value::{Pair, all_scalar};
use crate::isel::{Selector, Word};
use crate::mir::Operand;

/// Both have a bit for each order of the operands, but not the same one.
fn float_cond(predicate: FloatPredicate) -> Cond {
    let bits = predicate as usize;
    Cond::ALL[(bits & 8 | (bits & 3) << 1 | bits >> 2 & 1) - 1]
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
                self.float_mask(self.ir.ty(a), cond, self.float_source(a), self.float_source(b))
            }
            (Op::FClass, &[x, classes]) if !is_inverted => self.class_test(x, self.word(classes)),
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

    fn class_test(&mut self, x: ir::Value, classes: Word) -> Operand {
        let src = self.float_source(x);
        match self.ir.ty(x) {
            Type::F32 => self.valu_mask(Opcode::VCmpClassF32, [src, classes.into()]),
            _ if self.target.has_16bit_insts() => self.valu_mask(Opcode::VCmpClassF16, [src, classes.into()]),
            _ => {
                let float = self.float_of_same_class(self.word(x));
                self.valu_mask(Opcode::VCmpClassF32, [float, classes])
            }
        }
    }

    /// A conversion would make a denormal half normal and a signalling NaN quiet.
    fn float_of_same_class(&mut self, half: Word) -> Word {
        use BinaryOp::{And, Or, Shl};
        let size = self.int_op_by(And, half, 0x7fff);
        let finite = self.int_op_by(Shl, size, 13);
        let special = self.int_op_by(Or, finite, 0x7f80_0000);
        let is_special = self.compare(IntPredicate::Uge, size, Word::Const(0x7c00));
        let size = self.choose(is_special, special, finite);
        let sign = self.int_op_by(Shl, half, 16);
        self.copy_sign(Type::F32, size, sign)
    }
}
