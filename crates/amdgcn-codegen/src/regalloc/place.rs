//! Finds registers for the operands of one instruction.
//!
//! Each constrained source and each result gets a *window* of registers, and whatever is in the way
//! is evicted. All of that becomes one parallel copy before the instruction. Values are scalars, so
//! any free register can take an evicted one. If the windows chosen first leave no room for a later
//! one, they are all packed from the bottom of the bank, which [`Bank::headroom`] makes sure of.
//!
//! [`Bank::headroom`]: super::bank::Bank::headroom

use smallvec::SmallVec;

use super::assign::Assigner;
use super::bank::Slot;
use super::liveness::Span;
use super::parallel_copy::ParallelCopy;
use super::slots::SlotSet;
use crate::mir::{File, Inst, Op, Operand, Value};

/// The price of one copy, against which the other prices are set.
const COPY: usize = 4;

/// The extra price of evicting a value that a tuple needs, as it will probably be copied back.
const BREAKS_GROUP: usize = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    FewestCopies,
    Packed,
}

/// The decisions for the instruction being placed.
#[derive(Default)]
pub struct Placement {
    /// The index of each constrained source, with its first register.
    sources: SmallVec<[(usize, Slot); 4]>,
    results: SmallVec<[(usize, Slot); 2]>,
    /// The windows of the sources.
    read: SlotSet,
    /// The windows of the results.
    written: SlotSet,
    /// Values that left their registers, with the register.
    moved: SmallVec<[(Value, Slot); 8]>,
    /// Copies that last for this instruction.
    temporaries: SmallVec<[(Value, Slot); 8]>,
}

