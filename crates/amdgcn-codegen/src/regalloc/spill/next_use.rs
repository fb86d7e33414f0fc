//! When each value is next read, which is all that Belady's rule asks.
//!
//! Time is the position in the layout, which is the order in which a wave runs both sides of a
//! divergent branch. Going round a loop adds its length, and leaving one a large penalty.

use crate::buckets::Buckets;
use crate::liveness::{Constraints, LiveIntervals, Position};
use crate::mir::{Function, RegFile, Value};

pub type Time = u64;

/// Longer than any function, so that a value which a loop reads always beats one that it does not.
pub const LOOP_EXIT: Time = 1 << 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Read {
    position: Position,
    /// A phi needs no register. This is how much later an instruction reads its result.
    delay: u32,
}

pub struct NextUses {
    /// By value, in order.
    reads: Buckets<Read>,
}

impl NextUses {
    pub fn new(function: &Function, file: RegFile, intervals: &LiveIntervals) -> Self {
        let (values, mut reads) = (&function.values, Vec::new());
        let mut first_reads = vec![Position::MAX; values.count(file)];
        for (id, block) in function.blocks.iter().enumerate().rev() {
            let start = intervals.block_start(id);
            for (inst, position) in block.insts.iter().zip(start + 1..) {
                if intervals.constraints(position) != Constraints::Unused {
                    for value in values.in_file(&inst.srcs, file) {
                        reads.push((value.index() as u32, Read { position, delay: 0 }));
                        first_reads[value.index()] = first_reads[value.index()].min(position);
                    }
                }
            }
            for phi in &block.phis {
                let Some(def) = phi.value_in(file) else { continue };
                // The phis of the loops around this block have not been seen yet.
                let first_read = Some(first_reads[def.index()]).filter(|&read| read != Position::MAX);
                let wait = first_read.unwrap_or(intervals.interval(def).end).saturating_sub(start);
                for (pred, operand) in &phi.incoming {
                    let position = intervals.block_end(*pred as usize);
                    let delay = start.saturating_sub(position) + wait;
                    for value in values.in_file(std::slice::from_ref(operand), file) {
                        reads.push((value.index() as u32, Read { position, delay }));
                        first_reads[value.index()] = first_reads[value.index()].min(position + delay);
                    }
                }
            }
        }
        let mut reads = Buckets::new(values.count(file), &reads);
        (0..values.count(file)).for_each(|index| reads[index].sort_unstable());
        Self { reads }
    }

    fn first_read_from(&self, value: Value, position: Position) -> Option<Read> {
        let reads = &self.reads[value.index()];
        reads.get(reads.partition_point(|read| read.position < position)).copied()
    }

    /// When the value is first read at or after `position`, which is in `block`.
    pub fn time(&self, value: Value, block: usize, position: Position, intervals: &LiveIntervals) -> Time {
        let (next, mut penalty) = (self.first_read_from(value, position), 0);
        for around in intervals.loops.around(block) {
            let (start, end) = (intervals.block_start(around.header), intervals.block_end(around.latch));
            if next.is_some_and(|next| next.position <= end) {
                break;
            }
            if intervals.interval(value).start < start
                && let Some(again) = self.first_read_from(value, start).filter(|read| read.position <= end)
            {
                return penalty + Time::from(end) + Time::from(again.position - start + again.delay);
            }
            penalty += LOOP_EXIT;
        }
        next.map_or(Time::MAX, |next| penalty + Time::from(next.position + next.delay))
    }
}
