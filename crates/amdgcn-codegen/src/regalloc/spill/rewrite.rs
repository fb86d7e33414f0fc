//! Adds the stores and reloads of the values that live in memory.

use amdgcn_isa::{self as isa, Opcode};
use smallvec::SmallVec;

use super::slots::{self, Slots};
use super::uses::Uses;
use super::{COURIER, distinct_sources};
use crate::buckets::Buckets;
use crate::mir::{Block, File, Function, Inst, Op, Operand, Value, Values};
use crate::regalloc::bank::Bank;
use crate::regalloc::liveness::{Demand, Liveness, Position};
use crate::regalloc::pressure::Tally;

struct Rewriter<'a> {
    bank: &'a Bank,
    values: &'a mut Values,
    liveness: &'a mut Liveness,
    uses: &'a Uses,
    in_memory: &'a [bool],
    slots: Vec<Slots>,
    /// The values of memory that are in a register too, each with the value that it is there.
    cached: Vec<(Value, Value)>,
    /// The values that do not live in memory.
    tally: Tally,
    out: Vec<Inst>,
}

/// Returns the number of slots, with those that were `taken` before.
pub fn rewrite(
    function: &mut Function,
    bank: &Bank,
    liveness: &mut Liveness,
    uses: &Uses,
    in_memory: &[bool],
    taken: u32,
) -> u32 {
    let is_stored = |index| in_memory[index] && uses.constant(Value::from_index(bank.file, index)).is_none();
    let has_slot: Vec<bool> = (0..in_memory.len()).map(is_stored).collect();
    let (slots, count) = slots::assign(function, bank.file, liveness, taken, &has_slot);
    let mut deliveries = Vec::new();
    for phi in function.blocks.iter().flat_map(|block| &block.phis) {
        if let Some(def) = phi.value_in(bank.file).filter(|def| in_memory[def.index()]) {
            let inbox = slots[def.index()].inbox;
            deliveries.extend(phi.incoming.iter().map(|&(pred, operand)| (pred, (operand, inbox))));
        }
    }
    let deliveries = Buckets::new(function.blocks.len(), &deliveries);
    let values = &mut function.values;
    let mut rewriter = Rewriter {
        bank,
        values,
        liveness,
        uses,
        in_memory,
        slots,
        cached: Vec::new(),
        tally: Tally::new(in_memory.len()),
        out: Vec::new(),
    };
    for (id, block) in function.blocks.iter_mut().enumerate() {
        rewriter.rewrite_block(id, block, &deliveries[id]);
    }
    count
}

impl Rewriter<'_> {
    fn is_in_memory(&self, value: Value) -> bool {
        value.is_in(self.bank.file) && self.in_memory[value.index()]
    }

    fn rewrite_block(&mut self, id: usize, block: &mut Block, deliveries: &[(Operand, u32)]) {
        let (file, start, end) = (self.bank.file, self.liveness.enter(id), self.liveness.block_start(id + 1));
        self.tally.live =
            self.liveness.live_in(id).iter().filter(|value| !self.in_memory[value.index()]).count();
        self.out.reserve(block.insts.len() + block.insts.len() / 2);
        self.cached.clear();
        for phi in block.phis.iter().filter_map(|phi| phi.value_in(file)) {
            let Slots { home, inbox } = self.slots[phi.index()];
            if !self.is_in_memory(phi) {
                self.tally.live += usize::from(!self.liveness.dies_at(phi, start));
            } else if home != inbox {
                let courier = self.define(Inst::new(Op::Reload, &[], &[Operand::constant(inbox)]));
                self.store(courier, home);
            }
        }
        block.phis.retain(|phi| !phi.value_in(file).is_some_and(|def| self.is_in_memory(def)));
        for (mut inst, position) in std::mem::take(&mut block.insts).into_iter().zip(start + 1..) {
            if self.liveness.demands[position as usize] == Demand::Nothing && !inst.is_terminator() {
                self.out.push(inst);
                continue;
            }
            let sources =
                distinct_sources(&inst, self.values, self.bank, |value| self.in_memory[value.index()]);
            if !self.cached.is_empty() {
                let taken =
                    self.tally.live + self.bank.headroom(&inst, self.values) + COURIER + sources.len();
                self.make_room(self.bank.size.saturating_sub(taken), &sources, position, end);
            }
            self.tally.step((&inst, position), (self.values, file), self.liveness, |value| {
                !self.in_memory[value.index()]
            });
            if inst.is_terminator() {
                deliveries.iter().for_each(|&(operand, slot)| self.deliver(operand, slot));
            }
            if !sources.is_empty() {
                self.reload_sources(&mut inst, &sources);
            }
            if !self.values.in_file(&inst.defs, file).any(|result| self.in_memory[result.index()]) {
                self.out.push(inst);
                continue;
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

    fn is_kept_in(&self, value: Value, slot: u32) -> bool {
        self.is_in_memory(value)
            && self.uses.constant(value).is_none()
            && self.slots[value.index()].home == slot
    }

    /// Puts a phi's operand in its inbox.
    fn deliver(&mut self, operand: Operand, slot: u32) {
        let value = match operand {
            Operand::Value(value) if value.is_placeholder() || self.is_kept_in(value, slot) => return,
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
