//! Belady's MIN, block by block: when registers run out, the value that is read last leaves.
//!
//! Each block starts from what its predecessors have in registers, and the edges make up the
//! difference. No edge is split for that: a block does without a value that would have to be
//! reloaded on a critical edge. Sources are renamed on the way, and names that meet get a phi.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::next_use::{LOOP_EXIT, NextUses, Time};
use super::plan::{Action, Plan};
use super::residents::{ExitSet, Residents};
use crate::liveness::{Constraints, Liveness, Position};
use crate::mir::{Block, BlockId, Function, Inst, Operand, Phi, Value, Values};
use crate::regalloc::pool::RegPool;

/// Free on every edge, to copy the operand of a phi from one slot to another.
const SPILL_TEMPORARY: usize = 1;

/// How much further away a next use counts if the value needs no store, or no memory at all.
const ALREADY_STORED: Time = 2;
const REMATERIALISABLE: Time = 8;

/// A value that is live at the start of a block: one of its phis, or one that passes through.
struct Incoming {
    value: Value,
    phi: Option<Phi>,
}

impl Incoming {
    fn from(&self, pred: BlockId) -> Operand {
        self.phi.as_ref().and_then(|phi| phi.from(pred)).unwrap_or(self.value.into())
    }

    /// The value that must be in a register at the end of `pred` for this one to start in a register.
    fn needs(&self, pred: BlockId) -> Option<Value> {
        match self.from(pred) {
            Operand::Value(value) if !value.is_placeholder() => Some(value),
            _ => None,
        }
    }
}

/// What a block starts with. A loop header keeps this until its latch is reached.
#[derive(Default)]
struct EntrySet {
    in_registers: Vec<Incoming>,
    memory_phis: Vec<Incoming>,
}

struct Min<'a> {
    pool: &'a RegPool,
    values: &'a mut Values,
    liveness: &'a mut Liveness,
    next_uses: NextUses,
    /// By block: the registers that it needs without spilling.
    peaks: &'a [usize],
    block: usize,
    residents: Residents,
    /// By value.
    was_evicted: Vec<bool>,
    exits: Vec<ExitSet>,
    /// For each loop around the block, innermost last.
    headers: Vec<(usize, EntrySet)>,
    plan: Plan,
}

/// Renames the sources and replaces the phis of `function`. All else is left to the plan.
pub fn plan(function: &mut Function, pool: &RegPool, liveness: &mut Liveness, peaks: &[usize]) -> Plan {
    let (file, count) = (pool.file, function.values.count(pool.file));
    let plan = Plan {
        file,
        constants: function.constants(file),
        is_memory_phi: vec![false; count],
        actions: Vec::new(),
        evictions: Vec::new(),
        trivial_phis: Default::default(),
        is_read: Vec::new(),
    };
    let mut min = Min {
        pool,
        next_uses: NextUses::new(function, file, liveness),
        values: &mut function.values,
        liveness,
        peaks,
        block: 0,
        residents: Residents::new(count),
        was_evicted: vec![false; count],
        exits: Vec::new(),
        headers: Vec::new(),
        plan,
    };
    for id in 0..function.blocks.len() {
        min.block = id;
        let start = min.liveness.enter(id);
        min.enter(&mut function.blocks);
        for (inst, position) in function.blocks[id].insts.iter_mut().zip(start + 1..) {
            min.step(inst, position);
        }
        min.leave(&mut function.blocks);
    }
    min.plan
}

