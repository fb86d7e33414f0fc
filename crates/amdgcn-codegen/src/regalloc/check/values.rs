//! Follows every source back to the definition of its value, on every path.
//!
//! A source *expects* a location to hold a value of the original function. Going backwards, a copy,
//! spill or reload hands the expectation on to the location that it reads, and an edge turns a phi
//! into its operand. Any other instruction that writes the location must define that very value.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use crate::mir::{BlockId, Function, Inst, Op, Operand, RegFile, Value};
use crate::regalloc::pool::RegPool;

/// What happened between the two functions.
#[derive(Clone, Copy)]
pub enum Rewrite<'a> {
    Spilling(RegFile),
    Assignment(&'a RegPool),
}

/// Where the rewritten function keeps something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Location {
    Register(usize),
    Value(Value),
    Slot(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Value(Value),
    Constant(u32),
}

type Expectation = (Location, Content);

/// The expectations at one point, by location. Two phis of one operand may share a location.
#[derive(Default)]
struct Expectations {
    table: Vec<SmallVec<[Content; 1]>>,
    touched: Vec<Location>,
}

impl Expectations {
    fn at(&mut self, location: Location) -> &mut SmallVec<[Content; 1]> {
        let index = match location {
            Location::Register(number) => 2 * number,
            Location::Value(value) => 2 * value.index(),
            Location::Slot(number) => 2 * number as usize + 1,
        };
        if self.table.len() <= index {
            self.table.resize(index + 1, SmallVec::new());
        }
        &mut self.table[index]
    }

    fn add(&mut self, (location, content): Expectation) {
        if !self.at(location).contains(&content) {
            self.at(location).push(content);
            self.touched.push(location);
        }
    }

    fn take(&mut self, location: Location) -> SmallVec<[Content; 1]> {
        std::mem::take(self.at(location))
    }

    fn take_all(&mut self) -> Vec<Expectation> {
        let mut all = Vec::new();
        while let Some(location) = self.touched.pop() {
            all.extend(self.take(location).into_iter().map(|content| (location, content)));
        }
        all
    }
}

struct Checker<'a> {
    before: &'a Function,
    after: &'a Function,
    rewrite: Rewrite<'a>,
    file: RegFile,
    /// By value of `before`. A constant is as good wherever it was made.
    constants: Vec<Option<u32>>,
    /// By value, for `before` and for `after`: the block and the index of its phi.
    phis: [Vec<Option<(usize, usize)>>; 2],
    expected: Expectations,
}

/// `check_inst` gets each instruction of `before` with what became of it.
pub fn check(
    before: &Function,
    after: &Function,
    rewrite: Rewrite<'_>,
    check_inst: impl Fn(&Inst, &Inst) -> Result<(), String>,
) -> Result<(), String> {
    let file = match rewrite {
        Rewrite::Spilling(file) => file,
        Rewrite::Assignment(pool) => pool.file,
    };
    let (constants, phis) = (before.constants(file), [before, after].map(|it| phi_places(it, file)));
    let mut checker = Checker { before, after, rewrite, file, constants, phis, expected: Default::default() };
    checker.check_edges()?;
    let (preds, count) = (after.predecessors(), after.blocks.len());
    let (mut at_ends, mut seen) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    let mut work: BTreeSet<usize> = (0..count).collect();
    while let Some(id) = work.pop_last() {
        let in_block = |fault| format!("bb{id}: {fault}");
        at_ends[id].drain(..).for_each(|expectation| checker.expected.add(expectation));
        checker.run_block(id, &check_inst).map_err(in_block)?;
        let mut new = checker.expected.take_all();
        new.retain(|expectation| seen[id].binary_search(expectation).is_err());
        let Some((location, content)) = new.first() else { continue };
        if id == 0 {
            return Err(format!("nothing puts {content:?} in {location:?}"));
        }
        for &pred in &preds[id] {
            let origin = if (pred as usize) < before.blocks.len() { pred } else { preds[pred as usize][0] };
            for &expectation in &new {
                let earlier = checker.cross_edge(origin, id, expectation).map_err(in_block)?;
                at_ends[pred as usize].extend(earlier);
            }
            work.insert(pred as usize);
        }
        seen[id].append(&mut new);
        seen[id].sort();
    }
    Ok(())
}

fn phi_places(function: &Function, file: RegFile) -> Vec<Option<(usize, usize)>> {
    let mut places = vec![None; function.values.count(file)];
    for (id, block) in function.blocks.iter().enumerate() {
        let defs =
            block.phis.iter().enumerate().filter_map(|(index, phi)| Some((index, phi.value_in(file)?)));
        defs.for_each(|(index, def)| places[def.index()] = Some((id, index)));
    }
    places
}

