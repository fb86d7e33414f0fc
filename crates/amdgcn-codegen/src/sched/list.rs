//! The last step: list scheduling, which hides the latency of arithmetic behind other arithmetic.
//!
//! Of the next few nodes it takes one that can issue soonest, and of those the one with the longest
//! path to the end of the block (Gibbons and Muchnick, "Efficient Instruction Scheduling for a Pipelined
//! Architecture", 1986). Two that can dual issue go side by side. Loads keep their order and their
//! clauses. ACO's counterpart is `schedule_ilp`, which runs after allocation.

use std::cmp::Reverse;

use super::clock::{Clock, Cycle};
use super::graph::{BlockGraph, Graph, NodeId, PerFile, SGPRS, VGPRS};
use super::pressure::Pressure;
use super::timing::{Pipe, Timing};
use crate::mir::Motion;

/// A bit for each node of the window, by its place in the old order modulo the number of bits.
type Members = u64;
const WINDOW: usize = Members::BITS as usize;

/// For this many cycles a clause waits for the sources of its next load.
const CLAUSE_STALL: Cycle = 16;

#[derive(Clone, Copy, Default)]
struct Candidate {
    place: usize,
    /// The members that must come first, and those that it must come before.
    after: Members,
    before: Members,
    /// Once `after` is empty: when its sources are ready.
    start: Cycle,
    /// What ranking it asks of its node, close at hand.
    height: Cycle,
    pipe: Pipe,
    may_dual_issue: bool,
}

pub struct ListScheduler<'a> {
    graph: &'a Graph,
    pressure: &'a mut Pressure,
    clock: Clock,
    limits: PerFile,
    /// By node: the cycles from its issue to the end of the block, on the longest path.
    heights: Vec<Cycle>,
    /// The block's nodes in their old order.
    old: &'a [NodeId],
    /// By node: its place there.
    places: Vec<u32>,
    /// The first place that is not taken, and the first that has not entered the window.
    head: usize,
    end: usize,
    window: [Candidate; WINDOW],
    /// The members that wait for no other.
    ready: Members,
    /// For each pipe the last load that has entered the window, and the last store.
    last_loads: [Option<NodeId>; Pipe::COUNT],
    last_store: Option<NodeId>,
    /// The last node, if another can still dual issue with it.
    unpaired: Option<NodeId>,
    pub order: Vec<NodeId>,
}

fn bit(place: usize) -> Members {
    1 << (place % WINDOW)
}

fn members(mut set: Members) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(slot)
    })
}

impl<'a> ListScheduler<'a> {
    pub fn new(graph: &'a Graph, pressure: &'a mut Pressure, limits: PerFile) -> Self {
        Self {
            graph,
            pressure,
            clock: Clock::new(graph),
            limits,
            heights: heights(graph),
            old: &[],
            places: vec![0; graph.nodes.len()],
            head: 0,
            end: 0,
            window: [Candidate::default(); WINDOW],
            ready: 0,
            last_loads: [None; Pipe::COUNT],
            last_store: None,
            unpaired: None,
            order: Vec::with_capacity(graph.nodes.len()),
        }
    }

    /// Appends the nodes of `old` to [`ListScheduler::order`].
    pub fn order_block(&mut self, block: &BlockGraph, old: &'a [NodeId]) {
        self.pressure.start(self.graph, block, old);
        old.iter().zip(0..).for_each(|(&node, place)| self.places[node as usize] = place);
        (self.old, self.head, self.end, self.unpaired) = (old, 0, 0, None);
        while self.head < old.len() {
            self.fill_window();
            let place = self.choose();
            (place..=self.clause_end(place)).for_each(|place| self.issue(place));
        }
    }

    /// Nothing enters behind a barrier.
    fn fill_window(&mut self) {
        let (graph, old) = (self.graph, self.old);
        let is_barrier = |place: usize| graph[old[place]].motion == Motion::Barrier;
        let end = old.len().min(self.head + WINDOW);
        while self.end < end && !(self.end > self.head && is_barrier(self.end - 1)) {
            self.admit();
        }
    }

    /// The last place of the run of loads of one kind that goes on from `place`.
    fn clause_end(&self, place: usize) -> usize {
        let graph = self.graph;
        let joins = |&next: &usize| {
            let (previous, node) = (self.old[next - 1], self.old[next]);
            let pipe = graph[previous].timing.pipe;
            graph[previous].timing.is_load
                && pipe != Pipe::Lds
                && graph[node].timing.is_load_from(pipe)
                && graph[node].motion <= Motion::Load
                && self.window[next % WINDOW].after & !bit(next - 1) == 0
                && self.clock.sources_ready(graph, node) <= self.clock.now + CLAUSE_STALL
                && graph.producers(node).iter().all(|&it| self.clock.is_issued(it))
                && self.fits_after(place, next)
        };
        (place + 1..self.end).take_while(joins).last().unwrap_or(place)
    }

