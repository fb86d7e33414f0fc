//! Starts a guarded image read together with the read that decides its branch, so that the wave waits once for both.
//!
//! Any coordinate is safe, for the texture unit clamps it. A descriptor is safe if a read before the branch has used it.
//! Where no lane wants the read, it costs bandwidth, so at most as many reads move as the wave is waiting for anyway.
//! This is speculation, as in LLVM's `SpeculativeExecution`, which leaves reads alone. ACO has no counterpart.

use amdgcn_image::rewrite::Rewrite;
use amdgcn_ir::analysis::CfgInfo;
use amdgcn_ir::{Block, Context, Effects, EntityMap, Error, Function, Inst, Op, Terminator, Value};
use smallvec::SmallVec;

use crate::cost::cost;

/// The most reads that move before one branch.
const MOST_READS: usize = 2;
/// The most that their addresses may cost, in simple instructions.
const BUDGET: u32 = 6;
/// The reads of a longer arm have other work to hide behind.
const LONGEST_ARM: usize = 64;

/// Runs the pass.
pub fn start_reads_early(function: &mut Function, cx: &mut Context<'_>) -> Result<(), Error> {
    if cx.calls.len() < 2 || function.block_count() == 1 {
        return Ok(());
    }
    let mut is_late = EntityMap::default();
    let moves: Vec<_> = function.blocks().filter_map(|head| plan(function, head, &mut is_late)).collect();
    if moves.is_empty() || function.has_strict_regions() {
        return Ok(());
    }
    let cfg = CfgInfo::of_function(function)?;
    for Move { head, arm, insts } in moves {
        // A read after a loop would run in each trip.
        if cfg.innermost_loop(head) != cfg.innermost_loop(arm) {
            continue;
        }
        for inst in insts {
            if let Op::Image(_) = function.op(inst) {
                cx.note_motion(function.location(inst), Rewrite::StartEarly, None);
            }
            function.append(head, inst);
        }
    }
    function.drop_moved_insts();
    Ok(())
}

/// The reads of an arm and what they need, in order.
struct Move {
    head: Block,
    arm: Block,
    insts: SmallVec<[Inst; 8]>,
}

/// A read that nothing orders. One with a cache policy may be waiting for another wave's flag.
fn is_plain_read(op: Op) -> bool {
    matches!(op, Op::Image(desc) if op.effects().is_removable() && desc.cache.bits == 0 && !desc.base.is_bvh())
}

/// `is_late` gets the values of `head` that wait for one of its reads.
fn plan(function: &Function, head: Block, is_late: &mut EntityMap<Value, bool>) -> Option<Move> {
    let &Terminator::Branch { condition, targets } = function.terminator(head) else { return None };
    let has_reads =
        |&block: &Block| function.insts(block).iter().any(|&inst| is_plain_read(function.op(inst)));
    let mut arms = targets.into_iter().filter(|&arm| function.preds(arm).len() == 1).filter(has_reads);
    let (Some(arm), None, true) = (arms.next(), arms.next(), has_reads(&head)) else { return None };

    is_late.grow(function.value_count(), false);
    let is_own = |value| function.def_inst(value).is_some_and(|def| function.block_of(def) == head);
    let mut awaited = SmallVec::<[Inst; 8]>::new();
    for &inst in function.insts(head) {
        let is_read = is_plain_read(function.op(inst));
        awaited.extend(is_read.then_some(inst));
        if is_read || function.operands(inst).iter().any(|&operand| is_late[operand] && is_own(operand)) {
            function.results(inst).for_each(|result| is_late[result] = true);
        }
    }
    let waits = |value| is_late[value] && is_own(value);
    let insts = reads_with_addresses(function, arm).filter(|_| waits(condition))?;
    let reads = || insts.iter().filter(|&&inst| is_plain_read(function.op(inst)));
    let is_known =
        |dwords: &[Value]| awaited.iter().any(|&read| descriptors(function, read).any(|used| used == dwords));
    let pays = reads().count() <= MOST_READS.min(awaited.len())
        && !insts.iter().flat_map(|&inst| function.operands(inst)).any(|&operand| waits(operand));
    (pays && reads().all(|&read| descriptors(function, read).all(is_known))).then_some(Move {
        head,
        arm,
        insts,
    })
}

fn descriptors(function: &Function, read: Inst) -> impl Iterator<Item = &[Value]> {
    let ranges = function.op(read).descriptors().into_iter().flatten().filter(|range| !range.is_empty());
    ranges.map(move |range| &function.operands(read)[range])
}

/// All the reads of an arm, with the arithmetic that they need, if they can all run before it. One that stayed would
/// keep the wave waiting as long as before.
fn reads_with_addresses(function: &Function, arm: Block) -> Option<SmallVec<[Inst; 8]>> {
    if function.insts(arm).len() > LONGEST_ARM || !function.phis(arm).is_empty() {
        return None;
    }
    let (mut moved, mut needed, mut spent) = (SmallVec::<[Inst; 8]>::new(), SmallVec::<[Inst; 16]>::new(), 0);
    for &inst in function.insts(arm).iter().rev() {
        let (op, is_needed) = (function.op(inst), needed.contains(&inst));
        // Lanes that skip the arm need not have a coordinate to take derivatives of.
        let is_early_read = is_plain_read(op) && !op.effects().contains(Effects::NEEDS_HELPERS);
        if is_early_read && !is_needed || is_needed && op.effects().is_pure() {
            spent += if is_needed { cost(function, inst) } else { 0 };
            let defs = function.operands(inst).iter().filter_map(|&operand| function.def_inst(operand));
            needed.extend(defs.filter(|&def| function.block_of(def) == arm));
            moved.push(inst);
        } else if is_needed
            || is_plain_read(op)
            || !moved.is_empty() && op.effects().intersects(Effects::WRITES | Effects::CHANGES_LANES)
        {
            return None;
        }
    }
    moved.reverse();
    (spent <= BUDGET).then_some(moved)
}
