//! The shared analyses of control flow, on the machine IR.

use amdgcn_ir::analysis::Graph;

use crate::mir::{BlockId, Function};

impl Graph for Function {
    type Node = BlockId;

    fn node_count(&self) -> usize {
        self.blocks.len()
    }

    fn successors(&self, block: BlockId) -> &[BlockId] {
        &self.blocks[block as usize].succs
    }
}
