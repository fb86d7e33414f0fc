//! The dominator tree (LLVM's `DominatorTree`).
//!
//! In a reducible graph, a block's immediate dominator is the common ancestor of its forward predecessors, so
//! one walk in reverse postorder finds it (Hecht and Ullman, 1975). Jump pointers make each step logarithmic
//! (Myers, "An applicative random-access stack", 1983), where the usual walk is quadratic on many early
//! returns. An irreducible graph takes petgraph's iterative algorithm (Cooper, Harvey and Kennedy, 2001).

use std::ops::Range;

use super::graph::{Graph, Order, View};
use crate::{Block, Entity, EntityMap};

/// Which blocks lie on every path from the entry to which others.
#[derive(Clone, Debug)]
pub struct Dominators<N = Block> {
    links: EntityMap<N, Link<N>>,
    preorder: Vec<N>,
    is_reducible: bool,
}

/// A block's place in the tree.
#[derive(Clone, Copy, Debug)]
struct Link<N> {
    /// The entry is its own parent.
    parent: N,
    /// An ancestor at a distance that depends only on the depth.
    jump: N,
    depth: u32,
    /// The subtree has the preorder numbers `first..first + size`.
    first: u32,
    size: u32,
}

impl<N: Entity> Dominators<N> {
    /// Computes the tree of the reachable blocks.
    pub fn new(graph: &impl Graph<Node = N>) -> Self {
        Self::with_order(graph, &Order::reverse_postorder(graph))
    }

    pub(super) fn with_order(graph: &impl Graph<Node = N>, order: &Order<N>) -> Self {
        let entry = N::from_index(0);
        let root = Link { parent: entry, jump: entry, depth: 0, first: 0, size: 0 };
        let links = EntityMap::filled(graph.node_count(), root);
        let mut tree = Self { links, preorder: Vec::new(), is_reducible: true };
        let mut parents = EntityMap::filled(graph.node_count(), None);
        for &node in &order.nodes {
            if let Some(parent) = parents[node] {
                tree.attach(node, parent);
            }
            for &succ in graph.successors(node) {
                if order.is_back_edge(node, succ) {
                    tree.is_reducible &= tree.ancestor_at(node, tree.links[succ].depth) == succ;
                } else {
                    parents[succ] = Some(parents[succ].map_or(node, |other| tree.common(node, other)));
                }
            }
        }
        if !tree.is_reducible {
            let general = petgraph::algo::dominators::simple_fast(&View(graph), entry);
            for &node in &order.nodes[1..] {
                tree.attach(node, general.immediate_dominator(node).unwrap_or(entry));
            }
        }
        tree.number(&order.nodes);
        tree
    }

    fn attach(&mut self, node: N, parent: N) {
        let near = self.links[parent];
        let far = self.links[near.jump];
        let are_equally_long = near.depth - far.depth == far.depth - self.links[far.jump].depth;
        let jump = if are_equally_long { far.jump } else { parent };
        self.links[node] = Link { parent, jump, depth: near.depth + 1, first: 0, size: 0 };
    }

    fn number(&mut self, order: &[N]) {
        for &node in order.iter().rev() {
            self.links[node].size += 1;
            if let Some(parent) = self.parent(node) {
                self.links[parent].size += self.links[node].size;
            }
        }
        self.preorder = order.to_vec();
        let mut next_child = EntityMap::filled(self.links.len(), 1);
        for &node in &order[1..] {
            let Link { parent, size, .. } = self.links[node];
            let first = self.links[parent].first + next_child[parent];
            next_child[parent] += size;
            self.links[node].first = first;
            self.preorder[first as usize] = node;
        }
    }

    fn ancestor_at(&self, mut node: N, depth: u32) -> N {
        while let Link { depth: own, parent, jump, .. } = self.links[node]
            && own > depth
        {
            node = if self.links[jump].depth >= depth { jump } else { parent };
        }
        node
    }

    /// Whether every cycle has one entry.
    pub fn is_reducible(&self) -> bool {
        self.is_reducible
    }

    /// The reachable blocks, each followed by all that it dominates. Siblings are in reverse postorder, so in
    /// a reducible graph only back edges lead backwards.
    pub fn preorder(&self) -> &[N] {
        &self.preorder
    }

    /// Where `node` and all that it dominates stand in the [`preorder`](Self::preorder).
    pub fn subtree(&self, node: N) -> Range<u32> {
        let Link { first, size, .. } = self.links[node];
        first..first + size
    }

    /// The immediate dominator; `None` for the entry and for unreachable blocks.
    pub fn parent(&self, node: N) -> Option<N> {
        (self.links[node].depth > 0).then_some(self.links[node].parent)
    }

    /// Whether some path leads from the entry to `node`.
    pub fn is_reachable(&self, node: N) -> bool {
        self.links[node].size != 0
    }

    /// Whether every path to the reachable block `below` passes `above`. A block dominates itself.
    pub fn dominates(&self, above: N, below: N) -> bool {
        self.subtree(above).contains(&self.links[below].first)
    }

    /// Whether a block that has lost edges since the tree was made is left with only back edges.
    pub fn is_cut_off(&self, node: N, preds: &[N]) -> bool {
        preds.iter().all(|&pred| self.dominates(node, pred))
    }

    /// The lowest block that dominates both reachable blocks.
    pub fn common(&self, a: N, b: N) -> N {
        let depth = self.links[a].depth.min(self.links[b].depth);
        let [mut a, mut b] = [a, b].map(|node| self.ancestor_at(node, depth));
        while a != b {
            let (left, right) = (self.links[a], self.links[b]);
            (a, b) =
                if left.jump == right.jump { (left.parent, right.parent) } else { (left.jump, right.jump) };
        }
        a
    }
}
