//! Where the values of one register file are live.
//!
//! Every instruction has a *position*, counted through the blocks in order. A block's phis share
//! the position before its first instruction, and it has one more position after its last.

use crate::mir::{BlockId, File, Function, Value};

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

#[derive(Clone, Default)]
struct BlockLiveness {
    /// Without the block's own phis. Each comes with the position at which it dies here.
    live_in: Vec<(Value, Position)>,
    /// Sorted, and with the operands that the successors' phis take from this block.
    live_out: Vec<Value>,
}

/// A use outside the block of the definition.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FarUse {
    value: Value,
    block: BlockId,
    /// [`Position::MAX`] for a phi operand, which is read on leaving `block`.
    position: Position,
}

pub struct Liveness {
    spans: Vec<Span>,
    /// Where each live value dies in the block entered last.
    deaths: Vec<Position>,
    /// The position of each block's phis, and one more entry for the end.
    block_starts: Vec<Position>,
    blocks: Vec<BlockLiveness>,
}

impl Liveness {
    pub fn new(function: &Function, file: File) -> Self {
        let mut liveness = Self {
            spans: vec![Span::default(); function.values.count(file)],
            deaths: Vec::new(),
            block_starts: Vec::with_capacity(function.blocks.len() + 1),
            blocks: vec![BlockLiveness::default(); function.blocks.len()],
        };
        let mut far_uses = liveness.scan(function, file);
        if !far_uses.is_empty() {
            far_uses.sort_unstable();
            liveness.propagate(function, &far_uses);
        }
        liveness.deaths = liveness.spans.iter().map(|span| span.end).collect();
        liveness
    }

    /// Settles the values that stay in one block, and returns the uses of the others.
    fn scan(&mut self, function: &Function, file: File) -> Vec<FarUse> {
        let values = &function.values;
        let mut far_uses = Vec::new();
        let mut position = 0;
        for (block, id) in function.blocks.iter().zip(0..) {
            let start = position;
            self.block_starts.push(start);
            for phi in &block.phis {
                let Some(def) = phi.value_in(file) else { continue };
                self.spans[def.index()] = Span { start, end: start };
                for (pred, operand) in &phi.incoming {
                    let used = values.in_file(std::slice::from_ref(operand), file);
                    far_uses.extend(used.map(|value| FarUse {
                        value,
                        block: *pred,
                        position: Position::MAX,
                    }));
                }
            }
            for inst in &block.insts {
                position += 1;
                values.in_file(&inst.srcs, file).for_each(|value| {
                    let span = &mut self.spans[value.index()];
                    span.end = position;
                    if span.start < start {
                        far_uses.push(FarUse { value, block: id, position });
                    }
                });
                values.in_file(&inst.defs, file).for_each(|value| {
                    self.spans[value.index()] = Span { start: position, end: position };
                });
            }
            position += 2;
        }
        self.block_starts.push(position);
        far_uses
    }

    /// Walks back from each use to the definition. The uses are sorted by value, so a block has
    /// seen a value exactly if that is the last in its list.
    fn propagate(&mut self, function: &Function, far_uses: &[FarUse]) {
        let preds = function.predecessors();
        let mut work = Vec::new();
        for &FarUse { value, block, position } in far_uses {
            work.push((block, position));
            while let Some((block, death)) = work.pop() {
                let block = block as usize;
                let (here, span) = (&mut self.blocks[block], &mut self.spans[value.index()]);
                if death == Position::MAX && here.live_out.last() != Some(&value) {
                    here.live_out.push(value);
                    span.end = span.end.max(self.block_starts[block + 1] - 1);
                }
                match here.live_in.last_mut() {
                    _ if span.start >= self.block_starts[block] => {}
                    Some((last, known)) if *last == value => *known = death.max(*known),
                    _ => {
                        here.live_in.push((value, death));
                        work.extend(preds[block].iter().map(|&pred| (pred, Position::MAX)));
                    }
                }
            }
        }
    }

    pub fn span(&self, value: Value) -> Span {
        self.spans[value.index()]
    }

    /// The position of a block's phis. The block after the last starts at the end.
    pub fn block_start(&self, block: usize) -> Position {
        self.block_starts[block]
    }

    /// Makes [`Liveness::dies_at`] answer for `block`, and returns the position of its phis.
    pub fn enter(&mut self, block: usize) -> Position {
        for &(value, death) in &self.blocks[block].live_in {
            self.deaths[value.index()] = death;
        }
        self.block_starts[block]
    }

    /// Prepares for another walk through the blocks.
    pub fn rewind(&mut self) {
        for block in &self.blocks {
            for &value in &block.live_out {
                self.deaths[value.index()] = self.spans[value.index()].end;
            }
        }
    }

    /// Whether nothing after `position`, in the block entered last or beyond, needs the value.
    pub fn dies_at(&self, value: Value, position: Position) -> bool {
        self.deaths[value.index()] <= position
    }

    /// The position from which [`Liveness::dies_at`] holds.
    pub fn death(&self, value: Value) -> Position {
        self.deaths[value.index()]
    }

    pub fn live_in(&self, block: usize) -> impl ExactSizeIterator<Item = Value> + '_ {
        self.blocks[block].live_in.iter().map(|&(value, _)| value)
    }

    pub fn live_out(&self, block: usize) -> &[Value] {
        &self.blocks[block].live_out
    }
}
