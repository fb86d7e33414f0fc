//! Gives each value that lives in memory a slot. A phi shares one with its operands where it can.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::cfg::find_root;
use crate::mir::{File, Function, Operand, Value};
use crate::regalloc::liveness::Liveness;

/// Where a value is kept, and where a phi's operands are put.
///
/// The two differ for the phi of a loop whose old value is needed after the new one has arrived.
#[derive(Clone, Copy, Default)]
pub struct Slots {
    pub home: u32,
    pub inbox: u32,
}

/// Twice a position for the reloads before an instruction, and one more for the stores after it.
type Moment = u32;

/// A time for which a slot must hold something.
#[derive(Clone, Copy)]
struct Stay {
    first: Moment,
    last: Moment,
    content: Operand,
}

/// The stays of one slot, in order and apart.
#[derive(Clone, Default)]
struct Stays(Vec<Stay>);

impl Stays {
    fn overlapping(&self, stay: &Stay) -> Range<usize> {
        self.0.partition_point(|other| other.last < stay.first)
            ..self.0.partition_point(|other| other.first <= stay.last)
    }

    fn admits(&self, stay: &Stay) -> bool {
        self.0[self.overlapping(stay)].iter().all(|other| other.content == stay.content)
    }

    fn insert(&mut self, stay: Stay) {
        let range = self.overlapping(&stay);
        let join = |a: Stay, b: &Stay| Stay { first: a.first.min(b.first), last: a.last.max(b.last), ..a };
        let joined = self.0[range.clone()].iter().fold(stay, join);
        self.0.splice(range, [joined]);
    }

    /// Adds a stay of the same content as the last, which it follows.
    fn prolong(&mut self, stay: Stay) {
        match self.0.last_mut() {
            Some(previous) if previous.last + 2 >= stay.first => previous.last = stay.last,
            _ => self.0.push(stay),
        }
    }

    fn extent(&self) -> Option<(Moment, Moment)> {
        Some((self.0.first()?.first, self.0.last()?.last))
    }
}

/// Sets of homes and inboxes that are one slot. Value `n` has home `2n` and inbox `2n + 1`.
struct Classes {
    parents: Vec<u32>,
    stays: Vec<Stays>,
}

fn home(value: Value) -> u32 {
    2 * value.index() as u32
}

impl Classes {
    fn try_join(&mut self, a: u32, b: u32) {
        let mut roots = [a, b].map(|member| find_root(&mut self.parents, member) as usize);
        roots.sort_by_key(|&root| self.stays[root].0.len());
        let [small, large] = roots;
        if small != large && self.stays[small].0.iter().all(|stay| self.stays[large].admits(stay)) {
            let moved = std::mem::take(&mut self.stays[small]);
            moved.0.into_iter().for_each(|stay| self.stays[large].insert(stay));
            self.parents[small] = large as u32;
        }
    }

    fn note_stays(&mut self, function: &Function, file: File, liveness: &mut Liveness, has_slot: &[bool]) {
        for (id, block) in function.blocks.iter().enumerate() {
            let (start, end) = (liveness.enter(id), liveness.block_start(id + 1) - 1);
            let phis = block.phis.iter().filter_map(|phi| phi.value_in(file));
            let mut note = |value: Value, first: Moment| {
                if has_slot[value.index()] {
                    let last = (2 * liveness.death(value).min(end)).max(first);
                    self.stays[home(value) as usize].prolong(Stay { first, last, content: value.into() });
                }
            };
            liveness.live_in(id).iter().copied().chain(phis).for_each(|value| note(value, 2 * start));
            for (inst, position) in block.insts.iter().zip(start + 1..) {
                function.values.in_file(&inst.defs, file).for_each(|value| note(value, 2 * position + 1));
            }
            for phi in &block.phis {
                let Some(def) = phi.value_in(file).filter(|def| has_slot[def.index()]) else { continue };
                // A delivery comes before the reloads for the predecessor's terminator.
                let deliveries = phi.incoming.iter().map(|&(pred, operand)| {
                    let end = liveness.block_start(pred as usize + 1) - 1;
                    Stay { first: 2 * (end - 1), last: 2 * end, content: operand }
                });
                // The inbox is read while the other phis' homes are written.
                let collection = Stay { first: 2 * start, last: 2 * start, content: def.into() };
                deliveries
                    .chain([collection])
                    .for_each(|stay| self.stays[home(def) as usize + 1].insert(stay));
            }
        }
    }
}

/// The slots by value, after those that are `taken`, and how many there then are.
pub fn assign(
    function: &Function,
    file: File,
    liveness: &mut Liveness,
    taken: u32,
    has_slot: &[bool],
) -> (Vec<Slots>, u32) {
    let count = function.values.count(file);
    let mut classes =
        Classes { parents: (0..2 * count as u32).collect(), stays: vec![Stays::default(); 2 * count] };
    classes.note_stays(function, file, liveness, has_slot);
    let phis = function.blocks.iter().flat_map(|block| &block.phis);
    let phis = phis.filter_map(|phi| Some((phi, phi.value_in(file).filter(|def| has_slot[def.index()])?)));
    phis.clone().for_each(|(_, def)| classes.try_join(home(def), home(def) + 1));
    for (phi, def) in phis {
        let operands = phi.incoming.iter().flat_map(|(_, operand)| function.values.of(operand));
        operands
            .filter(|operand| has_slot[operand.index()])
            .for_each(|&operand| classes.try_join(home(operand), home(def) + 1));
    }
    let (numbers, used) = number(&classes.stays);
    let mut slot = |member: u32| taken + numbers[find_root(&mut classes.parents, member) as usize];
    (
        (0..count as u32).map(|index| Slots { home: slot(2 * index), inbox: slot(2 * index + 1) }).collect(),
        taken + used,
    )
}

/// A number for each class, the same only for classes whose extents lie apart; and how many there are.
fn number(classes: &[Stays]) -> (Vec<u32>, u32) {
    let mut extents: Vec<_> =
        classes.iter().enumerate().filter_map(|(class, stays)| Some((stays.extent()?, class))).collect();
    extents.sort_unstable();
    let mut numbers = vec![0; classes.len()];
    let mut taken: BinaryHeap<Reverse<(Moment, u32)>> = BinaryHeap::new();
    for ((first, last), class) in extents {
        let is_free = taken.peek().is_some_and(|&Reverse((end, _))| end < first);
        numbers[class] =
            is_free.then(|| taken.pop()).flatten().map_or(taken.len() as u32, |Reverse((_, slot))| slot);
        taken.push(Reverse((last, numbers[class])));
    }
    (numbers, taken.len() as u32)
}
