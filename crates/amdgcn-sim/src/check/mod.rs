//! Runs a function's IR and its machine code on the same inputs, and compares what they leave.

mod abi;
mod compare;
mod object;
mod report;

use amdgcn_ir::{EntityMap, Function, Inst, Module, Terminator};
use amdgcn_isa::{Features, Generation, Reg, Target};
pub use report::{Failure, Report, Settings, Verdict};
use rustc_hash::FxHashSet;

use self::abi::Abi;
use self::compare::Comparison;
use self::object::Loaded;
use crate::inputs::{Demand, Inputs};
use crate::interp::{self, Outcome, Plan, Undefined, Values};
use crate::math::{lanes, low_bits, whole_quads};
use crate::wave::{Launch, Program, Wave};
use crate::world::{Address, SCRATCH_BASE, TextureModel, Word, World};

/// For each run asked for, how many seeds may be tried to get a run at all, and to reach more blocks.
const TRIES_FOR_A_RUN: u64 = 8;
const TRIES_FOR_BLOCKS: u64 = 4;
/// How often a run is repeated with fewer lanes or with more memory taken as open.
const REPEATS: usize = 6;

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
    let object = Loaded::new(elf, &function.name, target.chip().elf_machine())
        .map_err(|error| Failure::unchecked(function, error.to_string()))?;
    let checker = Checker {
        plan: Plan::new(module, function, target, |name| object.variable(name)),
        demand: Demand::of(function),
        abi: Abi::new(&module.triple, function, target, &object.config),
        program: Program::decode(target, &object.code),
        is_pal: module.triple.split('-').any(|part| part == "amdpal"),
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
    is_pal: bool,
    settings: &'a Settings,
}

/// A run of the reference in which nothing undefined happened.
struct Reference {
    seed: u64,
    outcome: Outcome,
    world: World,
}

/// The dwords that were compared, and those that the IR leaves wholly open.
#[derive(Default)]
struct Tally {
    compared: usize,
    open: usize,
}