impl Checker<'_> {
    fn check_edges(&self) -> Result<(), String> {
        let past_new_block = |&succ: &BlockId| match self.after.blocks[succ as usize].succs[..] {
            [next] if succ as usize >= self.before.blocks.len() => next,
            _ => succ,
        };
        let mut blocks = self.before.blocks.iter().zip(&self.after.blocks);
        let are_same = blocks.all(|(old, new)| new.succs.iter().map(past_new_block).eq(old.succs.clone()));
        if are_same { Ok(()) } else { Err("an edge changed its target".into()) }
    }

    /// Takes the expectations from the end of a block to its start.
    fn run_block(
        &mut self,
        id: usize,
        check_inst: impl Fn(&Inst, &Inst) -> Result<(), String>,
    ) -> Result<(), String> {
        let (before, after, file) = (self.before, self.after, self.file);
        let jump = [Inst::new(Op::Jump, &[], &[])];
        let originals = before.blocks.get(id).map_or(&jump[..], |block| &block.insts).iter().rev();
        let mut originals = originals.filter(|inst| !(inst.constant().is_some() && inst.defs[0].is_in(file)));
        for inst in after.blocks[id].insts.iter().rev() {
            let in_inst = |fault| format!("{fault} in {:?} {:?} {:?}", inst.op, inst.defs, inst.srcs);
            if !self.run_copy(inst).map_err(in_inst)? {
                let original = originals.next().filter(|original| original.op == inst.op);
                let original = original.ok_or("the instructions changed")?;
                check_inst(original, inst).and_then(|()| self.run_inst(original, inst)).map_err(in_inst)?;
            }
        }
        originals.next().map_or(Ok(()), |_| Err("an instruction was lost".into()))
    }

    /// Returns whether `inst` only moves something of the file about.
    fn run_copy(&mut self, inst: &Inst) -> Result<bool, String> {
        let is_spilling = matches!(self.rewrite, Rewrite::Spilling(_));
        let location = |operand: Option<&Operand>| self.location(*operand?, 0);
        let (def, src, slot) = (location(inst.defs.first()), location(inst.srcs.first()), inst.spill_slot());
        match (inst.op, def, src, slot.filter(|_| is_spilling).map(Location::Slot)) {
            (Op::Spill, _, Some(from), Some(to)) | (Op::Reload, Some(to), _, Some(from)) => {
                self.copy(to, from)
            }
            (Op::Move, Some(to), Some(from), _) => self.copy(to, from),
            (Op::Swap, Some(a), ..) => {
                let b = location(inst.defs.get(1)).ok_or("a swap leaves the file")?;
                let of_a = self.expected.take(a);
                self.copy(b, a);
                of_a.into_iter().for_each(|content| self.expected.add((b, content)));
            }
            (_, Some(to), ..) if let Some(bits) = inst.constant() => {
                self.define(to, Content::Constant(bits))?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn copy(&mut self, to: Location, from: Location) {
        self.expected.take(to).into_iter().for_each(|content| self.expected.add((from, content)));
    }

    fn define(&mut self, location: Location, content: Content) -> Result<(), String> {
        match self.expected.take(location).into_iter().find(|&expected| expected != content) {
            Some(expected) => Err(format!("{location:?} must hold {expected:?}, and gets {content:?}")),
            None => Ok(()),
        }
    }

    fn run_inst(&mut self, old: &Inst, new: &Inst) -> Result<(), String> {
        let (values, file) = (&self.before.values, self.file);
        for (old, &new) in old.defs.iter().zip(&new.defs).filter(|(old, _)| old.is_in(file)) {
            for (part, &value) in values.of(old).iter().enumerate() {
                self.define(self.location(new, part).ok_or("a result has no place")?, Content::Value(value))?;
            }
        }
        for (old, &new) in old.srcs.iter().zip(&new.srcs).filter(|(old, _)| old.is_in(file)) {
            for (part, &value) in values.of(old).iter().enumerate() {
                let Some(content) = self.content(values.content(value)) else { continue };
                self.expect(new, part, content)?.into_iter().for_each(|it| self.expected.add(it));
            }
        }
        Ok(())
    }

    /// What must hold for one register of an operand of `after` to have `content`.
    fn expect(&self, operand: Operand, part: usize, content: Content) -> Result<Option<Expectation>, String> {
        if let Some(location) = self.location(operand, part) {
            return Ok(Some((location, content)));
        }
        let values = &self.after.values;
        let found = values.of(&operand).get(part).map_or(operand, |&value| values.content(value));
        if found.as_constant().map(Content::Constant) == Some(content) {
            return Ok(None);
        }
        Err(format!("{found:?} stands for {content:?}"))
    }

    /// What an expectation at the start of `block` asks of the end of `pred`.
    fn cross_edge(
        &self,
        pred: BlockId,
        block: usize,
        (location, content): Expectation,
    ) -> Result<Option<Expectation>, String> {
        let operand = |side: usize, value: Value| {
            let (_, index) = self.phis[side][value.index()].filter(|&(its_block, _)| its_block == block)?;
            [self.before, self.after][side].blocks[block].phis[index].from(pred)
        };
        let content = match content {
            Content::Value(value) if let Some(operand) = operand(0, value) => self.content(operand),
            _ => Some(content),
        };
        match (location, content) {
            (Location::Value(value), Some(content)) if let Some(operand) = operand(1, value) => {
                self.expect(operand, 0, content)
            }
            _ => Ok(content.map(|content| (location, content))),
        }
    }

    /// What a single operand of `before` stands for, unless it is undefined.
    fn content(&self, operand: Operand) -> Option<Content> {
        match operand {
            Operand::Value(value) if value.is_placeholder() => None,
            Operand::Value(value) => {
                Some(self.constants[value.index()].map_or(Content::Value(value), Content::Constant))
            }
            _ => operand.as_constant().map(Content::Constant),
        }
    }

    /// The place of one register of an operand of `after`, if that is of the file.
    fn location(&self, operand: Operand, part: usize) -> Option<Location> {
        match self.rewrite {
            Rewrite::Assignment(pool) => pool.regs(operand)?.nth(part).map(Location::Register),
            Rewrite::Spilling(file) => {
                let value = *self.after.values.of(&operand).get(part)?;
                (value.is_in(file) && !value.is_placeholder()).then_some(Location::Value(value))
            }
        }
    }
}
