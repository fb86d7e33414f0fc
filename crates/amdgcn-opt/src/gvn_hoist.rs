//! GVN-hoist: moves an instruction that two branches compute to where both can use it.
//!
//! A wave often runs both sides of a divergent branch, so this saves time as well as code, and a read starts sooner. One walk in reverse
//! postorder compares each instruction with the latest equal one. LLVM's counterparts are `GVNHoist` and the
//! hoisting of common code in `SimplifyCFG`.

use amdgcn_image::rewrite::Rewrite;
use amdgcn_ir::analysis::CfgInfo;
use amdgcn_ir::{Block, Context, Effects, EntityMap, Error, Function, Inst, Op, Replacements};

use crate::canonical::canonicalize;
use crate::images::note_shared_read;
use crate::value_table::{ValueTable, merge_into};

/// The most dwords that move to before one branch, where they all hold registers.
const DWORDS: u32 = 40;

/// Runs the pass.
pub fn hoist_common_code(function: &mut Function, cx: &mut Context<'_>) -> Result<(), Error> {
    if function.block_count() == 1 || function.has_strict_regions() {
        return Ok(());
    }
    let mut hoister = Hoister {
        cfg: CfgInfo::of_function(function)?,
        blocks: block_facts(function),
        table: ValueTable::new(function),
        replacements: Replacements::default(),
        last_kill: None,
    };
    for block in function.blocks().skip(1) {
        let mut insts = function.take_insts(block);
        insts.retain(|&inst| {
            let Some(kept) = hoister.replace(function, block, inst) else { return true };
            if let Op::Image(_) = function.op(inst) {
                let [removed, kept] = [inst, kept].map(|inst| function.location(inst));
                note_shared_read(cx, removed, kept, Rewrite::HoistCommon);
                cx.note_motion(kept, Rewrite::HoistCommon, Some(removed));
            }
            false
        });
        function.set_insts(block, insts);
        hoister.replacements.apply_to_terminator(function, block);
    }
    if !hoister.replacements.is_empty() {
        hoister.replacements.apply_to_phis(function);
        function.drop_moved_insts();
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct BlockFacts {
    /// The share of the waves that get here, if every branch is even.
    frequency: f32,
    /// Those of its instructions so far.
    effects: Effects,
    received_dwords: u32,
}

fn block_facts(function: &Function) -> EntityMap<Block, BlockFacts> {
    let mut blocks = EntityMap::filled(function.block_count(), BlockFacts::default());
    blocks[Function::ENTRY].frequency = 1.0;
    for block in function.blocks() {
        let share = blocks[block].frequency / function.succs(block).len() as f32;
        for &next in function.succs(block).iter().filter(|&&next| next > block) {
            blocks[next].frequency += share;
        }
    }
    blocks
}

struct Hoister {
    cfg: CfgInfo,
    blocks: EntityMap<Block, BlockFacts>,
    table: ValueTable,
    replacements: Replacements,
    /// The latest block so far in which lanes may end.
    last_kill: Option<Block>,
}

impl Hoister {
    /// The earlier instruction that now stands for `inst`, if there is one.
    fn replace(&mut self, function: &mut Function, block: Block, inst: Inst) -> Option<Inst> {
        self.replacements.apply_to(function, inst);
        let (op, effects) = (function.op(inst), function.op(inst).effects());
        self.blocks[block].effects |= effects;
        if effects.contains(Effects::CHANGES_LANES) {
            self.last_kill = Some(block);
        }
        // A sample only gains by it if its whole quad runs.
        let is_image_read = matches!(op, Op::Image(_)) && effects.is_removable();
        if !(Effects::MAY_FAULT | Effects::READS).contains(effects) && !is_image_read {
            return None;
        }
        canonicalize(function, inst);
        let bucket = self.table.bucket(function, inst);
        let is_timeless = Effects::MAY_FAULT.contains(effects) && !is_image_read;
        if let Some((earlier, _)) = self.table.find(bucket, function, inst)
            && (is_timeless && self.cfg.dominators().dominates(function.block_of(earlier), block)
                || self.hoist(function, earlier, block))
        {
            merge_into(function, earlier, inst, &mut self.replacements);
            return Some(earlier);
        }
        self.table.insert(bucket, inst);
        None
    }

    /// Moves `inst` out of its arm so that it also serves the block `here`, if it then runs no more often
    /// than the two copies did. Its operands reach both blocks, so they are defined before the arm.
    fn hoist(&mut self, function: &mut Function, inst: Inst, here: Block) -> bool {
        let arm = function.block_of(inst);
        let &[head] = function.preds(arm) else { return false };
        let [to, from, other] = [head, arm, here].map(|block| self.blocks[block]);
        let effects = function.op(inst).effects();
        let is_safe = if effects.is_pure() {
            self.cfg.dominators().dominates(head, here)
        } else if effects == Effects::MAY_FAULT && self.cfg.reconverges_from(here) == Some(head) {
            // All the lanes of the head get here, and the memory is constant.
            self.last_kill.is_none_or(|kill| kill <= head)
        } else {
            // A load may move only if every way out of the head runs it, and finds the same.
            let mut barriers = Effects::CHANGES_LANES;
            barriers.set(Effects::WRITES, effects.contains(Effects::READS));
            arm != here
                && function.preds(here) == [head]
                && !(from.effects | other.effects).intersects(barriers)
        };
        // A value that leaves a loop is no longer uniform.
        let shares_loop = |block| self.cfg.innermost_loop(block) == self.cfg.innermost_loop(head);
        let dwords = to.received_dwords + function.results(inst).len() as u32;
        let pays = to.frequency <= from.frequency + other.frequency && dwords <= DWORDS;
        if !(is_safe && shares_loop(arm) && shares_loop(here) && pays) {
            return false;
        }
        self.blocks[head].received_dwords = dwords;
        function.append(head, inst);
        true
    }
}
