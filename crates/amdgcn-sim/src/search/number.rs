//! Bits as real numbers, for reasoning about how large a change is.

use amdgcn_ir::Type;

use crate::interp::trace::Event;
use crate::math::Format;

/// An integer counts as signed, and a pair of halves as its first.
#[inline]
pub fn decode(ty: Type, bits: u64) -> f64 {
    match ty {
        Type::F32 => f32::from_bits(bits as u32).into(),
        Type::I32 => (bits as i32).into(),
        Type::I1 => (bits as u32 & 1).into(),
        _ => decode_any(ty, bits),
    }
}

#[cold]
fn decode_any(ty: Type, bits: u64) -> f64 {
    match Format::of(ty) {
        Some(format) => format.decode(bits),
        None => ty.sign_extend(bits) as f64,
    }
}

/// The nearest value of a type. Both halves of a pair get it.
pub fn encode(ty: Type, number: f64) -> u64 {
    match Format::of(ty) {
        Some(format) if ty == Type::F16x2 => format.encode(number) * 0x1_0001,
        Some(format) => format.encode(number),
        None => number.round() as i128 as u64 & ty.mask(),
    }
}

/// An event's value read as a type. An undefined one is a NaN.
#[inline]
pub fn of(event: &Event, ty: Type) -> f64 {
    if event.is_undefined { f64::NAN } else { decode(ty, event.bits) }
}

/// The distance from a number to the next of its type, or a little more.
#[inline]
pub fn resolution(ty: Type, number: f64) -> f64 {
    let size = if number.is_finite() { number.abs() } else { 1.0 };
    match Format::of(ty) {
        Some(Format::Half) => (size / 1024.0).max(6e-8),
        Some(Format::Double) => (size * f64::EPSILON).max(f64::MIN_POSITIVE),
        Some(Format::Single) => (size * f64::from(f32::EPSILON)).max(f32::MIN_POSITIVE.into()),
        None => 1.0,
    }
}
