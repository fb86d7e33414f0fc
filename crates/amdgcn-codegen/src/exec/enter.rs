//! The start of a block: merges the arriving states, and gives `exec` the lanes that waited.

use amdgcn_isa::Opcode::SCbranchExecz;
use smallvec::SmallVec;

use super::builder::{AND, AND_NOT, NO_LANES, OR};
use super::linearizer::Linearizer;
use super::plan::Mask;
use super::state::{Arrival, Destination, Exec, State, Waiting};
use crate::mir::{BlockId, Operand, RegFile};

type Incoming = SmallVec<[(BlockId, Operand); 2]>;

fn incoming(arrivals: &[Arrival], operand: impl Fn(&State) -> Operand) -> Incoming {
    arrivals.iter().map(|arrival| (arrival.edge.0, operand(&arrival.state))).collect()
}

fn waiting_lanes(state: &State, position: u32) -> Operand {
    match state.get(position).map(|destination| destination.waiting) {
        Some(Waiting::Lanes(mask)) => mask,
        _ => NO_LANES,
    }
}

fn received(state: &State, position: u32, phi: usize) -> Operand {
    state.get(position).map_or(Operand::OFF, |destination| destination.phis[phi])
}

impl Linearizer<'_> {
    /// Starts `block`. False if the wave never gets there.
    pub(super) fn enter(&mut self, block: BlockId) -> bool {
        let position = self.cfg.position(block);
        let mut arrivals = std::mem::take(&mut self.arrivals[position as usize]);
        if arrivals.is_empty() {
            return false;
        }
        arrivals.sort_by_key(|arrival| arrival.edge);
        let has_phis = self.cfg.is_header(block) || !self.logical[block as usize].phis.is_empty();
        if has_phis || arrivals.len() > 1 || !self.out.resume(arrivals[0].edge) {
            self.out.join(&arrivals);
        }
        for (index, phi) in self.logical[block as usize].phis.iter().enumerate() {
            self.out.add_phis(phi.def, &incoming(&arrivals, |state| received(state, position, index)));
        }
        self.state = self.merge(&arrivals, position);
        let waiting = self.state.destinations.remove(0).waiting;
        if self.cfg.is_header(block) {
            self.open_loop(block, arrivals[0].edge.0);
        }
        self.may_be_empty = self.wake(block, waiting, &arrivals) && !self.state.destinations.is_empty();
        if !self.may_be_empty {
            self.note_lanes_run();
        } else if !self.plan.is_cheap(block) {
            self.skip_if_empty();
        }
        true
    }

    /// Goes on to the first waiting lanes if none is running.
    pub(super) fn skip_if_empty(&mut self) {
        let [taken, other] = self.out.branch(SCbranchExecz);
        self.run_next(taken, Exec::Empty);
        self.out.follow(other);
        self.note_lanes_run();
    }

    /// Some lane runs here, so the wave is not over.
    fn note_lanes_run(&mut self) {
        self.may_be_empty = false;
        let first_exit = self.plan.returned();
        self.state.destinations.retain(|destination| destination.position < first_exit);
    }

    /// The state in the block at `own` position, whose phis are made already.
    fn merge(&mut self, arrivals: &[Arrival], own: u32) -> State {
        let mut merged = arrivals[0].state.clone();
        if arrivals.len() == 1 {
            return merged;
        }
        for other in arrivals[1..].iter().flat_map(|arrival| &arrival.state.destinations) {
            let known = merged.entry(other.position, other.phis.len());
            if known.waiting == Waiting::Nobody {
                known.waiting = other.waiting;
            }
        }
        let mask_width = self.target.mask_dwords().into();
        for Destination { position, waiting, phis } in &mut merged.destinations {
            if let Waiting::Lanes(mask) = waiting {
                *mask = self.unify(mask_width, incoming(arrivals, |state| waiting_lanes(state, *position)));
            }
            for (index, phi) in phis.iter_mut().enumerate().filter(|_| *position != own) {
                *phi = self.unify(
                    self.phi_width(*position, index),
                    incoming(arrivals, |state| received(state, *position, index)),
                );
            }
        }
        merged.live = merged
            .live
            .map(|_| self.unify(mask_width, incoming(arrivals, |state| state.live.unwrap_or(NO_LANES))));
        merged
    }

    fn phi_width(&self, position: u32, index: usize) -> usize {
        self.logical[self.cfg.order()[position as usize] as usize].phis[index].def.width()
    }

    fn unify(&mut self, width: usize, incoming: Incoming) -> Operand {
        if incoming.iter().all(|&(_, operand)| operand == incoming[0].1) {
            return incoming[0].1;
        }
        let def = self.out.values.fresh_operand(RegFile::Sgpr, width);
        self.out.add_phis(def, &incoming);
        def
    }

    /// Makes lanes wait at every exit of a divergent loop, and gives a phi to all that the loop changes.
    fn open_loop(&mut self, header: BlockId, preheader: BlockId) {
        for exit in self.carried_exits(header) {
            let (mask, phis) = (self.plan.mask(exit), self.logical[exit as usize].phis.len());
            let waiting = &mut self.state.entry(self.cfg.position(exit), phis).waiting;
            if *waiting == Waiting::Nobody {
                *waiting = if mask == Mask::Gathered { Waiting::Lanes(NO_LANES) } else { Waiting::Somebody };
            }
        }
        let mut state = std::mem::take(&mut self.state);
        for (width, operand) in self.carried(header, &mut state) {
            let def = self.out.values.fresh_operand(RegFile::Sgpr, width);
            self.out.add_phis(def, &[(preheader, std::mem::replace(operand, def))]);
        }
        self.state = state;
        self.marks[header as usize].header = Some(self.out.current());
    }

    fn carried_exits(&self, header: BlockId) -> SmallVec<[BlockId; 4]> {
        if self.plan.is_divergent_loop(header) {
            self.cfg.loop_exits(header).collect()
        } else {
            SmallVec::new()
        }
    }

    /// The operands of `state` that can differ from one iteration to the next, with their widths.
    pub(super) fn carried<'s>(
        &self,
        header: BlockId,
        state: &'s mut State,
    ) -> SmallVec<[(usize, &'s mut Operand); 4]> {
        let mask_width = self.target.mask_dwords().into();
        let mut exits: SmallVec<[u32; 4]> =
            self.carried_exits(header).iter().map(|&exit| self.cfg.position(exit)).collect();
        exits.sort_unstable();
        let mut carried = SmallVec::new();
        for Destination { position, waiting, phis } in &mut state.destinations {
            if exits.binary_search(position).is_ok() {
                if let Waiting::Lanes(mask) = waiting {
                    carried.push((mask_width, mask));
                }
                carried.extend(
                    phis.iter_mut().enumerate().map(|(index, phi)| (self.phi_width(*position, index), phi)),
                );
            }
        }
        carried.extend(
            state.live.as_mut().filter(|_| self.plan.loop_kills(header)).map(|live| (mask_width, live)),
        );
        carried
    }

    /// Sets `exec` to all the lanes of `block`, and returns whether there may be none.
    fn wake(&mut self, block: BlockId, waiting: Waiting, arrivals: &[Arrival]) -> bool {
        match (waiting, self.plan.mask(block)) {
            (Waiting::Lanes(mask), _)
                if arrivals.iter().any(|arrival| matches!(arrival.exec, Exec::Arriving { .. })) =>
            {
                let stale = arrivals.iter().filter(|arrival| arrival.exec == Exec::Stale);
                stale.for_each(|arrival| self.out.clear_exec_at_end(arrival.edge.0));
                self.out.update_exec(OR, mask);
            }
            (Waiting::Lanes(mask), _) => self.out.set_exec(mask),
            (Waiting::Somebody, Mask::Rejoined(origin)) => {
                let saved = self.saved_exec(origin);
                self.out.set_exec(saved);
                return self.marks[origin as usize].may_end_empty;
            }
            (Waiting::Somebody, Mask::Side(branch)) => {
                let op = if self.cfg.succs(branch)[0] == block { AND } else { AND_NOT };
                let srcs =
                    [self.saved_exec(branch), self.marks[branch as usize].condition.unwrap_or(NO_LANES)];
                self.out.mask_into(op, self.out.exec, &srcs);
            }
            _ => {}
        }
        arrivals.iter().any(|arrival| arrival.exec != Exec::Arriving { may_be_empty: false })
    }
}
