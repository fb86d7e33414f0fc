//! The rules for floating-point operations.
//!
//! This file says which operations are legal on a target and in a mode. The others hold the expansions.

mod builder;
mod divide;
mod elementary;
mod extreme;
mod half;
mod power;
mod remainder;
mod root;
mod round;

use amdgcn_ir::{
    BinaryOp, Builder, Context, ConvertOp, DenormalMode, Error, Flags, FloatPredicate, Op, TernaryOp, Type,
    UnaryOp, Value,
};
use amdgcn_isa::{Generation, Opcode};

use self::builder::FloatBuilder;
use super::rule::{Expansion, Operation};

/// The flags with which GFX6's `frexp` instructions are right as they are.
const FINITE: Flags = Flags::NO_NANS.union(Flags::NO_INFS);

pub(super) fn expand(
    build: &mut Builder<'_>,
    operation: &Operation<'_>,
    cx: &Context<'_>,
) -> Result<Option<Expansion>, Error> {
    let &Operation { op, operands, types: &[ty], flags } = operation else { return Ok(None) };
    if !ty.is_float() && !operands.first().is_some_and(|&x| build.function.ty(x).is_float()) {
        return Ok(None);
    }
    if ty == Type::F64
        && let Some(name) = missing_for_doubles(op)
    {
        let cause = format!("`llvm.{name}` of a `double` is not supported");
        return Err(Error::at(build.location, cause));
    }
    let b = &mut FloatBuilder::new(build, cx.target);
    let value = match (op, operands) {
        _ if ty == Type::F16x2 && op.takes_packed() && !has_packed_form(b, op) => {
            Some(half::split_pair(b, op, operands, flags))
        }
        (Op::Unary(op), &[x]) => unary(b, op, x, flags),
        (Op::Binary(op), &[x, y]) => binary(b, op, x, y, flags),
        (Op::Ternary(op), &[x, y, z]) => ternary(b, op, [x, y, z], flags),
        (Op::Convert(op), &[x]) => convert(b, op, x, ty, flags),
        (Op::FCmp(_), &[x, _]) if lacks_halves(b, x) => Some(half::promote(b, op, operands, ty, flags)),
        (Op::FClass, &[x, classes]) if lacks_halves(b, x) => Some(half::class(b, x, classes)),
        _ => None,
    };
    Ok(value.map(|value| Expansion::from_slice(&[value])))
}

/// The hardware has nothing to build these on. ROCm's device libraries have them as ordinary functions.
fn missing_for_doubles(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Unary(UnaryOp::Exp2) => "exp2",
        Op::Unary(UnaryOp::Exp) => "exp",
        Op::Unary(UnaryOp::Exp10) => "exp10",
        Op::Unary(UnaryOp::Log2) => "log2",
        Op::Unary(UnaryOp::Log) => "log",
        Op::Unary(UnaryOp::Log10) => "log10",
        Op::Unary(UnaryOp::Sin) => "sin",
        Op::Unary(UnaryOp::Cos) => "cos",
        Op::Binary(BinaryOp::Pow) => "pow",
        _ => return None,
    })
}

fn has_packed_form(b: &FloatBuilder<'_, '_>, op: Op) -> bool {
    b.target.has(Opcode::VPkAddF16) || matches!(op, Op::Unary(UnaryOp::FNeg | UnaryOp::FAbs))
}

/// Whether `x` is a half, and the chip can only convert it.
fn lacks_halves(b: &FloatBuilder<'_, '_>, x: Value) -> bool {
    b.ty(x) == Type::F16 && !b.target.has_16bit_insts()
}

fn unary(b: &mut FloatBuilder<'_, '_>, op: UnaryOp, x: Value, flags: Flags) -> Option<Value> {
    use UnaryOp::*;
    let ty = b.ty(x);
    let is_gfx6 = b.target.generation() == Generation::Gfx6;
    Some(match op {
        FNeg | FAbs => return None,
        Sqrt => root::sqrt(b, x, flags),
        RsqClamp => root::clamped_rsq(b, x),
        Exp2 | Exp | Exp10 => elementary::exponential(b, op, x, flags),
        Log2 | Log | Log10 => elementary::logarithm(b, op, x, flags),
        Sin => elementary::of_radians(b, HwSin, x),
        Cos => elementary::of_radians(b, HwCos, x),
        Fract if lacks_halves(b, x) => half::fract(b, x),
        _ if lacks_halves(b, x) => half::promote(b, Op::Unary(op), &[x], ty, flags),
        Round => round::ties_away(b, x),
        Trunc if is_gfx6 && ty == Type::F64 => round::truncate_double(b, x),
        Floor if is_gfx6 && ty == Type::F64 => round::beyond_truncated(b, x, FloatPredicate::Olt, -1.0),
        Ceil if is_gfx6 && ty == Type::F64 => round::beyond_truncated(b, x, FloatPredicate::Ogt, 1.0),
        RoundEven if is_gfx6 && ty == Type::F64 => round::double_ties_even(b, x),
        FrexpMant if is_gfx6 && !flags.contains(FINITE) => {
            let (is_finite, mantissa) = (b.is_finite(x), b.with_flags(FINITE, |b| b.unary(op, x)));
            b.select(is_finite, mantissa, x)
        }
        _ => return None,
    })
}

