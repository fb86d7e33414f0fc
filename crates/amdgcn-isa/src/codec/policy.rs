//! The cache policy fields that all memory formats have.

use super::{Result, ensure};
use crate::bits::{ABSENT, Bits, bits};
use crate::{Cache, Inst};

/// Where each of the five bits of a [`Cache`] goes.
#[derive(Clone, Copy)]
pub(super) struct Policy([Bits; 5]);

impl Policy {
    pub const NONE: Self = Self([ABSENT; 5]);

    pub const fn flags(glc: Bits, slc: Bits, dlc: Bits, scc: Bits) -> Self {
        Self([glc, slc, dlc, ABSENT, scc])
    }

    /// GFX12's scope at bit `low`, and the temporal hint after it.
    pub const fn scope_and_hint(low: u8, hint_bits: u8) -> Self {
        Self([
            bits(low + 2, 1),
            bits(low + 3, 1),
            bits(low + 4, hint_bits - 2),
            bits(low, 1),
            bits(low + 1, 1),
        ])
    }

    pub fn place(self, cache: Cache) -> Result<u128> {
        if cache == Cache::NONE {
            return Ok(0);
        }
        let words = self.0.iter().enumerate().map(|(index, field)| field.place(cache.0 >> index)).sum();
        ensure(self.read(words) == cache, "the instruction has no such cache policy on this chip")?;
        Ok(words)
    }

    pub fn read(self, words: u128) -> Cache {
        Cache(self.0.iter().enumerate().map(|(index, field)| (field.read(words) as u8) << index).sum())
    }
}

/// The policy as it is encoded: an atomic's first bit says whether it returns the old value.
pub(crate) fn effective_cache(inst: &Inst, cache: Cache) -> Cache {
    let is_atomic = inst.op.mem_op().is_some_and(|op| op.atomic().is_some());
    if is_atomic { Cache(cache.0 & !1 | u8::from(!inst.defs.is_empty())) } else { cache }
}
