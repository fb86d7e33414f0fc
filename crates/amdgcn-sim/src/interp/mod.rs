//! The interpreter of the shader IR: the reference that machine code is held to.
//!
//! It runs a whole wave, and keeps track of what the IR leaves undefined (see [`Datum`]), so that it admits every
//! right translation and little else. Helper lanes run everything but writes.

mod alu;
mod ap_int;
mod atomic;
mod counters;
mod cross_lane;
mod datum;
mod division;
mod dot;
mod float;
mod graphics;
mod group;
mod image;
mod integer;
mod kernel;
mod memory;
mod objects;
mod order;
mod plan;
mod races;
mod signals;
mod tolerance;
pub mod trace;
mod transfer;
mod values;

use amdgcn_ir::{
    ApIntOp, BinaryOp, Block, EntityMap, Function, Inst, Op, SystemValue, Terminator, Type, Value, WaveOp,
};
use amdgcn_isa::Generation;
pub use datum::Datum;
pub use objects::{IMAGE, LdsLayout, LdsVariable};
pub use plan::{Plan, is_arithmetic};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use self::alu::Alu;
use self::ap_int::ApInt;
use self::order::{Cursor, Visit};
use self::plan::Reach;
use self::races::Races;
use self::trace::Trace;
use self::values::Values;
use crate::inputs::dispatch::Dispatch;
use crate::inputs::{Input, Inputs};
use crate::math::{MAX_LANES, lanes, low_bits, whole_quads};
use crate::world::{Address, PRIVATE_APERTURE, SCRATCH_BASE, SCRATCH_DESCRIPTOR, SHARED_APERTURE, World};

/// What an instruction costs besides its lanes, in lanes.
const STEP_COST: u64 = 4;
/// What one lane's access to memory costs.
const ACCESS_COST: u64 = 12;

/// What the IR does not define, so that a lane which does it can be held to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undefined {
    #[error("branches on a value that the IR leaves undefined")]
    Branch,
    #[error("writes to an address that is undefined, misaligned or outside its variable")]
    Write,
    #[error("reaches `unreachable`")]
    Unreachable,
    #[error("does not end within the step budget")]
    Endless,
    #[error("traps or halts the wave")]
    Halt,
    #[error("has a barrier that not all work-items reach")]
    Barrier,
}

/// How a run of the reference ended. Its effects are in the world.
pub struct Outcome {
    /// The lanes that started, and those of them that were neither killed nor demoted.
    pub started: u64,
    pub live: u64,
    /// The lanes that returned, and for each returned value what it is in each lane.
    pub returned: u64,
    pub results: Vec<[Datum; MAX_LANES]>,
    /// The lanes that did something undefined, and the first such thing.
    pub spoiled: u64,
    pub undefined: Option<(Undefined, Option<Inst>)>,
    /// Whether a live lane took a derivative of an undefined value, or any lane may read from an undefined address.
    pub undef_derivatives: bool,
    pub undef_addresses: bool,
    /// The live lanes that ran each block.
    pub blocks_run: EntityMap<Block, u64>,
    pub steps: u64,
    /// The steps, each weighed by what it cost.
    pub work: u64,
}

/// The buffers that the runs of one function share.
pub struct Workspace {
    values: Values,
    /// What lane 0 did in the last run that was steered.
    pub trace: Trace,
}

impl Workspace {
    pub fn new(function: &Function) -> Self {
        Self { values: Values::new(function), trace: Trace::new(function) }
    }
}

struct Interpreter<'a> {
    plan: &'a Plan<'a>,
    function: &'a Function,
    inputs: Inputs<'a>,
    world: &'a mut World,
    values: &'a mut Values,
    trace: Option<&'a mut Trace>,
    races: Option<Races<'a>>,
    /// Of a kernel or a built compute shader.
    launch: Option<Dispatch>,
    lane_count: usize,
    /// The lanes that wait to run each block.
    waiting: EntityMap<Block, u64>,
    /// How often each block has run to its end.
    occurrences: EntityMap<Block, u32>,
    /// The lanes in this block, and all that have not ended. Both take in helpers.
    active: u64,
    running: u64,
    /// Lanes that have ended, but that a compiler may turn on again to complete a quad.
    terminated: u64,
    /// The helpers that did something undefined. In the machine code they run on, down any path.
    ub_helpers: u64,
    /// Whether the wave has signalled a barrier and not yet waited there, and whether it now waits for others.
    has_signalled: bool,
    is_paused: bool,
    /// Room for one value in all lanes.
    scratch: Vec<Datum>,
    /// Room for what the phis of a block read.
    incoming: Vec<Datum>,
    outcome: Outcome,
}