fn binary(b: &mut FloatBuilder<'_, '_>, op: BinaryOp, x: Value, y: Value, flags: Flags) -> Option<Value> {
    use BinaryOp::*;
    let ty = b.ty(x);
    Some(match op {
        CopySign => return None,
        FDiv => divide::divide(b, x, y, flags),
        FRem => remainder::remainder(b, x, y, flags),
        Pow => power::pow(b, x, y, flags),
        PowI => power::powi(b, x, y),
        _ if lacks_halves(b, x) || (op, ty) == (Ldexp, Type::F16) => {
            half::promote(b, Op::Binary(op), &[x, y], ty, flags)
        }
        FMinimumNum => b.with_flags(flags, |b| b.binary(FMin, x, y)),
        FMaximumNum => b.with_flags(flags, |b| b.binary(FMax, x, y)),
        FMin | FMax if b.mode.ieee => return extreme::with_quiet_operands(b, op, [x, y], flags),
        FMinimum if !b.target.has(Opcode::VMinimumF32) => extreme::or_nan(b, FMin, [x, y], flags),
        FMaximum if !b.target.has(Opcode::VMaximumF32) => extreme::or_nan(b, FMax, [x, y], flags),
        _ => return None,
    })
}

fn ternary(
    b: &mut FloatBuilder<'_, '_>,
    op: TernaryOp,
    operands @ [x, y, z]: [Value; 3],
    flags: Flags,
) -> Option<Value> {
    use TernaryOp::*;
    let (ty, target) = (b.ty(x), b.target);
    let (has_mad, has_fast_fma) = match ty {
        Type::F16 => (target.has(Opcode::VMadF16), target.has_16bit_insts()),
        Type::F32 => (target.has(Opcode::VMadF32), target.has_fast_fma()),
        _ => (false, true),
    };
    Some(match op {
        FMulAdd if has_mad && b.denormals(x) == DenormalMode::FLUSH => return None,
        FMulAdd if has_fast_fma => b.with_flags(flags, |b| b.fma(x, y, z)),
        FMulAdd => b.with_flags(flags, |b| {
            let product = b.mul(x, y);
            b.add(product, z)
        }),
        Fma if lacks_halves(b, x) => half::fma(b, operands),
        FmaLegacy if !target.has(Opcode::VFmaLegacyF32) => legacy_fma(b, operands),
        _ if lacks_halves(b, x) || (op, ty) == (FMed3, Type::F16) && !target.has(Opcode::VMed3F16) => {
            half::promote(b, Op::Ternary(op), &operands, ty, flags)
        }
        _ => return None,
    })
}

fn convert(b: &mut FloatBuilder<'_, '_>, op: ConvertOp, x: Value, to: Type, flags: Flags) -> Option<Value> {
    use {ConvertOp::*, Type::*};
    let has_halves = b.target.has_16bit_insts();
    Some(match (op, b.ty(x), to) {
        (SiToFp | UiToFp, I16, F16) if has_halves => return None,
        // Every integer that an f32 rounds is beyond the largest half.
        (FpToSi | FpToUi | FpExt, F16, I8 | I16 | I32 | I64 | F64) | (SiToFp | UiToFp, _, F16) => {
            half::promote(b, Op::Convert(op), &[x], to, flags)
        }
        (FpTrunc, F64, F16) => half::from_double(b, x, flags),
        (FrexpExp, F16, _) if !has_halves => {
            let exponent = half::promote(b, Op::Convert(op), &[x], I32, flags);
            b.convert(Trunc, exponent, to)
        }
        (FrexpExp, ..) if b.target.generation() == Generation::Gfx6 && !flags.contains(FINITE) => {
            let (is_finite, zero) = (b.is_finite(x), b.i32(0));
            let exponent = b.with_flags(FINITE, |b| b.convert(op, x, to));
            b.select(is_finite, exponent, zero)
        }
        _ => return None,
    })
}

/// If either factor is zero, both become +0.
fn legacy_fma(b: &mut FloatBuilder<'_, '_>, [x, y, z]: [Value; 3]) -> Value {
    let [x_counts, y_counts] = [x, y].map(|factor| b.compare(FloatPredicate::Une, factor, 0.0));
    let both_count = b.binary(BinaryOp::And, x_counts, y_counts);
    let [x, y] = [x, y].map(|factor| b.choose(Type::F32, both_count, factor, 0.0));
    b.fma(x, y, z)
}
