//! The passes in their order.

use amdgcn_ir as ir;
use amdgcn_isa::Target;

use crate::cfg::{self, Shape};
use crate::limits::Limits;
use crate::machine::Program;
use crate::mir::{self, File};
use crate::regalloc::{self, Outcome, Request};
use crate::uniformity::Uniformity;
use crate::{Error, Insight, Options, exec, expand, finish, schedule, select};

/// Compiles one function of `module` to instructions that are safe to run.
pub fn compile(
    module: &ir::Module,
    function: ir::Function,
    target: Target,
    options: &Options,
) -> Result<Program, Error> {
    let job = Job::new(module, function, target, options)?;
    // The VGPRs that whole-wave values and spilled SGPRs take are known only after the others have theirs.
    let mut reserved = 0;
    let mut program = loop {
        match job.allocate(job.select(reserved)?, reserved)? {
            Attempt::Fits(program) => break program,
            Attempt::Reserve(vgprs) => reserved = vgprs.max(reserved + 1),
        }
    };
    finish::finish(&mut program, target, options.optimize);
    Ok(program)
}

/// The function as the allocator gets it.
pub fn inspect(
    module: &ir::Module,
    function: ir::Function,
    target: Target,
    options: &Options,
) -> Result<Insight, Error> {
    let function = Job::new(module, function, target, options)?.select(0)?;
    Ok(Insight { mir: function.display(target).to_string(), pressure: schedule::demand(&function, target) })
}

struct Job<'a> {
    module: &'a ir::Module,
    function: ir::Function,
    shape: Shape,
    uniformity: Uniformity,
    target: Target,
    options: &'a Options,
    hardware: Limits,
    wished: Limits,
}

enum Attempt {
    Fits(Program),
    /// This many VGPRs must be kept free of ordinary values.
    Reserve(u16),
}

impl<'a> Job<'a> {
    fn new(
        module: &'a ir::Module,
        mut function: ir::Function,
        target: Target,
        options: &'a Options,
    ) -> Result<Self, Error> {
        let shape = cfg::normalize(&mut function)?;
        let uniformity = Uniformity::analyze(&mut function, &shape)?;
        let hardware = Limits::of_hardware(&function, target);
        let wished = hardware.as_wished(&function, target, options);
        Ok(Self { module, function, shape, uniformity, target, options, hardware, wished })
    }

    fn select(&self, reserved: u16) -> Result<mir::Function, Error> {
        let mut function = select::select(
            self.module,
            &self.function,
            &self.shape,
            &self.uniformity,
            self.target,
            self.options,
        )?;
        self.verify(&function, "selection")?;
        if self.options.optimize {
            let vgprs = self.wished.vgprs.min(self.hardware.vgprs.saturating_sub(reserved));
            schedule::schedule(&mut function, self.target, Limits { vgprs, ..self.wished });
            self.verify(&function, "scheduling")?;
        }
        Ok(function)
    }

    fn verify(&self, function: &mir::Function, pass: &str) -> Result<(), Error> {
        if self.options.check_allocation {
            mir::verify::verify(function).map_err(|fault| Error::internal(pass, fault))
        } else {
            Ok(())
        }
    }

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
            optimize: self.options.optimize,
            check: self.options.check_allocation,
        };
        regalloc::allocate(function, request, self.target)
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

    fn allocate(&self, mut function: mir::Function, reserved: u16) -> Result<Attempt, Error> {
        let (target, all_vgprs) = (self.target, self.hardware.vgprs);
        let (ordinary, slots) = self.allocate_all(
            &mut function,
            File::Vgpr,
            [self.wished.vgprs, all_vgprs.saturating_sub(reserved)],
        )?;
        if slots > 0 {
            regalloc::spill_to_scratch(&mut function, slots, target);
        }
        exec::linearize(&mut function, &self.function, target, self.options.optimize)?;
        self.verify(&function, "linearisation")?;
        let mut vgprs = ordinary;
        if function.values.count(File::WholeWave) > 1 {
            let first = if target.needs_aligned_vgprs() { ordinary.next_multiple_of(2) } else { ordinary };
            match self.allocate_file(&mut function, File::WholeWave, first, [all_vgprs - first; 2])? {
                Outcome::Allocated { registers, .. } => vgprs = first + registers as u16,
                Outcome::Needs(count) => return Ok(Attempt::Reserve(count.min(all_vgprs.into()) as u16)),
            }
        }
        exec::wrap_regions(&mut function, target);
        regalloc::claim_vcc(&mut function, target);
        let (sgprs, slots) =
            self.allocate_all(&mut function, File::Sgpr, [self.wished.sgprs, self.hardware.sgprs])?;
        if slots > 0 {
            let holders = slots.div_ceil(target.wave_size().lanes()).min(all_vgprs.into()) as u16;
            if vgprs + holders > all_vgprs {
                return Ok(Attempt::Reserve(vgprs + holders - ordinary));
            }
            regalloc::spill_to_lanes(&mut function, slots, vgprs, target);
            vgprs += holders;
        }
        Ok(Attempt::Fits(Program { sgprs, vgprs, ..expand::expand(function, target)? }))
    }
}
