//! Where the values of one register file are live.
//!
//! Every instruction has a *position*, counted through the blocks in order. A block's phis share
//! the position before its first instruction, and it has one more position after its last.

mod crowd;
mod sets;

use std::ops::Range;

use smallvec::SmallVec;

pub use self::crowd::Crowd;
use self::sets::{Set, Sets};
use crate::buckets::Buckets;
use crate::mir::{BlockId, File, Function, Inst, Op, Operand, Value, Values};

pub type Position = u32;

/// The positions from a value's definition to the last at which it is live. The value may be dead
/// in between, in blocks that do not lead to a use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

impl Span {
    /// A result may take the register of a source that the same instruction reads last.
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

/// What an instruction asks of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    Nothing,
    /// Any register for each source, and for at most one result.
    Plain,
    Constrained,
}

#[derive(Clone, Default)]
struct BlockLiveness {
    /// Without the block's own phis.
    live_in: Set,
    /// With the operands that the successors' phis take from this block.
    live_out: Set,
    /// Within [`Liveness::dying`].
    dying: Range<u32>,
}

pub struct Liveness {
    spans: Vec<Span>,
    /// Where each live value dies in the block entered last; the maximum if it does not.
    deaths: Vec<Position>,
    entered: usize,
    /// The position of each block's phis, and one more entry for the end.
    block_starts: Vec<Position>,
    blocks: Vec<BlockLiveness>,
    sets: Sets,
    /// For each block, the values that are live in and not out, sorted and with their last use.
    /// Until liveness is known, all that it reads from other blocks.
    dying: Vec<(Value, Position)>,
    pub preds: Vec<SmallVec<[BlockId; 2]>>,
    /// By position.
    pub demands: Vec<Demand>,
    /// The most registers that one instruction names, with the gaps that aligning them can leave.
    pub widest: usize,
}

impl Liveness {
    pub fn new(function: &Function, file: File) -> Self {
        let (liveness, passed) = Self::within_blocks(function, file);
        liveness.across_blocks(function, &passed)
    }

    /// As [`Liveness::new`], unless that would take more than linear time and memory.
    pub fn unless_crowded(function: &Function, file: File) -> Result<Self, Crowd> {
        let (liveness, passed) = Self::within_blocks(function, file);
        Crowd::find(&liveness, &passed).map_or_else(|| Ok(liveness.across_blocks(function, &passed)), Err)
    }

    /// Also returns the operands of the phis, with their blocks.
    fn within_blocks(function: &Function, file: File) -> (Self, Vec<(BlockId, Value)>) {
        let positions = function.blocks.iter().map(|block| block.insts.len() + 2).sum();
        let mut liveness = Self {
            spans: vec![Span::default(); function.values.count(file)],
            deaths: Vec::new(),
            entered: 0,
            block_starts: Vec::with_capacity(function.blocks.len() + 1),
            blocks: Vec::with_capacity(function.blocks.len()),
            sets: Sets::default(),
            dying: Vec::new(),
            preds: function.predecessors(),
            demands: vec![Demand::Nothing; positions],
            widest: 0,
        };
        let passed = liveness.scan(function, file);
        // Uses of the undefined value have stretched its span.
        liveness.spans[0] = Span::default();
        (liveness, passed)
    }

    fn across_blocks(mut self, function: &Function, passed: &[(BlockId, Value)]) -> Self {
        self.deaths = self.spans.iter().map(|span| span.end).collect();
        if !(passed.is_empty() && self.dying.is_empty()) {
            self.propagate(function, Buckets::new(function.blocks.len(), passed));
        }
        self
    }

