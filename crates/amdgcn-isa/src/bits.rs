//! Fields of an instruction's words.

/// A run of bits, counted from bit 0 of the first dword.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits {
    low: u8,
    width: u8,
}

pub(crate) const fn bits(low: u8, width: u8) -> Bits {
    Bits { low, width }
}

pub(crate) const fn bit(position: u8) -> Bits {
    bits(position, 1)
}

/// A field that the format lacks: it takes nothing and reads as zero.
pub(crate) const ABSENT: Bits = bits(0, 0);

/// The top six bits of the first dword, which tell most formats apart.
pub(crate) const TAG: Bits = bits(26, 6);

impl Bits {
    /// The low bits of `value`, moved into the field.
    #[inline]
    pub(crate) fn place(self, value: impl Into<u32>) -> u128 {
        u128::from(value.into() & self.max()) << self.low
    }

    #[inline]
    pub(crate) const fn read(self, words: u128) -> u32 {
        (words >> self.low) as u32 & self.max()
    }

    pub(crate) const fn read_signed(self, words: u128) -> i32 {
        let spare = 32 - self.width as u32;
        (self.read(words).wrapping_shl(spare) as i32).wrapping_shr(spare)
    }

    pub(crate) const fn is_set(self, words: u128) -> bool {
        self.read(words) != 0
    }

    pub(crate) const fn width(self) -> u8 {
        self.width
    }

    /// The largest value that fits.
    pub(crate) const fn max(self) -> u32 {
        ((1u64 << self.width) - 1) as u32
    }
}
