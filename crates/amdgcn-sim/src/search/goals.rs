//! What the runs should show, and how much of it they have.
//!
//! There is a goal for each operand of arithmetic and of a phi: that the outputs of some run depend on it. A
//! comparison has one for each outcome instead, to be met by operands that nearly give the other. A branch has one for
//! each side, and a load or a sample one for its address. An operation with [`edges`] has one for each of these too.

use amdgcn_ir::analysis::Dominators;
use amdgcn_ir::{Block, Effects, EntityMap, Function, Inst, Op, Terminator};

use super::edges;
use crate::interp::is_arithmetic;

pub type Goal = usize;

/// What a goal lacks at first. A run that is certain to show a change gives all of it, and any other one part.
const CREDIT: u8 = 3;

pub struct Goals {
    first_of_inst: EntityMap<Inst, u32>,
    first_of_branch: EntityMap<Block, u32>,
    lacking: Vec<u8>,
    /// The block in which each goal is met. That of a phi's operand is the predecessor.
    homes: Vec<Block>,
    /// How many goals are unmet in each block, and in all that it dominates.
    unmet: EntityMap<Block, u32>,
    unmet_below: EntityMap<Block, u32>,
    /// Whether a block, or one that it dominates, writes, exports or returns something.
    has_output_below: EntityMap<Block, bool>,
    dominators: Dominators,
    postorder: Vec<Block>,
}

impl Goals {
    pub fn new(function: &Function, is_first_lap: bool) -> Self {
        let mut goals = Self {
            first_of_inst: EntityMap::filled(function.inst_count(), 0),
            first_of_branch: EntityMap::filled(function.block_count(), 0),
            lacking: Vec::new(),
            homes: Vec::new(),
            unmet: EntityMap::filled(function.block_count(), 0),
            unmet_below: EntityMap::default(),
            has_output_below: EntityMap::filled(function.block_count(), false),
            dominators: Dominators::new(function),
            postorder: function.reverse_postorder().into_iter().rev().collect(),
        };
        for block in function.reverse_postorder() {
            for inst in function.phis_and_insts(block) {
                goals.first_of_inst[inst] = goals.count() as u32;
                let defined = function.operands(inst).iter().map(|&operand| !function.is_undef(operand));
                match function.op(inst) {
                    Op::BITCAST => {}
                    Op::Phi => {
                        function.preds(block).iter().zip(defined).for_each(|(&from, is)| goals.add(from, is))
                    }
                    op if is_arithmetic(op) => {
                        defined.for_each(|is_defined| goals.add(block, is_defined));
                        for edge in edges::of(op, function.ty(function.result(inst))) {
                            goals.add(block, !(is_first_lap && edge.can_wait()));
                        }
                    }
                    _ => goals.add(block, !function.results(inst).is_empty()),
                }
            }
            goals.first_of_branch[block] = goals.count() as u32;
            if let Terminator::Branch { targets, .. } = function.terminator(block) {
                for &target in targets {
                    goals.add(block, *function.terminator(target) != Terminator::Unreachable);
                }
            }
        }
        for &block in &goals.postorder {
            let writes = |&inst: &Inst| function.op(inst).effects().contains(Effects::EXACT);
            let returns =
                matches!(function.terminator(block), Terminator::Return(values) if !values.is_empty());
            goals.has_output_below[block] |= returns || function.insts(block).iter().any(writes);
            if let Some(parent) = goals.dominators.parent(block) {
                goals.has_output_below[parent] |= goals.has_output_below[block];
            }
        }
        goals.sum_up();
        goals
    }

    fn add(&mut self, home: Block, can_be_met: bool) {
        self.lacking.push(if can_be_met { CREDIT } else { 0 });
        self.homes.push(home);
        self.unmet[home] += u32::from(can_be_met);
    }

    pub fn count(&self) -> usize {
        self.lacking.len()
    }

    #[inline]
    pub fn of_inst(&self, inst: Inst, index: usize) -> Goal {
        self.first_of_inst[inst] as usize + index
    }

    pub fn of_branch(&self, block: Block, side: usize) -> Goal {
        self.first_of_branch[block] as usize + side
    }

    #[inline]
    pub fn is_met(&self, goal: Goal) -> bool {
        self.lacking[goal] == 0
    }

    /// Counts a run towards a goal that is not met.
    pub fn credit(&mut self, goal: Goal, is_certain: bool) {
        self.lacking[goal] = self.lacking[goal].saturating_sub(if is_certain { 3 } else { 1 });
        self.unmet[self.homes[goal]] -= u32::from(self.is_met(goal));
    }

    /// Brings [`Self::unmet_behind`] up to date.
    pub fn sum_up(&mut self) {
        self.unmet_below.clone_from(&self.unmet);
        for &block in &self.postorder {
            if let Some(parent) = self.dominators.parent(block) {
                self.unmet_below[parent] += self.unmet_below[block];
            }
        }
    }

    /// How many unmet goals a lane comes to only by way of an edge.
    pub fn unmet_behind(&self, function: &Function, from: Block, to: Block) -> u32 {
        let is_only_way_in = |&pred: &Block| pred == from || self.dominators.dominates(to, pred);
        if function.preds(to).iter().all(is_only_way_in) {
            return self.unmet_below[to];
        }
        let edge = function.pred_index(to, from).unwrap_or(0);
        function.phis(to).iter().filter(|&&phi| !self.is_met(self.of_inst(phi, edge))).count() as u32
    }

    /// Whether a block that has one predecessor is the only way to some output.
    pub fn guards_output(&self, function: &Function, block: Block) -> bool {
        function.preds(block).len() == 1 && self.has_output_below[block]
    }

    pub fn unmet(&self) -> u32 {
        self.unmet_below[Function::ENTRY]
    }
}
