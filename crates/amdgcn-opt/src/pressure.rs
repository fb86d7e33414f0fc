//! An estimate of the register pressure, for the passes that lengthen or shorten live ranges.
//!
//! A value counts as live over one interval of the wave's order of blocks, as in linear-scan allocation (Poletto
//! and Sarkar, 1999).

use amdgcn_ir::analysis::{CfgInfo, Uniformity};
use amdgcn_ir::{Block, ConvertOp, EntityMap, Function, Inst, Op, Type, Value, ValueDef};
use amdgcn_isa::Target;

/// A number of registers of each file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Registers {
    pub scalar: i32,
    pub vector: i32,
}

impl Registers {
    pub fn max(self, other: Self) -> Self {
        Self { scalar: self.scalar.max(other.scalar), vector: self.vector.max(other.vector) }
    }
}

impl std::ops::AddAssign for Registers {
    fn add_assign(&mut self, other: Self) {
        *self = Self { scalar: self.scalar + other.scalar, vector: self.vector + other.vector };
    }
}

impl std::ops::SubAssign for Registers {
    fn sub_assign(&mut self, other: Self) {
        *self = Self { scalar: self.scalar - other.scalar, vector: self.vector - other.vector };
    }
}

/// The registers that each value is likely to take.
pub(crate) fn sizes(
    function: &Function,
    uniformity: &Uniformity,
    target: Target,
) -> EntityMap<Value, Registers> {
    let size = |value, is_vector| match function.ty(value) {
        Type::I1 => Registers { scalar: target.mask_dwords().into(), vector: 0 },
        ty if is_vector => Registers { scalar: 0, vector: ty.bytes().div_ceil(4) as i32 },
        ty => Registers { scalar: ty.bytes().div_ceil(4) as i32, vector: 0 },
    };
    let mut sizes = EntityMap::filled(function.value_count(), Registers::default());
    for &value in function.params.iter().flat_map(|param| &param.values) {
        sizes[value] = size(value, uniformity.is_divergent(value));
    }
    for block in function.blocks() {
        for inst in function.phis_and_insts(block) {
            let is_vector = needs_vector_unit(function, inst, target)
                || function.operands(inst).iter().any(|&operand| sizes[operand].vector > 0);
            for result in function.results(inst) {
                sizes[result] = size(result, is_vector || uniformity.is_divergent(result));
            }
        }
    }
    sizes
}

fn needs_vector_unit(function: &Function, inst: Inst, target: Target) -> bool {
    match function.op(inst) {
        Op::Load(access) => !access.is_invariant(),
        Op::BufferLoad(_) | Op::Image(_) => true,
        Op::ScalarBufferLoad { .. } | Op::Select | Op::PACK | Op::Convert(ConvertOp::Bitcast) => false,
        _ => {
            let mut values = function.results(inst).chain(function.operands(inst).iter().copied());
            !target.has_salu_float() && values.any(|value| function.ty(value).is_float())
        }
    }
}

/// The most registers that are live at once in each block.
pub(crate) fn peaks(
    function: &Function,
    cfg: &CfgInfo,
    sizes: &EntityMap<Value, Registers>,
) -> EntityMap<Block, Registers> {
    // A block has a point for its phis, one for each instruction, and one for its end.
    let (mut points, mut count) = (EntityMap::filled(function.block_count(), 0..0), 0);
    for &block in cfg.order() {
        points[block] = count..count + function.insts(block).len() + 2;
        count = points[block].end;
    }
    let mut intervals = EntityMap::filled(function.value_count(), 0..0);
    let mut read = |value, block, point| {
        let home = match function.def(value) {
            ValueDef::Inst(def) => function.block_of(def),
            _ => Function::ENTRY,
        };
        let outermost = cfg.loops_around(block).take_while(|&header| !cfg.loop_contains(header, home)).last();
        let last_block = outermost.and_then(|header| cfg.loop_blocks(header).last());
        let end: &mut usize = &mut intervals[value].end;
        *end = (*end).max(last_block.map_or(point, |&last| points[last].end - 1));
    };
    for &block in cfg.order() {
        for &phi in function.phis(block) {
            for (&pred, &input) in function.preds(block).iter().zip(function.operands(phi)) {
                read(input, pred, points[pred].end - 1);
            }
        }
        let users = function.insts(block).iter().map(|&inst| function.operands(inst));
        for (operands, point) in
            users.chain([function.terminator(block).operands()]).zip(points[block].start + 1..)
        {
            operands.iter().for_each(|&operand| read(operand, block, point));
        }
    }
    for &block in cfg.order() {
        let phis = function.phis(block).iter().map(|phi| (phi, points[block].start));
        for (&inst, point) in phis.chain(function.insts(block).iter().zip(points[block].start + 1..)) {
            function.results(inst).for_each(|result| intervals[result].start = point);
        }
    }
    let mut changes = vec![Registers::default(); count];
    for (value, interval) in intervals.iter().filter(|(_, interval)| interval.start < interval.end) {
        changes[interval.start] += sizes[value];
        changes[interval.end] -= sizes[value];
    }
    let (mut peaks, mut live) =
        (EntityMap::filled(function.block_count(), Registers::default()), Registers::default());
    for &block in cfg.order() {
        for &change in &changes[points[block].clone()] {
            live += change;
            peaks[block] = live.max(peaks[block]);
        }
    }
    peaks
}
