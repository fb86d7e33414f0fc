//! The cache policy: the intrinsics' operand, and the bits that it becomes on a chip.

use amdgcn_isa::Generation::{Gfx10, Gfx12};
use amdgcn_isa::image::{ImageCache, ImageUnit};
use serde::{Deserialize, Serialize};

use crate::BaseOp;

/// The `cachepolicy` operand of the intrinsics. What its bits mean depends on the chip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CachePolicy {
    /// Bits 0 to 4: `glc`, `slc`, `dlc` and `scc`, or on GFX12 `th` and `scope`.
    pub bits: u8,
    /// Bit 31: the access may be neither removed nor merged, and bypasses the near caches.
    pub volatile: bool,
}

impl CachePolicy {
    const BITS: u32 = 0x1f;
    const VOLATILE: u32 = 1 << 31;

    /// The policy of an operand, or `None` if it has a bit that no chip knows.
    pub const fn from_operand(operand: u32) -> Option<Self> {
        if operand & !(Self::BITS | Self::VOLATILE) != 0 {
            return None;
        }
        Some(Self { bits: (operand & Self::BITS) as u8, volatile: operand & Self::VOLATILE != 0 })
    }

    /// The operand that spells this policy.
    pub const fn operand(self) -> u32 {
        self.bits as u32 | if self.volatile { Self::VOLATILE } else { 0 }
    }

    /// Whether the chip gives every set bit a meaning, or is known to ignore it.
    pub(crate) fn is_defined(self, base: BaseOp, unit: ImageUnit) -> bool {
        const RESERVED_BEFORE_GFX12: u8 = 1 << 3;
        if unit.target().generation() < Gfx12 {
            return self.bits & RESERVED_BEFORE_GFX12 == 0;
        }
        base.is_store() || base.is_atomic() || ImageCache(self.bits).hint() != ImageCache::HINT
    }

    /// The bits of the instruction. An atomic returns exactly when its result is used, whatever the
    /// operand says: a return that nobody expects would overwrite live data.
    pub(crate) fn lower(self, base: BaseOp, result_used: bool, unit: ImageUnit) -> ImageCache {
        let generation = unit.target().generation();
        let mut cache = ImageCache(self.bits);
        if base.is_atomic() {
            cache = cache.with(ImageCache::RETURN, result_used);
            if result_used && generation >= Gfx12 {
                // An update that is combined on its way has no old value to return.
                cache = cache.with(ImageCache::CASCADE, false);
            }
        } else if self.volatile && (base.is_store() || base.reads_memory()) {
            cache.0 |= match generation {
                Gfx12 => ImageCache::SCOPE,
                _ if base.is_store() => ImageCache::DLC,
                _ => ImageCache::GLC | ImageCache::DLC,
            };
        }
        if generation == Gfx10 && (base.is_store() || base.is_atomic()) {
            // The bit concerns a read-only cache, and on a write it can hang the chip.
            cache = cache.with(ImageCache::DLC, false);
        }
        ImageCache(cache.0 & unit.cache_bits())
    }
}
