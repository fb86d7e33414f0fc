//! Where memory lies, which decides the atomics that work on it ("LLVM IR Metadata" in AMDGPUUsage).

use amdgcn_isa::{Atomic, Generation};

/// From the most capable to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Residence {
    /// The device may keep it in its caches.
    CoarseGrained,
    /// The device's own, kept coherent with the host.
    FineGrained,
    /// Fine-grained, and across PCIe.
    Remote,
}

impl Residence {
    /// Whether an atomic has its effect. Only GFX12's instructions state a scope.
    pub fn performs(self, atomic: Atomic, generation: Generation, has_system_scope: bool) -> bool {
        let is_float = matches!(atomic, Atomic::FAdd | Atomic::PackedAddF16 | Atomic::FMin | Atomic::FMax);
        match self {
            Self::CoarseGrained => true,
            Self::FineGrained => !is_float || generation >= Generation::Gfx12,
            Self::Remote if generation >= Generation::Gfx12 && !has_system_scope => true,
            Self::Remote => matches!(atomic, Atomic::Add | Atomic::Swap | Atomic::CmpSwap),
        }
    }
}
