//! Keeps the combiner from undoing legalisation.

use amdgcn_ir::{BinaryOp, ConvertOp, Op, Type, UnaryOp};
use amdgcn_isa::Target;

/// Whether selection takes an operation that a fold builds, from a first operand of type `from` to type `to`.
pub(crate) fn is_legal(op: Op, from: Type, to: Type, target: Target) -> bool {
    use BinaryOp::*;
    let is_native = from == Type::I32 || from == Type::I16 && target.has_16bit_insts();
    match op {
        Op::Binary(UDiv | SDiv | URem | SRem) | Op::Unary(UnaryOp::ByteSwap) => false,
        Op::Binary(SMin | SMax | UMin | UMax) => is_native,
        Op::Binary(LShr | AShr) | Op::ICmp(_) => is_native || from == Type::I64,
        Op::Convert(ConvertOp::SiToFp | ConvertOp::UiToFp) => from != Type::I64,
        Op::Convert(ConvertOp::FpToSi | ConvertOp::FpToUi) => to != Type::I64,
        _ => true,
    }
}
