//! Sets of registers, and which value is in which.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use super::bank::{MAX_SLOTS, Slot};
use crate::mir::{File, Value};

const WORDS: usize = MAX_SLOTS / 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SlotSet([u64; WORDS]);

impl SlotSet {
    /// The slots below `end`.
    #[inline]
    pub fn below(end: Slot) -> Self {
        static ALL: [SlotSet; MAX_SLOTS + 1] = {
            let (mut sets, mut slot) = ([SlotSet([0; WORDS]); MAX_SLOTS + 1], 0);
            while slot < MAX_SLOTS {
                sets[slot + 1] = sets[slot];
                sets[slot + 1].0[slot / 64] |= 1 << (slot % 64);
                slot += 1;
            }
            sets
        };
        ALL[end.min(MAX_SLOTS)]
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

/// The register of each live value. A value has one home.
pub struct Homes {
    /// By value. An entry counts only if that register's owner agrees, so none is ever cleared.
    slots: Vec<u8>,
    /// Only those of the occupied registers count.
    owners: [Value; MAX_SLOTS],
    occupied: SlotSet,
}

impl Homes {
    pub fn new(values: usize, file: File) -> Self {
        Self { slots: vec![0; values], owners: [Value::undef(file); MAX_SLOTS], occupied: SlotSet::default() }
    }

    #[inline]
    pub fn of(&self, value: Value) -> Option<Slot> {
        let slot = Slot::from(self.slots[value.index()]);
        ((self.owners[slot] == value) & self.occupied.contains(slot)).then_some(slot)
    }

    pub fn of_all(&self, values: &[Value]) -> Option<impl Iterator<Item = u8>> {
        let slots = values.iter().map(|value| self.slots[value.index()]);
        let are_housed =
            slots.clone().zip(values).all(|(slot, &value)| self.owners[usize::from(slot)] == value);
        are_housed.then_some(slots)
    }

    #[inline]
    pub fn owner(&self, slot: Slot) -> Option<Value> {
        self.occupied.contains(slot).then(|| self.owners[slot])
    }

    pub fn occupied(&self) -> SlotSet {
        self.occupied
    }

    #[inline]
    pub fn assign(&mut self, value: Value, slot: Slot) {
        debug_assert!(self.owner(slot).is_none() && self.of(value).is_none());
        self.slots[value.index()] = slot as u8;
        self.owners[slot] = value;
        self.occupied.insert(slot);
    }

    /// Frees the value's register, if it has one, and returns it.
    pub fn release(&mut self, value: Value) -> Option<Slot> {
        self.of(value).inspect(|&slot| self.occupied.remove(slot))
    }

    pub fn release_all(&mut self, slots: SlotSet) {
        self.occupied = self.occupied & !slots;
    }

    /// Leaves only these values, in these registers.
    pub fn reset(&mut self, values: &[Value], slots: &[u8]) {
        self.occupied = SlotSet::default();
        values.iter().zip(slots).for_each(|(&value, &slot)| self.assign(value, slot.into()));
    }
}

/// Free registers that still hold a copy of a value, which a later tuple may find in its place.
pub struct Leftovers {
    values: [Value; MAX_SLOTS],
    slots: SlotSet,
}

impl Leftovers {
    pub fn new(file: File) -> Self {
        Self { values: [Value::undef(file); MAX_SLOTS], slots: SlotSet::default() }
    }

    pub fn clear(&mut self) {
        self.slots = SlotSet::default();
    }

    pub fn slots(&self) -> SlotSet {
        self.slots
    }

    pub fn retain(&mut self, keeps: impl Fn(Value) -> bool) {
        self.slots = self.slots.filter(|&slot| keeps(self.values[slot])).collect();
    }

    pub fn note(&mut self, value: Value, slot: Slot) {
        self.values[slot] = value;
        self.slots.insert(slot);
    }

    #[inline]
    pub fn forget(&mut self, slot: Slot) {
        self.slots.remove(slot);
    }

    #[inline]
    pub fn at(&self, slot: Slot) -> Option<Value> {
        self.slots.contains(slot).then(|| self.values[slot])
    }

    pub fn of(&self, value: Value) -> impl Iterator<Item = Slot> + '_ {
        self.slots.filter(move |&slot| self.values[slot] == value)
    }

    /// The homes of the values that have a copy.
    pub fn backed_homes(&self, homes: &Homes) -> SlotSet {
        self.slots.filter_map(|slot| homes.of(self.values[slot])).collect()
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
