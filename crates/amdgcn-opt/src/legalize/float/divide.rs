//! Division, from the hardware's approximate reciprocal.
//!
//! The correctly rounded quotients refine it by Newton's iteration and end with a step from the exact
//! residual (Markstein, "Computation of elementary functions on the IBM RISC System/6000 processor", 1990).

use amdgcn_ir::BinaryOp::{Add, And, Sub};
use amdgcn_ir::FloatPredicate::{Oeq, Ogt, One};
use amdgcn_ir::Type::{F16, F32, F64, I1};
use amdgcn_ir::{DenormalMode, Flags, Op, TernaryOp, UnaryOp, Value};
use amdgcn_isa::Generation;

use super::builder::{FloatBuilder, power_of_two};

/// `n / d`, as exactly as the flags demand.
pub fn divide(b: &mut FloatBuilder<'_, '_>, n: Value, d: Value, flags: Flags) -> Value {
    let (ty, denormals) = (b.ty(n), b.denormals(n));
    let is_approximate = flags.contains(Flags::APPROXIMATE);
    let is_unit = b.as_real(n).is_some_and(|n| n.abs() == 1.0);
    let allows_reciprocal = is_unit || flags.contains(Flags::RECIPROCAL);
    // The flag of GFX6's `v_div_scale_f64` is wrong.
    let has_div_scale = ty == F32 || b.target.generation() > Generation::Gfx6;
    match ty {
        F16 if is_approximate || allows_reciprocal => times_reciprocal(b, n, d, flags),
        F16 => half_quotient(b, n, d),
        F32 if is_approximate => times_reciprocal(b, n, d, flags),
        F32 if flags.contains(Flags::ULP_1) && allows_reciprocal && denormals == DenormalMode::FLUSH => {
            times_reciprocal(b, n, d, flags)
        }
        F32 if flags.contains(Flags::ULP_1) && is_unit => scaled_reciprocal(b, n, d),
        F32 if flags.contains(Flags::ULP_2_5) && denormals == DenormalMode::FLUSH => {
            short_flushed_quotient(b, n, d)
        }
        F32 if flags.contains(Flags::ULP_2_5) && denormals == DenormalMode::IEEE => short_quotient(b, n, d),
        // Newton's steps turn a zero or infinite divisor into a NaN.
        F64 if is_approximate && flags.contains(Flags::NO_INFS) => {
            let [rest, reciprocal, rough] = last_step(b, n, d);
            b.fma(rest, reciprocal, rough)
        }
        _ if denormals == DenormalMode::IEEE && has_div_scale => scaled_quotient(b, n, d),
        _ => mantissa_quotient(b, n, d),
    }
}

/// `v_rcp_f16` is all but correctly rounded. `v_rcp_f32` errs by up to 1 ulp, and knows no denormals.
fn times_reciprocal(b: &mut FloatBuilder<'_, '_>, n: Value, d: Value, flags: Flags) -> Value {
    let reciprocal = unit_over(b, n, d);
    if b.as_real(n).is_some_and(|n| n.abs() == 1.0) {
        reciprocal
    } else {
        b.with_flags(flags, |b| b.mul(n, reciprocal))
    }
}

/// About `-1 / d` if `n` is -1, and otherwise about `1 / d`.
fn unit_over(b: &mut FloatBuilder<'_, '_>, n: Value, d: Value) -> Value {
    let d = if b.as_real(n) == Some(-1.0) { b.neg(d) } else { d };
    b.unary(UnaryOp::Rcp, d)
}

/// The mantissa of `d`, and the exponent of its reciprocal.
fn inverse_frexp(b: &mut FloatBuilder<'_, '_>, d: Value) -> (Value, Value) {
    let ((mantissa, exponent), zero) = (b.frexp(d), b.i32(0));
    (mantissa, b.binary(Sub, zero, exponent))
}

/// `±1 / d` within 1 ulp.
fn scaled_reciprocal(b: &mut FloatBuilder<'_, '_>, unit: Value, d: Value) -> Value {
    let (mantissa, exponent) = inverse_frexp(b, d);
    let reciprocal = unit_over(b, unit, mantissa);
    b.ldexp(reciprocal, exponent)
}

/// Within 2.5 ulp, with denormals. The reciprocal is from 1 to 2, so the other factor overflows only if the
/// quotient does.
fn short_quotient(b: &mut FloatBuilder<'_, '_>, n: Value, d: Value) -> Value {
    let (mantissa, exponent) = inverse_frexp(b, d);
    let (scaled, reciprocal) = (b.ldexp(n, exponent), b.unary(UnaryOp::Rcp, mantissa));
    b.mul(scaled, reciprocal)
}

/// Within 2.5 ulp, without denormals. A huge divisor is scaled down, so that its reciprocal is normal.
fn short_flushed_quotient(b: &mut FloatBuilder<'_, '_>, n: Value, d: Value) -> Value {
    let is_huge = b.compare_abs(Ogt, d, power_of_two(96));
    let scale = b.choose(F32, is_huge, power_of_two(-32), 1.0);
    let scaled = b.mul(d, scale);
    let reciprocal = b.unary(UnaryOp::Rcp, scaled);
    let quotient = b.mul(n, reciprocal);
    b.mul(quotient, scale)
}

