//! The symbolic checker: follows every value through the registers of an allocated function.
//!
//! It compares the function before and after allocation, and shares no reasoning with the
//! allocator. Each source must find its value in its register on every path.

use std::ops::Range;

use super::bank::{Bank, Slot};
use crate::mir::{BlockId, Function, Inst, Op, Operand};

/// What each register is known to hold: a value, a constant, or nothing.
type Contents = Vec<Option<Operand>>;

struct Checker<'a> {
    before: &'a Function,
    after: &'a Function,
    bank: &'a Bank,
}

/// `after` has the blocks of `before`, then those that split edges; its phis name their registers.
pub fn check(before: &Function, after: &Function, bank: &Bank) -> Result<(), String> {
    let checker = Checker { before, after, bank };
    let mut entries: Vec<Option<Contents>> = vec![None; before.blocks.len()];
    entries[0] = Some(vec![None; bank.size + 1]);
    let mut work = std::collections::BTreeSet::from([0]);
    while let Some(id) = work.pop_first() {
        let Some(mut contents) = entries[id].clone() else { continue };
        let in_block = |fault| format!("block {id}: {fault}");
        checker.run_block(id, &mut contents).map_err(in_block)?;
        for (&succ, &next) in before.blocks[id].succs.iter().zip(&after.blocks[id].succs) {
            let arriving = checker.cross_edge(id, next, succ, contents.clone()).map_err(in_block)?;
            if meet(&mut entries[succ as usize], arriving) {
                work.insert(succ as usize);
            }
        }
    }
    Ok(())
}

/// Keeps what holds on all paths, and returns whether that changed.
fn meet(known: &mut Option<Contents>, arriving: Contents) -> bool {
    let met = match known {
        Some(known) => known.iter().zip(arriving).map(|(&old, new)| old.filter(|_| old == new)).collect(),
        None => arriving,
    };
    known.replace(met) != *known
}

impl Checker<'_> {
    fn run_block(&self, id: usize, contents: &mut Contents) -> Result<(), String> {
        let mut originals = self.before.blocks[id].insts.iter();
        for inst in &self.after.blocks[id].insts {
            if !self.run_copy(inst, contents) {
                let original = originals.next().filter(|original| original.op == inst.op);
                self.run_inst(original.ok_or("the instructions changed")?, inst, contents)
                    .map_err(|fault| format!("{fault} in {:?} {:?} {:?}", inst.op, inst.defs, inst.srcs))?;
            }
        }
        originals.next().map_or(Ok(()), |_| Err("an instruction was lost".into()))
    }

    /// Returns whether `inst` is a copy within this bank.
    fn run_copy(&self, inst: &Inst, contents: &mut Contents) -> bool {
        let slot = |operand: Option<&Operand>| Some(self.bank.slots(*operand?)?.start);
        match (inst.op, slot(inst.defs.first()), slot(inst.defs.get(1))) {
            (Op::Move, Some(to), _) => {
                contents[to] =
                    slot(inst.srcs.first()).map_or(inst.srcs.first().copied(), |from| contents[from]);
            }
            (Op::Swap, Some(a), Some(b)) => contents.swap(a, b),
            _ => return false,
        }
        true
    }

    fn run_inst(&self, original: &Inst, inst: &Inst, contents: &mut Contents) -> Result<(), String> {
        let sources = self.windows(original, &original.srcs, &inst.srcs)?;
        for (index, window) in &sources {
            for (&value, slot) in self.before.values.of(&original.srcs[*index]).iter().zip(window.clone()) {
                if !value.is_undef() && contents[slot] != Some(self.before.values.content(value)) {
                    return Err(format!("slot {slot} holds {:?}, not {value:?},", contents[slot]));
                }
            }
        }
        let results = self.windows(original, &original.defs, &inst.defs)?;
        for (index, window) in &results {
            let tied = original.tied_source(*index);
            if tied.is_some_and(|source| inst.srcs[source] != inst.defs[*index]) {
                return Err("a tie is broken".into());
            }
            let others = results.iter().filter(|(other, _)| other != index);
            let unread =
                sources.iter().filter(|&&(source, _)| original.early_clobber && Some(source) != tied);
            if others.chain(unread).any(|(_, other)| other.start < window.end && window.start < other.end) {
                return Err("a result overlaps another operand".into());
            }
            for (&value, slot) in self.before.values.of(&original.defs[*index]).iter().zip(window.clone()) {
                contents[slot] = Some(value.into());
            }
        }
        Ok(())
    }

    /// The index and the registers of each operand of this bank, if they are legal for it.
    fn windows(
        &self,
        inst: &Inst,
        old: &[Operand],
        new: &[Operand],
    ) -> Result<Vec<(usize, Range<Slot>)>, String> {
        let operands = old.iter().zip(new).enumerate().filter(|(_, (old, _))| self.bank.holds(old));
        let legal = |old: Operand, window: &Range<Slot>| {
            window.len() == old.width()
                && window.end <= self.bank.size
                && window.start.is_multiple_of(self.bank.alignment(inst, old))
                && (window.start == 0 || !matches!(inst.op, Op::Entry | Op::Return))
        };
        let window = |(index, (&old, &new))| match self.bank.slots(new).filter(|window| legal(old, window)) {
            Some(window) => Ok((index, window)),
            None => Err(format!("operand {index} has illegal registers")),
        };
        operands.map(window).collect()
    }

    /// Follows the edge to `succ`, through `next` if that is a new block, and defines the phis.
    fn cross_edge(
        &self,
        from: usize,
        next: BlockId,
        succ: BlockId,
        mut contents: Contents,
    ) -> Result<Contents, String> {
        if next != succ {
            let middle = &self.after.blocks[next as usize];
            if middle.succs[..] != [succ] {
                return Err("an edge changed its target".into());
            }
            middle.insts.iter().for_each(|inst| _ = self.run_copy(inst, &mut contents));
        }
        let mut defined = contents.clone();
        for (def, slot, operand) in self.live_phis(succ, from as BlockId) {
            let is_undef = matches!(operand, Operand::Value(value) if value.is_placeholder());
            if !is_undef && contents[slot] != Some(operand) {
                return Err(format!("slot {slot} holds {:?}, not {operand:?}, for {def:?}", contents[slot]));
            }
            defined[slot] = Some(def);
        }
        Ok(defined)
    }

    /// The result, register and operand of each phi that was given a register.
    fn live_phis(&self, block: BlockId, from: BlockId) -> Vec<(Operand, Slot, Operand)> {
        let originals = self.before.blocks[block as usize].phis.iter();
        let phis = originals.zip(&self.after.blocks[block as usize].phis);
        phis.filter_map(|(old, new)| Some((old.def, self.bank.slots(new.def)?.start, old.from(from)?)))
            .collect()
    }
}
