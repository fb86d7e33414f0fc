//! The live interval of each value, and the register pressure that the intervals imply.

use super::loops::LoopRanges;
use crate::buckets::Buckets;
use crate::mir::{BlockId, Function, Inst, Op, Operand, RegFile, Value, Values};

/// An instruction's number, counted through the blocks in order. A block's phis share the position
/// before its first instruction, and its outgoing edges the one after its last.
pub type Position = u32;

/// The positions from a value's definition to the last at which it is live. The value may be dead
/// in between, in blocks that do not lead to a use.
#[derive(Clone, Copy, Debug, Default)]
pub struct LiveInterval {
    pub start: Position,
    pub end: Position,
}

impl LiveInterval {
    /// A result may take the register of a source that the same instruction reads last.
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

/// What an instruction asks of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraints {
    Unused,
    /// Any register for each source, and for at most one result.
    AnyRegister,
    /// It has tuples, ties, early clobbers, fixed registers or several results.
    Ranges,
}

pub struct LiveIntervals {
    intervals: Vec<LiveInterval>,
    /// The position of each block's phis, and one more entry for the end.
    block_starts: Vec<Position>,
    /// By position.
    constraints: Vec<Constraints>,
    /// By block: the values of other blocks that it reads, sorted, each with its last read there.
    pub(super) exposed_reads: Buckets<(Value, Position)>,
    /// By block: the values that it passes to the phis of its successors, sorted.
    pub(super) phi_operands: Buckets<Value>,
    pub loops: LoopRanges,
    /// The most registers that one instruction names, with the gaps that aligning them can leave.
    pub widest_inst: usize,
}

impl LiveIntervals {
    pub fn new(function: &Function, file: RegFile) -> Self {
        let count = function.blocks.len();
        let mut scan = Scan {
            values: &function.values,
            file,
            intervals: vec![LiveInterval::default(); function.values.count(file)],
            constraints: Vec::with_capacity(function.blocks.iter().map(|block| block.insts.len() + 2).sum()),
            exposed_reads: Vec::new(),
            phi_operands: Vec::new(),
            widest_inst: 0,
        };
        let mut block_starts: Vec<Position> = (0..count).map(|id| scan.block(function, id)).collect();
        block_starts.push(scan.constraints.len() as Position);
        // Reads of the undefined value have stretched its interval.
        scan.intervals[0] = LiveInterval::default();
        scan.phi_operands.sort_unstable();
        scan.phi_operands.dedup();
        let mut this = Self {
            intervals: scan.intervals,
            block_starts,
            constraints: scan.constraints,
            exposed_reads: Buckets::new(count, &scan.exposed_reads),
            phi_operands: Buckets::new(count, &scan.phi_operands),
            loops: LoopRanges::new(function),
            widest_inst: scan.widest_inst,
        };
        for (block, (value, position)) in scan.exposed_reads {
            this.extend(value, block as usize, position);
        }
        for (block, value) in scan.phi_operands {
            this.extend(value, block as usize, this.block_end(block as usize));
        }
        this
    }

    fn extend(&mut self, value: Value, block: usize, read: Position) {
        let LiveInterval { start, end } = self.interval(value);
        self.intervals[value.index()].end = end.max(self.needed_until(start, block, read));
    }

    /// Until where something that is written at `write` must last for a read in `block`: to the end
    /// of every loop that has the read and not the write.
    pub fn needed_until(&self, write: Position, block: usize, read: Position) -> Position {
        let entered = self.loops.around(block).take_while(|around| write < self.block_start(around.header));
        entered.last().map_or(read, |outermost| self.block_end(outermost.latch))
    }

    #[inline]
    pub fn interval(&self, value: Value) -> LiveInterval {
        self.intervals[value.index()]
    }

    /// By [`Value::index`].
    pub(super) fn intervals(&self) -> &[LiveInterval] {
        &self.intervals
    }

    #[inline]
    pub fn constraints(&self, position: Position) -> Constraints {
        self.constraints[position as usize]
    }

