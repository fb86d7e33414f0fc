//! The names of the sources of vector memory instructions, in the order of [`Inst::srcs`](crate::Inst::srcs).

/// Picks one source of an instruction: by its name, or for an ALU instruction by its number.
pub trait SrcIndex: Copy {
    /// The position among the sources.
    fn index(self) -> usize;
}

/// The sources of an image instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageSrc {
    Resource,
    /// `Off` without a sampler.
    Sampler,
    /// The data of a store or an atomic, the zeroed result under TFE or LWE, or `Off`.
    Data,
    /// The first slot of the address. The others follow.
    Address,
}

/// The sources of a `Buffer` or `TBuffer` instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferSrc {
    Resource,
    /// The index, the offset, both or `Off`.
    Address,
    ScalarOffset,
    /// `Off` for a load that keeps nothing of its destination.
    Data,
}

/// The sources of a `Flat`, `Global` or `Scratch` instruction. Each may be `Off`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlatSrc {
    VectorAddress,
    ScalarAddress,
    Data,
}

impl SrcIndex for usize {
    #[inline]
    fn index(self) -> usize {
        self
    }
}

macro_rules! in_order {
    ($($names:ty),*) => {$(
        impl SrcIndex for $names {
            #[inline]
            fn index(self) -> usize {
                self as usize
            }
        }
    )*};
}

in_order!(ImageSrc, BufferSrc, FlatSrc);