/// Runs the function once, within a `budget` of [`Outcome::work`]. `racy` gains the memory whose contents turned out to be undefined; a run that adds
/// to it has taken too much for granted, and must be repeated.
pub fn run<'a>(
    plan: &'a Plan<'a>,
    inputs: Inputs<'a>,
    exec: u64,
    budget: u64,
    world: &'a mut World,
    workspace: &'a mut Workspace,
    racy: &'a mut FxHashSet<Address>,
) -> Outcome {
    let function = plan.function;
    let started = plan.initial_exec.map_or(exec, |inst| initial_exec(plan, inputs, inst));
    let helpers = if plan.uses_quads { whole_quads(started) & !started } else { 0 };
    let running = if plan.is_pixel_shader() { started | helpers } else { started };
    let result_count = function.returns.iter().map(|part| part.lanes as usize).sum();
    plan.objects.preload(&mut world.memory);
    world.signals.is_timed = plan.is_timed;
    let launch = inputs.dispatch();
    if let (Some(kernel), Some(dispatch)) = (&function.attributes.kernel, &launch) {
        kernel::lay_out_arguments(function, kernel, dispatch, inputs, &mut world.memory);
    }
    let mut interpreter = Interpreter {
        launch,
        plan,
        function,
        inputs,
        world,
        values: &mut workspace.values,
        trace: inputs.is_steered().then_some(&mut workspace.trace),
        races: plan.may_race.then(|| Races::new(racy)),
        lane_count: plan.target.wave_size().lanes() as usize,
        waiting: EntityMap::filled(function.block_count(), 0),
        occurrences: EntityMap::filled(function.block_count(), 0),
        active: running,
        running,
        terminated: helpers & !running,
        ub_helpers: 0,
        has_signalled: false,
        is_paused: false,
        scratch: vec![Datum::ZERO; MAX_LANES],
        incoming: Vec::new(),
        outcome: Outcome {
            started,
            live: started,
            returned: 0,
            results: vec![[Datum::ZERO; MAX_LANES]; result_count],
            spoiled: 0,
            undefined: None,
            undef_derivatives: false,
            undef_addresses: false,
            blocks_run: EntityMap::filled(function.block_count(), 0),
            work: 0,
            steps: 0,
        },
    };
    if inputs.is_whole_group() {
        interpreter.run_group(budget);
    } else {
        interpreter.take_arguments();
        interpreter.steer();
        interpreter.waiting[Function::ENTRY] = running;
        interpreter.run(None, budget);
    }
    interpreter.outcome
}

fn initial_exec(plan: &Plan, inputs: Inputs, inst: Inst) -> u64 {
    let operand = plan.function.operands(inst)[0];
    let bits = plan.function.as_const(operand).unwrap_or_else(|| inputs.argument(operand, 0));
    let mask = match plan.function.op(inst) {
        Op::Wave(WaveOp::InitExecFromInput { shift }) => low_bits(((bits >> shift) as u32 & 0x7f).min(64)),
        _ => bits,
    };
    mask & low_bits(plan.target.wave_size().lanes())
}

