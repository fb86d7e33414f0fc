//! Finds registers for the operands of one instruction with constraints.
//!
//! Each constrained source and each result gets a range of registers, and whatever is in the way is
//! evicted, which splits its live range. All of that becomes one parallel copy before the instruction.
//! Values are scalars, so any free register can take an evicted one.

use smallvec::SmallVec;

use super::assigner::Assigner;
use super::parallel_copy::ParallelCopy;
use super::reg_set::RegSet;
use crate::liveness::LiveInterval;
use crate::mir::{Inst, Op, Operand, RegFile, Value};
use crate::regalloc::pool::PhysReg;

/// The cost of one copy, against which the other costs are set.
const COPY: usize = 4;

/// The extra cost of evicting a value that a tuple needs, as it will probably be copied back.
const BREAKS_GROUP: usize = 1;

/// The extra cost for each load that an eviction would wait for, up to a few.
const STALL: usize = 2;
const MOST_STALLS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    /// The ranges that it chooses first may leave no room for a later one.
    FewestCopies,
    /// All ranges side by side, from the bottom. It succeeds with `RegPool::headroom` registers free.
    Packed,
    /// The same with the results over the sources that die, for a pool too small for that.
    Overlaid,
}

/// The decisions for the instruction being placed.
#[derive(Default)]
struct Placement {
    /// The index of each constrained source, with its first register.
    sources: SmallVec<[(usize, PhysReg); 4]>,
    results: SmallVec<[(usize, PhysReg); 2]>,
    /// The ranges of the sources.
    read: RegSet,
    /// The ranges of the results.
    written: RegSet,
    /// Values that left their registers, with the register.
    moved: SmallVec<[(Value, PhysReg); 8]>,
    /// Copies that last for this instruction.
    temporaries: SmallVec<[(Value, PhysReg); 8]>,
}

