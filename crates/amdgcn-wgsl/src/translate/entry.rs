//! An entry point, from its inputs to its outputs.

use amdgcn_lower::Target;
use amdgcn_lower::shader::{self, Builder, Output, Shader};

use super::emitter::Emitter;
use super::state::{Job, Translator};
use crate::error::Result;
use crate::layout::Stage;

pub fn translate(job: Job<'_>, target: &Target) -> Result<Shader> {
    let stage = match job.layout.stage {
        Stage::Vertex => shader::Stage::Vertex,
        Stage::Fragment => shader::Stage::Pixel,
        Stage::Compute => shader::Stage::Compute(job.entry.workgroup_size),
    };
    let e = Emitter::new(Builder::new(&job.entry.name, stage, target));
    let mut translator = Translator::new(job, &e);
    let outputs = translator.entry_point().map_err(|error| error.at(translator.span))?;
    drop(translator);
    Ok(e.into_builder().finish(&outputs)?)
}

impl Translator<'_> {
    fn entry_point(&mut self) -> Result<Vec<Output>> {
        let (function, [body]) = (&self.job.entry.function, self.e.blocks());
        self.e.jump(self.prologue);
        self.e.switch_to(body);
        self.declare_globals()?;
        self.locate(self.job.name)?;
        let arguments = self.arguments()?;
        let outputs = match self.call(function, arguments)? {
            Some(result) => self.outputs(&result)?,
            None => Vec::new(),
        };
        let end = self.e.switch_to(self.prologue);
        self.e.jump(body);
        self.e.switch_to(end);
        Ok(outputs)
    }
}
