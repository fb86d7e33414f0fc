//! Takes the lanes through the blocks.

use amdgcn_ir::{Block, Inst, Terminator, Value};
use smallvec::SmallVec;

use super::datum::Datum;
use super::detour::end_of_detour;
use super::interpreter::{Interpreter, STEP_COST};
use super::order::{Cursor, Visit};
use super::outcome::Undefined;
use crate::math::lanes;

impl Interpreter<'_> {
    /// Runs the wave from its start or from a barrier. Gives the barrier at which it waits, unless it has ended.
    pub(super) fn run(&mut self, from: Option<Cursor>, budget: u64) -> Option<Cursor> {
        let visits = &self.plan.visits;
        let (mut position, mut resumed) = (from.map_or(0, |it| it.position), from.map(|it| it.inst));
        while self.running != 0 {
            if self.outcome.work > budget {
                // The lanes that wait behind the loop are not to blame.
                self.spoil(self.active, Undefined::Endless, None);
                self.outcome.undefined.get_or_insert((Undefined::Endless, None));
                return None;
            }
            match visits[position] {
                Visit::Block(block) if resumed.is_some() || self.waiting[block] != 0 => {
                    if resumed.is_none() {
                        self.begin_block(block);
                    }
                    if let Some(inst) = self.run_insts(block, resumed.take().unwrap_or(0)) {
                        return Some(Cursor { position, inst });
                    }
                }
                Visit::Repeat(start) if matches!(visits[start], Visit::Block(header) if self.waiting[header] != 0) =>
                {
                    position = start;
                    continue;
                }
                _ => {}
            }
            position = (position + 1) % visits.len();
        }
        None
    }

    fn begin_block(&mut self, block: Block) {
        self.active = std::mem::take(&mut self.waiting[block]) & self.running;
        self.outcome.blocks_run[block] |= self.live();
        let cost = STEP_COST + u64::from(self.active.count_ones());
        self.outcome.work +=
            cost * (1 + self.function.phis(block).len() + self.function.insts(block).len()) as u64;
        self.outcome.steps += 1;
        self.races.iter_mut().for_each(|races| races.meet(self.outcome.steps, self.active));
    }

    /// Runs the rest of a block. If the wave pauses in it, gives the index of the next instruction.
    fn run_insts(&mut self, block: Block, first: usize) -> Option<usize> {
        for (index, &inst) in self.function.insts(block).iter().enumerate().skip(first) {
            if self.active == 0 {
                return None;
            }
            self.outcome.steps += 1;
            let (is_traced, pure) = (self.active & 1 == 1, &self.plan.pure[inst]);
            match pure {
                Some(pure) => self.compute(inst, pure),
                None => self.execute(inst),
            }
            if self.plan.has_promises[inst] {
                self.hold_to_promises(inst);
            }
            match (self.trace.as_mut().filter(|_| is_traced), pure) {
                (Some(trace), Some(pure)) => trace.pure(inst, pure, self.values),
                (Some(trace), None) => trace.inst(self.function, inst, self.occurrences[block], self.values),
                (None, _) => {}
            }
            if std::mem::take(&mut self.is_paused) {
                return Some(index + 1);
            }
        }
        self.end_block(block);
        None
    }

    fn end_block(&mut self, block: Block) {
        self.occurrences[block] += 1;
        if let Some(trace) = self.trace.as_mut().filter(|_| self.active & 1 == 1) {
            trace.terminator(self.function, block);
        }
        match *self.function.terminator(block) {
            Terminator::Jump(target) => self.follow(block, target, self.active),
            Terminator::Branch { condition, targets } => {
                if self.inputs.skips_detours() {
                    self.skip_detour(block, condition);
                }
                let holds = self.decide(condition);
                self.follow(block, targets[0], holds);
                self.follow(block, targets[1], self.active & !holds);
            }
            Terminator::Return(ref values) => {
                for (index, &value) in values.iter().enumerate() {
                    for lane in lanes(self.active) {
                        self.outcome.results[index][lane] = self.output(value, lane);
                    }
                    for lane in lanes(self.ub_helpers) {
                        self.outcome.results[index][lane] = match self.values.shared(value) {
                            Some(_) => self.output(value, lane),
                            None => Datum::any(self.function.ty(value)),
                        };
                    }
                }
                self.outcome.returned |= self.active | self.ub_helpers;
                self.running &= !self.active;
            }
            Terminator::Unreachable => self.spoil(self.active, Undefined::Unreachable, None),
        }
    }

    /// Sends the lanes in which the condition is undefined straight to where its sides meet, with undefined phis.
    fn skip_detour(&mut self, fork: Block, condition: Value) {
        let (function, (_, undecided)) = (self.function, self.mask_of(condition, self.active));
        if undecided != 0
            && let Some(join) = end_of_detour(function, &self.plan.visits, fork)
        {
            for result in function.phis(join).iter().map(|&phi| function.result(phi)) {
                self.broadcast(result, undecided, Datum::any(function.ty(result)));
                self.trace.iter_mut().filter(|_| undecided & 1 == 1).for_each(|trace| trace.forget(result));
            }
            self.outcome.undef_addresses = true;
            self.waiting[join] |= undecided;
            self.active &= !undecided;
        }
    }

    /// The active lanes in which a condition holds. Those in which it is undefined are given up.
    pub(super) fn decide(&mut self, condition: Value) -> u64 {
        let (holds, undef) = self.mask_of(condition, self.active);
        self.spoil(undef, Undefined::Branch, self.function.def_inst(condition));
        holds & self.active
    }

    /// Among some lanes, those in which a condition surely holds, and those in which it is undefined.
    fn mask_of(&self, condition: Value, among: u64) -> (u64, u64) {
        lanes(among).fold((0, 0), |(holds, undef), lane| {
            let Datum { bits, unknown, .. } = self.values.get(condition, lane);
            (holds | (bits & !unknown) << lane, undef | unknown << lane)
        })
    }

    /// Sends lanes along an edge.
    fn follow(&mut self, from: Block, to: Block, mask: u64) {
        let (function, phis) = (self.function, self.function.phis(to));
        self.waiting[to] |= mask;
        if mask == 0 || phis.is_empty() {
            return;
        }
        let edge = function.pred_index(to, from).unwrap_or(0);
        if self.is_alone() {
            self.take_phis_alone(phis, edge);
        } else {
            self.take_phis(phis, edge, mask);
        }
        if let Some(trace) = self.trace.as_mut().filter(|_| mask & 1 == 1) {
            trace.phis(function, to, edge);
        }
    }

    /// The phis all read before any writes.
    fn take_phis_alone(&mut self, phis: &[Inst], edge: usize) {
        let Self { function, values, incoming, .. } = self;
        incoming.extend(phis.iter().map(|&phi| values.at(function.operands(phi)[edge], 0)));
        for (&phi, datum) in phis.iter().zip(incoming.drain(..)) {
            values.set_all(function.result(phi), datum);
        }
    }

    /// The same for the lanes of `mask`, among others.
    fn take_phis(&mut self, phis: &[Inst], edge: usize, mask: u64) {
        let function = self.function;
        let source = |phi| function.operands(phi)[edge];
        let mut incoming = std::mem::take(&mut self.incoming);
        let mut are_shared = SmallVec::<[bool; 128]>::new();
        for &phi in phis {
            let shared = self.values.shared(source(phi));
            match shared {
                Some(datum) => incoming.push(datum),
                None => incoming.extend(lanes(mask).map(|lane| self.values.get(source(phi), lane))),
            }
            are_shared.push(shared.is_some());
        }
        let mut data = incoming.drain(..);
        for (&phi, is_shared) in phis.iter().zip(are_shared) {
            if is_shared {
                data.next().into_iter().for_each(|datum| self.broadcast(function.result(phi), mask, datum));
            } else {
                let row = self.values.row(function.result(phi));
                lanes(mask).zip(&mut data).for_each(|(lane, datum)| row[lane] = datum);
            }
        }
        drop(data);
        self.incoming = incoming;
    }
}
