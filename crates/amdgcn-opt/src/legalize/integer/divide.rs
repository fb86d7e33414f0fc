//! Division of `I32` and `I64`, for which there is no instruction.
//!
//! A constant divisor becomes a product with a magic factor (Granlund and Montgomery, "Division by invariant
//! integers using multiplication"). Otherwise the factor is a float reciprocal, refined by Newton's method in
//! integers (Rodeheffer, "Software integer division").

use amdgcn_ir::BinaryOp::{self, *};
use amdgcn_ir::{Builder, ConvertOp, IntPredicate, TernaryOp, Type, UnaryOp, Value};

use super::convert::power_of_two;
use super::limbs::{self, Limbs};

/// Up to here the error of a float quotient, 1.5 ulp, is less than a half in the dividend.
const FLOAT_DIVIDEND_BITS: u32 = 20;

pub(super) fn expand(build: &mut Builder<'_>, op: BinaryOp, n: Value, d: Value) -> Value {
    let (ty, wants_quotient) = (build.function.ty(n), matches!(op, UDiv | SDiv));
    let bits = [n, d].map(|x| build.function.unsigned_bits(x));
    if !op.is_signed() || !bits.contains(&ty.bits()) {
        return unsigned(build, wants_quotient, n, d, bits);
    }
    let known = build.function.as_const(d).map(|d| ty.sign_extend(d));
    if let Some(known) = known.filter(|&known| ty == Type::I32 && known != 0) {
        let quotient = signed_by_constant(build, n, known as i32);
        return if wants_quotient { quotient } else { remainder(build, n, d, quotient) };
    }
    let magnitude_bits = [n, d].map(|x| build.function.signed_bits(x));
    let [n, d] = [n, d].map(|x| limbs::split(build, x));
    let result = by_magnitudes(build, op, &n, &d, |build, n, d| {
        let n = limbs::join(build, n);
        let d = match known {
            Some(known) => build.constant(ty, known.unsigned_abs()),
            None => limbs::join(build, d),
        };
        let result = unsigned(build, wants_quotient, n, d, magnitude_bits);
        limbs::split(build, result)
    });
    limbs::join(build, &result)
}

/// `SDiv` or `SRem`, given the same operation on unsigned integers.
pub(super) fn by_magnitudes(
    build: &mut Builder<'_>,
    op: BinaryOp,
    n: &[Value],
    d: &[Value],
    unsigned: impl FnOnce(&mut Builder<'_>, &[Value], &[Value]) -> Limbs,
) -> Limbs {
    let magnitudes = [n, d].map(|x| limbs::abs(build, x));
    let result = unsigned(build, &magnitudes[0], &magnitudes[1]);
    let top = n.len() - 1;
    let signs = if op == SDiv { build.binary(Xor, n[top], d[top]) } else { n[top] };
    let sign = limbs::sign(build, &[signs]);
    limbs::negated_if(build, sign, &result)
}

/// The operands have at most `bits` bits.
fn unsigned(build: &mut Builder<'_>, wants_quotient: bool, n: Value, d: Value, bits: [u32; 2]) -> Value {
    let ty = build.function.ty(n);
    if ty == Type::I64 && bits[0].max(bits[1]) <= 32 {
        let [n, d] = [n, d].map(|x| build.resize(x, Type::I32, false));
        let result = unsigned(build, wants_quotient, n, d, bits);
        return build.resize(result, ty, false);
    }
    let quotient = match build.function.as_const(d) {
        Some(0) => return d,
        Some(d) if d.is_power_of_two() && !wants_quotient => return build.binary_const(And, n, d - 1),
        Some(d) => by_constant(build, n, d, bits[0]),
        None if ty == Type::I32 && bits[0] <= FLOAT_DIVIDEND_BITS => in_floats(build, n, d),
        None => return by_reciprocal(build, wants_quotient, n, d),
    };
    if wants_quotient { quotient } else { remainder(build, n, d, quotient) }
}

fn remainder(build: &mut Builder<'_>, n: Value, d: Value, quotient: Value) -> Value {
    let multiple = build.binary(Mul, quotient, d);
    build.binary(Sub, n, multiple)
}

/// The high half of the unsigned product.
fn mul_high(build: &mut Builder<'_>, a: Value, b: Value) -> Value {
    if build.function.ty(a) == Type::I32 {
        return build.binary(UMulHigh, a, b);
    }
    let [a, b] = [a, b].map(|x| {
        let limbs = limbs::split(build, x);
        limbs::zero_extended(build, &limbs, 4)
    });
    let product = limbs::mul(build, &a, &b);
    limbs::join(build, &product[2..])
}

/// A factor and a shift such that `mul_high(n, factor) >> shift` is `n / divisor` for every `n` below
/// `2^bits`, if a factor of `width` bits is exact enough. `divisor` is no power of two.
fn magic(divisor: u64, bits: u32, width: u32) -> Option<(u64, u32)> {
    let divisor = u128::from(divisor);
    (0..=divisor.ilog2()).find_map(|shift| {
        let scale = 1u128 << (width + shift);
        let factor = scale.div_ceil(divisor);
        ((factor * divisor - scale) << bits <= scale).then_some((factor as u64, shift))
    })
}

/// The low 64 bits of the factor of `bits + 1` bits that suits every dividend of `bits` bits, with its shift.
fn long_magic(divisor: u64, bits: u32) -> (u64, u32) {
    let shift = divisor.ilog2();
    let scale_less_one = u128::MAX >> (127 - bits - shift);
    ((scale_less_one / u128::from(divisor) + 1) as u64, shift)
}

fn by_constant(build: &mut Builder<'_>, n: Value, d: u64, bits: u32) -> Value {
    let ty = build.function.ty(n);
    let scale = |build: &mut Builder<'_>, factor| {
        let factor = build.constant(ty, factor);
        mul_high(build, n, factor)
    };
    let (scaled, shift) = if d.is_power_of_two() {
        (n, d.ilog2())
    } else if let Some((factor, shift)) = magic(d, bits, ty.bits()) {
        (scale(build, factor), shift)
    } else {
        // The factor's top bit adds `n`. Halving first keeps the sum within the type.
        let (factor, shift) = long_magic(d, ty.bits());
        let part = scale(build, factor);
        let gap = build.binary(Sub, n, part);
        let half_gap = build.binary_const(LShr, gap, 1);
        (build.binary(Add, half_gap, part), shift)
    };
    build.binary_const(LShr, scaled, shift.into())
}