    fn scan(&mut self, function: &Function, file: File) -> Vec<(BlockId, Value)> {
        let mut passed = Vec::new();
        let mut position = 0;
        for block in &function.blocks {
            let (start, first_read) = (position, self.dying.len());
            self.block_starts.push(start);
            for phi in &block.phis {
                let Some(def) = phi.value_in(file) else { continue };
                self.spans[def.index()] = Span { start, end: start };
                passed.extend(phi.incoming.iter().filter_map(|&(pred, operand)| match operand {
                    Operand::Value(value) if !value.is_placeholder() => Some((pred, value)),
                    _ => None,
                }));
            }
            for inst in &block.insts {
                position += 1;
                self.scan_inst(inst, (&function.values, file), start, position);
            }
            position += 2;
            let reads = &mut self.dying[first_read..];
            reads.iter_mut().for_each(|(value, last)| *last = self.spans[value.index()].end);
            reads.sort_unstable_by_key(|&(value, _)| value);
            let dying = first_read as u32..self.dying.len() as u32;
            self.blocks.push(BlockLiveness { dying, ..BlockLiveness::default() });
        }
        self.block_starts.push(position);
        passed
    }

    #[inline]
    fn scan_inst(
        &mut self,
        inst: &Inst,
        (values, file): (&Values, File),
        start: Position,
        position: Position,
    ) {
        let (mut operands, mut registers) = (0, 0);
        for src in inst.srcs.iter().filter(|src| src.is_in(file)) {
            (operands, registers) = (operands + 1, registers + src.width());
            for &value in values.of(src) {
                let previous = std::mem::replace(&mut self.spans[value.index()].end, position);
                if previous < start && !value.is_placeholder() {
                    self.dying.push((value, position));
                }
            }
        }
        let sources = operands;
        for def in inst.defs.iter().filter(|def| def.is_in(file)) {
            (operands, registers) = (operands + 1, registers + def.width());
            for value in values.of(def) {
                self.spans[value.index()] = Span { start: position, end: position };
            }
        }
        if operands > 0 {
            let is_plain = registers == operands && operands - sources <= 1 && takes_any_registers(inst);
            self.demands[position as usize] = if is_plain { Demand::Plain } else { Demand::Constrained };
            self.widest = self.widest.max(registers + 3 * operands);
        }
    }

    /// One walk back through the blocks, and one forward: what is live into a loop is live all through it.
    fn propagate(&mut self, function: &Function, mut passed: Buckets<Value>) {
        for (id, block) in function.blocks.iter().enumerate().rev() {
            passed[id].sort_unstable();
            self.flow_back(id, &block.succs, &passed[id]);
        }
        self.carry_through_loops();
        for (id, block) in self.blocks.iter_mut().enumerate() {
            let end = self.block_starts[id + 1] - 1;
            for value in &self.sets[block.live_out] {
                let span = &mut self.spans[value.index()];
                (span.end, self.deaths[value.index()]) = (span.end.max(end), Position::MAX);
            }
            let (reads, mut leaving) = (block.dying.clone(), self.sets[block.live_out].iter().peekable());
            block.dying.end = reads.start;
            for read in reads {
                let read = self.dying[read as usize];
                while leaving.next_if(|&&value| value < read.0).is_some() {}
                if leaving.peek() != Some(&&read.0) {
                    self.dying[block.dying.end as usize] = read;
                    block.dying.end += 1;
                }
            }
        }
    }

    fn flow_back(&mut self, id: usize, succs: &[BlockId], passed: &[Value]) {
        let mut live_out = self.sets.add(passed.chunk_by(|a, b| a == b).map(|same| same[0]));
        for &succ in succs.iter().filter(|&&succ| succ as usize > id) {
            live_out = self.sets.union(live_out, self.blocks[succ as usize].live_in);
        }
        let block = &mut self.blocks[id];
        let read = self.sets.add(within(&self.dying, &block.dying).iter().map(|&(value, _)| value));
        let is_older = |value: Value| self.spans[value.index()].start < self.block_starts[id];
        (block.live_in, block.live_out) = (self.sets.union_where(live_out, read, is_older), live_out);
    }