impl Assigner<'_> {
    /// Makes the instruction's operands of this bank physical, and appends the copies that must
    /// come before it. Fails only if the bank is smaller than the pressure demands.
    pub(super) fn place(&mut self, inst: &mut Inst, copies: &mut Vec<Inst>) -> Option<()> {
        let mut placement = Placement::default();
        if self.try_place(inst, Strategy::FewestCopies, &mut placement).is_none() {
            placement.moved.iter().for_each(|&(value, _)| _ = self.homes.release(value));
            placement.moved.iter().for_each(|&(value, origin)| self.homes.assign(value, origin));
            placement = Placement::default();
            self.try_place(inst, Strategy::Packed, &mut placement)?;
        }
        if !(placement.moved.is_empty() && placement.temporaries.is_empty()) {
            self.emit_copies(&placement, copies)?;
        }
        self.commit(inst, &placement)?;
        self.leftovers.retain(|value| self.hints.is_needed_after(value, self.position));
        Some(())
    }

    fn try_place(&mut self, inst: &Inst, strategy: Strategy, placement: &mut Placement) -> Option<()> {
        let mut unsettled: SmallVec<[usize; 4]> = SmallVec::new();
        for index in (0..inst.srcs.len()).filter(|&index| self.bank.is_constrained(inst, index)) {
            match self.resident_window(inst, index).filter(|_| strategy == Strategy::FewestCopies) {
                Some(first) => {
                    placement.read |= SlotSet::window(first, inst.srcs[index].width());
                    placement.sources.push((index, first));
                }
                None => unsettled.push(index),
            }
        }
        for index in unsettled {
            let first = self.source_window(inst, index, strategy, placement)?;
            self.gather(inst, index, first, strategy, placement);
        }
        for index in 0..inst.defs.len() {
            if self.bank.holds(&inst.defs[index]) {
                let first = self.result_window(inst, index, strategy, placement)?;
                placement.results.push((index, first));
            }
        }
        self.house_evicted(placement)
    }

    /// The first register of an untied source whose values are in place already.
    fn resident_window(&self, inst: &Inst, index: usize) -> Option<Slot> {
        let operand = &inst.srcs[index];
        let mut defined = self.values.of(operand).iter().enumerate().filter(|(_, value)| !value.is_undef());
        let (place, &value) = defined.next()?;
        let first = self.homes.of(value)?.checked_sub(place)?;
        let fits = first % self.bank.alignment(inst, *operand) == 0
            && first + operand.width() <= self.bank.size
            && !inst.is_tied_source(index)
            && inst.op != Op::Return;
        (fits && defined.all(|(place, &value)| self.homes.of(value) == Some(first + place))).then_some(first)
    }

    /// The cheapest window for `operand` outside `taken`, given the price of each of its registers.
    fn cheapest_window(
        &self,
        inst: &Inst,
        operand: Operand,
        (strategy, taken): (Strategy, SlotSet),
        price: impl Fn(Value, Slot) -> usize,
    ) -> Option<Slot> {
        let width = operand.width();
        let mut starts =
            (SlotSet::below(self.bank.size) & !taken).runs(width, self.bank.alignment(inst, operand));
        if strategy == Strategy::Packed {
            return starts.next();
        }
        // More VGPRs mean fewer waves; SGPRs hardly do.
        let growth = if self.bank.file == File::Sgpr { 1 } else { 2 * COPY };
        let lowest = { starts }.next()?;
        let mut best = (usize::MAX, lowest);
        for first in starts.take_while(|&first| first <= self.bound.max(lowest)) {
            let mut members = self.values.of(&operand).iter().zip(first..);
            let cheaper = |total: usize| (total < best.0).then_some(total);
            let Some(base) = cheaper(growth * (first + width).saturating_sub(self.bound)) else { break };
            if let Some(total) =
                members.try_fold(base, |total, (&value, slot)| cheaper(total + price(value, slot)))
            {
                best = (total, first);
            }
        }
        Some(best.1)
    }

    /// The price of evicting the value in `slot`. Those in `backed` have a copy elsewhere.
    fn eviction_price(&self, slot: Slot, backed: SlotSet) -> usize {
        match self.homes.owner(slot) {
            None => 0,
            Some(_) if backed.contains(slot) => 1,
            Some(occupant) => COPY + if self.hints.is_grouped(occupant) { BREAKS_GROUP } else { 0 },
        }
    }

    fn source_window(
        &self,
        inst: &Inst,
        index: usize,
        strategy: Strategy,
        placement: &Placement,
    ) -> Option<Slot> {
        if inst.op == Op::Return {
            return Some(0);
        }
        let operand = inst.srcs[index];
        let members = self.values.of(&operand);
        let result =
            inst.ties().find(|&(_, src)| src == index).map(|(def, _)| self.values.of(&inst.defs[def])[0]);
        let wished = result.and_then(|result| self.hints.wish(result));
        let backed = self.leftovers.backed_homes(&self.homes);
        let of_members: SlotSet = members.iter().filter_map(|&member| self.homes.of(member)).collect();
        self.cheapest_window(inst, operand, (strategy, placement.read), |value, slot| {
            let is_unwished = wished.is_some_and(|first| !(first..first + members.len()).contains(&slot));
            let price = match self.homes.owner(slot) {
                Some(occupant) if occupant == value && self.outlives_tie(inst, index, value) => {
                    self.eviction_price(slot, backed)
                }
                Some(occupant) if occupant == value => 0,
                None if self.leftovers.at(slot) == Some(value) => 0,
                _ if of_members.contains(slot) => COPY,
                None if self.leftovers.at(slot).is_some() && !value.is_undef() => COPY + 1,
                _ => self.eviction_price(slot, backed) + if value.is_undef() { 0 } else { COPY },
            };
            price + if is_unwished { COPY / 2 } else { 0 }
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

    /// Brings the values of source `index` into the window at `first`.
    fn gather(
        &mut self,
        inst: &Inst,
        index: usize,
        first: Slot,
        strategy: Strategy,
        placement: &mut Placement,
    ) {
        let members = self.values.of(&inst.srcs[index]);
        for (&value, slot) in members.iter().zip(first..) {
            if let Some(occupant) = self.homes.owner(slot)
                && (occupant != value || self.outlives_tie(inst, index, value))
            {
                self.evict(occupant, placement);
            }
        }
        placement.read |= SlotSet::window(first, members.len());
        for (&value, slot) in members.iter().zip(first..).filter(|(value, _)| !value.is_undef()) {
            let may_move = match self.homes.of(value) {
                _ if value.is_placeholder() => false,
                Some(home) if home == slot => continue,
                Some(home) if placement.read.contains(home) => false,
                // A value that is at home in an earlier tuple will probably be needed there again.
                Some(_) if strategy == Strategy::FewestCopies => {
                    self.dies(value) || self.hints.is_first_grouped_at(value, self.position)
                }
                _ => true,
            };
            if may_move && !self.outlives_tie(inst, index, value) {
                self.evict(value, placement);
                self.homes.assign(value, slot);
            } else {
                placement.temporaries.push((value, slot));
            }
        }
        placement.sources.push((index, first));
        if inst.is_tied_source(index) {
            placement.written |= SlotSet::window(first, members.len());
        }
    }

    fn evict(&mut self, value: Value, placement: &mut Placement) {
        if let Some(origin) = self.homes.release(value)
            && placement.moved.iter().all(|&(moved, _)| moved != value)
        {
            placement.moved.push((value, origin));
        }
    }

    fn result_window(
        &mut self,
        inst: &Inst,
        index: usize,
        strategy: Strategy,
        placement: &mut Placement,
    ) -> Option<Slot> {
        if inst.op == Op::Entry {
            return Some(0);
        }
        if let Some(tied) = inst.tied_source(index) {
            return placement.sources.iter().find(|&&(source, _)| source == tied).map(|&(_, first)| first);
        }
        let operand = inst.defs[index];
        let overlays_sources = !inst.early_clobber && strategy == Strategy::FewestCopies;
        let mut busy = self.homes.occupied();
        if overlays_sources {
            let dying = self.values.in_file(&inst.srcs, self.bank.file).filter(|&value| self.dies(value));
            dying.filter_map(|value| self.homes.of(value)).for_each(|slot| busy.remove(slot));
        } else {
            busy |= placement.read;
        }
        let backed = self.leftovers.backed_homes(&self.homes);
        let free = SlotSet::below(self.bound) & !(busy | placement.written);
        let starts = free.runs(operand.width(), self.bank.alignment(inst, operand));
        let hinted = match strategy {
            Strategy::FewestCopies => {
                // A wish is worth moving those out of the way that have a copy to move to.
                let yielding =
                    if overlays_sources { backed & !placement.written } else { SlotSet::default() };
                let wider = (free | yielding).runs(operand.width(), self.bank.alignment(inst, operand));
                let defs = self.values.of(&operand);
                let mut wished = defs
                    .iter()
                    .enumerate()
                    .filter_map(|(index, &def)| self.hints.wish(def)?.checked_sub(index));
                let wished = wished.find(|&first| wider.contains(first));
                let sparing = (free & !self.copies_to_keep(placement))
                    .runs(operand.width(), self.bank.alignment(inst, operand));
                wished.or_else(|| {
                    self.choose(
                        defs,
                        if sparing.is_empty() { starts } else { sparing },
                        self.accumulator(inst),
                    )
                })
            }
            Strategy::Packed => None,
        };
        let first = hinted.or_else(|| {
            let taken = placement.written | placement.read & busy;
            self.cheapest_window(inst, operand, (strategy, taken), |_, slot| {
                if busy.contains(slot) { self.eviction_price(slot, backed) } else { 0 }
            })
        })?;
        for slot in first..first + operand.width() {
            placement.written.insert(slot);
            if let Some(occupant) = self.homes.owner(slot).filter(|_| busy.contains(slot)) {
                self.evict(occupant, placement);
                // The instruction may read it here, where it may have yet to be copied.
                if placement.read.contains(slot) {
                    placement.temporaries.push((occupant, slot));
                }
            }
        }
        Some(first)
    }

    /// The free registers that hold, or are about to hold, a value that a later tuple needs.
    fn copies_to_keep(&self, placement: &Placement) -> SlotSet {
        let older = self.leftovers.slots().filter_map(|slot| Some((self.leftovers.at(slot)?, slot)));
        let copies = older.chain(placement.temporaries.iter().copied());
        copies
            .filter(|&(value, _)| self.hints.is_needed_after(value, self.position))
            .map(|(_, slot)| slot)
            .collect()
    }

    fn house_evicted(&mut self, placement: &Placement) -> Option<()> {
        for &(value, _) in &placement.moved {
            if self.homes.of(value).is_some() {
                continue;
            }
            let mut free = SlotSet::below(self.bank.size)
                & !(self.homes.occupied() | placement.read | placement.written);
            let rest = Span { start: self.position, end: self.liveness.span(value).end };
            let cheap = free & SlotSet::below(self.bound);
            let ready =
                self.leftovers.of(value).chain(self.hints.wish(value)).find(|&slot| cheap.contains(slot));
            let unclaimed =
                || (cheap & !self.leftovers.slots()).find(|&slot| !self.hints.is_claimed(slot, value, rest));
            self.homes.assign(value, ready.or_else(unclaimed).or_else(|| free.next())?);
        }
        Some(())
    }

    fn emit_copies(&mut self, placement: &Placement, out: &mut Vec<Inst>) -> Option<()> {
        let mut copy = ParallelCopy::default();
        let is_missing = |value: Value, slot: Slot| self.leftovers.at(slot) != Some(value);
        for &(value, origin) in &placement.moved {
            let home = self.homes.of(value)?;
            if is_missing(value, home) {
                copy.add(home, origin);
            }
        }
        for &(value, slot) in placement.temporaries.iter().filter(|&&(value, slot)| is_missing(value, slot)) {
            let origin =
                placement.moved.iter().find(|&&(moved, _)| moved == value).map(|&(_, origin)| origin);
            match origin.or(self.homes.of(value)) {
                Some(origin) => copy.add(slot, origin),
                None => copy
                    .add_constant(slot, Some(self.values.content(value)).filter(|_| value.is_placeholder())?),
            }
        }
        let spare = copy.emit(&self.bank, self.homes.occupied() | placement.read, out);
        placement.moved.iter().for_each(|&(value, origin)| self.leftovers.note(value, origin));
        placement.temporaries.iter().for_each(|&(value, slot)| self.leftovers.note(value, slot));
        let homes: SlotSet = placement.moved.iter().filter_map(|&(value, _)| self.homes.of(value)).collect();
        for slot in homes.chain(spare) {
            self.leftovers.forget(slot);
            self.occupy(slot + 1);
        }
        Some(())
    }

    /// Writes the registers into the instruction, and steps over it.
    fn commit(&mut self, inst: &mut Inst, placement: &Placement) -> Option<()> {
        let mut dying: SmallVec<[Value; 16]> = SmallVec::new();
        for (index, operand) in inst.srcs.iter_mut().enumerate() {
            if !self.bank.holds(operand) {
                continue;
            }
            let members = self.values.of(operand);
            dying.extend(members.iter().copied().filter(|&value| self.dies(value)));
            let first = match placement.sources.iter().find(|&&(source, _)| source == index) {
                Some(&(_, first)) => first,
                None if members[0].is_placeholder() => self.any_register(placement.written),
                None => self.homes.of(members[0])?,
            };
            self.occupy(first + members.len());
            *operand = self.bank.operand(first, members.len());
        }
        dying.into_iter().for_each(|value| _ = self.homes.release(value));
        for &(index, first) in &placement.results {
            let operand = &mut inst.defs[index];
            for (&value, slot) in self.values.of(operand).iter().zip(first..) {
                self.define(value, slot);
            }
            *operand = self.bank.operand(first, operand.width());
        }
        Some(())
    }
}
