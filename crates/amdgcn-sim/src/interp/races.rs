//! Finds the memory whose contents depend on an order of lanes that the IR does not give.
//!
//! Two instructions are in order if one lane touches the place in both: no compiler may swap them then. They
//! are also in order if their lanes have been together in between, and either a barrier lies between them, or both are of a kind
//! that compilers never tell apart by address. Within an instruction, the lanes go in ascending order.
//! Instructions of different waves are in order only if the waves have met at a barrier in between.

use rustc_hash::{FxHashMap, FxHashSet};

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
    pub wave: usize,
    pub exec: u64,
    pub mobility: Mobility,
}

/// What one execution did to one dword.
#[derive(Clone, Copy)]
struct Touch {
    moment: Moment,
    lanes: u64,
    /// The bytes that all its lanes touched.
    bytes: u8,
}

impl Touch {
    /// Takes in another lane of the same execution, if `other` is that.
    fn absorb(&mut self, other: Self) -> bool {
        let is_same = self.moment.step == other.moment.step;
        if is_same {
            (self.lanes, self.bytes) = (self.lanes | other.lanes, self.bytes & other.bytes);
        }
        is_same
    }

    /// Whether one lane's own program orders the two.
    fn shares_lane(self, other: Self) -> bool {
        let may_move = [self, other].iter().any(|touch| touch.moment.mobility == Mobility::Free);
        self.moment.wave == other.moment.wave
            && self.lanes & other.lanes != 0
            && self.bytes & other.bytes != 0
            && !may_move
    }
}

/// The history of a dword, or of a whole texel.
#[derive(Default)]
struct Cell {
    write: Option<Touch>,
    /// What the last write wrote, unless its lanes disagreed: each might then read its own value back.
    agreed: Option<Word>,
    /// The accesses before the last write, until it is finished; then the reads since.
    pending: Vec<Touch>,
}

pub struct Races<'a> {
    cells: FxHashMap<Address, Cell>,
    history: History,
    /// The cells that this instruction wrote after earlier accesses.
    rewritten: Vec<Address>,
    /// The cells with a write out of order. It outlives the run: the next knows from its start.
    racy: &'a mut FxHashSet<Address>,
}

/// The cells of an access, each with a mask of its bytes.
fn cells(address: Address, bytes: u64) -> impl Iterator<Item = (Address, u8)> {
    let is_texel = matches!(address.space, Space::Texel(_));
    let (start, end) = if is_texel { (0, 4) } else { (address.offset, address.offset + bytes) };
    (start & !3..end).step_by(4).map(move |offset| {
        let mask = 0xf << start.saturating_sub(offset) & 0xf >> (offset + 4).saturating_sub(end);
        (Address { offset, ..address }, mask)
    })
}

impl<'a> Races<'a> {
    pub fn new(racy: &'a mut FxHashSet<Address>) -> Self {
        Self { cells: FxHashMap::default(), history: History::default(), rewritten: Vec::new(), racy }
    }

    pub fn barrier(&mut self, step: u64) {
        self.history.last_barrier = step;
    }

    /// Notes that all waves of the workgroup have come to a barrier.
    pub fn gather(&mut self, step: u64) {
        self.history.last_gathering = step;
    }

    /// Notes that these lanes start a block together.
    pub fn meet(&mut self, step: u64, exec: u64) {
        self.history.meetings.retain(|&(_, earlier)| earlier & !exec != 0);
        self.history.meetings.push((step, exec));
    }

    /// Notes a read, and says whether what it sees is settled.
    pub fn read(&mut self, moment: Moment, lane: usize, address: Address, bytes: u64) -> bool {
        let mut is_settled = true;
        for (key, bytes) in cells(address, bytes) {
            let (cell, read) =
                (self.cells.entry(key).or_default(), Touch { moment, lanes: 1 << lane, bytes });
            is_settled &= !self.racy.contains(&key)
                && cell.write.is_none_or(|write| match write.shares_lane(read) {
                    true => cell.agreed.is_some() || write.moment.mobility == Mobility::Fixed,
                    false => self.history.orders(write.moment, moment),
                });
            if !cell.pending.last_mut().is_some_and(|last| last.absorb(read)) {
                cell.pending.push(read);
            }
        }
        is_settled
    }

    /// Notes a write, and says whether what it leaves is settled.
    pub fn write(&mut self, moment: Moment, lane: usize, address: Address, bytes: u64, word: Word) -> bool {
        let mut is_settled = true;
        for (key, bytes) in cells(address, bytes) {
            let (cell, write) =
                (self.cells.entry(key).or_default(), Touch { moment, lanes: 1 << lane, bytes });
            if cell.write.as_mut().is_some_and(|last| last.absorb(write)) {
                cell.agreed = cell.agreed.filter(|&agreed| agreed == word);
            } else {
                cell.pending.extend(cell.write.replace(write));
                cell.agreed = Some(word);
                self.rewritten.extend((!cell.pending.is_empty()).then_some(key));
            }
            is_settled &= !self.racy.contains(&key);
        }
        is_settled
    }

    /// Ends an instruction.
    pub fn finish(&mut self) {
        for key in self.rewritten.drain(..) {
            let Some(Cell { write: Some(write), pending, .. }) = self.cells.get_mut(&key) else { continue };
            // A lane that fills a dword piece by piece makes one write of it.
            let is_piece = |earlier: &Touch| {
                (earlier.moment.wave, earlier.lanes) == (write.moment.wave, write.lanes)
                    && write.lanes.is_power_of_two()
                    && earlier.moment.mobility != Mobility::Free
            };
            let pieces =
                pending.extract_if(.., |earlier| is_piece(earlier)).fold(0, |all, piece| all | piece.bytes);
            write.bytes |= pieces;
            let is_in_order = |earlier: Touch| {
                earlier.shares_lane(*write) || self.history.orders(earlier.moment, write.moment)
            };
            self.racy.extend((!pending.drain(..).all(is_in_order)).then_some(key));
        }
    }

    /// For lanes of one instruction whose accesses overlap without being the same: a compiler may split them.
    pub fn spoil(&mut self, address: Address, bytes: u64) {
        self.racy.extend(cells(address, bytes).map(|(key, _)| key));
    }
}

#[derive(Default)]
struct History {
    last_barrier: u64,
    last_gathering: u64,
    /// The last step at which each set of lanes was together, unless a larger set has been since.
    meetings: Vec<(u64, u64)>,
}

impl History {
    fn orders(&self, earlier: Moment, later: Moment) -> bool {
        let stays_in_order = match (earlier.mobility, later.mobility) {
            (Mobility::Free, _) | (_, Mobility::Free) => false,
            _ if earlier.step <= self.last_gathering => return true,
            _ if earlier.wave != later.wave => false,
            (Mobility::Fixed, Mobility::Fixed) => true,
            _ => earlier.step < self.last_barrier,
        };
        let joins = |&(step, exec): &(u64, u64)| {
            step > earlier.step && exec & earlier.exec != 0 && exec & later.exec != 0
        };
        stays_in_order && (earlier.exec & later.exec != 0 || self.meetings.iter().any(joins))
    }
}
