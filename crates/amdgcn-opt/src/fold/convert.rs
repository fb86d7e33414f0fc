//! Conversions, and cutting and joining bits.

use crate::combine::Combiner;
use amdgcn_ir::ConvertOp::*;
use amdgcn_ir::{BinaryOp, ConvertOp, Flags, Op, Type, UnaryOp, Value};

impl Combiner<'_> {
    pub(super) fn fold_convert(&mut self, op: ConvertOp, x: Value, ty: Type) -> Option<Value> {
        let from = self.ty(x);
        if from == ty {
            return Some(x);
        }
        if self.function.is_undef(x) && matches!(op, Bitcast | LowHalf | HighHalf | Trunc | FpExt | FpTrunc) {
            return Some(self.function.undef(ty));
        }
        let (inner, operands) = self.function.def_op(x)?;
        let (source, last) = (*operands.first()?, *operands.last()?);
        let source_type = self.ty(source);
        match (op, inner) {
            (Bitcast | LowHalf | HighHalf, Op::BITCAST) => Some(self.convert(op, source, ty)),
            (Bitcast, Op::Convert(half @ (LowHalf | HighHalf))) => Some(self.convert(half, source, ty)),
            (LowHalf, Op::PACK) => Some(self.convert(Bitcast, source, ty)),
            (HighHalf, Op::PACK) => Some(self.convert(Bitcast, last, ty)),
            (Trunc, Op::PACK) if source_type.is_int() => Some(self.resize(ZExt, source, ty)),
            (Trunc | LowHalf, Op::Convert(extension @ (ZExt | SExt))) => {
                let low = self.resize(extension, source, ty.as_int());
                Some(self.convert(Bitcast, low, ty))
            }
            (HighHalf, Op::Convert(ZExt)) => Some(self.function.constant(ty, 0)),
            (Trunc | LowHalf, Op::Binary(BinaryOp::LShr))
                if from.bits() == 2 * ty.bits() && self.constant(last) == Some(ty.bits().into()) =>
            {
                Some(self.convert(HighHalf, source, ty))
            }
            (Trunc, Op::Convert(Trunc)) | (ZExt | SExt, Op::Convert(ZExt)) | (SExt, Op::Convert(SExt)) => {
                Some(self.make(inner, &[source], ty, Flags::empty()))
            }
            (ZExt, Op::Convert(Trunc | LowHalf)) if source_type == ty => {
                Some(self.binary_const(BinaryOp::And, source, from.mask()))
            }
            (SExt, _) if from != Type::I1 && self.is_non_negative(x) => Some(self.convert(ZExt, x, ty)),
            (FpTrunc, Op::Convert(FpExt)) if source_type == ty => self.unchanged(source),
            (FpToSi | FpToUi, Op::Unary(UnaryOp::Trunc)) => Some(self.convert(op, source, ty)),
            (SiToFp | UiToFp, Op::Convert(extension @ (ZExt | SExt))) if source_type == Type::I1 => {
                let one = self.function.constant(from, if extension == ZExt { 1 } else { u64::MAX });
                let arms = [source, self.convert(op, one, ty), self.function.constant(ty, 0)];
                Some(self.make(Op::Select, &arms, ty, Flags::empty()))
            }
            (SiToFp, Op::Binary(BinaryOp::SMin)) if ty == Type::F32 => self.fold_sign(x),
            (SiToFp | UiToFp, Op::Convert(ZExt)) if from == Type::I64 => {
                Some(self.convert(UiToFp, source, ty))
            }
            (SiToFp, Op::Convert(SExt)) if from == Type::I64 => Some(self.convert(SiToFp, source, ty)),
            _ => None,
        }
    }

    pub(super) fn fold_pack(&mut self, low: Value, high: Value, ty: Type) -> Option<Value> {
        if let Some([whole]) = self.operands_of(Op::Convert(LowHalf), low)
            && (self.function.is_undef(high)
                || self.operands_of(Op::Convert(HighHalf), high) == Some([whole]))
        {
            return Some(self.convert(Bitcast, whole, ty));
        }
        let uncast = |half| self.operands_of(Op::BITCAST, half).map_or(half, |[source]| source);
        let halves = [uncast(low), uncast(high)];
        (halves != [low, high]).then(|| self.make(Op::PACK, &halves, ty, Flags::empty()))
    }

    pub(super) fn convert(&mut self, op: ConvertOp, x: Value, ty: Type) -> Value {
        if self.ty(x) == ty { x } else { self.make(Op::Convert(op), &[x], ty, Flags::empty()) }
    }

    fn resize(&mut self, extension: ConvertOp, x: Value, ty: Type) -> Value {
        self.convert(if self.ty(x).bits() < ty.bits() { extension } else { Trunc }, x, ty)
    }
}