    /// Whether the loads from `first` to `last` may all come next.
    fn fits_after(&self, first: usize, last: usize) -> bool {
        first == self.head
            || [SGPRS, VGPRS].into_iter().all(|file| {
                let results: i32 =
                    self.old[first..=last].iter().map(|&it| self.graph[it].results[file]).sum();
                results == 0 || self.pressure.peak(file, self.head, first) + results <= self.limits[file]
            })
    }

    fn admit(&mut self) {
        let (graph, place) = (self.graph, self.end);
        let (node, timing) = (self.old[place], graph[self.old[place]].timing);
        let earlier_load =
            timing.is_load.then(|| self.last_loads[timing.pipe as usize].replace(node)).flatten();
        let earlier_store = self.last_store.filter(|_| graph[node].motion == Motion::Load);
        let mut after = 0;
        for earlier in graph.producers(node).iter().copied().chain(earlier_load).chain(earlier_store) {
            if !self.clock.is_issued(earlier) {
                let its_place = self.places[earlier as usize] as usize;
                after |= bit(its_place);
                self.window[its_place % WINDOW].before |= bit(place);
            }
        }
        if graph[node].motion == Motion::Store {
            self.last_store = Some(node);
        }
        let (Timing { pipe, may_dual_issue, .. }, height) = (timing, self.heights[node as usize]);
        self.window[place % WINDOW] =
            Candidate { place, after, before: 0, start: 0, height, pipe, may_dual_issue };
        self.end += 1;
        if after == 0 {
            self.make_ready(place % WINDOW);
        }
    }

    fn make_ready(&mut self, slot: usize) {
        let candidate = &mut self.window[slot];
        candidate.start = self.clock.sources_ready(self.graph, self.old[candidate.place]);
        self.ready |= bit(slot);
    }

    /// Whether the node can issue together with the last one.
    fn pairs(&self, candidate: &Candidate) -> bool {
        self.unpaired.is_some() && candidate.start < self.clock.now && candidate.may_dual_issue
    }

    /// Whether the load must wait for the addresses of the rest of its clause.
    fn awaits_clause(&self, place: usize) -> bool {
        let graph = self.graph;
        let is_vector_load = |place: &usize| graph[self.old[*place]].timing.is_load_from(Pipe::Vmem);
        let lacks_address = |next: usize| {
            graph
                .producers(self.old[next])
                .iter()
                .any(|&it| !self.clock.is_issued(it) && !graph[it].timing.is_load)
        };
        is_vector_load(&place) && (place + 1..self.end).take_while(is_vector_load).any(lacks_address)
    }

    fn choose(&self) -> usize {
        let rank = |candidate: &Candidate| {
            let start = candidate.start.max(self.clock.pipe_free(candidate.pipe)).max(self.clock.now);
            (!self.pairs(candidate), start, Reverse(candidate.height), candidate.place)
        };
        let mut best = rank(&self.window[self.head % WINDOW]);
        for candidate in members(self.ready & !bit(self.head)).map(|slot| &self.window[slot]) {
            let its_rank = rank(candidate);
            if its_rank < best && self.may_come_next(candidate.place) {
                best = its_rank;
            }
        }
        best.3
    }

    fn may_come_next(&self, place: usize) -> bool {
        let node = self.old[place];
        let growth = self.pressure.growth(self.graph, node);
        let fits = |file: usize| {
            growth[file] <= 0
                || self.pressure.peak(file, self.head, place) + growth[file] <= self.limits[file]
        };
        self.graph[node].motion <= Motion::Load && fits(SGPRS) && fits(VGPRS) && !self.awaits_clause(place)
    }

    fn issue(&mut self, place: usize) {
        let (node, candidate) = (self.old[place], self.window[place % WINDOW]);
        match self.unpaired.filter(|_| self.pairs(&candidate)) {
            Some(first) => {
                self.clock.issue_with(node, first);
                self.unpaired = None;
            }
            None => {
                self.clock.issue(self.graph, node, self.clock.sources_ready(self.graph, node));
                self.unpaired = Some(node).filter(|_| self.graph[node].timing.may_dual_issue);
            }
        }
        match place == self.head {
            true => self.pressure.take_head(self.graph, node, place),
            false => self.pressure.take(self.graph, node, self.head, place),
        }
        self.order.push(node);
        self.ready &= !bit(place);
        for slot in members(candidate.before) {
            self.window[slot].after &= !bit(place);
            if self.window[slot].after == 0 {
                self.make_ready(slot);
            }
        }
        while self.old.get(self.head).is_some_and(|&node| self.clock.is_issued(node)) {
            self.head += 1;
        }
    }
}

fn heights(graph: &Graph) -> Vec<Cycle> {
    let mut heights = vec![0; graph.nodes.len()];
    for block in &graph.blocks {
        for node in block.nodes.clone().rev() {
            let timing = graph.nodes[node].timing;
            // Nothing waits for a store.
            let is_awaited = timing.is_load || timing.pipe != Pipe::Vmem;
            heights[node] += Cycle::from(if is_awaited { timing.latency } else { 0 }.max(timing.issue));
            for &producer in
                graph.producers(node as NodeId).iter().filter(|&&it| it as usize >= block.nodes.start)
            {
                heights[producer as usize] = heights[producer as usize].max(heights[node]);
            }
        }
    }
    heights
}
