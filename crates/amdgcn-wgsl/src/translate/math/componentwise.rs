//! The functions that take each component by itself, and need no approximation.

use std::f64::consts::PI;

use amdgcn_lower::shader::{Type, UnaryOp};
use naga::MathFunction::{self, *};

use crate::translate::data::Data;
use crate::translate::emitter::Num;

pub fn call<'a>(function: MathFunction, arguments: &[Data<'a>]) -> Option<Data<'a>> {
    let e = arguments[0].scalar().e;
    Some(match (function, arguments) {
        (_, [x]) if let Some(op) = instruction(function) => x.map(|x| x.unary(op)),
        (Radians, [x]) => x.map(|x| x * (PI / 180.0)),
        (Degrees, [x]) => x.map(|x| x * (180.0 / PI)),
        (Sign, [x]) => x.map(sign),
        (QuantizeToF16, [x]) => x.map(|x| x.convert(Type::F16).convert(Type::F32)),
        (Modf, [x]) => Data::list([x.map(|x| x - x.trunc()), x.map(Num::trunc)]),
        (Frexp, [x]) => Data::list([x.map(|x| x.unary(UnaryOp::Mantissa)), x.map(exponent)]),
        (FirstLeadingBit, [x]) => x.map(first_leading_bit),
        (FirstTrailingBit, [x]) => x.map(|x| x.eq(0).select(all_ones(x), x.unary(UnaryOp::TrailingZeros))),
        (Min, [a, b]) => Data::zip([a, b], |[a, b]| a.min(b)),
        (Max, [a, b]) => Data::zip([a, b], |[a, b]| a.max(b)),
        (Step, [edge, x]) => Data::zip([edge, x], |[edge, x]| edge.le(x).select(x.like(1), x.like(0))),
        (Ldexp, [x, by]) => Data::zip([x, by], |[x, by]| e.num(|b| b.ldexp(x.value, by))),
        (Clamp, [x, low, high]) => Data::zip([x, low, high], |[x, low, high]| x.clamp(low, high)),
        (Fma, [a, b, c]) => Data::zip([a, b, c], |[a, b, c]| a * b + c),
        // Two multiply-adds, which give `a` and `b` exactly at the ends.
        (Mix, [a, b, t]) => Data::zip([a, b, t], |[a, b, t]| b * t + (a - a * t)),
        (SmoothStep, [low, high, x]) => Data::zip([low, high, x], |[low, high, x]| {
            let t = ((x - low) / (high - low)).saturate();
            t * t * (3.0 - t * 2.0)
        }),
        (ExtractBits, [x, offset, count]) => Data::zip([x, offset, count], |[x, offset, count]| {
            e.num(|b| b.extract_bits(x.value, offset, count))
        }),
        (InsertBits, [x, bits, offset, count]) => {
            Data::zip([x, bits, offset, count], |[x, bits, offset, count]| {
                e.num(|b| b.insert_bits(x.value, bits.value, offset, count))
            })
        }
        _ => return None,
    })
}

fn instruction(function: MathFunction) -> Option<UnaryOp> {
    Some(match function {
        Abs => UnaryOp::Abs,
        Saturate => UnaryOp::Saturate,
        Floor => UnaryOp::Floor,
        Ceil => UnaryOp::Ceil,
        Trunc => UnaryOp::Trunc,
        Round => UnaryOp::Round,
        Fract => UnaryOp::Fract,
        Sqrt => UnaryOp::Sqrt,
        InverseSqrt => UnaryOp::InverseSqrt,
        Exp2 => UnaryOp::Exp2,
        Log2 => UnaryOp::Log2,
        Sin => UnaryOp::Sin,
        Cos => UnaryOp::Cos,
        CountOneBits => UnaryOp::CountOnes,
        CountLeadingZeros => UnaryOp::LeadingZeros,
        CountTrailingZeros => UnaryOp::TrailingZeros,
        ReverseBits => UnaryOp::ReverseBits,
        _ => return None,
    })
}

fn sign(x: Num<'_>) -> Num<'_> {
    if x.is_float() { x.gt(0).select(x.like(1), x.lt(0).select(x.like(-1), x)) } else { x.clamp(-1, 1) }
}

/// naga makes it as wide as the float.
fn exponent(x: Num<'_>) -> Num<'_> {
    let ty = match x.ty() {
        Type::F16 => Type::I16,
        Type::F64 => Type::I64,
        _ => Type::I32,
    };
    x.e.num(|b| b.exponent(x.value)).convert(ty)
}

/// The highest bit that differs from the sign, or all ones if there is none.
fn first_leading_bit(x: Num<'_>) -> Num<'_> {
    let last = x.like(x.ty().bits() - 1);
    let x = if x.is_signed() { x ^ (x >> last) } else { x };
    last - x.unary(UnaryOp::LeadingZeros)
}

fn all_ones(x: Num<'_>) -> Num<'_> {
    x.e.num(|b| b.constant(x.ty(), u64::MAX))
}
