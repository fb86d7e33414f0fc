//! An LLVM value as a list of scalars.

/// A run of `Walker::parts`: scalars of any types, lowest bits first.
#[derive(Clone, Copy, Debug)]
pub(super) struct SplitValue {
    pub first: u32,
    pub count: u32,
}

impl SplitValue {
    /// The result of an instruction that has none.
    pub const NONE: Self = Self { first: 0, count: 0 };

    pub fn range(self) -> std::ops::Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}
