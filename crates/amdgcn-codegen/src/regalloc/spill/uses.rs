//! Where each value is read, and what keeping it in memory would cost.

use amdgcn_isa::{self as isa, Mods, Opcode};

use crate::mir::{File, Function, Inst, Op, Operand, Value};
use crate::regalloc::liveness::{Liveness, Position};

/// How much more an access costs for each loop around it, as a power of two.
const LOOP_WEIGHT: u32 = 3;

pub struct Uses {
    /// Sorted. Without the uses by phis.
    reads: Vec<(Value, Position)>,
    /// By value: where its reads start.
    starts: Vec<usize>,
    costs: Vec<u64>,
    constants: Vec<Option<u32>>,
}

fn constant_of(inst: &Inst) -> Option<u32> {
    match (inst.op, &inst.srcs[..], inst.mods) {
        (
            Op::Machine(Opcode::SMovB32 | Opcode::VMovB32),
            &[Operand::Fixed(isa::Operand::Const(bits))],
            Mods::None,
        ) => Some(bits),
        _ => None,
    }
}

/// How many loops are around each block.
fn loop_depths(function: &Function) -> Vec<u32> {
    let mut depths = vec![0; function.blocks.len()];
    for (latch, block) in function.blocks.iter().enumerate() {
        for &header in block.succs.iter().filter(|&&succ| succ as usize <= latch) {
            depths[header as usize..=latch].iter_mut().for_each(|depth| *depth += 1);
        }
    }
    depths
}

impl Uses {
    pub fn new(function: &Function, file: File, liveness: &Liveness) -> Self {
        let (values, depths) = (&function.values, loop_depths(function));
        let count = values.count(file);
        let (mut reads, mut costs, mut constants) = (Vec::new(), vec![0u64; count], vec![None; count]);
        let weight = |block: usize| 1u64 << (LOOP_WEIGHT * depths[block].min(8));
        for (id, block) in function.blocks.iter().enumerate() {
            for phi in &block.phis {
                for (pred, operand) in &phi.incoming {
                    let copied = [phi.def, *operand];
                    values
                        .in_file(&copied, file)
                        .for_each(|value| costs[value.index()] += 2 * weight(*pred as usize));
                }
            }
            for (inst, position) in block.insts.iter().zip(liveness.block_start(id) + 1..) {
                for value in values.in_file(&inst.srcs, file) {
                    reads.push((value, position));
                    costs[value.index()] += weight(id);
                }
                for value in values.in_file(&inst.defs, file) {
                    constants[value.index()] = constant_of(inst);
                    costs[value.index()] += weight(id);
                }
            }
        }
        reads.sort_unstable();
        let starts =
            (0..=count).map(|index| reads.partition_point(|(value, _)| value.index() < index)).collect();
        Self { reads, starts, costs, constants }
    }

    /// The first read after `position`.
    pub fn next(&self, value: Value, position: Position) -> Option<Position> {
        let own = &self.reads[self.starts[value.index()]..self.starts[value.index() + 1]];
        own.get(own.partition_point(|&(_, read)| read <= position)).map(|&(_, read)| read)
    }

    pub fn constant(&self, value: Value) -> Option<u32> {
        self.constants[value.index()]
    }

    /// How good it is to free the value's register at `position`: for long, and at little cost.
    pub fn merit(&self, value: Value, position: Position, liveness: &Liveness) -> u64 {
        let span = liveness.span(value);
        let idle = self.next(value, position).unwrap_or(span.end).saturating_sub(position);
        let cost = self.costs[value.index()].max(1) * if self.constant(value).is_some() { 1 } else { 8 };
        (u64::from(idle + 1) << 24) / cost
    }
}
