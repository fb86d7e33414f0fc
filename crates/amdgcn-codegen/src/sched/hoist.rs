//! The second step: pulls loads up, each with the arithmetic of its address, as far as the registers allow.
//!
//! It follows the clock. Whenever the wave would wait, it first issues the loads that can start, as a
//! clause, and then fills the wait with arithmetic that is ready. ACO's counterpart is `schedule_program`.

use std::ops::Range;

use super::clock::{Clock, Cycle};
use super::graph::{BlockGraph, Graph, NodeId, PerFile, SGPRS, VGPRS};
use super::pressure::Pressure;
use super::timing::{Pipe, SMEM_LATENCY};
use crate::mir::Motion;

/// How many nodes ahead a load is looked for.
const WINDOW: usize = 256;
/// The same for a scalar load that no stall has time for; any earlier it would only take registers.
const SCALAR_WINDOW: usize = 64;
/// After how many nodes without a stall the window is searched again.
const STRIDE: usize = 24;
/// How many dependent loads one stall tries to get under way.
const ROUNDS: usize = 3;
/// After this many vector loads that wait for another, the rest of the window is taken to be no better.
const PATIENCE: usize = 12;
/// A load does not wait for more than this much of the later loads' arithmetic, only to share their clause.
const CLAUSE_DELAY: usize = 12;

const NEVER: Cycle = Cycle::MAX;

pub struct Hoister<'a> {
    graph: &'a Graph,
    pressure: &'a mut Pressure,
    pub clock: Clock,
    /// The most values that may be live.
    limits: PerFile,
    /// The most that have been live or will be. Only a load is worth more.
    pub peaks: PerFile,
    /// Whether a vector load has had to wait for VGPRs.
    pub lacked_vgprs: bool,
    /// The block's nodes in their old order.
    old: &'a [NodeId],
    /// By node: its place there.
    places: Vec<u32>,
    /// The first place that is not taken, and the first barrier from there on.
    head: usize,
    next_barrier: usize,
    /// By node, during a search: when its results could arrive if it is not issued.
    earliest: Vec<Cycle>,
    pub order: Vec<NodeId>,
    /// Vector loads that are decided on, and the length of `order` when the first was.
    clause: Vec<NodeId>,
    clause_start: usize,
    /// The places of a load and of what it still waits for.
    slice: Vec<usize>,
}

impl<'a> Hoister<'a> {
    pub fn new(graph: &'a Graph, pressure: &'a mut Pressure, peaks: PerFile, limits: PerFile) -> Self {
        let count = graph.nodes.len();
        Self {
            graph,
            pressure,
            clock: Clock::new(graph),
            limits,
            peaks,
            lacked_vgprs: false,
            old: &[],
            places: vec![0; count],
            head: 0,
            next_barrier: 0,
            earliest: vec![NEVER; count],
            order: Vec::with_capacity(count),
            clause: Vec::new(),
            clause_start: 0,
            slice: Vec::new(),
        }
    }

    /// Appends the nodes of `old` to [`Hoister::order`].
    pub fn order_block(&mut self, block: &BlockGraph, old: &'a [NodeId]) {
        let graph = self.graph;
        self.pressure.start(graph, block, old);
        old.iter().zip(0..).for_each(|(&node, place)| self.places[node as usize] = place);
        self.old = old;
        let mut next_search = 0;
        for (head, &node) in old.iter().enumerate() {
            self.head = head;
            if head == 0 || head > self.next_barrier {
                let is_barrier = |&place: &usize| graph[old[place]].motion == Motion::Barrier;
                self.next_barrier = (head..old.len()).find(is_barrier).unwrap_or(old.len());
            }
            if !self.clock.is_issued(node) {
                let start = self.loads_ready(node);
                if start > self.clock.now {
                    self.use_stall(start);
                    next_search = head;
                }
                if head >= next_search {
                    self.issue_loads(SCALAR_WINDOW);
                    next_search = head + if graph[node].motion == Motion::Barrier { 1 } else { STRIDE };
                }
            }
            if !self.clock.is_issued(node) {
                self.pressure.take_head(graph, node, head);
                self.issue(node);
            }
        }
    }

