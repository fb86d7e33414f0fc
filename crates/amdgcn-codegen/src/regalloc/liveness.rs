//! Where the values of one register file are live.
//!
//! Every instruction has a *position*, counted through the blocks in order. A block's phis share
//! the position before its first instruction, and it has one more position after its last.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::mir::{BlockId, File, Function, Inst, Op, Operand, Value};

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
    /// Sorted, and without the block's own phis.
    live_in: Vec<Value>,
    /// Sorted, and with the operands that the successors' phis take from this block.
    live_out: Vec<Value>,
    /// Those that are live in and not out, with their last use.
    dying: SmallVec<[(Value, Position); 2]>,
}

/// A use outside the block of the definition.
#[derive(Clone, Copy)]
struct FarUse {
    block: BlockId,
    value: Value,
    /// [`Position::MAX`] for a phi operand, which is read on leaving `block`.
    position: Position,
}

pub struct Liveness {
    spans: Vec<Span>,
    /// Where each live value dies in the block entered last; the maximum if it does not.
    deaths: Vec<Position>,
    entered: usize,
    /// The position of each block's phis, and one more entry for the end.
    block_starts: Vec<Position>,
    blocks: Vec<BlockLiveness>,
    pub preds: Vec<SmallVec<[BlockId; 2]>>,
    /// By position.
    pub demands: Vec<Demand>,
    /// The most registers that one instruction names, with the gaps that aligning them can leave.
    pub widest: usize,
}

impl Liveness {
    pub fn new(function: &Function, file: File) -> Self {
        let positions = function.blocks.iter().map(|block| block.insts.len() + 2).sum();
        let mut liveness = Self {
            spans: vec![Span::default(); function.values.count(file)],
            deaths: Vec::new(),
            entered: 0,
            block_starts: Vec::with_capacity(function.blocks.len() + 1),
            blocks: vec![BlockLiveness::default(); function.blocks.len()],
            preds: function.predecessors(),
            demands: vec![Demand::Nothing; positions],
            widest: 0,
        };
        let far_uses = liveness.scan(function, file);
        // Uses of the undefined value have stretched its span.
        liveness.spans[0] = Span::default();
        liveness.deaths = liveness.spans.iter().map(|span| span.end).collect();
        if !far_uses.is_empty() {
            liveness.propagate(function, far_uses);
        }
        liveness
    }

    /// Settles the values that stay in one block, and returns the uses of the others.
    fn scan(&mut self, function: &Function, file: File) -> Vec<FarUse> {
        let mut far_uses = Vec::new();
        let mut position = 0;
        for (block, id) in function.blocks.iter().zip(0..) {
            let start = position;
            self.block_starts.push(start);
            for phi in &block.phis {
                let Some(def) = phi.value_in(file) else { continue };
                self.spans[def.index()] = Span { start, end: start };
                for &(pred, operand) in &phi.incoming {
                    if let Operand::Value(value) = operand {
                        far_uses.push(FarUse { value, block: pred, position: Position::MAX });
                    }
                }
            }
            for inst in &block.insts {
                position += 1;
                let (mut operands, mut registers) = (0, 0);
                for src in inst.srcs.iter().filter(|src| src.file() == Some(file)) {
                    (operands, registers) = (operands + 1, registers + src.width());
                    for &value in function.values.of(src) {
                        let span = &mut self.spans[value.index()];
                        span.end = position;
                        if span.start < start {
                            far_uses.push(FarUse { value, block: id, position });
                        }
                    }
                }
                let sources = operands;
                for def in inst.defs.iter().filter(|def| def.file() == Some(file)) {
                    (operands, registers) = (operands + 1, registers + def.width());
                    for value in function.values.of(def) {
                        self.spans[value.index()] = Span { start: position, end: position };
                    }
                }
                if operands > 0 {
                    let is_plain =
                        registers == operands && operands - sources <= 1 && takes_any_registers(inst);
                    self.demands[position as usize] =
                        if is_plain { Demand::Plain } else { Demand::Constrained };
                    self.widest = self.widest.max(registers + 3 * operands);
                }
            }
            position += 2;
        }
        self.block_starts.push(position);
        far_uses
    }

