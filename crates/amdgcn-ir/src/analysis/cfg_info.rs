//! The dominators and loops of a reducible CFG, and the order in which a wave visits its blocks.
//!
//! The order is topological apart from back edges. It keeps each loop together, and within a loop
//! it keeps each block together with all that it dominates. A wave can therefore skip a region with
//! one branch, and dominance survives linearisation.

use super::dominators::Dominators;
use super::graph::{Edges, Graph, Order};
use super::loops::{LoopError, Loops};
use crate::{Block, Entity, EntityMap, Error, Function};

/// The structure of one CFG. A loop goes by the name of its header.
#[derive(Clone, Debug)]
pub struct CfgInfo<N = Block> {
    order: Order<N>,
    succs: EntityMap<N, Edges<N>>,
    preds: EntityMap<N, Edges<N>>,
    dominators: Dominators<N>,
    loops: Loops<N>,
    /// For a header, the position of its loop's last block.
    loop_ends: EntityMap<N, u32>,
    reconverged: EntityMap<N, Option<N>>,
    is_top_level: EntityMap<N, bool>,
}

impl CfgInfo {
    /// Analyses a function of the shader IR, or says where its loops are at fault.
    pub fn of_function(function: &Function) -> Result<Self, Error> {
        Self::new(function).map_err(|cause| {
            let (LoopError::Irreducible(block) | LoopError::TooDeep(block)) = cause;
            let location = function.insts(block).first().map(|&inst| function.location(inst));
            Error::at(location.unwrap_or_default(), cause.to_string())
        })
    }
}

impl<N: Entity> CfgInfo<N> {
    /// Analyses any graph.
    pub fn new(graph: &impl Graph<Node = N>) -> Result<Self, LoopError<N>> {
        let count = graph.node_count();
        let order = topological_order(graph);
        let mut preds = EntityMap::filled(count, Edges::new());
        for &block in &order.nodes {
            graph.successors(block).iter().for_each(|&succ| preds[succ].push(block));
        }
        let mut cfg = Self {
            loops: Loops::new(&order, &preds)?,
            dominators: Dominators::with_order(graph, &order),
            succs: (0..count)
                .map(|index| Edges::from_slice(graph.successors(N::from_index(index))))
                .collect(),
            loop_ends: EntityMap::filled(count, 0),
            reconverged: EntityMap::filled(count, None),
            is_top_level: EntityMap::filled(count, false),
            order,
            preds,
        };
        let parents = (0..count).map(|index| cfg.parent(N::from_index(index))).collect();
        cfg.arrange(&parents);
        cfg.find_loop_ends();
        cfg.find_reconvergence_points(&parents);
        Ok(cfg)
    }

    /// The reachable blocks, in order.
    pub fn order(&self) -> &[N] {
        &self.order.nodes
    }

    /// How many blocks the graph has, reachable or not.
    pub fn block_count(&self) -> usize {
        self.succs.len()
    }

    /// Whether some path leads from the entry to `block`.
    pub fn is_reachable(&self, block: N) -> bool {
        self.order.is_reachable(block)
    }

    /// The block's index in the [`order`](Self::order).
    pub fn position(&self, block: N) -> u32 {
        self.order.position(block)
    }

    /// The blocks that `block` leads to.
    pub fn succs(&self, block: N) -> &[N] {
        &self.succs[block]
    }

    /// The reachable blocks that lead to `block`.
    pub fn preds(&self, block: N) -> &[N] {
        &self.preds[block]
    }

    /// The dominator tree.
    pub fn dominators(&self) -> &Dominators<N> {
        &self.dominators
    }

    /// The immediate dominator; the entry is its own.
    pub fn idom(&self, block: N) -> N {
        self.dominators.parent(block).unwrap_or(block)
    }

    /// Whether a loop starts at `block`.
    pub fn is_header(&self, block: N) -> bool {
        self.loops.is_header[block]
    }

    /// Whether this edge leads from a latch to its header.
    pub fn is_back_edge(&self, from: N, to: N) -> bool {
        self.order.is_back_edge(from, to)
    }

    /// The innermost loop that holds `block`.
    pub fn innermost_loop(&self, block: N) -> Option<N> {
        if self.is_header(block) { Some(block) } else { self.loops.enclosing[block] }
    }

