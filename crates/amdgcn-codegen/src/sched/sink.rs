//! The first step: lowers the register pressure, which leaves the later steps more room.
//!
//! It goes through a block from the bottom, and puts a node right above its first reader if the node
//! has at least as many results as it keeps sources alive. That can only lower the pressure, so loads
//! sink too: the next step lifts them again as far as it pays.

use super::graph::{BlockGraph, Graph, NodeId, PerFile, SGPRS, VGPRS};
use super::timing::Pipe;

pub struct Sinker<'a> {
    graph: &'a Graph,
    /// By node: its readers in the block that are not placed; the maximum once it is placed itself.
    readers: Vec<u32>,
    /// By register: the last block in which a placed node reads it.
    read_in: Vec<u32>,
    ready: Vec<NodeId>,
}

const PLACED: u32 = u32::MAX;

impl<'a> Sinker<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let (readers, read_in) = (vec![0; graph.nodes.len()], vec![u32::MAX; graph.register_count]);
        Self { graph, readers, read_in, ready: Vec::new() }
    }

    /// Appends the block's nodes in their new order. `spare_sgprs` more SGPRs may be live than its peak;
    /// if that is negative, scalar loads sink too.
    pub fn order_block(&mut self, block: &BlockGraph, mut spare_sgprs: i32, order: &mut Vec<NodeId>) {
        let (graph, nodes) = (self.graph, block.nodes.start as NodeId..block.nodes.end as NodeId);
        let (stamp, lacks_sgprs) = (nodes.start, spare_sgprs < 0);
        let own_producers = |node| graph.producers(node).iter().copied().filter(|&it| it >= nodes.start);
        nodes.clone().flat_map(own_producers).for_each(|producer| self.readers[producer as usize] += 1);
        // What only later blocks read may go down to the terminator.
        self.ready.extend(nodes.clone().filter(|&node| self.readers[node as usize] == 0));
        for cursor in nodes.clone().rev() {
            let mut next = Some(cursor).filter(|&node| self.readers[node as usize] != PLACED);
            while let Some(node) = next {
                order.push(node);
                self.readers[node as usize] = PLACED;
                graph.dying_reads(node).iter().for_each(|register| self.read_in[register.index()] = stamp);
                for producer in own_producers(node) {
                    self.readers[producer as usize] -= 1;
                    self.ready.extend((self.readers[producer as usize] == 0).then_some(producer));
                }
                next = None;
                while next.is_none()
                    && let Some(candidate) = self.ready.pop()
                {
                    let freed = self.freed(candidate, stamp);
                    // Scalar loads are best kept together, since a wait for one is a wait for all.
                    let may_sink = graph[candidate].fence >= cursor
                        && self.readers[candidate as usize] == 0
                        && (lacks_sgprs || graph[candidate].timing.pipe != Pipe::Smem);
                    let helps = freed[VGPRS] >= 0 && freed[SGPRS] >= 0
                        || freed[VGPRS] > 0 && spare_sgprs + freed[SGPRS] >= 0;
                    if may_sink && helps {
                        spare_sgprs += freed[SGPRS].min(0);
                        next = Some(candidate);
                    }
                }
            }
        }
        order[block.nodes.clone()].reverse();
    }

    /// How many fewer values are live above the placed nodes if `node` goes right there.
    fn freed(&self, node: NodeId, stamp: u32) -> PerFile {
        let mut freed = self.graph[node].results;
        for register in self.graph.dying_reads(node) {
            freed[register.file()] -= i32::from(self.read_in[register.index()] != stamp);
        }
        freed
    }
}
