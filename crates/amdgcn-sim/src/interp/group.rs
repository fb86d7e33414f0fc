//! Barriers, and runs of all waves of a workgroup: each in turn runs to the next barrier.
//!
//! A barrier is defined only if every lane of every wave comes to it. So between turns all waves are at one place
//! with all their lanes, and differ in nothing but their inputs and values.

use amdgcn_ir::{Fence, Function, Scope, WaveOp};

use super::interpreter::Interpreter;
use super::order::Cursor;
use super::outcome::Undefined;
use super::values::Values;
use crate::inputs::Inputs;

impl<'a> Interpreter<'a> {
    /// Each wave has the `budget` to itself.
    pub(super) fn run_group(&mut self, budget: u64) {
        let mut waves: Vec<_> =
            self.inputs.waves().into_iter().map(|it| (it, Values::new(self.function), budget)).collect();
        let mut from = None;
        loop {
            let mut pauses = Vec::new();
            for (index, (inputs, values, left)) in waves.iter_mut().enumerate() {
                std::mem::swap(self.values, values);
                self.enter_wave(index, *inputs, from);
                let limit = self.outcome.work + *left;
                pauses.push(self.run(from, limit));
                *left = limit.saturating_sub(self.outcome.work);
                std::mem::swap(self.values, values);
                if self.outcome.undefined.is_some() {
                    return;
                }
            }
            from = pauses[0];
            if pauses.iter().any(|&pause| pause != from) {
                return self.outcome.undefined = Some((Undefined::Barrier, None));
            } else if from.is_none() {
                return self.world.memory.enter_wave(0);
            }
            self.races.iter_mut().for_each(|races| races.gather(self.outcome.steps));
        }
    }

    fn enter_wave(&mut self, index: usize, inputs: Inputs<'a>, from: Option<Cursor>) {
        let lanes = inputs.exec();
        self.world.memory.enter_wave(index);
        self.inputs = inputs;
        self.launch = inputs.dispatch();
        (self.active, self.running, self.outcome.started, self.outcome.live) = (lanes, lanes, lanes, lanes);
        if from.is_none() {
            self.take_arguments();
            self.waiting[Function::ENTRY] = lanes;
        }
    }

    fn is_whole_wave(&self) -> bool {
        self.live() == self.outcome.started
    }

    pub(super) fn fence(&mut self, fence: Fence) {
        self.races.iter_mut().for_each(|races| races.barrier(self.outcome.steps));
        let releases = fence.ordering.releases() && fence.scope >= Scope::Workgroup && !fence.is_partial;
        if releases && self.is_whole_wave() {
            self.world.signals.barriers.note_release();
        }
    }

    /// A barrier, or either half of a split one.
    pub(super) fn barrier(&mut self, op: WaveOp) {
        let (signals, waits) =
            (!matches!(op, WaveOp::BarrierWait(_)), !matches!(op, WaveOp::BarrierSignal(_)));
        if signals {
            self.world.signals.barriers.note_arrival();
            self.has_signalled = true;
        }
        if !waits {
            return;
        }
        self.races.iter_mut().for_each(|races| races.barrier(self.outcome.steps));
        let is_defined = std::mem::take(&mut self.has_signalled) && self.is_whole_wave();
        self.world.signals.barriers.passed += u32::from(is_defined && self.plan.meets_other_waves);
        self.is_paused = self.inputs.is_whole_group();
        if self.is_paused && !is_defined {
            self.spoil(self.running, Undefined::Barrier, None);
        }
    }
}