impl Min<'_> {
    fn edge_capacity(&self) -> usize {
        self.pool.size.saturating_sub(SPILL_TEMPORARY)
    }

    fn next_use(&self, value: Value, position: Position) -> Time {
        self.next_uses.time(value, self.block, position, self.liveness)
    }

    fn step(&mut self, inst: &mut Inst, position: Position) {
        let file = self.pool.file;
        if self.liveness.constraints(position) == Constraints::Unused {
            return self.make_room(self.pool.size, &[], position, position);
        }
        let mut sources: SmallVec<[Value; 16]> = self.values.in_file(&inst.srcs, file).collect();
        sources.sort_unstable();
        sources.dedup();
        let room = self.pool.size.saturating_sub(self.pool.headroom(inst, self.values));
        self.bring_in(&sources, room, position, position);
        for src in inst.srcs.iter_mut().filter(|src| src.is_in(file)) {
            let name = |&value: &Value| self.residents.get(value).map_or(value, |resident| resident.name);
            let names: SmallVec<[Value; 16]> = self.values.of(src).iter().map(name).collect();
            if names[..] != *self.values.of(src) {
                *src = self.values.operand(&names);
            }
        }
        // Where the instruction alone fills the pool, its results may take the place of its sources.
        let is_tight = self.residents.len() > room;
        for value in sources {
            if self.liveness.dies_at(value, position) {
                self.residents.remove(value);
            } else if is_tight {
                self.evict(value, position);
            } else if let Some(resident) = self.residents.get(value) {
                resident.next_use = None;
            }
        }
        for def in self.values.in_file(&inst.defs, file) {
            if !self.liveness.dies_at(def, position) {
                self.residents.insert(def, def);
            }
        }
    }

    /// Reloads those of the sorted `values` that are missing at `position`, within `room` registers.
    /// What has to leave for that is evicted before the instruction at `inst`.
    fn bring_in(&mut self, values: &[Value], room: usize, position: Position, inst: Position) {
        let missing: SmallVec<[Value; 16]> =
            values.iter().copied().filter(|&value| self.residents.get(value).is_none()).collect();
        self.make_room(room.saturating_sub(missing.len()), values, position, inst);
        for value in missing {
            let name = self.reload(value, position);
            self.residents.insert(value, name);
        }
    }

    fn reload(&mut self, value: Value, position: Position) -> Value {
        let name = self.values.fresh(self.pool.file);
        self.plan.actions.push((position, Action::Reload { value, name }));
        name
    }

    /// Evicts all but `room` values, and never one of the sorted `kept`.
    fn make_room(&mut self, room: usize, kept: &[Value], position: Position, inst: Position) {
        let excess = self.residents.len().saturating_sub(room);
        if excess == 0 {
            return;
        }
        let mut victims = Vec::with_capacity(self.residents.len());
        for resident in self.residents.iter_mut().filter(|it| kept.binary_search(&it.value).is_err()) {
            let value = resident.value;
            let next_use = || self.next_uses.time(value, self.block, position, self.liveness);
            let distance = resident.next_use.get_or_insert_with(next_use).saturating_sub(position.into());
            let weight = match self.plan.constants[value.index()] {
                Some(_) => REMATERIALISABLE,
                None if self.was_evicted[value.index()] => ALREADY_STORED,
                None => 1,
            };
            victims.push((Reverse(distance.saturating_mul(weight)), value));
        }
        if excess < victims.len() {
            victims.select_nth_unstable(excess);
            victims.truncate(excess);
        }
        victims.into_iter().for_each(|(_, value)| self.evict(value, inst));
    }

    fn evict(&mut self, value: Value, inst: Position) {
        self.residents.remove(value);
        self.note_eviction(value, inst);
    }

    fn note_eviction(&mut self, value: Value, inst: Position) {
        self.was_evicted[value.index()] = true;
        self.plan.evictions.push((value, inst));
    }

    fn forward_preds(&self) -> SmallVec<[BlockId; 2]> {
        let preds = self.liveness.preds[self.block].iter().copied();
        preds.filter(|&pred| (pred as usize) < self.block).collect()
    }

    fn enter(&mut self, blocks: &mut [Block]) {
        let (id, preds) = (self.block, self.forward_preds());
        let entry = self.choose_entry_set(blocks, &preds);
        let mut names: Vec<SmallVec<[(BlockId, Operand); 2]>> =
            vec![SmallVec::new(); entry.in_registers.len()];
        for &pred in &preds {
            let end = self.liveness.block_end(pred as usize);
            let mut exit = std::mem::take(&mut self.exits[pred as usize]);
            self.feed_memory_phis(&entry, pred, |_, value| exit.name(value));
            for (incoming, names) in entry.in_registers.iter().zip(&mut names) {
                let name = incoming.needs(pred).map(|value| {
                    exit.name(value).map(|name| self.plan.resolve(name)).unwrap_or_else(|| {
                        let name = self.reload(value, end);
                        exit.insert(value, name);
                        name
                    })
                });
                names.push((pred, name.map_or(incoming.from(pred), Operand::Value)));
            }
            self.exits[pred as usize] = exit;
        }
        let is_header = preds.len() < self.liveness.preds[id].len();
        for (incoming, names) in entry.in_registers.iter().zip(names) {
            let name = match (&incoming.phi, &names[..]) {
                (None, &[(_, first @ Operand::Value(name)), ..])
                    if !is_header && names.iter().all(|&(_, other)| other == first) =>
                {
                    name
                }
                (phi, _) => {
                    let def = if phi.is_some() { incoming.value } else { self.values.fresh(self.pool.file) };
                    blocks[id].phis.push(Phi { def: def.into(), is_lane_mask: false, incoming: names });
                    def
                }
            };
            self.residents.insert(incoming.value, name);
        }
        for pred in preds.into_iter().map(|pred| pred as usize) {
            let is_dropped = |value: &Value| {
                self.residents.get(*value).is_none() && self.liveness.live_in(id).binary_search(value).is_ok()
            };
            let dropped: Vec<Value> = self.exits[pred].values().filter(is_dropped).collect();
            let terminator = self.liveness.block_end(pred) - 1;
            dropped.into_iter().for_each(|value| self.note_eviction(value, terminator));
        }
        if is_header {
            self.headers.push((id, entry));
        }
    }

    /// Takes the file's phis out of the block, and decides which values start in registers.
    fn choose_entry_set(&mut self, blocks: &mut [Block], preds: &[BlockId]) -> EntrySet {
        let (id, file, start) = (self.block, self.pool.file, self.liveness.block_start(self.block));
        let phis: Vec<Phi> = blocks[id].phis.extract_if(.., |phi| phi.value_in(file).is_some()).collect();
        let phis =
            phis.into_iter().filter_map(|phi| Some(Incoming { value: phi.value_in(file)?, phi: Some(phi) }));
        let passing = self.liveness.live_in(id).iter().map(|&value| Incoming { value, phi: None });
        let own_loop = self.liveness.loops.around(id).next().filter(|around| around.header == id);
        // A value is worth a reload on the way in if this loop reads it, or else this join.
        let horizon = match (own_loop, preds) {
            (Some(_), _) => LOOP_EXIT,
            (None, [_, _, ..]) => self.liveness.block_end(id).into(),
            (None, _) => 0,
        };
        let (mut entry, mut live) = (EntrySet::default(), 0usize);
        for incoming in phis.chain(passing).filter(|it| !self.liveness.dies_at(it.value, start)) {
            live += 1;
            if self.suits_register(&incoming, preds, blocks, horizon) {
                entry.in_registers.push(incoming);
            } else if incoming.phi.is_some() {
                entry.memory_phis.push(incoming);
            }
        }
        // What a loop would have to evict in every iteration stays out of it.
        let peak = own_loop.and_then(|it| self.peaks[it.header..=it.latch].iter().copied().max());
        let excess = peak.unwrap_or(0).saturating_sub(self.pool.size);
        let room = live.saturating_sub(excess).min(self.edge_capacity());
        if entry.in_registers.len() > room {
            entry.in_registers.sort_by_cached_key(|incoming| self.next_use(incoming.value, start));
            entry.memory_phis.extend(entry.in_registers.drain(room..).filter(|it| it.phi.is_some()));
        }
        for phi in &entry.memory_phis {
            self.plan.is_memory_phi[phi.value.index()] = true;
            self.was_evicted[phi.value.index()] = true;
        }
        entry
    }

    /// Whether starting in a register is possible, and worth the reloads on the edges.
    fn suits_register(
        &self,
        incoming: &Incoming,
        preds: &[BlockId],
        blocks: &[Block],
        horizon: Time,
    ) -> bool {
        let mut extra_reloads = 0;
        for &pred in preds {
            let Some(value) = incoming.needs(pred) else { continue };
            if self.exits[pred as usize].name(value).is_some() {
                continue;
            }
            if blocks[pred as usize].succs.len() > 1 {
                return false;
            }
            // A phi in memory cannot share the slot of these, and would have to load them just the same.
            let is_loaded_anyway = incoming.phi.is_some()
                && (self.plan.constants[value.index()].is_some()
                    || self.liveness.live_in(self.block).binary_search(&value).is_ok());
            extra_reloads += usize::from(!is_loaded_anyway);
        }
        extra_reloads == 0
            || extra_reloads == 1
                && self.next_use(incoming.value, self.liveness.block_start(self.block)) < horizon
    }

    fn feed_memory_phis(
        &mut self,
        entry: &EntrySet,
        pred: BlockId,
        name_of: impl Fn(&mut Residents, Value) -> Option<Value>,
    ) {
        for phi in &entry.memory_phis {
            let (operand, value) = (phi.from(pred), phi.needs(pred));
            if value.is_some() || operand.as_constant().is_some() {
                let name = value.and_then(|value| name_of(&mut self.residents, value));
                let end = self.liveness.block_end(pred as usize);
                self.plan.actions.push((end, Action::FeedPhi { phi: phi.value, operand, name }));
            }
        }
    }

    fn leave(&mut self, blocks: &mut [Block]) {
        let (id, end) = (self.block, self.liveness.block_end(self.block));
        let is_target = |(header, _): &(usize, EntrySet)| blocks[id].succs.contains(&(*header as BlockId));
        match self.headers.iter().rposition(is_target) {
            Some(index) => {
                let (header, entry) = self.headers.remove(index);
                self.close_loop(&entry, &mut blocks[header].phis);
                if self.liveness.preds[header].last() != Some(&(id as BlockId)) {
                    self.headers.insert(index, (header, entry));
                } else {
                    self.find_trivial_phis(&entry, &blocks[header].phis);
                }
            }
            None => self.make_room(self.edge_capacity(), &[], end, end - 1),
        }
        self.exits.push(self.residents.take());
    }

    /// Gives a header what it starts with. That is done before the branch, whichever way it goes.
    fn close_loop(&mut self, entry: &EntrySet, phis: &mut [Phi]) {
        let (latch, end) = (self.block as BlockId, self.liveness.block_end(self.block));
        let mut needed: Vec<Value> = entry.in_registers.iter().filter_map(|it| it.needs(latch)).collect();
        needed.sort_unstable();
        needed.dedup();
        self.make_room(self.edge_capacity(), &needed, end, end - 1);
        self.feed_memory_phis(entry, latch, |residents, value| Some(residents.get(value)?.name));
        self.bring_in(&needed, self.edge_capacity(), end, end - 1);
        let first = phis.len() - entry.in_registers.len();
        for (incoming, phi) in entry.in_registers.iter().zip(&mut phis[first..]) {
            let name = incoming.needs(latch).and_then(|value| Some(self.residents.get(value)?.name));
            phi.incoming.push((latch, name.map_or(incoming.from(latch), Operand::Value)));
        }
    }

    /// Most values pass a loop under one name.
    fn find_trivial_phis(&mut self, entry: &EntrySet, phis: &[Phi]) {
        let own = entry.in_registers.iter().zip(&phis[phis.len() - entry.in_registers.len()..]);
        for (_, phi) in own.filter(|(incoming, _)| incoming.phi.is_none()) {
            let def = self.values.of(&phi.def)[0];
            let operands = phi.incoming.iter().flat_map(|(_, operand)| self.values.of(operand));
            let mut others = operands.map(|&name| self.plan.resolve(name)).filter(|&name| name != def);
            if let Some(only) = others.next().filter(|&first| others.all(|other| other == first)) {
                self.plan.trivial_phis.insert(def, only);
            }
        }
    }
}
