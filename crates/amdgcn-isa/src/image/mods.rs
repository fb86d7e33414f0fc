//! The fields of an image instruction other than its registers.

use serde::{Deserialize, Serialize};

use super::{BaseOp, Dim, Dmask};

/// Everything about an image instruction but its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ImageMods {
    /// What the instruction does.
    pub base: BaseOp,
    /// Before GFX10 only [`Dim::is_layered`] is encoded, and decodes as `D1` or `D1Array`: the
    /// hardware takes the shape from the resource descriptor.
    pub dim: Dim,
    /// The channels moved; for an atomic, the dwords of its data.
    pub dmask: Dmask,
    /// The one-bit fields.
    pub flags: ImageFlags,
    /// The cache policy, with an atomic's return bit.
    pub cache: ImageCache,
}

const _: () = assert!(size_of::<ImageMods>() <= 12);

bitflags::bitflags! {
    /// The one-bit fields of an image instruction.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct ImageFlags: u8 {
        /// Coordinates count texels instead of running from 0 to 1.
        const UNORM = 1 << 0;
        /// Coordinates are 16 bits wide; on GFX9, derivatives too.
        const A16 = 1 << 1;
        /// Data is 16 bits wide.
        const D16 = 1 << 2;
        /// Texture fail enable: a status dword follows the result.
        const TFE = 1 << 3;
        /// LOD warning enable: the same status dword also reports a clamped level.
        const LWE = 1 << 4;
        /// The resource descriptor has 128 bits.
        const R128 = 1 << 5;
        /// The data registers are gfx90a's accumulators. Only the assembler makes this.
        const ACC = 1 << 6;
    }
}

/// The cache policy of an image instruction, with the bits placed as in the intrinsics' operand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ImageCache(pub u8);

impl ImageCache {
    /// Globally coherent, before GFX12.
    pub const GLC: u8 = 1 << 0;
    /// System level coherent, before GFX12.
    pub const SLC: u8 = 1 << 1;
    /// Device level coherent, on GFX10 and GFX11.
    pub const DLC: u8 = 1 << 2;
    /// System cache coherent, on gfx90a.
    pub const SCC: u8 = 1 << 4;
    /// An atomic returns the old value: `glc`, or bit 0 of GFX12's temporal hint.
    pub const RETURN: u8 = 1 << 0;
    /// In an atomic's temporal hint: the update may be combined on its way to memory.
    pub const CASCADE: u8 = 1 << 2;
    /// GFX12's temporal hint.
    pub const HINT: u8 = 0x07;
    /// GFX12's scope; all ones is the whole system.
    pub const SCOPE: u8 = 0x18;

    /// The GFX12 policy with these two fields.
    pub const fn from_fields(hint: u8, scope: u8) -> Self {
        Self(hint & Self::HINT | (scope << 3) & Self::SCOPE)
    }

    /// Whether any of `bits` is set.
    pub const fn has(self, bits: u8) -> bool {
        self.0 & bits != 0
    }

    /// The policy with `bits` set or cleared.
    pub const fn with(self, bits: u8, set: bool) -> Self {
        Self(if set { self.0 | bits } else { self.0 & !bits })
    }

    /// GFX12's `th` field.
    pub const fn hint(self) -> u8 {
        self.0 & Self::HINT
    }

    /// GFX12's `scope` field: CU, SE, device or system.
    pub const fn scope(self) -> u8 {
        (self.0 & Self::SCOPE) >> 3
    }
}

impl ImageMods {
    /// Whether `flag` is set.
    pub const fn has(&self, flag: ImageFlags) -> bool {
        self.flags.intersects(flag)
    }

    /// Whether a status dword follows the result.
    pub const fn has_status(&self) -> bool {
        self.has(ImageFlags::TFE.union(ImageFlags::LWE))
    }

    /// Whether the instruction writes VGPRs.
    pub const fn returns(&self) -> bool {
        match self.base {
            BaseOp::Atomic(_) => self.cache.has(ImageCache::RETURN),
            base => !base.is_no_return(),
        }
    }
}
