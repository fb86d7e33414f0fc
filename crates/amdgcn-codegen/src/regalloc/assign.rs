//! The walk that gives every value a register, block by block.

use super::bank::{Bank, Slot};
use super::hints::{Hints, Now};
use super::liveness::{Liveness, Position};
use super::slots::{Homes, SlotSet};
use crate::mir::{Block, BlockId, Function, Inst, Operand, Value, Values};

/// Where the values are at the two ends of a block, in the order in which [`Liveness`] lists them.
#[derive(Clone, Default)]
pub struct Boundary {
    pub entry: Vec<u8>,
    pub exit: Vec<u8>,
}

/// The outcome of the walk. The edges still lack their copies.
pub struct Assignment {
    pub boundaries: Vec<Boundary>,
    /// One more than the highest slot in use.
    pub used: usize,
}

impl Assignment {
    /// The register of a value that is live out of `block`.
    pub fn at_exit(&self, block: usize, value: Value, liveness: &Liveness) -> Option<Slot> {
        let index = liveness.live_out(block).binary_search(&value).ok()?;
        self.boundaries.get(block)?.exit.get(index).copied().map(Slot::from)
    }
}

pub(super) struct Assigner<'a> {
    pub bank: Bank,
    pub values: &'a Values,
    pub liveness: &'a mut Liveness,
    pub hints: Hints,
    pub homes: Homes,
    pub position: Position,
    /// Registers below this cost nothing more: the function needs that many anyway.
    pub bound: Slot,
    assignment: Assignment,
}

/// Makes all operands and phi results of the bank's file physical, aiming to stay below `bound`.
/// Fails only if the bank is smaller than the pressure demands.
pub fn assign(
    function: &mut Function,
    bank: Bank,
    liveness: &mut Liveness,
    bound: Slot,
) -> Option<Assignment> {
    let preds = function.predecessors();
    let hints = Hints::new(function, &bank, liveness);
    let mut assigner = Assigner {
        bank,
        values: &function.values,
        liveness,
        hints,
        homes: Homes::new(function.values.count(bank.file)),
        position: 0,
        bound: bound.min(bank.size),
        assignment: Assignment { boundaries: Vec::with_capacity(preds.len()), used: 0 },
    };
    for (id, block) in function.blocks.iter_mut().enumerate() {
        let entry = assigner.enter(id, preds[id].first().copied())?;
        assigner.place_phis(block)?;
        assigner.place_insts(block)?;
        let homes = assigner.liveness.live_out(id).iter().map(|&value| Some(assigner.homes.of(value)? as u8));
        assigner.assignment.boundaries.push(Boundary { entry, exit: homes.collect::<Option<_>>()? });
    }
    Some(assigner.assignment)
}

impl Assigner<'_> {
    /// Starts from the registers of the first predecessor. For a join that is the block before the
    /// branch, so the copies that undo a move fall within the arm that made it.
    fn enter(&mut self, block: usize, first_pred: Option<BlockId>) -> Option<Vec<u8>> {
        self.position = self.liveness.enter(block);
        self.homes.clear();
        let mut entry = Vec::with_capacity(self.liveness.live_in(block).len());
        for value in self.liveness.live_in(block) {
            let slot = self.assignment.at_exit(first_pred? as usize, value, self.liveness)?;
            self.homes.assign(value, slot);
            entry.push(slot as u8);
        }
        Some(entry)
    }

    fn place_phis(&mut self, block: &mut Block) -> Option<()> {
        let file = self.bank.file;
        // Those that can stay where an operand is go first, before another takes the register.
        for phi in &mut block.phis {
            let Some(def) = phi.value_in(file).filter(|&def| !self.dies(def)) else { continue };
            let arrivals = phi.incoming.iter().filter_map(|&(pred, operand)| match operand {
                Operand::Value(value) => self.assignment.at_exit(pred as usize, value, self.liveness),
                _ => None,
            });
            let free = arrivals.filter(|&slot| self.homes.owner(slot).is_none());
            if let Some(slot) = free.min_by_key(|&slot| Some(slot) != self.hints.wish(def)) {
                self.define(def, slot);
                phi.def = self.bank.operand(slot, 1);
            }
        }
        for phi in &mut block.phis {
            let Some(def) = phi.value_in(file).filter(|&def| !self.dies(def)) else { continue };
            let mut free = SlotSet::below(self.bank.size) & !self.homes.occupied();
            let slot =
                self.choose(&[def], free & SlotSet::below(self.bound), None).or_else(|| free.next())?;
            self.define(def, slot);
            phi.def = self.bank.operand(slot, 1);
        }
        Some(())
    }

    fn place_insts(&mut self, block: &mut Block) -> Option<()> {
        let mut copies: Vec<Inst> = Vec::new();
        let mut before: Vec<usize> = Vec::new();
        for (index, inst) in block.insts.iter_mut().enumerate() {
            self.position += 1;
            if inst.defs.iter().chain(&inst.srcs).any(|operand| self.bank.holds(operand)) {
                self.place(inst, &mut copies)?;
                before.resize(copies.len(), index);
            }
        }
        block.insert_before(before.into_iter().zip(copies));
        Some(())
    }

    pub fn dies(&self, value: Value) -> bool {
        self.liveness.dies_at(value, self.position)
    }

    pub fn choose(&mut self, defs: &[Value], starts: SlotSet, favourite: Option<Slot>) -> Option<Slot> {
        let Self { values, position, bound, .. } = *self;
        let now = Now { values, liveness: self.liveness, homes: &self.homes, position, bound };
        self.hints.choose(defs, starts, favourite, now)
    }

    pub fn define(&mut self, value: Value, slot: Slot) {
        self.occupy(slot + 1);
        self.hints.settle(value, slot, self.liveness);
        if !self.dies(value) {
            self.homes.assign(value, slot);
        }
    }

    /// Notes that the function uses the registers below `end`.
    pub fn occupy(&mut self, end: Slot) {
        self.assignment.used = self.assignment.used.max(end);
        self.bound = self.bound.max(end.min(self.bank.size));
    }
}
