//! The cache policy fields that all memory formats have.

use super::refusal::{Result, ensure};
use crate::bits::{ABSENT, Bits, bits};
use crate::cache_names::Direction;
use crate::{Atomic, Cache, Generation, Inst, MemOp, Target};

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

    pub fn place(self, inst: &Inst, cache: Cache, target: Target) -> Result<u128> {
        let cache = effective_cache(inst, cache, target);
        if cache == Cache::NONE {
            return Ok(0);
        }
        let words = self.0.iter().enumerate().map(|(index, field)| field.place(cache.0 >> index)).sum();
        let direction = Direction::of(inst.op.mem_op());
        let is_reserved =
            direction.hint_name(cache).is_none_or(|name| name == "NT_RETURN" && cache.scope() == 3);
        let is_named = target.generation() < Generation::Gfx12 || !is_reserved;
        ensure(
            self.read(words) == cache && is_named,
            "the instruction has no such cache policy on this chip",
        )?;
        Ok(words)
    }

    pub fn read(self, words: u128) -> Cache {
        Cache(self.0.iter().enumerate().map(|(index, field)| (field.read(words) as u8) << index).sum())
    }
}

/// The policy as it is encoded. An atomic's first bit says whether it returns the old value. Atomics
/// have no `dlc` on GFX10, and those on floats have no `scc`.
pub(crate) fn effective_cache(inst: &Inst, cache: Cache, target: Target) -> Cache {
    let Some(atomic) = inst.op.mem_op().and_then(MemOp::atomic) else { return cache };
    let ignored = match target.generation() {
        Generation::Gfx9
            if matches!(atomic, Atomic::FAdd | Atomic::PackedAddF16 | Atomic::FMin | Atomic::FMax) =>
        {
            Cache::SCC
        }
        Generation::Gfx10 => Cache::DLC,
        _ => Cache::NONE,
    };
    Cache(cache.0 & !(ignored | Cache::GLC).0 | u8::from(!inst.defs.is_empty()))
}