fn signed_by_constant(build: &mut Builder<'_>, n: Value, d: i32) -> Value {
    let size = u64::from(d.unsigned_abs());
    let sign = build.binary_const(AShr, n, 31);
    let quotient = if size.is_power_of_two() {
        let bias = build.binary_const(And, sign, size - 1);
        let biased = build.binary(Add, n, bias);
        build.binary_const(AShr, biased, size.ilog2().into())
    } else {
        // The factor has its top bit set, so a signed product lacks one `n`.
        let (factor, shift) = long_magic(size, 31);
        let part = build.binary_const(SMulHigh, n, factor);
        let scaled = build.binary(Add, part, n);
        let floor = build.binary_const(AShr, scaled, shift.into());
        build.binary(Sub, floor, sign)
    };
    let zero = build.i32(0);
    if d < 0 { build.binary(Sub, zero, quotient) } else { quotient }
}

/// `(n + 0.5) / d` has the same integer part, and is far enough from the next integer on either side.
fn in_floats(build: &mut Builder<'_>, n: Value, d: Value) -> Value {
    let [n, d] = [n, d].map(|x| build.convert(ConvertOp::UiToFp, x, Type::F32));
    let (half, reciprocal) = (build.f32(0.5), build.unary(UnaryOp::Rcp, d));
    let centred = build.binary(FAdd, n, half);
    let quotient = build.binary(FMul, centred, reciprocal);
    build.convert(ConvertOp::FpToUi, quotient, Type::I32)
}

/// The refined reciprocal errs low, and leaves the quotient at most two short.
fn by_reciprocal(build: &mut Builder<'_>, wants_quotient: bool, n: Value, d: Value) -> Value {
    let ty = build.function.ty(n);
    let (mut inverse, zero) = (rough_inverse(build, d), build.constant(ty, 0));
    let negated = build.binary(Sub, zero, d);
    for _ in 0..ty.bits() / 32 {
        let error = build.binary(Mul, negated, inverse);
        let correction = mul_high(build, inverse, error);
        inverse = build.binary(Add, inverse, correction);
    }
    let mut quotient = mul_high(build, n, inverse);
    let mut rest = remainder(build, n, d, quotient);
    for _ in 0..2 {
        let (more, less) = (build.binary_const(Add, quotient, 1), build.binary(Sub, rest, d));
        let is_short = build.icmp(IntPredicate::Uge, rest, d);
        (quotient, rest) = (build.select(is_short, more, quotient), build.select(is_short, less, rest));
    }
    if wants_quotient { quotient } else { rest }
}

/// A little less than `2^width / d`.
fn rough_inverse(build: &mut Builder<'_>, d: Value) -> Value {
    if build.function.ty(d) == Type::I32 {
        return build.unary(UnaryOp::RoughInverse, d);
    }
    let [low, high] = build.halves(d).map(|half| build.convert(ConvertOp::UiToFp, half, Type::F32));
    let scale = power_of_two(build, Type::F32, 32);
    let float = build.ternary(TernaryOp::Fma, high, scale, low);
    let (reciprocal, below_2_to_64) =
        (build.unary(UnaryOp::Rcp, float), build.constant(Type::F32, 0x5f7f_fffc));
    let scaled = build.binary(FMul, reciprocal, below_2_to_64);
    build.convert(ConvertOp::FpToUi, scaled, Type::I64)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn magic_factors_divide(d: u64, d_bits in 2..=64u32, n: u64, bits in 1..=64u32, is_wide: bool) {
            let width = if is_wide { 64 } else { 32 };
            let (d, bits) = (d >> (64 - d_bits.min(width)), bits.min(width));
            prop_assume!(d > 2 && !d.is_power_of_two());
            let (n, divisor) = (u128::from(n >> (64 - bits)), u128::from(d));
            for n in [n, (n / divisor * divisor).saturating_sub(1)] {
                if let Some((factor, shift)) = magic(d, bits, width) {
                    prop_assert_eq!((n * u128::from(factor)) >> (width + shift), n / divisor);
                }
                let (factor, shift) = long_magic(d, width);
                let low_factor = u128::from(factor) % (1 << width);
                prop_assert_eq!((((n * low_factor) >> width) + n) >> (shift + 1), n / divisor);
            }
        }

        #[test]
        fn a_float_quotient_is_exact_with_any_reciprocal_within_an_ulp(
            n in 0..1u32 << FLOAT_DIVIDEND_BITS,
            d in prop_oneof![1..64u32, 1..1u32 << 21, 1..u32::MAX],
            error in -1..=1i32,
        ) {
            let reciprocal = f32::from_bits((d as f32).recip().to_bits().wrapping_add_signed(error));
            for n in [n, n / d * d, (n / d * d).saturating_sub(1)] {
                prop_assert_eq!(((n as f32 + 0.5) * reciprocal) as u32, n / d);
            }
        }
    }
}
