//! The wave simulator: decodes machine code and runs it for one wave.
//!
//! An instruction takes effect at once. Timing is judged apart from values: [`counters`] knows which
//! results the hardware might not have delivered yet, and [`hazards`] which sequences it gets wrong.
//! Every register bit has a shadow bit that says whether the program has defined it.
//!
//! None of this calls the compiler's address layout, wait or hazard logic, which it exists to check.

mod bits;
mod blends;
mod counters;
mod execute;
mod footprint;
mod hazards;
mod program;
mod registers;
mod semantics;
mod stop;
mod swaps;
#[cfg(test)]
mod tests;

use amdgcn_isa::{Generation, Reg, RegRange, Target};

pub use hazards::Hazard;
pub use program::Program;
pub use stop::{Cause, Stop};

use crate::math::ModeBits;
use crate::world::{Word, World};
use bits::Bits;
use blends::Blend;
use counters::Counters;
use execute::{Flow, Mode};
use footprint::Footprint;
use hazards::{Found, Hazards};
use program::Step;
use registers::Registers;
use swaps::Swap;

/// How a wave starts, and what it is held to.
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub exec: u64,
    /// The lanes that may run only for the sake of derivatives, and must not write memory.
    pub helpers: u64,
    /// The helpers, and the lanes that the source kills or demotes. They may go on with undefined values.
    pub killed: u64,
    /// The `FLOAT_MODE` field of `PGM_RSRC1`: rounding in bits 0 to 3, denormals in bits 4 to 7.
    pub float_mode: ModeBits,
    /// Where the first instruction lies.
    pub code_address: u64,
    /// The declared SGPRs. Before GFX10 they include `vcc`; later chips always have all.
    pub sgpr_count: u16,
    pub vgpr_count: u16,
    /// Whether a missing precaution that only Mesa takes is a fault, and not a warning.
    pub own_code: bool,
    /// The source itself takes derivatives of undefined values, so doing that is no fault.
    pub undefined_derivatives: bool,
    /// The source itself branches on undefined values or uses them as addresses.
    pub undefined_uses: bool,
    /// The most instructions to run.
    pub step_budget: u64,
    /// Which way to guess where several dimensions fit an image instruction equally well.
    pub prefers_long_addresses: bool,
    /// Chooses what unwritten registers hold.
    pub seed: u64,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// By `s_endpgm`.
    Program,
    /// By running past the last instruction, into the epilog that a driver appends.
    Return,
}

/// One wave's registers, and what is in flight.
pub struct Wave {
    target: Target,
    launch: Launch,
    registers: Registers,
    mode: Mode,
    counters: Counters,
    hazards: Hazards,
    swap: Option<Swap>,
    blend: Blend,
    has_finished_exports: bool,
    has_sent_valid_mask: bool,
    has_guessed_dimension: bool,
    warnings: Vec<Stop>,
}

impl Wave {
    /// A wave in which nothing but `exec` is defined.
    pub fn new(target: Target, launch: &Launch) -> Self {
        let mut registers = Registers::new(target, launch.vgpr_count, launch.seed);
        registers.write_scalar(target.exec(), Bits::known(launch.exec));
        Self {
            target,
            launch: *launch,
            registers,
            mode: Mode::new(launch.float_mode),
            counters: Counters::new(target),
            hazards: Hazards::default(),
            swap: None,
            blend: Blend::default(),
            has_finished_exports: false,
            has_sent_valid_mask: false,
            has_guessed_dimension: false,
            warnings: Vec::new(),
        }
    }

    /// Holds the code to the hazards that an earlier shader part can leave open.
    pub fn follow_part(&mut self) {
        self.hazards.follow_part();
    }

    /// A scalar register ignores `lane`. Does nothing beyond the declared registers.
    pub fn write(&mut self, reg: Reg, lane: usize, word: Word) {
        if reg.is_vgpr() {
            self.registers.set_lane(reg, lane, word.into());
        } else {
            self.registers.write_scalar(reg.into(), word.into());
        }
    }

    pub fn read(&self, reg: Reg, lane: usize) -> Word {
        self.registers.read(RegRange::from(reg).into(), lane).into()
    }

    /// The offset of the last instruction that wrote a register.
    pub fn last_write(&self, reg: Reg) -> Option<u32> {
        self.registers.last_write(reg).map(|write| write.offset)
    }

    /// Whether an export with `done` has run, be it for no lane.
    pub fn has_finished_exports(&self) -> bool {
        self.has_finished_exports
    }

