//! Powers.

use amdgcn_ir::BinaryOp::{And, FDiv, FMulLegacy, LShr};
use amdgcn_ir::FloatPredicate::{Oeq, Ogt, Olt, Une};
use amdgcn_ir::Type::{F16, F32, I1};
use amdgcn_ir::{ConvertOp, Flags, IntPredicate, UnaryOp, Value};

use super::builder::FloatBuilder;
use super::elementary::{exp2, log2};

/// `2^(y * log2 |x|)`, with the sign of `x` for an odd `y`. The legacy product makes it 1 when `y` is 0 or
/// `|x|` is 1, whatever the other is. Zeros and infinities follow from their logarithms.
pub fn pow(b: &mut FloatBuilder<'_, '_>, x: Value, y: Value, flags: Flags) -> Value {
    let ty = b.ty(x);
    let [x, y] = [x, y].map(|operand| b.resize(operand, F32));
    let size = b.abs(x);
    let logarithm = if ty == F16 { b.unary(UnaryOp::HwLog2, size) } else { log2(b, size) };
    let product = b.binary(FMulLegacy, y, logarithm);
    let magnitude = if ty == F16 { b.unary(UnaryOp::HwExp2, product) } else { exp2(b, product) };

    let half = b.mul(y, 0.5);
    let [whole, whole_half] = [y, half].map(|real| b.unary(UnaryOp::Trunc, real));
    let (is_whole, half_has_fraction) = (b.compare(Oeq, y, whole), b.compare(Une, half, whole_half));
    let (is_odd, signed) = (b.binary(And, is_whole, half_has_fraction), b.copy_sign(magnitude, x));
    let mut power = b.select(is_odd, signed, magnitude);
    if !flags.contains(Flags::NO_NANS) {
        // A finite negative number has no real root.
        let (is_negative, is_finite) = (b.compare(Olt, x, 0.0), b.compare(Ogt, x, f64::NEG_INFINITY));
        let (has_no_root, is_root) = (b.binary(And, is_negative, is_finite), b.compare(Une, y, whole));
        let is_invalid = b.binary(And, has_no_root, is_root);
        power = b.choose(F32, is_invalid, f64::NAN, power);
    }
    b.resize(power, ty)
}

/// Binary exponentiation, and a reciprocal for a negative `n`.
pub fn powi(b: &mut FloatBuilder<'_, '_>, x: Value, n: Value) -> Value {
    let one = b.like(x, 1.0);
    if let Some(n) = b.function.as_const(n).map(|bits| bits as i32) {
        let power = by_constant(b, x, n.unsigned_abs()).unwrap_or(one);
        return if n < 0 { b.binary(FDiv, one, power) } else { power };
    }
    let (bits, zero, target) = (b.unary(UnaryOp::Abs, n), b.i32(0), b.target);
    let [power, ..] = b.do_while(&[one, x, bits], |build, state| {
        let (b, [power, square, bits]) =
            (&mut FloatBuilder::new(build, target), [state[0], state[1], state[2]]);
        let (is_set, product) = (b.convert(ConvertOp::Trunc, bits, I1), b.mul(power, square));
        let next = [b.select(is_set, product, power), b.mul(square, square), b.binary_const(LShr, bits, 1)];
        (next, b.icmp(IntPredicate::Ne, next[2], zero))
    });
    let (is_negative, reciprocal) = (b.icmp(IntPredicate::Slt, n, zero), b.binary(FDiv, one, power));
    b.select(is_negative, reciprocal, power)
}

/// `None` for an `n` of 0.
fn by_constant(b: &mut FloatBuilder<'_, '_>, x: Value, n: u32) -> Option<Value> {
    let lower_bits = (0..n.checked_ilog2()?).rev().map(|position| n >> position & 1 == 1);
    Some(lower_bits.fold(x, |power, is_set| {
        let square = b.mul(power, power);
        if is_set { b.mul(square, x) } else { square }
    }))
}
