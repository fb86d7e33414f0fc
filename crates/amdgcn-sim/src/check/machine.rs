//! Holds one object's code to runs of the reference.

use amdgcn_ir::{Module, Promise, Type};
use amdgcn_isa::{Generation, Reg};

use super::abi::Abi;
use super::built::Start;
use super::compare::{Comparison, Tally};
use super::reference::Reference;
use super::report::{Failure, Report, Settings, Verdict};
use super::{image, lds};
use crate::inputs::dispatch::POINTERS;
use crate::inputs::{Demand, Inputs};
use crate::interp::Plan;
use crate::loader::{Config, Descriptor, Loaded, set_wave_id};
use crate::math::{lanes, low_bits, whole_quads};
use crate::wave::{End, Fault, Launch, Outside, SettledDims, Wave, Workgroup};
use crate::world::{Address, SCRATCH_BASE, SCRATCH_DESCRIPTOR, Shared, Word, World};

pub struct Machine<'a> {
    plan: &'a Plan<'a>,
    demand: &'a Demand,
    abi: Abi,
    object: Loaded<'a>,
    settings: &'a Settings,
    settled_dims: SettledDims,
    /// What the runs so far have seen.
    pub report: Report,
}

impl<'a> Machine<'a> {
    pub fn new(
        module: &Module,
        plan: &'a Plan<'a>,
        demand: &'a Demand,
        mut object: Loaded<'a>,
        settings: &'a Settings,
    ) -> Self {
        let is_built = plan.function.attributes.interface.is_some();
        if let Some(registers) = settings.registers.as_ref().filter(|_| is_built) {
            object.config = Config::from_registers(registers.clone());
        }
        let start =
            Start::new(plan.function, plan.target, &object.config.registers, settings.registers.is_some());
        let abi =
            Abi::new(&module.triple, plan.function, plan.target, &object.config, is_built.then_some(&start));
        Self {
            plan,
            demand,
            abi,
            object,
            settings,
            settled_dims: SettledDims::default(),
            report: Report::default(),
        }
    }

    fn inputs<'t>(&'t self, reference: &'t Reference) -> Inputs<'t> {
        self.plan.inputs(self.demand, &reference.trial)
    }

    pub fn run(&mut self, reference: &Reference) -> Result<(), Failure> {
        for prefers_long_addresses in [false, true] {
            let mut world = reference.world.replay();
            image::preload(&self.object, &mut world.memory);
            let mut waves = Vec::new();
            for (index, inputs) in self.inputs(reference).waves().into_iter().enumerate() {
                world.memory.enter_wave(index);
                let launch = self.launch(reference, inputs, prefers_long_addresses);
                waves.push(self.start(reference, inputs, &launch, &mut world)?);
            }
            let Tally { compared, undef } = match self.compare(reference, &mut waves, world) {
                Err(_) if waves.iter().any(Wave::has_guessed_dimension) => continue,
                outcome => outcome?,
            };
            self.settled_dims.extend(waves.iter().flat_map(|wave| &wave.settled_dims));
            let report = &mut self.report;
            for warning in waves.iter().flat_map(Wave::warnings).map(ToString::to_string) {
                report.warnings.extend((!report.warnings.contains(&warning)).then_some(warning));
            }
            report.runs += 1;
            report.compared += compared;
            report.undef += undef;
            return Ok(());
        }
        let cause = "one descriptor is used with several dimensions, and this chip's instructions name none";
        let seed = Some(reference.trial.seed);
        Err(Failure { seed, ..Failure::unchecked(self.plan.function, cause.into()) })
    }

