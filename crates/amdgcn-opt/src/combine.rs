//! One walk in reverse postorder that folds each instruction and shares it with an equal, earlier one.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::hoist::Hoister;
use super::images::SharedRead;
use amdgcn_ir::analysis::Dominators;
use amdgcn_ir::{
    Block, Effects, EntityMap, Flags, Function, Inst, LaneOp, Location, Op, Replacements, Terminator, Type,
    Value,
};

pub(super) fn combine(function: &mut Function, shared_reads: &mut Vec<SharedRead>) {
    let mut combiner = Combiner {
        dominators: Dominators::new(function),
        available: FxHashMap::with_capacity_and_hasher(function.inst_count(), FxBuildHasher),
        replacements: Replacements::default(),
        epochs: Epochs::new(function),
        block: Function::ENTRY,
        location: Location::default(),
        depth: 0,
        hoister: Hoister::new(function),
        shared_reads,
        function,
    };
    combiner.function.blocks().for_each(|block| combiner.visit_block(block));
    // Only the inputs on back edges were read before their definitions were folded.
    let Combiner { function, replacements, hoister, .. } = combiner;
    hoister.finish(function);
    for block in function.blocks() {
        for index in 0..function.phis(block).len() {
            let inputs = function.operands_mut(function.phis(block)[index]);
            inputs.iter_mut().for_each(|input| *input = replacements.resolve(*input));
        }
    }
}

/// Numbers the stretches of code in which memory, or the set of active lanes, stays the same.
struct Epochs {
    memory: u32,
    lanes: u32,
    last: u32,
    memory_at_end: EntityMap<Block, u32>,
    /// In a whole-wave or strict region, equal operations may see different lanes.
    has_regions: bool,
}

impl Epochs {
    fn new(function: &Function) -> Self {
        let is_region = |inst| matches!(function.op(inst), Op::Lane(LaneOp::StrictWwm | LaneOp::StrictWqm));
        Self {
            memory: 0,
            lanes: 0,
            last: 0,
            memory_at_end: EntityMap::filled(function.block_count(), 0),
            has_regions: function.all_insts().any(is_region),
        }
    }

    fn fresh(&mut self) -> u32 {
        self.last += 1;
        self.last
    }

    fn enter(&mut self, block: Block, preds: &[Block]) {
        self.lanes = self.fresh();
        let mut incoming = preds.iter().map(|&pred| (pred < block).then(|| self.memory_at_end[pred]));
        let common = incoming.next().flatten().filter(|&first| incoming.all(|other| other == Some(first)));
        self.memory = common.unwrap_or(self.lanes);
    }

    /// Steps over an instruction. Unless it must stay, returns the epoch that an equal one must share.
    fn step(&mut self, effects: Effects) -> Option<u32> {
        if effects.intersects(Effects::WRITES | Effects::CHANGES_LANES) {
            (self.memory, self.lanes) = (self.fresh(), self.fresh());
        }
        if !effects.is_removable() {
            None
        } else if effects.contains(Effects::CONVERGENT) {
            (!self.has_regions).then_some(self.lanes)
        } else {
            Some(if effects.contains(Effects::READS) { self.memory } else { 0 })
        }
    }
}

/// The state of the walk. The rules in [`fold`](super::fold) build their results through it.
pub(super) struct Combiner<'f> {
    pub function: &'f mut Function,
    dominators: Dominators,
    /// The latest instruction with each hash of operation and operands, and its epoch.
    available: FxHashMap<u32, (Inst, u32)>,
    replacements: Replacements,
    epochs: Epochs,
    block: Block,
    pub location: Location,
    hoister: Hoister,
    shared_reads: &'f mut Vec<SharedRead>,
    /// How many rules are building on each other.
    depth: u32,
}

