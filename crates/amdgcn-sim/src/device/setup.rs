//! What all waves of a dispatch or a rectangle start with.

use super::code::Code;
use super::error::{Error, require};
use super::workers::{Counts, Options};
use crate::hardware::Hardware;
use crate::loader::Rsrc2;
use crate::math::mix;
use crate::wave::{self, Cause, End, Launch, Outside, Wave, Workgroup};
use crate::world::Word;

/// What the 13 bits of `TMPRING_SIZE.WAVESIZE` allow a lane of a wave32.
const MOST_SCRATCH_BYTES: u32 = 256 << 10;
/// Waits and hazards hardly depend on the data, and take much time to follow. So one job in so many is held to them.
const TIMED_JOBS: u64 = 64;

pub struct Setup<'a> {
    pub code: &'a Code,
    pub rsrc1: u32,
    pub rsrc2: Rsrc2,
    pub user_data: Vec<Word>,
    /// For each lane.
    pub scratch_bytes: u32,
}

impl Setup<'_> {
    /// `user_sgprs` is how many the hardware loads.
    pub fn check(&self, user_sgprs: usize) -> Result<(), Error> {
        let (given, scratch) = (self.user_data.len(), self.scratch_bytes);
        require(given == user_sgprs, || {
            format!("PGM_RSRC2 asks for {user_sgprs} user SGPRs, but {given} are given")
        })?;
        require(scratch <= MOST_SCRATCH_BYTES, || {
            format!(
                "each thread needs {scratch} bytes of scratch memory, and the limit is {MOST_SCRATCH_BYTES}"
            )
        })
    }

    /// The scratch memory that each lane gets.
    pub fn granted_scratch(&self) -> u32 {
        if self.rsrc2.enables_scratch() { self.scratch_bytes } else { 0 }
    }

    /// A wave of a job, in which nothing but `exec` is set up.
    ///
    /// As on hardware, it goes on with whatever an unwritten register holds: its source may do the same.
    pub fn wave(&self, job: u64, exec: u64, helpers: u64, options: &Options) -> Wave {
        let target = self.code.target();
        let launch = Launch {
            exec,
            helpers,
            killed: helpers,
            own_code: false,
            checks_timing: job.is_multiple_of(TIMED_JOBS),
            tracks_undefined: false,
            undefined_derivatives: true,
            undefined_uses: true,
            seed: mix(options.seed, job),
            ..Launch::of_rsrc1(target, self.rsrc1, self.code.address, options.budget)
        };
        Wave::new(target, &launch)
    }

    /// Runs the waves of a job together.
    pub fn run(
        &self,
        job: u64,
        waves: &mut [Wave],
        hardware: &mut Hardware,
        options: &Options,
    ) -> Result<Counts, wave::Fault> {
        let (program, seed) = (&self.code.program, mix(options.seed, job));
        hardware.soil_lds(seed);
        let ends =
            Workgroup { program, waves, seed, budget: options.budget }.run(&mut Outside::Device(hardware))?;
        if let Some(wave) = ends.iter().position(|&end| end != End::Program) {
            let cause = Cause::refused(None, "the wave runs past the end of the code");
            return Err(wave::Fault { wave, stop: program.stop(waves[wave].last_offset(), cause) });
        }
        let (instructions, texels) =
            (waves.iter().map(Wave::steps).sum(), std::mem::take(&mut hardware.texels));
        Ok(Counts { waves: waves.len() as u64, instructions, texels })
    }
}