    /// A header gets all that is live into the loops around it, so a block need only ask the nearest.
    fn carry_through_loops(&mut self) {
        let mut headers: Vec<Option<BlockId>> = vec![None; self.blocks.len()];
        let (mut work, mut latest) = (Vec::new(), ([Set::default(); 2], Set::default()));
        for id in 0..self.blocks.len() {
            let mut carry = |header: Option<BlockId>, set: Set| {
                let sets =
                    [set, header.map_or(Set::default(), |header| self.blocks[header as usize].live_in)];
                // What leaves one block often enters the next.
                if latest.0 != sets {
                    latest = (sets, self.sets.union(sets[0], sets[1]));
                }
                latest.1
            };
            let BlockLiveness { live_in, live_out, .. } = self.blocks[id];
            let (live_in, mut live_out) = (carry(headers[id], live_in), carry(headers[id], live_out));
            let header = id as BlockId;
            if let Some(&latch) = self.preds[id].last().filter(|&&pred| pred >= header) {
                live_out = self.sets.union(live_out, live_in);
                // A block between the two that leaves the loop for good is not part of it.
                work.push(latch);
                while let Some(inner) = work.pop() {
                    if inner > header
                        && inner <= latch
                        && headers[inner as usize].replace(header) != Some(header)
                    {
                        work.extend_from_slice(&self.preds[inner as usize]);
                    }
                }
            }
            (self.blocks[id].live_in, self.blocks[id].live_out) = (live_in, live_out);
        }
    }

    /// The most values that are live between two instructions.
    pub fn peak(&self) -> usize {
        let mut changes = vec![0i32; self.demands.len()];
        for (span, &death) in self.spans.iter().zip(&self.deaths).skip(1) {
            changes[span.start as usize] += 1;
            if let Some(change) = changes.get_mut(death as usize) {
                *change -= 1;
            }
        }
        let mut peak = 0;
        for (block, positions) in self.blocks.iter().zip(self.block_starts.windows(2)) {
            within(&self.dying, &block.dying).iter().for_each(|&(_, death)| changes[death as usize] -= 1);
            let mut live = self.sets[block.live_in].len() as i32;
            for change in &changes[positions[0] as usize..positions[1] as usize] {
                peak = peak.max(live);
                live += change;
            }
        }
        peak as usize
    }

    #[inline]
    pub fn span(&self, value: Value) -> Span {
        self.spans[value.index()]
    }

    /// The position of a block's phis. The block after the last starts at the end.
    pub fn block_start(&self, block: usize) -> Position {
        self.block_starts[block]
    }

    /// Makes [`Liveness::dies_at`] answer for `block`, and returns the position of its phis.
    pub fn enter(&mut self, block: usize) -> Position {
        for &(value, _) in
            within(&self.dying, &self.blocks[std::mem::replace(&mut self.entered, block)].dying)
        {
            self.deaths[value.index()] = Position::MAX;
        }
        for &(value, death) in within(&self.dying, &self.blocks[block].dying) {
            self.deaths[value.index()] = death;
        }
        self.block_starts[block]
    }

    /// Whether nothing after `position`, in the block entered last or beyond, needs the value.
    #[inline]
    pub fn dies_at(&self, value: Value, position: Position) -> bool {
        self.deaths[value.index()] <= position
    }

    /// The position from which [`Liveness::dies_at`] holds.
    pub fn death(&self, value: Value) -> Position {
        self.deaths[value.index()]
    }

    pub fn live_in(&self, block: usize) -> &[Value] {
        &self.sets[self.blocks[block].live_in]
    }

    pub fn live_out(&self, block: usize) -> &[Value] {
        &self.sets[self.blocks[block].live_out]
    }
}

#[inline]
fn takes_any_registers(inst: &Inst) -> bool {
    inst.tied[0].is_none()
        && !inst.early_clobber
        && !matches!(inst.op, Op::Entry | Op::Return | Op::Machine(amdgcn_isa::Opcode::Image))
}

fn within<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}
