//! Sets of registers.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use crate::regalloc::pool::{MAX_REGS, PhysReg};

const WORDS: usize = MAX_REGS / 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegSet([u64; WORDS]);

impl RegSet {
    /// The registers below `end`.
    #[inline]
    pub fn below(end: PhysReg) -> Self {
        static ALL: [RegSet; MAX_REGS + 1] = {
            let (mut sets, mut reg) = ([RegSet([0; WORDS]); MAX_REGS + 1], 0);
            while reg < MAX_REGS {
                sets[reg + 1] = sets[reg];
                sets[reg + 1].0[reg / 64] |= 1 << (reg % 64);
                reg += 1;
            }
            sets
        };
        ALL[end.min(MAX_REGS)]
    }

    pub fn range(first: PhysReg, width: usize) -> Self {
        Self::below(first + width) & !Self::below(first)
    }

    pub fn of_parity(is_odd: bool) -> Self {
        Self([0x5555_5555_5555_5555 << u32::from(is_odd); WORDS])
    }

    pub fn insert(&mut self, reg: PhysReg) {
        self.0[reg / 64] |= 1 << (reg % 64);
    }

    pub fn remove(&mut self, reg: PhysReg) {
        self.0[reg / 64] &= !(1 << (reg % 64));
    }

    pub fn contains(&self, reg: PhysReg) -> bool {
        self.0.get(reg / 64).is_some_and(|word| word >> (reg % 64) & 1 == 1)
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// The registers at which an aligned run of `width` members starts. `alignment` is 1, 2 or 4.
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

/// A set yields its registers from the lowest up.
impl Iterator for RegSet {
    type Item = PhysReg;

    fn next(&mut self) -> Option<PhysReg> {
        let index = self.0.iter().position(|&word| word != 0)?;
        let word = &mut self.0[index];
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(index * 64 + bit)
    }
}

impl FromIterator<PhysReg> for RegSet {
    fn from_iter<I: IntoIterator<Item = PhysReg>>(regs: I) -> Self {
        let mut set = Self::default();
        regs.into_iter().for_each(|reg| set.insert(reg));
        set
    }
}

impl BitAnd for RegSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for RegSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitOrAssign for RegSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Not for RegSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn runs_are_the_aligned_windows_inside_the_set(holes in prop::collection::vec(0..MAX_REGS, 0..40),
                                                       width in 1..17usize, shift in 0..3usize) {
            let set = !holes.into_iter().collect::<RegSet>();
            let expected = (0..MAX_REGS).step_by(1 << shift).filter(|&s| (s..s + width).all(|s| set.contains(s)));
            prop_assert_eq!(set.runs(width, 1 << shift), expected.collect::<RegSet>());
        }
    }
}
