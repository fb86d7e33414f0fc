//! The loops of a reducible CFG, and the order in which a wave visits its blocks.
//!
//! The order is topological apart from back edges. It keeps each loop together, and within a loop
//! it keeps each block together with all that it dominates. A wave can therefore skip a region with
//! one branch, and dominance survives linearisation.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};
use smallvec::SmallVec;

/// A block's number in the graph that a [`Shape`] describes; 0 is the entry.
pub type Node = u32;

/// The neighbours of a block.
pub type Edges = SmallVec<[Node; 2]>;

const UNREACHABLE: u32 = u32::MAX;

/// A cycle can be entered at more than one block; this is one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Irreducible(pub Node);

#[derive(Clone, Debug, Default)]
struct Facts {
    succs: Edges,
    /// The reachable predecessors.
    preds: Edges,
    position: u32,
    idom: Node,
    /// The header of the innermost loop around the block. A header is not around itself.
    enclosing: Option<Node>,
    is_header: bool,
    /// For a header, the position of its loop's last block.
    loop_end: u32,
    rejoins: Option<Node>,
    is_top_level: bool,
}

/// The structure of one CFG.
#[derive(Clone, Debug)]
pub struct Shape {
    order: Vec<Node>,
    facts: Vec<Facts>,
}

impl Shape {
    /// Analyses the graph in which block `n` has the `n`-th list of successors.
    pub fn new(successors: impl IntoIterator<Item = Edges>) -> Result<Self, Irreducible> {
        let unplaced = |succs| Facts { succs, position: UNREACHABLE, ..Facts::default() };
        let mut shape = Self { order: vec![0], facts: successors.into_iter().map(unplaced).collect() };
        shape.facts[0].is_top_level = true;
        shape.facts[0].position = 0;
        if !shape.succs(0).is_empty() {
            shape.find_dominators();
            shape.find_loops()?;
            shape.prefer_given_order();
            let parents = shape.arrange();
            shape.find_rejoins(&parents);
        }
        Ok(shape)
    }

    pub fn of_ir(function: &amdgcn_ir::Function) -> Result<Self, Irreducible> {
        let edges = |block| function.succs(block).iter().map(|succ| succ.index() as Node).collect();
        Self::new(function.blocks().map(edges))
    }

    /// The reachable blocks, in order.
    pub fn order(&self) -> &[Node] {
        &self.order
    }

    /// How many blocks the graph has, reachable or not.
    pub fn block_count(&self) -> usize {
        self.facts.len()
    }

    pub fn is_reachable(&self, block: Node) -> bool {
        self.position(block) != UNREACHABLE
    }

    /// The block's index in [`Shape::order`].
    pub fn position(&self, block: Node) -> u32 {
        self.of(block).position
    }

    pub fn succs(&self, block: Node) -> &[Node] {
        &self.of(block).succs
    }

    pub fn preds(&self, block: Node) -> &[Node] {
        &self.of(block).preds
    }

    /// The immediate dominator; the entry is its own.
    pub fn idom(&self, block: Node) -> Node {
        self.of(block).idom
    }

    pub fn is_header(&self, block: Node) -> bool {
        self.of(block).is_header
    }

    pub fn is_back_edge(&self, from: Node, to: Node) -> bool {
        self.position(to) <= self.position(from)
    }

    /// The header of the innermost loop that holds `block`.
    pub fn innermost_loop(&self, block: Node) -> Option<Node> {
        if self.is_header(block) { Some(block) } else { self.of(block).enclosing }
    }

