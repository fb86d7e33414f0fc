//! Decides when an instruction that two branches compute moves to where both can use it.

use amdgcn_ir::analysis::Dominators;
use amdgcn_ir::{Block, Effects, EntityMap, Function, Inst, Op};

/// The most dwords that move to before one branch, where they all hold registers.
const DWORDS: u32 = 40;

#[derive(Clone, Copy, Default)]
struct Place {
    /// The share of the waves that get here, if every branch is even.
    frequency: f32,
    /// A value that leaves a loop is no longer uniform, so nothing moves within one.
    may_be_in_loop: bool,
    may_end_lanes: bool,
    received_dwords: u32,
}

pub(super) struct Hoister {
    places: EntityMap<Block, Place>,
}

impl Hoister {
    pub fn new(function: &Function) -> Self {
        let mut places = EntityMap::filled(function.block_count(), Place::default());
        places[Function::ENTRY].frequency = 1.0;
        let mut last_latch = None;
        for block in function.blocks() {
            last_latch =
                last_latch.max(function.preds(block).iter().copied().filter(|&pred| pred >= block).max());
            places[block].may_be_in_loop = last_latch >= Some(block);
            let share = places[block].frequency / function.succs(block).len() as f32;
            function.succs(block).iter().for_each(|&next| places[next].frequency += share);
        }
        Self { places }
    }

    pub fn note_kill(&mut self, block: Block) {
        self.places[block].may_end_lanes = true;
    }

    /// Moves `inst` out of its arm so that it also serves the block `here`, if it then runs no more often
    /// than the two copies did. Its operands reach both blocks, so they are defined before the arm.
    pub fn hoist(
        &mut self,
        function: &mut Function,
        dominators: &Dominators,
        inst: Inst,
        here: Block,
    ) -> bool {
        let (arm, op) = (function.block_of(inst), function.op(inst));
        let &[head] = function.preds(arm) else { return false };
        let [to, from, other] = [head, arm, here].map(|block| self.places[block]);
        let is_safe = match op.effects() {
            _ if matches!(op, Op::Phi | Op::Image(_)) => false,
            // A load may move only if every way out of the head runs it.
            Effects::MAY_FAULT => {
                function.preds(here) == [head] && !from.may_end_lanes && !other.may_end_lanes
            }
            effects => effects.is_pure() && dominators.dominates(head, here),
        };
        let dwords = to.received_dwords + function.results(inst).len() as u32;
        if !is_safe || to.may_be_in_loop || to.frequency > from.frequency + other.frequency || dwords > DWORDS
        {
            return false;
        }
        self.places[head].received_dwords = dwords;
        function.append(head, inst);
        true
    }

    /// Takes the instructions that have moved off the lists of their old blocks.
    pub fn finish(self, function: &mut Function) {
        for block in function.blocks() {
            if function.preds(block).first().is_some_and(|&head| self.places[head].received_dwords > 0) {
                let mut insts = function.take_insts(block);
                insts.retain(|&inst| function.block_of(inst) == block);
                function.set_insts(block, insts);
            }
        }
    }
}
