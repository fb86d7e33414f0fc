//! What was done to an operation, or nearly done, and why.

use std::fmt;

use crate::{Dmask, Part};

/// A rewrite that was made, or that nearly applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note {
    /// Which one.
    pub rewrite: Rewrite,
    /// What came of it.
    pub outcome: Outcome,
    /// For a merge or a copy, the other operation, by its place in the same list.
    pub partner: Option<usize>,
}

/// The kinds of rewrite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "`summary` describes each")]
pub enum Rewrite {
    Delete,
    NarrowDmask,
    TrimStore,
    LodZero,
    DropMip,
    DropBias,
    DropOffset,
    DropSlice,
    A16,
    G16,
    D16Result,
    D16Store,
    Merge,
    MsaaLoad,
    HoistCommon,
    StartEarly,
    Unroll,
    StayInWqm,
}

/// Whether a rewrite was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It was.
    Made(Saving),
    /// Only this stood in its way.
    Blocked(MissedReason),
}

/// The dwords that a rewrite saves. The operation that takes over another's work may need more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Saving {
    /// Of the address.
    pub address: i32,
    /// Of the result, or of a store's data.
    pub data: i32,
}

/// Why a rewrite was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum MissedReason {
    #[error("the chip has no such form")]
    NotOnChip,
    #[error("it would save no register")]
    NothingSaved,
    #[error("the access is volatile")]
    Volatile,
    #[error("a gather's lanes are four texels, and its dmask picks their channel")]
    LanesAreTexels,
    #[error("dmask {0} has a gap, so the hardware would not fill in the dropped channel")]
    GapInDmask(Dmask),
    #[error("the last lane is -0.0, but the chip fills in +0.0")]
    NegativeZero,
    #[error("this chip fills in missing channels with zero, not with the first lane")]
    FillsWithZero,
    #[error("this chip fills in missing channels with the first lane, not with zero")]
    FillsWithFirstLane,
    #[error("a negative LOD differs from zero once the sampler adds its bias")]
    NegativeLod,
    #[error("`{0}` is not widened from 16 bits")]
    NotWidened(Part),
    #[error("the constant `{0}` is not exact in 16 bits")]
    Inexact(Part),
    #[error("`{0}` is sign-extended, and on this chip a negative one could land inside the image")]
    SignExtended(Part),
    #[error("lane {0} needs all 32 bits")]
    WideLane(usize),
    #[error("it may round differently, so it needs --demote-d16")]
    NeedsDemoteD16,
    #[error("LLVM has no gather with both d16 and a status word")]
    GatherWithStatus,
    #[error("a write, a barrier or the end of a block lies between them")]
    Apart,
    #[error("one of them returns a status word")]
    StatusWord,
    #[error("they read different channels")]
    DifferentChannels,
    #[error("this chip's image_msaa_load ignores the descriptor's swizzle")]
    MsaaLoadBug,
    #[error("it would take more instructions or registers")]
    Costlier,
}

impl Rewrite {
    /// Its name in reports.
    pub const fn name(self) -> &'static str {
        self.words().0
    }

    /// What it does.
    pub const fn summary(self) -> &'static str {
        self.words().1
    }

    const fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Delete => ("delete", "nothing uses the read"),
            Self::NarrowDmask => ("narrow-dmask", "only the used channels are fetched"),
            Self::TrimStore => ("trim-store", "the hardware fills in the last channels"),
            Self::LodZero => ("lod-zero", "a LOD of zero selects the lz form"),
            Self::DropMip => ("drop-mip", "mip level zero needs no operand"),
            Self::DropBias => ("drop-bias", "a bias of zero needs no operand"),
            Self::DropOffset => ("drop-offset", "an offset of zero needs no operand"),
            Self::DropSlice => ("drop-slice", "slice zero of an array needs no operand"),
            Self::A16 => ("a16", "the coordinates are exact in 16 bits"),
            Self::G16 => ("g16", "the derivatives are exact in 16 bits"),
            Self::D16Result => ("d16-result", "every used lane is rounded to a half"),
            Self::D16Store => ("d16-store", "every stored lane is exact as a half"),
            Self::Merge => ("merge", "one instruction serves reads of the same address"),
            Self::MsaaLoad => ("msaa-load", "image_msaa_load fetches four samples of a texel at once"),
            Self::HoistCommon => {
                ("hoist-common", "both sides of a branch make the read, so it moves before it")
            }
            Self::StartEarly => ("start-early", "the read starts with the one that decides its branch"),
            Self::Unroll => ("unroll", "the reads of several trips of a loop overlap"),
            Self::StayInWqm => ("stay-in-wqm", "nothing is stored or killed, so whole-quad mode stays on"),
        }
    }
}

impl Note {
    /// A rewrite that has changed when or where the operation runs, and none of its dwords.
    pub fn of_motion(rewrite: Rewrite, partner: Option<usize>) -> Self {
        Self { rewrite, outcome: Outcome::Made(Saving::default()), partner }
    }

    pub(super) const fn new(rewrite: Rewrite, outcome: Outcome) -> Self {
        Self { rewrite, outcome, partner: None }
    }

    /// Whether the rewrite was made.
    pub const fn is_made(&self) -> bool {
        matches!(self.outcome, Outcome::Made(_))
    }

    /// Why the rewrite was made, or why not.
    pub fn reason(&self) -> String {
        match self.outcome {
            Outcome::Made(_) => self.rewrite.summary().to_owned(),
            Outcome::Blocked(reason) => reason.to_string(),
        }
    }
}

impl std::ops::Sub for Saving {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { address: self.address - other.address, data: self.data - other.data }
    }
}

impl fmt::Display for Saving {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amount = |(count, what): (i32, &str)| {
            let (verb, plural) =
                (if count > 0 { "saves" } else { "adds" }, if count.abs() > 1 { "s" } else { "" });
            (count != 0).then(|| format!("{verb} {} {what} dword{plural}", count.abs()))
        };
        let amounts: Vec<_> =
            [(self.address, "address"), (self.data, "data")].into_iter().filter_map(amount).collect();
        f.write_str(&amounts.join(", "))
    }
}
