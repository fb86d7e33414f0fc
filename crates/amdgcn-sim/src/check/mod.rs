//! Runs a function's IR and its machine code on the same inputs, and compares what they leave.

mod abi;
mod compare;
mod config;
mod execute;
mod object;
mod reference;
mod report;
mod search;

use amdgcn_ir::{Function, Module};
use amdgcn_isa::{Generation, Reg, Target};
pub use execute::{Registers, execute};
pub use report::{Failure, Report, Settings, Verdict};

use self::abi::Abi;
use self::compare::Comparison;
use self::object::Loaded;
use self::reference::{Reference, Source};
use self::search::Search;
use crate::inputs::{Demand, Inputs, Trial};
use crate::interp::Plan;
use crate::math::{lanes, low_bits, whole_quads};
use crate::wave::{Launch, Program, Wave};
use crate::world::{Address, SCRATCH_BASE, Word, World};

/// How many seeds may be tried for each run that is asked for.
const SEEDS_FOR_A_RUN: u64 = 8;

/// Checks that the function of this name in the object `elf` does what `function` says.
///
/// `function` should be the IR as it was read, so that the optimiser is checked too.
pub fn verify(
    module: &Module,
    function: &Function,
    target: Target,
    elf: &[u8],
    settings: &Settings,
) -> Result<Report, Failure> {
    let _span = tracing::debug_span!("verify").entered();
    let function = &*crate::frames::with_frames(module, function)
        .map_err(|error| Failure::unchecked(function, error.to_string()))?;
    let object = Loaded::new(elf, &function.name, target.chip().elf_machine())
        .map_err(|error| Failure::unchecked(function, error.to_string()))?;
    let checker = Checker {
        plan: Plan::new(module, function, target, |name| object.variable(name)),
        demand: Demand::of(function),
        abi: Abi::new(&module.triple, function, target, &object.config),
        program: Program::decode(target, &object.code),
        object,
        settings,
    };
    checker.check()
}

struct Checker<'a> {
    plan: Plan<'a>,
    demand: Demand,
    abi: Abi,
    object: Loaded<'a>,
    program: Program,
    settings: &'a Settings,
}

/// The dwords that were compared, and those that the IR leaves wholly undefined.
#[derive(Default)]
struct Tally {
    compared: usize,
    undef: usize,
}

