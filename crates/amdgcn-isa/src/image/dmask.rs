//! The channel mask of an image instruction.

use std::fmt;
use std::ops::BitOr;

use serde::{Deserialize, Serialize};

/// Which of a texel's four channels an instruction moves.
///
/// Channels are compacted: *lane* `i` of the data holds the channel of the `i`-th set bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Dmask(u8);

impl Dmask {
    /// No channel.
    pub const NONE: Self = Self(0);
    /// The first channel alone.
    pub const X: Self = Self(0x1);
    /// All four channels.
    pub const ALL: Self = Self(0xf);

    /// The mask in the low four bits of `bits`.
    pub const fn new(bits: u32) -> Self {
        Self((bits & 0xf) as u8)
    }

    /// The first `count` channels, up to four.
    pub const fn first(count: u8) -> Self {
        if count >= 4 { Self::ALL } else { Self((1 << count) - 1) }
    }

    /// The four bits, as the instruction holds them.
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// How many channels are selected.
    pub const fn count(self) -> u8 {
        self.0.count_ones() as u8
    }

    /// Whether no channel is selected.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The channel of each lane, in lane order.
    pub fn channels(self) -> impl Iterator<Item = u8> + Clone {
        (0..4).filter(move |channel| self.0 >> channel & 1 == 1)
    }

    /// The lane that holds `channel`, if it is selected.
    pub fn lane_of(self, channel: u8) -> Option<usize> {
        self.channels().position(|selected| selected == channel)
    }

    /// The channels whose lane satisfies `keep`.
    pub fn filter_lanes(self, keep: impl Fn(usize) -> bool) -> Self {
        let kept = self.channels().enumerate().filter(|&(lane, _)| keep(lane));
        Self(kept.map(|(_, channel)| 1 << channel).sum())
    }
}

impl BitOr for Dmask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Display for Dmask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}
