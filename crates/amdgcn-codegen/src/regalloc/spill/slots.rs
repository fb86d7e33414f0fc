//! Gives each value that lives in memory a slot. A phi shares one with its operands where it can.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::cfg::find_root;
use crate::mir::{File, Function, Operand, Value};
use crate::regalloc::liveness::{Liveness, Position};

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

/// When a slot holds what: from the key up to a last moment. Stays overlap only if they hold the same.
#[derive(Clone, Default)]
struct Stays(BTreeMap<Moment, (Moment, Operand)>);

impl Stays {
    fn admits(&self, other: &Self) -> bool {
        other.0.iter().all(|(&first, &(last, content))| {
            let overlapping = self.0.range(..=last).rev().take_while(|(_, stay)| stay.0 >= first);
            overlapping.into_iter().all(|(_, stay)| stay.1 == content)
        })
    }

    fn extent(&self) -> Option<(Moment, Moment)> {
        Some((*self.0.first_key_value()?.0, self.0.last_key_value()?.1.0))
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
        if small != large && self.stays[large].admits(&self.stays[small]) {
            let moved = std::mem::take(&mut self.stays[small]);
            self.stays[large].0.extend(moved.0);
            self.parents[small] = large as u32;
        }
    }

    fn note_stays(
        &mut self,
        function: &Function,
        file: File,
        liveness: &mut Liveness,
        has_slot: &impl Fn(Value) -> bool,
    ) {
        for (id, block) in function.blocks.iter().enumerate() {
            let (start, end) = (liveness.enter(id), liveness.block_start(id + 1) - 1);
            let phis = block.phis.iter().filter_map(|phi| phi.value_in(file));
            let arriving = liveness.live_in(id).chain(phis).map(|value| (value, 2 * start));
            let defined = block.insts.iter().zip(start + 1..).flat_map(|(inst, position): (_, Position)| {
                function.values.in_file(&inst.defs, file).map(move |value| (value, 2 * position + 1))
            });
            for (value, first) in arriving.chain(defined).filter(|&(value, _)| has_slot(value)) {
                let last = (2 * liveness.death(value).min(end)).max(first);
                self.stays[home(value) as usize].0.insert(first, (last, value.into()));
            }
            for phi in &block.phis {
                let Some(def) = phi.value_in(file).filter(|&def| has_slot(def)) else { continue };
                // A delivery comes before the reloads for the predecessor's terminator.
                let deliveries = phi.incoming.iter().map(|&(pred, operand)| {
                    let end = liveness.block_start(pred as usize + 1) - 1;
                    (2 * (end - 1), (2 * end, operand))
                });
                self.stays[home(def) as usize + 1].0.extend(deliveries);
            }
        }
        liveness.rewind();
    }
}

/// The slots by value, and how many there are.
pub fn assign(
    function: &Function,
    file: File,
    liveness: &mut Liveness,
    has_slot: impl Fn(Value) -> bool,
) -> (Vec<Slots>, u32) {
    let count = function.values.count(file);
    let mut classes =
        Classes { parents: (0..2 * count as u32).collect(), stays: vec![Stays::default(); 2 * count] };
    classes.note_stays(function, file, liveness, &has_slot);
    let phis = function.blocks.iter().flat_map(|block| &block.phis);
    let phis = phis.filter_map(|phi| Some((phi, phi.value_in(file).filter(|&def| has_slot(def))?)));
    phis.clone().for_each(|(_, def)| classes.try_join(home(def), home(def) + 1));
    for (phi, def) in phis {
        let operands = phi.incoming.iter().flat_map(|(_, operand)| function.values.of(operand));
        operands
            .filter(|&&operand| has_slot(operand))
            .for_each(|&operand| classes.try_join(home(operand), home(def) + 1));
    }
    let (numbers, used) = number(&classes.stays);
    let mut slot = |member: u32| numbers[find_root(&mut classes.parents, member) as usize];
    (
        (0..count as u32).map(|index| Slots { home: slot(2 * index), inbox: slot(2 * index + 1) }).collect(),
        used,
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
