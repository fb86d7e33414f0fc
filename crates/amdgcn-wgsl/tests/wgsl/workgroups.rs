//! Workgroup memory, barriers, atomics and subgroups.

use amdgcn_lower::Target;

use crate::harness::{CHIPS, check, run};

#[test]
fn workgroup_memory_starts_as_zeros() {
    // Less than a round, unrolled rounds with a rest, a loop of dwords, and a loop of four dwords.
    for count in [3, 250, 1001, 4004] {
        let source = format!(
            "var<workgroup> numbers: array<u32, {count}>;
            @compute @workgroup_size(10, 10) fn main(@builtin(local_invocation_index) lane: u32) {{
                for (var at = lane; at < {count}; at += 100) {{ output[at] = numbers[at] + 1; }}
            }}"
        );
        check(&source, &[1], &vec![1; count]);
    }
}

#[test]
fn waves_meet_at_barriers() {
    let source = "
        var<workgroup> numbers: array<u32, 256>;
        var<workgroup> chosen: vec2u;
        @compute @workgroup_size(256) fn main(@builtin(local_invocation_index) lane: u32) {
            numbers[lane] = lane;
            for (var span = 128u; span > 0; span /= 2) {
                workgroupBarrier();
                if lane < span { numbers[lane] += numbers[lane + span]; }
            }
            if lane == 0 { chosen = vec2(numbers[0], 1); }
            let sum = workgroupUniformLoad(&chosen);
            output[lane] = sum.x + lane;
            storageBarrier();
            let other = output[255 - lane];
            storageBarrier();
            output[lane] = other + sum.y;
        }";
    check(source, &[0], &Vec::from_iter((0..256).map(|lane| 255 * 128 + 256 - lane)));
}

#[test]
fn atomics_in_buffers_and_workgroup_memory() {
    for (declaration, start) in [("@group(0) @binding(2) var<storage, read_write>", 1), ("var<workgroup>", 0)]
    {
        let source = format!(
            "struct Cells {{ unsigned: array<atomic<u32>, 7>, signed: array<atomic<i32>, 2> }}
            {declaration} cells: Cells;
            @compute @workgroup_size(100) fn main(@builtin(local_invocation_index) lane: u32) {{
                if lane == 0 {{ atomicStore(&cells.unsigned[2], 0xffffu); }}
                storageBarrier();
                workgroupBarrier();
                atomicAdd(&cells.unsigned[0], lane);
                atomicSub(&cells.unsigned[1], 1u);
                atomicAnd(&cells.unsigned[2], ~(lane & 6));
                atomicOr(&cells.unsigned[3], lane << 4);
                atomicXor(&cells.unsigned[4], u32(lane < 3) << 8);
                atomicMax(&cells.unsigned[5], lane - 50);
                atomicMin(&cells.signed[0], i32(lane) - 50);
                if atomicCompareExchangeWeak(&cells.unsigned[6], {start}u, 5u).exchanged {{
                    output[9] += u32(atomicExchange(&cells.signed[1], -7));
                }}
                storageBarrier();
                workgroupBarrier();
                if lane < 7 {{ output[lane] = atomicLoad(&cells.unsigned[lane]); }}
                if lane < 2 {{ output[7 + lane] = u32(atomicLoad(&cells.signed[lane])); }}
            }}"
        );
        let signed = |value: i32| value.cast_unsigned();
        let expected = [
            4950 + start,
            signed(-100) + start,
            0xfff9,
            0x7f0 + start,
            256 + start,
            u32::MAX,
            5,
            signed(-50),
            signed(-7),
            start,
        ];
        check(&source, &[start; 9], &expected);
    }
}

