//! Looks for inputs that reach the blocks which no run has reached.
//!
//! It takes a run that came to a branch with an untried side, keeps one quad of it, and draws some of the
//! inputs afresh that the branch's condition depends on. A change that brings the condition nearer to
//! turning is kept.

use std::collections::VecDeque;
use std::rc::Rc;

use amdgcn_ir::analysis::Dominators;
use amdgcn_ir::{BinaryOp, Block, EntityMap, Function, Op, Terminator, Type, Value, ValueDef};
use rustc_hash::FxHashSet;

use crate::inputs::Trial;
use crate::interp::{Outcome, Values};
use crate::math::{Format, mix, whole_quads};

/// How many values are looked at behind a condition, nearest first.
const SLICE_LIMIT: usize = 400;
/// How often a branch is tried for each run that was asked for and each block behind it, up to a limit.
const TRIES: u32 = 4;
const MOST_BLOCKS_BEHIND: u32 = 32;

/// The most work that a trial may take beyond that of the run which it comes from.
const MOST_PATIENCE: u64 = 1_500_000;

/// A branch of which only one side has run.
struct Frontier {
    block: Block,
    /// The best run so far, its first lane at the branch, its cost, and how far it was from turning.
    trial: Rc<Trial>,
    lane: usize,
    work: u64,
    distance: f64,
    tries: u32,
    /// The arguments, loads and samples behind the condition, once they have been looked for.
    inputs: Option<Vec<Value>>,
}

pub struct Search<'a> {
    function: &'a Function,
    dominators: Dominators,
    /// The blocks that a run could reach and none has.
    is_missing: EntityMap<Block, bool>,
    /// How many blocks each dominates.
    weight: EntityMap<Block, u32>,
    missing: usize,
    blocks: usize,
    /// The branch that is being tried is the last.
    queue: VecDeque<Frontier>,
    state: u64,
}

impl<'a> Search<'a> {
    pub fn new(function: &'a Function, seed: u64) -> Self {
        let dominators = Dominators::new(function);
        let mut is_missing = EntityMap::filled(function.block_count(), false);
        for block in function.blocks() {
            is_missing[block] =
                dominators.is_reachable(block) && *function.terminator(block) != Terminator::Unreachable;
        }
        let blocks = function.blocks().filter(|&block| is_missing[block]).count();
        let mut weight = EntityMap::filled(function.block_count(), 1);
        for block in function.reverse_postorder().into_iter().rev() {
            dominators.parent(block).into_iter().for_each(|parent| weight[parent] += weight[block]);
        }
        Self {
            function,
            dominators,
            is_missing,
            weight,
            missing: blocks,
            blocks,
            queue: VecDeque::new(),
            state: seed,
        }
    }

    /// How many blocks have run, and how many could.
    pub fn coverage(&self) -> (usize, usize) {
        (self.blocks - self.missing, self.blocks)
    }

    /// Takes in a run, and says whether it reached a new block.
    pub fn note(&mut self, trial: &Trial, outcome: &Outcome, values: &Values) -> bool {
        let (function, trial, before) = (self.function, Rc::new(trial.clone()), self.missing);
        let visit = |block: Block| {
            let (lane, condition) =
                (outcome.blocks_run[block].trailing_zeros() as usize, condition(function, block)?);
            let distance = (lane < 64).then(|| distance(function, values, condition, lane, 6))?;
            Some(Frontier {
                block,
                trial: Rc::clone(&trial),
                lane,
                work: outcome.work,
                distance,
                tries: 0,
                inputs: None,
            })
        };
        if let Some(tried) = self.queue.back_mut()
            && let Some(better) = visit(tried.block).filter(|now| now.distance <= tried.distance)
        {
            *tried = Frontier { tries: tried.tries, inputs: tried.inputs.take(), ..better };
        }
        for (block, _) in outcome.blocks_run.iter().filter(|&(_, &lanes)| lanes != 0) {
            if std::mem::take(&mut self.is_missing[block]) {
                self.missing -= 1;
                visit(block).into_iter().for_each(|frontier| self.queue.push_front(frontier));
            }
        }
        self.missing < before
    }

