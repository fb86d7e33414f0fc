//! What the analyses of control flow need of an IR, and the order in which they visit its blocks.

use petgraph::visit::{DfsPostOrder, GraphBase, IntoNeighbors, VisitMap, Visitable, Walker};
use smallvec::SmallVec;

use crate::{Block, Entity, EntityMap, Function};

/// A control-flow graph whose blocks are numbered from 0, the entry.
pub trait Graph {
    /// The handle of a block.
    type Node: Entity;

    /// The number of blocks, reachable or not.
    fn node_count(&self) -> usize;

    /// The blocks that `node` leads to, each once.
    fn successors(&self, node: Self::Node) -> &[Self::Node];
}

impl Graph for Function {
    type Node = Block;

    fn node_count(&self) -> usize {
        self.block_count()
    }

    fn successors(&self, block: Block) -> &[Block] {
        self.succs(block)
    }
}

/// The reachable blocks, each after its dominators, and a branch's first side before its second.
pub fn reverse_postorder<G: Graph>(graph: &G) -> Vec<G::Node> {
    let view = View(graph);
    let mut order: Vec<_> = DfsPostOrder::new(&view, G::Node::from_index(0)).iter(&view).collect();
    order.reverse();
    order
}

impl Function {
    /// See [`reverse_postorder`].
    pub fn reverse_postorder(&self) -> Vec<Block> {
        reverse_postorder(self)
    }

    /// Whether the CFG has a cycle. The blocks must be numbered in reverse postorder.
    pub fn has_cycles(&self) -> bool {
        self.blocks().any(|block| self.succs(block).iter().any(|&succ| succ <= block))
    }
}

/// The neighbours of a block.
pub(super) type Edges<N> = SmallVec<[N; 2]>;

/// The reachable blocks in an order that is topological apart from the back edges.
#[derive(Clone, Debug)]
pub(super) struct Order<N> {
    pub nodes: Vec<N>,
    positions: EntityMap<N, u32>,
}

impl<N: Entity> Order<N> {
    const UNREACHABLE: u32 = u32::MAX;

    /// The order `nodes` of a graph of `count` blocks.
    pub fn new(nodes: Vec<N>, count: usize) -> Self {
        let mut positions = EntityMap::filled(count, Self::UNREACHABLE);
        nodes.iter().zip(0..).for_each(|(&node, position)| positions[node] = position);
        Self { nodes, positions }
    }

    pub fn reverse_postorder(graph: &impl Graph<Node = N>) -> Self {
        Self::new(reverse_postorder(graph), graph.node_count())
    }

    pub fn position(&self, node: N) -> u32 {
        self.positions[node]
    }

    pub fn is_reachable(&self, node: N) -> bool {
        self.position(node) != Self::UNREACHABLE
    }

    pub fn is_back_edge(&self, from: N, to: N) -> bool {
        self.position(to) <= self.position(from)
    }
}

/// A graph as petgraph sees it.
pub(super) struct View<'g, G>(pub &'g G);

impl<G: Graph> GraphBase for View<'_, G> {
    type NodeId = G::Node;
    type EdgeId = (G::Node, G::Node);
}

impl<'g, G: Graph> IntoNeighbors for &View<'g, G> {
    type Neighbors = std::iter::Copied<std::slice::Iter<'g, G::Node>>;

    fn neighbors(self, node: G::Node) -> Self::Neighbors {
        self.0.successors(node).iter().copied()
    }
}

impl<G: Graph> Visitable for View<'_, G> {
    type Map = EntityMap<G::Node, bool>;

    fn visit_map(&self) -> Self::Map {
        EntityMap::filled(self.0.node_count(), false)
    }

    fn reset_map(&self, map: &mut Self::Map) {
        *map = self.visit_map();
    }
}

impl<N: Entity> VisitMap<N> for EntityMap<N, bool> {
    fn visit(&mut self, node: N) -> bool {
        !std::mem::replace(&mut self[node], true)
    }

    fn is_visited(&self, node: &N) -> bool {
        self[*node]
    }

    fn unvisit(&mut self, node: N) -> bool {
        std::mem::replace(&mut self[node], false)
    }
}
