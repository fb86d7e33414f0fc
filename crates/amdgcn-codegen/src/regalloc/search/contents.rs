//! A value for each register, and the registers of each value.

use super::super::bank::Slot;
use super::stretch::{NAMES, Name, UNDEFINED};

/// The search keeps to the registers that one word has a bit for.
pub const REGISTERS: usize = u64::BITS as usize;

/// Prices are added up for this many registers at once, which the compiler makes one instruction.
/// Their tables are longer by as much.
pub const LANES: usize = 8;

pub type Row = [Name; REGISTERS];

/// The members of a set of registers, from the lowest up.
pub fn slots(mut set: u64) -> impl Iterator<Item = Slot> {
    std::iter::from_fn(move || {
        let slot = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        slot
    })
}

/// The set of the registers below `end`.
pub fn below(end: Slot) -> u64 {
    if end < REGISTERS { (1 << end) - 1 } else { u64::MAX }
}

pub struct Contents {
    row: Row,
    holders: [u64; NAMES],
}

impl Default for Contents {
    fn default() -> Self {
        Self { row: [UNDEFINED; REGISTERS], holders: [0; NAMES] }
    }
}

impl Contents {
    /// Empties it for a stretch with this many names.
    pub fn clear(&mut self, names: usize) {
        self.row = [UNDEFINED; REGISTERS];
        self.holders[..names].fill(0);
    }

    /// Returns what the register held.
    #[inline]
    pub fn put(&mut self, slot: Slot, name: Name) -> Name {
        let old = std::mem::replace(&mut self.row[slot], name);
        self.holders[usize::from(old)] &= !(1 << slot);
        self.holders[usize::from(name)] |= 1 << slot;
        old
    }

    pub fn row(&self) -> &Row {
        &self.row
    }

    #[inline]
    pub fn holders(&self, name: Name) -> u64 {
        self.holders[usize::from(name)]
    }

    pub fn find(&self, name: Name) -> Option<Slot> {
        slots(self.holders(name)).next()
    }
}
