//! What is known of a float from the operation that computes it. LLVM's counterparts are `isCanonicalized`
//! and `isKnownNeverSNaN`.

use amdgcn_ir::BinaryOp::*;
use amdgcn_ir::ConvertOp::{FpExt, FpTrunc, SiToFp, UiToFp};
use amdgcn_ir::TernaryOp::{DivFixup, FMed3, FMulAdd, Fma, FmaLegacy};
use amdgcn_ir::UnaryOp::*;
use amdgcn_ir::{Function, Op, Type, Value, ValueDef};

/// How far [`is_quiet`] looks through operations that pass an operand on, and through phis of how many edges.
const DEPTH: u32 = 3;
const EDGES: usize = 4;

pub fn is_integral(op: Op) -> bool {
    matches!(op, Op::Unary(Floor | Ceil | Trunc | RoundEven | Round) | Op::Convert(SiToFp | UiToFp))
}

/// Whether the result is flushed as the denormal mode says, and is no signalling NaN.
pub fn is_canonical(op: Op) -> bool {
    is_integral(op)
        || matches!(
            op,
            Op::Unary(Canonicalize | Rcp | Rsq | HwSqrt | HwExp2 | HwLog2 | HwSin | HwCos | Fract)
                | Op::Binary(FAdd | FSub | FMul | FMulLegacy | FDiv | Ldexp)
                | Op::Ternary(Fma | FMulAdd | FmaLegacy | DivFixup)
                | Op::Convert(FpExt | FpTrunc)
        )
}

/// Whether a value is never a signalling NaN, in IEEE mode.
pub fn is_quiet(function: &Function, value: Value) -> bool {
    is_quiet_as(function, value, function.ty(value), DEPTH)
}

/// The bits of `value` are read as a `ty`.
fn is_quiet_as(function: &Function, value: Value, ty: Type, depth: u32) -> bool {
    let inst = match function.def(value) {
        ValueDef::Inst(inst) => inst,
        ValueDef::Const(bits) => {
            let (ty, lanes) =
                if ty == Type::F16x2 { (Type::F16, [bits, bits >> 16]) } else { (ty, [bits; 2]) };
            return lanes.into_iter().all(|bits| ty.decode(bits).is_some_and(|real| !real.is_nan()));
        }
        ValueDef::Param(_) | ValueDef::Undef => return false,
    };
    let all =
        |values: &[Value], ty| depth > 0 && values.iter().all(|&x| is_quiet_as(function, x, ty, depth - 1));
    match (function.op(inst), function.operands(inst)) {
        (Op::BITCAST, inputs) | (Op::Select, [_, inputs @ ..]) => all(inputs, ty),
        (Op::Phi, inputs) => inputs.len() <= EDGES && all(inputs, ty),
        _ if function.ty(value) != ty => false,
        (Op::PACK, halves) => ty == Type::F16x2 && all(halves, Type::F16),
        (Op::Unary(FNeg | FAbs) | Op::Binary(CopySign), operands) => all(&operands[..1], ty),
        (Op::Unary(Sqrt | Exp2 | Exp | Exp10 | Log2 | Log | Log10 | Sin | Cos), _)
        | (Op::Binary(FMin | FMax | FMinimumNum | FMaximumNum | FMinimum | FMaximum | Pow), _)
        | (Op::Ternary(FMed3), _) => true,
        (op, _) => is_canonical(op),
    }
}
