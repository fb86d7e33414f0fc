//! Places the one store of each spilled value.
//!
//! It goes to the last point that dominates all the value's evictions, so a branch that evicts nothing
//! stores nothing, and then up out of every loop that does not define the value.

use amdgcn_ir::analysis::Dominators;

use super::plan::Plan;
use crate::liveness::{LiveIntervals, Position};
use crate::mir::{BlockId, Function, Value};

pub struct Stores {
    /// By value: the instruction before which it is stored, or the position of a phi that lives in memory.
    positions: Vec<Option<Position>>,
    dominators: Dominators<BlockId>,
}

pub fn place(function: &Function, intervals: &LiveIntervals, plan: &Plan, has_slot: &[bool]) -> Stores {
    let mut stores = Stores { positions: vec![None; has_slot.len()], dominators: Dominators::new(function) };
    for &(value, eviction) in plan.evictions.iter().filter(|(value, _)| has_slot[value.index()]) {
        let earlier = stores.positions[value.index()].unwrap_or(eviction);
        stores.positions[value.index()] = Some(stores.common_dominator(earlier, eviction, intervals));
    }
    for index in (0..has_slot.len()).filter(|&index| has_slot[index]) {
        let def = intervals.interval(Value::from_index(plan.file, index)).start;
        stores.positions[index] = match stores.positions[index] {
            Some(store) if !plan.is_memory_phi[index] => Some(stores.out_of_loops(store, def, intervals)),
            _ => Some(def),
        };
    }
    stores
}

impl Stores {
    /// From where on the value is in its slot, if it has one.
    pub fn position(&self, value: Value) -> Option<Position> {
        self.positions[value.index()]
    }

    /// The indices of the values that have slots, each with its [`Stores::position`].
    pub fn iter(&self) -> impl Iterator<Item = (usize, Position)> + '_ {
        self.positions.iter().enumerate().filter_map(|(index, position)| Some((index, (*position)?)))
    }

    /// Whether the value is in its slot on every path to `position`.
    pub fn is_stored_at(&self, value: Value, position: Position, intervals: &LiveIntervals) -> bool {
        self.position(value).is_some_and(|store| self.common_dominator(store, position, intervals) == store)
    }

    fn common_dominator(&self, a: Position, b: Position, intervals: &LiveIntervals) -> Position {
        let [block_a, block_b] = [a, b].map(|position| intervals.block_at(position) as BlockId);
        let common = self.dominators.common(block_a, block_b);
        if common == block_a.min(block_b) { a.min(b) } else { terminator(common, intervals) }
    }

    fn out_of_loops(&self, mut store: Position, def: Position, intervals: &LiveIntervals) -> Position {
        while let Some(around) = intervals.loops.around(intervals.block_at(store)).next()
            && def < intervals.block_start(around.header)
            && let Some(above) = self.dominators.parent(around.header as BlockId)
        {
            store = self.common_dominator(store, terminator(above, intervals), intervals);
        }
        store
    }
}

fn terminator(block: BlockId, intervals: &LiveIntervals) -> Position {
    intervals.block_end(block as usize) - 1
}
