//! Conversions between floats and integers of any number of limbs.

use amdgcn_ir::BinaryOp::*;
use amdgcn_ir::{Builder, ConvertOp, FloatPredicate, IntPredicate, TernaryOp, Type, UnaryOp, Value};
use smallvec::smallvec;

use super::limbs::{self, Limbs};

/// `2^exponent` as an `F32` or an `F64`, or infinity if that is too large.
pub(super) fn power_of_two(build: &mut Builder<'_>, ty: Type, exponent: i32) -> Value {
    let value = f64::from_bits(((exponent + 1023).min(2047) as u64) << 52);
    if ty == Type::F64 { build.constant(ty, value.to_bits()) } else { build.f32(value as f32) }
}

/// Rounds to the nearest float of type `ty`.
pub(super) fn to_float(build: &mut Builder<'_>, x: &[Value], ty: Type, signed: bool) -> Value {
    let op = if signed { ConvertOp::SiToFp } else { ConvertOp::UiToFp };
    match (x, ty) {
        (&[x], _) => build.convert(op, x, ty),
        // Every integer that an f32 rounds is beyond the largest half.
        (_, Type::F16) => {
            let single = to_float(build, x, Type::F32, signed);
            build.convert(ConvertOp::FpTrunc, single, ty)
        }
        (&[low, high], Type::F64) => {
            let (low, high) = (build.convert(ConvertOp::UiToFp, low, ty), build.convert(op, high, ty));
            let scale = power_of_two(build, ty, 32);
            build.ternary(TernaryOp::Fma, high, scale, low)
        }
        _ if signed => {
            let magnitude = limbs::abs(build, x);
            let positive = to_float(build, &magnitude, ty, false);
            let (negative, zero) = (build.unary(UnaryOp::FNeg, positive), build.i32(0));
            let is_negative = build.icmp(IntPredicate::Slt, x[x.len() - 1], zero);
            build.select(is_negative, negative, positive)
        }
        _ => by_top_limbs(build, x, ty),
    }
}

/// Converts as many significant bits as the float has bits, with the lowest set if any below them is.
fn by_top_limbs(build: &mut Builder<'_>, x: &[Value], ty: Type) -> Value {
    let kept = ty.bits() as usize / 32;
    let dropped = x.len() - kept;
    let zeros = limbs::count(build, UnaryOp::LeadingZeros, &x[kept..]);
    let mut normalized = limbs::shift(build, Shl, x, zeros);
    let rest = normalized[1..dropped].iter().fold(normalized[0], |all, &limb| build.binary(Or, all, limb));
    let sticky = build.binary_const(UMin, rest, 1);
    normalized[dropped] = build.binary(Or, normalized[dropped], sticky);
    let (top, scale) = (to_float(build, &normalized[dropped..], ty, false), build.i32(32 * dropped as u32));
    let exponent = build.binary(Sub, scale, zeros);
    build.binary(Ldexp, top, exponent)
}

/// Rounds towards zero. The result is undefined if it does not fit in `len` limbs.
pub(super) fn from_float(build: &mut Builder<'_>, x: Value, len: usize, signed: bool) -> Limbs {
    let ty = build.function.ty(x);
    if len == 1 || ty == Type::F16 {
        let low = build.convert(if signed { ConvertOp::FpToSi } else { ConvertOp::FpToUi }, x, Type::I32);
        let fill = if signed { limbs::sign(build, &[low]) } else { build.i32(0) };
        return limbs::resized(&[low], len, fill);
    }
    if signed {
        let magnitude = build.unary(UnaryOp::FAbs, x);
        let (magnitude, bits) = (from_float(build, magnitude, len, false), build.bitcast(x, ty.as_int()));
        let bits = limbs::split(build, bits);
        let sign = limbs::sign(build, &bits);
        return limbs::negated_if(build, sign, &magnitude);
    }
    // Takes off one limb after the other, from the highest that a float can reach. Every step is exact.
    let (mut result, mut rest) = (limbs::zero_extended(build, &[], len), x);
    for index in (1..len.min(if ty == Type::F64 { 32 } else { 4 })).rev() {
        let [down, up] = [-32, 32].map(|bits| power_of_two(build, ty, bits * index as i32));
        let scaled = build.binary(FMul, rest, down);
        let limb = build.unary(UnaryOp::Trunc, scaled);
        result[index] = build.convert(ConvertOp::FpToUi, limb, Type::I32);
        let negated = build.unary(UnaryOp::FNeg, limb);
        rest = build.ternary(TernaryOp::Fma, negated, up, rest);
    }
    result[0] = build.convert(ConvertOp::FpToUi, rest, Type::I32);
    result
}

/// Rounds towards zero, and to the nearest integer of `bits` bits. A NaN gives zero.
pub(super) fn from_float_saturating(build: &mut Builder<'_>, x: Value, bits: u32, signed: bool) -> Limbs {
    let len = bits.div_ceil(32) as usize;
    let mut result = from_float(build, x, len, signed);
    let largest = limbs::low_bits(build, bits - u32::from(signed), len);
    // The conversion to 32 bits saturates already.
    match bits {
        32 => return result,
        ..32 if signed => return smallvec![clamp_signed(build, result[0], bits)],
        ..32 => return smallvec![build.binary(UMin, result[0], largest[0])],
        _ => {}
    }
    let x = if build.function.ty(x) == Type::F16 { build.convert(ConvertOp::FpExt, x, Type::F32) } else { x };
    let ty = build.function.ty(x);
    let (limit, zero) = (power_of_two(build, ty, (bits - u32::from(signed)) as i32), build.constant(ty, 0));
    let zeros = limbs::zero_extended(build, &[], len);
    let mut cases = vec![(FloatPredicate::Oge, limit, largest.clone())];
    if signed {
        let (lowest, ones) = (build.unary(UnaryOp::FNeg, limit), build.i32(u32::MAX));
        cases.push((FloatPredicate::Ole, lowest, limbs::flipped(build, &largest, ones)));
    }
    cases.push((if signed { FloatPredicate::Uno } else { FloatPredicate::Ult }, zero, zeros));
    for (predicate, bound, value) in cases {
        let applies = build.fcmp(predicate, x, bound);
        result = limbs::select(build, applies, &value, &result);
    }
    result
}

/// The signed integer of `bits` bits that is nearest to an `I32`.
pub(super) fn clamp_signed(build: &mut Builder<'_>, x: Value, bits: u32) -> Value {
    let largest = (1 << (bits - 1)) - 1;
    let below = build.binary_const(SMin, x, largest);
    build.binary_const(SMax, below, !largest)
}
