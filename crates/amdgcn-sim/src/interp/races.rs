//! Finds the memory whose contents depend on an order of lanes that the IR does not give.
//!
//! Two instructions are in order if one lane touches the place in both: no compiler may swap them then. They
//! are also in order if their lanes have been together in between, and either a barrier lies between them, or both are of a kind
//! that compilers never tell apart by address. Within an instruction, the lanes go in ascending order.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::world::{Address, Space, Word};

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
    history: History,
    /// The cells that this instruction wrote.
    written: Vec<Address>,
    /// The cells with a write out of order. It outlives the run: the next knows from its start.
    racy: &'a mut FxHashSet<Address>,
}

impl<'a> Races<'a> {
    pub fn new(granule: u64, racy: &'a mut FxHashSet<Address>) -> Self {
        Self { granule, cells: FxHashMap::default(), history: History::default(), written: Vec::new(), racy }
    }

    pub fn barrier(&mut self, step: u64) {
        self.history.last_barrier = step;
    }

    /// Notes that these lanes start a block together.
    pub fn meet(&mut self, step: u64, exec: u64) {
        self.history.meetings.retain(|&(_, earlier)| earlier & !exec != 0);
        self.history.meetings.push((step, exec));
    }

    fn cells(&self, address: Address, bytes: u64) -> impl Iterator<Item = Address> + use<> {
        let is_texel = matches!(address.space, Space::Texel(_));
        let offsets =
            if is_texel { 0..1 } else { address.offset & !(self.granule - 1)..address.offset + bytes };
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
                    false => self.history.orders(write.moment, now),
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
                    || self.history.orders(earlier.moment, write.moment)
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

#[derive(Default)]
struct History {
    last_barrier: u64,
    /// The last step at which each set of lanes was together, unless a larger set has been since.
    meetings: Vec<(u64, u64)>,
}

impl History {
    fn orders(&self, earlier: Moment, later: Moment) -> bool {
        let stays_in_order = match (earlier.mobility, later.mobility) {
            (Mobility::Free, _) | (_, Mobility::Free) => false,
            (Mobility::Fixed, Mobility::Fixed) => true,
            _ => earlier.step < self.last_barrier,
        };
        let joins = |&(step, exec): &(u64, u64)| {
            step > earlier.step && exec & earlier.exec != 0 && exec & later.exec != 0
        };
        stays_in_order && (earlier.exec & later.exec != 0 || self.meetings.iter().any(joins))
    }
}

fn note(pending: &mut SmallVec<[Touch; 2]>, now: Moment, lane: usize) {
    match pending.last_mut() {
        Some(touch) if touch.moment.step == now.step => touch.lanes |= 1 << lane,
        _ => pending.push(Touch { moment: now, lanes: 1 << lane }),
    }
}
