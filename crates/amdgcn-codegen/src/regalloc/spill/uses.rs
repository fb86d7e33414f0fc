//! Where each value is read, and what keeping it in memory would cost.

use amdgcn_isa::{self as isa, Mods, Opcode};

use crate::buckets::Buckets;
use crate::cfg::find_root;
use crate::mir::{File, Function, Inst, Op, Operand, Value};
use crate::regalloc::liveness::{Demand, Liveness, Position};

/// How much more an access costs for each loop around it, as a power of two.
const LOOP_WEIGHT: u32 = 3;

pub struct Uses {
    /// By value, sorted. Without the uses by phis.
    reads: Buckets<Position>,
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

/// A phi follows its operand into memory, so a value costs as much as all that phis connect it to.
fn spread_over_phis(function: &Function, file: File, costs: &mut [u64]) {
    let mut webs: Vec<u32> = (0..costs.len() as u32).collect();
    for phi in function.blocks.iter().flat_map(|block| &block.phis) {
        let Some(def) = phi.value_in(file) else { continue };
        let operands = phi.incoming.iter().flat_map(|(_, operand)| function.values.of(operand));
        for operand in operands.filter(|operand| !operand.is_placeholder()) {
            let [a, b] = [def, *operand].map(|value| find_root(&mut webs, value.index() as u32) as usize);
            if a != b {
                webs[b] = a as u32;
                costs[a] += costs[b];
            }
        }
    }
    for index in 0..costs.len() {
        costs[index] = costs[find_root(&mut webs, index as u32) as usize];
    }
}

impl Uses {
    pub fn new(function: &Function, file: File, liveness: &Liveness) -> Self {
        let (values, depths) = (&function.values, loop_depths(function));
        let count = values.count(file);
        let (mut reads, mut costs, mut constants) = (Vec::new(), vec![0u64; count], vec![None; count]);
        let weight = |block: usize| 1u64 << (LOOP_WEIGHT * depths[block].min(8));
        for (id, block) in function.blocks.iter().enumerate() {
            for (inst, position) in block.insts.iter().zip(liveness.block_start(id) + 1..) {
                if liveness.demands[position as usize] == Demand::Nothing {
                    continue;
                }
                values.in_file(&inst.srcs, file).for_each(|value| {
                    reads.push((value.index() as u32, position));
                    costs[value.index()] += weight(id);
                });
                values.in_file(&inst.defs, file).for_each(|value| {
                    constants[value.index()] = constant_of(inst);
                    costs[value.index()] += weight(id);
                });
            }
        }
        spread_over_phis(function, file, &mut costs);
        Self { reads: Buckets::new(count, &reads), costs, constants }
    }

    /// The first read after `position`.
    pub fn next(&self, value: Value, position: Position) -> Option<Position> {
        let own = &self.reads[value.index()];
        own.get(own.partition_point(|&read| read <= position)).copied()
    }

    pub fn constant(&self, value: Value) -> Option<u32> {
        self.constants[value.index()]
    }

    /// How good it is to free the value's register at `position`: for long, and at little cost.
    pub fn merit(&self, value: Value, position: Position, liveness: &Liveness) -> u64 {
        let span = liveness.span(value);
        let idle = self.next(value, position).unwrap_or(span.end).saturating_sub(position);
        let cost = self.costs[value.index()].max(1) * if self.constant(value).is_some() { 1 } else { 8 };
        (u64::from(idle.saturating_add(1)).isqrt() << 40) / cost
    }
}
