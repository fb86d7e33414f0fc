//! The dot products of floats. The order of the sum is unspecified, so a result is known only where little cancels.

use amdgcn_ir::{DotOp, Type};

use super::datum::Datum;
use super::tolerance::{apply, computed, loosen};
use crate::math::dot::{Field, products, round_to_bfloat};
use crate::math::{Float, Format};

/// `single` and `half` have the function's modes.
pub fn float_dot(op: DotOp, clamp: bool, operands: [Datum; 3], single: Float, half: Float) -> Datum {
    let ty = op.types()[1];
    let [Some(a), Some(b), Some(c)] = operands.map(Datum::known) else { return Datum::any(ty) };
    // The hardware may flush what is less than this.
    let (fields, least) = match op {
        DotOp::F8 { is_bf8 } => (is_bf8.map(Field::of_byte), 0.0),
        DotOp::Bf16 | DotOp::Bf16ToBf16 => ([Field::Bfloat; 2], f32::MIN_POSITIVE.into()),
        _ => ([Field::Half; 2], if half.flushes_any() { half::f16::MIN_POSITIVE.to_f64() } else { 0.0 }),
    };
    let (addend, least_sum) = match ty {
        Type::F32 => (Format::Single.decode(c), f32::MIN_POSITIVE.into()),
        _ => (fields[0].decode(c as u16), least),
    };
    let terms = products(fields, a, b).chain([addend]);
    let (sum, size) = (terms.clone().sum::<f64>(), terms.map(f64::abs).sum::<f64>());
    let is_below = |least: f64| move |value: f64| value != 0.0 && value.abs() < least;
    let mut factors = fields[0].unpack(a).chain(fields[1].unpack(b));
    if factors.any(is_below(least)) || [addend, sum].into_iter().any(is_below(least_sum)) {
        return Datum::any(ty);
    }
    let rounded = |float: Float| {
        loosen(float.format, computed(float.format, float.round(sum)), (3.0 * size / sum.abs()) as u32)
    };
    match ty {
        Type::F16 => rounded(half),
        Type::I16 if sum.is_nan() => Datum::any(ty),
        Type::I16 => Datum::exact(round_to_bfloat(sum)),
        // What becomes of a NaN is up to the function's mode.
        _ if clamp => apply(single, [rounded(single)], ty, |[x]| {
            if Format::Single.is_nan(x) { Datum::any(ty) } else { Datum::exact(single.clamp(x)) }
        }),
        _ => rounded(single),
    }
}