    /// When the loads that `node` reads have delivered. The last step hides the latency of arithmetic.
    #[inline]
    fn loads_ready(&self, node: NodeId) -> Cycle {
        let loads = self.graph.producers(node).iter().filter(|&&it| self.graph[it].timing.is_load);
        loads.filter_map(|&load| self.clock.ready(self.graph, load)).max().unwrap_or(0)
    }

    #[inline]
    fn issue(&mut self, node: NodeId) {
        self.clock.issue(self.graph, node, self.loads_ready(node));
        self.order.push(node);
    }

    fn window(&self) -> Range<usize> {
        self.head..self.next_barrier.min(self.head + WINDOW)
    }

    /// Fills the time until `end` with loads, and then with whatever else is ready.
    fn use_stall(&mut self, end: Cycle) {
        for _ in 0..ROUNDS {
            let next_load = self.issue_loads(WINDOW);
            if next_load > end {
                break;
            }
            // Arithmetic could hold that load back, so the list scheduler fills a short wait.
            if next_load > self.clock.now + Cycle::from(2 * SMEM_LATENCY) {
                self.fill(next_load - Cycle::from(SMEM_LATENCY));
            }
            self.clock.now = self.clock.now.max(next_load);
            if self.clock.now >= end {
                return;
            }
        }
        self.fill(end);
        self.clock.now = self.clock.now.max(end);
    }

    /// When the node could start if it came next, with what it needs; `NEVER` if it must stay.
    fn visit(&mut self, node: NodeId, is_after_store: &mut bool) -> Cycle {
        let (graph, motion, timing) = (self.graph, self.graph[node].motion, self.graph[node].timing);
        *is_after_store |= motion == Motion::Store;
        let arrival = |&producer: &NodeId| match self.clock.ready(graph, producer) {
            Some(ready) if graph[producer].timing.is_load => ready,
            Some(_) => 0,
            None => self.earliest[producer as usize],
        };
        let may_move = motion == Motion::Free || motion == Motion::Load && !*is_after_store;
        let start =
            if may_move { graph.producers(node).iter().map(arrival).max().unwrap_or(0) } else { NEVER };
        self.earliest[node as usize] = if timing.is_load {
            start.max(self.clock.now).saturating_add(timing.latency.into())
        } else {
            start
        };
        start
    }

    /// Issues the loads that can start now, in order until one finds no registers. Returns when
    /// the next could start.
    fn issue_loads(&mut self, scalar_window: usize) -> Cycle {
        let (graph, old, scalar_end) = (self.graph, self.old, self.head + scalar_window);
        let is_open_load = |&place: &usize| {
            let timing = graph[old[place]].timing;
            timing.is_load
                && (timing.pipe == Pipe::Vmem || place <= scalar_end)
                && !self.clock.is_issued(old[place])
        };
        let Some(last) = self.window().rfind(is_open_load) else { return NEVER };
        let (mut soonest, mut is_after_store, mut is_full, mut blocked) = (NEVER, false, [false; 2], 0);
        for (place, &node) in old.iter().enumerate().take(last + 1).skip(self.head) {
            if self.clock.is_issued(node) {
                continue;
            }
            let (start, timing) = (self.visit(node, &mut is_after_store), graph[node].timing);
            if !timing.is_load {
                continue;
            }
            let file = if timing.pipe == Pipe::Smem { SGPRS } else { VGPRS };
            if is_full[file] || timing.pipe != Pipe::Vmem && place > scalar_end {
                self.earliest[node as usize] = NEVER;
            } else if start > self.clock.now {
                soonest = soonest.min(start);
                blocked += usize::from(start - self.clock.now > SMEM_LATENCY.into());
            } else if !self.hoist(place) {
                (is_full[file], self.earliest[node as usize]) = (true, NEVER);
                self.lacked_vgprs |= timing.pipe == Pipe::Vmem;
            }
            if blocked == PATIENCE || is_full[VGPRS] && (is_full[SGPRS] || place > scalar_end) {
                break;
            }
        }
        self.close_clause();
        soonest
    }

