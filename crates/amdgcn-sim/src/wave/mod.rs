//! The wave simulator: decodes machine code and runs it, for a wave or for the waves of a workgroup.
//!
//! An instruction takes effect at once. Timing is judged apart from values: [`counters`] knows which
//! results the hardware might not have delivered yet, and [`hazards`] which sequences it gets wrong.
//! Every register bit has a shadow bit that says whether the program has defined it.
//!
//! None of this calls the compiler's address layout, wait or hazard logic, which it exists to check.

mod bits;
mod blends;
mod counters;
mod destination;
mod execute;
mod footprint;
mod group;
mod hazards;
mod mode;
mod operation;
mod outside;
mod packs;
mod pairs;
mod program;
mod registers;
mod semantics;
mod source;
mod state;
mod stop;
mod swaps;
#[cfg(test)]
mod tests;

use amdgcn_isa::{Generation, Reg};

pub use self::group::{Fault, Workgroup};
pub use self::hazards::Hazard;
pub use self::outside::Outside;
pub use self::program::Program;
pub use self::state::{End, Launch, SettledDims, Wave};
pub use self::stop::{Cause, Stop};

use self::blends::Blend;
use self::execute::Flow;
use self::footprint::Footprint;
use self::hazards::Found;
use self::program::Step;
use self::state::Pause;
use self::swaps::Swap;
use crate::world::World;

impl Wave {
    /// Runs `program` to its end, with no other wave to wait for.
    pub fn run(&mut self, program: &Program, world: &mut World) -> Result<End, Stop> {
        loop {
            let budget = self.launch.step_budget;
            match self.resume(program, &mut Outside::World(world), budget - self.steps)? {
                Pause::End(end) => return Ok(end),
                Pause::Barrier => {}
                Pause::Turn => return Err(program.stop(self.previous, Cause::StepBudget(budget))),
            }
        }
    }

    /// Goes on from where the wave paused, for at most `steps` instructions.
    fn resume(&mut self, program: &Program, outside: &mut Outside, steps: u64) -> Result<Pause, Stop> {
        for _ in 0..steps {
            let offset = *self.next.get_or_insert(program.entry);
            if offset == program.size() {
                self.check_return(program, self.previous)
                    .map_err(|cause| program.stop(self.previous, cause))?;
                return Ok(Pause::End(End::Return));
            }
            let stop = |cause| program.stop(offset, cause);
            let step = program.at(offset).map_err(stop)?;
            let flow = self.step(program, step, outside).map_err(stop)?;
            (self.previous, self.next, self.steps) = (offset, Some(step.end()), self.steps + 1);
            match flow {
                Flow::Next => {}
                Flow::Jump(to) => self.next = Some(program.check_jump(step, to).map_err(stop)?),
                Flow::Barrier => return Ok(Pause::Barrier),
                Flow::End => return Ok(Pause::End(End::Program)),
            }
        }
        Ok(Pause::Turn)
    }

    fn step(&mut self, program: &Program, step: &Step, outside: &mut Outside) -> Result<Flow, Cause> {
        let resolved = self.resolve(step, outside)?;
        let step = resolved.as_deref().unwrap_or(step);
        self.check_declared(&step.footprint, program.uses_vcc())?;
        if self.launch.checks_timing {
            self.counters.issue(step)?;
            let found = self.hazards.issue(step, self.target, &self.counters);
            if !found.is_empty() {
                self.report(found, program, step.offset)?;
            }
        }
        if let (Outside::World(world), None) = (&mut *outside, &step.arithmetic) {
            world.memory.origin = step.offset;
            world.signals.note_machine_inst(&step.inst, self.registers.m0().into(), self.target);
            world.memory.epoch = world.signals.clock_readings;
        }
        if !self.launch.tracks_undefined {
            return self.execute(step, outside);
        }
        Swap::follow(&mut self.swap, step, &self.registers);
        self.packs.follow(step, &self.registers);
        let blended = self.blend.follow(step, &self.registers);
        let flow = self.execute(step, outside)?;
        if let Some(cause) = self.lapse.take() {
            self.complain(cause, true, program, step.offset)?;
        }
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
        within
            .chain(across)
            .try_for_each(|(cause, is_precaution)| self.complain(cause, is_precaution, program, offset))
    }

    /// A fault, unless it is only a precaution that another compiler's code lacks.
    fn complain(
        &mut self,
        cause: Cause,
        is_precaution: bool,
        program: &Program,
        offset: u32,
    ) -> Result<(), Cause> {
        if self.launch.own_code || !is_precaution {
            return Err(cause);
        }
        if !self.warnings.iter().any(|warning| warning.offset == offset && warning.cause == cause) {
            self.warnings.push(program.stop(offset, cause));
        }
        Ok(())
    }
}