    pub fn block_count(&self) -> usize {
        self.block_starts.len() - 1
    }

    pub(super) fn position_count(&self) -> usize {
        self.constraints.len()
    }

    /// The position of a block's phis.
    pub fn block_start(&self, block: usize) -> Position {
        self.block_starts[block]
    }

    /// The position of a block's outgoing edges.
    pub fn block_end(&self, block: usize) -> Position {
        self.block_starts[block + 1] - 1
    }

    pub fn block_at(&self, position: Position) -> usize {
        self.block_starts.partition_point(|&start| start <= position) - 1
    }

    /// By position: how many intervals reach it from before. No path through the blocks in their
    /// order has more values live there, so this holds for the wave's CFG as for the lanes'.
    pub fn pressure_bound(&self) -> Vec<u32> {
        let mut changes = vec![0i32; self.position_count()];
        for interval in &self.intervals {
            changes[interval.start as usize] += 1;
            changes[interval.end as usize] -= 1;
        }
        let mut live = 0;
        let before = |change: i32| {
            live += change;
            (live - change) as u32
        };
        changes.into_iter().map(before).collect()
    }
}

struct Scan<'a> {
    values: &'a Values,
    file: RegFile,
    intervals: Vec<LiveInterval>,
    constraints: Vec<Constraints>,
    exposed_reads: Vec<(BlockId, (Value, Position))>,
    phi_operands: Vec<(BlockId, Value)>,
    widest_inst: usize,
}

impl Scan<'_> {
    /// Returns the position of the block's phis.
    fn block(&mut self, function: &Function, id: usize) -> Position {
        let (start, first_read) = (self.constraints.len() as Position, self.exposed_reads.len());
        for phi in &function.blocks[id].phis {
            for def in self.values.in_file(std::slice::from_ref(&phi.def), self.file) {
                self.intervals[def.index()] = LiveInterval { start, end: start };
            }
            for (pred, operand) in &phi.incoming {
                let values = self.values.in_file(std::slice::from_ref(operand), self.file);
                self.phi_operands.extend(values.map(|value| (*pred, value)));
            }
        }
        self.constraints.push(Constraints::Unused);
        for (inst, position) in function.blocks[id].insts.iter().zip(start + 1..) {
            let constraints = self.inst(inst, position, (id as BlockId, start));
            self.constraints.push(constraints);
        }
        self.constraints.push(Constraints::Unused);
        let reads = &mut self.exposed_reads[first_read..];
        reads.iter_mut().for_each(|(_, (value, last))| *last = self.intervals[value.index()].end);
        reads.sort_unstable();
        start
    }

    #[inline]
    fn inst(&mut self, inst: &Inst, position: Position, (block, start): (BlockId, Position)) -> Constraints {
        let (file, mut operands, mut registers) = (self.file, 0, 0);
        let in_file = |operand: &&Operand| operand.is_in(file);
        for src in inst.srcs.iter().filter(in_file) {
            (operands, registers) = (operands + 1, registers + src.width());
            for &value in self.values.of(src) {
                let previous = std::mem::replace(&mut self.intervals[value.index()].end, position);
                if previous < start && !value.is_placeholder() {
                    self.exposed_reads.push((block, (value, position)));
                }
            }
        }
        let sources = operands;
        for def in inst.defs.iter().filter(in_file) {
            (operands, registers) = (operands + 1, registers + def.width());
            for value in self.values.of(def) {
                self.intervals[value.index()] = LiveInterval { start: position, end: position };
            }
        }
        self.widest_inst = self.widest_inst.max(registers + 3 * operands);
        if operands == 0 {
            Constraints::Unused
        } else if registers == operands && operands - sources <= 1 && takes_any_registers(inst) {
            Constraints::AnyRegister
        } else {
            Constraints::Ranges
        }
    }
}

#[inline]
fn takes_any_registers(inst: &Inst) -> bool {
    inst.tied[0].is_none()
        && !inst.early_clobber
        && !matches!(inst.op, Op::Entry | Op::Return | Op::Machine(amdgcn_isa::Opcode::Image))
}
