//! What `insert_exec_mask` decides before its walk.

use amdgcn_isa::{OpFlags, Target, Unit};

use crate::Error;
use crate::mir::{Block, BlockId, ExecMode, Function, Inst, Op, Test};
use amdgcn_ir::analysis::{CfgInfo, Reconvergence};

/// Up to this many instructions run faster with no lanes than a branch around them.
const CHEAP_INSTS: usize = 6;

/// The most SGPRs for the conditions of the enclosing branches. Beyond, a side that waits keeps only its own lanes,
/// which takes one more instruction, and half the registers.
const CONDITION_SGPRS: usize = 12;

/// How a block gets its lanes when they have waited for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mask {
    /// They are those that left that block.
    Rejoined(BlockId),
    /// They are one side of that block's branch.
    Side(BlockId),
    /// Each edge adds its lanes to a mask.
    Gathered,
}

pub struct Plan<'a> {
    cfg: &'a CfgInfo<BlockId>,
    lanes: Reconvergence<'a, BlockId>,
    /// By position: how many earlier blocks end lanes.
    kills_before: Vec<u32>,
    /// By block: whether it may run with no lanes.
    is_cheap: Vec<bool>,
    /// By block: whether its branch is inside too many others to keep its condition.
    is_deep: Vec<bool>,
    pub needs_helpers: bool,
    /// The block in which the helper lanes stop. All lanes pass it, once.
    pub last_with_helpers: Option<BlockId>,
}

fn is_divergent(block: &Block) -> bool {
    block.insts.last().is_some_and(|inst| inst.op == Op::Branch(Test::DivergentMask))
}

fn is_harmless(inst: &Inst) -> bool {
    match inst.op {
        Op::Machine(op) => {
            matches!(op.info().unit(), Unit::Salu | Unit::Valu) && !op.info().has(OpFlags::SIDE_EFFECTS)
        }
        op => matches!(
            op,
            Op::Move
                | Op::Swap
                | Op::NeedHelpers
                | Op::SchedBarrier
                | Op::Jump
                | Op::Branch(Test::DivergentMask)
        ),
    }
}

impl<'a> Plan<'a> {
    pub fn new(function: &Function, cfg: &'a CfgInfo<BlockId>, target: Target) -> Result<Self, Error> {
        let block = |node: BlockId| &function.blocks[node as usize];
        let mut kills_before = vec![0];
        for &node in cfg.order() {
            let kills = function.usage.kills
                && block(node).insts.iter().any(|inst| matches!(inst.op, Op::Kill | Op::Demote));
            kills_before.push(kills_before[kills_before.len() - 1] + u32::from(kills));
        }
        // A loop must not start without lanes, nor a scalar phi take its value from a block that had none.
        let may_follow_no_lanes = |from: BlockId, to: BlockId| {
            (!cfg.is_header(to) || cfg.is_back_edge(from, to))
                && block(to).phis.iter().all(|phi| phi.is_lane_mask)
        };
        let is_cheap = function.blocks.iter().zip(0..).map(|(block, node)| {
            block.insts.len() <= CHEAP_INSTS + 1
                && block.insts.iter().all(is_harmless)
                && block.succs.iter().all(|&succ| may_follow_no_lanes(node, succ))
        });
        let (mut is_deep, mut waiting_sides) = (vec![false; function.blocks.len()], Vec::new());
        for &node in cfg.order().iter().filter(|&&node| is_divergent(block(node))) {
            while waiting_sides.pop_if(|side| *side <= cfg.position(node)).is_some() {}
            is_deep[node as usize] =
                waiting_sides.len() * usize::from(target.mask_dwords()) >= CONDITION_SGPRS;
            let far = cfg.succs(node).iter().max_by_key(|&&succ| cfg.position(succ));
            waiting_sides.extend(far.filter(|&&far| cfg.preds(far).len() == 1).map(|&far| cfg.position(far)));
        }
        let has_need = |&node: &BlockId| block(node).insts.iter().any(|inst| inst.exec_mode == ExecMode::Wqm);
        let last_need = cfg.order().iter().rposition(has_need);
        let after = last_need.map_or(&[][..], |position| &cfg.order()[position..]);
        let last_with_helpers = after.iter().copied().find(|&node| cfg.is_top_level(node));
        Ok(Self {
            cfg,
            lanes: Reconvergence::of_branches(cfg, |node| is_divergent(block(node)))?,
            kills_before,
            is_cheap: is_cheap.collect(),
            is_deep,
            needs_helpers: last_need.is_some(),
            last_with_helpers,
        })
    }

    /// The position that stands for the end of a wave some of whose lanes have returned.
    pub fn returned(&self) -> u32 {
        self.cfg.block_count() as u32
    }

    /// The position that stands for the end of a wave all of whose lanes were killed.
    pub fn killed(&self) -> u32 {
        self.returned() + 1
    }

    pub fn is_cheap(&self, block: BlockId) -> bool {
        self.is_cheap[block as usize]
    }

    pub fn is_divergent_loop(&self, header: BlockId) -> bool {
        self.lanes.is_divergent_loop(header)
    }

    fn kills_within(&self, positions: std::ops::Range<u32>) -> bool {
        self.kills_before[positions.start as usize] != self.kills_before[positions.end as usize]
    }

    pub fn has_kills(&self) -> bool {
        self.kills_within(0..self.cfg.order().len() as u32)
    }

    pub fn loop_kills(&self, header: BlockId) -> bool {
        let start = self.cfg.position(header);
        self.kills_within(start..start + self.cfg.loop_blocks(header).len() as u32)
    }

    pub fn mask(&self, block: BlockId) -> Mask {
        let cfg = self.cfg;
        let origin = cfg.reconverges_from(block).map(|origin| {
            match cfg.is_header(origin) && !cfg.loop_contains(origin, block) {
                true => cfg.idom(origin),
                false => origin,
            }
        });
        match (origin, cfg.preds(block)) {
            (Some(origin), _) if !self.kills_within(cfg.position(origin) + 1..cfg.position(block)) => {
                Mask::Rejoined(origin)
            }
            (_, &[pred])
                if !self.is_deep[pred as usize] && cfg.innermost_loop(pred) == cfg.innermost_loop(block) =>
            {
                Mask::Side(pred)
            }
            _ => Mask::Gathered,
        }
    }
}