impl Interpreter<'_> {
    fn take_arguments(&mut self) {
        let quads = whole_quads(self.running);
        self.values.reset(if self.plan.uses_whole_wave { low_bits(self.lane_count as u32) } else { quads });
        for param in self.function.params.iter().filter(|param| param.used) {
            for &value in &param.values {
                let (inputs, running) = (self.inputs, self.running);
                let is_promoted = self.function.ty(value) == Type::F16 && !self.plan.target.has_16bit_insts();
                let argument = |lane| Datum::exact(inputs.argument(value, lane)).converted_if(is_promoted);
                if param.inreg {
                    self.values.set_all(value, argument(0));
                } else {
                    let row = self.values.row(value);
                    lanes(running).for_each(|lane| row[lane] = argument(lane));
                }
            }
        }
    }

    /// Gives the attributes of a steered run their values, and starts its trace.
    fn steer(&mut self) {
        let Some(trace) = &mut self.trace else { return };
        trace.start(self.function, self.values);
        for (attribute, input) in self.inputs.attributes() {
            let p0 = self.inputs.draw(input, 0, 0) as u32;
            self.world.choose_attribute(attribute.index.into(), attribute.channel.into(), p0);
            trace.attribute(attribute, input, p0);
        }
    }

    /// The trace, if there is one and it follows this lane.
    fn trace_of(&mut self, lane: usize) -> Option<&mut Trace> {
        self.trace.as_deref_mut().filter(|_| lane == 0)
    }

    /// The input that a result of the running instruction is.
    fn input(&self, value: Value) -> Input {
        let block = self.function.def_inst(value).map(|inst| self.function.block_of(inst));
        Input { value, occurrence: block.map_or(0, |block| self.occurrences[block]) }
    }

    /// Runs the wave from its start or from a barrier. Gives the barrier at which it waits, unless it has ended.
    fn run(&mut self, from: Option<Cursor>, budget: u64) -> Option<Cursor> {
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
            self.world.memory.origin = inst.index() as u32;
            let is_traced = self.active & 1 == 1;
            self.execute(inst);
            if self.plan.has_promises[inst] {
                self.hold_to_promises(inst);
            }
            if let Some(trace) = self.trace.as_mut().filter(|_| is_traced) {
                trace.inst(self.function, inst, self.occurrences[block], self.values);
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

    /// The active lanes in which a condition holds. Those in which it is undefined are given up.
    fn decide(&mut self, condition: Value) -> u64 {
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

    /// Sends lanes along an edge. The phis all read before any writes.
    fn follow(&mut self, from: Block, to: Block, mask: u64) {
        let (function, phis) = (self.function, self.function.phis(to));
        self.waiting[to] |= mask;
        if mask == 0 || phis.is_empty() {
            return;
        }
        let edge = function.pred_index(to, from).unwrap_or(0);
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
        if let Some(trace) = self.trace.as_mut().filter(|_| mask & 1 == 1) {
            trace.phis(function, to, edge);
        }
    }

    fn live(&self) -> u64 {
        self.active & self.outcome.live
    }

    /// Ends lanes in a way that lets a compiler keep or revive them as helpers.
    fn retire(&mut self, mask: u64) {
        self.active &= !mask;
        self.running &= !mask;
        self.terminated |= if self.plan.uses_quads { mask } else { 0 };
    }

    /// Gives up on lanes. That a helper does something undefined costs only its neighbours' derivatives.
    fn spoil(&mut self, mask: u64, why: Undefined, at: Option<Inst>) {
        if mask & self.outcome.live != 0 {
            self.outcome.undefined.get_or_insert((why, at));
        }
        self.outcome.spoiled |= mask & self.outcome.live;
        self.ub_helpers |= mask & !self.outcome.live;
        self.outcome.undef_addresses |= self.ub_helpers != 0;
        self.retire(mask);
    }

    /// A value as it leaves the function or goes to memory.
    fn output(&self, value: Value, lane: usize) -> Datum {
        let (datum, ty) = (self.values.get(value, lane), self.function.ty(value));
        match ty {
            _ if self.plan.is_placed[value] => Datum::any(ty),
            Type::F32 | Type::I32 => datum,
            _ => datum.as_bits(),
        }
    }

    /// The lanes in which an instruction computes.
    fn lanes_of(&self, inst: Inst) -> u64 {
        match self.plan.reach[inst] {
            Reach::Live | Reach::Helpers => self.active,
            Reach::Quads => whole_quads(self.active),
            Reach::Wave => low_bits(self.lane_count as u32),
        }
    }

    /// A value in a lane that need not be active.
    fn peek(&self, value: Value, lane: usize) -> Datum {
        let computed = self.function.def_inst(value).map(|inst| self.lanes_of(inst));
        let everywhere = if self.values.shared(value).is_some() { u64::MAX } else { self.active };
        match computed.unwrap_or(everywhere) >> lane & 1 {
            1 => self.values.get(value, lane),
            _ => Datum::any(self.function.ty(value)),
        }
    }

    /// Gives an instruction's only result a value in each of its lanes.
    fn define(&mut self, inst: Inst, compute: impl Fn(&Self, usize) -> Datum) {
        let (mask, mut data) = (self.lanes_of(inst), std::mem::take(&mut self.scratch));
        lanes(mask).for_each(|lane| data[lane] = compute(self, lane));
        self.values.set_lanes(self.function.result(inst), mask, &data);
        self.scratch = data;
    }

    /// Gives a result the same value in each lane of `mask`.
    fn broadcast(&mut self, result: Value, mask: u64, datum: Datum) {
        if self.running & !mask == 0 {
            self.values.set_all(result, datum);
        } else {
            self.values.set_some(result, mask, datum);
        }
    }

    fn define_uniform(&mut self, inst: Inst, datum: Datum) {
        self.broadcast(self.function.result(inst), self.lanes_of(inst), datum);
    }

    fn is_uniform(&self, values: &[Value]) -> bool {
        values.iter().all(|&value| self.values.shared(value).is_some())
    }

    fn execute(&mut self, inst: Inst) {
        if let Some(alu) = &self.plan.alus[inst] {
            self.note_undefined_trip_count(inst);
            let mode = self.function.attributes.float_mode;
            let is_dynamic = mode.denormals_f32.is_dynamic || mode.denormals_f16.is_dynamic;
            return match is_dynamic && self.world.flushes_dynamic_denormals() {
                true => self.arithmetic(inst, &alu.flushing_dynamic(mode)),
                false => self.arithmetic(inst, alu),
            };
        }
        match self.function.op(inst) {
            Op::ApInt { op, bits } => self.ap_int(inst, op, bits.into()),
            Op::GlobalAddress(id) => self.define_uniform(inst, Datum::exact(self.plan.objects.global(id))),
            Op::StackAddress(slot) => self.define_uniform(inst, Datum::exact(self.plan.objects.slot(slot))),
            Op::Image(desc) => self.image(inst, &desc),
            Op::Counter(op) => self.counter(inst, op),
            Op::QuadMsad => self.quad_msad(inst),
            Op::Lane(op) => self.cross_lane(inst, op),
            Op::Opaque(file) => self.opaque(inst, file),
            Op::System(value) => self.system_value(inst, value),
            Op::Wave(op) => self.wave_op(inst, op),
            Op::Fence(fence) => self.fence(fence),
            Op::DivScale { numerator } => self.div_scale(inst, numerator),
            Op::DivFmas => self.div_fmas(inst),
            Op::Interp(op) => self.interpolate(inst, op),
            Op::Export(export) => self.export(inst, export),
            _ => self.memory(inst),
        }
    }

    /// Code for these operations loops on their operands. It ends whatever they hold.
    fn note_undefined_trip_count(&mut self, inst: Inst) {
        let deciding = match (self.function.op(inst), self.function.operands(inst)) {
            (Op::Binary(BinaryOp::FRem), both) if self.function.ty(both[0]) == Type::F64 => both,
            (Op::Binary(BinaryOp::PowI), [_, exponent @ ..]) => exponent,
            _ => return,
        };
        let is_undef = |&value| lanes(self.active).any(|lane| self.values.get(value, lane).unknown != 0);
        self.outcome.undef_addresses |= deciding.iter().any(is_undef);
    }

    fn arithmetic(&mut self, inst: Inst, alu: &Alu) {
        let operands = self.function.operands(inst);
        let (a, b, c) = (operands[0], operands[operands.len() / 2], operands[operands.len() - 1]);
        if self.plan.reach[inst] > Reach::Helpers {
            self.define(inst, |this, lane| {
                alu.evaluate([this.peek(a, lane), this.peek(b, lane), this.peek(c, lane)])
            });
        } else if self.is_uniform(operands) {
            self.define_uniform(
                inst,
                alu.evaluate([self.values.get(a, 0), self.values.get(b, 0), self.values.get(c, 0)]),
            );
        } else {
            self.values.compute(self.function.result(inst), self.active, [a, b, c], |operands| {
                alu.evaluate(operands)
            });
        }
    }

    fn ap_int(&mut self, inst: Inst, op: ApIntOp, bits: u32) {
        let (operands, results) = (self.function.operands(inst), self.function.results(inst));
        let typical = if matches!(op, ApIntOp::FromFloat { .. }) { operands[0] } else { results.at(0) };
        let ap_int = ApInt { op, bits, ty: self.function.ty(typical) };
        // The machine needs a step for each pair of limbs.
        self.outcome.steps += u64::from(bits / 32).pow(2);
        let in_lane = |this: &Self, lane| {
            ap_int.evaluate(&operands.iter().map(|&operand| this.peek(operand, lane)).collect::<Vec<_>>())
        };
        let mask = self.lanes_of(inst);
        if self.is_uniform(operands) {
            let data = in_lane(self, self.active.trailing_zeros() as usize);
            return results.zip(data).for_each(|(result, datum)| self.broadcast(result, mask, datum));
        }
        for lane in lanes(mask) {
            results
                .zip(in_lane(self, lane))
                .for_each(|(result, datum)| self.values.row(result)[lane] = datum);
        }
    }

    /// Helper lanes alone oblige the machine code to nothing.
    fn note_signal(&mut self, inst: Inst) {
        if self.live() != 0 {
            let m0 = self.function.operands(inst).first().and_then(|&m0| self.first(inst, m0).known());
            let (op, generation) = (self.function.op(inst), self.plan.target.generation());
            signals::note(&mut self.world.signals, op, m0.map(|m0| m0 as u32), generation);
        }
    }

    /// A result that breaks what the source promises of it is poison.
    fn hold_to_promises(&mut self, inst: Inst) {
        for result in self.function.results(inst) {
            let breaks =
                |&lane: &usize| !self.inputs.keeps_promises(result, self.values.get(result, lane).bits);
            let broken = lanes(self.active).filter(breaks).fold(0, |mask, lane| mask | 1 << lane);
            if broken != 0 {
                self.broadcast(result, broken, Datum::any(self.function.ty(result)));
            }
        }
    }

    fn quad_msad(&mut self, inst: Inst) {
        let operands = self.function.operands(inst);
        for (index, result) in self.function.results(inst).enumerate() {
            for lane in lanes(self.lanes_of(inst)) {
                let [bytes, reference, sum] =
                    [0, 1, 2 + index].map(|operand| self.peek(operands[operand], lane));
                let window = bytes.map_bits(|bits| bits >> (8 * index) & 0xffff_ffff);
                self.values.row(result)[lane] =
                    integer::ternary(amdgcn_ir::TernaryOp::MsadU8, [window, reference, sum]);
            }
        }
    }

    fn system_value(&mut self, inst: Inst, value: SystemValue) {
        self.note_signal(inst);
        let kernel = self.function.attributes.kernel.as_deref();
        if let Some(dispatch) = self.launch
            && let Some(first) = kernel::system_value(kernel, &dispatch, value, 0)
        {
            if let Some(trace) = &mut self.trace {
                trace.note_system_value(self.inputs.of_system_value(value));
            }
            let own =
                |lane| Datum::exact(kernel::system_value(kernel, &dispatch, value, lane).unwrap_or(first));
            return match value {
                SystemValue::WorkitemId(_) => self.define(inst, |_, lane| own(lane)),
                _ => self.define_uniform(inst, Datum::exact(first)),
            };
        }
        let datum = match value {
            SystemValue::Live | SystemValue::InitiallyLive => {
                let Outcome { live, started, .. } = self.outcome;
                // LLVM lets `ps.live` drift past a demotion.
                let undef = if value == SystemValue::Live { 0 } else { started & !live };
                return self.define(inst, |_, lane| Datum {
                    bits: live >> lane & 1,
                    unknown: undef >> lane & 1,
                    ulps: 0,
                });
            }
            SystemValue::WorkgroupId(axis) if self.plan.target.generation() >= Generation::Gfx12 => {
                self.world.workgroup_id(axis).into()
            }
            SystemValue::ImplicitBuffer => {
                let bytes = SCRATCH_DESCRIPTOR.map(u32::to_le_bytes);
                self.world.memory.preload(Address::global(SCRATCH_BASE), bytes.as_flattened());
                Datum::exact(SCRATCH_BASE)
            }
            SystemValue::WaveId => self.world.wave_id().into(),
            SystemValue::WaveSize => Datum::exact(self.lane_count as u64),
            SystemValue::LdsAperture => SHARED_APERTURE.into(),
            SystemValue::PrivateAperture => PRIVATE_APERTURE.into(),
            _ => Datum::any(value.ty()),
        };
        self.define_uniform(inst, datum);
    }

    fn wave_op(&mut self, inst: Inst, op: WaveOp) {
        self.note_signal(inst);
        match op {
            WaveOp::Kill | WaveOp::Demote => {
                let holds = self.decide(self.function.operands(inst)[0]);
                let ended = self.active & !holds;
                self.outcome.live &= !ended;
                let stays = op == WaveOp::Demote && self.plan.uses_quads;
                self.retire(if stays { 0 } else { ended } | self.running & !whole_quads(self.outcome.live));
            }
            WaveOp::End => self.running &= !std::mem::take(&mut self.active),
            WaveOp::SendMessageHalt(_) | WaveOp::Trap => self.spoil(self.active, Undefined::Halt, Some(inst)),
            WaveOp::Barrier | WaveOp::BarrierSignal(_) | WaveOp::BarrierWait(_) => self.barrier(op),
            WaveOp::SchedulingBarrier => {
                self.races.iter_mut().for_each(|races| races.barrier(self.outcome.steps));
            }
            _ => {}
        }
    }
}
