//! The steps that compute on values.

use amdgcn_lower::shader::Type::{self, *};
use amdgcn_lower::shader::{BinaryOp, Builder, Packing, UnaryOp, Value};

use super::host::{FLOATS, Host, INTEGERS, NUMBERS, TYPES};

const BITS: [Type; 6] = [Bool, U32, I32, U8, I16, U64];

/// An operation from a table of operations and their types, with its first operand.
fn choose<Op: Copy + std::fmt::Debug>(
    host: &mut Host,
    b: &mut Builder,
    table: &[(&[Op], &[Type])],
) -> (Op, Value) {
    let (ops, types) = host.draw(table);
    (host.pick(ops), host.one_of(b, types))
}

pub fn unary(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    use UnaryOp::*;
    let table: [(&[UnaryOp], &[Type]); 5] = [
        (&[Neg, Abs], &NUMBERS),
        (&[Not, CountOnes, LeadingZeros, TrailingZeros, ReverseBits, SwapBytes], &INTEGERS),
        (&[Floor, Ceil, Trunc, Round, Fract, Sqrt, InverseSqrt, Saturate, Reciprocal, Mantissa], &FLOATS),
        (&[Exp2, Log2, Sin, Cos], &[F16, F32]),
        (&[DerivativeX, DerivativeY, CoarseDerivativeX, CoarseDerivativeY], &FLOATS),
    ];
    let (op, x) = choose(host, b, &table);
    vec![b.unary(op, x)]
}

pub fn binary(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    use BinaryOp::*;
    let table: [(&[BinaryOp], &[Type]); 6] = [
        (&[Add, Sub, Mul, Div, Rem, Min, Max], &NUMBERS),
        (&[Eq, Ne, Lt, Le, Gt, Ge], &NUMBERS),
        (&[And, Or, Xor, Eq, Ne], &BITS),
        (&[Shl, Shr, SaturatingAdd, SaturatingSub], &INTEGERS),
        (&[Pow, CopySign], &[F16, F32]),
        (&[MulHigh], &[U32, I32]),
    ];
    let (op, x) = choose(host, b, &table);
    let y = host.value(b, x.ty());
    vec![b.binary(op, x, y)]
}

pub fn convert(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    let widths: [&[Type]; 4] = [&[U8, I8], &[U16, I16, F16], &[U32, I32, F32], &[U64, I64, F64]];
    let width = host.below(3);
    let (narrow, wide) = (host.ty(widths[width]), host.ty(widths[width + 1]));
    match host.pick(&["convert", "convert", "bitcast", "join", "split"]) {
        "convert" => {
            let x = host.one_of(b, &TYPES);
            vec![b.convert(x, host.ty(&TYPES))]
        }
        "bitcast" => {
            let x = host.one_of(b, widths[width + 1]);
            vec![b.bitcast(x, wide)]
        }
        "join" => {
            let [low, high] = host.several(b, narrow);
            vec![b.join(low, high, wide)]
        }
        _ => {
            let x = host.value(b, wide);
            b.split(x, narrow).into()
        }
    }
}

pub fn other(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    let table: [(&[&str], &[Type]); 4] = [
        (&["select", "mul_add", "clamp", "literal"], &NUMBERS),
        (&["fma", "ldexp", "exponent"], &FLOATS),
        (&["extract_bits", "insert_bits", "dot4"], &[U32, I32]),
        (&["pack"], &[F32, U32, I32]),
    ];
    let (step, x) = choose(host, b, &table);
    let ([y, z], [offset, count]) = (host.several(b, x.ty()), host.several(b, U32));
    vec![match step {
        "select" => {
            let condition = host.value(b, Bool);
            b.select(condition, x, y)
        }
        "mul_add" => b.mul_add(x, y, host.number(100)),
        "clamp" => b.clamp(x, y, z),
        "literal" if host.errs() => b.literal(x.ty(), host.draw(&[0.5, f64::NAN, 1e300])),
        "literal" => b.literal(x.ty(), -i32::from(host.number(100))),
        "fma" => b.fma(x, y, z),
        "ldexp" => {
            let exponent = host.value(b, I32);
            b.ldexp(x, exponent)
        }
        "exponent" => b.exponent(x),
        "extract_bits" => b.extract_bits(x, offset, count),
        "insert_bits" => b.insert_bits(x, y, offset, count),
        "dot4" => b.dot4(x, y, z),
        _ if x.ty() == U32 => b.pack(Packing::Uint16, x, y),
        _ if x.ty() == I32 => b.pack(Packing::Sint16, x, y),
        _ => b.pack(host.pick(&[Packing::HalfTowardZero, Packing::Unorm16, Packing::Snorm16]), x, y),
    }]
}

pub fn subgroup(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    use BinaryOp::*;
    let (op, x) = choose(host, b, &[(&[Add, Mul, Min, Max], &NUMBERS), (&[And, Or, Xor], &BITS)]);
    let op = if host.errs() { Sub } else { op };
    let steps = [
        "ballot",
        "elect",
        "first",
        "lane",
        "shuffle",
        "quad",
        "reduce",
        "clusters",
        "inclusive",
        "exclusive",
    ];
    vec![match host.pick(&steps) {
        "ballot" => {
            let condition = host.value(b, Bool);
            b.ballot(condition)
        }
        "elect" => b.elect(),
        "first" => b.read_first(x),
        "lane" => b.read_lane(x, host.number(32)),
        "shuffle" => {
            let lane = host.value(b, U32);
            b.shuffle(x, lane)
        }
        "quad" => b.quad_permute(x, [(); 4].map(|()| host.number(4))),
        "reduce" => b.reduce(op, x),
        "clusters" => b.reduce_clusters(op, x, 1u32.checked_shl(host.number(6).into()).unwrap_or(0)),
        "inclusive" => b.inclusive_scan(op, x),
        _ => b.exclusive_scan(op, x),
    }]
}