impl Checker<'_> {
    fn check(&self) -> Result<Report, Failure> {
        let function = self.plan.function;
        let can_run = |&block: &_| *function.terminator(block) != Terminator::Unreachable;
        let blocks: Vec<_> = function.reverse_postorder().into_iter().filter(can_run).collect();
        let mut has_run = EntityMap::filled(function.block_count(), false);
        let mut report = Report { blocks: blocks.len(), ..Report::default() };
        let (mut tally, mut undefined) = (Tally::default(), None);
        let mut values = Values::new(function, self.lane_count() as usize);
        let wanted = u64::from(self.settings.runs);
        for attempt in 0..wanted * TRIES_FOR_A_RUN {
            let has_enough = report.runs as u64 >= wanted && (tally.compared > 0 || tally.open == 0);
            if has_enough && (report.blocks_run == report.blocks || attempt >= wanted * TRIES_FOR_BLOCKS) {
                break;
            }
            let seed = self.settings.seed.wrapping_add(attempt);
            let Ok(reference) =
                self.reference(seed, &mut values).map_err(|why| undefined = undefined.or(why))
            else {
                continue;
            };
            let is_new = |&&block: &&_| {
                reference.outcome.blocks_run[block] && !std::mem::replace(&mut has_run[block], true)
            };
            let new_blocks = blocks.iter().filter(is_new).count();
            if !has_enough || new_blocks > 0 {
                self.run_machine(&reference, &mut tally, &mut report.warnings)?;
                report.runs += 1;
                report.blocks_run += new_blocks;
            }
        }
        if report.runs == 0 {
            let (why, at) = undefined.unzip();
            let cause = why
                .map_or("no run was made".into(), |why| format!("on every input tried, the function {why}"));
            let location = at.flatten().map(|inst| function.location(inst));
            return Err(Failure { location, ..Failure::unchecked(function, cause) });
        } else if tally.compared == 0 && tally.open > 0 {
            return Err(Failure::unchecked(function, "the IR leaves every result open".into()));
        }
        Ok(Report { compared: tally.compared, open: tally.open, ..report })
    }

    fn lane_count(&self) -> u32 {
        self.plan.target.wave_size().lanes()
    }

    fn inputs(&self, seed: u64) -> Inputs<'_> {
        Inputs::new(self.plan.function, &self.demand, self.lane_count(), seed)
    }

    /// Runs the reference, leaving out the lanes that would do something undefined.
    fn reference(
        &self,
        seed: u64,
        values: &mut Values,
    ) -> Result<Reference, Option<(Undefined, Option<Inst>)>> {
        let (plan, inputs) = (&self.plan, self.inputs(seed));
        let model = TextureModel {
            gfx12: plan.target.generation() >= Generation::Gfx12,
            no_derivatives: plan.target.has_feature(Features::GFX90A),
        };
        let (mut exec, mut racy, mut undefined) = (inputs.exec(), FxHashSet::default(), None);
        for _ in 0..REPEATS {
            let (mut world, known_races) = (World::new(seed, model), racy.len());
            let outcome = interp::run(plan, inputs, exec, &mut world, values, &mut racy);
            if outcome.undefined.is_none() && racy.len() == known_races {
                return Ok(Reference { seed, outcome, world });
            }
            undefined = undefined.or(outcome.undefined);
            let fewer = exec & !if plan.uses_quads { whole_quads(outcome.spoiled) } else { outcome.spoiled };
            let is_endless = matches!(outcome.undefined, Some((Undefined::Endless, _)));
            exec = match fewer {
                _ if outcome.undefined.is_none() => exec,
                _ if plan.sets_exec() => break,
                // What helper lanes add to an operation across lanes is open, so try without any.
                0 if plan.uses_quads && whole_quads(exec) != exec && !is_endless => whole_quads(exec),
                fewer if fewer == 0 || fewer == exec => break,
                fewer => fewer,
            };
        }
        Err(undefined)
    }

    fn run_machine(
        &self,
        reference: &Reference,
        tally: &mut Tally,
        warnings: &mut Vec<String>,
    ) -> Result<(), Failure> {
        let (seed, outcome) = (reference.seed, &reference.outcome);
        let launch = Launch {
            exec: if self.plan.sets_exec() { self.inputs(seed).exec() } else { outcome.started },
            helpers: !outcome.started,
            doomed: !outcome.live,
            float_mode: self.abi.float_mode,
            code_address: self.object.address,
            sgpr_count: self.abi.sgprs,
            vgpr_count: self.abi.vgprs,
            own_code: !self.settings.foreign,
            undefined_derivatives: outcome.open_derivatives,
            undefined_uses: outcome.open_addresses,
            // A loop over the lanes, or a long expansion, may stand for one instruction of the IR.
            step_budget: 10_000 + 2_000 * outcome.steps,
            seed,
        };
        let (mut wave, mut world) = (Wave::new(self.plan.target, &launch), reference.world.replay());
        self.object.preload(&mut world.memory);
        self.pass_arguments(reference, &mut wave);
        self.provide_system_values(&mut wave, &mut world);
        let end = wave.run(&self.program, &mut world).map_err(|stop| Failure {
            verdict: if stop.is_fault() { Verdict::Mismatch } else { Verdict::Unchecked },
            lane: stop.lane(),
            ..self.mismatch(seed, stop.to_string())
        })?;
        for warning in wave.warnings().iter().map(ToString::to_string) {
            warnings.extend((!warnings.contains(&warning)).then_some(warning));
        }
        Comparison { checker: self, reference, wave: &wave, world: &world, tally }.run(end)
    }

    fn pass_arguments(&self, reference: &Reference, wave: &mut Wave) {
        let (inputs, started) = (self.inputs(reference.seed), reference.outcome.started);
        let filled = if self.plan.is_pixel_shader() { whole_quads(started) } else { started };
        for &(value, home) in &self.abi.arguments {
            for lane in lanes(if home.reg.is_vgpr() { filled & low_bits(self.lane_count()) } else { 1 }) {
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
        wave.write(self.abi.scratch_offset, 0, Word::exact(0x4000));
        if self.abi.has_scratch_pointer {
            // A compute shader gets the descriptor's base, and the other stages a pointer to it.
            (0..2).for_each(|index| wave.write(Reg::sgpr(index), 0, descriptor[usize::from(index)].into()));
            world.memory.preload(Address::global(SCRATCH_BASE), bytes.as_flattened());
        } else if self.is_pal && self.abi.scratch_offset != Reg::sgpr(0) {
            let table = Address::global(
                self.object.address & !low_bits(32) | u64::from(wave.read(Reg::sgpr(0), 0).bits),
            );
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
