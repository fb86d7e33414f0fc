//! Runs the pipeline on one function: skips, traces, prints and verifies each pass.

use amdgcn_codegen::mir;
use amdgcn_codegen::object::Code;
use amdgcn_ir::{self as ir, Context, Error};

use super::controls::{Controls, PassInfo};
use super::list::PIPELINE;
use super::pass::{Edit, Lowering, Pass};
use super::stage::{Ir, Stage};

pub(crate) struct Runner<'m> {
    pub cx: Context<'m>,
    pub controls: &'m Controls,
}

impl Runner<'_> {
    /// From the shader IR to the machine IR that the allocator gets.
    pub fn select(&mut self, mut function: ir::Function) -> Result<mir::Function, Error> {
        self.edit_all(PIPELINE.shader, &mut function)?;
        let mut function = self.lower(&PIPELINE.select, function)?;
        self.edit_all(PIPELINE.machine, &mut function)?;
        Ok(function)
    }

    /// From there to the bytes.
    pub fn finish(&mut self, mut function: mir::Function) -> Result<Code, Error> {
        self.edit_all(PIPELINE.allocation, &mut function)?;
        let mut program = self.lower(&PIPELINE.lower, function)?;
        self.edit_all(PIPELINE.physical, &mut program)?;
        self.lower(&PIPELINE.encode, program)
    }

    /// Runs one pass, whatever the options say.
    pub fn run_one(&mut self, PassInfo { name, input, .. }: PassInfo, stage: Stage) -> Result<Stage, Error> {
        fn find<'p, F>(passes: &'p [Pass<F>], name: &str) -> Option<&'p Pass<F>> {
            passes.iter().find(|pass| pass.name == name)
        }
        let machine_pass = find(PIPELINE.machine, name).or(find(PIPELINE.allocation, name));
        match stage {
            Stage::Shader(mut ir) if let Some(pass) = find(PIPELINE.shader, name) => {
                self.edit(pass, &mut ir).map(|()| Stage::Shader(ir))
            }
            Stage::Machine(mut ir) if let Some(pass) = machine_pass => {
                self.edit(pass, &mut ir).map(|()| Stage::Machine(ir))
            }
            Stage::Physical(mut ir) if let Some(pass) = find(PIPELINE.physical, name) => {
                self.edit(pass, &mut ir).map(|()| Stage::Physical(ir))
            }
            Stage::Shader(ir) if name == PIPELINE.select.name => {
                self.lower(&PIPELINE.select, ir).map(Stage::Machine)
            }
            Stage::Machine(ir) if name == PIPELINE.lower.name => {
                self.lower(&PIPELINE.lower, ir).map(Stage::Physical)
            }
            Stage::Physical(ir) if name == PIPELINE.encode.name => {
                self.lower(&PIPELINE.encode, ir).map(Stage::Encoded)
            }
            other => Err(Error::new(format!("`{name}` takes {input}, and this is {}", other.kind()))),
        }
    }

    fn edit_all<I: Ir>(&mut self, passes: &[Pass<Edit<I>>], ir: &mut I) -> Result<(), Error> {
        for pass in passes {
            if !self.controls.skips(pass.name, pass.is_optional, &self.cx.options) {
                self.edit(pass, ir)?;
            }
        }
        Ok(())
    }

    fn edit<I: Ir>(&mut self, pass: &Pass<Edit<I>>, ir: &mut I) -> Result<(), Error> {
        (pass.span)().in_scope(|| (pass.run)(ir, &mut self.cx))?;
        self.inspect(pass.name, ir)
    }

    fn lower<From, To: Ir>(&mut self, pass: &Pass<Lowering<From, To>>, ir: From) -> Result<To, Error> {
        let lowered = (pass.span)().in_scope(|| (pass.run)(ir, &mut self.cx))?;
        self.inspect(pass.name, &lowered).map(|()| lowered)
    }

    fn inspect(&self, pass: &str, ir: &impl Ir) -> Result<(), Error> {
        if let Some(print) = self.controls.print
            && self.controls.print_after.iter().any(|watched| watched.name == pass)
        {
            print(&format!("; after {pass}\n{}\n", ir.text(self.cx.target)));
        }
        if self.cx.options.check_allocation {
            ir.verify().map_err(|fault| Error::internal(pass, fault))?;
        }
        Ok(())
    }
}