    /// One walk back through the blocks, and one forward: what is live into a loop is live all through it.
    fn propagate(&mut self, function: &Function, mut far_uses: Vec<FarUse>) {
        far_uses.retain(|far| !far.value.is_placeholder());
        far_uses.sort_unstable_by_key(|far| {
            (u64::from(far.block) << 32 | far.value.index() as u64, far.position)
        });
        let mut rest = &far_uses[..];
        for id in (0..self.blocks.len()).rev() {
            let uses;
            (rest, uses) = rest
                .split_at(rest.iter().rposition(|far| far.block as usize != id).map_or(0, |last| last + 1));
            self.flow_back(id, &function.blocks[id].succs, uses);
        }
        for header in 0..self.blocks.len() {
            if let Some(&latch) = self.preds[header].last().filter(|&&pred| pred as usize >= header) {
                self.carry_through_loop(header, latch as usize);
            }
        }
        for (id, block) in self.blocks.iter_mut().enumerate() {
            block.dying.retain(|(value, _)| block.live_out.binary_search(value).is_err());
            let end = self.block_starts[id + 1] - 1;
            for value in &block.live_out {
                let span = &mut self.spans[value.index()];
                (span.end, self.deaths[value.index()]) = (span.end.max(end), Position::MAX);
            }
        }
    }

    fn flow_back(&mut self, id: usize, succs: &[BlockId], uses: &[FarUse]) {
        let last_uses = || uses.chunk_by(|a, b| a.value == b.value).filter_map(<[FarUse]>::last);
        let mut live_out: Vec<Value> =
            last_uses().filter(|far| far.position == Position::MAX).map(|far| far.value).collect();
        for &succ in succs.iter().filter(|&&succ| succ as usize > id) {
            live_out = union(&live_out, &self.blocks[succ as usize].live_in);
        }
        let dying: SmallVec<_> = last_uses()
            .filter(|far| far.position != Position::MAX)
            .map(|far| (far.value, far.position))
            .collect();
        let read: SmallVec<[Value; 16]> = dying.iter().map(|&(value, _)| value).collect();
        let mut live_in = union(&read, &live_out);
        live_in.retain(|value| self.spans[value.index()].start < self.block_starts[id]);
        self.blocks[id] = BlockLiveness { live_in, live_out, dying };
    }

    fn carry_through_loop(&mut self, header: usize, latch: usize) {
        let carried = self.blocks[header].live_in.clone();
        // A block between the two that leaves the loop for good is not part of it.
        let mut is_inside = vec![false; latch + 1 - header];
        let mut work = vec![latch];
        while let Some(id) = work.pop() {
            if id >= header && id <= latch && !std::mem::replace(&mut is_inside[id - header], true) {
                let block = &mut self.blocks[id];
                (block.live_in, block.live_out) =
                    (union(&carried, &block.live_in), union(&carried, &block.live_out));
                work.extend(self.preds[id].iter().map(|&pred| pred as usize).filter(|_| id != header));
            }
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
            block.dying.iter().for_each(|&(_, death)| changes[death as usize] -= 1);
            let mut live = block.live_in.len() as i32;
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
        for &(value, _) in &self.blocks[std::mem::replace(&mut self.entered, block)].dying {
            self.deaths[value.index()] = Position::MAX;
        }
        for &(value, death) in &self.blocks[block].dying {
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
        &self.blocks[block].live_in
    }

    pub fn live_out(&self, block: usize) -> &[Value] {
        &self.blocks[block].live_out
    }
}

#[inline]
fn takes_any_registers(inst: &Inst) -> bool {
    inst.tied[0].is_none()
        && !inst.early_clobber
        && !matches!(inst.op, Op::Entry | Op::Return | Op::Machine(amdgcn_isa::Opcode::Image))
}

/// Of two sorted lists. Those of neighbouring blocks are mostly alike, so it copies whole runs.
fn union<'a>(mut a: &'a [Value], mut b: &'a [Value]) -> Vec<Value> {
    let mut both = Vec::with_capacity(a.len().max(b.len()) + a.len().min(b.len()).min(8));
    while let (Some(&first_a), Some(&first_b)) = (a.first(), b.first()) {
        let (from_a, from_b) = match first_a.cmp(&first_b) {
            Ordering::Less => (a.partition_point(|&value| value < first_b), 0),
            Ordering::Greater => (0, b.partition_point(|&value| value < first_a)),
            Ordering::Equal => {
                let common = a.iter().zip(b).take_while(|(a, b)| a == b).count();
                (common, common)
            }
        };
        both.extend_from_slice(if from_a > 0 { &a[..from_a] } else { &b[..from_b] });
        (a, b) = (&a[from_a..], &b[from_b..]);
    }
    both.extend_from_slice(if a.is_empty() { b } else { a });
    both
}
