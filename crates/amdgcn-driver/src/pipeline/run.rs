//! Runs the pipeline on one function: skips, traces and verifies each pass.

use amdgcn_codegen::machine::Program;
use amdgcn_codegen::mir;
use amdgcn_codegen::object::Code;
use amdgcn_ir::{self as ir, Context, Error};

use super::PIPELINE;
use super::pass::{Edit, Lowering, Pass};

/// What the runner needs of an IR.
trait Ir {
    /// Describes the first broken invariant.
    fn verify(&self) -> Result<(), String>;
}

impl Ir for ir::Function {
    fn verify(&self) -> Result<(), String> {
        ir::verify(self).map_err(|fault| fault.to_string())
    }
}

impl Ir for mir::Function {
    fn verify(&self) -> Result<(), String> {
        mir::verify::verify(self)
    }
}

impl Ir for Program {
    fn verify(&self) -> Result<(), String> {
        Ok(())
    }
}

pub(crate) struct Runner<'m> {
    pub cx: Context<'m>,
}

impl Runner<'_> {
    /// From the shader IR to the machine IR that the allocator gets.
    pub fn select(&mut self, mut function: ir::Function) -> Result<mir::Function, Error> {
        self.edit(PIPELINE.shader, &mut function)?;
        let mut function = self.lower(&PIPELINE.select, function)?;
        self.edit(PIPELINE.machine, &mut function)?;
        Ok(function)
    }

    /// From there to the bytes.
    pub fn finish(&mut self, mut function: mir::Function) -> Result<Code, Error> {
        self.edit(PIPELINE.allocation, &mut function)?;
        let mut program = self.lower(&PIPELINE.lower, function)?;
        self.edit(PIPELINE.physical, &mut program)?;
        (PIPELINE.encode.span)().in_scope(|| (PIPELINE.encode.run)(program, &mut self.cx))
    }

    fn edit<I: Ir>(&mut self, passes: &[Pass<Edit<I>>], ir: &mut I) -> Result<(), Error> {
        for pass in passes {
            if self.cx.options.optimize || !pass.is_optional {
                (pass.span)().in_scope(|| (pass.run)(ir, &mut self.cx))?;
                self.inspect(pass.name, ir)?;
            }
        }
        Ok(())
    }

    fn lower<From, To: Ir>(&mut self, pass: &Pass<Lowering<From, To>>, ir: From) -> Result<To, Error> {
        let lowered = (pass.span)().in_scope(|| (pass.run)(ir, &mut self.cx))?;
        self.inspect(pass.name, &lowered)?;
        Ok(lowered)
    }

    fn inspect(&self, pass: &str, ir: &impl Ir) -> Result<(), Error> {
        if self.cx.options.check_allocation {
            ir.verify().map_err(|fault| Error::internal(pass, fault))?;
        }
        Ok(())
    }
}
