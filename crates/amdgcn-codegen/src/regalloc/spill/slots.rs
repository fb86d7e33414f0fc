//! Gives each spilled value a slot, coalescing a phi that lives in memory with its operands where it can.
//!
//! Such a phi has two slots at first, as in Sreedhar's method I: the *incoming* one that its predecessors
//! write, and its own. They stay apart only if the old value is read after the new one has arrived.

use std::ops::Range;

use petgraph::unionfind::UnionFind;

use super::plan::{Action, Plan};
use super::stores::Stores;
use crate::buckets::Buckets;
use crate::liveness::{Liveness, Position};
use crate::mir::{Operand, Value};

/// Keeps the search for a free slot linear.
const MOST_SLOTS_TRIED: usize = 1024;

pub struct Slots {
    /// By [`own`] and [`incoming`].
    numbers: Vec<u32>,
    pub count: u32,
}

impl Slots {
    pub fn own(&self, value: Value) -> u32 {
        self.numbers[own(value)]
    }

    pub fn incoming(&self, phi: Value) -> u32 {
        self.numbers[incoming(phi)]
    }
}

fn own(value: Value) -> usize {
    2 * value.index()
}

fn incoming(phi: Value) -> usize {
    2 * phi.index() + 1
}

/// The positions, both included, at which a slot must hold something.
#[derive(Clone, Copy)]
struct Segment {
    first: Position,
    last: Position,
    content: Operand,
}

/// The segments of one slot, in order and apart.
#[derive(Clone, Default)]
struct LiveRange(Vec<Segment>);

impl LiveRange {
    fn overlapping(&self, segment: &Segment) -> Range<usize> {
        self.0.partition_point(|other| other.last < segment.first)
            ..self.0.partition_point(|other| other.first <= segment.last)
    }

    fn interferes(&self, segment: &Segment) -> bool {
        self.0[self.overlapping(segment)].iter().any(|other| other.content != segment.content)
    }

    fn insert(&mut self, segment: Segment) {
        let range = self.overlapping(&segment);
        let join =
            |a: Segment, b: &Segment| Segment { first: a.first.min(b.first), last: a.last.max(b.last), ..a };
        let joined = self.0[range.clone()].iter().fold(segment, join);
        self.0.splice(range, [joined]);
    }

    /// Adds a segment of the same content as the last, which it follows.
    fn append(&mut self, segment: Segment) {
        match self.0.last_mut() {
            Some(previous) if previous.last + 1 >= segment.first => previous.last = segment.last,
            _ => self.0.push(segment),
        }
    }
}

/// Sets of slots that have been coalesced.
struct Classes {
    members: UnionFind<usize>,
    /// By the root of each class.
    ranges: Vec<LiveRange>,
}

impl Classes {
    fn coalesce(&mut self, a: usize, b: usize) {
        let mut roots = [a, b].map(|member| self.members.find_mut(member));
        roots.sort_by_key(|&root| self.ranges[root].0.len());
        let [small, large] = roots;
        if small != large && !self.ranges[small].0.iter().any(|it| self.ranges[large].interferes(it)) {
            let moved = std::mem::take(&mut self.ranges[small]);
            moved.0.into_iter().for_each(|segment| self.ranges[large].insert(segment));
            self.members.union(small, large);
            self.ranges.swap(large, self.members.find_mut(large));
        }
    }
}

pub fn assign(liveness: &mut Liveness, plan: &Plan, stores: &Stores) -> Slots {
    let count = 2 * plan.constants.len();
    let mut ranges = vec![LiveRange::default(); count];
    let mut copies = Vec::new();
    for (index, first) in stores.iter().filter(|&(index, _)| plan.is_memory_phi[index]) {
        let phi = Value::from_index(plan.file, index);
        ranges[incoming(phi)].insert(Segment { first, last: first, content: phi.into() });
        copies.push((own(phi), incoming(phi)));
    }
    let mut last_reads = vec![0; plan.constants.len()];
    for &(position, action) in &plan.actions {
        let mut read = plan.loaded_by(action);
        if let Action::FeedPhi { phi, operand, .. } = action {
            ranges[incoming(phi)].insert(Segment { first: position, last: position, content: operand });
            if let Operand::Value(value) = operand
                && stores.is_stored_at(value, position, liveness)
            {
                copies.push((own(value), incoming(phi)));
                read = Some(value);
            }
        }
        if let Some((value, store)) = read.and_then(|value| Some((value, stores.position(value)?))) {
            let last = &mut last_reads[value.index()];
            *last = liveness.needed_until(store, liveness.block_at(position), position).max(*last);
        }
    }
    add_own_ranges(&mut ranges, liveness, plan, stores, &last_reads);
    let mut classes = Classes { members: UnionFind::new(count), ranges };
    copies.into_iter().for_each(|(a, b)| classes.coalesce(a, b));
    let (by_class, used) = number(&classes.ranges);
    let number = |member| by_class[classes.members.find_mut(member)];
    Slots { numbers: (0..count).map(number).collect(), count: used }
}

/// A value's own slot is live wherever the value is, from its store to its last reload.
fn add_own_ranges(
    ranges: &mut [LiveRange],
    liveness: &mut Liveness,
    plan: &Plan,
    stores: &Stores,
    last_reads: &[Position],
) {
    let by_block = |(index, store)| (liveness.block_at(store) as u32, Value::from_index(plan.file, index));
    let stored = Buckets::new(liveness.block_count(), &stores.iter().map(by_block).collect::<Vec<_>>());
    for id in 0..liveness.block_count() {
        let (start, end) = (liveness.enter(id), liveness.block_end(id));
        for &value in liveness.live_in(id).iter().chain(&stored[id]) {
            let Some(store) = stores.position(value) else { continue };
            let (first, last) =
                (store.max(start), last_reads[value.index()].min(liveness.death(value)).min(end));
            if first <= last {
                ranges[own(value)].append(Segment { first, last, content: value.into() });
            }
        }
    }
}

/// First fit, in the order in which the live ranges start: a number for each, and how many there are.
fn number(classes: &[LiveRange]) -> (Vec<u32>, u32) {
    let mut order: Vec<_> = classes
        .iter()
        .enumerate()
        .filter_map(|(class, range)| Some((range.0.first()?.first, class)))
        .collect();
    order.sort_unstable();
    let mut numbers = vec![0; classes.len()];
    let mut slots: Vec<LiveRange> = Vec::new();
    for (_, class) in order {
        let segments = &classes[class].0;
        let fits = |slot: &LiveRange| segments.iter().all(|segment| slot.overlapping(segment).is_empty());
        let first_tried = slots.len().saturating_sub(MOST_SLOTS_TRIED);
        let number = (first_tried..slots.len()).find(|&number| fits(&slots[number])).unwrap_or_else(|| {
            slots.push(LiveRange::default());
            slots.len() - 1
        });
        segments.iter().for_each(|&segment| slots[number].insert(segment));
        numbers[class] = number as u32;
    }
    (numbers, slots.len() as u32)
}
