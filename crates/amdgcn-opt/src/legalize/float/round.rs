//! Rounding to whole numbers.

use amdgcn_ir::BinaryOp::{And, LShr, SMin, Sub, Xor};
use amdgcn_ir::FloatPredicate::{self, Oge};
use amdgcn_ir::Type::{F64, I32, I64};
use amdgcn_ir::{ConvertOp, IntPredicate, UnaryOp, Value};

use super::builder::{FloatBuilder, power_of_two};

/// The bits of a double's fraction.
const FRACTION_BITS: u64 = 52;

pub fn ties_away(b: &mut FloatBuilder<'_, '_>, x: Value) -> Value {
    let (whole, ty) = (b.unary(UnaryOp::Trunc, x), b.ty(x));
    let fraction = b.sub(x, whole);
    let rounds_up = b.compare_abs(Oge, fraction, 0.5);
    let step = b.choose(ty, rounds_up, 1.0, 0.0);
    let step = b.copy_sign(step, whole);
    b.add(whole, step)
}

/// Clears the bits below the point.
pub fn truncate_double(b: &mut FloatBuilder<'_, '_>, x: Value) -> Value {
    let bits = b.bitcast(x, I64);
    let high = b.convert(ConvertOp::HighHalf, bits, I32);
    let field = b.binary_const(LShr, high, FRACTION_BITS - 32);
    let biased = b.binary_const(And, field, 0x7ff);
    let exponent = b.binary_const(Sub, biased, 1023);
    let whole_bits = b.binary_const(SMin, exponent, FRACTION_BITS);
    let whole_bits = b.convert(ConvertOp::ZExt, whole_bits, I64);
    let [fraction, all_but_sign] =
        [(1 << FRACTION_BITS) - 1, u64::MAX >> 1].map(|mask| b.constant(I64, mask));
    let (below_point, zero) = (b.binary(LShr, fraction, whole_bits), b.i32(0));
    let is_below_one = b.icmp(IntPredicate::Slt, exponent, zero);
    let dropped = b.select(is_below_one, all_but_sign, below_point);
    let kept = b.binary_const(Xor, dropped, u64::MAX);
    let whole = b.binary(And, bits, kept);
    let whole = b.bitcast(whole, F64);
    b.unary(UnaryOp::Canonicalize, whole)
}

/// `floor` or `ceil`: the truncated value, and one `step` further where `x` lies on that `side` of it.
pub fn beyond_truncated(b: &mut FloatBuilder<'_, '_>, x: Value, side: FloatPredicate, step: f64) -> Value {
    let whole = b.unary(UnaryOp::Trunc, x);
    let (is_beyond, next) = (b.compare(side, x, whole), b.add(whole, step));
    b.select(is_beyond, next, whole)
}

/// From 2⁵² on a double has no fraction, so adding that number rounds.
pub fn double_ties_even(b: &mut FloatBuilder<'_, '_>, x: Value) -> Value {
    let (limit, magnitude) = (power_of_two(FRACTION_BITS as i32), b.abs(x));
    let raised = b.add(magnitude, limit);
    let whole = b.sub(raised, limit);
    let (is_whole, whole) = (b.compare(Oge, magnitude, limit), b.copy_sign(whole, x));
    b.select(is_whole, x, whole)
}