    pub fn next_trial(&mut self, runs: u32) -> Option<Trial> {
        let mut frontier = loop {
            let frontier = self.queue.pop_front()?;
            let missing = self.function.succs(frontier.block).iter().filter(|&&next| self.is_missing[next]);
            let behind = missing.map(|&next| self.weight[next]).sum::<u32>().min(MOST_BLOCKS_BEHIND);
            if frontier.tries < runs.saturating_mul(TRIES * behind) {
                break frontier;
            }
        };
        let inputs = frontier.inputs.get_or_insert_with(|| self.inputs_behind(frontier.block));
        // Now and then there is time for a long loop behind the branch.
        let patience = if frontier.tries % 8 == 7 { 2000 } else { 40 };
        let budget = frontier.work + (patience * self.function.inst_count() as u64).min(MOST_PATIENCE);
        let exec = Some(whole_quads(1 << frontier.lane));
        let mut trial = Trial { exec, budget: Some(budget), ..Trial::clone(&frontier.trial) };
        // The fewer inputs change, the likelier the run gets to the branch again.
        for _ in 0..if inputs.is_empty() { 0 } else { 1 << (self.random() % 3) } {
            let nearest = inputs.len().min(2 << (self.random() % 7));
            let input = inputs[self.random() as usize % nearest];
            match self.function.def_op(input) {
                Some((Op::Image(desc), _)) if desc.base.has_sampler() => trial.palette = self.random(),
                _ => _ = trial.redrawn.insert(input, self.random()),
            }
        }
        frontier.tries = if inputs.is_empty() { u32::MAX } else { frontier.tries + 1 };
        self.queue.push_back(frontier);
        Some(trial)
    }

    fn random(&mut self) -> u64 {
        self.state = mix(self.state, 1);
        self.state
    }

    fn inputs_behind(&self, block: Block) -> Vec<Value> {
        let function = self.function;
        let condition = |block| condition(function, block);
        let mut pending: VecDeque<Value> = condition(block).into_iter().collect();
        let (mut seen, mut inputs) = (FxHashSet::default(), Vec::new());
        while let Some(value) = pending.pop_front().filter(|_| seen.len() < SLICE_LIMIT) {
            match function.def(value) {
                _ if !seen.insert(value) => {}
                ValueDef::Param(_) => inputs.push(value),
                ValueDef::Inst(inst) => match function.op(inst) {
                    Op::Load(_) | Op::ScalarBufferLoad { .. } | Op::BufferLoad(_) => inputs.push(value),
                    Op::Atomic(..) | Op::BufferAtomic(..) | Op::Image(_) => inputs.push(value),
                    op => {
                        pending.extend(function.operands(inst));
                        let chooser =
                            self.dominators.parent(function.block_of(inst)).filter(|_| op == Op::Phi);
                        pending.extend(chooser.and_then(condition));
                    }
                },
                ValueDef::Const(_) | ValueDef::Undef => {}
            }
        }
        inputs
    }
}

fn condition(function: &Function, block: Block) -> Option<Value> {
    if let Terminator::Branch { condition, .. } = function.terminator(block) {
        Some(*condition)
    } else {
        None
    }
}

/// How far a condition is from turning, where each comparison counts for less than 2.
fn distance(function: &Function, values: &Values, condition: Value, lane: usize, depth: u32) -> f64 {
    let bits = |value| values.get(value, lane).bits;
    let number = |value| match function.ty(value) {
        Type::F32 => Format::Single.decode(bits(value) as u32),
        Type::F16 => Format::Half.decode(bits(value) as u32),
        ty => ty.sign_extend(bits(value)) as f64,
    };
    match function.def_op(condition).filter(|_| depth > 0) {
        Some((Op::ICmp(_) | Op::FCmp(_), &[a, b])) => {
            let gap = (number(a) - number(b)).abs().ln_1p();
            1.0 + if gap.is_finite() { gap / (1.0 + gap) } else { 1.0 }
        }
        Some((op @ (Op::Binary(_) | Op::Select), operands)) => {
            let varies = |&operand: &Value| function.as_const(operand).is_none();
            let is_or = op == Op::Binary(BinaryOp::Or)
                || op == Op::Select && function.as_const(operands[1]) == Some(1);
            let is_xor = op == Op::Binary(BinaryOp::Xor);
            let deciding =
                operands.iter().copied().filter(varies).filter(|&it| is_xor || bits(it) == bits(condition));
            let distances = deciding.map(|operand| distance(function, values, operand, lane, depth - 1));
            // A true `or` turns when all its true operands do, and a false one when any operand does.
            if is_or == (bits(condition) == 1) { distances.sum() } else { distances.fold(2.0, f64::min) }
        }
        _ => 2.0,
    }
}
