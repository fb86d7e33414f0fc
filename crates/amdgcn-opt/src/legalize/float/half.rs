//! Halves on chips that lack an instruction for them, or for pairs of them.

use amdgcn_ir::BinaryOp::{AShr, Add, And, Or, Shl, Sub, Xor};
use amdgcn_ir::FloatPredicate::{Ogt, One};
use amdgcn_ir::Type::{F16, F16x2, F32, F64, I1, I16, I32};
use amdgcn_ir::{ConvertOp, Flags, IntPredicate, Op, Type, UnaryOp, Value};
use smallvec::SmallVec;

use super::builder::{FloatBuilder, power_of_two};

/// `op` on each half of the pairs.
pub fn split_pair(b: &mut FloatBuilder<'_, '_>, op: Op, pairs: &[Value], flags: Flags) -> Value {
    let [low, high] = [ConvertOp::LowHalf, ConvertOp::HighHalf].map(|part| {
        let halves: SmallVec<[Value; 3]> = pairs.iter().map(|&pair| b.convert(part, pair, F16)).collect();
        b.with_flags(flags, |b| b.value(op, &halves, F16))
    });
    b.pack(low, high, F16x2)
}

/// `op` with f32s in place of halves. They have more than twice the bits, so a sum or a product that is
/// rounded twice is still rounded correctly.
pub fn promote(b: &mut FloatBuilder<'_, '_>, op: Op, operands: &[Value], ty: Type, flags: Flags) -> Value {
    let widen = |&x: &Value| if b.ty(x) == F16 { b.resize(x, F32) } else { x };
    let operands: SmallVec<[Value; 3]> = operands.iter().map(widen).collect();
    let result = b.with_flags(flags, |b| b.value(op, &operands, if ty == F16 { F32 } else { ty }));
    if ty == F16 { b.resize(result, F16) } else { result }
}

/// Rounding the f32's fraction must not make it 1.
pub fn fract(b: &mut FloatBuilder<'_, '_>, x: Value) -> Value {
    let limit = 1.0 - power_of_two(-11);
    let x = b.resize(x, F32);
    let fraction = b.unary(UnaryOp::Fract, x);
    let is_too_large = b.compare(Ogt, fraction, limit);
    let limited = b.choose(F32, is_too_large, limit, fraction);
    b.resize(limited, F16)
}

/// The product is exact in an f32. The sum is rounded to odd, so that rounding it again does no harm
/// (Boldo and Melquiond, "Emulation of FMA and correctly rounded sums", 2008).
pub fn fma(b: &mut FloatBuilder<'_, '_>, operands: [Value; 3]) -> Value {
    let [x, y, addend] = operands.map(|half| b.resize(half, F32));
    let product = b.mul(x, y);
    let sum = b.add(product, addend);
    // Knuth's two-sum gives the error.
    let addend_part = b.sub(sum, product);
    let product_part = b.sub(sum, addend_part);
    let errors = (b.sub(product, product_part), b.sub(addend, addend_part));
    let error = b.add(errors.0, errors.1);
    let [sum_bits, error_bits] = [sum, error].map(|single| b.bitcast(single, I32));
    let signs = b.binary(Xor, sum_bits, error_bits);
    let minus_one_if_beyond = b.binary_const(AShr, signs, 31);
    let truncated = b.binary(Add, sum_bits, minus_one_if_beyond);
    let is_inexact = b.compare(One, error, 0.0);
    narrow_odd(b, is_inexact, truncated, sum)
}

/// Rounds to odd on the way too, unless the flags allow an approximation.
pub fn from_double(b: &mut FloatBuilder<'_, '_>, x: Value, flags: Flags) -> Value {
    let nearest = b.resize(x, F32);
    if flags.contains(Flags::APPROXIMATE) {
        return b.resize(nearest, F16);
    }
    let (back, magnitude) = (b.resize(nearest, F64), b.abs(x));
    let is_beyond = b.compare_abs(Ogt, back, magnitude);
    let (bits, excess) = (b.bitcast(nearest, I32), b.convert(ConvertOp::ZExt, is_beyond, I32));
    let truncated = b.binary(Sub, bits, excess);
    let is_inexact = b.compare(One, back, x);
    narrow_odd(b, is_inexact, truncated, nearest)
}

/// The half for an f32, or for its `truncated` bits made odd.
fn narrow_odd(b: &mut FloatBuilder<'_, '_>, is_inexact: Value, truncated: Value, exact: Value) -> Value {
    let odd = b.binary_const(Or, truncated, 1);
    let odd = b.bitcast(odd, F32);
    let single = b.select(is_inexact, odd, exact);
    b.resize(single, F16)
}

/// Tests an f32 of the same class. A conversion would make a denormal normal, and a signalling NaN quiet.
pub fn class(b: &mut FloatBuilder<'_, '_>, x: Value, classes: Value) -> Value {
    let bits = b.bitcast(x, I16);
    let bits = b.convert(ConvertOp::ZExt, bits, I32);
    let (magnitude, infinity) = (b.binary_const(And, bits, 0x7fff), b.i32(0x7c00));
    let finite = b.binary_const(Shl, magnitude, 13);
    let special = b.binary_const(Or, finite, f32::INFINITY.to_bits().into());
    let is_special = b.icmp(IntPredicate::Uge, magnitude, infinity);
    let parts = [b.select(is_special, special, finite), b.binary_const(Shl, bits, 16)];
    let [magnitude, sign] = parts.map(|part| b.bitcast(part, F32));
    let single = b.copy_sign(magnitude, sign);
    b.value(Op::FClass, &[single, classes], I1)
}
