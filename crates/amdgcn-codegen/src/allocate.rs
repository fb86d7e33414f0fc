//! Allocates the three register files in turn, with the exec masks in between.

use amdgcn_ir::Context;

use crate::limits::Limits;
use crate::mir::{self, File};
use crate::regalloc::{self, Outcome, Request};
use crate::{Error, exec};

pub fn allocate(function: &mut mir::Function, cx: &Context<'_>) -> Result<(), Error> {
    let hardware = Limits::of_hardware(&function.info, cx.target);
    let job = Job { cx, hardware, wished: hardware.as_wished(&function.info, cx.target, &cx.options) };
    // The VGPRs that whole-wave values and spilled SGPRs take are known only after the others have theirs.
    let mut reserved = 0;
    loop {
        let mut attempt = function.clone();
        match job.allocate(&mut attempt, reserved)? {
            Attempt::Fits => {
                *function = attempt;
                return Ok(());
            }
            Attempt::Reserve(vgprs) => reserved = vgprs.max(reserved + 1),
        }
    }
}

struct Job<'a> {
    cx: &'a Context<'a>,
    hardware: Limits,
    wished: Limits,
}

enum Attempt {
    Fits,
    /// This many VGPRs must be kept free of ordinary values.
    Reserve(u16),
}

impl Job<'_> {
    fn allocate_file(
        &self,
        function: &mut mir::Function,
        file: File,
        first: u16,
        [wished, limit]: [u16; 2],
    ) -> Result<Outcome, Error> {
        let request = Request {
            file,
            first: first.into(),
            wished: wished.into(),
            limit: limit.into(),
            optimize: self.cx.options.optimize,
            check: self.cx.options.check_allocation,
        };
        regalloc::allocate(function, request, self.cx.target)
    }

    /// The registers in use and the spill slots, for a file that nothing more can be taken from.
    fn allocate_all(
        &self,
        function: &mut mir::Function,
        file: File,
        sizes: [u16; 2],
    ) -> Result<(u16, u32), Error> {
        match self.allocate_file(function, file, 0, sizes)? {
            Outcome::Allocated { registers, spill_slots } => Ok((registers as u16, spill_slots)),
            Outcome::Needs(count) => {
                let name = if file == File::Sgpr { "SGPRs" } else { "VGPRs" };
                Err(Error::new(format!(
                    "the function needs {count} {name} at once, and only {} are left for it",
                    sizes[1]
                )))
            }
        }
    }

    fn allocate(&self, function: &mut mir::Function, reserved: u16) -> Result<Attempt, Error> {
        let (target, all_vgprs) = (self.cx.target, self.hardware.vgprs);
        let (ordinary, slots) =
            self.allocate_all(function, File::Vgpr, [self.wished.vgprs, all_vgprs.saturating_sub(reserved)])?;
        if slots > 0 {
            regalloc::spill_to_scratch(function, slots, target);
        }
        if self.cx.options.optimize {
            exec::bypass_empty_blocks(function, self.cx);
        }
        exec::insert_exec_mask(function, self.cx)?;
        let mut vgprs = ordinary;
        if function.values.count(File::WholeWave) > 1 {
            let first = if target.needs_aligned_vgprs() { ordinary.next_multiple_of(2) } else { ordinary };
            match self.allocate_file(function, File::WholeWave, first, [all_vgprs - first; 2])? {
                Outcome::Allocated { registers, .. } => vgprs = first + registers as u16,
                Outcome::Needs(count) => return Ok(Attempt::Reserve(count.min(all_vgprs.into()) as u16)),
            }
        }
        exec::lower_wwm(function, self.cx);
        regalloc::claim_vcc(function, target);
        let (sgprs, slots) =
            self.allocate_all(function, File::Sgpr, [self.wished.sgprs, self.hardware.sgprs])?;
        if slots > 0 {
            let holders = slots.div_ceil(target.wave_size().lanes()).min(all_vgprs.into()) as u16;
            if vgprs + holders > all_vgprs {
                return Ok(Attempt::Reserve(vgprs + holders - ordinary));
            }
            regalloc::spill_to_lanes(function, slots, vgprs, target);
            vgprs += holders;
        }
        (function.sgprs, function.vgprs) = (sgprs, vgprs);
        Ok(Attempt::Fits)
    }
}
