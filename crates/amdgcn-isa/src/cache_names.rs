//! The names of cache policies, for the printers, the parser, and the encoder, which refuses a policy without one.

use crate::{Cache, Generation, MemOp};

pub(crate) const CACHE_NAMES: [(u8, &str); 4] =
    [(Cache::GLC.0, "glc"), (Cache::SLC.0, "slc"), (Cache::DLC.0, "dlc"), (Cache::SCC.0, "scc")];

pub(crate) const SCOPE_NAMES: [&str; 4] = ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"];

/// What decides the names of GFX12's temporal hints.
#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Load,
    Store,
    Atomic,
}

impl Direction {
    pub(crate) fn of(op: Option<MemOp>) -> Self {
        match op {
            None | Some(MemOp::Load(_)) => Self::Load,
            Some(MemOp::Store(_)) => Self::Store,
            Some(_) => Self::Atomic,
        }
    }

    pub(crate) const fn hint_prefix(self) -> &'static str {
        ["TH_LOAD_", "TH_STORE_", "TH_ATOMIC_"][self as usize]
    }

    /// The rest of the hint's name; `None` for a reserved value.
    pub(crate) fn hint_name(self, cache: Cache) -> Option<&'static str> {
        let names = match self {
            Self::Atomic => ["RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "", "CASCADE_NT", ""],
            _ if (cache.temporal_hint(), cache.scope()) == (3, 3) => return Some("BYPASS"),
            Self::Store => ["RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"],
            Self::Load => ["RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", ""],
        };
        Some(names[usize::from(cache.temporal_hint())]).filter(|name| !name.is_empty())
    }
}

pub(crate) fn print_cache(cache: Cache, direction: Direction, generation: Generation, out: &mut String) {
    if generation < Generation::Gfx12 {
        return CACHE_NAMES
            .iter()
            .filter(|row| cache.0 & row.0 != 0)
            .for_each(|row| out.extend([" ", row.1]));
    }
    if cache.temporal_hint() != 0 {
        out.extend([" th:", direction.hint_prefix(), direction.hint_name(cache).unwrap_or("RESERVED")]);
    }
    if cache.scope() != 0 {
        out.extend([" scope:", SCOPE_NAMES[usize::from(cache.scope())]]);
    }
}
