//! Orders one block: the source order, with loads and their addresses pulled up as far as registers allow.

use std::ops::Range;

use super::graph::{Graph, Latency, SGPRS, VGPRS};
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

const NEVER: u32 = u32::MAX;

pub struct Hoister<'a> {
    graph: &'a mut Graph,
    /// The most values of each file that may be live.
    limits: [i32; 2],
    /// The most that have been live or will be. Only a load is worth more.
    peaks: [i32; 2],
    /// The estimated time, which runs on through the blocks.
    now: u32,
    /// When each node's results arrive; `NEVER` until it is placed.
    ready: Vec<u32>,
    /// During a search: when the results of a node that is not placed could arrive.
    earliest: Vec<u32>,
    /// Scalar loads return in any order, so a wait for one is a wait for all.
    last_scalar_ready: u32,
    scalars_awaited: u32,
    /// The first node of the block that is not placed, and the end of the block.
    rest: Range<usize>,
    /// The first barrier among those, or their end.
    next_barrier: usize,
    order: Vec<u32>,
    /// Vector loads that are decided on. They come after all their addresses, to form a clause.
    clause: Vec<usize>,
    slice: Vec<usize>,
}

impl<'a> Hoister<'a> {
    pub fn new(graph: &'a mut Graph, peaks: [i32; 2], limits: [i32; 2]) -> Self {
        let ready = vec![NEVER; graph.nodes.len()];
        Self {
            graph,
            limits,
            peaks,
            now: 0,
            earliest: ready.clone(),
            ready,
            last_scalar_ready: 0,
            scalars_awaited: 0,
            rest: 0..0,
            next_barrier: 0,
            order: Vec::new(),
            clause: Vec::new(),
            slice: Vec::new(),
        }
    }

    /// The instructions of a block in their new order.
    pub fn order_block(&mut self, block: usize) -> &[u32] {
        self.rest = self.graph.block_starts[block]..self.graph.block_starts[block + 1];
        self.order.clear();
        let mut next_search = self.rest.start;
        while !self.rest.is_empty() {
            let node = self.rest.start;
            if node > self.next_barrier || self.order.is_empty() {
                let is_barrier = |&later: &usize| self.graph.nodes[later].motion == Motion::Barrier;
                self.next_barrier = self.rest.clone().find(is_barrier).unwrap_or(self.rest.end);
            }
            if !self.is_placed(node) {
                let start = if self.graph.nodes[node].reads_load { self.start_time(node) } else { 0 };
                if start > self.now {
                    self.use_stall(start);
                    next_search = node;
                }
                if node >= next_search {
                    self.issue_loads(SCALAR_WINDOW);
                    next_search =
                        node + if self.graph.nodes[node].motion == Motion::Barrier { 1 } else { STRIDE };
                }
            }
            if !self.is_placed(node) {
                self.account(node, 1);
                self.place(node);
            }
            self.rest.start += 1;
        }
        &self.order
    }

    fn is_placed(&self, node: usize) -> bool {
        self.ready[node] != NEVER
    }

    fn arrival(&self, producer: usize) -> u32 {
        match self.ready[producer] {
            NEVER => self.earliest[producer],
            ready if self.is_unawaited_scalar(producer, ready) => self.last_scalar_ready,
            ready => ready,
        }
    }

    fn is_unawaited_scalar(&self, node: usize, ready: u32) -> bool {
        ready > self.scalars_awaited && self.graph.nodes[node].latency == Latency::Scalar
    }

    fn start_time(&self, node: usize) -> u32 {
        self.graph.producers(node).map(|producer| self.arrival(producer)).max().unwrap_or(0)
    }

    fn await_loads(&mut self, node: usize) {
        self.now = self.now.max(self.start_time(node));
        if self.graph.producers(node).any(|producer| self.is_unawaited_scalar(producer, self.ready[producer]))
        {
            self.scalars_awaited = self.last_scalar_ready;
        }
    }

    #[inline]
    fn place(&mut self, node: usize) {
        if self.graph.nodes[node].reads_load {
            self.await_loads(node);
        }
        let (insts, latency) = (self.graph.nodes[node].insts.clone(), self.graph.nodes[node].latency);
        self.now += insts.len() as u32;
        self.ready[node] = if latency == Latency::None { 0 } else { self.now + latency.cycles() };
        if latency == Latency::Scalar {
            self.last_scalar_ready = self.ready[node];
        }
        self.order.extend(insts);
    }

    /// Counts the registers as if `node` came next; with a `sign` of -1, takes that back.
    fn account(&mut self, node: usize, sign: i32) {
        let (graph, here) = (&mut *self.graph, self.rest.start);
        let (operands, defs) = (graph.nodes[node].operands.clone(), graph.nodes[node].defs);
        for position in operands {
            let item = &mut graph.items[graph.operands[position as usize] as usize];
            let (end, change) = if position >= defs {
                (if item.death > item.def { node } else { here }, sign)
            } else {
                let was_dead = item.uses == 0;
                item.uses = item.uses.wrapping_add_signed(-sign);
                (
                    if (was_dead || item.uses == 0) && item.death > item.def {
                        item.death as usize
                    } else {
                        here
                    },
                    -sign,
                )
            };
            if let Some(demand) = graph.demand.get_mut(usize::from(item.file)).filter(|_| here < end) {
                demand[here..end].iter_mut().for_each(|live| *live += change);
            }
        }
    }

