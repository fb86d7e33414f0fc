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

/// Union-find lookup with path halving.
pub(crate) fn find_root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        let grandparent = parents[parents[node as usize] as usize];
        parents[node as usize] = grandparent;
        node = grandparent;
    }
    node
}
