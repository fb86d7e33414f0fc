//! Adds the stores and reloads of the values that live in memory.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use amdgcn_isa::{self as isa, Opcode};
use smallvec::SmallVec;

use super::uses::Uses;
use super::{COURIER, distinct_sources};
use crate::mir::{Block, File, Function, Inst, Op, Operand, Value, Values};
use crate::regalloc::bank::Bank;
use crate::regalloc::liveness::{Liveness, Position};

/// Where a value is kept, and where a phi's operands are put.
///
/// The two differ for the phi of a loop, whose old value may be needed after the new one has arrived.
#[derive(Clone, Copy, Default)]
struct Slots {
    home: u32,
    inbox: u32,
}

struct Rewriter<'a> {
    bank: &'a Bank,
    values: &'a mut Values,
    liveness: &'a mut Liveness,
    uses: &'a Uses,
    in_memory: &'a [bool],
    slots: Vec<Slots>,
    /// The values of memory that are in a register too, each with the value that it is there.
    cached: Vec<(Value, Value)>,
    out: Vec<Inst>,
}

/// Returns the number of slots.
pub fn rewrite(
    function: &mut Function,
    bank: &Bank,
    liveness: &mut Liveness,
    uses: &Uses,
    in_memory: &[bool],
) -> u32 {
    let (slots, count) = share_slots(function, bank.file, liveness, |value| {
        in_memory[value.index()] && uses.constant(value).is_none()
    });
    let mut deliveries = vec![Vec::new(); function.blocks.len()];
    for phi in function.blocks.iter().flat_map(|block| &block.phis) {
        if let Some(def) = phi.value_in(bank.file).filter(|def| in_memory[def.index()]) {
            phi.incoming.iter().for_each(|&(pred, operand)| {
                deliveries[pred as usize].push((operand, slots[def.index()].inbox))
            });
        }
    }
    let values = &mut function.values;
    let mut rewriter =
        Rewriter { bank, values, liveness, uses, in_memory, slots, cached: Vec::new(), out: Vec::new() };
    for (id, block) in function.blocks.iter_mut().enumerate() {
        rewriter.rewrite_block(id, block, &deliveries[id]);
    }
    count
}

/// Gives each value that `needs_slot` one that is free for as long as it lives.
fn share_slots(
    function: &Function,
    file: File,
    liveness: &Liveness,
    needs_slot: impl Fn(Value) -> bool,
) -> (Vec<Slots>, u32) {
    let count = function.values.count(file);
    let mut spans: Vec<_> = (0..count).map(|index| liveness.span(Value::from_index(file, index))).collect();
    // The first and the last position, the value, and whether it is for an inbox.
    let mut stays: Vec<(Position, Position, Value, bool)> = Vec::new();
    for (id, block) in function.blocks.iter().enumerate() {
        for phi in &block.phis {
            let Some(def) = phi.value_in(file).filter(|&def| needs_slot(def)) else { continue };
            let ends = phi.incoming.iter().map(|&(pred, _)| liveness.block_start(pred as usize + 1) - 1);
            // A delivery comes before the reloads for the terminator.
            let (first, last) = (ends.clone().min().unwrap_or(1) - 1, ends.max().unwrap_or(0));
            if last > liveness.block_start(id) {
                stays.push((first, last, def, true));
            } else {
                spans[def.index()].start = first;
            }
        }
    }
    let homes = (1..count).map(|index| Value::from_index(file, index)).filter(|&value| needs_slot(value));
    stays.extend(homes.map(|value| (spans[value.index()].start, spans[value.index()].end, value, false)));
    stays.sort_unstable();
    let (mut slots, mut has_inbox) = (vec![Slots::default(); count], vec![false; count]);
    let mut taken: BinaryHeap<Reverse<(Position, u32)>> = BinaryHeap::new();
    for (first, last, value, is_inbox) in stays {
        let is_free = taken.peek().is_some_and(|&Reverse((end, _))| end < first);
        let slot =
            is_free.then(|| taken.pop()).flatten().map_or(taken.len() as u32, |Reverse((_, slot))| slot);
        taken.push(Reverse((last, slot)));
        let (own, has_inbox) = (&mut slots[value.index()], &mut has_inbox[value.index()]);
        *own = Slots { home: slot, inbox: if *has_inbox { own.inbox } else { slot } };
        *has_inbox |= is_inbox;
    }
    (slots, taken.len() as u32)
}

