//! Arithmetic at the width that its result is used in, as in LLVM's `TruncInstCombine`.

use amdgcn_ir::BinaryOp::{Add, And, Mul, Or, Sub, Xor};
use amdgcn_ir::ConvertOp::{LowHalf, SExt, Trunc, ZExt};
use amdgcn_ir::{ConvertOp, Op, Type, Value};

use crate::combine::Combiner;

/// How many operations deep an expression is narrowed.
const DEPTH: u32 = 3;

impl Combiner<'_> {
    pub(super) fn fold_width(&mut self, op: ConvertOp, x: Value, ty: Type) -> Option<Value> {
        match (op, self.function.def_op(x)?) {
            // OpenCL's ids are 64-bit sums of 32-bit values, and are mostly cut to 32 bits again.
            (Trunc, (Op::Binary(_), _)) if ty == Type::I32 && self.narrows(x, DEPTH) => {
                Some(self.narrowed(x))
            }
            (ZExt, (Op::Binary(And), _)) => {
                let (narrow, mask) = self.with_constant(And, x)?;
                let (Op::Convert(Trunc | LowHalf), &[wide]) = self.function.def_op(narrow)? else {
                    return None;
                };
                (self.ty(wide) == ty).then(|| self.binary_const(And, wide, mask))
            }
            _ => None,
        }
    }

    /// Whether the low dword of a 64-bit value follows from 32-bit values alone.
    fn narrows(&self, value: Value, depth: u32) -> bool {
        match self.function.def_op(value) {
            Some((Op::Binary(Add | Sub | Mul | And | Or | Xor), operands)) => {
                depth > 0 && operands.iter().all(|&operand| self.narrows(operand, depth - 1))
            }
            Some((Op::Convert(ZExt | SExt) | Op::PACK, _)) => true,
            _ => self.constant(value).is_some(),
        }
    }

    fn narrowed(&mut self, value: Value) -> Value {
        match self.function.def_op(value) {
            Some((Op::Binary(op), &[a, b])) => {
                let [a, b] = [a, b].map(|operand| self.narrowed(operand));
                self.binary(op, a, b)
            }
            _ => self.convert(Trunc, value, Type::I32),
        }
    }
}
