//! What the source promises of the values that a function takes from outside.

/// A condition that a value meets, or else is poison: LLVM's `range`, `nonnull`, `align`, `nofpclass` and their
/// metadata. A promise may be stricter than the source's, since it only bounds the inputs that `verify` tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    /// The bits lie from `first` to `last`, which may wrap around.
    Range {
        /// The lowest value.
        first: u64,
        /// The highest.
        last: u64,
    },
    /// The value is a multiple of this power of two.
    Aligned(u64),
    /// A float has none of the classes in this mask, which is that of [`Op::FClass`](crate::Op::FClass).
    NotOfClass(u16),
    /// A narrow parameter fills its register with copies of its sign (`signext`).
    SignExtended,
    /// It fills its register with zeros (`zeroext`).
    ZeroExtended,
}
