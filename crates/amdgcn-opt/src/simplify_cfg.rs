//! Simplifies the CFG: merges straight runs of blocks, makes one branch of two that share a target, and turns
//! cheap arms into selects (if-conversion).
//!
//! A divergent branch costs three to six scalar instructions and stalls the wave, so a few instructions
//! that run in vain are cheaper. The counterparts are LLVM's `SimplifyCFG` and Mesa's `nir_opt_peephole_select`.

use amdgcn_ir::{Block, Builder, Context, Function, Inst, Op, Replacements, Terminator, Value, WaveOp};
use smallvec::SmallVec;

use crate::cost::{WIDEST_JOIN, cost};

/// The most that the arms of a converted branch and its selects may cost, in simple instructions.
const BUDGET: u32 = 12;
/// Arms are examined only up to this length, whatever they cost.
const LONGEST_ARM: usize = 32;

/// Runs the pass.
pub fn simplify_cfg(function: &mut Function, _: &Context<'_>) {
    let mut replacements = Replacements::default();
    // Inner branches first, so that what is left of them can be an arm. Long blocks move only once, below.
    for block in function.blocks().rev() {
        while if_convert(function, block)
            || join_conditions(function, block)
            || absorb_successor(function, block, LONGEST_ARM, &mut replacements)
        {}
    }
    for block in function.blocks() {
        while absorb_successor(function, block, usize::MAX, &mut replacements) {}
    }
    replacements.apply(function);
    function.sort_blocks();
}

/// Appends to `block` the block that it jumps to, if nothing else leads there.
fn absorb_successor(function: &mut Function, block: Block, longest: usize, phis: &mut Replacements) -> bool {
    let &Terminator::Jump(next) = function.terminator(block) else { return false };
    if function.preds(next).len() != 1 || function.insts(next).len() > longest {
        return false;
    }
    for phi in function.take_phis(next) {
        phis.insert(function.result(phi), function.operands(phi)[0]);
    }
    hoist(function, next, block);
    function.set_terminator(block, Terminator::Unreachable);
    function.move_terminator(next, block);
    true
}

fn hoist(function: &mut Function, from: Block, to: Block) {
    for inst in function.take_insts(from) {
        function.append(to, inst);
    }
}

/// Moves an arm that runs where `condition` is `runs_if`. Its kills spare the other lanes.
fn hoist_guarded(function: &mut Function, arm: Block, head: Block, condition: Value, runs_if: bool) {
    for inst in function.take_insts(arm) {
        if is_kill(function.op(inst)) {
            let survives = function.operands(inst)[0];
            let mut build = Builder::new(function, head);
            let spared = build.bool(true);
            let [if_true, if_false] = if runs_if { [survives, spared] } else { [spared, survives] };
            function.operands_mut(inst)[0] = build.select(condition, if_true, if_false);
        }
        function.append(head, inst);
    }
}

fn is_kill(op: Op) -> bool {
    matches!(op, Op::Wave(WaveOp::Kill | WaveOp::Demote))
}

/// Replaces an `if` or an `if`-`else` at the end of `head` with selects.
fn if_convert(function: &mut Function, head: Block) -> bool {
    let &Terminator::Branch { condition, targets } = function.terminator(head) else { return false };
    // Each side's last block before the join, the join, and the side's cost.
    let [(if_true, join, true_cost), (if_false, other_join, false_cost)] =
        targets.map(|target| match (function.terminator(target), arm_cost(function, target)) {
            (&Terminator::Jump(join), Some(cost)) => (target, join, cost),
            _ => (head, target, 0),
        });
    if join != other_join || join <= head {
        return false;
    }
    let Some(choices) = Choices::new(function, join, [if_true, if_false], true_cost + false_cost) else {
        return false;
    };
    for (arm, runs_if) in [(if_true, true), (if_false, false)].into_iter().filter(|&(arm, _)| arm != head) {
        hoist_guarded(function, arm, head, condition, runs_if);
        function.set_terminator(arm, Terminator::Unreachable);
    }
    function.set_terminator(head, Terminator::Jump(join));
    choices.select(function, head, condition);
    true
}

/// Makes one branch of two in a row that share a target, as `a && b` and `a || b` give them.
fn join_conditions(function: &mut Function, head: Block) -> bool {
    let &Terminator::Branch { condition: first, targets } = function.terminator(head) else { return false };
    for side in 0..2 {
        let (middle, shared) = (targets[side], targets[1 - side]);
        if let &Terminator::Branch { condition: second, targets: onward } = function.terminator(middle)
            && let Some(shared_side) = onward.iter().position(|&target| target == shared)
            && onward.iter().all(|&target| target > middle)
            && let Some(cost) = arm_cost(function, middle)
            && let sides = if side == 0 { [middle, head] } else { [head, middle] }
            && let Some(choices) = Choices::new(function, shared, sides, cost + 1)
        {
            hoist_guarded(function, middle, head, first, side == 0);
            function.set_terminator(head, Terminator::Unreachable);
            function.move_terminator(middle, head);
            choices.select(function, head, first);
            let mut build = Builder::new(function, head);
            let leaves = build.bool(shared_side == 0);
            let [if_true, if_false] = if side == 0 { [second, leaves] } else { [leaves, second] };
            function.terminator_operands_mut(head)[0] = build.select(first, if_true, if_false);
            return true;
        }
    }
    false
}

/// The inputs that each phi of a block takes from the true and from the false side of a branch.
struct Choices(SmallVec<[(Inst, [Value; 2]); 8]>);

impl Choices {
    /// `None` if the selects do not fit in what `spent` leaves of the budget.
    fn new(function: &Function, join: Block, sides: [Block; 2], spent: u32) -> Option<Self> {
        if function.preds(join).len() > WIDEST_JOIN {
            return None;
        }
        let [if_true, if_false] =
            [function.pred_index(join, sides[0])?, function.pred_index(join, sides[1])?];
        let inputs = |&phi: &Inst| (phi, [function.operands(phi)[if_true], function.operands(phi)[if_false]]);
        let choices = Self(function.phis(join).iter().map(inputs).collect());
        let differs = |[a, b]: [Value; 2]| a != b && !function.is_undef(a) && !function.is_undef(b);
        let selects = choices.0.iter().filter(|choice| differs(choice.1)).count() as u32;
        (spent + selects <= BUDGET).then_some(choices)
    }

    fn select(self, function: &mut Function, head: Block, condition: Value) {
        for (phi, [a, b]) in self.0 {
            let value = if a == b { a } else { Builder::new(function, head).select(condition, a, b) };
            function.set_phi_input(phi, head, value);
        }
    }
}

/// What it costs to run a block with one predecessor in every lane; `None` if that is not allowed.
fn arm_cost(function: &Function, block: Block) -> Option<u32> {
    let insts = function.insts(block);
    if function.preds(block).len() != 1 || !function.phis(block).is_empty() || insts.len() > LONGEST_ARM {
        return None;
    }
    insts.iter().map(|&inst| speculation_cost(function, inst)).sum()
}

/// What it costs to run an instruction in more lanes; `None` if that is not allowed.
fn speculation_cost(function: &Function, inst: Inst) -> Option<u32> {
    let op = function.op(inst);
    if op.effects().is_pure() { Some(cost(function, inst)) } else { is_kill(op).then_some(1) }
}
