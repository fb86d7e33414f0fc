//! Sparse memory whose untouched contents follow from a seed.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::residence::Residence;
use super::{Address, Space, Word};
use crate::math::{AtomicOp, low_bits, mix, unit_float};

/// A dword that the run wrote.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    pub word: Word,
    /// The lanes that wrote to it.
    pub lanes: u64,
    /// The value of [`Memory::origin`] at the last write.
    pub origin: u32,
}

/// What the reference has chosen about single places, besides their contents.
#[derive(Clone, Debug, Default)]
struct Traits {
    /// Where the dwords lie that atomics go to.
    residences: FxHashMap<Address, Residence>,
    /// The starts of the accesses that the source says are to a swizzled buffer.
    swizzled: FxHashSet<Address>,
    /// The dwords that get other contents at each reading of the clock, until the run writes them.
    changing: FxHashSet<Address>,
}

#[derive(Clone, Debug)]
pub struct Memory {
    seed: u64,
    /// First contents that were chosen instead of following from the seed. Keys are dword aligned.
    chosen: Arc<FxHashMap<Address, u32>>,
    traits: Arc<Traits>,
    /// How often the clock has been read.
    pub epoch: u32,
    written: FxHashMap<Address, Written>,
    /// The wave whose private memory is in `written`, and that of the others.
    wave: usize,
    parked: FxHashMap<usize, Vec<(Address, Written)>>,
    /// The running instruction (an IR index or a byte offset), noted with each write for reports.
    pub origin: u32,
}

fn aligned(address: Address) -> (Address, u32) {
    (Address { offset: address.offset & !3, ..address }, (address.offset & 3) as u32 * 8)
}

