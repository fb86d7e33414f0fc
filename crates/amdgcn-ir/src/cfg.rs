//! The control-flow graph as petgraph sees it, with its order and dominator tree.

use petgraph::visit::{DfsPostOrder, GraphBase, IntoNeighbors, VisitMap, Visitable};

use crate::{Block, EntityMap, Function};

impl GraphBase for Function {
    type NodeId = Block;
    type EdgeId = (Block, Block);
}

impl<'a> IntoNeighbors for &'a Function {
    type Neighbors = std::iter::Copied<std::slice::Iter<'a, Block>>;

    fn neighbors(self, block: Block) -> Self::Neighbors {
        self.succs(block).iter().copied()
    }
}

impl VisitMap<Block> for EntityMap<Block, bool> {
    fn visit(&mut self, block: Block) -> bool {
        !std::mem::replace(&mut self[block], true)
    }

    fn is_visited(&self, block: &Block) -> bool {
        self[*block]
    }

    fn unvisit(&mut self, block: Block) -> bool {
        std::mem::replace(&mut self[block], false)
    }
}

impl Visitable for Function {
    type Map = EntityMap<Block, bool>;

    fn visit_map(&self) -> Self::Map {
        EntityMap::filled(self.block_count(), false)
    }

    fn reset_map(&self, map: &mut Self::Map) {
        *map = self.visit_map();
    }
}

impl Function {
    /// The reachable blocks, each after its dominators, and a branch's true side before its false side.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        let mut search = DfsPostOrder::new(self, Self::ENTRY);
        let mut order: Vec<Block> = std::iter::from_fn(|| search.next(self)).collect();
        order.reverse();
        order
    }
}

/// Which blocks lie on every path from the entry to which others.
#[derive(Clone, Debug)]
pub struct Dominators {
    nodes: EntityMap<Block, Node>,
}

/// A block's place in the tree. Its subtree has the preorder numbers `first..first + size`.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    parent: Option<Block>,
    first: u32,
    size: u32,
}

impl Dominators {
    /// Computes the tree of the reachable blocks.
    pub fn new(function: &Function) -> Self {
        if function.block_count() == 1 {
            return Self { nodes: EntityMap::filled(1, Node { size: 1, ..Node::default() }) };
        }
        let tree = petgraph::algo::dominators::simple_fast(function, Function::ENTRY);
        let order = function.reverse_postorder();
        let mut nodes = EntityMap::filled(function.block_count(), Node::default());
        for &block in order.iter().rev() {
            nodes[block].parent = tree.immediate_dominator(block);
            nodes[block].size += 1;
            if let Some(parent) = nodes[block].parent {
                nodes[parent].size += nodes[block].size;
            }
        }
        let mut next_child = EntityMap::filled(function.block_count(), 1);
        for &block in &order {
            if let Some(parent) = nodes[block].parent {
                nodes[block].first = nodes[parent].first + next_child[parent];
                next_child[parent] += nodes[block].size;
            }
        }
        Self { nodes }
    }

    /// The immediate dominator; `None` for the entry and for unreachable blocks.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// Whether some path leads from the entry to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].size != 0
    }

    /// Whether every path to the reachable block `below` passes `above`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        self.nodes[below].first.wrapping_sub(self.nodes[above].first) < self.nodes[above].size
    }

    /// The lowest block that dominates both reachable blocks.
    pub fn common(&self, mut a: Block, b: Block) -> Block {
        while !self.dominates(a, b)
            && let Some(parent) = self.parent(a)
        {
            a = parent;
        }
        a
    }
}
