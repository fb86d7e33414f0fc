//! What `insert_exec_mask` knows while it walks the blocks.

use amdgcn_isa::Target;

use super::builder::Builder;
use super::plan::Plan;
use super::state::{Arrival, State};
use crate::mir::{Block, BlockId, Operand};
use amdgcn_ir::analysis::CfgInfo;

/// What the walk has noted about a logical block.
#[derive(Clone, Default)]
pub struct Marks {
    /// Where its instructions end: the linear block and the index in it.
    pub end: (BlockId, usize),
    pub may_end_empty: bool,
    /// `exec` at that point, once a later block has asked for it.
    pub saved_exec: Option<Operand>,
    /// Whether its branch has defined `saved_exec` on the way.
    pub has_saved: bool,
    /// The lanes that its divergent branch sends to the first successor.
    pub condition: Option<Operand>,
    /// For a header, its linear block.
    pub header: Option<BlockId>,
}

/// The state of the walk. Its methods are in the neighbouring files, by subject.
pub struct Linearizer<'a> {
    pub cfg: &'a CfgInfo<BlockId>,
    pub plan: Plan<'a>,
    pub logical: Vec<Block>,
    pub out: Builder<'a>,
    pub target: Target,
    pub address_high_bits: u32,
    pub state: State,
    /// Whether `exec` may be zero here. If so, lanes wait somewhere.
    pub may_be_empty: bool,
    /// By position.
    pub arrivals: Vec<Vec<Arrival>>,
    pub marks: Vec<Marks>,
}

impl Linearizer<'_> {
    /// `exec` as it was at the end of `block`.
    pub fn saved_exec(&mut self, block: BlockId) -> Operand {
        *self.marks[block as usize].saved_exec.get_or_insert_with(|| self.out.fresh_mask())
    }

    pub fn finish(mut self) -> Vec<Block> {
        let unsaved = self.marks.iter().filter(|marks| !marks.has_saved);
        let mut saves: Vec<_> = unsaved.filter_map(|marks| Some((marks.end, marks.saved_exec?))).collect();
        saves.sort_unstable_by_key(|&(place, _)| place);
        for in_block in saves.chunk_by(|a, b| a.0.0 == b.0.0) {
            self.out
                .insert_saves(in_block[0].0.0, in_block.iter().map(|&((_, index), saved)| (index, saved)));
        }
        self.out.blocks
    }
}
