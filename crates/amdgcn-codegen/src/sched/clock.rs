//! The time that one wave takes to issue nodes in order. It runs on through the blocks as they are laid out.

use super::graph::{Graph, NodeId};
use super::timing::Pipe;

pub type Cycle = u32;

pub struct Clock {
    pub now: Cycle,
    /// By node: when its results can be read, once it is issued.
    ready: Vec<Option<Cycle>>,
    /// When each pipe takes its next instruction.
    free: [Cycle; Pipe::COUNT],
    /// Scalar loads return in any order, so a wait for one is a wait for all that are under way.
    last_scalar_load: Cycle,
    scalar_loads_awaited: Cycle,
}

impl Clock {
    pub fn new(graph: &Graph) -> Self {
        let ready = vec![None; graph.nodes.len()];
        Self { now: 0, ready, free: [0; Pipe::COUNT], last_scalar_load: 0, scalar_loads_awaited: 0 }
    }

    #[inline]
    pub fn is_issued(&self, node: NodeId) -> bool {
        self.ready[node as usize].is_some()
    }

    /// When the results of an issued node can be read.
    #[inline]
    pub fn ready(&self, graph: &Graph, node: NodeId) -> Option<Cycle> {
        let ready = self.ready[node as usize]?;
        let is_under_way = ready > self.scalar_loads_awaited && graph[node].timing.pipe == Pipe::Smem;
        Some(if is_under_way { self.last_scalar_load } else { ready })
    }

    /// When the issued producers of `node` have all delivered.
    #[inline]
    pub fn sources_ready(&self, graph: &Graph, node: NodeId) -> Cycle {
        graph.producers(node).iter().filter_map(|&producer| self.ready(graph, producer)).max().unwrap_or(0)
    }

    /// When an instruction can be issued to `pipe`. Requests for vector memory queue, and the wave goes on.
    #[inline]
    pub fn pipe_free(&self, pipe: Pipe) -> Cycle {
        if pipe == Pipe::Vmem { 0 } else { self.free[pipe as usize] }
    }

    /// Issues `node`, and no earlier than `start`.
    #[inline]
    pub fn issue(&mut self, graph: &Graph, node: NodeId, start: Cycle) {
        let timing = graph[node].timing;
        let start = start.max(self.now).max(self.pipe_free(timing.pipe));
        if start >= self.last_scalar_load {
            self.scalar_loads_awaited = self.last_scalar_load;
        }
        let accepted = start.max(self.free[timing.pipe as usize]);
        let ready = accepted + Cycle::from(timing.latency);
        self.free[timing.pipe as usize] = accepted + Cycle::from(timing.occupancy);
        self.ready[node as usize] = Some(ready);
        self.now = start + Cycle::from(timing.issue);
        if timing.pipe == Pipe::Smem {
            self.last_scalar_load = ready;
        }
    }

    /// Issues `node` in the same cycle as `first`, which was the last.
    pub fn issue_with(&mut self, node: NodeId, first: NodeId) {
        self.ready[node as usize] = self.ready[first as usize];
    }
}
