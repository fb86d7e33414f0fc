//! The end of a block: sends its lanes on, and the wave to whichever block comes first.

use amdgcn_isa::Opcode::*;
use smallvec::SmallVec;

use super::builder::{ALL_LANES, AND, AND_NOT, MOV, NO_LANES, OR};
use super::linearizer::Linearizer;
use super::plan::Mask;
use super::state::{Arrival, Edge, Exec, Waiting};
use crate::Error;
use crate::mir::{BlockId, Inst, Op, Operand, RegFile, Test, Value};

/// The running lanes where a mask is set, or where it is clear.
#[derive(Clone, Copy)]
struct Side {
    mask: Operand,
    is_set: bool,
}

impl Linearizer<'_> {
    pub(super) fn leave(&mut self, block: BlockId, terminator: Inst) -> Result<(), Error> {
        match (terminator.op, self.cfg.succs(block)) {
            (Op::Jump, &[to]) => self.jump(block, to),
            (Op::Branch(Test::DivergentMask), &[a, b]) => self.diverge(block, terminator.srcs[0], [a, b]),
            (Op::Branch(Test::Scalar(op)), &[a, b]) => {
                let unread = (!op.info().defs.is_empty()).then(|| self.out.fresh_mask());
                self.out.push(Inst::machine(op, unread.as_slice(), &terminator.srcs));
                self.branch_on_scc(block, [a, b]);
            }
            (Op::Branch(_), &[a, b]) => {
                self.out.mask(AND, &[terminator.srcs[0], self.out.exec]);
                self.branch_on_scc(block, [a, b]);
            }
            _ => return self.end(terminator),
        }
        Ok(())
    }

    /// Lanes wait beyond the exit only for an endless loop.
    fn end(&mut self, terminator: Inst) -> Result<(), Error> {
        if self.state.destinations.is_empty() {
            if terminator.op == Op::Return {
                self.drop_helpers();
            }
            self.out.push(terminator);
            return Ok(());
        }
        if terminator.op == Op::Return || self.plan.has_kills() {
            return Err(Error::new(
                "a shader that returns values or kills pixels cannot have an endless loop",
            ));
        }
        self.state.entry(self.plan.returned(), 0).waiting = Waiting::Somebody;
        let edge = self.out.jump();
        self.run_next(edge, Exec::Stale);
        Ok(())
    }

    /// Leads `edge` to the first block at which lanes wait.
    pub(super) fn run_next(&mut self, edge: Edge, exec: Exec) {
        let position = self.state.first_position().unwrap_or(self.plan.returned());
        self.arrivals[position as usize].push(Arrival { edge, state: self.state.clone(), exec });
    }

    fn comes_first(&self, block: BlockId) -> bool {
        self.state.first_position().is_none_or(|first| self.cfg.position(block) <= first)
    }

    fn jump(&mut self, from: BlockId, to: BlockId) {
        if self.cfg.is_back_edge(from, to) {
            return self.repeat(from, to);
        }
        self.feed_phis(from, to);
        let exec = if self.comes_first(to) {
            Exec::Arriving { may_be_empty: self.may_be_empty }
        } else {
            self.wait(to, None);
            Exec::Stale
        };
        let edge = self.out.jump();
        self.run_next(edge, exec);
    }

    fn branch_on_scc(&mut self, from: BlockId, targets: [BlockId; 2]) {
        let before = self.state.clone();
        for (edge, to) in self.out.branch(SCbranchScc1).into_iter().zip(targets) {
            self.state = before.clone();
            if self.cfg.is_back_edge(from, to) {
                self.close_loop(edge, from, to);
            } else if self.state.first_position().is_none_or(|first| self.cfg.position(to) < first) {
                self.feed_phis(from, to);
                self.run_next(edge, Exec::Arriving { may_be_empty: false });
            } else {
                self.out.follow(edge);
                self.jump(from, to);
            }
        }
    }

    fn diverge(&mut self, from: BlockId, mask: Operand, targets: [BlockId; 2]) {
        self.marks[from as usize].condition = Some(mask);
        let mut sides =
            [(targets[0], Side { mask, is_set: true }), (targets[1], Side { mask, is_set: false })];
        sides.sort_by_key(|&(to, _)| self.cfg.position(to));
        let [(near, near_side), (far, far_side)] = sides;
        self.feed_phis(from, far);
        self.wait(far, Some(far_side));
        self.may_be_empty = true;
        if self.cfg.is_back_edge(from, near) {
            self.out.update_exec(if near_side.is_set { AND } else { AND_NOT }, mask);
            return self.repeat(from, near);
        }
        self.feed_phis(from, near);
        let exec = if self.comes_first(near) {
            self.narrow(from, near_side);
            Exec::Arriving { may_be_empty: true }
        } else {
            self.wait(near, Some(near_side));
            Exec::Stale
        };
        let edge = self.out.jump();
        self.run_next(edge, exec);
    }

    /// Leaves only one side running, and saves `exec` where that costs nothing.
    fn narrow(&mut self, from: BlockId, side: Side) {
        let op = if side.is_set {
            [SAndSaveexecB32, SAndSaveexecB64]
        } else {
            [SAndn1SaveexecB32, SAndn1SaveexecB64]
        };
        if self.target.has(self.target.mask_op(op[0], op[1])) {
            let saved = self.saved_exec(from);
            self.out.mask_into(op, saved, &[side.mask]);
            self.marks[from as usize].has_saved = true;
        } else {
            self.out.update_exec(AND_NOT, side.mask);
        }
    }

    /// Makes the running lanes, or one side of them, wait at `to`.
    fn wait(&mut self, to: BlockId, side: Option<Side>) {
        let (position, exec) = (self.cfg.position(to), self.out.exec);
        let waiting = if self.plan.mask(to) == Mask::Gathered {
            let lanes =
                side.map(|side| self.out.mask(if side.is_set { AND } else { AND_NOT }, &[exec, side.mask]));
            Waiting::Lanes(match self.state.get(position).map(|destination| destination.waiting) {
                Some(Waiting::Lanes(earlier)) => self.out.mask(OR, &[earlier, lanes.unwrap_or(exec)]),
                _ => lanes.unwrap_or_else(|| self.out.mask(MOV, &[exec])),
            })
        } else {
            Waiting::Somebody
        };
        self.state.entry(position, self.logical[to as usize].phis.len()).waiting = waiting;
    }

    /// Gives the phis of `to` their operands. A lane mask keeps the bits of the lanes that came earlier, and an
    /// undefined operand leaves what they brought.
    fn feed_phis(&mut self, from: BlockId, to: BlockId) {
        let phis = &self.logical[to as usize].phis;
        let destination = self.state.entry(self.cfg.position(to), phis.len());
        for (phi, received) in phis.iter().zip(&mut destination.phis) {
            let (new, exec) = (phi.from(from).unwrap_or(Operand::OFF), self.out.exec);
            *received = match (*received, new) {
                (old, _) if new == Value::undef(RegFile::Sgpr).into() => old,
                (old, _) if !phi.is_lane_mask || old == Operand::OFF || old == new => new,
                (old, ALL_LANES) => self.out.mask(OR, &[old, exec]),
                (old, NO_LANES) => self.out.mask(AND_NOT, &[old, exec]),
                (NO_LANES, _) => self.out.mask(AND, &[new, exec]),
                (ALL_LANES, _) => self.out.mask([SOrn2B32, SOrn2B64], &[new, exec]),
                (old, _) => {
                    let parts = [self.out.mask(AND_NOT, &[old, exec]), self.out.mask(AND, &[new, exec])];
                    self.out.mask(OR, &parts)
                }
            };
        }
    }

    /// Goes round the loop again, if any lane is left to.
    fn repeat(&mut self, latch: BlockId, header: BlockId) {
        if self.may_be_empty {
            let [again, done] = self.out.branch(SCbranchExecnz);
            self.close_loop(again, latch, header);
            self.run_next(done, Exec::Empty);
        } else {
            let again = self.out.jump();
            self.close_loop(again, latch, header);
        }
    }

    fn close_loop(&mut self, edge: Edge, latch: BlockId, header: BlockId) {
        let Some(start) = self.marks[header as usize].header else { return };
        let own = self.logical[header as usize]
            .phis
            .iter()
            .map(|phi| (phi.def.width(), phi.from(latch).unwrap_or(Operand::OFF)));
        let mut operands: SmallVec<[(usize, Operand); 8]> = own.collect();
        let mut state = self.state.clone();
        operands
            .extend(self.carried(header, &mut state).into_iter().map(|(width, operand)| (width, *operand)));
        self.out.close_phis(start, edge.0, &operands);
        self.out.connect(edge, start);
    }
}