impl Combiner<'_> {
    /// Rules that build instructions fold those in turn, but only this deep.
    const MAX_DEPTH: u32 = 6;

    fn visit_block(&mut self, block: Block) {
        self.block = block;
        self.epochs.enter(block, self.function.preds(block));
        let insts = self.function.take_insts(block);
        for phi in self.function.take_phis(block) {
            self.visit_phi(phi);
        }
        insts.into_iter().for_each(|inst| self.visit(inst));
        self.epochs.memory_at_end[block] = self.epochs.memory;
        for operand in self.function.terminator_operands_mut(block) {
            *operand = self.replacements.resolve(*operand);
        }
        if let &Terminator::Branch { condition, targets: [if_true, if_false] } =
            self.function.terminator(block)
            && let Some(condition) = self.as_not(condition)
        {
            let targets = [if_false, if_true];
            self.function.set_terminator(block, Terminator::Branch { condition, targets });
        }
    }

    fn visit_phi(&mut self, phi: Inst) {
        self.resolve_operands(phi);
        if let Some(value) = self.only_input(phi) {
            self.replacements.insert(self.function.result(phi), value);
        } else if !self.share(phi, self.epochs.lanes) {
            self.function.restore_phi(self.block, phi);
        }
    }

    /// The one value that a phi takes, apart from itself and undef, if that is defined on every path.
    fn only_input(&mut self, phi: Inst) -> Option<Value> {
        let function = &*self.function;
        let result = function.result(phi);
        let mut inputs = function.operands(phi).iter().filter(|&&x| x != result && !function.is_undef(x));
        let Some(&first) = inputs.next() else { return Some(self.function.undef(function.ty(result))) };
        let home = function.def_inst(first).map(|inst| function.block_of(inst));
        let is_defined = |home| home != self.block && self.dominators.dominates(home, self.block);
        (inputs.all(|&other| other == first) && home.is_none_or(is_defined)).then_some(first)
    }

    #[inline]
    fn visit(&mut self, inst: Inst) {
        self.resolve_operands(inst);
        let mut op = self.function.op(inst);
        let effects = op.effects();
        if !effects.is_pure() {
            self.fold_address(inst);
            if effects.contains(Effects::CHANGES_LANES) {
                self.hoister.note_kill(self.block);
            }
        }
        if let Some(mut operands) = Operands::new(self.function.operands(inst))
            && self.function.results(inst).len() == 1
        {
            let result = self.function.result(inst);
            if let Some((swapped, values)) = self.reordered(op, &operands) {
                (op, operands) = (swapped, Operands::of(&values));
                self.function.set_op(inst, op);
                self.function.operands_mut(inst).swap(0, 1);
            }
            self.location = self.function.location(inst);
            if let Some(value) = self.fold(op, &operands, self.function.ty(result), self.function.flags(inst))
            {
                return self.replacements.insert(result, value);
            }
        } else if self.does_nothing(inst) {
            return;
        }
        if !self.epochs.step(effects).is_some_and(|epoch| self.share(inst, epoch)) {
            self.function.append(self.block, inst);
        }
    }

    #[inline]
    fn resolve_operands(&mut self, inst: Inst) {
        for operand in self.function.operands_mut(inst) {
            *operand = self.replacements.resolve(*operand);
        }
    }

    /// Puts a constant second, and otherwise the older operand first, if that is allowed and a change.
    #[inline(always)]
    fn reordered(&self, op: Op, operands: &[Value]) -> Option<(Op, [Value; 2])> {
        let &[a, b] = operands else { return None };
        let swapped = match op {
            Op::Binary(binary) if binary.commutes() => op,
            Op::ICmp(predicate) => Op::ICmp(predicate.swapped()),
            Op::FCmp(predicate) => Op::FCmp(predicate.swapped()),
            _ => return None,
        };
        let rank = |value| (self.function.as_const(value).is_some(), value);
        (rank(a) > rank(b)).then_some((swapped, [b, a]))
    }

    /// Replaces `inst` with an equal instruction that has always run before it, if there is one.
    #[inline]
    fn share(&mut self, inst: Inst, epoch: u32) -> bool {
        let Some(earlier) = self.find_or_offer(inst, epoch) else { return false };
        if let Op::Image(_) = self.function.op(inst) {
            let [removed, kept] = [inst, earlier].map(|inst| self.function.location(inst));
            self.shared_reads.push(SharedRead { removed, kept });
        }
        for (old, new) in self.function.results(inst).zip(self.function.results(earlier)) {
            self.replacements.insert(old, new);
        }
        true
    }

    #[inline]
    fn find_or_offer(&mut self, inst: Inst, epoch: u32) -> Option<Inst> {
        let function = &*self.function;
        let key = |inst| (function.op(inst), function.operands(inst));
        let types = |inst| function.results(inst).map(|result| function.ty(result));
        let hash = FxBuildHasher.hash_one((key(inst), types(inst).next())) as u32;
        let entry = self.available.entry(hash).or_insert((inst, epoch));
        let (earlier, earlier_epoch) = *entry;
        let is_equal = earlier != inst
            && earlier_epoch == epoch
            && key(earlier) == key(inst)
            && types(earlier).eq(types(inst));
        if !is_equal {
            *entry = (inst, epoch);
            return None;
        }
        let flags = function.flags(earlier) & function.flags(inst);
        let is_available = self.dominators.dominates(function.block_of(earlier), self.block)
            || !self.epochs.has_regions
                && self.hoister.hoist(self.function, &self.dominators, earlier, self.block);
        if !is_available {
            *entry = (inst, epoch);
            return None;
        }
        self.function.set_flags(earlier, flags);
        Some(earlier)
    }

    /// The result of a pure operation of up to three operands: folded, shared, or else appended.
    pub fn make(&mut self, op: Op, operands: &[Value], ty: Type, flags: Flags) -> Value {
        let reordered = self.reordered(op, operands);
        let (op, operands) = reordered.as_ref().map_or((op, operands), |(op, values)| (*op, values));
        self.depth += 1;
        let folded = (self.depth < Self::MAX_DEPTH).then(|| self.fold(op, operands, ty, flags)).flatten();
        self.depth -= 1;
        folded.unwrap_or_else(|| {
            let new = self.function.create_inst(op, operands, &[ty], flags, self.location);
            let earlier = self.find_or_offer(new, 0);
            if earlier.is_none() {
                self.function.append(self.block, new);
            }
            self.function.result(earlier.unwrap_or(new))
        })
    }
}

/// A copy of the operands of an arithmetic instruction.
#[derive(Clone, Copy)]
struct Operands {
    values: [Value; 3],
    len: usize,
}

impl Operands {
    #[inline]
    fn new(operands: &[Value]) -> Option<Self> {
        (1..=3).contains(&operands.len()).then(|| Self::of(operands))
    }

    #[inline]
    fn of(operands: &[Value]) -> Self {
        let last = operands.len() - 1;
        Self { values: [operands[0], operands[last.min(1)], operands[last]], len: operands.len() }
    }
}

impl std::ops::Deref for Operands {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.values[..self.len]
    }
}
