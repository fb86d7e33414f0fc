//! What an instruction costs, for the passes that trade one kind of work for another.

use amdgcn_ir::{BinaryOp, ConvertOp, Function, Inst, Op, UnaryOp};

/// Taking an edge out of a join costs as much time as the join is wide, so wider ones are left alone.
pub(crate) const WIDEST_JOIN: usize = 256;

/// About how many full-rate instructions a pure instruction takes.
pub(crate) fn cost(function: &Function, inst: Inst) -> u32 {
    use {BinaryOp::*, UnaryOp::*};
    let each = match function.op(inst) {
        Op::Unary(FNeg | FAbs) | Op::Convert(ConvertOp::Bitcast | ConvertOp::Trunc | ConvertOp::LowHalf) => 0,
        Op::Unary(Rcp | Rsq | HwSqrt | HwExp2 | HwLog2 | HwSin | HwCos | Exp2 | Log2 | Sin | Cos) => 4,
        Op::Binary(Mul | UMulHigh | SMulHigh) => 2,
        Op::Unary(Sqrt | Exp | Exp10 | Log | Log10 | Round) => 8,
        Op::Binary(UDiv | SDiv | URem | SRem | FDiv | FRem | Pow | PowI) => 12,
        _ => 1,
    };
    each * function.results(inst).map(|result| function.ty(result).bytes().div_ceil(4)).sum::<u32>()
}
