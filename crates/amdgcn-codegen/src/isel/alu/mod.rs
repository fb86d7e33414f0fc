//! Arithmetic, conversions and comparisons.

mod bits;
mod compare;
mod convert;
mod float;
mod float_convert;
mod float_source;
mod integer;
mod logic;
mod packed;
mod wide;

use amdgcn_ir::{self as ir, Op, PackOp, Type};
use amdgcn_isa::Opcode;

use crate::Error;
use crate::isel::selector::Selector;

impl Selector<'_> {
    /// Selects an instruction that is a pure function of its lane's operands.
    pub(super) fn arithmetic(&mut self, inst: ir::Inst) -> Result<(), Error> {
        let (result, operands) = (self.ir.result(inst), self.ir.operands(inst));
        let ty = self.ir.ty(result);
        match (self.ir.op(inst), operands) {
            (Op::Convert(op), &[x]) => self.convert(op, x, result).ok_or_else(|| self.illegal(inst))?,
            (Op::DivScale { numerator }, _) => self.div_scale(inst, numerator),
            (Op::DivFmas, &[a, b, c, is_scaled]) => self.div_fmas(result, [a, b, c, is_scaled]),
            (Op::Pack(PackOp::SNorm16 | PackOp::UNorm16), &[low, _])
                if self.ir.ty(low) == Type::F16 && !self.target.has(Opcode::VCvtPknormI16F16) =>
            {
                return Err(self.unsupported(inst, "`v_cvt_pknorm` of halves"));
            }
            (Op::Pack(op), &[low, high]) => self.pack(op, low, high, result),
            (Op::Select, &[condition, a, b]) => self.select_value(condition, a, b, result),
            (Op::Dot { op, clamp }, &[a, b, c]) => {
                let sum = self.dot(op, clamp, [a, b, c]);
                self.define(result, sum.ok_or_else(|| self.unsupported(inst, "this dot product"))?);
            }
            _ => match ty {
                Type::I1 => self.boolean(inst),
                Type::I8 | Type::I16 | Type::I32 => {
                    let word = self.integer(inst)?;
                    self.define(result, word);
                }
                Type::I64 => self.wide(inst)?,
                Type::F16 | Type::F32 | Type::F64 | Type::F16x2 => self.float(inst)?,
            },
        }
        Ok(())
    }
}