/// One step of refinement puts an f32 nearer to the quotient than any tie between halves.
fn half_quotient(b: &mut FloatBuilder<'_, '_>, n: Value, d: Value) -> Value {
    let [n, d] = [n, d].map(|half| b.resize(half, F32));
    let reciprocal = b.unary(UnaryOp::Rcp, d);
    let rough = b.mul(n, reciprocal);
    let rest = b.residual(n, d, rough);
    let refined = b.fma(rest, reciprocal, rough);
    let quotient = b.ternary(TernaryOp::DivFixup, refined, d, n);
    b.resize(quotient, F16)
}

/// `1 / d` to about the precision of its type, which is `F32` or `F64`.
pub fn refined_reciprocal(b: &mut FloatBuilder<'_, '_>, d: Value) -> Value {
    let mut reciprocal = b.unary(UnaryOp::Rcp, d);
    for _ in 0..if b.ty(d) == F32 { 1 } else { 2 } {
        let error = b.residual(1.0, d, reciprocal);
        reciprocal = b.fma(error, reciprocal, reciprocal);
    }
    reciprocal
}

/// The operands of the multiply-add that gives `n / d` correctly rounded, if no step meets a denormal.
fn last_step(b: &mut FloatBuilder<'_, '_>, n: Value, d: Value) -> [Value; 3] {
    let reciprocal = refined_reciprocal(b, d);
    let mut rough = b.mul(n, reciprocal);
    if b.ty(d) == F32 {
        let rest = b.residual(n, d, rough);
        rough = b.fma(rest, reciprocal, rough);
    }
    [b.residual(n, d, rough), reciprocal, rough]
}

/// The sequence that the hardware has instructions for. Its steps need denormals to be kept.
fn scaled_quotient(b: &mut FloatBuilder<'_, '_>, n: Value, d: Value) -> Value {
    let ty = b.ty(n);
    let [scaled_d, scaled_n] =
        [false, true].map(|numerator| b.values(Op::DivScale { numerator }, &[n, d], &[ty, I1]));
    let [rest, reciprocal, rough] = last_step(b, scaled_n.at(0), scaled_d.at(0));
    let quotient = b.value(Op::DivFmas, &[rest, reciprocal, rough, scaled_n.at(1)], ty);
    b.ternary(TernaryOp::DivFixup, quotient, d, n)
}

/// Divides the mantissas, whose residuals are never denormal. So it is right in every denormal mode, and the
/// mode need not be switched.
fn mantissa_quotient(b: &mut FloatBuilder<'_, '_>, n: Value, d: Value) -> Value {
    let [(n_mantissa, n_exponent), (d_mantissa, d_exponent)] = [n, d].map(|x| b.frexp(x));
    let [rest, reciprocal, rough] = last_step(b, n_mantissa, d_mantissa);
    let mantissa = b.fma(rest, reciprocal, rough);
    let exponent = b.binary(Sub, n_exponent, d_exponent);
    if b.denormals(n).flush_outputs {
        let quotient = b.ldexp(mantissa, exponent);
        return b.ternary(TernaryOp::DivFixup, quotient, d, n);
    }
    let mantissa = b.ternary(TernaryOp::DivFixup, mantissa, d_mantissa, n_mantissa);
    let rest = b.residual(n_mantissa, d_mantissa, mantissa);
    let shortfall = b.mul(rest, d_mantissa);
    ldexp_inexact(b, mantissa, exponent, shortfall)
}

/// `ldexp` of a rounded `x` that is short of the true value by something with the sign of `shortfall`. If `x`
/// falls midway between two denormals, that sign decides.
fn ldexp_inexact(b: &mut FloatBuilder<'_, '_>, x: Value, exponent: Value, shortfall: Value) -> Value {
    let least_exponent: i32 = if b.ty(x) == F32 { -149 } else { -1074 };
    let raised = b.binary_const(Add, exponent, least_exponent.unsigned_abs().into());
    let steps = b.ldexp(x, raised);
    let magnitude = b.abs(steps);
    let fraction = b.unary(UnaryOp::Fract, magnitude);
    let (is_midway, is_inexact) = (b.compare(Oeq, fraction, 0.5), b.compare(One, shortfall, 0.0));
    let is_false_tie = b.binary(And, is_midway, is_inexact);
    let half_step = b.copy_sign(0.5, shortfall);
    let whole_steps = b.add(steps, half_step);
    let (whole_steps, least_exponent) = (b.copy_sign(whole_steps, x), b.i32(least_exponent as u32));
    let (x, exponent) =
        (b.select(is_false_tie, whole_steps, x), b.select(is_false_tie, least_exponent, exponent));
    b.ldexp(x, exponent)
}
