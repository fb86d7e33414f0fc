//! Arithmetic, conversions and comparisons.

mod bits;
mod compare;
mod convert;
mod elementary;
mod float;
mod float_op;
mod fuse;
mod integer;
mod logic;
mod packed;
mod remainder;
mod rounded;
mod wide;

use amdgcn_ir::{self as ir, Op, Type};

use super::{Condition, Selector};
use crate::Error;

impl Selector<'_> {
    /// Selects an instruction that is a pure function of its lane's operands.
    pub(super) fn arithmetic(&mut self, inst: ir::Inst) -> Result<(), Error> {
        let (result, operands) = (self.ir.result(inst), self.ir.operands(inst));
        let ty = self.ir.ty(result);
        match (self.ir.op(inst), operands) {
            (Op::Convert(op), &[x]) => self.convert(op, x, result),
            (Op::Pack(op), &[low, high]) => self.pack(op, low, high, result),
            (Op::Select, &[condition, a, b]) => self.select_value(condition, a, b, result),
            (Op::Dot { op, clamp }, &[a, b, c]) => {
                let sum = self.dot(op, clamp, [a, b, c]);
                self.define(result, sum.ok_or_else(|| self.unsupported(inst, "this dot product"))?);
            }
            _ if ty == Type::I1 => self.boolean(inst),
            _ if ty == Type::I64 => self.wide(inst)?,
            _ if ty == Type::F16x2 => self.packed(inst),
            _ if ty.is_float() => self.float(inst),
            _ => {
                let word = self.integer(inst)?;
                self.define(result, word);
            }
        }
        Ok(())
    }
}
