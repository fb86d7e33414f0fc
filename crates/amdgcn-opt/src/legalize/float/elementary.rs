//! Exponentials, logarithms and sines, from the hardware's functions of base 2 and of turns.
//!
//! `v_exp_f32` gives no denormal and `v_log_f32` takes none, so those cases are scaled, also under `afn`: the
//! logarithm of a denormal is no approximation of minus infinity. Halves are computed in f32s, which have
//! digits and range to spare.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, TAU};

use amdgcn_ir::FloatPredicate::{Ogt, Olt};
use amdgcn_ir::Type::{F16, F32, I32};
use amdgcn_ir::{ConvertOp, Flags, UnaryOp, Value};

use super::builder::{FloatBuilder, power_of_two};

/// The exponent of the least normal f32.
const LEAST_EXPONENT: i32 = -126;

/// `Exp2`, `Exp` or `Exp10`.
pub fn exponential(b: &mut FloatBuilder<'_, '_>, op: UnaryOp, x: Value, flags: Flags) -> Value {
    let factor = match op {
        UnaryOp::Exp => LOG2_E,
        UnaryOp::Exp10 => LOG2_10,
        _ => return exp2(b, x),
    };
    if b.ty(x) == F16 {
        let x = b.resize(x, F32);
        let product = b.mul(x, factor);
        let power = b.unary(UnaryOp::HwExp2, product);
        return b.resize(power, F16);
    }
    if flags.contains(Flags::APPROXIMATE) {
        let product = b.mul(x, factor);
        return exp2(b, product);
    }
    let [product, error] = exact_product(b, x, factor);
    let whole = b.unary(UnaryOp::RoundEven, product);
    let fraction = b.sub(product, whole);
    let fraction = b.add(fraction, error);
    // Far beyond the range of f32s the fraction is large or a NaN, and the scaling alone decides.
    let is_far = b.compare_abs(Ogt, product, 256.0);
    let fraction = b.choose(F32, is_far, 0.0, fraction);
    let (power, exponent) = (b.unary(UnaryOp::HwExp2, fraction), b.convert(ConvertOp::FpToSi, whole, I32));
    b.ldexp(power, exponent)
}

pub fn exp2(b: &mut FloatBuilder<'_, '_>, x: Value) -> Value {
    if b.ty(x) == F16 || b.denormals(x).flush_outputs {
        return b.unary(UnaryOp::HwExp2, x);
    }
    let is_tiny = b.compare(Olt, x, f64::from(LEAST_EXPONENT));
    let offset = b.choose(F32, is_tiny, 64.0, 0.0);
    let raised = b.add(x, offset);
    let large = b.unary(UnaryOp::HwExp2, raised);
    let scale = b.choose(F32, is_tiny, power_of_two(-64), 1.0);
    b.mul(large, scale)
}

/// `Log2`, `Log` or `Log10`.
pub fn logarithm(b: &mut FloatBuilder<'_, '_>, op: UnaryOp, x: Value, flags: Flags) -> Value {
    let factor = match op {
        UnaryOp::Log => LN_2,
        UnaryOp::Log10 => LOG10_2,
        _ => return log2(b, x),
    };
    if b.ty(x) == F16 {
        let x = b.resize(x, F32);
        let binary = b.unary(UnaryOp::HwLog2, x);
        let product = b.mul(binary, factor);
        return b.resize(product, F16);
    }
    let binary = log2(b, x);
    if flags.contains(Flags::APPROXIMATE) {
        return b.mul(binary, factor);
    }
    let [product, error] = exact_product(b, binary, factor);
    let (sum, is_finite) = (b.add(product, error), b.is_finite(binary));
    b.select(is_finite, sum, binary)
}

pub fn log2(b: &mut FloatBuilder<'_, '_>, x: Value) -> Value {
    if b.ty(x) == F16 || b.denormals(x).flush_inputs {
        return b.unary(UnaryOp::HwLog2, x);
    }
    let is_tiny = b.compare(Olt, x, power_of_two(LEAST_EXPONENT));
    let scaled = b.scale_if(is_tiny, x, 32);
    let large = b.unary(UnaryOp::HwLog2, scaled);
    let offset = b.choose(F32, is_tiny, 32.0, 0.0);
    b.sub(large, offset)
}

/// `x * factor` as a rounded product and what that leaves out.
fn exact_product(b: &mut FloatBuilder<'_, '_>, x: Value, factor: f64) -> [Value; 2] {
    let head = f64::from(factor as f32);
    let product = b.mul(x, head);
    let negated = b.neg(product);
    let error = b.fma(x, head, negated);
    [product, b.fma(x, factor - head, error)]
}

/// `HwSin` or `HwCos`, which take turns, of an angle in radians.
pub fn of_radians(b: &mut FloatBuilder<'_, '_>, op: UnaryOp, angle: Value) -> Value {
    let (ty, angle) = (b.ty(angle), b.resize(angle, F32));
    let mut turns = b.mul(angle, TAU.recip());
    if b.target.has_trig_reduced_range() {
        turns = b.unary(UnaryOp::Fract, turns);
    }
    let result = b.unary(op, turns);
    b.resize(result, ty)
}