    /// The headers of the loops that hold `block`, innermost first.
    pub fn loops_around(&self, block: Node) -> impl Iterator<Item = Node> + '_ {
        std::iter::successors(self.innermost_loop(block), |&header| self.of(header).enclosing)
    }

    /// The blocks of a loop, inner loops included, in order.
    pub fn loop_blocks(&self, header: Node) -> &[Node] {
        &self.order[self.position(header) as usize..=self.of(header).loop_end as usize]
    }

    pub fn loop_contains(&self, header: Node, block: Node) -> bool {
        (self.position(header)..=self.of(header).loop_end).contains(&self.position(block))
    }

    /// The targets of the edges that leave a loop. A block may be named more than once.
    pub fn loop_exits(&self, header: Node) -> impl Iterator<Item = Node> + '_ {
        let targets = self.loop_blocks(header).iter().flat_map(|&block| self.succs(block)).copied();
        targets.filter(move |&target| !self.loop_contains(header, target))
    }

    /// An earlier block all of whose lanes, and no others, come to `block`. If that is the header
    /// of a loop that `block` is outside of, they are the lanes that entered the loop.
    ///
    /// This holds only where each loop has one latch.
    pub fn rejoins(&self, block: Node) -> Option<Node> {
        self.of(block).rejoins
    }

    /// Whether every lane runs the block exactly once.
    pub fn is_top_level(&self, block: Node) -> bool {
        self.of(block).is_top_level && !self.is_header(block)
    }

    fn of(&self, block: Node) -> &Facts {
        &self.facts[block as usize]
    }

    fn set_order(&mut self, order: Vec<Node>) {
        for (&block, position) in order.iter().zip(0..) {
            self.facts[block as usize].position = position;
        }
        self.order = order;
    }

    /// Also finds the predecessors, and leaves the blocks in reverse postorder.
    fn find_dominators(&mut self) {
        let edges = self
            .facts
            .iter()
            .zip(0..)
            .flat_map(|(facts, from)| facts.succs.iter().map(move |&to| (from, to)));
        let graph = DiGraph::<(), (), Node>::from_edges(edges);
        let entry = NodeIndex::new(0);
        let postorder = DfsPostOrder::new(&graph, entry).iter(&graph);
        let mut order: Vec<Node> = postorder.map(|node| node.index() as Node).collect();
        order.reverse();
        for &block in &order {
            for succ in self.of(block).succs.clone() {
                self.facts[succ as usize].preds.push(block);
            }
        }
        self.set_order(order);
        let preds = self.order.iter().map(|&block| self.preds(block).iter().map(|&pred| self.position(pred)));
        for (&block, parent) in self.order.iter().zip(amdgcn_ir::forward_dominators(preds)) {
            self.facts[block as usize].idom = self.order[parent as usize];
        }
    }

    /// Walks back from each latch to its header, inner loops first.
    fn find_loops(&mut self) -> Result<(), Irreducible> {
        let mut outermost: Vec<Node> = (0..self.facts.len() as Node).collect();
        let mut work = Vec::new();
        for header in self.order.clone().into_iter().rev() {
            work.extend(self.preds(header).iter().filter(|&&pred| self.is_back_edge(pred, header)));
            self.facts[header as usize].is_header = !work.is_empty();
            while let Some(block) = work.pop() {
                let block = find_root(&mut outermost, block);
                if self.position(block) < self.position(header) {
                    return Err(Irreducible(header));
                }
                if block != header {
                    outermost[block as usize] = header;
                    self.facts[block as usize].enclosing = Some(header);
                    work.extend(self.preds(block));
                }
            }
        }
        Ok(())
    }

    /// Where the blocks are numbered in a topological order already, that one breaks the ties.
    fn prefer_given_order(&mut self) {
        let agrees = |from: Node, to: Node| to > from || self.is_back_edge(from, to);
        if self.order.iter().all(|&from| self.succs(from).iter().all(|&to| agrees(from, to))) {
            let mut order = std::mem::take(&mut self.order);
            order.sort_unstable();
            self.set_order(order);
        }
    }

    /// The block that `block` follows in the order: its immediate dominator, or, where that is in
    /// loops that `block` is not in, the outermost header of those.
    fn parent(&self, block: Node) -> Node {
        let idom = self.idom(block);
        let left = self.loops_around(idom).take_while(|&header| Some(header) != self.of(block).enclosing);
        left.last().unwrap_or(idom)
    }

    fn follows_loop(&self, block: Node, parent: Node) -> bool {
        self.is_header(parent) && self.of(block).enclosing != Some(parent)
    }

    /// Reorders the blocks by a preorder walk of a tree. Siblings keep their order, but `late` ones come last.
    fn walk_tree(&mut self, parents: &[Node], late: impl Fn(&Self, Node) -> bool) {
        let mut children = vec![Edges::new(); self.facts.len()];
        for &block in &self.order[1..] {
            children[parents[block as usize] as usize].push(block);
        }
        let mut order = Vec::with_capacity(self.order.len());
        let mut stack = vec![0];
        while let Some(block) = stack.pop() {
            order.push(block);
            let children = &mut children[block as usize];
            children.sort_by_key(|&child| late(self, child));
            stack.extend(children.iter().rev());
        }
        self.set_order(order);
    }

    /// Puts the blocks in their final order, and returns their parents.
    fn arrange(&mut self) -> Vec<Node> {
        let mut parents: Vec<Node> = self.facts.iter().map(|facts| facts.idom).collect();
        // This keeps together the blocks after a loop that one block inside it dominates.
        self.walk_tree(&parents, |_, _| false);
        if self.facts.iter().any(|facts| facts.is_header) {
            for &block in &self.order[1..] {
                parents[block as usize] = self.parent(block);
            }
            self.walk_tree(&parents, |shape, block| shape.follows_loop(block, parents[block as usize]));
        }
        for index in (0..self.order.len()).rev() {
            let Facts { position, loop_end, enclosing, .. } = &mut self.facts[self.order[index] as usize];
            *loop_end = (*loop_end).max(*position);
            if let (end, Some(header)) = (*loop_end, *enclosing) {
                let outer_end = &mut self.facts[header as usize].loop_end;
                *outer_end = end.max(*outer_end);
            }
        }
        parents
    }

    /// A block rejoins its parent if no edge from the blocks between them passes over it.
    fn find_rejoins(&mut self, parents: &[Node]) {
        let furthest_target =
            |facts: &Facts| facts.succs.iter().map(|&succ| self.position(succ)).max().unwrap_or(u32::MAX);
        let mut reach_so_far: Vec<u32> = self.facts.iter().map(furthest_target).collect();
        let mut subtree_reach = reach_so_far.clone();
        for &block in self.order[1..].iter().rev() {
            let parent = parents[block as usize] as usize;
            subtree_reach[parent] = subtree_reach[parent].max(subtree_reach[block as usize]);
        }
        for index in 1..self.order.len() {
            let block = self.order[index];
            let parent = parents[block as usize];
            let reach = &mut reach_so_far[parent as usize];
            if *reach <= self.position(block) {
                let is_top_level = self.of(parent).is_top_level && self.of(block).enclosing.is_none();
                let facts = &mut self.facts[block as usize];
                (facts.rejoins, facts.is_top_level) = (Some(parent), is_top_level);
            }
            *reach = subtree_reach[block as usize].max(*reach);
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(succs: &[&[Node]]) -> Result<Shape, Irreducible> {
        Shape::new(succs.iter().map(|succs| Edges::from_slice(succs)))
    }

    #[test]
    fn a_diamond_rejoins_at_its_foot() {
        let shape = shape(&[&[2, 3], &[], &[1], &[1]]).unwrap();
        assert_eq!(shape.order().last(), Some(&1));
        assert_eq!([1, 2, 3].map(|block| shape.rejoins(block)), [Some(0), None, None]);
        assert!(shape.is_top_level(1) && !shape.is_top_level(2));
    }

    #[test]
    fn the_blocks_of_a_break_follow_the_loop() {
        let shape = shape(&[&[1], &[2, 3], &[5], &[4, 5], &[1], &[]]).unwrap();
        assert_eq!(shape.order(), [0, 1, 3, 4, 2, 5]);
        assert_eq!(shape.loop_blocks(1), [1, 3, 4]);
        assert_eq!(shape.loop_exits(1).collect::<Vec<_>>(), [2, 5]);
        assert_eq!((shape.rejoins(5), shape.rejoins(4)), (Some(1), None));
    }

    #[test]
    fn a_cycle_with_two_entries_is_irreducible() {
        assert!(shape(&[&[1, 2], &[2], &[1, 3], &[]]).is_err());
    }

    proptest::proptest! {
        #[test]
        fn dominators_agree_with_the_general_algorithm(
            succs in proptest::collection::vec(proptest::collection::btree_set(1..9u32, 1..3), 9)
        ) {
            let Ok(shape) = Shape::new(succs.iter().map(|succs| succs.iter().copied().collect())) else { return Ok(()) };
            let edges = succs.iter().zip(0..).flat_map(|(succs, from)| succs.iter().map(move |&to| (from, to)));
            let general = petgraph::algo::dominators::simple_fast(&DiGraph::<(), (), Node>::from_edges(edges), 0.into());
            for &block in &shape.order()[1..] {
                proptest::prop_assert_eq!(Some(shape.idom(block).into()), general.immediate_dominator(block.into()));
            }
        }
    }

    #[test]
    fn unreachable_blocks_are_left_out() {
        let shape = shape(&[&[2], &[2], &[]]).unwrap();
        assert_eq!((shape.order(), shape.preds(2)), (&[0, 2][..], &[0][..]));
    }
}
