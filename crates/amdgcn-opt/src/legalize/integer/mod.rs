//! The rules for integers.
//!
//! What stays is arithmetic on `I32` but for division, the 16-bit instructions of the chip, and on `I64` sums,
//! products, logic, shifts, comparisons and bit counts. Everything else is computed on 32-bit limbs.

mod ap_int;
mod convert;
mod divide;
mod limbs;

use amdgcn_ir::BinaryOp::*;
use amdgcn_ir::{ApIntOp, BinaryOp, Builder, ConvertOp, Op, Type, UnaryOp, Value};
use amdgcn_isa::{Opcode, Target};
use smallvec::smallvec;

use self::limbs::Limbs;
use super::rule::{Expansion, Operation};

pub(super) fn expand(
    build: &mut Builder<'_>,
    operation: &Operation<'_>,
    target: Target,
) -> Option<Expansion> {
    let &Operation { op, operands, types, .. } = operation;
    if let Op::ApInt { op, bits } = op {
        return Some(ap_int::expand(build, op, bits.into(), operands, types[0]));
    }
    let (from, to) = (build.function.ty(*operands.first()?), *types.first()?);
    let is_promoted = from == Type::I8 || from == Type::I16 && !target.has_16bit_insts();
    let on_limbs = |build: &mut Builder<'_>, op| on_limbs(build, op, from.bits(), operands, to);
    Some(smallvec![match (op, operands) {
        (Op::Binary(op @ (UDiv | SDiv | URem | SRem)), &[a, b]) if from.bits() >= 32 => {
            divide::expand(build, op, a, b)
        }
        (Op::Binary(op @ (UDiv | SDiv | URem | SRem)), &[a, b]) => promoted(build, op, a, b),
        (Op::Binary(op @ (LShr | AShr | SMin | SMax | UMin | UMax)), &[a, b]) if is_promoted => {
            promoted(build, op, a, b)
        }
        (Op::ICmp(predicate), &[a, b]) if is_promoted => {
            let [a, b] = [a, b].map(|x| build.resize(x, Type::I32, predicate.is_signed()));
            build.icmp(predicate, a, b)
        }
        (Op::Binary(op @ (SMin | SMax | UMin | UMax)), _) if from == Type::I64 => {
            on_limbs(build, ApIntOp::Binary(op))
        }
        (Op::Binary(op @ (UAddSat | USubSat | SAddSat | SSubSat)), _) if !can_clamp(op, from, target) => {
            on_limbs(build, ApIntOp::Binary(op))
        }
        (Op::Unary(UnaryOp::ByteSwap), &[x]) if from == Type::I32 => swap_bytes(build, x, target),
        (Op::Unary(op), _) if !op.is_float() && !is_legal_unary(op, from) =>
            on_limbs(build, ApIntOp::Unary(op)),
        (Op::Convert(op @ (ConvertOp::SiToFp | ConvertOp::UiToFp)), _) if from == Type::I64 => {
            on_limbs(build, ApIntOp::ToFloat { signed: op == ConvertOp::SiToFp })
        }
        (Op::Convert(op @ (ConvertOp::FpToSi | ConvertOp::FpToUi)), &[x]) if to == Type::I64 => {
            let limbs = convert::from_float(build, x, 2, op == ConvertOp::FpToSi);
            limbs::join(build, &limbs)
        }
        _ => return None,
    }])
}

fn is_legal_unary(op: UnaryOp, ty: Type) -> bool {
    let is_count = matches!(op, UnaryOp::PopCount | UnaryOp::LeadingZeros | UnaryOp::TrailingZeros);
    ty == Type::I32 || ty == Type::I64 && is_count
}

/// Whether the `clamp` modifier makes a saturating operation of a sum or a difference.
fn can_clamp(op: BinaryOp, ty: Type, target: Target) -> bool {
    matches!(ty, Type::I16 | Type::I32)
        && target.has_int_clamp()
        && (!op.is_signed() || target.has(Opcode::VAddI32))
}

/// An operation on narrow integers that is the same on their extensions.
fn promoted(build: &mut Builder<'_>, op: BinaryOp, a: Value, b: Value) -> Value {
    let ty = build.function.ty(a);
    let [a, b] = [a, b].map(|x| build.resize(x, Type::I32, op.is_signed()));
    let result = build.binary(op, a, b);
    build.resize(result, ty, false)
}

/// An operation on scalars as the same one on integers of any width.
fn on_limbs(build: &mut Builder<'_>, op: ApIntOp, bits: u32, operands: &[Value], ty: Type) -> Value {
    let operands: Limbs = operands.iter().flat_map(|&operand| limbs::split(build, operand)).collect();
    let result = ap_int::expand(build, op, bits, &operands, ty);
    let whole = limbs::join(build, &result);
    build.resize(whole, ty, false)
}

fn swap_bytes(build: &mut Builder<'_>, x: Value, target: Target) -> Value {
    use amdgcn_ir::TernaryOp::{AlignBit, Perm};
    if target.has(Opcode::VPermB32) {
        let [unused, selector] = [0, 0x0001_0203].map(|bits| build.i32(bits));
        return build.ternary(Perm, unused, x, selector);
    }
    let [even, odd] = [(24, 0x00ff_00ff), (8, 0xff00_ff00)].map(|(amount, mask)| {
        let amount = build.i32(amount);
        let rotated = build.ternary(AlignBit, x, x, amount);
        build.binary_const(And, rotated, mask)
    });
    build.binary(Or, even, odd)
}
