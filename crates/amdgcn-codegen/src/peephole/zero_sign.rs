//! Which reads of an f32 give the same for both zeros. An output modifier loses the sign of a zero, so without `nsz`
//! it serves only a value all of whose reads do. LLVM's counterpart is `canIgnoreSignBitOfZero`.

use amdgcn_ir::Type;
use amdgcn_isa::{CmpType, Opcode};

use super::alu::Alu;
use crate::float_op::FloatOp::{self, *};
use crate::modifiers::Src;

/// The sources whose sign cannot show if they are zero. `is_result_hidden` says that of the result.
pub fn hidden_sources(alu: &Alu, is_result_hidden: bool) -> impl Iterator<Item = &Src> {
    let (hidden, others) = alu.srcs.split_at(hidden_by_operation(alu, is_result_hidden).len());
    hidden
        .iter()
        .chain(others.iter().filter(|src| src.abs && matches!(FloatOp::of(alu.op), Some((_, Type::F32)))))
}

/// Those, of the first sources, whose sign the operation itself hides.
fn hidden_by_operation(alu: &Alu, is_result_hidden: bool) -> &[Src] {
    let srcs = &alu.srcs[..];
    let is_nonzero = |src: &Src| src.as_const().is_some_and(|bits| f32::from_bits(bits as u32).is_normal());
    match (FloatOp::of(alu.op), srcs) {
        (None, _) => match alu.op {
            Opcode::VCmp(_, CmpType::F32) | Opcode::VCvtI32F32 | Opcode::VCvtU32F32 => srcs,
            Opcode::VCndmaskB32 if is_result_hidden => &srcs[..2],
            _ => &[],
        },
        (Some((_, ty)), _) if ty != Type::F32 => &[],
        (Some((op, _)), _) if (is_result_hidden || alu.output.clamp) && keeps_zeros(op) => srcs,
        (Some((Exp | Log | Cos, _)), _) => srcs,
        (Some((Add | Sub | Subrev, _)), _) if srcs.iter().any(is_nonzero) => srcs,
        (Some((Fma | Mad, _)), [_, _, addend]) if is_nonzero(addend) => srcs,
        (Some((Mul | Fma | Mad, _)), [a, b, ..]) if a == b => &srcs[..2],
        _ => &[],
    }
}

/// Whether the other zero as a source changes at most the sign of a zero result.
fn keeps_zeros(op: FloatOp) -> bool {
    matches!(op, Add | Sub | Subrev | Mul | MulLegacy | Fma | Mad | Sqrt | Sin)
        || matches!(op, Min | Max | Min3 | Max3 | Med3 | Minmax | Maxmin)
        || matches!(op, Trunc | Ceil | Floor | Rndne | Fract)
}
