//! The copies that a block has made, so that each is made once.

use rustc_hash::FxHashMap;

use super::word::{Pair, Word};
use crate::mir::{self, Inst, Operand, RegFile};

/// The copies of constants and registers that the current block has made.
#[derive(Default)]
pub(super) struct Copies {
    /// Entries of earlier epochs are stale. Clearing the map for each block would be quadratic.
    pub epoch: u32,
    /// By word, file, and how often the word came earlier in the same tuple.
    pub made: FxHashMap<(Word, RegFile, u8), Made>,
    /// Words of two halves, by those.
    pub joined: FxHashMap<[(Word, bool); 2], Made>,
    pub placeholders: FxHashMap<u32, mir::Value>,
    /// The addresses that are made of an argument and a constant, with their registers.
    pub addresses: Vec<(Pair, Operand)>,
    /// The high dword of the first 32-bit address that a scalar load reads, and the registers of its window.
    pub window: Option<(u32, Operand)>,
    /// The moves that make those.
    pub initial: Vec<Inst>,
}

pub(super) struct Made {
    pub epoch: u32,
    pub last_use: usize,
    pub value: mir::Value,
}

impl Made {
    /// Once a copy has lain unused for long, a new move is cheaper than its register.
    pub fn is_recent(&self, epoch: u32, now: usize) -> bool {
        let reach = if self.value.file() == RegFile::Sgpr { 256 } else { 48 };
        self.epoch == epoch && now <= self.last_use + reach
    }
}

impl Copies {
    /// The moves that belong right after `Op::Entry`.
    pub fn into_initial(mut self) -> impl Iterator<Item = Inst> {
        self.initial.sort_by_key(|set| set.constant().is_some());
        self.initial.into_iter()
    }

    pub fn forget(&mut self) {
        self.epoch += 1;
    }

    pub fn find(&mut self, key: (Word, RegFile, u8), now: usize) -> Option<&mut Made> {
        self.made.get_mut(&key).filter(|made| made.is_recent(self.epoch, now))
    }

    /// The word that has recently been made of these halves.
    pub fn find_joined(&self, halves: [(Word, bool); 2], now: usize) -> Option<Word> {
        self.joined.get(&halves).filter(|made| made.is_recent(self.epoch, now)).map(|made| made.value.into())
    }

    pub fn note_joined(&mut self, halves: [(Word, bool); 2], value: mir::Value, now: usize) {
        self.joined.insert(halves, Made { epoch: self.epoch, last_use: now, value });
    }
}