    /// Whether an export has said which pixels are valid, be it none.
    pub fn has_sent_valid_mask(&self) -> bool {
        self.has_sent_valid_mask
    }

    /// Whether an image instruction may have been run with another dimension than was meant.
    pub fn has_guessed_dimension(&self) -> bool {
        self.has_guessed_dimension
    }

    pub fn exec(&self) -> u64 {
        self.registers.exec()
    }

    /// The precautions that another compiler's code lacked, each place once.
    pub fn warnings(&self) -> &[Stop] {
        &self.warnings
    }

    /// Runs `program` from its first instruction.
    pub fn run(&mut self, program: &Program, world: &mut World) -> Result<End, Stop> {
        let (mut offset, mut previous) = (program.entry, program.entry);
        for _ in 0..self.launch.step_budget {
            if offset == program.size() {
                self.check_return(program, previous).map_err(|cause| program.stop(previous, cause))?;
                return Ok(End::Return);
            }
            let step = program.at(offset).map_err(|cause| program.stop(offset, cause))?;
            world.memory.origin = offset;
            let flow = self.step(program, step, world).map_err(|cause| program.stop(offset, cause))?;
            previous = offset;
            offset = match flow {
                Flow::Next => step.end(),
                Flow::Jump(to) => program.check_jump(to).map_err(|cause| program.stop(offset, cause))?,
                Flow::End => return Ok(End::Program),
            };
        }
        Err(program.stop(previous, Cause::StepBudget(self.launch.step_budget)))
    }

    fn step(&mut self, program: &Program, step: &Step, world: &mut World) -> Result<Flow, Cause> {
        let resolved = self.resolve(step, world)?;
        let step = resolved.as_deref().unwrap_or(step);
        self.check_declared(&step.footprint, program.uses_vcc())?;
        self.counters.issue(step)?;
        let found = self.hazards.issue(step, self.target, &self.counters);
        self.report(found, program, step.offset)?;
        world.signals.note_machine_inst(&step.inst, self.registers.m0().into(), self.target);
        self.swap = Swap::follow(self.swap.take(), step, &self.registers);
        let blended = self.blend.follow(step, &self.registers);
        let flow = self.execute(step, world)?;
        blended.into_iter().for_each(|blended| Blend::complete(blended, &mut self.registers));
        Swap::complete(&mut self.swap, &mut self.registers);
        self.registers.note_writes(step.footprint.writes, step.offset);
        Ok(flow)
    }

    /// Nothing may be left that the next shader part cannot know of.
    fn check_return(&mut self, program: &Program, last: u32) -> Result<(), Cause> {
        if let Some(reg) = self.counters.any_pending_result() {
            Err(Cause::ReturnBeforeWait(reg))
        } else if let Some(what) = self.counters.any_pending_effect() {
            Err(Cause::ReturnWhilePending(what))
        } else {
            self.report(self.hazards.left_open(self.target, &self.counters), program, last)
        }
    }

    fn check_declared(&self, footprint: &Footprint, uses_vcc: bool) -> Result<(), Cause> {
        let sgprs = match self.target.generation() {
            generation if generation >= Generation::Gfx10 => Reg::VCC_LO.0,
            _ => self.launch.sgpr_count.saturating_sub(2 * u16::from(uses_vcc)),
        };
        if footprint.vgprs_needed > self.launch.vgpr_count {
            Err(Cause::Undeclared(Reg::vgpr(footprint.vgprs_needed - 1)))
        } else if footprint.sgprs_needed > sgprs {
            Err(Cause::Undeclared(Reg::sgpr(footprint.sgprs_needed - 1)))
        } else {
            Ok(())
        }
    }

    /// llc closes no hazard between parts, so in another compiler's code those are warnings too.
    fn report(&mut self, found: Found, program: &Program, offset: u32) -> Result<(), Cause> {
        let target = self.target;
        let within = found.within.into_iter().map(|it| (Cause::Hazard(it), it.is_precaution(target)));
        let across = found.across_parts.into_iter().map(|it| (Cause::HazardAcrossParts(it), true));
        for (cause, is_precaution) in within.chain(across) {
            if self.launch.own_code || !is_precaution {
                return Err(cause);
            }
            if !self.warnings.iter().any(|warning| warning.offset == offset && warning.cause == cause) {
                self.warnings.push(program.stop(offset, cause));
            }
        }
        Ok(())
    }
}
