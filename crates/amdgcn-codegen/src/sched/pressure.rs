//! The register pressure along one block, kept up to date while nodes are taken out of turn.
//!
//! A top-down scheduler may take a node early only if the rest of the block, in its old order, still
//! fits the registers. So the old order is always there to fall back on.

use super::graph::{BlockGraph, Graph, NodeId, PerFile, SGPRS, VGPRS};

#[derive(Clone, Copy, Default)]
struct Reads {
    /// By nodes that are not taken yet.
    left: u32,
    /// The place of the last in the old order.
    last: u32,
}

pub struct Pressure {
    /// For each file and place in the old order: what would be live before that node.
    live: [Vec<i32>; 2],
    /// By register.
    reads: Vec<Reads>,
}

impl Pressure {
    pub fn new(graph: &Graph) -> Self {
        Self { live: Default::default(), reads: vec![Reads::default(); graph.register_count] }
    }

    /// Starts on a block with nothing taken, and returns its peak.
    pub fn start(&mut self, graph: &Graph, block: &BlockGraph, order: &[NodeId]) -> PerFile {
        graph.all_dying_reads(block).iter().for_each(|register| self.reads[register.index()].left = 0);
        self.live.iter_mut().for_each(|live| live.resize(order.len(), 0));
        for (place, &node) in order.iter().enumerate().rev() {
            let mut change = graph[node].results;
            for register in graph.dying_reads(node) {
                let reads = &mut self.reads[register.index()];
                if reads.left == 0 {
                    reads.last = place as u32;
                    change[register.file()] -= 1;
                }
                reads.left += 1;
            }
            [self.live[SGPRS][place], self.live[VGPRS][place]] = change;
        }
        [SGPRS, VGPRS].map(|file| {
            let (mut live, mut peak) = (block.live_in[file], 0);
            for change in &mut self.live[file] {
                peak = peak.max(live);
                live += std::mem::replace(change, live);
            }
            peak
        })
    }

    /// The most that is live from `head`, the first place that is not taken, to before `place`.
    pub fn peak(&self, file: usize, head: usize, place: usize) -> i32 {
        self.live[file][head..=place].iter().copied().max().unwrap_or(0)
    }

    /// How many more values would be live if `node` came next.
    #[inline]
    pub fn growth(&self, graph: &Graph, node: NodeId) -> PerFile {
        let mut growth = graph[node].results;
        for register in graph.dying_reads(node) {
            growth[register.file()] -= i32::from(self.reads[register.index()].left == 1);
        }
        growth
    }

    /// Takes the node at `place`.
    #[inline]
    pub fn take(&mut self, graph: &Graph, node: NodeId, head: usize, place: usize) {
        self.add_results(graph[node].results, head, place);
        for register in graph.dying_reads(node) {
            let reads = &mut self.reads[register.index()];
            reads.left -= 1;
            if reads.left == 0 {
                self.live[register.file()][head..=reads.last as usize].iter_mut().for_each(|live| *live -= 1);
            }
        }
    }

    /// Takes the node at `head` for good. Only a value whose later readers have been taken changes what is to come.
    #[inline]
    pub fn take_head(&mut self, graph: &Graph, node: NodeId, head: usize) {
        for register in graph.dying_reads(node) {
            let reads = &mut self.reads[register.index()];
            reads.left -= 1;
            if reads.left == 0 && reads.last as usize > head {
                self.live[register.file()][head..=reads.last as usize].iter_mut().for_each(|live| *live -= 1);
            }
        }
    }

    /// Undoes [`Pressure::take`].
    pub fn put_back(&mut self, graph: &Graph, node: NodeId, head: usize, place: usize) {
        self.add_results(graph[node].results.map(|count| -count), head, place);
        for register in graph.dying_reads(node) {
            let reads = &mut self.reads[register.index()];
            if reads.left == 0 {
                self.live[register.file()][head..=reads.last as usize].iter_mut().for_each(|live| *live += 1);
            }
            reads.left += 1;
        }
    }

    #[inline]
    fn add_results(&mut self, results: PerFile, head: usize, place: usize) {
        for (live, count) in self.live.iter_mut().zip(results).filter(|&(_, count)| count != 0) {
            live[head..=place].iter_mut().for_each(|live| *live += count);
        }
    }
}
