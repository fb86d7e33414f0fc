//! Square roots.

use amdgcn_ir::Type::{F16, F32, I1};
use amdgcn_ir::{BinaryOp, Flags, FloatPredicate, Op, UnaryOp, Value};

use super::builder::{FloatBuilder, power_of_two};

/// As exact as the flags demand. A tiny operand is scaled up first, so that no step meets a denormal.
pub fn sqrt(b: &mut FloatBuilder<'_, '_>, x: Value, flags: Flags) -> Value {
    let (ty, flushes) = (b.ty(x), b.denormals(x).flush_inputs);
    // `v_sqrt_f32` errs by up to 1 ulp, and takes a denormal for zero.
    let is_near_enough = ty == F32 && flags.intersects(Flags::ULP_1 | Flags::APPROXIMATE);
    if ty == F16 || is_near_enough && (flushes || flags.contains(Flags::APPROXIMATE)) {
        return b.with_flags(flags, |b| b.unary(UnaryOp::HwSqrt, x));
    }
    let (least, scale) = match ty {
        F32 if is_near_enough || flushes => (-96, 32),
        F32 => (-96, 64),
        _ => (-767, 256),
    };
    let is_tiny = b.compare(FloatPredicate::Olt, x, power_of_two(least));
    let x = b.scale_if(is_tiny, x, scale);
    let root = if is_near_enough { b.unary(UnaryOp::HwSqrt, x) } else { rounded_root(b, x) };
    b.scale_if(is_tiny, root, -scale / 2)
}

/// One step of Goldschmidt's iteration, and then Newton's from the exact residual (Markstein, "Software
/// division and square root using Goldschmidt's algorithms", 2004).
fn rounded_root(b: &mut FloatBuilder<'_, '_>, x: Value) -> Value {
    const ZEROS_AND_INFINITY: u32 = 0x260;
    let inverse = b.unary(UnaryOp::Rsq, x);
    let (root, half_inverse) = (b.mul(x, inverse), b.mul(inverse, 0.5));
    let error = b.residual(0.5, half_inverse, root);
    let (mut root, half_inverse) = (b.fma(root, error, root), b.fma(half_inverse, error, half_inverse));
    for _ in 0..if b.ty(x) == F32 { 1 } else { 2 } {
        let rest = b.residual(x, root, root);
        root = b.fma(rest, half_inverse, root);
    }
    let classes = b.i32(ZEROS_AND_INFINITY);
    let is_own_root = b.value(Op::FClass, &[x, classes], I1);
    b.select(is_own_root, x, root)
}

pub fn clamped_rsq(b: &mut FloatBuilder<'_, '_>, x: Value) -> Value {
    let largest = if b.ty(x) == F32 { f32::MAX.into() } else { f64::MAX };
    let root = b.unary(UnaryOp::Rsq, x);
    let below = b.arithmetic(BinaryOp::FMin, root, largest);
    b.arithmetic(BinaryOp::FMax, below, -largest)
}
