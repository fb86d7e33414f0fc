//! What a memory instruction does, in whichever kind of memory.

use crate::{Features, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemOp {
    Load(Access),
    /// Narrow stores are the unsigned accesses: `U8`, `U16`, `U8D16Hi` and `U16D16Hi`.
    Store(Access),
    Atomic(Atomic),
    Atomic64(Atomic),
}

/// What a load or store moves. A `D16` access uses one half of its register, and keeps the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    U8,
    I8,
    U16,
    I16,
    B32,
    B64,
    B96,
    B128,
    B256,
    B512,
    U8D16,
    I8D16,
    U16D16,
    U8D16Hi,
    I8D16Hi,
    U16D16Hi,
    FormatX,
    FormatXy,
    FormatXyz,
    FormatXyzw,
    FormatD16X,
    FormatD16Xy,
    FormatD16Xyz,
    FormatD16Xyzw,
    FormatD16HiX,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    Swap,
    CmpSwap,
    Add,
    Sub,
    SMin,
    UMin,
    SMax,
    UMax,
    And,
    Or,
    Xor,
    /// Adds one, and wraps to zero past the data.
    Inc,
    /// Subtracts one, and wraps to the data past zero.
    Dec,
    /// Subtracts, and stops at zero.
    SubClamp,
    /// Subtracts, unless the data is larger.
    SubCond,
    /// Adds the high dwords if the low ones, a wave's turn, are equal, and counts that on.
    OrderedAdd,
    FAdd,
    /// Adds two halves.
    PackedAddF16,
    FMin,
    FMax,
}

impl Access {
    /// The access of this many whole dwords.
    pub const fn of_dwords(dwords: u8) -> Option<Self> {
        match dwords {
            1 => Some(Self::B32),
            2 => Some(Self::B64),
            3 => Some(Self::B96),
            4 => Some(Self::B128),
            8 => Some(Self::B256),
            16 => Some(Self::B512),
            _ => None,
        }
    }

    /// The format access of one to four channels.
    pub const fn of_channels(channels: u8, d16: bool) -> Option<Self> {
        use Access::*;
        const ALL: [[Access; 4]; 2] = [
            [FormatX, FormatXy, FormatXyz, FormatXyzw],
            [FormatD16X, FormatD16Xy, FormatD16Xyz, FormatD16Xyzw],
        ];
        if matches!(channels, 1..=4) { Some(ALL[d16 as usize][channels as usize - 1]) } else { None }
    }

    /// The channels of a format access.
    pub const fn channels(self) -> Option<u8> {
        match self {
            Self::FormatX | Self::FormatD16X | Self::FormatD16HiX => Some(1),
            Self::FormatXy | Self::FormatD16Xy => Some(2),
            Self::FormatXyz | Self::FormatD16Xyz => Some(3),
            Self::FormatXyzw | Self::FormatD16Xyzw => Some(4),
            _ => None,
        }
    }

    /// The bytes of memory; `None` where the format decides.
    pub const fn bytes(self) -> Option<u8> {
        match self {
            Self::U8 | Self::I8 | Self::U8D16 | Self::I8D16 | Self::U8D16Hi | Self::I8D16Hi => Some(1),
            Self::U16 | Self::I16 | Self::U16D16 | Self::U16D16Hi => Some(2),
            Self::B32 => Some(4),
            Self::B64 => Some(8),
            Self::B96 => Some(12),
            Self::B128 => Some(16),
            Self::B256 => Some(32),
            Self::B512 => Some(64),
            _ => None,
        }
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I8D16 | Self::I8D16Hi)
    }

    pub const fn is_d16(self) -> bool {
        let position = self as u8;
        position >= Self::FormatD16X as u8 || position >= Self::U8D16 as u8 && position < Self::FormatX as u8
    }

    /// Whether it uses the high half of its register.
    pub const fn is_high(self) -> bool {
        matches!(self, Self::U8D16Hi | Self::I8D16Hi | Self::U16D16Hi | Self::FormatD16HiX)
    }

    /// The registers of data, without a TFE status.
    pub fn dwords(self, target: Target) -> u8 {
        match self.channels() {
            Some(channels) if self.is_d16() && !target.has_feature(Features::UNPACKED_D16) => {
                channels.div_ceil(2)
            }
            Some(channels) => channels,
            None => self.bytes().map_or(1, |bytes| bytes.div_ceil(4)),
        }
    }
}

impl MemOp {
    pub const fn is_load(self) -> bool {
        matches!(self, Self::Load(_))
    }

    pub const fn is_store(self) -> bool {
        matches!(self, Self::Store(_))
    }

    pub const fn atomic(self) -> Option<Atomic> {
        match self {
            Self::Atomic(atomic) | Self::Atomic64(atomic) => Some(atomic),
            _ => None,
        }
    }

    /// The registers of one value that is loaded, stored or returned.
    pub fn value_dwords(self, target: Target) -> u8 {
        match self {
            Self::Load(access) | Self::Store(access) => access.dwords(target),
            Self::Atomic(_) => 1,
            Self::Atomic64(_) => 2,
        }
    }

    /// The registers of data that go to memory.
    pub fn data_dwords(self, target: Target) -> u8 {
        match self {
            Self::Load(_) => 0,
            _ if self.atomic() == Some(Atomic::CmpSwap) => 2 * self.value_dwords(target),
            _ => self.value_dwords(target),
        }
    }

    /// A dense number, below [`Self::KEYS`].
    pub(super) const fn key(self) -> usize {
        match self {
            Self::Load(access) => access as usize,
            Self::Store(access) => 32 + access as usize,
            Self::Atomic(atomic) => 64 + atomic as usize,
            Self::Atomic64(atomic) => 96 + atomic as usize,
        }
    }

    pub(super) const KEYS: usize = 128;

    pub(super) const fn is_format(self) -> bool {
        matches!(self, Self::Load(access) | Self::Store(access) if access.channels().is_some())
    }
}
