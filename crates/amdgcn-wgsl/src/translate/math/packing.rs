//! The functions that pack a vector into a dword, or take one that is packed.

use amdgcn_lower::shader::Type;
use naga::MathFunction::{self, *};

use crate::translate::data::Data;
use crate::translate::emitter::Num;
use crate::translate::operator::bitcast;

pub fn call<'a>(function: MathFunction, arguments: &[Data<'a>]) -> Option<Data<'a>> {
    Some(match (function, arguments) {
        (Pack4x8snorm, [x]) => pack(&x.map(|x| quantize(x.clamp(-1, 1), 127))),
        (Pack4x8unorm, [x]) => pack(&x.map(|x| quantize(x.saturate(), 255))),
        (Pack2x16snorm, [x]) => pack(&x.map(|x| quantize(x.clamp(-1, 1), 32767))),
        (Pack2x16unorm, [x]) => pack(&x.map(|x| quantize(x.saturate(), 65535))),
        (Pack2x16float, [x]) => bitcast(&x.map(|x| x.convert(Type::F16)), Type::U32),
        (Pack4xI8 | Pack4xU8, [x]) => pack(x),
        (Pack4xI8Clamp, [x]) => pack(&x.map(|x| x.clamp(-128, 127))),
        (Pack4xU8Clamp, [x]) => pack(&x.map(|x| x.min(255))),
        (Unpack4x8snorm, [x]) => unpack(x, Type::I32, 8).map(|x| (x.convert(Type::F32) / 127).max(-1)),
        (Unpack4x8unorm, [x]) => unpack(x, Type::U32, 8).map(|x| x.convert(Type::F32) / 255),
        (Unpack2x16snorm, [x]) => unpack(x, Type::I32, 16).map(|x| (x.convert(Type::F32) / 32767).max(-1)),
        (Unpack2x16unorm, [x]) => unpack(x, Type::U32, 16).map(|x| x.convert(Type::F32) / 65535),
        (Unpack2x16float, [x]) => bitcast(x, Type::F16).map(|x| x.convert(Type::F32)),
        (Unpack4xI8, [x]) => unpack(x, Type::I32, 8),
        (Unpack4xU8, [x]) => unpack(x, Type::U32, 8),
        (Dot4I8Packed, [a, b]) => dot(a, b, Type::I32),
        (Dot4U8Packed, [a, b]) => dot(a, b, Type::U32),
        _ => return None,
    })
}

fn quantize(x: Num<'_>, steps: u32) -> Num<'_> {
    (x * steps + 0.5).floor().convert(Type::I32)
}

/// The low bits of each integer, with the first lowest.
fn pack<'a>(vector: &Data<'a>) -> Data<'a> {
    let parts = vector.scalars();
    let bits = 32 / parts.len();
    let field =
        |(at, part): (usize, Num<'a>)| (part.bitcast(Type::U32) & (u32::MAX >> (32 - bits))) << (at * bits);
    Data::of(parts.into_iter().enumerate().map(field)).reduce(|all, field| all | field)
}

fn unpack<'a>(dword: &Data<'a>, ty: Type, bits: u32) -> Data<'a> {
    let dword = dword.scalar().bitcast(ty);
    Data::of((0..32 / bits).map(|at| dword.e.num(|b| b.extract_bits(dword.value, at * bits, bits))))
}

fn dot<'a>(x: &Data<'a>, y: &Data<'a>, ty: Type) -> Data<'a> {
    let [x, y] = [x, y].map(|packed| packed.scalar().bitcast(ty));
    let zero = x.like(0);
    x.e.num(|b| b.dot4(x.value, y.value, zero.value)).into()
}
