//! Conversions from and to floats.

use amdgcn_ir::BinaryOp::{And, LShr};
use amdgcn_ir::Type::{F16, F32, F64, I8, I16, I32};
use amdgcn_ir::{self as ir, ConvertOp, Op, TernaryOp};
use amdgcn_isa::Opcode::*;

use crate::isel::selector::Selector;
use crate::isel::word::Word;

impl Selector<'_> {
    /// `None` if the chip has no instruction for it.
    pub(super) fn convert_float(&mut self, op: ConvertOp, x: ir::Value, result: ir::Value) -> Option<()> {
        use ConvertOp::*;
        let (scalar, vector) = match (op, self.ir.ty(x), self.ir.ty(result)) {
            (FpExt, F16, F32) => (Some(SCvtF32F16), VCvtF32F16),
            (FpExt, F32, F64) => (None, VCvtF64F32),
            (FpTrunc, F32, F16) => (Some(SCvtF16F32), VCvtF16F32),
            (FpTrunc, F64, F32) => (None, VCvtF32F64),
            (FpToSi, F32, I8 | I16 | I32) => (Some(SCvtI32F32), VCvtI32F32),
            (FpToUi, F32, I8 | I16 | I32) => (Some(SCvtU32F32), VCvtU32F32),
            (FpToSi, F64, I8 | I16 | I32) => (None, VCvtI32F64),
            (FpToUi, F64, I8 | I16 | I32) => (None, VCvtU32F64),
            (FrexpExp, F16, I16) => (None, VFrexpExpI16F16),
            (FrexpExp, F32, I32) => (None, VFrexpExpI32F32),
            (FrexpExp, F64, I32) => (None, VFrexpExpI32F64),
            _ => return None,
        };
        let src = self.float_source(x);
        self.target.has(vector).then(|| self.compute(result, scalar, vector, &[src]))
    }

    /// `None` if the chip has no instruction for it.
    pub(super) fn convert_to_float(
        &mut self,
        x: ir::Value,
        is_signed: bool,
        result: ir::Value,
    ) -> Option<()> {
        let byte = self.byte_of(x, is_signed).filter(|(word, _)| !word.is_scalar());
        let pick = |signed, unsigned| if is_signed { signed } else { unsigned };
        let (scalar, vector, src) = match (self.ir.ty(x), self.ir.ty(result)) {
            (I16, F16) => (None, pick(VCvtF16I16, VCvtF16U16), self.half_source(x)),
            (_, F32) if let Some((word, byte)) = byte => (
                None,
                [VCvtF32Ubyte0, VCvtF32Ubyte1, VCvtF32Ubyte2, VCvtF32Ubyte3][byte as usize],
                word.into(),
            ),
            (I8 | I16 | I32, F32) => (
                Some(pick(SCvtF32I32, SCvtF32U32)),
                pick(VCvtF32I32, VCvtF32U32),
                self.extended(x, is_signed).into(),
            ),
            (I8 | I16 | I32, F64) => (None, pick(VCvtF64I32, VCvtF64U32), self.extended(x, is_signed).into()),
            _ => return None,
        };
        self.target.has(vector).then(|| self.compute(result, scalar, vector, &[src]))
    }

    /// The word and the byte of it that an integer is, extended with zeros.
    fn byte_of(&self, x: ir::Value, is_signed: bool) -> Option<(Word, u64)> {
        let constant = |value| self.ir.as_const(value);
        let (whole, first) = match (self.ir.ty(x), self.ir.def_op(x)) {
            (I8, _) if !is_signed => (x, 0),
            (I32, Some((Op::Binary(And), &[a, mask]))) if constant(mask) == Some(0xff) => match self
                .ir
                .def_op(a)
            {
                Some((Op::Binary(LShr), &[a, by])) if let Some(first @ (8 | 16)) = constant(by) => (a, first),
                _ => (a, 0),
            },
            (I32, Some((Op::Binary(LShr), &[a, by]))) if constant(by) == Some(24) => (a, 24),
            (_, Some((Op::Ternary(TernaryOp::UBfe), &[a, by, count]))) if constant(count) == Some(8) => {
                (a, constant(by)?)
            }
            _ => return None,
        };
        matches!(first, 0 | 8 | 16 | 24).then(|| (self.word(whole), first / 8))
    }
}
