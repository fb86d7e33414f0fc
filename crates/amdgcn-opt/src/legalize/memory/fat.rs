//! Turns an access through a buffer fat pointer into buffer instructions and fences, as LLVM's
//! `AMDGPULowerBufferFatPointers` does.

use amdgcn_ir::{
    AccessKind, AddressSpace, BufferAccess, Builder, Fence, MemoryAccess, MemoryFlags, Op, Ordering, Scope,
    Type, Value,
};
use amdgcn_isa::{Cache, Generation, Target};

use super::pointer::Pointer;
use crate::legalize::rule::Expansion;

/// The most values that a buffer instruction moves.
const DWORDS: usize = 4;

pub(super) fn expand(
    build: &mut Builder<'_>,
    kind: AccessKind,
    pointer: &Pointer,
    data: &[Value],
    types: &[Type],
    target: Target,
) -> Expansion {
    let MemoryAccess { ordering, scope, .. } = pointer.access;
    let buffer = buffer_access(kind, pointer.access, target);
    if ordering.releases() {
        build.inst(Op::Fence(Fence { ordering: Ordering::Release, scope, is_partial: false }), &[], &[]);
    }
    let mut results = Expansion::new();
    let mut piece = |op, index: usize, data: &[Value], types: &[Type]| {
        let pointer = pointer.at(build, (4 * DWORDS * index) as u32);
        let operands = [&buffer_address(build, &pointer), data].concat();
        results.extend(build.values(op, &operands, types));
    };
    match kind {
        AccessKind::Load => (0..)
            .zip(types.chunks(DWORDS))
            .for_each(|(index, types)| piece(Op::BufferLoad(buffer), index, &[], types)),
        AccessKind::Store => (0..)
            .zip(data.chunks(DWORDS))
            .for_each(|(index, data)| piece(Op::BufferStore(buffer), index, data, &[])),
        AccessKind::Atomic(op) => piece(Op::BufferAtomic(op, buffer), 0, data, types),
    }
    if ordering.acquires() {
        build.inst(Op::Fence(Fence { ordering: Ordering::Acquire, scope, is_partial: false }), &[], &[]);
    }
    results
}

/// The operands as [`BufferOperands`](amdgcn_ir::BufferOperands) orders them.
fn buffer_address(build: &mut Builder<'_>, pointer: &Pointer) -> Vec<Value> {
    let (offset_and_index, descriptor) = pointer.parts.split_at(pointer.parts.len() - 4);
    let zero = build.i32(0);
    [descriptor, &[offset_and_index.get(1).copied().unwrap_or(zero), pointer.address(), zero]].concat()
}

fn buffer_access(kind: AccessKind, access: MemoryAccess, target: Target) -> BufferAccess {
    let (volatile, cache) = match kind {
        // An atomic load or store must pass the caches that a volatile one passes.
        AccessKind::Load | AccessKind::Store => (!access.is_plain(), Cache::NONE),
        AccessKind::Atomic(_) => {
            let scope = match access.scope {
                _ if target.generation() < Generation::Gfx12 => Cache::NONE,
                Scope::System => Cache::SCOPE_SYS,
                _ => Cache::SCOPE_DEV,
            };
            (access.flags.contains(MemoryFlags::VOLATILE), scope)
        }
    };
    let indexed = access.space == AddressSpace::StridedBuffer;
    BufferAccess { indexed, volatile, cache_policy: cache.0, ..BufferAccess::RAW }
}
