//! A run of bits in a descriptor.

/// A run of bits, counted from bit 0 of the first dword. It may cross into the next dword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: &'static str,
    pub first: u32,
    pub bits: u32,
}

impl Field {
    /// The dword in which it starts.
    pub const fn dword(self) -> usize {
        self.first as usize / 32
    }

    /// Its first bit within that dword.
    pub const fn shift(self) -> u32 {
        self.first % 32
    }

    /// The largest value that it holds.
    pub const fn max(self) -> u64 {
        (1 << self.bits) - 1
    }

    pub fn get(self, dwords: &[u32]) -> u64 {
        let pair = dwords[self.dword()..].iter().zip([0, 32]);
        pair.map(|(&dword, at)| u64::from(dword) << at).sum::<u64>() >> self.shift() & self.max()
    }

    /// Replaces the field with the low bits of `value`.
    pub fn set(self, dwords: &mut [u32], value: u64) {
        let changed = ((self.get(dwords) ^ value) & self.max()) << self.shift();
        for (dword, at) in dwords[self.dword()..].iter_mut().zip([0, 32]) {
            *dword ^= (changed >> at) as u32;
        }
    }
}
