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

/// The immediate dominators of a reducible graph, given each node's predecessors. Nodes are numbered
/// in reverse postorder, and the entry is its own dominator.
///
/// The general algorithm is quadratic where many blocks lead to one, as early returns do.
pub fn forward_dominators(preds: impl Iterator<Item = impl Iterator<Item = u32>>) -> Vec<u32> {
    let mut parents = Vec::<u32>::new();
    // The last node for which each was found below the common ancestor, so that no path is climbed twice.
    let mut climbed_for = Vec::new();
    for (preds, node) in preds.zip(0..) {
        let common = preds.filter(|&pred| pred < node).reduce(|mut common, mut other| {
            while common != other && climbed_for[other as usize] != node {
                let lower = if common > other { &mut common } else { &mut other };
                climbed_for[*lower as usize] = node;
                *lower = parents[*lower as usize];
            }
            common
        });
        parents.push(common.unwrap_or(0));
        climbed_for.push(0);
    }
    parents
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
        let (count, order) = (function.block_count(), function.reverse_postorder());
        Self::of_reducible(count, &order, |block| function.preds(block)).unwrap_or_else(|| {
            let general = petgraph::algo::dominators::simple_fast(function, Function::ENTRY);
            Self::with_parents(count, &order, |block| general.immediate_dominator(block))
        })
    }

    /// The tree of any graph of `count` blocks, given the reachable ones in reverse postorder; `None` if
    /// it is irreducible.
    pub fn of_reducible<'g>(
        count: usize,
        order: &[Block],
        preds: impl Fn(Block) -> &'g [Block],
    ) -> Option<Self> {
        let mut positions = EntityMap::filled(count, u32::MAX);
        order.iter().zip(0..).for_each(|(&block, position)| positions[block] = position);
        let parents =
            forward_dominators(order.iter().map(|&block| preds(block).iter().map(|&pred| positions[pred])));
        let parent = |block: Block| {
            (block != Function::ENTRY).then(|| order[parents[positions[block] as usize] as usize])
        };
        let tree = Self::with_parents(count, order, parent);
        let is_reducible = order.iter().all(|&to| {
            let mut back =
                preds(to).iter().filter(|&&from| (positions[to]..u32::MAX).contains(&positions[from]));
            back.all(|&from| tree.dominates(to, from))
        });
        is_reducible.then_some(tree)
    }

    fn with_parents(count: usize, order: &[Block], parent_of: impl Fn(Block) -> Option<Block>) -> Self {
        let mut nodes = EntityMap::filled(count, Node::default());
        for &block in order.iter().rev() {
            nodes[block].parent = parent_of(block);
            nodes[block].size += 1;
            if let Some(parent) = nodes[block].parent {
                nodes[parent].size += nodes[block].size;
            }
        }
        let mut next_child = EntityMap::filled(count, 1);
        for &block in order {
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