    fn launch(&self, reference: &Reference, inputs: Inputs, prefers_long_addresses: bool) -> Launch {
        let (seed, outcome) = (reference.trial.seed, &reference.outcome);
        let (started, live) = if inputs.is_whole_group() {
            (inputs.exec(), inputs.exec())
        } else {
            (outcome.started, outcome.live)
        };
        let barriers = &reference.world.signals.barriers;
        Launch {
            exec: if self.plan.sets_exec() { inputs.exec() } else { started },
            helpers: !started,
            killed: !live,
            float_mode: match reference.world.flushes_dynamic_denormals() {
                true => self.abi.float_mode.flushing_dynamic(self.plan.function.attributes.float_mode),
                false => self.abi.float_mode,
            },
            code_address: self.object.address,
            sgpr_count: self.abi.sgprs,
            vgpr_count: self.abi.vgprs,
            is_memory_ordered: self.abi.is_memory_ordered,
            own_code: !self.settings.foreign,
            checks_timing: true,
            tracks_undefined: true,
            released: if barriers.passed > 0 { barriers.released() } else { Shared::default() },
            undefined_derivatives: outcome.undef_derivatives,
            undefined_uses: outcome.undef_addresses,
            step_budget: step_budget(reference),
            prefers_long_addresses,
            seed,
        }
    }

    /// A wave with its registers set up.
    fn start(
        &self,
        reference: &Reference,
        inputs: Inputs,
        launch: &Launch,
        world: &mut World,
    ) -> Result<Wave, Failure> {
        let mut wave = Wave::new(self.plan.target, launch);
        if let Some(cause) = self.abi.fault {
            return Err(Failure::mismatch(self.plan.function, reference.trial.seed, cause.into()));
        }
        match inputs.dispatch() {
            Some(dispatch) if self.plan.function.attributes.kernel.is_none() => {
                self.object.config.compute_rsrc2().start_compute(&mut wave, &[], &dispatch.position);
                self.pass_arguments(inputs, !launch.helpers, &mut wave);
                self.provide_scratch(&mut wave, world);
            }
            Some(dispatch) => {
                let descriptor = self.descriptor(reference)?;
                let sgprs =
                    descriptor.user_sgprs(POINTERS, |address| world.memory.load(Address::global(address)));
                descriptor.rsrc2.start_compute(&mut wave, &sgprs, &dispatch.position);
            }
            None => {
                self.pass_arguments(inputs, !launch.helpers, &mut wave);
                self.provide_scratch(&mut wave, world);
                self.provide_workgroup_ids(&mut wave, world);
            }
        }
        wave.settled_dims.clone_from(&self.settled_dims);
        if self.plan.may_follow_part() {
            wave.follow_part(reference.world.signals.barriers.releases_earlier_stores());
        }
        if self.plan.target.generation() >= Generation::Gfx12 {
            set_wave_id(&mut wave, world.wave_id());
        }
        Ok(wave)
    }

    /// Gives how the waves ended: by a return, if any did.
    fn finish(&self, reference: &Reference, waves: &mut [Wave], world: &mut World) -> Result<End, Failure> {
        let (program, seed) = (&self.object.program, reference.trial.seed);
        let ended = match waves {
            [wave] => wave.run(program, world).map_err(|stop| (stop.to_string(), stop)),
            _ => Workgroup { program, waves, seed, budget: step_budget(reference) }
                .run(&mut Outside::World(world))
                .map(|ends| if ends.contains(&End::Return) { End::Return } else { End::Program })
                .map_err(|Fault { wave, stop }| (format!("in wave {wave}, {stop}"), stop)),
        };
        world.memory.enter_wave(0);
        ended.map_err(|(cause, stop)| Failure {
            verdict: if stop.is_fault() { Verdict::Mismatch } else { Verdict::Unchecked },
            lane: stop.lane(),
            ..Failure::mismatch(self.plan.function, seed, cause)
        })
    }

    fn compare(&self, reference: &Reference, waves: &mut [Wave], mut world: World) -> Result<Tally, Failure> {
        let (end, mut tally) = (self.finish(reference, waves, &mut world)?, Tally::default());
        let (plan, abi, program) = (self.plan, &self.abi, &self.object.program);
        let is_foreign = self.settings.foreign;
        Comparison {
            plan,
            abi,
            program,
            reference,
            wave: &waves[0],
            world: &world,
            is_foreign,
            tally: &mut tally,
        }
        .run(end)?;
        let declared = self
            .object
            .config
            .declared_lds(plan.target.generation())
            .filter(|_| plan.function.convention.is_compute());
        if let Some(cause) = lds::fault(&plan.objects.lds, declared, &reference.world.memory, &world.memory) {
            return Err(Failure::mismatch(plan.function, reference.trial.seed, cause));
        }
        tally.compared += lds::compared(&plan.objects.lds, &reference.world.memory);
        Ok(tally)
    }

