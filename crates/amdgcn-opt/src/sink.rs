//! Sinking: moves arithmetic into the arm of a branch, if nothing outside that arm uses it.
//!
//! A wave that skips the arm then skips the arithmetic too. One walk backwards meets each use before its definition.
//! LLVM's counterparts are `Sink` and `MachineSink`, and Mesa's is `nir_opt_sink`.

use amdgcn_ir::analysis::CfgInfo;
use amdgcn_ir::{Block, Context, Effects, EntityMap, Error, Function, Inst, Value};
use smallvec::SmallVec;

/// The most values by which sinking may add to those that are live into an arm.
const MOST_GROWTH: i32 = 4;

/// The first and the last of the blocks that use a value, by their place in a preorder of the dominator tree.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Users {
    first: u32,
    last: u32,
}

impl Users {
    const NONE: Self = Self { first: u32::MAX, last: 0 };
    /// Other lanes read the value, and they need not take the same arm.
    const EVERYWHERE: Self = Self { first: 0, last: u32::MAX };

    fn of(block: Block, cfg: &CfgInfo) -> Self {
        let place = cfg.dominators().subtree(block).start;
        Self { first: place, last: place }
    }

    fn with(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    fn are_below(self, block: Block, cfg: &CfgInfo) -> bool {
        let below = cfg.dominators().subtree(block);
        below.contains(&self.first) && below.contains(&self.last)
    }
}

struct Arm {
    block: Block,
    /// The instructions that move here, the last one first.
    sunk: Vec<Inst>,
    /// How many more values are live into it for that.
    growth: i32,
}

/// Runs the pass.
pub fn sink(function: &mut Function, _: &Context<'_>) -> Result<(), Error> {
    if function.block_count() == 1 || function.has_strict_regions() {
        return Ok(());
    }
    let cfg = &CfgInfo::of_function(function)?;
    let mut users = EntityMap::filled(function.value_count(), Users::NONE);
    for block in function.blocks() {
        for &phi in function.phis(block) {
            for (&input, &pred) in function.operands(phi).iter().zip(function.preds(block)) {
                note_uses(&mut users, &[input], Users::of(pred, cfg));
            }
        }
    }
    for block in function.blocks().rev() {
        let here = Users::of(block, cfg);
        note_uses(&mut users, function.terminator(block).operands(), here);
        let mut arms = arms(function, cfg, block);
        for &inst in function.insts(block).iter().rev() {
            let effects = function.op(inst).effects();
            let own = function.results(inst).fold(Users::NONE, |all, result| all.with(users[result]));
            let place = if own == Users::EVERYWHERE || effects.contains(Effects::CONVERGENT) {
                Users::EVERYWHERE
            } else if effects.is_pure()
                && let Some(arm) = arms.iter_mut().find(|arm| own.are_below(arm.block, cfg))
                && let growth = arm.growth + growth(function, inst, |value| users[value].last > here.last)
                && growth <= MOST_GROWTH
            {
                arm.sunk.push(inst);
                arm.growth = growth;
                Users::of(arm.block, cfg)
            } else {
                here
            };
            note_uses(&mut users, function.operands(inst), place);
        }
        for Arm { block: arm, sunk, .. } in arms.into_iter().filter(|arm| !arm.sunk.is_empty()) {
            let mut rest = function.take_insts(arm);
            rest.retain(|&inst| function.block_of(inst) == arm);
            sunk.into_iter().rev().chain(rest).for_each(|inst| function.append(arm, inst));
        }
    }
    function.drop_moved_insts();
    Ok(())
}

/// How many more values outlive the block if `inst` leaves it.
fn growth(function: &Function, inst: Inst, is_live_out: impl Fn(Value) -> bool) -> i32 {
    let is_added = |&&operand: &&Value| function.as_const(operand).is_none() && !is_live_out(operand);
    function.operands(inst).iter().filter(is_added).count() as i32 - function.results(inst).len() as i32
}

fn note_uses(users: &mut EntityMap<Value, Users>, values: &[Value], place: Users) {
    values.iter().for_each(|&value| users[value] = users[value].with(place));
}

/// The arms of a block's branch that may take instructions. An empty arm costs nothing
/// as long as it stays empty, and a value that leaves a loop is no longer uniform.
fn arms(function: &Function, cfg: &CfgInfo, block: Block) -> SmallVec<[Arm; 2]> {
    let may_take = |&&arm: &&Block| {
        function.succs(block).len() == 2
            && function.preds(arm).len() == 1
            && !function.insts(arm).is_empty()
            && cfg.innermost_loop(arm) == cfg.innermost_loop(block)
    };
    function
        .succs(block)
        .iter()
        .filter(may_take)
        .map(|&block| Arm { block, sunk: Vec::new(), growth: 0 })
        .collect()
}