    /// Accounts for [`Self::slice`], whose last node is the latest, if the registers stay within `limits`.
    fn reserve(&mut self, limits: [i32; 2]) -> bool {
        let Some(&last) = self.slice.last() else { return true };
        (0..self.slice.len()).for_each(|index| self.account(self.slice[index], 1));
        let passed = self.rest.start..last;
        let peaks = [SGPRS, VGPRS]
            .map(|file| self.graph.demand[file][passed.clone()].iter().copied().max().unwrap_or(0));
        let fits = peaks[SGPRS] <= limits[SGPRS] && peaks[VGPRS] <= limits[VGPRS];
        if fits {
            self.peaks = [SGPRS, VGPRS].map(|file| self.peaks[file].max(peaks[file]));
        } else {
            (0..self.slice.len()).rev().for_each(|index| self.account(self.slice[index], -1));
        }
        fits
    }

    /// Fills the time until `end` with loads, and then with whatever else is ready.
    fn use_stall(&mut self, end: u32) {
        for _ in 0..ROUNDS {
            let until = self.issue_loads(WINDOW).min(end);
            self.fill(until);
            self.now = self.now.max(until);
            if self.now >= end {
                return;
            }
        }
        self.fill(end);
        self.now = self.now.max(end);
    }

    /// When the node could start if it came next, with what it needs; `NEVER` if it must stay.
    fn visit(&mut self, node: usize, is_after_store: &mut bool) -> u32 {
        let (motion, latency) = (self.graph.nodes[node].motion, self.graph.nodes[node].latency);
        *is_after_store |= motion == Motion::Store;
        let may_move = motion == Motion::Free || motion == Motion::Load && !*is_after_store;
        let start = if may_move { self.start_time(node) } else { NEVER };
        self.earliest[node] = if latency == Latency::None {
            start
        } else {
            start.max(self.now).saturating_add(latency.cycles())
        };
        start
    }

    fn window(&self) -> Range<usize> {
        self.rest.start..self.next_barrier.min(self.rest.start + WINDOW)
    }

    /// Issues the loads that can start now, in order until one finds no registers. Returns when
    /// the next could start.
    fn issue_loads(&mut self, scalar_window: usize) -> u32 {
        let is_open_load = |&node: &usize| {
            let latency = self.graph.nodes[node].latency;
            let is_near = latency != Latency::None && node <= self.rest.start + scalar_window;
            (latency == Latency::Vector || is_near) && !self.is_placed(node)
        };
        let Some(last) = self.window().rfind(is_open_load) else { return NEVER };
        let (mut soonest, mut is_after_store, mut is_full) = (NEVER, false, [false; 2]);
        let mut blocked = 0;
        for node in self.rest.start..=last {
            if self.is_placed(node) {
                continue;
            }
            let (start, latency) = (self.visit(node, &mut is_after_store), self.graph.nodes[node].latency);
            let file = if latency == Latency::Scalar { SGPRS } else { VGPRS };
            if latency == Latency::None {
                continue;
            }
            if is_full[file] || latency != Latency::Vector && node > self.rest.start + scalar_window {
                self.earliest[node] = NEVER;
            } else if start > self.now {
                soonest = soonest.min(start);
                blocked += usize::from(start - self.now > Latency::Scalar.cycles());
            } else if !self.issue(node) {
                (is_full[file], self.earliest[node]) = (true, NEVER);
            }
            if blocked == PATIENCE
                || is_full[VGPRS] && (is_full[SGPRS] || node > self.rest.start + scalar_window)
            {
                break;
            }
        }
        for index in 0..self.clause.len() {
            self.place(self.clause[index]);
        }
        self.clause.clear();
        soonest
    }

    fn issue(&mut self, load: usize) -> bool {
        if !self.collect_slice(load) || !self.reserve(self.limits) {
            return false;
        }
        if self.graph.nodes[load].latency == Latency::Vector {
            self.clause.extend(self.slice.pop());
        }
        (0..self.slice.len()).for_each(|index| self.place(self.slice[index]));
        true
    }

    /// Sets [`Self::slice`] to `load` and the nodes that it still waits for, unless a load is among those.
    fn collect_slice(&mut self, load: usize) -> bool {
        let mut slice = std::mem::take(&mut self.slice);
        slice.clear();
        slice.push(load);
        let mut next = 0;
        while let Some(&node) = slice.get(next) {
            for producer in self.graph.producers(node).filter(|&producer| !self.is_placed(producer)) {
                if !slice.contains(&producer) {
                    slice.push(producer);
                }
            }
            next += 1;
        }
        slice.sort_unstable();
        self.slice = slice;
        self.slice.iter().all(|&node| node == load || self.graph.nodes[node].latency == Latency::None)
    }

    /// Runs arithmetic that is ready until `end`, as long as the function needs no more registers for it.
    fn fill(&mut self, end: u32) {
        for node in self.window() {
            if self.now >= end {
                return;
            }
            let is_ready = |producer: usize| self.is_placed(producer) && self.arrival(producer) <= self.now;
            let (motion, latency) = (self.graph.nodes[node].motion, self.graph.nodes[node].latency);
            if motion == Motion::Free
                && latency == Latency::None
                && !self.is_placed(node)
                && self.graph.producers(node).all(is_ready)
            {
                self.slice.clear();
                self.slice.push(node);
                if self.reserve(self.peaks) {
                    self.place(node);
                }
            }
        }
    }
}