    /// A kernel's descriptor, if it can be launched by it.
    fn descriptor(&self, reference: &Reference) -> Result<Descriptor, Failure> {
        let function = self.plan.function;
        let Some(descriptor) = self.object.config.descriptor else {
            return Err(Failure::unchecked(function, "the object has no descriptor for this kernel".into()));
        };
        let arguments = function.attributes.kernel.iter().flat_map(|kernel| &kernel.arguments);
        let bytes = arguments.map(|argument| argument.offset + argument.size).max().unwrap_or(0);
        match descriptor.fault(self.plan.target, bytes.into()) {
            Some(cause) => Err(Failure::mismatch(function, reference.trial.seed, cause.into())),
            None => Ok(descriptor),
        }
    }

    fn pass_arguments(&self, inputs: Inputs, started: u64, wave: &mut Wave) {
        let filled = if self.plan.is_pixel_shader() { whole_quads(started) } else { started };
        for &(value, home) in &self.abi.arguments {
            for lane in lanes(if home.reg.is_vgpr() { filled } else { 1 }) {
                let (ty, bits) = (self.plan.function.ty(value), inputs.argument(value, lane));
                let (ty, bits) = match inputs.promises(value) {
                    promises if ty.bits() < 32 && promises.contains(&Promise::SignExtended) => {
                        (Type::I32, ty.sign_extend(bits) as u64)
                    }
                    promises if ty.bits() < 32 && promises.contains(&Promise::ZeroExtended) => {
                        (Type::I32, bits)
                    }
                    _ => (ty, bits),
                };
                let words: Vec<_> = home.put(ty, bits, |reg| wave.read(reg, lane)).collect();
                words.into_iter().for_each(|(reg, word)| wave.write(reg, lane, word));
            }
        }
    }

    /// The ways to scratch memory that each kind of driver offers.
    fn provide_scratch(&self, wave: &mut Wave, world: &mut World) {
        let descriptor = SCRATCH_DESCRIPTOR;
        let bytes = descriptor.map(u32::to_le_bytes);
        // An argument may stand for either register, and then gives its value.
        for reg in self.abi.pal_table.into_iter().chain([self.abi.scratch_offset]) {
            wave.write(reg, 0, Word::exact(wave.read(reg, 0).bits));
        }
        if self.abi.has_scratch_pointer {
            // A compute shader gets the descriptor's base, and the other stages a pointer to it.
            (0..2).for_each(|index| wave.write(Reg::sgpr(index), 0, descriptor[usize::from(index)].into()));
            world.memory.preload(Address::global(SCRATCH_BASE), bytes.as_flattened());
        } else if let Some(reg) = self.abi.pal_table {
            let table =
                Address::global(self.object.address & !low_bits(32) | u64::from(wave.read(reg, 0).bits & !3));
            world.memory.preload(table, [bytes, bytes].as_flattened().as_flattened());
        }
    }

    /// From GFX12 on, even a shader in LLVM IR finds these in registers that are no arguments.
    fn provide_workgroup_ids(&self, wave: &mut Wave, world: &mut World) {
        if self.plan.target.generation() >= Generation::Gfx12 {
            let [x, y, z] = [0, 1, 2].map(|axis| world.workgroup_id(axis));
            wave.write(Reg::TTMP0.offset(9), 0, x.into());
            wave.write(Reg::TTMP0.offset(7), 0, (y | z << 16).into());
        }
    }
}

/// A loop over the lanes, or a long expansion, may stand for one instruction of the IR.
fn step_budget(reference: &Reference) -> u64 {
    10_000 + 2_000 * reference.outcome.steps
}
