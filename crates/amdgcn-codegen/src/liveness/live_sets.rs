//! The values that are live into and out of each block, and where each dies.

use std::ops::Deref;

use smallvec::SmallVec;

use super::intervals::{LiveIntervals, Position};
use super::value_sets::{Set, Sets};
use crate::Error;
use crate::buckets::Buckets;
use crate::mir::{BlockId, Function, RegFile, Value};

/// The sets take time and memory in proportion to the values that pass each block's start, summed
/// over the blocks. Past this sum a function is refused.
const MOST_LIVE_INS: u64 = 32_000_000;

#[derive(Clone, Copy, Default)]
struct BlockSets {
    /// Without the block's own phis.
    live_in: Set,
    /// With the operands that the successors' phis take from this block.
    live_out: Set,
}

pub struct Liveness {
    intervals: LiveIntervals,
    blocks: Vec<BlockSets>,
    sets: Sets,
    /// By block: the values that are live in and not out, with their last read.
    dying: Buckets<(Value, Position)>,
    /// Where each live value dies in the block entered last; the maximum if it does not.
    deaths: Vec<Position>,
    entered: usize,
    pub preds: Vec<SmallVec<[BlockId; 2]>>,
}

impl Deref for Liveness {
    type Target = LiveIntervals;

    fn deref(&self) -> &LiveIntervals {
        &self.intervals
    }
}

impl Liveness {
    pub fn new(function: &Function, file: RegFile) -> Result<Self, Error> {
        Self::from_intervals(function, LiveIntervals::new(function, file))
    }

    pub fn from_intervals(function: &Function, intervals: LiveIntervals) -> Result<Self, Error> {
        refuse_quadratic(&intervals)?;
        let mut this = Self {
            blocks: vec![BlockSets::default(); function.blocks.len()],
            sets: Sets::default(),
            dying: Buckets::new(0, &[]),
            deaths: intervals.intervals().iter().map(|interval| interval.end).collect(),
            entered: 0,
            preds: function.predecessors(),
            intervals,
        };
        for (id, block) in function.blocks.iter().enumerate().rev() {
            this.flow_back(id, &block.succs);
        }
        this.carry_through_loops();
        this.find_deaths();
        Ok(this)
    }

    /// Liveness along the forward edges alone.
    fn flow_back(&mut self, id: usize, succs: &[BlockId]) {
        let intervals = &self.intervals;
        let mut live_out = self.sets.add(intervals.phi_operands[id].iter().copied());
        for &succ in succs.iter().filter(|&&succ| succ as usize > id) {
            live_out = self.sets.union(live_out, self.blocks[succ as usize].live_in);
        }
        let read = self.sets.add(intervals.exposed_reads[id].iter().map(|&(value, _)| value));
        let is_older = |value: Value| intervals.interval(value).start < intervals.block_start(id);
        self.blocks[id] = BlockSets { live_in: self.sets.union_where(live_out, read, is_older), live_out };
    }

    /// What is live into a loop is live all through it. A header gets all that is live into the loops
    /// around it, so a block need only ask the nearest.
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
            let BlockSets { live_in, live_out } = self.blocks[id];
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
            self.blocks[id] = BlockSets { live_in, live_out };
        }
    }

    fn find_deaths(&mut self) {
        let mut dying = Vec::new();
        for (id, block) in self.blocks.iter().enumerate() {
            let live_out = &self.sets[block.live_out];
            live_out.iter().for_each(|value| self.deaths[value.index()] = Position::MAX);
            let reads = self.intervals.exposed_reads[id].iter();
            let last_reads = reads.filter(|(value, _)| live_out.binary_search(value).is_err());
            dying.extend(last_reads.map(|&read| (id as u32, read)));
        }
        self.dying = Buckets::new(self.blocks.len(), &dying);
    }

    /// The register pressure: by position, how many values are live just before it.
    pub fn pressure(&self) -> Vec<u32> {
        let mut changes = vec![0i32; self.position_count()];
        for (interval, &death) in self.intervals().iter().zip(&self.deaths) {
            changes[interval.start as usize] += 1;
            // The block entered last has noted the deaths of its live-ins, which are counted below.
            if death != Position::MAX {
                changes[death as usize] -= 1;
            }
        }
        let mut pressure = Vec::with_capacity(changes.len());
        for id in 0..self.blocks.len() {
            if id != self.entered {
                self.dying[id].iter().for_each(|&(_, death)| changes[death as usize] -= 1);
            }
            let mut live = self.live_in(id).len() as i32;
            for change in &changes[self.block_start(id) as usize..=self.block_end(id) as usize] {
                pressure.push(live as u32);
                live += change;
            }
        }
        pressure
    }

    /// Makes [`Liveness::dies_at`] answer for `block`, and returns the position of its phis.
    pub fn enter(&mut self, block: usize) -> Position {
        for &(value, _) in &self.dying[std::mem::replace(&mut self.entered, block)] {
            self.deaths[value.index()] = Position::MAX;
        }
        for &(value, death) in &self.dying[block] {
            self.deaths[value.index()] = death;
        }
        self.block_start(block)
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

    /// Sorted.
    pub fn live_in(&self, block: usize) -> &[Value] {
        &self.sets[self.blocks[block].live_in]
    }

    /// Sorted.
    pub fn live_out(&self, block: usize) -> &[Value] {
        &self.sets[self.blocks[block].live_out]
    }
}

fn refuse_quadratic(intervals: &LiveIntervals) -> Result<(), Error> {
    let blocks = intervals.block_count();
    if (intervals.intervals().len() as u64).saturating_mul(blocks as u64) <= MOST_LIVE_INS {
        return Ok(());
    }
    let bound = intervals.pressure_bound();
    let live_ins: u64 = (0..blocks).map(|id| u64::from(bound[intervals.block_start(id) as usize])).sum();
    if live_ins <= MOST_LIVE_INS {
        return Ok(());
    }
    Err(Error::new(format!(
        "too many values live through too many blocks: on average {} pass each of {blocks} blocks, \
         and the product may be at most {} million",
        live_ins / blocks as u64,
        MOST_LIVE_INS / 1_000_000
    )))
}
