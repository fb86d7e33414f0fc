//! The exact remainder of floats: long division of the mantissas, many bits at a time.

use amdgcn_ir::BinaryOp::{And, FDiv, SMin, Sub};
use amdgcn_ir::FloatPredicate::{Ogt, Olt};
use amdgcn_ir::Type::{F16, F32, F64};
use amdgcn_ir::{Flags, IntPredicate, UnaryOp, Value};

use super::builder::FloatBuilder;
use super::divide::refined_reciprocal;

/// How many bits of the quotient one step takes. Its estimate of them must be off by less than one.
const SINGLE_STEP: u32 = 20;
const DOUBLE_STEP: u32 = 48;

pub fn remainder(b: &mut FloatBuilder<'_, '_>, n: Value, d: Value, flags: Flags) -> Value {
    if flags.contains(Flags::APPROXIMATE) {
        let quotient = b.with_flags(Flags::APPROXIMATE, |b| b.binary(FDiv, n, d));
        let whole = b.unary(UnaryOp::Trunc, quotient);
        return b.residual(n, whole, d);
    }
    let ty = b.ty(n);
    let wide = if ty == F16 { F32 } else { ty };
    let [n, d] = [n, d].map(|x| b.resize(x, wide));
    let [n_size, d_size] = [n, d].map(|x| b.abs(x));
    // The most by which two exponents differ, where that is few enough steps to do without a loop.
    let range = match ty {
        F16 => Some(39),
        F32 => Some(276),
        _ => None,
    };
    let rest = rest_of_magnitudes(b, n_size, d_size, range);
    let (rest, is_below) = (b.copy_sign(rest, n), b.compare(Olt, n_size, d_size));
    let rest = b.select(is_below, n, rest);
    let (has_divisor, is_finite) = (b.compare(Ogt, d_size, 0.0), b.is_finite(n));
    let is_defined = b.binary(And, has_divisor, is_finite);
    let rest = b.choose(wide, is_defined, rest, f64::NAN);
    b.resize(rest, ty)
}

/// For finite `n >= d > 0`.
fn rest_of_magnitudes(b: &mut FloatBuilder<'_, '_>, n: Value, d: Value, range: Option<u32>) -> Value {
    let [(n, n_exponent), (d, d_exponent)] = [n, d].map(|x| b.frexp(x));
    let (reciprocal, start) = (refined_reciprocal(b, d), [n, b.binary(Sub, n_exponent, d_exponent)]);
    let target = b.target;
    let [rest, _] = match range {
        Some(range) => (0..range.div_ceil(SINGLE_STEP)).fold(start, |state, _| step(b, state, d, reciprocal)),
        None => b.do_while(&start, |build, state| {
            let next = step(&mut FloatBuilder::new(build, target), [state[0], state[1]], d, reciprocal);
            let zero = build.i32(0);
            (next, build.icmp(IntPredicate::Sgt, next[1], zero))
        }),
    };
    let (is_negative, raised) = (b.compare(Olt, rest, 0.0), b.add(rest, d));
    let rest = b.select(is_negative, raised, rest);
    b.ldexp(rest, d_exponent)
}

/// Brings down some of the bits that are `left`, and takes off the nearest multiple of `d`. The new rest is
/// smaller than `d` and a multiple of its last place, so it is exact.
fn step(b: &mut FloatBuilder<'_, '_>, [rest, left]: [Value; 2], d: Value, reciprocal: Value) -> [Value; 2] {
    let most = if b.ty(d) == F64 { DOUBLE_STEP } else { SINGLE_STEP };
    let bits = b.binary_const(SMin, left, most.into());
    let shifted = b.ldexp(rest, bits);
    let estimate = b.mul(shifted, reciprocal);
    let digit = b.unary(UnaryOp::RoundEven, estimate);
    [b.residual(shifted, digit, d), b.binary(Sub, left, bits)]
}