impl Assigner<'_> {
    /// Makes the instruction's operands of this pool physical, and appends the copies that must
    /// come before it. Fails if the pool cannot grow large enough.
    pub fn place(&mut self, inst: &mut Inst, copies: &mut Vec<Inst>) -> Option<()> {
        let mut placement = Placement::default();
        let strategies = [Strategy::FewestCopies, Strategy::Packed, Strategy::Overlaid];
        while !strategies.iter().any(|&strategy| self.place_or_undo(inst, strategy, &mut placement)) {
            self.grow()?;
        }
        if !(placement.moved.is_empty() && placement.temporaries.is_empty()) {
            self.emit_copies(&placement, copies)?;
        }
        self.commit(inst, &placement)?;
        self.available.retain(|value| self.hints.is_needed_after(value, self.position));
        Some(())
    }

    fn place_or_undo(&mut self, inst: &Inst, strategy: Strategy, placement: &mut Placement) -> bool {
        let fits = self.try_place(inst, strategy, placement).is_some();
        if !fits {
            let moved = std::mem::take(placement).moved;
            moved.iter().for_each(|&(value, _)| _ = self.reg_map.release(value));
            moved.iter().for_each(|&(value, origin)| self.reg_map.assign(value, origin));
        }
        fits
    }

    fn try_place(&mut self, inst: &Inst, strategy: Strategy, placement: &mut Placement) -> Option<()> {
        let mut scattered: SmallVec<[usize; 4]> = SmallVec::new();
        for index in (0..inst.srcs.len()).filter(|&index| self.pool.is_constrained(inst, index)) {
            match self.resident_range(inst, index).filter(|_| strategy == Strategy::FewestCopies) {
                Some(first) => {
                    placement.read |= RegSet::range(first, inst.srcs[index].width());
                    placement.sources.push((index, first));
                }
                None => scattered.push(index),
            }
        }
        for index in scattered {
            if let Some(first) = self.range_of_twin(inst, index, placement) {
                placement.sources.push((index, first));
                continue;
            }
            let first = self.source_range(inst, index, strategy, placement)?;
            self.gather(inst, index, first, strategy, placement);
        }
        for index in 0..inst.defs.len() {
            if self.pool.holds(&inst.defs[index]) {
                let first = self.result_range(inst, index, strategy, placement)?;
                placement.results.push((index, first));
            }
        }
        self.relocate_evicted(inst, placement)
    }

    /// The first register of an untied source whose values are in place already.
    fn resident_range(&self, inst: &Inst, index: usize) -> Option<PhysReg> {
        let operand = &inst.srcs[index];
        let mut defined = self.values.of(operand).iter().enumerate().filter(|(_, value)| !value.is_undef());
        let (place, &value) = defined.next()?;
        let first = self.reg_map.of(value)?.checked_sub(place)?;
        let fits = first % self.pool.alignment(inst, *operand) == 0
            && first + operand.width() <= self.pool.size
            && !inst.is_tied_source(index)
            && inst.op != Op::Return;
        (fits && defined.all(|(place, &value)| self.reg_map.of(value) == Some(first + place)))
            .then_some(first)
    }

    /// The first register of an equal source that has been placed. The constant bus carries the two as one.
    fn range_of_twin(&self, inst: &Inst, index: usize, placement: &Placement) -> Option<PhysReg> {
        let is_twin = |other: usize| {
            self.values.of(&inst.srcs[other]) == self.values.of(&inst.srcs[index])
                && !inst.is_tied_source(other)
                && !inst.is_tied_source(index)
        };
        placement.sources.iter().find(|&&(other, _)| is_twin(other)).map(|&(_, first)| first)
    }

    /// The cheapest range for `operand` outside `taken`, given the cost of each of its registers.
    fn cheapest_range(
        &self,
        inst: &Inst,
        operand: Operand,
        (strategy, taken): (Strategy, RegSet),
        cost: impl Fn(Value, PhysReg) -> usize,
    ) -> Option<PhysReg> {
        let width = operand.width();
        let mut starts =
            (RegSet::below(self.pool.size) & !taken).runs(width, self.pool.alignment(inst, operand));
        if strategy != Strategy::FewestCopies {
            return starts.next();
        }
        // More VGPRs mean fewer waves; SGPRs hardly do.
        let growth = if self.pool.file == RegFile::Sgpr { 1 } else { 2 * COPY };
        let lowest = { starts }.next()?;
        let mut best = (usize::MAX, lowest);
        for first in starts.take_while(|&first| first <= self.soft_limit.max(lowest)) {
            let mut members = self.values.of(&operand).iter().zip(first..);
            let cheaper = |total: usize| (total < best.0).then_some(total);
            let Some(base) = cheaper(growth * (first + width).saturating_sub(self.soft_limit)) else { break };
            if let Some(total) =
                members.try_fold(base, |total, (&value, reg)| cheaper(total + cost(value, reg)))
            {
                best = (total, first);
            }
        }
        Some(best.1)
    }

    /// The cost of evicting the value in `reg`. Those in `copied` have a copy elsewhere.
    fn eviction_cost(&self, reg: PhysReg, copied: RegSet) -> usize {
        let stall = STALL * self.in_flight.pending(reg).min(MOST_STALLS);
        stall
            + match self.reg_map.owner(reg) {
                None => 0,
                Some(_) if copied.contains(reg) => 1,
                Some(occupant) => COPY + if self.hints.is_grouped(occupant) { BREAKS_GROUP } else { 0 },
            }
    }

    fn source_range(
        &self,
        inst: &Inst,
        index: usize,
        strategy: Strategy,
        placement: &Placement,
    ) -> Option<PhysReg> {
        if inst.op == Op::Return {
            return (inst.srcs[index].width() <= self.pool.size).then_some(0);
        }
        let operand = inst.srcs[index];
        let members = self.values.of(&operand);
        let result =
            inst.ties().find(|&(_, src)| src == index).map(|(def, _)| self.values.of(&inst.defs[def])[0]);
        let affinity = result.and_then(|result| self.hints.affinity(result));
        let copied = self.available.originals(&self.reg_map);
        let of_members: RegSet = members.iter().filter_map(|&member| self.reg_map.of(member)).collect();
        self.cheapest_range(inst, operand, (strategy, placement.read), |value, reg| {
            let is_off_affinity =
                affinity.is_some_and(|first| !(first..first + members.len()).contains(&reg));
            let cost = match self.reg_map.owner(reg) {
                Some(occupant) if occupant == value && self.outlives_tie(inst, index, value) => {
                    self.eviction_cost(reg, copied)
                }
                Some(occupant) if occupant == value => 0,
                None if self.available.at(reg) == Some(value) => 0,
                _ if of_members.contains(reg) => COPY,
                None if self.available.at(reg).is_some() && !value.is_undef() => COPY + 1,
                _ => self.eviction_cost(reg, copied) + if value.is_undef() { 0 } else { COPY },
            };
            cost + if is_off_affinity { COPY / 2 } else { 0 }
        })
    }

    /// Whether a result overwrites source `index` while `value` must stay readable elsewhere.
    fn outlives_tie(&self, inst: &Inst, index: usize, value: Value) -> bool {
        let read_elsewhere = || {
            inst.srcs
                .iter()
                .enumerate()
                .any(|(other, src)| other != index && self.values.of(src).contains(&value))
        };
        inst.is_tied_source(index) && (!self.dies(value) || inst.early_clobber && read_elsewhere())
    }

    /// Brings the values of source `index` into the range at `first`.
    fn gather(
        &mut self,
        inst: &Inst,
        index: usize,
        first: PhysReg,
        strategy: Strategy,
        placement: &mut Placement,
    ) {
        let members = self.values.of(&inst.srcs[index]);
        for (&value, reg) in members.iter().zip(first..) {
            if let Some(occupant) = self.reg_map.owner(reg)
                && (occupant != value || self.outlives_tie(inst, index, value))
            {
                self.evict(occupant, placement);
            }
        }
        placement.read |= RegSet::range(first, members.len());
        for (&value, reg) in members.iter().zip(first..).filter(|(value, _)| !value.is_undef()) {
            let may_move = match self.reg_map.of(value) {
                _ if value.is_placeholder() => false,
                Some(current) if current == reg => continue,
                Some(current) if placement.read.contains(current) => false,
                // A value that sits in an earlier tuple will probably be needed there again.
                Some(_) if strategy == Strategy::FewestCopies => {
                    self.dies(value) || self.hints.is_first_grouped_at(value, self.position)
                }
                _ => true,
            };
            if may_move && !self.outlives_tie(inst, index, value) {
                self.evict(value, placement);
                self.reg_map.assign(value, reg);
            } else {
                placement.temporaries.push((value, reg));
            }
        }
        placement.sources.push((index, first));
        if inst.is_tied_source(index) {
            placement.written |= RegSet::range(first, members.len());
        }
    }

    fn evict(&mut self, value: Value, placement: &mut Placement) {
        if let Some(origin) = self.reg_map.release(value)
            && placement.moved.iter().all(|&(moved, _)| moved != value)
        {
            placement.moved.push((value, origin));
        }
    }

    fn result_range(
        &mut self,
        inst: &Inst,
        index: usize,
        strategy: Strategy,
        placement: &mut Placement,
    ) -> Option<PhysReg> {
        if inst.op == Op::Entry {
            return (inst.defs[index].width() <= self.pool.size).then_some(0);
        }
        if let Some(tied) = inst.tied_source(index) {
            return placement.sources.iter().find(|&&(source, _)| source == tied).map(|&(_, first)| first);
        }
        let operand = inst.defs[index];
        let overlays_sources = !inst.early_clobber && strategy != Strategy::Packed;
        let mut busy = self.reg_map.occupied();
        if overlays_sources {
            let dying = self.values.in_file(&inst.srcs, self.pool.file).filter(|&value| self.dies(value));
            dying.filter_map(|value| self.reg_map.of(value)).for_each(|reg| busy.remove(reg));
        } else {
            busy |= placement.read;
        }
        let copied = self.available.originals(&self.reg_map);
        let free = RegSet::below(self.soft_limit) & !(busy | placement.written);
        let starts = free.runs(operand.width(), self.pool.alignment(inst, operand));
        let hinted = match strategy {
            Strategy::FewestCopies => {
                // An affinity is worth moving those out of the way that have a copy to move to.
                let movable = if overlays_sources { copied & !placement.written } else { RegSet::default() };
                let wider = (free | movable).runs(operand.width(), self.pool.alignment(inst, operand));
                let defs = self.values.of(&operand);
                let mut affinity = defs
                    .iter()
                    .enumerate()
                    .filter_map(|(index, &def)| self.hints.affinity(def)?.checked_sub(index));
                let affinity = affinity.find(|&first| wider.contains(first));
                let sparing = (free & !self.copies_to_keep(placement))
                    .runs(operand.width(), self.pool.alignment(inst, operand));
                affinity.or_else(|| {
                    self.choose(
                        defs,
                        if sparing.is_empty() { starts } else { sparing },
                        self.accumulator(inst),
                    )
                })
            }
            Strategy::Packed | Strategy::Overlaid => None,
        };
        let first = hinted.or_else(|| {
            let taken = placement.written | placement.read & busy;
            self.cheapest_range(inst, operand, (strategy, taken), |_, reg| {
                if busy.contains(reg) { self.eviction_cost(reg, copied) } else { 0 }
            })
        })?;
        for reg in first..first + operand.width() {
            placement.written.insert(reg);
            if let Some(occupant) = self.reg_map.owner(reg).filter(|_| busy.contains(reg)) {
                self.evict(occupant, placement);
                // The instruction may read it here, where it may have yet to be copied.
                if placement.read.contains(reg) {
                    placement.temporaries.push((occupant, reg));
                }
            }
        }
        Some(first)
    }

    /// The free registers that hold, or are about to hold, a value that a later tuple needs.
    fn copies_to_keep(&self, placement: &Placement) -> RegSet {
        let older = self.available.regs().filter_map(|reg| Some((self.available.at(reg)?, reg)));
        let copies = older.chain(placement.temporaries.iter().copied());
        copies
            .filter(|&(value, _)| self.hints.is_needed_after(value, self.position))
            .map(|(_, reg)| reg)
            .collect()
    }

    fn relocate_evicted(&mut self, inst: &Inst, placement: &Placement) -> Option<()> {
        for &(value, _) in &placement.moved {
            if self.reg_map.of(value).is_some() {
                continue;
            }
            let unread = RegSet::below(self.pool.size) & !(self.reg_map.occupied() | placement.read);
            let mut free = unread & !placement.written;
            if free.is_empty() && self.dies(value) && !inst.early_clobber {
                free = unread;
            }
            let rest = LiveInterval { start: self.position, end: self.liveness.interval(value).end };
            let cheap = free & RegSet::below(self.soft_limit);
            let ready =
                self.available.of(value).chain(self.hints.affinity(value)).find(|&reg| cheap.contains(reg));
            let unreserved =
                || (cheap & !self.available.regs()).find(|&reg| !self.hints.is_reserved(reg, value, rest));
            self.reg_map.assign(value, ready.or_else(unreserved).or_else(|| free.next())?);
        }
        Some(())
    }

    fn emit_copies(&mut self, placement: &Placement, out: &mut Vec<Inst>) -> Option<()> {
        let mut copy = ParallelCopy::default();
        let is_missing = |value: Value, reg: PhysReg| self.available.at(reg) != Some(value);
        for &(value, origin) in &placement.moved {
            let current = self.reg_map.of(value)?;
            if is_missing(value, current) {
                copy.add(current, origin);
            }
        }
        for &(value, reg) in placement.temporaries.iter().filter(|&&(value, reg)| is_missing(value, reg)) {
            let origin =
                placement.moved.iter().find(|&&(moved, _)| moved == value).map(|&(_, origin)| origin);
            match origin.or(self.reg_map.of(value)) {
                Some(origin) => copy.add(reg, origin),
                None => copy
                    .add_constant(reg, Some(self.values.content(value)).filter(|_| value.is_placeholder())?),
            }
        }
        let spare = copy.emit(&self.pool, self.reg_map.occupied() | placement.read, out);
        placement.moved.iter().for_each(|&(value, origin)| self.available.note(value, origin));
        placement.temporaries.iter().for_each(|&(value, reg)| self.available.note(value, reg));
        let targets: RegSet =
            placement.moved.iter().filter_map(|&(value, _)| self.reg_map.of(value)).collect();
        for reg in targets.chain(spare) {
            self.available.forget(reg);
            self.occupy(reg + 1);
        }
        Some(())
    }

    /// Writes the registers into the instruction, and steps over it.
    fn commit(&mut self, inst: &mut Inst, placement: &Placement) -> Option<()> {
        let mut dying: SmallVec<[Value; 16]> = SmallVec::new();
        for (index, operand) in inst.srcs.iter_mut().enumerate() {
            if !self.pool.holds(operand) {
                continue;
            }
            let members = self.values.of(operand);
            dying.extend(members.iter().copied().filter(|&value| self.dies(value)));
            let first = match placement.sources.iter().find(|&&(source, _)| source == index) {
                Some(&(_, first)) => first,
                None if members[0].is_placeholder() => self.any_register(placement.written),
                None => self.reg_map.of(members[0])?,
            };
            self.occupy(first + members.len());
            *operand = self.pool.operand(first, members.len());
        }
        dying.into_iter().for_each(|value| _ = self.reg_map.release(value));
        for &(index, first) in &placement.results {
            let operand = &mut inst.defs[index];
            for (&value, reg) in self.values.of(operand).iter().zip(first..) {
                self.define(value, reg);
            }
            *operand = self.pool.operand(first, operand.width());
        }
        Some(())
    }
}