#[test]
fn subgroup_functions() {
    /// From the lane, the subgroup's size, and each lane's `x`. Every third lane is inactive.
    type Model = fn(usize, usize, &dyn Fn(usize) -> u32) -> u32;
    fn active(end: usize) -> impl Iterator<Item = usize> {
        (0..end).filter(|lane| lane % 3 != 0)
    }
    #[rustfmt::skip]
    let divergent: &[(&str, Model)] = &[
        ("subgroupAdd(x)", |_, size, x| active(size).map(x).sum()),
        ("subgroupMul(x | 1)", |_, size, x| active(size).fold(1, |all, lane| all.wrapping_mul(x(lane) | 1))),
        ("u32(subgroupMin(f32(x)))", |_, size, x| active(size).map(x).min().unwrap()),
        ("u32(-subgroupMax(vec2(-i32(x))).y)", |_, size, x| active(size).map(x).min().unwrap()),
        ("subgroupAnd(x | 6) + subgroupOr(x)", |_, size, x| 6 + active(size).fold(0, |all, lane| all | x(lane))),
        ("subgroupXor(x)", |_, size, x| active(size).fold(0, |all, lane| all ^ x(lane))),
        ("subgroupInclusiveAdd(x)", |lane, _, x| active(lane + 1).map(x).sum()),
        ("subgroupExclusiveAdd(x)", |lane, _, x| active(lane).map(x).sum()),
        ("subgroupInclusiveMul(3u) - subgroupExclusiveMul(3u)", |lane, _, _| 3u32.wrapping_pow(active(lane).count() as u32).wrapping_mul(2)),
        ("u32(subgroupAll(lane % 3 != 0)) + 2 * u32(subgroupAny(lane == 3))", |_, _, _| 1),
        ("subgroupBallot(lane < 8).x + countOneBits(subgroupBallot().y)", |_, size, _| 0b1011_0110 + if size == 64 { 21 } else { 0 }),
        ("u32(subgroupElect())", |lane, _, _| u32::from(lane == 1)),
        ("subgroupBroadcastFirst(x) + subgroupBroadcast(x, 20u)", |_, _, x| x(1) + x(20)),
    ];
    #[rustfmt::skip]
    let uniform: &[(&str, Model)] = &[
        ("subgroupShuffle(x, size - 1 - lane)", |lane, size, x| x(size - 1 - lane)),
        ("subgroupShuffleXor(x, 17u)", |lane, _, x| x(lane ^ 17)),
        ("select(0, subgroupShuffleUp(x, 3u), lane >= 3)", |lane, _, x| lane.checked_sub(3).map_or(0, x)),
        ("select(0, subgroupShuffleDown(x, 3u), lane + 3 < size)", |lane, size, x| if lane + 3 < size { x(lane + 3) } else { 0 }),
        ("quadBroadcast(x, 2u)", |lane, _, x| x(lane & !3 | 2)),
        ("quadSwapX(x) + 2 * quadSwapY(x) + 4 * quadSwapDiagonal(x)", |lane, _, x| x(lane ^ 1) + 2 * x(lane ^ 2) + 4 * x(lane ^ 3)),
    ];
    let input = Vec::from_iter((0..64).map(|lane| (lane * 37 + 11) % 101));
    let cases = divergent.iter().map(|case| (case, 3)).chain(uniform.iter().map(|case| (case, 0)));
    for (((expression, model), every), chip) in cases.flat_map(|case| CHIPS.map(|chip| (case, chip))) {
        let size = Target::new(chip).unwrap().wave_size() as usize;
        let condition = if every == 0 { "true" } else { "lane % 3 != 0" };
        let source = format!(
            "@compute @workgroup_size({size})
            fn main(@builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) size: u32) {{
                let x = input[lane];
                if {condition} {{ output[lane] = {expression}; }}
            }}"
        );
        let value =
            |lane| if every != 0 && lane % every == 0 { 0 } else { model(lane, size, &|lane| input[lane]) };
        assert_eq!(
            run(chip, &source, &input, size),
            Vec::from_iter((0..size).map(value)),
            "{expression} on {chip}"
        );
    }
}

#[test]
fn subgroups_divide_the_workgroup() {
    let source = "
        @compute @workgroup_size(100)
        fn main(@builtin(local_invocation_index) at: u32, @builtin(subgroup_id) id: u32, @builtin(num_subgroups) count: u32) {
            output[at] = 10 * count + id;
        }";
    for chip in CHIPS {
        let size = Target::new(chip).unwrap().wave_size();
        assert_eq!(
            run(chip, source, &[0], 100),
            Vec::from_iter((0..100).map(|at| 10 * 100u32.div_ceil(size) + at / size))
        );
    }
}
