//! Carries what is undefined about float operands through an operation.
//!
//! An undefined operand is replaced by the few values that bound it, the operation runs on each combination,
//! and the result is the least [`Datum`] that holds all the outcomes.

use amdgcn_ir::Type;
use smallvec::{SmallVec, smallvec};

use super::datum::Datum;
use crate::math::{Float, Format};

/// Beyond this a tolerance checks little, and functions stop being monotonic within it.
const fn most_ulps(format: Format) -> u32 {
    match format {
        Format::Half => 1 << 5,
        Format::Single => 1 << 14,
        Format::Double => 1 << 28,
    }
}

pub fn any(format: Format) -> Datum {
    Datum::any(format.ty())
}

/// A computed float. Of a NaN, only that it is one is promised.
#[inline]
pub fn computed(format: Format, bits: u64) -> Datum {
    let nan = format.quiet_nan();
    if format.is_nan(bits) { Datum::partly(nan, format.ty().mask() & !nan) } else { Datum::exact(bits) }
}

/// A float that may be `ulps` ULPs further off. A range that takes in a denormal or infinity says nothing.
pub fn loosen(format: Format, value: Datum, ulps: u32) -> Datum {
    loosen_above(format, value, ulps, format.least_normal())
}

/// As [`loosen`], for a range that may reach down to the magnitude `least`.
pub fn loosen_above(format: Format, value: Datum, ulps: u32, least: u64) -> Datum {
    if ulps == 0 || value.is_nan(format) {
        return value;
    }
    let (magnitude, ulps) = (format.magnitude(value.bits), value.ulps.saturating_add(ulps));
    let is_usable = value.unknown == 0
        && ulps <= most_ulps(format)
        && (least + u64::from(ulps)..format.infinity() - u64::from(ulps)).contains(&magnitude);
    if is_usable { Datum { ulps, ..value } } else { any(format) }
}

/// A float that may be either operand or anything between them.
pub fn span(format: Format, a: Datum, b: Datum) -> Datum {
    if a == b {
        a
    } else if [a, b].iter().all(|zero| format.magnitude(zero.bits | zero.unknown) == 0) {
        a.or(b)
    } else if a.unknown | b.unknown != 0 || (a.bits ^ b.bits) & format.sign_bit() != 0 {
        any(format)
    } else {
        let reach = u32::try_from(a.bits.abs_diff(b.bits) + u64::from(b.ulps)).unwrap_or(u32::MAX);
        loosen(format, a, reach.saturating_sub(a.ulps))
    }
}

/// The floats of the least and the greatest magnitude within a tolerance.
pub fn ends(Datum { bits, ulps, .. }: Datum) -> [u64; 2] {
    [bits - u64::from(ulps), bits + u64::from(ulps)]
}

/// The low dword of a double with its tolerance, if that would hold for an f32 too. The math libraries take a double
/// apart to set its sign.
pub fn low_dword(double: Datum) -> Option<Datum> {
    let low = loosen(Format::Single, Datum::exact(double.bits & 0xffff_ffff), double.ulps);
    (low.ulps > 0).then_some(low)
}

/// The double that has such a low dword.
pub fn of_dwords(low: Datum, high: Datum) -> Option<Datum> {
    let double = loosen(Format::Double, Datum::exact(high.known()? << 32 | low.bits), low.ulps);
    (double.ulps > 0).then_some(double)
}

/// The values that stand for an operand; none if too much about it is undefined.
fn bounds(float: Float, operand: Datum) -> SmallVec<[u64; 4]> {
    let (format, Datum { bits, unknown, ulps, .. }) = (float.format, operand);
    let sign = unknown & format.sign_bit();
    let least = bits & !unknown;
    match unknown & !sign {
        _ if ulps > 0 => [bits].into_iter().chain(ends(operand)).collect(),
        _ if unknown == 0 => smallvec![bits],
        // The machine does not look for a NaN in one dword of a double whose other is undefined.
        _ if format == Format::Double && unknown == u64::from(u32::MAX) => SmallVec::new(),
        _ if operand.is_nan(format) => smallvec![format.quiet_nan()],
        0 => smallvec![least, least | sign],
        // A denormal that may have been flushed.
        rest if float.flushes_any() && (bits | rest) & format.infinity() == 0 => {
            smallvec![least, least | rest, least | sign, least | unknown]
        }
        _ => SmallVec::new(),
    }
}

/// `operation` of floats, which is monotonic in each and gives a value of type `result`.
#[inline]
pub fn apply<const N: usize>(
    float: Float,
    operands: [Datum; N],
    result: Type,
    operation: impl Fn([u64; N]) -> Datum,
) -> Datum {
    if operands.iter().all(|operand| operand.is_exact()) {
        return operation(operands.map(|operand| operand.bits));
    }
    apply_to_bounds(float, operands, result, &operation)
}

fn apply_to_bounds<const N: usize>(
    float: Float,
    operands: [Datum; N],
    result: Type,
    operation: &dyn Fn([u64; N]) -> Datum,
) -> Datum {
    let choices = operands.map(|operand| bounds(float, operand));
    let outcomes = (0..choices.iter().map(SmallVec::len).product()).map(|mut number: usize| {
        operation(choices.each_ref().map(|choice| {
            let chosen = choice[number % choice.len()];
            number /= choice.len();
            chosen
        }))
    });
    let is_range = operands.iter().any(|operand| operand.ulps > 0);
    let merge = |a: Datum, b: Datum| match result {
        _ if !is_range || a == b => a.or(b),
        Type::F16 => span(Format::Half, a, b),
        Type::F32 => span(Format::Single, a, b),
        Type::F64 => span(Format::Double, a, b),
        _ => Datum::any(result),
    };
    outcomes.reduce(merge).unwrap_or(Datum::any(result))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SINGLE: Float = Float::new(Format::Single);

    fn sum(a: Datum, b: f32) -> Datum {
        apply(SINGLE, [a, b.to_bits().into()], Type::F32, |[a, b]| computed(Format::Single, SINGLE.add(a, b)))
    }

    #[test]
    fn cancellation_widens_a_tolerance_until_it_says_nothing() {
        let near = loosen(Format::Single, 1.5f32.to_bits().into(), 1);
        assert_eq!(sum(near, -1.125).ulps, 4);
        assert_eq!(sum(near, -1.5), Datum::any(Type::F32));
    }

    #[test]
    fn the_sign_of_a_zero_vanishes_in_a_sum() {
        let zero = Datum::ZERO.or(0x8000_0000.into());
        assert_eq!(sum(zero, 2.0), 2f32.to_bits().into());
    }
}
