//! Arrays, atomics, and the ids and arguments that lead to memory.

use amdgcn_lower::Compiler;
use amdgcn_lower::run::{self, Device, Kernel};
use amdgcn_lower::shader::Type::*;
use amdgcn_lower::shader::{Argument, AtomicOp, Builder, Builtin, Memory, Stage};

use super::{compile, per_lane};
use crate::{target, targets};

#[test]
fn no_offset_leaves_its_array() {
    let offsets = [0, 4, 6, 20, 396, 400, 1 << 20, u64::from(u32::MAX)];
    for target in targets() {
        let found = per_lane(&target, &offsets, |b, offset| {
            let (offset, zero) = (b.convert(offset, U32), b.u32(0));
            let arrays = [b.lds(400), b.private(400), b.private(24), b.lds(24)];
            for (array, words) in arrays.into_iter().zip([100, 100, 6, 6]) {
                b.for_range(zero, words, 1, |b, index| {
                    let offset = b.mul(index, 4);
                    b.write(array, offset, index);
                });
            }
            arrays.map(|array| b.read(U32, array, offset)).into()
        });
        assert_eq!(
            found,
            offsets.map(|offset| [99, 99, 5, 5].map(|last| last.min(offset / 4))),
            "{}",
            target.chip()
        );
    }
}

#[test]
fn an_offset_that_is_known_to_fit_is_not_clamped() {
    let clamps = |bytes| {
        let mut b = Builder::new("main", Stage::Compute([10, 1, 1]), &target("gfx1030"));
        let (array, lane) = (b.lds(bytes), b.builtin(Builtin::LocalId(0)));
        let offset = b.mul_add(lane, 12, 8);
        b.atomic(AtomicOp::Add, array, offset, lane);
        Compiler::default().compile(&b.finish(&[]).unwrap()).unwrap().assembly().contains("v_min_u32")
    };
    assert_eq!([clamps(120), clamps(119)], [false, true]);
}

#[test]
fn atomics_combine_the_values_of_all_waves() {
    use AtomicOp::*;
    let numbers: Vec<i64> = (0..130).map(|lane| lane * 7 % 31 - 12).collect();
    let (sum, xor) = (numbers.iter().sum::<i64>(), numbers.iter().fold(0, |all, number| all ^ number));
    let cases = [
        (Add, I32, sum),
        (Sub, I64, -sum),
        (Min, I64, -12),
        (Max, U32, 0xffff_ffff),
        (Xor, I32, xor),
        (Add, F32, sum),
        (Max, F64, 18),
        (Sub, F32, -sum),
    ];
    for target in targets() {
        let found =
            per_lane(&target, &numbers.iter().map(|&number| number as u64).collect::<Vec<_>>(), |b, bits| {
                let (number, cells, zero) = (b.bitcast(bits, I64), b.lds(64), b.literal(U64, 0));
                (0..cases.len()).for_each(|cell| b.atomic_write(cells, 8 * cell, zero));
                b.barrier();
                for (cell, (op, ty, _)) in cases.into_iter().enumerate() {
                    let value = b.convert(number, ty);
                    b.atomic(op, cells, 8 * cell, value);
                }
                b.barrier();
                let total = |(cell, (_, ty, _))| {
                    let total = b.atomic_read(ty, cells, 8 * cell);
                    b.convert(total, I64)
                };
                (0u32..).zip(cases).map(total).collect()
            });
        assert_eq!(found, vec![cases.map(|(.., total)| total as u64); numbers.len()], "{}", target.chip());
    }
}

#[test]
fn one_lane_of_a_dispatch_wins_a_compare_and_swap() {
    for target in targets() {
        let mut b = Builder::new("main", Stage::Compute([96, 1, 1]), &target);
        let cells = Memory::buffer(b.user_descriptor());
        let (id, free) = (b.builtin(Builtin::GlobalId(0)), b.literal(U64, 7));
        let ticket = b.join(id, id, U64);
        let old = b.compare_swap(cells, 0, free, ticket);
        let has_won = b.eq(old, free);
        b.if_then(has_won, |b| _ = b.atomic(AtomicOp::Add, cells, 8, ticket));
        let one = b.literal(U64, 1);
        b.atomic(AtomicOp::Add, cells, 16, one);

        let mut device = Device::new(&target);
        let cells = device.buffer(&[7u64, 0, 0]).unwrap();
        device.dispatch(&compile(b, &[]), &cells.descriptor(), [3, 1, 1]).unwrap();
        let found = device.read::<u64>(&cells);
        assert!(found[0] != 7 && found[1..] == [found[0], 288], "{found:?} on {}", target.chip());
    }
}

#[test]
fn a_kernel_finds_its_arguments_and_its_place() {
    use Builtin::*;
    let (size, groups) = ([5, 3, 7], [2, 3, 2]);
    let grid = [0, 1, 2].map(|axis| size[axis] * groups[axis]);
    // ROCm starts at GFX7.
    for target in &targets()[1..] {
        let mut b = Builder::new("places", Stage::Kernel(size), target);
        let (byte, sink) =
            (b.argument("byte", Argument::Value(U8)), Memory::global(b.argument("sink", Argument::Buffer)));
        let [x, y, z] = [0, 1, 2].map(|axis| b.builtin(GlobalId(axis)));
        let row = b.mul_add(z, grid[1], y);
        let place = b.mul_add(row, grid[0], x);
        let builtins = [LocalIndex, SubgroupId, LaneId, SubgroupCount, WorkgroupCount(1)]
            .map(|builtin| b.builtin(builtin));
        for (index, value) in builtins.into_iter().chain([byte]).enumerate() {
            let offset = b.mul_add(place, 24, 4 * index);
            b.write(sink, offset, value);
        }
        let kernel =
            Kernel::new(&Compiler::default().compile(&b.finish(&[]).unwrap()).unwrap().object(), None)
                .unwrap();

        let (mut device, count) = (Device::new(target), grid.iter().product::<u32>());
        let sink = device.buffer(&vec![0u32; 6 * count as usize]).unwrap();
        device
            .launch(&kernel, &[run::Argument::Bytes(vec![201]), run::Argument::Buffer(sink)], &grid, None)
            .unwrap();
        let model = |place: u32| {
            let [x, y, z] = [place % size[0], place / grid[0] % size[1], place / grid[0] / grid[1] % size[2]];
            let (index, wave) = ((z * size[1] + y) * size[0] + x, target.wave_size());
            [index, index / wave, index % wave, 105u32.div_ceil(wave), groups[1], 201]
        };
        assert_eq!(
            device.read::<u32>(&sink),
            (0..count).flat_map(model).collect::<Vec<_>>(),
            "{}",
            target.chip()
        );
    }
}
