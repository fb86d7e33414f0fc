//! The walk that gives every value a register, block by block.

use smallvec::SmallVec;

use super::bank::{Bank, MAX_SLOTS, Slot};
use super::hints::{Hints, Now};
use super::liveness::{Demand, Liveness, Position};
use super::parallel_copy::ParallelCopy;
use super::slots::{Homes, Leftovers, SlotSet};
use crate::mir::{Block, Function, Inst, Motion, Operand, Value, Values};

/// The outcome of the walk. The edges still lack their copies.
pub struct Assignment {
    /// Where the values are at the start and then at the end of each block, in the order in which
    /// [`Liveness`] lists them.
    slots: Vec<u8>,
    /// Where each of those lists starts, and one more entry for the end.
    lists: Vec<usize>,
    /// One more than the highest slot in use.
    pub used: usize,
}

impl Assignment {
    /// A list that the walk has not reached is empty.
    fn list(&self, number: usize) -> &[u8] {
        self.lists.get(number + 1).map_or(&[], |&end| &self.slots[self.lists[number]..end])
    }

    /// The registers of the values that are live into `block`.
    pub fn entry(&self, block: usize) -> &[u8] {
        self.list(2 * block)
    }

    /// The register of a value that is live out of `block`.
    pub fn at_exit(&self, block: usize, value: Value, liveness: &Liveness) -> Option<Slot> {
        let index = liveness.live_out(block).binary_search(&value).ok()?;
        self.list(2 * block + 1).get(index).copied().map(Slot::from)
    }

    /// The same for sorted values. It ends early at one that is not live out.
    pub fn all_at_exit<'a>(
        &'a self,
        block: usize,
        values: &'a [Value],
        liveness: &'a Liveness,
    ) -> impl Iterator<Item = u8> + 'a {
        let mut leaving = liveness.live_out(block).iter().zip(self.list(2 * block + 1));
        values.iter().map_while(move |value| Some(*leaving.find(|(other, _)| *other == value)?.1))
    }

    fn add_list(&mut self, slots: impl Iterator<Item = u8>) {
        self.slots.extend(slots);
        self.lists.push(self.slots.len());
    }
}

pub(super) struct Assigner<'a> {
    pub bank: Bank,
    pub values: &'a Values,
    pub liveness: &'a mut Liveness,
    pub hints: Hints,
    pub homes: Homes,
    pub leftovers: Leftovers,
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
    let hints = Hints::new(function, &bank, liveness);
    let mut assigner = Assigner {
        bank,
        values: &function.values,
        liveness,
        hints,
        homes: Homes::new(function.values.count(bank.file), bank.file),
        leftovers: Leftovers::new(bank.file),
        position: 0,
        bound: bound.min(bank.size),
        assignment: Assignment { slots: Vec::new(), lists: vec![0], used: 0 },
    };
    for (id, block) in function.blocks.iter_mut().enumerate() {
        assigner.enter(id)?;
        assigner.place_phis(block)?;
        assigner.place_insts(block)?;
        assigner.assignment.add_list(assigner.homes.of_all(assigner.liveness.live_out(id))?);
    }
    Some(assigner.assignment)
}

