//! Ends lanes, and the wave with the last of them.

use amdgcn_isa::Opcode::SCbranchScc0;

use super::builder::{AND, AND_NOT, WQM};
use super::linearizer::Linearizer;
use super::state::{Arrival, Exec, State, Waiting};
use crate::mir::{Op, Operand};

impl Linearizer<'_> {
    /// `kill` or `demote`. They differ only while there are helper lanes.
    pub(super) fn end_lanes(&mut self, op: Op, survivors: Operand) {
        let Some(live) = self.state.live else {
            self.out.update_exec(AND, survivors);
            self.state.entry(self.plan.killed(), 0).waiting = Waiting::Somebody;
            return self.skip_if_empty();
        };
        let all_run = self.state.destinations.is_empty();
        let live = if all_run {
            self.out.mask(AND, &[live, survivors])
        } else {
            let ended = self.out.mask(AND_NOT, &[self.out.exec, survivors]);
            self.out.mask(AND_NOT, &[live, ended])
        };
        self.state.live = Some(live);
        let [edge, other] = self.out.branch(SCbranchScc0);
        self.arrivals[self.plan.killed() as usize].push(Arrival {
            edge,
            state: State::default(),
            exec: Exec::Stale,
        });
        self.out.follow(other);
        let running = if op == Op::Demote { self.out.mask(WQM, &[live]) } else { survivors };
        self.out.update_exec(AND, running);
        if !all_run {
            self.skip_if_empty();
        }
    }
}