    /// The loops that hold `block`, innermost first.
    pub fn loops_around(&self, block: N) -> impl Iterator<Item = N> + '_ {
        std::iter::successors(self.innermost_loop(block), |&header| self.loops.enclosing[header])
    }

    /// The blocks of a loop, inner loops included, in order.
    pub fn loop_blocks(&self, header: N) -> &[N] {
        &self.order()[self.position(header) as usize..=self.loop_ends[header] as usize]
    }

    /// Whether `block` is among the [`loop_blocks`](Self::loop_blocks).
    pub fn loop_contains(&self, header: N, block: N) -> bool {
        (self.position(header)..=self.loop_ends[header]).contains(&self.position(block))
    }

    /// The targets of the edges that leave a loop. A block may be named more than once.
    pub fn loop_exits(&self, header: N) -> impl Iterator<Item = N> + '_ {
        let targets = self.loop_blocks(header).iter().flat_map(|&block| self.succs(block)).copied();
        targets.filter(move |&target| !self.loop_contains(header, target))
    }

    /// The earlier block whose reconvergence point is `block`: all its lanes, and no others, come there. If it
    /// is the header of a loop that `block` is outside of, they are the lanes that entered the loop.
    ///
    /// This holds only where each loop has one latch, which is in no inner loop.
    pub fn reconverges_from(&self, block: N) -> Option<N> {
        self.reconverged[block]
    }

    /// Whether every lane runs the block exactly once.
    pub fn is_top_level(&self, block: N) -> bool {
        self.is_top_level[block] && !self.is_header(block)
    }

    /// The block that `block` follows in the order: its immediate dominator, or, where that is in
    /// loops that `block` is not in, the outermost header of those.
    fn parent(&self, block: N) -> N {
        let idom = self.idom(block);
        let left = self.loops_around(idom).take_while(|&header| Some(header) != self.loops.enclosing[block]);
        left.last().unwrap_or(idom)
    }

    /// Puts the blocks in their final order: a preorder of the tree of `parents`, in which the blocks after a
    /// loop are its header's last children.
    fn arrange(&mut self, parents: &EntityMap<N, N>) {
        let (entry, others) = (self.order()[0], &self.dominators.preorder()[1..]);
        let follows_loop =
            |block: N| self.is_header(parents[block]) && self.loops.enclosing[block] != Some(parents[block]);
        let mut children = EntityMap::filled(self.block_count(), Edges::new());
        for is_late in [false, true] {
            for &block in others.iter().filter(|&&block| follows_loop(block) == is_late) {
                children[parents[block]].push(block);
            }
        }
        let (mut order, mut stack) = (Vec::with_capacity(self.order().len()), vec![entry]);
        while let Some(block) = stack.pop() {
            order.push(block);
            stack.extend(children[block].iter().rev());
        }
        self.order = Order::new(order, self.block_count());
    }

    fn find_loop_ends(&mut self) {
        for &block in self.order.nodes.iter().rev() {
            let end = self.loop_ends[block].max(self.position(block));
            self.loop_ends[block] = end;
            if let Some(header) = self.loops.enclosing[block] {
                self.loop_ends[header] = end.max(self.loop_ends[header]);
            }
        }
    }

    /// A block is its parent's reconvergence point if no edge from the blocks between them passes over it.
    fn find_reconvergence_points(&mut self, parents: &EntityMap<N, N>) {
        let furthest_target =
            |succs: &Edges<N>| succs.iter().map(|&succ| self.position(succ)).max().unwrap_or(u32::MAX);
        let mut reach_so_far: EntityMap<N, u32> =
            self.succs.iter().map(|(_, succs)| furthest_target(succs)).collect();
        let mut subtree_reach = reach_so_far.clone();
        let (entry, others) = (self.order.nodes[0], &self.order.nodes[1..]);
        for &block in others.iter().rev() {
            subtree_reach[parents[block]] = subtree_reach[parents[block]].max(subtree_reach[block]);
        }
        self.is_top_level[entry] = true;
        for &block in others {
            let parent = parents[block];
            if reach_so_far[parent] <= self.position(block) {
                self.reconverged[block] = Some(parent);
                self.is_top_level[block] = self.is_top_level[parent] && self.loops.enclosing[block].is_none();
            }
            reach_so_far[parent] = subtree_reach[block].max(reach_so_far[parent]);
        }
    }
}

/// The order of the blocks' numbers where that is topological, and else the reverse postorder.
fn topological_order<G: Graph>(graph: &G) -> Order<G::Node> {
    let order = Order::reverse_postorder(graph);
    let agrees = |from, to| (to <= from) == order.is_back_edge(from, to);
    if !order.nodes.iter().all(|&from| graph.successors(from).iter().all(|&to| agrees(from, to))) {
        return order;
    }
    let mut nodes = order.nodes;
    nodes.sort_unstable();
    Order::new(nodes, graph.node_count())
}
