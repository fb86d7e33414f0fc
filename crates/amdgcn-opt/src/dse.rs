//! Dead store elimination for private memory, which no other lane can read (LLVM's `DSE`).
//!
//! A store is dead if nothing in the function can read its slot, or if a later store of its block covers it
//! before anything reads it.

use amdgcn_ir::analysis::{Memories, MemoryLocation, Object};
use amdgcn_ir::{Context, Effects, EntityMap, Function, Inst, StackSlot};

/// How many later stores a store is compared with.
const WINDOW: usize = 32;

/// Runs the pass.
pub fn eliminate_dead_stores(function: &mut Function, cx: &Context<'_>) {
    if function.stack_slots.iter().all(|(_, layout)| layout.size == 0) {
        return;
    }
    let is_read = read_slots(function, cx);
    let mut is_dead = EntityMap::filled(function.inst_count(), false);
    for block in function.blocks() {
        let mut later: Vec<MemoryLocation> = Vec::new();
        for &inst in function.insts(block).iter().rev() {
            let Some(location) = private_location(function, cx, inst) else { continue };
            let Some(bytes) = location.bytes.filter(|_| !reads(function, inst)) else {
                later.retain(|store| !store.may_alias(&location));
                continue;
            };
            is_dead[inst] = matches!(location.object, Some(Object::Stack(slot)) if !is_read[slot])
                || location.memories == Memories::PRIVATE
                    && later.iter().any(|store| store.bytes.and_then(|it| bytes.offset_in(it)).is_some());
            later.drain(..later.len().saturating_sub(WINDOW));
            later.push(location);
        }
        function.retain(block, |inst| !is_dead[inst]);
    }
}

fn reads(function: &Function, inst: Inst) -> bool {
    function.op(inst).effects().contains(Effects::READS) || !function.results(inst).is_empty()
}

fn private_location(function: &Function, cx: &Context<'_>, inst: Inst) -> Option<MemoryLocation> {
    let is_private = Memories::of(function.op(inst)).contains(Memories::PRIVATE);
    is_private.then(|| MemoryLocation::of(function, cx.module, inst))
}

fn read_slots(function: &Function, cx: &Context<'_>) -> EntityMap<StackSlot, bool> {
    let mut is_read = EntityMap::filled(function.stack_slots.len(), false);
    for inst in function.all_insts().filter(|&inst| reads(function, inst)) {
        match private_location(function, cx, inst).map(|location| location.object) {
            Some(Some(Object::Stack(slot))) => is_read[slot] = true,
            Some(_) => return EntityMap::filled(function.stack_slots.len(), true),
            None => {}
        }
    }
    is_read
}
