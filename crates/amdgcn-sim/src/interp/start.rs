//! Sets a run up: its lanes, its arguments and its trace.

use amdgcn_ir::{EntityMap, Function, Inst, Op, Type, WaveOp};
use rustc_hash::FxHashSet;

use super::datum::Datum;
use super::interpreter::{Interpreter, Workspace};
use super::kernel;
use super::outcome::Outcome;
use super::plan::Plan;
use super::races::Races;
use super::withheld::Withheld;
use crate::inputs::Inputs;
use crate::math::{MAX_LANES, lanes, low_bits, whole_quads};
use crate::world::{Address, World};

/// Runs the function once, each wave within a `budget` of [`Outcome::work`]. `racy` gains the memory whose contents
/// turned out to be undefined; a run that adds to it has taken too much for granted, and must be repeated.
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
    let helpers =
        if plan.uses_quads && !inputs.has_copies_for_helpers() { whole_quads(started) & !started } else { 0 };
    let running = if plan.is_pixel_shader() { started | helpers } else { started };
    let result_count = function.returns.iter().map(|part| part.lanes as usize).sum();
    plan.objects.preload(&mut world.memory);
    world.signals.is_timed = plan.is_timed;
    let launch = inputs.dispatch();
    if let (Some(kernel), Some(dispatch)) = (&function.attributes.kernel, &launch) {
        kernel::lay_out_arguments(function, kernel, dispatch, inputs, &mut world.memory);
    }
    let mode = function.attributes.float_mode;
    let is_dynamic = mode.denormals_f32.is_dynamic || mode.denormals_f16.is_dynamic;
    let mut interpreter = Interpreter {
        flushes_dynamic: is_dynamic && world.flushes_dynamic_denormals(),
        launch,
        plan,
        function,
        inputs,
        world,
        values: &mut workspace.values,
        trace: inputs.is_steered().then_some(&mut workspace.trace),
        races: plan.may_race.then(|| Races::new(racy)),
        withheld: Withheld::default(),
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
    pub(super) fn take_arguments(&mut self) {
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
}
