//! What linearisation decides before its walk.

use amdgcn_isa::{OpFlags, Unit};

use crate::Error;
use crate::cfg::{CfgInfo, Node, Reconvergence};
use crate::mir::{Block, Function, Inst, Lanes, Op, Test};

/// Up to this many instructions run faster with no lanes than a branch around them.
const CHEAP_INSTS: usize = 6;

/// How a block gets its lanes when they have waited for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mask {
    /// They are those that left that block.
    Rejoined(Node),
    /// They are one side of that block's branch.
    Side(Node),
    /// Each edge adds its lanes to a mask.
    Gathered,
}

pub struct Plan<'a> {
    shape: &'a CfgInfo,
    lanes: Reconvergence<'a>,
    /// By position: how many earlier blocks end lanes.
    kills_before: Vec<u32>,
    /// By block: whether it may run with no lanes.
    is_cheap: Vec<bool>,
    pub needs_helpers: bool,
    /// The block in which the helper lanes stop. All lanes pass it, once.
    pub last_with_helpers: Option<Node>,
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
            Op::Move | Op::Swap | Op::NeedHelpers | Op::Fence | Op::Jump | Op::Branch(Test::DivergentMask)
        ),
    }
}

impl<'a> Plan<'a> {
    pub fn new(function: &Function, shape: &'a CfgInfo) -> Result<Self, Error> {
        let block = |node: Node| &function.blocks[node as usize];
        let mut kills_before = vec![0];
        for &node in shape.order() {
            let kills = function.interface.kills
                && block(node).insts.iter().any(|inst| matches!(inst.op, Op::Kill | Op::Demote));
            kills_before.push(kills_before[kills_before.len() - 1] + u32::from(kills));
        }
        // A loop must not start without lanes, nor a scalar phi take its value from a block that had none.
        let may_follow_no_lanes = |from: Node, to: Node| {
            (!shape.is_header(to) || shape.is_back_edge(from, to))
                && block(to).phis.iter().all(|phi| phi.is_lane_mask)
        };
        let is_cheap = function.blocks.iter().zip(0..).map(|(block, node)| {
            block.insts.len() <= CHEAP_INSTS + 1
                && block.insts.iter().all(is_harmless)
                && block.succs.iter().all(|&succ| may_follow_no_lanes(node, succ))
        });
        let has_need = |&node: &Node| block(node).insts.iter().any(|inst| inst.lanes == Lanes::Helpers);
        let last_need = shape.order().iter().rposition(has_need);
        let after = last_need.map_or(&[][..], |position| &shape.order()[position..]);
        let last_with_helpers = after.iter().copied().find(|&node| shape.is_top_level(node));
        Ok(Self {
            shape,
            lanes: Reconvergence::of_branches(shape, |node| is_divergent(block(node)))?,
            kills_before,
            is_cheap: is_cheap.collect(),
            needs_helpers: last_need.is_some(),
            last_with_helpers,
        })
    }

    /// The position that stands for the end of a wave some of whose lanes have returned.
    pub fn returned(&self) -> u32 {
        self.shape.block_count() as u32
    }

    /// The position that stands for the end of a wave all of whose lanes were killed.
    pub fn killed(&self) -> u32 {
        self.returned() + 1
    }

    pub fn is_cheap(&self, block: Node) -> bool {
        self.is_cheap[block as usize]
    }

    pub fn is_divergent_loop(&self, header: Node) -> bool {
        self.lanes.is_divergent_loop(header)
    }

    fn kills_within(&self, positions: std::ops::Range<u32>) -> bool {
        self.kills_before[positions.start as usize] != self.kills_before[positions.end as usize]
    }

    pub fn has_kills(&self) -> bool {
        self.kills_within(0..self.shape.order().len() as u32)
    }

    pub fn loop_kills(&self, header: Node) -> bool {
        let start = self.shape.position(header);
        self.kills_within(start..start + self.shape.loop_blocks(header).len() as u32)
    }

    pub fn mask(&self, block: Node) -> Mask {
        let shape = self.shape;
        let origin = shape.reconverges_from(block).map(|origin| {
            match shape.is_header(origin) && !shape.loop_contains(origin, block) {
                true => shape.idom(origin),
                false => origin,
            }
        });
        match (origin, shape.preds(block)) {
            (Some(origin), _) if !self.kills_within(shape.position(origin) + 1..shape.position(block)) => {
                Mask::Rejoined(origin)
            }
            (_, &[pred]) if shape.innermost_loop(pred) == shape.innermost_loop(block) => Mask::Side(pred),
            _ => Mask::Gathered,
        }
    }
}
