//! The state of one run, and the ways to read and define values in its lanes.

use amdgcn_ir::{Block, EntityMap, Function, Inst, Type, Value};

use super::datum::Datum;
use super::outcome::{Outcome, Undefined};
use super::plan::{Plan, Reach};
use super::races::Races;
use super::trace::Trace;
use super::values::Values;
use super::withheld::Withheld;
use crate::inputs::dispatch::Dispatch;
use crate::inputs::{Input, Inputs};
use crate::math::{lanes, low_bits, whole_quads};
use crate::world::World;

/// What an instruction costs besides its lanes, in lanes.
pub const STEP_COST: u64 = 4;
/// What one lane's access to memory costs.
pub const ACCESS_COST: u64 = 12;

/// The buffers that the runs of one function share.
pub struct Workspace {
    pub(super) values: Values,
    /// What lane 0 did in the last run that was steered.
    pub trace: Trace,
}

impl Workspace {
    pub fn new(function: &Function) -> Self {
        Self { values: Values::new(function), trace: Trace::new(function) }
    }
}

pub struct Interpreter<'a> {
    pub(super) plan: &'a Plan<'a>,
    pub(super) function: &'a Function,
    pub(super) inputs: Inputs<'a>,
    pub(super) world: &'a mut World,
    pub(super) values: &'a mut Values,
    pub(super) trace: Option<&'a mut Trace>,
    pub(super) races: Option<Races<'a>>,
    pub(super) withheld: Withheld,
    /// Of a kernel or a built compute shader.
    pub(super) launch: Option<Dispatch>,
    pub(super) lane_count: usize,
    /// Whether the function leaves its denormals to the launch, and this one flushes them.
    pub(super) flushes_dynamic: bool,
    /// The lanes that wait to run each block.
    pub(super) waiting: EntityMap<Block, u64>,
    /// How often each block has run to its end.
    pub(super) occurrences: EntityMap<Block, u32>,
    /// The lanes in this block, and all that have not ended. Both take in helpers.
    pub(super) active: u64,
    pub(super) running: u64,
    /// Lanes that have ended, but that a compiler may turn on again to complete a quad.
    pub(super) terminated: u64,
    /// The helpers that did something undefined. In the machine code they run on, down any path.
    pub(super) ub_helpers: u64,
    /// Whether the wave has signalled a barrier and not yet waited there, and whether it now waits for others.
    pub(super) has_signalled: bool,
    pub(super) is_paused: bool,
    /// Room for one value in all lanes.
    pub(super) scratch: Vec<Datum>,
    /// Room for what the phis of a block read.
    pub(super) incoming: Vec<Datum>,
    pub(super) outcome: Outcome,
}

impl Interpreter<'_> {
    /// The trace, if there is one and it follows this lane.
    pub(super) fn trace_of(&mut self, lane: usize) -> Option<&mut Trace> {
        self.trace.as_deref_mut().filter(|_| lane == 0)
    }

    /// The input that a result of the running instruction is.
    pub(super) fn input(&self, value: Value) -> Input {
        let block = self.function.def_inst(value).map(|inst| self.function.block_of(inst));
        Input { value, occurrence: block.map_or(0, |block| self.occurrences[block]) }
    }

    pub(super) fn live(&self) -> u64 {
        self.active & self.outcome.live
    }

    /// Ends lanes in a way that lets a compiler keep or revive them as helpers.
    pub(super) fn retire(&mut self, mask: u64) {
        self.active &= !mask;
        self.running &= !mask;
        self.terminated |= if self.plan.uses_quads { mask } else { 0 };
    }

    /// Gives up on lanes. That a helper does something undefined costs only its neighbours' derivatives.
    pub(super) fn spoil(&mut self, mask: u64, why: Undefined, at: Option<Inst>) {
        if mask & self.outcome.live != 0 {
            self.outcome.undefined.get_or_insert((why, at));
        }
        self.outcome.spoiled |= mask & self.outcome.live;
        self.ub_helpers |= mask & !self.outcome.live;
        self.outcome.undef_addresses |= self.ub_helpers != 0;
        self.retire(mask);
    }

    /// A value as it leaves the function or goes to memory.
    pub(super) fn output(&self, value: Value, lane: usize) -> Datum {
        let (datum, ty) = (self.values.get(value, lane), self.function.ty(value));
        match ty {
            _ if self.plan.is_placed[value] => Datum::any(ty),
            Type::F32 | Type::I32 => datum,
            _ => datum.as_bits(),
        }
    }

    /// The lanes in which an instruction computes.
    pub(super) fn lanes_of(&self, inst: Inst) -> u64 {
        match self.plan.reach[inst] {
            Reach::Live | Reach::Helpers => self.active,
            Reach::Quads => whole_quads(self.active),
            Reach::Wave => low_bits(self.lane_count as u32),
        }
    }

    /// A value in a lane that need not be active.
    pub(super) fn peek(&self, value: Value, lane: usize) -> Datum {
        let computed = self.function.def_inst(value).map(|inst| self.lanes_of(inst));
        let everywhere = if self.values.shared(value).is_some() { u64::MAX } else { self.active };
        match computed.unwrap_or(everywhere) >> lane & 1 {
            1 => self.values.get(value, lane),
            _ => Datum::any(self.function.ty(value)),
        }
    }

    /// Gives an instruction's only result a value in each of its lanes.
    pub(super) fn define(&mut self, inst: Inst, compute: impl Fn(&Self, usize) -> Datum) {
        let (mask, mut data) = (self.lanes_of(inst), std::mem::take(&mut self.scratch));
        lanes(mask).for_each(|lane| data[lane] = compute(self, lane));
        self.values.set_lanes(self.function.result(inst), mask, &data);
        self.scratch = data;
    }

    /// Gives a result the same value in each lane of `mask`.
    #[inline(always)]
    pub(super) fn broadcast(&mut self, result: Value, mask: u64, datum: Datum) {
        if self.running & !mask == 0 {
            self.values.set_all(result, datum);
        } else {
            self.values.set_some(result, mask, datum);
        }
    }

    /// Gives a result a value in one of the active lanes.
    pub(super) fn set(&mut self, result: Value, lane: usize, datum: Datum) {
        if self.is_alone() {
            self.values.set_all(result, datum);
        } else {
            self.values.row(result)[lane] = datum;
        }
    }

    pub(super) fn define_uniform(&mut self, inst: Inst, datum: Datum) {
        self.broadcast(self.function.result(inst), self.lanes_of(inst), datum);
    }

    /// Whether lane 0 is the only one that runs or could, so that its values are the wave's.
    pub(super) fn is_alone(&self) -> bool {
        self.running == 1 && self.terminated == 0
    }

    pub(super) fn is_uniform(&self, values: &[Value]) -> bool {
        values.iter().all(|&value| self.values.shared(value).is_some())
    }
}