impl Assigner<'_> {
    /// Starts from the registers of the first predecessor. For a join that is the block before the
    /// branch, so the copies that undo a move fall within the arm that made it.
    fn enter(&mut self, block: usize) -> Option<()> {
        self.position = self.liveness.enter(block);
        self.leftovers.clear();
        let live_in = self.liveness.live_in(block);
        let mut entry: SmallVec<[u8; MAX_SLOTS]> = SmallVec::new();
        if let Some(&pred) = self.liveness.preds[block].first() {
            entry.extend(self.assignment.all_at_exit(pred as usize, live_in, self.liveness));
            (entry.len() == live_in.len()).then(|| self.homes.reset(live_in, &entry))?;
        }
        self.assignment.add_list(entry.iter().copied());
        Some(())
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
            phi.def = self.define_anywhere(def, None)?;
        }
        Some(())
    }

    fn place_insts(&mut self, block: &mut Block) -> Option<()> {
        let mut copies: Vec<Inst> = Vec::new();
        let mut before: Vec<usize> = Vec::new();
        for (index, inst) in block.insts.iter_mut().enumerate() {
            self.position += 1;
            match self.liveness.demands[self.position as usize] {
                Demand::Nothing => {}
                Demand::Plain => {
                    if inst.motion == Motion::Fixed {
                        self.clear_way(inst, &mut copies);
                        before.resize(copies.len(), index);
                    }
                    self.place_plain(inst)?;
                }
                Demand::Constrained => {
                    self.place(inst, &mut copies)?;
                    before.resize(copies.len(), index);
                }
            }
        }
        block.insert_before(before.into_iter().zip(copies));
        Some(())
    }

    /// Moves the values that stand in the way of a result to the registers that they are bound for
    /// anyway, if the last of them finds its own free.
    fn clear_way(&mut self, inst: &Inst, copies: &mut Vec<Inst>) {
        let Some(mut slot) =
            self.values.in_file(&inst.defs, self.bank.file).find_map(|result| self.hints.wish(result))
        else {
            return;
        };
        let mut chain: SmallVec<[(Value, Slot); 8]> = SmallVec::new();
        while let Some(occupant) = self.homes.owner(slot) {
            match self.hints.wish(occupant) {
                Some(wished)
                    if wished != slot && chain.len() < chain.inline_size() && !self.dies(occupant) =>
                {
                    slot = wished
                }
                _ => return,
            }
            chain.push((occupant, slot));
        }
        let mut copy = ParallelCopy::default();
        for (value, to) in chain.into_iter().rev() {
            copy.add(to, self.homes.release(value).unwrap_or(to));
            self.homes.assign(value, to);
            self.leftovers.forget(to);
            self.occupy(to + 1);
        }
        copy.emit(&self.bank, self.homes.occupied(), copies);
    }

    /// Most instructions read their sources where they are, and take any register for their result.
    #[inline]
    fn place_plain(&mut self, inst: &mut Inst) -> Option<()> {
        let (file, favourite) = (self.bank.file, self.accumulator(inst));
        let mut dying = SlotSet::default();
        for src in &mut inst.srcs {
            let Operand::Value(value) = *src else { continue };
            if value.is_in(file) {
                let slot = if value.is_placeholder() {
                    self.any_register(SlotSet::default())
                } else {
                    self.homes.of(value)?
                };
                if self.dies(value) && !value.is_placeholder() {
                    dying.insert(slot);
                }
                *src = self.bank.operand(slot, 1);
            }
        }
        self.homes.release_all(dying);
        for def in &mut inst.defs {
            if let Operand::Value(value) = *def
                && value.is_in(file)
            {
                *def = self.define_anywhere(value, favourite)?;
            }
        }
        Some(())
    }

    #[inline]
    fn define_anywhere(&mut self, value: Value, favourite: Option<Slot>) -> Option<Operand> {
        let mut free = !self.homes.occupied();
        let below_bound = self.choose(&[value], free & SlotSet::below(self.bound), favourite);
        let slot = below_bound.or_else(|| free.next().filter(|&slot| slot < self.bank.size))?;
        self.define(value, slot);
        Some(self.bank.operand(slot, 1))
    }

    /// The register of a multiply-add's addend, where the result allows the short `v_fmac` form.
    #[inline]
    pub fn accumulator(&self, inst: &Inst) -> Option<Slot> {
        match inst.srcs[..] {
            [_, _, Operand::Value(value)] if value.is_in(self.bank.file) => self.homes.of(value),
            _ => None,
        }
    }

    /// A register for an undefined source. It stays clear of the results, which may be early clobbers.
    pub fn any_register(&mut self, written: SlotSet) -> Slot {
        let slot = (!written).next().unwrap_or_default();
        self.occupy(slot + 1);
        slot
    }

    #[inline]
    pub fn dies(&self, value: Value) -> bool {
        self.liveness.dies_at(value, self.position)
    }

    #[inline]
    pub fn choose(&mut self, defs: &[Value], starts: SlotSet, favourite: Option<Slot>) -> Option<Slot> {
        let Self { values, position, bound, .. } = *self;
        let now = Now {
            values,
            liveness: self.liveness,
            homes: &self.homes,
            leftovers: &self.leftovers,
            position,
            bound,
        };
        self.hints.choose(defs, starts, favourite, now)
    }

    #[inline]
    pub fn define(&mut self, value: Value, slot: Slot) {
        self.leftovers.forget(slot);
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
