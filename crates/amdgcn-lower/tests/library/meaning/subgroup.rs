//! Reductions, scans and moves between lanes, in waves where only some lanes take part.

use amdgcn_lower::Target;
use amdgcn_lower::shader::Type::{self, *};
use amdgcn_lower::shader::{BinaryOp, Builder, Builtin, Value};

use super::per_lane;
use crate::targets;

/// The numbers of a whole wave and a part of one.
fn numbers() -> Vec<i64> {
    (0..100).map(|lane| (lane * 37 + lane / 5) % 23 - 11).collect()
}

fn takes_part(number: i64) -> bool {
    number & 3 != 1
}

/// Runs `code` in the lanes that take part, on their numbers as `ty`. Calls `model` for each with the number of
/// each lane of its wave that takes part, and its own place there.
fn check<const N: usize>(
    target: &Target,
    ty: Type,
    code: impl FnOnce(&mut Builder, Value) -> [Value; N],
    model: impl Fn(&[Option<i64>], usize) -> [i64; N],
) {
    let (numbers, wave) = (numbers(), target.wave_size() as usize);
    let found =
        per_lane(target, &numbers.iter().map(|&number| number as u64).collect::<Vec<_>>(), |b, bits| {
            let (number, low) = (b.bitcast(bits, I64), b.and(bits, 3));
            let (x, is_in, zero) = (b.convert(number, ty), b.ne(low, 1), b.literal(I64, 0));
            b.if_else(is_in, |b| code(b, x).map(|result| b.convert(result, I64)), |_| [zero; N]).into()
        });
    for (numbers, found) in numbers.chunks(wave).zip(found.chunks(wave)) {
        let numbers: Vec<_> = numbers.iter().map(|&number| takes_part(number).then_some(number)).collect();
        for lane in (0..numbers.len()).filter(|&lane| numbers[lane].is_some()) {
            assert_eq!(
                found[lane],
                model(&numbers, lane).map(|number| number as u64),
                "{ty:?} on {}, lane {lane}",
                target.chip()
            );
        }
    }
}

#[test]
fn reductions_and_scans_combine_the_lanes_that_take_part() {
    type Model = fn(i64, i64) -> i64;
    // The conversion to `I64` makes an infinity the largest number.
    let cases: [(Type, BinaryOp, Model, i64); 8] = [
        (I32, BinaryOp::Add, |a, b| a + b, 0),
        (I64, BinaryOp::Mul, i64::wrapping_mul, 1),
        (I16, BinaryOp::Min, i64::min, i16::MAX.into()),
        (I8, BinaryOp::Max, i64::max, i8::MIN.into()),
        (I64, BinaryOp::And, |a, b| a & b, -1),
        (I32, BinaryOp::Xor, |a, b| a ^ b, 0),
        (F16, BinaryOp::Add, |a, b| a + b, 0),
        (F64, BinaryOp::Min, i64::min, i64::MAX),
    ];
    for target in targets() {
        for (ty, op, model, identity) in cases {
            let fold = |lanes: &[Option<i64>]| lanes.iter().flatten().copied().fold(identity, model);
            let cluster = |wave: &[Option<i64>], lane: usize, size: usize| {
                fold(wave.chunks(size).nth(lane / size).unwrap())
            };
            check(
                &target,
                ty,
                |b, x| {
                    [
                        b.reduce(op, x),
                        b.inclusive_scan(op, x),
                        b.exclusive_scan(op, x),
                        b.reduce_clusters(op, x, 2),
                        b.reduce_clusters(op, x, 16),
                    ]
                },
                |wave, lane| {
                    [
                        fold(wave),
                        fold(&wave[..=lane]),
                        fold(&wave[..lane]),
                        cluster(wave, lane, 2),
                        cluster(wave, lane, 16),
                    ]
                },
            );
        }
    }
}

#[test]
fn votes_count_the_lanes_that_take_part() {
    for target in targets() {
        check(
            &target,
            I32,
            |b, x| {
                let (is_negative, low) = (b.lt(x, 0), b.and(x, 3));
                let [always, never] = [b.ne(low, 1), b.eq(low, 1)];
                let [all, any] = [BinaryOp::And, BinaryOp::Or]
                    .map(|op| [always, is_negative, never].map(|it| b.reduce(op, it)));
                [b.ballot(is_negative), b.elect(), all[0], all[1], any[1], any[2]]
            },
            |wave, lane| {
                let lanes = |holds: fn(i64) -> bool| {
                    (0..wave.len())
                        .filter(|&at| wave[at].is_some_and(holds))
                        .fold(0, |mask, at| mask | 1 << at)
                };
                let (active, negative): (i64, i64) = (lanes(|_| true), lanes(|number| number < 0));
                [
                    negative,
                    (active.trailing_zeros() as usize == lane).into(),
                    1,
                    (negative == active).into(),
                    (negative != 0).into(),
                    0,
                ]
            },
        );
    }
}

#[test]
fn values_of_each_width_move_between_lanes() {
    let inputs: Vec<u64> = (0..64u64).map(|lane| (lane + 1).wrapping_mul(0x0123_4567_89ab_cdef)).collect();
    for target in targets() {
        let wave = target.wave_size() as usize;
        for ty in [U8, U32, U64] {
            let found = per_lane(&target, &inputs, |b, input| {
                let (x, lane) = (b.convert(input, ty), b.builtin(Builtin::LaneId));
                let mirrored = b.xor(lane, wave - 1);
                vec![
                    b.read_first(x),
                    b.read_lane(x, 21),
                    b.shuffle(x, mirrored),
                    b.quad_permute(x, [3, 0, 1, 2]),
                ]
            });
            let sources = |lane: usize| {
                [lane / wave * wave, lane / wave * wave + 21, lane ^ (wave - 1), lane & !3 | (lane + 3) & 3]
            };
            let expected: Vec<_> = (0..64)
                .map(|lane| sources(lane).map(|from| inputs[from] & u64::MAX >> (64 - ty.bits())))
                .collect();
            assert_eq!(found, expected, "{ty:?} on {}", target.chip());
        }
    }
}
