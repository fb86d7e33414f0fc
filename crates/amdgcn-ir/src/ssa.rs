//! Turns variables that are written many times into SSA values (LLVM's `SSAUpdaterBulk`).
//!
//! Phis may stand at the iterated dominance frontier of a variable's writes (Cytron and others, "Efficiently
//! computing static single assignment form and the control dependence graph", 1991). One is made only when a
//! read needs it, so the form is pruned. A read that its own block cannot answer gets a stand-in until the CFG
//! is complete.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::Dominators;
use crate::{Block, EntityMap, Flags, Function, Inst, Location, Op, Replacements, Type, Value, Variable};

/// The reads and writes so far. Those of one block must come in the order in which they run.
#[derive(Debug, Default)]
pub struct SsaUpdater {
    variables: EntityMap<Variable, Accesses>,
    /// What a variable holds at the end of a block, as far as that is known, and whether the block wrote it.
    latest: FxHashMap<(Block, Variable), (Value, bool)>,
}

#[derive(Debug)]
struct Accesses {
    ty: Type,
    /// The blocks that write the variable.
    writers: SmallVec<[Block; 4]>,
    /// The stand-ins for what it holds at the start of these blocks.
    live_ins: Vec<(Block, Value)>,
}

impl SsaUpdater {
    /// A new variable, which is undef until it is written.
    pub fn declare(&mut self, ty: Type) -> Variable {
        self.variables.push(Accesses { ty, writers: SmallVec::new(), live_ins: Vec::new() })
    }

    /// Gives a variable a new value.
    pub fn write(&mut self, block: Block, variable: Variable, value: Value) {
        if !matches!(self.latest.insert((block, variable), (value, true)), Some((_, true))) {
            self.variables[variable].writers.push(block);
        }
    }

    /// What a variable holds. It may be a stand-in, for [`finish`](Self::finish) to replace.
    pub fn read(&mut self, function: &mut Function, block: Block, variable: Variable) -> Value {
        let accesses = &mut self.variables[variable];
        let live_in = || {
            let unlisted =
                function.create_inst(Op::Phi, &[], &[accesses.ty], Flags::empty(), Location::default());
            accesses.live_ins.push((block, function.result(unlisted)));
            (function.result(unlisted), false)
        };
        self.latest.entry((block, variable)).or_insert_with(live_in).0
    }

    /// Adds the phis, and adds what each stand-in means to `replacements`, which the caller then applies.
    pub fn finish(&self, function: &mut Function, replacements: &mut Replacements) {
        if self.variables.iter().all(|(_, accesses)| accesses.live_ins.is_empty()) {
            return;
        }
        let dominators = Dominators::new(function);
        let mut placer = Placer {
            frontiers: dominance_frontiers(function, &dominators),
            joins: EntityMap::filled(function.block_count(), None),
            reaching: Vec::new(),
            incomplete: Vec::new(),
            dominators,
            latest: &self.latest,
        };
        for (variable, accesses) in self.variables.iter().filter(|(_, it)| !it.live_ins.is_empty()) {
            placer.find_definitions(variable, &accesses.writers);
            for &(block, stand_in) in &accesses.live_ins {
                replacements.insert(stand_in, placer.at_start(function, variable, accesses.ty, block));
            }
            placer.complete_phis(function, variable, accesses.ty);
        }
    }
}

/// For each block, the joins at which its dominance ends (Cooper, Harvey and Kennedy, 2001).
fn dominance_frontiers(
    function: &Function,
    dominators: &Dominators,
) -> EntityMap<Block, SmallVec<[Block; 2]>> {
    let mut frontiers = EntityMap::filled(function.block_count(), SmallVec::new());
    for &join in dominators.preorder() {
        for &pred in function.preds(join).iter().filter(|&&pred| dominators.is_reachable(pred)) {
            let mut runner = Some(pred);
            while let Some(block) = runner.filter(|_| runner != dominators.parent(join))
                && frontiers[block].last() != Some(&join)
            {
                frontiers[block].push(join);
                runner = dominators.parent(block);
            }
        }
    }
    frontiers
}

/// Resolves one variable after another.
struct Placer<'a> {
    dominators: Dominators,
    frontiers: EntityMap<Block, SmallVec<[Block; 2]>>,
    latest: &'a FxHashMap<(Block, Variable), (Value, bool)>,
    /// The last variable that may need a phi in each block, and that phi once it is made.
    joins: EntityMap<Block, Option<(Variable, Option<Inst>)>>,
    /// From each of these places in the dominator tree's preorder on, the nearest dominator that defines the
    /// variable.
    reaching: Vec<(u32, Option<Block>)>,
    incomplete: Vec<Inst>,
}

impl Placer<'_> {
    fn find_definitions(&mut self, variable: Variable, writers: &[Block]) {
        let mut blocks: Vec<Block> =
            writers.iter().copied().filter(|&block| self.dominators.is_reachable(block)).collect();
        let mut next = 0;
        while let Some(&block) = blocks.get(next) {
            for &join in &self.frontiers[block] {
                if self.joins[join].is_none_or(|(other, _)| other != variable) {
                    self.joins[join] = Some((variable, None));
                    blocks.push(join);
                }
            }
            next += 1;
        }
        blocks.sort_unstable_by_key(|&block| self.dominators.subtree(block).start);

        self.reaching.clear();
        let mut open: Vec<Block> = Vec::new();
        for block in blocks.into_iter().map(Some).chain([None]) {
            let start = block.map_or(u32::MAX, |block| self.dominators.subtree(block).start);
            while let Some(closed) = open.pop_if(|&mut last| self.dominators.subtree(last).end <= start) {
                self.reaching.push((self.dominators.subtree(closed).end, open.last().copied()));
            }
            open.extend(block);
            self.reaching.push((start, block));
        }
    }

    fn at_start(&mut self, function: &mut Function, variable: Variable, ty: Type, block: Block) -> Value {
        match (&mut self.joins[block], self.dominators.parent(block)) {
            (Some((owner, phi)), _) if *owner == variable => {
                let phi = *phi.get_or_insert_with(|| {
                    let phi = function.add_phi(block, ty);
                    self.incomplete.push(phi);
                    phi
                });
                function.result(phi)
            }
            (_, Some(parent)) => self.at_end(function, variable, ty, parent),
            (_, None) => function.undef(ty),
        }
    }

    fn at_end(&mut self, function: &mut Function, variable: Variable, ty: Type, block: Block) -> Value {
        let place = self.dominators.subtree(block).start;
        let known = &self.reaching[..self.reaching.partition_point(|&(start, _)| start <= place)];
        let Some(&(_, Some(definer))) = known.last().filter(|_| self.dominators.is_reachable(block)) else {
            return function.undef(ty);
        };
        match self.latest.get(&(definer, variable)) {
            Some(&(value, true)) => value,
            _ => self.at_start(function, variable, ty, definer),
        }
    }

    fn complete_phis(&mut self, function: &mut Function, variable: Variable, ty: Type) {
        while let Some(phi) = self.incomplete.pop() {
            for index in 0..function.operands(phi).len() {
                let pred = function.preds(function.block_of(phi))[index];
                function.operands_mut(phi)[index] = self.at_end(function, variable, ty, pred);
            }
        }
    }
}