    fn close_clause(&mut self) {
        (0..self.clause.len()).for_each(|index| self.issue(self.clause[index]));
        self.clause.clear();
    }

    /// Issues the load at `place` with what it needs, if the registers allow.
    fn hoist(&mut self, place: usize) -> bool {
        if !self.collect_slice(place) || !self.take_slice(self.limits) {
            return false;
        }
        self.slice.pop();
        if self.order.len() + self.slice.len() > self.clause_start + CLAUSE_DELAY {
            self.close_clause();
        }
        (0..self.slice.len()).for_each(|index| self.issue(self.old[self.slice[index]]));
        let load = self.old[place];
        if self.graph[load].timing.pipe != Pipe::Vmem {
            self.issue(load);
        } else {
            if self.clause.is_empty() {
                self.clause_start = self.order.len();
            }
            self.clause.push(load);
        }
        true
    }

    /// Sets [`Self::slice`] to the load at `place` and what it still waits for, unless a load is among that.
    fn collect_slice(&mut self, place: usize) -> bool {
        self.slice.clear();
        self.slice.push(place);
        let mut next = 0;
        while let Some(&reader) = self.slice.get(next) {
            for &producer in self.graph.producers(self.old[reader]) {
                let place = self.places[producer as usize] as usize;
                if !self.clock.is_issued(producer) && !self.slice.contains(&place) {
                    if self.graph[producer].timing.is_load {
                        return false;
                    }
                    self.slice.push(place);
                }
            }
            next += 1;
        }
        self.slice.sort_unstable();
        true
    }

    /// Takes the registers for [`Self::slice`], if they stay within `limits`.
    fn take_slice(&mut self, limits: PerFile) -> bool {
        let (graph, head, mut growth) = (self.graph, self.head, [0; 2]);
        let Some(&last) = self.slice.last() else { return true };
        for &place in &self.slice {
            let own = self.pressure.growth(graph, self.old[place]);
            growth = [growth[SGPRS] + own[SGPRS], growth[VGPRS] + own[VGPRS]];
            self.pressure.take(graph, self.old[place], head, place);
        }
        // What is next anyway needs no more registers than before.
        let is_next = last + 1 == head + self.slice.len();
        let peaks = [SGPRS, VGPRS].map(|file| match growth[file] {
            ..=0 if self.slice.len() == 1 => 0,
            _ => self.pressure.peak(file, head, last),
        });
        let fits = is_next || peaks[SGPRS] <= limits[SGPRS] && peaks[VGPRS] <= limits[VGPRS];
        if fits {
            self.peaks = [SGPRS, VGPRS].map(|file| self.peaks[file].max(peaks[file]));
        } else {
            self.slice
                .iter()
                .rev()
                .for_each(|&place| self.pressure.put_back(graph, self.old[place], head, place));
        }
        fits
    }

    /// Runs arithmetic that is ready until `end`, as long as the function needs no more registers for it.
    fn fill(&mut self, end: Cycle) {
        let graph = self.graph;
        for place in self.window() {
            let node = self.old[place];
            if self.clock.now >= end {
                return;
            }
            if graph[node].motion == Motion::Free
                && !graph[node].timing.is_load
                && !self.clock.is_issued(node)
                && graph.producers(node).iter().all(|&producer| self.clock.is_issued(producer))
                && self.loads_ready(node) <= self.clock.now
            {
                self.slice.clear();
                self.slice.push(place);
                if self.take_slice([SGPRS, VGPRS].map(|file| self.peaks[file].min(self.limits[file]))) {
                    self.issue(node);
                }
            }
        }
    }
}
