//! Bit fields of descriptors.

use crate::math::low_bits;

/// A field may go on into the next dword.
#[derive(Clone, Copy)]
pub struct Field {
    dword: usize,
    first: u32,
    width: u32,
}

/// What a generation lacks reads as zero.
pub const ABSENT: Field = field(0, 0, 0);

pub const fn field(dword: usize, first: u32, width: u32) -> Field {
    Field { dword, first, width }
}

impl Field {
    #[inline]
    pub fn wide(self, descriptor: &[u32]) -> u64 {
        let next = descriptor.get(self.dword + 1).copied().unwrap_or(0);
        (u64::from(next) << 32 | u64::from(descriptor[self.dword])) >> self.first & low_bits(self.width)
    }

    #[inline]
    pub fn of(self, descriptor: &[u32]) -> u32 {
        self.wide(descriptor) as u32
    }

    #[inline]
    pub fn is_set(self, descriptor: &[u32]) -> bool {
        self.wide(descriptor) != 0
    }
}
