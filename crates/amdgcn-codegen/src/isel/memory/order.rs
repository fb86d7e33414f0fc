//! The memory model: the cache bits, waits and invalidations that atomics, fences and `volatile` need.

use amdgcn_ir::{AddressSpace, Fence, MemoryAccess, MemoryFlags, Ordering, Os, Scope};
use amdgcn_isa::Generation::{Gfx6, Gfx9, Gfx10, Gfx11, Gfx12};
use amdgcn_isa::Opcode::{self, *};
use amdgcn_isa::{Cache, FlatMods, MemOp, Mods};

use crate::isel::selector::Selector;
use crate::mir::{Inst, Motion};

/// GFX12's temporal hint for data that will not be used again.
const NON_TEMPORAL: Cache = Cache(1);

impl Selector<'_> {
    /// Whether the threads of `scope` may have different first-level caches.
    fn spans_caches(&self, scope: Scope) -> bool {
        scope >= Scope::Agent || scope == Scope::Workgroup && !self.target.cu_mode()
    }

    fn scope_bits(&self, scope: Scope) -> Cache {
        match scope {
            Scope::System => Cache::SCOPE_SYS,
            Scope::Agent => Cache::SCOPE_DEV,
            _ if self.spans_caches(scope) => Cache::SCOPE_SE,
            _ => Cache::NONE,
        }
    }

    pub(super) fn volatile_cache(&self, op: MemOp) -> Cache {
        match (self.target.generation(), op) {
            (Gfx12, _) => Cache::SCOPE_SYS,
            (Gfx10 | Gfx11, MemOp::Load(_)) => Cache::GLC | Cache::DLC,
            (Gfx11, MemOp::Store(_)) => Cache::DLC,
            (_, MemOp::Load(_)) => Cache::GLC,
            _ => Cache::NONE,
        }
    }

    pub(super) fn access_cache(&self, access: MemoryAccess, op: MemOp) -> Cache {
        let generation = self.target.generation();
        if access.ordering != Ordering::NotAtomic {
            return match generation {
                Gfx12 => self.scope_bits(access.scope),
                Gfx10 if op.is_load() && access.scope >= Scope::Agent => Cache::GLC | Cache::DLC,
                _ if op.is_load() && self.spans_caches(access.scope) => Cache::GLC,
                _ => Cache::NONE,
            };
        }
        let streaming =
            if op.is_load() && generation >= Gfx10 { Cache::SLC } else { Cache::GLC | Cache::SLC };
        match generation {
            _ if access.flags.contains(MemoryFlags::VOLATILE) => self.volatile_cache(op),
            _ if !access.flags.contains(MemoryFlags::NON_TEMPORAL) || op.atomic().is_some() => Cache::NONE,
            Gfx12 => NON_TEMPORAL,
            Gfx11 => streaming | Cache::DLC,
            _ => streaming,
        }
    }

    pub(super) fn before_access(&mut self, access: MemoryAccess) {
        if access.ordering.releases() {
            self.release(self.reach(access));
        }
    }

    pub(super) fn after_access(&mut self, access: MemoryAccess, reads: bool) {
        if access.ordering.acquires() && reads {
            self.acquire(self.reach(access));
        } else if access.flags.contains(MemoryFlags::VOLATILE) && access.space != AddressSpace::Lds {
            self.wait_for_memory();
        }
    }

    /// No thread outside the scope of its memory can see an access.
    fn reach(&self, access: MemoryAccess) -> Scope {
        match access.space {
            AddressSpace::Lds => access.scope.min(Scope::Workgroup),
            AddressSpace::Private => Scope::SingleThread,
            _ => access.scope,
        }
    }

    pub(in crate::isel) fn fence(&mut self, fence: Fence) {
        self.scheduling_barrier();
        if fence.ordering.releases() {
            self.release(fence.scope);
        } else {
            self.wait_for_scope(fence.scope);
        }
        if fence.ordering.acquires() {
            self.invalidate(fence.scope);
        }
    }

    fn release(&mut self, scope: Scope) {
        if scope == Scope::System && self.target.has(GlobalWb) {
            self.wait_for_scope(scope);
            self.push_cache_control(GlobalWb, Cache::SCOPE_SYS);
        } else if scope == Scope::System && self.target.has(BufferWbl2) {
            self.push(Inst::machine(BufferWbl2, &[], &[]).with_motion(Motion::Store));
        }
        self.wait_for_scope(scope);
    }

    fn acquire(&mut self, scope: Scope) {
        self.wait_for_scope(scope);
        self.invalidate(scope);
    }

    fn invalidate(&mut self, scope: Scope) {
        if scope == Scope::System && self.target.has(BufferInvl2) {
            self.push(Inst::machine(BufferInvl2, &[], &[]).with_motion(Motion::Store));
        }
        let ops: &[Opcode] = match self.target.generation() {
            _ if !self.spans_caches(scope) => &[],
            Gfx12 => return self.push_cache_control(GlobalInv, self.scope_bits(scope)),
            Gfx10 | Gfx11 if scope >= Scope::Agent => &[BufferGl1Inv, BufferGl0Inv],
            Gfx10 | Gfx11 => &[BufferGl0Inv],
            // The graphics drivers do not mark memory as volatile.
            generation if generation == Gfx6 || matches!(self.abi.os, Os::Mesa | Os::Pal) => &[BufferWbinvl1],
            _ => &[BufferWbinvl1Vol],
        };
        ops.iter().for_each(|&op| self.push(Inst::machine(op, &[], &[]).with_motion(Motion::Store)));
    }

    fn push_cache_control(&mut self, op: Opcode, cache: Cache) {
        self.push(
            Inst::machine(op, &[], &[])
                .with_mods(Mods::Flat(FlatMods { offset: 0, cache }))
                .with_motion(Motion::Store),
        );
    }

    /// Before GFX10 a workgroup shares a cache that keeps vector accesses in order, so only LDS needs a wait.
    fn wait_for_scope(&mut self, scope: Scope) {
        match (scope, self.target.generation()) {
            (Scope::SingleThread | Scope::Wavefront, _) => {}
            (Scope::Workgroup, Gfx9) => self.push_control(SWaitcnt, 0xc07f),
            (Scope::Workgroup, generation) if generation < Gfx9 => self.push_control(SWaitcnt, 0x007f),
            _ => self.wait_for_memory(),
        }
    }

    /// Waits until every earlier load and store is done.
    pub(in crate::isel) fn wait_for_memory(&mut self) {
        let waits: &[(Opcode, u16)] = match self.target.generation() {
            Gfx12 => &[(SWaitLoadcntDscnt, 0), (SWaitSamplecnt, 0), (SWaitBvhcnt, 0), (SWaitStorecnt, 0)],
            Gfx11 => &[(SWaitcnt, 0x0007), (SWaitcntVscnt, 0)],
            Gfx10 => &[(SWaitcnt, 0x0070), (SWaitcntVscnt, 0)],
            _ => &[(SWaitcnt, 0x0070)],
        };
        waits.iter().for_each(|&(op, imm)| self.push_control(op, imm));
    }
}