impl Memory {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            seed,
            chosen: Arc::default(),
            traits: Arc::default(),
            epoch: 0,
            written: FxHashMap::default(),
            wave: 0,
            parked: FxHashMap::default(),
            origin: 0,
        }
    }

    pub(super) fn replay(&self) -> Self {
        let written = FxHashMap::with_capacity_and_hasher(self.written.len(), FxBuildHasher);
        Self {
            chosen: Arc::clone(&self.chosen),
            traits: Arc::clone(&self.traits),
            written,
            ..Self::new(self.seed)
        }
    }

    /// The index of the running wave in its workgroup.
    pub fn wave(&self) -> usize {
        self.wave
    }

    /// Puts the private memory of another wave of the workgroup in place.
    pub fn enter_wave(&mut self, wave: usize) {
        if wave != self.wave {
            let private =
                self.written.extract_if(|address, _| matches!(address.space, Space::Scratch { .. }));
            self.parked.insert(std::mem::replace(&mut self.wave, wave), private.collect());
            self.written.extend(self.parked.remove(&wave).unwrap_or_default());
        }
    }

    /// Chooses the first contents of the dword around `address`, unless they are settled.
    /// `choose` gets a hash of the place.
    pub fn suggest(&mut self, address: Address, choose: impl FnOnce(u64) -> u32) {
        let (cell, _) = aligned(address);
        if !self.written.contains_key(&cell) {
            let cell = self.in_epoch(cell);
            Arc::make_mut(&mut self.chosen).entry(cell).or_insert_with(|| choose(cell.noise(self.seed)));
        }
    }

    /// Lets the dword around `address` change at each reading of the clock, unless its contents are settled.
    pub fn let_change(&mut self, address: Address) {
        let (cell, _) = aligned(address);
        if !self.written.contains_key(&cell) && !self.chosen.contains_key(&cell) {
            Arc::make_mut(&mut self.traits).changing.insert(cell);
        }
    }

    pub fn changes(&self, address: Address) -> bool {
        self.traits.changing.contains(&aligned(address).0)
    }

    /// The name under which a dword has its contents since the last reading of the clock.
    #[inline]
    fn in_epoch(&self, cell: Address) -> Address {
        if self.epoch == 0 || !self.changes(cell) {
            return cell;
        }
        Address::new(Space::Buffer(mix(cell.noise(0), self.epoch.into())), 0)
    }

    pub fn note_swizzled(&mut self, start: Address) {
        Arc::make_mut(&mut self.traits).swizzled.insert(start);
    }

    pub fn is_swizzled(&self, start: Address) -> bool {
        self.traits.swizzled.contains(&start)
    }

    /// Settles the first contents of these bytes as they are, so that no later suggestion changes them.
    pub fn pin(&mut self, address: Address, bytes: u64) {
        let (first, shift) = aligned(address);
        for cell in (0..u64::from(shift / 8) + bytes).step_by(4).map(|offset| first.plus(offset)) {
            let initial = self.initial(cell);
            if initial.is_exact() {
                self.suggest(cell, |_| initial.bits);
            }
        }
    }

    /// Puts a dword in the least capable memory that this and all earlier promises about it allow.
    pub fn promise(&mut self, address: Address, worst: Residence) {
        let known = Arc::make_mut(&mut self.traits).residences.entry(aligned(address).0).or_insert(worst);
        *known = worst.min(*known);
    }

    pub fn residence(&self, address: Address) -> Residence {
        self.traits.residences.get(&aligned(address).0).copied().unwrap_or(Residence::CoarseGrained)
    }

    /// Places constant data, padded with zeros, at a dword-aligned address.
    pub fn preload(&mut self, address: Address, bytes: &[u8]) {
        let dword = |chunk: &[u8]| chunk.iter().rev().fold(0, |dword, &byte| dword << 8 | u32::from(byte));
        let cells = (0..).step_by(4).map(|offset| address.plus(offset));
        Arc::make_mut(&mut self.chosen).extend(cells.zip(bytes.chunks(4).map(dword)));
    }

    /// What an aligned dword held before the run.
    pub fn initial(&self, cell: Address) -> Word {
        let cell = self.in_epoch(cell);
        match (self.chosen.get(&cell), cell.space) {
            (Some(&bits), _) => Word::exact(bits),
            (None, Space::Scratch { .. }) => Word::UNKNOWN,
            (None, Space::Texel(_)) => Word::exact(unit_float(cell.noise(self.seed)).to_bits()),
            (None, _) => Word::exact(cell.noise(self.seed) as u32),
        }
    }

    fn cell(&self, cell: Address) -> Word {
        self.written.get(&cell).map_or_else(|| self.initial(cell), |written| written.word)
    }

    /// The dword at any alignment.
    pub fn load(&self, address: Address) -> Word {
        self.load_bytes(address, 4)
    }

    /// One to four bytes at any alignment, zero-extended.
    pub fn load_bytes(&self, address: Address, count: u32) -> Word {
        let (cell, shift) = aligned(address);
        if shift == 0 && count == 4 {
            return self.cell(cell);
        }
        let low = self.cell(cell).without_tolerance();
        let high =
            if shift + count * 8 > 32 { self.cell(cell.plus(4)).without_tolerance() } else { Word::ZERO };
        let field =
            |low, high| ((u64::from(high) << 32 | u64::from(low)) >> shift & low_bits(count * 8)) as u32;
        Word { bits: field(low.bits, high.bits), unknown: field(low.unknown, high.unknown), ulps: 0 }
    }

    pub fn store(&mut self, lane: usize, address: Address, word: Word) {
        self.store_bytes(lane, address, 4, word);
    }

    /// Stores the low one to four bytes of `word` at any alignment.
    pub fn store_bytes(&mut self, lane: usize, address: Address, count: u32, word: Word) {
        let (first, shift) = aligned(address);
        if shift == 0 && count == 4 {
            return self.set_cell(lane, first, word);
        }
        let word = word.without_tolerance();
        for (cell, part) in [(first, 0), (first.plus(4), 32)] {
            let place = |value: u64| (value << shift >> part) as u32;
            let mask = place(low_bits(count * 8));
            if mask != 0 {
                let old = self.cell(cell).without_tolerance();
                let merge = |old: u32, new: u32| old & !mask | place(new.into()) & mask;
                let (bits, unknown) = (merge(old.bits, word.bits), merge(old.unknown, word.unknown));
                self.set_cell(lane, cell, Word { bits, unknown, ulps: 0 });
            }
        }
    }

    /// Makes the dword around `address` unknown, unless the run has written it.
    pub fn forget_initial(&mut self, lane: usize, address: Address) {
        if !self.is_written(address) {
            self.set_cell(lane, aligned(address).0, Word::UNKNOWN);
        }
    }

    /// Whether the run has written the dword around `address`.
    pub fn is_written(&self, address: Address) -> bool {
        self.written.contains_key(&aligned(address).0)
    }

    fn set_cell(&mut self, lane: usize, cell: Address, word: Word) {
        let written = self.written.entry(cell).or_insert(Written { word, lanes: 0, origin: 0 });
        *written = Written { word, lanes: written.lanes | 1 << lane, origin: self.origin };
    }

    /// An atomic on as many dwords as `data` has (one or two); returns what they held.
    /// `compare` is empty except for a compare-and-swap.
    pub fn atomic(
        &mut self,
        lane: usize,
        address: Address,
        op: AtomicOp,
        data: &[Word],
        compare: &[Word],
    ) -> [Word; 2] {
        let old = [self.load(address), if data.len() > 1 { self.load(address.plus(4)) } else { Word::ZERO }];
        let known = old.iter().chain(data).chain(compare).all(|word| word.is_exact());
        let new = op.apply(32 * data.len() as u32, Word::join(&old), Word::join(data), Word::join(compare));
        for (index, &operand) in (0..).zip(data) {
            let computed = Word::new((new >> (32 * index)) as u32, known);
            self.store(lane, address.plus(4 * index), if op == AtomicOp::Swap { operand } else { computed });
        }
        old
    }

    /// Every dword that the run wrote, in no particular order.
    pub fn writes(&self) -> impl Iterator<Item = (Address, &Written)> {
        self.written.iter().map(|(&address, written)| (address, written))
    }

    pub fn written(&self, cell: Address) -> Option<&Written> {
        self.written.get(&cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unaligned_stores_are_seen_and_spare_their_neighbours() {
        let mut memory = Memory::new(1);
        memory.preload(Address::lds(0), &[1, 2, 3, 4, 5, 6, 7, 8]);
        memory.store_bytes(0, Address::lds(3), 2, Word::exact(0xffff_bbaa));
        assert_eq!(memory.load(Address::lds(2)), Word::exact(0x06bb_aa03));
        assert_eq!(memory.replay().load(Address::lds(2)), Word::exact(0x0605_0403));
    }

    #[test]
    fn atomics_return_the_old_value() {
        let (mut memory, address) = (Memory::new(1), Address::global(64));
        memory.suggest(address, |_| 7);
        assert_eq!(memory.atomic(0, address, AtomicOp::Add, &[Word::exact(2)], &[])[0], Word::exact(7));
        assert_eq!(memory.load(address), Word::exact(9));
    }
}