impl Checker<'_> {
    fn check(&self) -> Result<Report, Failure> {
        let (function, &Settings { seed, runs, .. }) = (self.plan.function, self.settings);
        let mut source = Source::new(&self.plan, &self.demand);
        let mut search = Search::new(function, seed);
        let (mut report, mut tally) = (Report::default(), Tally::default());
        let allowance = u64::from(runs) * source.usual_budget();
        for trial in (0..u64::from(runs) * SEEDS_FOR_A_RUN).map(|count| Trial::new(seed.wrapping_add(count)))
        {
            let has_enough = report.runs >= runs as usize || report.runs > 0 && source.work > 4 * allowance;
            if has_enough && (tally.compared > 0 || tally.undef == 0) {
                break;
            } else if let Some(reference) = source.run(trial) {
                search.note(&reference.trial, &reference.outcome, &source.values);
                self.run_machine(&reference, &mut tally, &mut report)?;
            }
        }
        let work_limit = source.work + allowance;
        while let Some(trial) = search.next_trial(runs).filter(|_| source.work < work_limit) {
            if let Some(reference) =
                source.run(trial).filter(|it| search.note(&it.trial, &it.outcome, &source.values))
            {
                // The run is found again by the same search.
                self.run_machine(&reference, &mut tally, &mut report).map_err(|it| Failure {
                    seed: Some(seed),
                    runs,
                    ..it
                })?;
            }
        }
        if report.runs == 0 {
            let (why, at) = source.undefined.unzip();
            let cause = why
                .map_or("no run was made".into(), |why| format!("on every input tried, the function {why}"));
            let location = at.flatten().map(|inst| function.location(inst));
            return Err(Failure { location, ..Failure::unchecked(function, cause) });
        } else if tally.compared == 0 && tally.undef > 0 {
            return Err(Failure::unchecked(function, "the IR leaves every result undefined".into()));
        }
        let (blocks_run, blocks) = search.coverage();
        Ok(Report { blocks_run, blocks, compared: tally.compared, undef: tally.undef, ..report })
    }

    fn inputs<'t>(&'t self, reference: &'t Reference) -> Inputs<'t> {
        Inputs::new(self.plan.function, &self.demand, self.plan.target.wave_size().lanes(), &reference.trial)
    }

    fn run_machine(
        &self,
        reference: &Reference,
        tally: &mut Tally,
        report: &mut Report,
    ) -> Result<(), Failure> {
        for prefers_long_addresses in [false, true] {
            let mut wave = Wave::new(self.plan.target, &self.launch(reference, prefers_long_addresses));
            match self.compare(reference, &mut wave) {
                Err(_) if wave.has_guessed_dimension() => continue,
                Err(failure) => return Err(failure),
                Ok(Tally { compared, undef }) => {
                    *tally = Tally { compared: tally.compared + compared, undef: tally.undef + undef };
                }
            }
            for warning in wave.warnings().iter().map(ToString::to_string) {
                report.warnings.extend((!report.warnings.contains(&warning)).then_some(warning));
            }
            report.runs += 1;
            return Ok(());
        }
        let cause = "one descriptor is used with several dimensions, and this chip's instructions name none";
        let seed = Some(reference.trial.seed);
        Err(Failure { seed, ..Failure::unchecked(self.plan.function, cause.into()) })
    }

    fn launch(&self, reference: &Reference, prefers_long_addresses: bool) -> Launch {
        let (seed, outcome) = (reference.trial.seed, &reference.outcome);
        Launch {
            exec: if self.plan.sets_exec() { self.inputs(reference).exec() } else { outcome.started },
            helpers: !outcome.started,
            killed: !outcome.live,
            float_mode: self.abi.float_mode,
            code_address: self.object.address,
            sgpr_count: self.abi.sgprs,
            vgpr_count: self.abi.vgprs,
            own_code: !self.settings.foreign,
            undefined_derivatives: outcome.undef_derivatives,
            undefined_uses: outcome.undef_addresses,
            // A loop over the lanes, or a long expansion, may stand for one instruction of the IR.
            step_budget: 10_000 + 2_000 * outcome.steps,
            prefers_long_addresses,
            seed,
        }
    }

    fn compare(&self, reference: &Reference, wave: &mut Wave) -> Result<Tally, Failure> {
        let (mut world, mut tally) = (reference.world.replay(), Tally::default());
        self.object.preload(&mut world.memory);
        self.pass_arguments(reference, wave);
        if self.plan.may_follow_part() {
            wave.follow_part();
        }
        self.provide_system_values(wave, &mut world);
        let end = wave.run(&self.program, &mut world).map_err(|stop| Failure {
            verdict: if stop.is_fault() { Verdict::Mismatch } else { Verdict::Unchecked },
            lane: stop.lane(),
            ..self.mismatch(reference.trial.seed, stop.to_string())
        })?;
        Comparison { checker: self, reference, wave, world: &world, tally: &mut tally }.run(end)?;
        Ok(tally)
    }

    fn pass_arguments(&self, reference: &Reference, wave: &mut Wave) {
        let (inputs, started) = (self.inputs(reference), reference.outcome.started);
        let filled = if self.plan.is_pixel_shader() { whole_quads(started) } else { started };
        for &(value, home) in &self.abi.arguments {
            for lane in lanes(if home.reg.is_vgpr() { filled } else { 1 }) {
                let bits = inputs.argument(value, lane);
                let words: Vec<_> =
                    home.put(self.plan.function.ty(value), bits, |reg| wave.read(reg, lane)).collect();
                words.into_iter().for_each(|(reg, word)| wave.write(reg, lane, word));
            }
        }
    }

    /// The workgroup's position, and the ways to scratch memory that each kind of driver offers.
    fn provide_system_values(&self, wave: &mut Wave, world: &mut World) {
        let descriptor = [SCRATCH_BASE as u32, (SCRATCH_BASE >> 32) as u32, u32::MAX, 0];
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
        if self.plan.target.generation() >= Generation::Gfx12 {
            let [x, y, z] = [0, 1, 2].map(|axis| world.workgroup_id(axis));
            wave.write(Reg::TTMP0.offset(9), 0, x.into());
            wave.write(Reg::TTMP0.offset(7), 0, (y | z << 16).into());
        }
    }

    fn mismatch(&self, seed: u64, cause: String) -> Failure {
        Failure {
            verdict: Verdict::Mismatch,
            seed: Some(seed),
            ..Failure::unchecked(self.plan.function, cause)
        }
    }
}
