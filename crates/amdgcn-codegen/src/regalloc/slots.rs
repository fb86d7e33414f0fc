//! Sets of registers, and which value is in which.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use super::bank::{MAX_SLOTS, Slot};
use crate::mir::Value;

const WORDS: usize = MAX_SLOTS / 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SlotSet([u64; WORDS]);

impl SlotSet {
    /// The slots below `end`.
    pub fn below(end: Slot) -> Self {
        Self(std::array::from_fn(|word| match end.saturating_sub(word * 64) {
            bits @ 0..64 => (1 << bits) - 1,
            _ => u64::MAX,
        }))
    }

    pub fn window(first: Slot, width: usize) -> Self {
        Self::below(first + width) & !Self::below(first)
    }

    pub fn insert(&mut self, slot: Slot) {
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    pub fn remove(&mut self, slot: Slot) {
        self.0[slot / 64] &= !(1 << (slot % 64));
    }

    pub fn contains(&self, slot: Slot) -> bool {
        self.0.get(slot / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// The slots at which an aligned run of `width` members starts. `alignment` is 1, 2 or 4.
    pub fn runs(self, width: usize, alignment: usize) -> Self {
        let aligned = u64::MAX / ((1 << alignment) - 1);
        let mut starts = Self(self.0.map(|word| word & aligned));
        let mut shifted = self;
        for _ in 1..width {
            let words = shifted.0;
            shifted =
                Self(std::array::from_fn(|i| words[i] >> 1 | words.get(i + 1).map_or(0, |up| up << 63)));
            starts = starts & shifted;
        }
        starts
    }
}

/// A set yields its slots from the lowest up.
impl Iterator for SlotSet {
    type Item = Slot;

    fn next(&mut self) -> Option<Slot> {
        let index = self.0.iter().position(|&word| word != 0)?;
        let word = &mut self.0[index];
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(index * 64 + bit)
    }
}

impl FromIterator<Slot> for SlotSet {
    fn from_iter<I: IntoIterator<Item = Slot>>(slots: I) -> Self {
        let mut set = Self::default();
        slots.into_iter().for_each(|slot| set.insert(slot));
        set
    }
}

impl BitAnd for SlotSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for SlotSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitOrAssign for SlotSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Not for SlotSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// The register of each live value. A value has one home; further copies last for one instruction.
pub struct Homes {
    slots: Vec<Option<u8>>,
    owners: [Option<Value>; MAX_SLOTS],
    occupied: SlotSet,
}

impl Homes {
    pub fn new(values: usize) -> Self {
        Self { slots: vec![None; values], owners: [None; MAX_SLOTS], occupied: SlotSet::default() }
    }

    pub fn of(&self, value: Value) -> Option<Slot> {
        self.slots[value.index()].map(Slot::from)
    }

    pub fn owner(&self, slot: Slot) -> Option<Value> {
        self.owners[slot]
    }

    pub fn occupied(&self) -> SlotSet {
        self.occupied
    }

    pub fn assign(&mut self, value: Value, slot: Slot) {
        debug_assert!(self.owners[slot].is_none() && self.of(value).is_none());
        self.slots[value.index()] = Some(slot as u8);
        self.owners[slot] = Some(value);
        self.occupied.insert(slot);
    }

    /// Frees the value's register, if it has one, and returns it.
    pub fn release(&mut self, value: Value) -> Option<Slot> {
        let slot = Slot::from(self.slots[value.index()].take()?);
        self.owners[slot] = None;
        self.occupied.remove(slot);
        Some(slot)
    }

    pub fn clear(&mut self) {
        for slot in self.occupied {
            if let Some(value) = self.owners[slot] {
                self.release(value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn runs_are_the_aligned_windows_inside_the_set(holes in prop::collection::vec(0..MAX_SLOTS, 0..40),
                                                       width in 1..17usize, shift in 0..3usize) {
            let set = !holes.into_iter().collect::<SlotSet>();
            let expected = (0..MAX_SLOTS).step_by(1 << shift).filter(|&s| (s..s + width).all(|s| set.contains(s)));
            prop_assert_eq!(set.runs(width, 1 << shift), expected.collect::<SlotSet>());
        }
    }
}