impl Rewriter<'_> {
    fn is_in_memory(&self, value: Value) -> bool {
        value.file() == self.bank.file && self.in_memory[value.index()]
    }

    fn rewrite_block(&mut self, id: usize, block: &mut Block, deliveries: &[(Operand, u32)]) {
        let (file, start, end) = (self.bank.file, self.liveness.enter(id), self.liveness.block_start(id + 1));
        let mut live: Vec<Value> =
            self.liveness.live_in(id).filter(|&value| !self.is_in_memory(value)).collect();
        self.cached.clear();
        for phi in block.phis.iter().filter_map(|phi| phi.value_in(file)) {
            let Slots { home, inbox } = self.slots[phi.index()];
            if !self.is_in_memory(phi) {
                live.push(phi);
            } else if home != inbox {
                let courier = self.define(Inst::new(Op::Reload, &[], &[Operand::constant(inbox)]));
                self.store(courier, home);
            }
        }
        block.phis.retain(|phi| !phi.value_in(file).is_some_and(|def| self.is_in_memory(def)));
        for (mut inst, position) in std::mem::take(&mut block.insts).into_iter().zip(start + 1..) {
            live.retain(|&value| !self.liveness.dies_at(value, position - 1));
            let mut sources = distinct_sources(&inst, self.values, self.bank);
            sources.retain(|value| self.is_in_memory(*value));
            let room = self.bank.size.saturating_sub(
                live.len() + self.bank.headroom(&inst, self.values) + COURIER + sources.len(),
            );
            self.make_room(room, &sources, position, end);
            if inst.is_terminator() {
                deliveries.iter().for_each(|&(operand, slot)| self.deliver(operand, slot));
            }
            if !sources.is_empty() {
                self.reload_sources(&mut inst, &sources);
            }
            let results: SmallVec<[Value; 16]> = self.values.in_file(&inst.defs, file).collect();
            if matches!(results[..], [only] if self.is_in_memory(only) && self.uses.constant(only).is_some())
            {
                continue;
            }
            self.out.push(inst);
            for result in results {
                if self.is_in_memory(result) {
                    self.store(result, self.slots[result.index()].home);
                    self.cached.push((result, result));
                } else {
                    live.push(result);
                }
            }
        }
        block.insts = std::mem::take(&mut self.out);
    }

    /// Keeps `sources` and at most `room` other values cached: those that this block reads soonest.
    fn make_room(&mut self, room: usize, sources: &[Value], position: Position, end: Position) {
        let next_read = |value| self.uses.next(value, position - 1).filter(|&read| read < end);
        let kept = room + self.cached.iter().filter(|(value, _)| sources.contains(value)).count();
        if self.cached.len() > kept {
            self.cached.retain(|&(value, _)| next_read(value).is_some());
            self.cached.sort_by_cached_key(|&(value, _)| next_read(value));
            self.cached.truncate(kept);
        }
    }

    fn in_register(&self, value: Value) -> Option<Value> {
        self.cached.iter().find(|&&(cached, _)| cached == value).map(|&(_, register)| register)
    }

    fn reload_sources(&mut self, inst: &mut Inst, sources: &[Value]) {
        for &value in sources {
            if self.in_register(value).is_none() {
                let register = self.fetch(value);
                self.cached.push((value, register));
            }
        }
        for src in inst.srcs.iter_mut().filter(|src| self.bank.holds(src)) {
            let members = self.values.of(src).iter().map(|&value| self.in_register(value).unwrap_or(value));
            let members: SmallVec<[Value; 16]> = members.collect();
            *src = self.values.operand(&members);
        }
    }

    fn fetch(&mut self, value: Value) -> Value {
        match self.uses.constant(value) {
            Some(bits) => self.constant(bits),
            None => {
                self.define(Inst::new(Op::Reload, &[], &[Operand::constant(self.slots[value.index()].home)]))
            }
        }
    }

    fn constant(&mut self, bits: u32) -> Value {
        let op = if self.bank.file == File::Sgpr { Opcode::SMovB32 } else { Opcode::VMovB32 };
        self.define(Inst::machine(op, &[], &[Operand::constant(bits)]))
    }

    fn define(&mut self, mut inst: Inst) -> Value {
        let result = self.values.fresh(self.bank.file);
        inst.defs.push(result.into());
        self.out.push(inst);
        result
    }

    fn store(&mut self, value: Value, slot: u32) {
        self.out.push(Inst::new(Op::Spill, &[], &[value.into(), Operand::constant(slot)]));
    }

    /// Puts a phi's operand in its inbox.
    fn deliver(&mut self, operand: Operand, slot: u32) {
        let value = match operand {
            Operand::Value(value) if value.is_undef() => return,
            Operand::Value(value) if self.is_in_memory(value) => {
                self.in_register(value).unwrap_or_else(|| self.fetch(value))
            }
            Operand::Value(value) => value,
            Operand::Fixed(isa::Operand::Const(bits)) => self.constant(bits),
            _ => return,
        };
        self.store(value, slot);
    }
}
