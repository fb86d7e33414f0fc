//! The steps that are more than one instruction.

use amdgcn_lower::shader::Type::*;
use amdgcn_lower::shader::{BinaryOp, Packing, UnaryOp};

use super::per_lane;
use crate::targets;

#[test]
fn a_float_saturates_to_every_integer() {
    let numbers = [0.0, -1.5, 127.9, 300.0, -40_000.0, 70_000.0, 5e9, -1e19, 1e19, f64::INFINITY, f64::NAN];
    let model = |x: f64| {
        let narrow = [
            x as u8 as u64,
            x as i8 as u8 as u64,
            x as u16 as u64,
            x as i16 as u16 as u64,
            x as i32 as u32 as u64,
        ];
        [&narrow[..], &[x as u64, x as i64 as u64]].concat()
    };
    for target in targets() {
        let found = per_lane(&target, &numbers.map(f64::to_bits), |b, bits| {
            let double = b.bitcast(bits, F64);
            let floats = [double, b.convert(double, F32)];
            floats.map(|x| [U8, I8, U16, I16, I32, U64, I64].map(|ty| b.convert(x, ty))).concat()
        });
        assert_eq!(
            found,
            numbers.map(|x| [model(x), model((x as f32).into())].concat()),
            "{}",
            target.chip()
        );
    }
}

#[test]
fn a_field_is_cut_at_the_end_of_its_dword() {
    const X: u32 = 0x9abc_def1;
    let edges = [0, 1, 7, 31, 32, 33, u32::MAX];
    let fields: Vec<_> = edges.into_iter().flat_map(|offset| edges.map(|count| (offset, count))).collect();
    let model = |&(offset, count): &(u32, u32)| {
        let offset = offset.min(32);
        let count = count.min(32 - offset);
        let mask = (1u64 << count) - 1;
        let field = u64::from(X) >> offset & mask;
        let sign = if field > mask >> 1 { !mask & 0xffff_ffff } else { 0 };
        vec![field, field | sign, u64::from(X) & !(mask << offset) | (0x1234_5676 & mask) << offset]
    };
    let inputs: Vec<_> =
        fields.iter().map(|&(offset, count)| u64::from(offset) | u64::from(count) << 32).collect();
    for target in targets() {
        let found = per_lane(&target, &inputs, |b, field| {
            let ([offset, count], bits) = (b.split(field, U32), b.u32(0x1234_5676));
            let [unsigned, signed] = [U32, I32].map(|ty| b.literal(ty, X));
            vec![
                b.extract_bits(unsigned, offset, count),
                b.extract_bits(signed, offset, count),
                b.insert_bits(unsigned, bits, offset, count),
            ]
        });
        assert_eq!(found, fields.iter().map(model).collect::<Vec<_>>(), "{}", target.chip());
    }
}

#[test]
fn the_type_says_whether_packed_integers_are_signed() {
    let inputs = [0x8001_ff7f_02fe_8003, 0x0000_0005_0001_0000, 0xffff_ff00_7fff_ffff];
    let model = |input: u64| {
        let (x, y) = (input as u32, (input >> 32) as u32);
        let pairs = || x.to_le_bytes().into_iter().zip(y.to_le_bytes());
        let halves = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
        let clamp = |x: u32| (x as i32).clamp(-32768, 32767) as u16;
        [
            pairs().fold(x, |sum, (a, b)| sum.wrapping_add(u32::from(a) * u32::from(b))),
            ((u64::from(x) * u64::from(y)) >> 32) as u32,
            x.saturating_add(y),
            halves(x.min(65535) as u16, y.min(65535) as u16),
            pairs().fold(x, |sum, (a, b)| sum.wrapping_add_signed(i32::from(a as i8) * i32::from(b as i8))),
            ((i64::from(x as i32) * i64::from(y as i32)) >> 32) as u32,
            (x as i32).saturating_add(y as i32) as u32,
            halves(clamp(x), clamp(y)),
        ]
        .map(u64::from)
    };
    for target in targets() {
        let found = per_lane(&target, &inputs, |b, pair| {
            let results = [(U32, Packing::Uint16), (I32, Packing::Sint16)].map(|(ty, packing)| {
                let [x, y] = b.split(pair, ty);
                [
                    b.dot4(x, y, x),
                    b.binary(BinaryOp::MulHigh, x, y),
                    b.binary(BinaryOp::SaturatingAdd, x, y),
                    b.pack(packing, x, y),
                ]
            });
            results.concat()
        });
        assert_eq!(found, inputs.map(model), "{}", target.chip());
    }
}

#[test]
fn a_float_parts_into_mantissa_and_exponent() {
    let parts = [(0.75f64, 3), (-0.5, -7), (0.0, 0)];
    let inputs = parts.map(|(mantissa, exponent)| (mantissa * f64::from(exponent).exp2()).to_bits());
    for target in targets() {
        let found = per_lane(&target, &inputs, |b, bits| {
            let double = b.bitcast(bits, F64);
            let results = [F16, F32, F64].map(|ty| {
                let x = b.convert(double, ty);
                let (mantissa, exponent) = (b.unary(UnaryOp::Mantissa, x), b.exponent(x));
                [mantissa, exponent, b.ldexp(mantissa, exponent)].map(|result| b.convert(result, F64))
            });
            results.concat()
        });
        let expected = [0, 1, 2]
            .map(|at| [parts[at].0.to_bits(), f64::from(parts[at].1).to_bits(), inputs[at]].repeat(3));
        assert_eq!(found, expected, "{}", target.chip());
    }
}

#[test]
fn each_lane_takes_its_own_way_through_loops_and_branches() {
    let inputs: Vec<u64> = (0..40).collect();
    let model =
        |&end: &u64| vec![(1..end).step_by(3).map(|n| if n % 2 == 0 { n * n } else { n }).sum::<u64>()];
    for target in targets() {
        let found = per_lane(&target, &inputs, |b, end| {
            let (sum, start) = (b.variable(U64), b.literal(U64, 1));
            b.for_range(start, end, 3, |b, n| {
                let parity = b.and(n, 1);
                let is_even = b.eq(parity, 0);
                let ([term], so_far) = (b.if_else(is_even, |b| [b.mul(n, n)], |_| [n]), b.get(sum));
                let total = b.add(so_far, term);
                b.set(sum, total);
            });
            vec![b.get(sum)]
        });
        assert_eq!(found, inputs.iter().map(model).collect::<Vec<_>>(), "{}", target.chip());
    }
}

#[test]
fn denormals_are_flushed_unless_they_are_kept() {
    for target in targets() {
        let halved = [false, true].map(|keeps| {
            per_lane(&target, &[f32::MIN_POSITIVE.to_bits().into()], |b, bits| {
                if keeps {
                    b.keep_denormals();
                }
                let [x, _] = b.split(bits, F32);
                vec![b.mul(x, 0.5)]
            })
        });
        assert_eq!(halved, [[[0]], [[0x40_0000]]], "{}", target.chip());
    }
}
