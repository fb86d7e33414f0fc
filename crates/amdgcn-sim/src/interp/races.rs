//! Finds the memory whose contents depend on an order of lanes that the IR does not give.
//!
//! Two instructions are in order if one lane touches the place in both: no compiler may swap them then. They
//! are also in order if some lane runs both and either a barrier lies between them, or both are of a kind
//! that compilers never tell apart by address. Within an instruction, the lanes go in ascending order.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::world::{Address, Word};

/// How a compiler may move an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mobility {
    /// An atomic or a texel access: it stays in order with others of its kind.
    Fixed,
    Plain,
    /// A load of memory that is said not to change.
    Free,
}

/// One execution of an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub step: u64,
    pub exec: u64,
    pub mobility: Mobility,
}

#[derive(Clone, Copy)]
struct Touch {
    moment: Moment,
    lanes: u64,
}

#[derive(Default)]
struct Cell {
    write: Option<Touch>,
    /// What the last write wrote, unless its lanes disagreed: each might then read its own value back.
    agreed: Option<Word>,
    /// The accesses that the next write must be in order with.
    pending: SmallVec<[Touch; 2]>,
}

pub struct Races<'a> {
    granule: u64,
    cells: FxHashMap<Address, Cell>,
    last_barrier: u64,
    /// The cells that this instruction wrote.
    written: Vec<Address>,
    /// The cells with a write out of order. It outlives the run: the next knows from its start.
    racy: &'a mut FxHashSet<Address>,
}

impl<'a> Races<'a> {
    pub fn new(granule: u64, racy: &'a mut FxHashSet<Address>) -> Self {
        Self { granule, cells: FxHashMap::default(), last_barrier: 0, written: Vec::new(), racy }
    }

    pub fn barrier(&mut self, step: u64) {
        self.last_barrier = step;
    }

    fn cells(&self, address: Address, bytes: u64) -> impl Iterator<Item = Address> + use<> {
        let offsets = address.offset & !(self.granule - 1)..address.offset + bytes;
        offsets.step_by(self.granule as usize).map(move |offset| Address { offset, ..address })
    }

    /// Notes a read, and says whether what it sees is settled.
    pub fn read(&mut self, now: Moment, lane: usize, address: Address, bytes: u64) -> bool {
        let mut is_settled = true;
        for key in self.cells(address, bytes) {
            let cell = self.cells.entry(key).or_default();
            let is_own = |write: Touch| write.lanes >> lane & 1 == 1 && now.mobility != Mobility::Free;
            is_settled &= !self.racy.contains(&key)
                && cell.write.is_none_or(|write| match is_own(write) {
                    true => cell.agreed.is_some() || write.moment.mobility == Mobility::Fixed,
                    false => is_synchronised(write.moment, now, self.last_barrier),
                });
            note(&mut cell.pending, now, lane);
        }
        is_settled
    }

    /// Notes a write, and says whether what it leaves is settled. An unaligned one overlaps its neighbours.
    pub fn write(&mut self, now: Moment, lane: usize, address: Address, bytes: u64, word: Word) -> bool {
        let mut is_settled = true;
        for key in self.cells(address, bytes) {
            let cell = self.cells.entry(key).or_default();
            match &mut cell.write {
                Some(write) if write.moment.step == now.step => {
                    write.lanes |= 1 << lane;
                    cell.agreed = cell.agreed.filter(|&agreed| agreed == word);
                }
                _ => {
                    (cell.write, cell.agreed) = (Some(Touch { moment: now, lanes: 1 << lane }), Some(word));
                    self.written.push(key);
                }
            }
            is_settled &= !self.racy.contains(&key);
        }
        is_settled
    }

    /// Ends an instruction that wrote.
    pub fn finish(&mut self) {
        for key in self.written.drain(..) {
            let Some(Cell { write: Some(write), pending, .. }) = self.cells.get_mut(&key) else { continue };
            let is_in_order = |earlier: &Touch| {
                earlier.lanes & write.lanes != 0 && earlier.moment.mobility != Mobility::Free
                    || is_synchronised(earlier.moment, write.moment, self.last_barrier)
            };
            self.racy.extend((!pending.iter().all(is_in_order)).then_some(key));
            pending.clear();
            pending.push(*write);
        }
    }

    /// For lanes of one instruction whose accesses overlap without being the same: a compiler may split them.
    pub fn spoil(&mut self, address: Address, bytes: u64) {
        self.racy.extend(self.cells(address, bytes));
    }
}

fn is_synchronised(earlier: Moment, later: Moment, last_barrier: u64) -> bool {
    let in_order = match (earlier.mobility, later.mobility) {
        (Mobility::Free, _) | (_, Mobility::Free) => false,
        (Mobility::Fixed, Mobility::Fixed) => true,
        _ => earlier.step < last_barrier,
    };
    in_order && earlier.exec & later.exec != 0
}

fn note(pending: &mut SmallVec<[Touch; 2]>, now: Moment, lane: usize) {
    match pending.last_mut() {
        Some(touch) if touch.moment.step == now.step => touch.lanes |= 1 << lane,
        _ => pending.push(Touch { moment: now, lanes: 1 << lane }),
    }
}
