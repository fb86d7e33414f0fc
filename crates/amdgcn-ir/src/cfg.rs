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
    let mut tree = GrowingTree(Vec::with_capacity(preds.size_hint().0));
    for (preds, node) in preds.zip(0..) {
        tree.add(preds.filter(|&pred| pred < node).reduce(|a, b| tree.common(a, b)).unwrap_or(0));
    }
    tree.0.iter().map(|link| link.parent).collect()
}

/// A tree that gains leaves, and finds a common ancestor in logarithmic time.
struct GrowingTree(Vec<Link>);

#[derive(Clone, Copy, Default)]
struct Link {
    depth: u32,
    parent: u32,
    /// An ancestor at a distance that depends only on the depth, as in Myers's skew-binary lists.
    jump: u32,
}

impl GrowingTree {
    fn link(&self, node: u32) -> Link {
        self.0[node as usize]
    }

    fn add(&mut self, parent: u32) {
        let Some(&near) = self.0.get(parent as usize) else { return self.0.push(Link::default()) };
        let far = self.link(near.jump);
        let are_equally_long = near.depth - far.depth == far.depth - self.link(far.jump).depth;
        let jump = if are_equally_long { far.jump } else { parent };
        self.0.push(Link { depth: near.depth + 1, parent, jump });
    }

    fn ancestor_at(&self, mut node: u32, depth: u32) -> u32 {
        while let Link { depth: own, parent, jump } = self.link(node)
            && own > depth
        {
            node = if self.link(jump).depth >= depth { jump } else { parent };
        }
        node
    }

    fn common(&self, a: u32, b: u32) -> u32 {
        let depth = self.link(a).depth.min(self.link(b).depth);
        let [mut a, mut b] = [a, b].map(|node| self.ancestor_at(node, depth));
        while a != b {
            let (left, right) = (self.link(a), self.link(b));
            (a, b) =
                if left.jump == right.jump { (left.parent, right.parent) } else { (left.jump, right.jump) };
        }
        a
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

#[cfg(test)]
mod tests {
    use petgraph::algo::dominators::simple_fast;
    use petgraph::graph::DiGraph;
    use proptest::prelude::*;

    use super::forward_dominators;

    proptest! {
        /// Short steps back make the deep trees in which the jumps count.
        #[test]
        fn forward_dominators_agree_with_the_general_algorithm(
            steps in prop::collection::vec(
                prop::collection::vec(prop_oneof![20 => 1..3u32, 1 => 1..100u32], 1..4),
                1..200,
            ),
        ) {
            let others = steps.iter().zip(1u32..).map(|(steps, node)| {
                steps.iter().map(|&step| node.saturating_sub(step)).collect()
            });
            let preds: Vec<Vec<u32>> = std::iter::once(Vec::new()).chain(others).collect();
            let edges = preds.iter().zip(0u32..).flat_map(|(from, to)| from.iter().map(move |&from| (from, to)));
            let general = simple_fast(&DiGraph::<(), ()>::from_edges(edges), 0.into());
            let parents = forward_dominators(preds.iter().map(|preds| preds.iter().copied()));
            for (node, &parent) in (0u32..).zip(&parents).skip(1) {
                prop_assert_eq!(general.immediate_dominator(node.into()), Some(parent.into()));
            }
        }
    }
}
