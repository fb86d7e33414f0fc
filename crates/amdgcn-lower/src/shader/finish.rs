//! How a builder ends: the outputs, the last checks, and the finished shader.

use std::collections::HashSet;

use amdgcn_driver::{Error, Unit, only_warnings};
use amdgcn_ir::{self as ir, Effects, Replacements, Terminator};

use super::builder::Builder;
use super::finished::Shader;
use super::stage::{Output, Stage};

impl Builder {
    /// Ends the current block, and with it the shader. A compute shader or a kernel has no outputs.
    ///
    /// Every other block that can be reached must have ended in a jump or a branch, and must lead here. The error
    /// lists all steps that were wrong, each with its method's name and its location.
    pub fn finish(mut self, outputs: &[Output]) -> Result<Shader, Error> {
        self.begin("finish");
        let writes = |inst| self.function.op(inst).effects().contains(Effects::WRITES | Effects::EXACT);
        self.interface.writes_memory = self.function.all_insts().any(writes);
        self.write_outputs(outputs);
        let last = self.block;
        if let Some(exit) = self.exit {
            self.go_on_in(exit);
        }
        self.terminate(Terminator::Return(Vec::new()));
        self.check_control_flow(last);
        self.errors.sort_by_key(|error| error.location);
        only_warnings(self.errors).map_err(|cause| self.locations.explain(cause))?;

        let mut replacements = Replacements::default();
        self.variables.finish(&mut self.function, &mut replacements);
        replacements.apply(&mut self.function);
        self.function.sort_blocks();
        if !matches!(self.stage, Stage::Kernel(_)) {
            self.function.attributes.interface = Some(Box::new(self.interface));
        }
        debug_assert_eq!(ir::verify(&self.function), Ok(()));
        Ok(Shader {
            unit: Unit::of_function(self.module, self.function, self.target.machine),
            locations: self.locations,
        })
    }

    fn write_outputs(&mut self, outputs: &[Output]) {
        let mut seen = HashSet::new();
        if let Some(name) = outputs.iter().map(|output| output.name()).find(|name| !seen.insert(name.clone()))
        {
            self.refuse(format!("the {name} is written twice"), "list each output once");
        }
        match (self.stage, outputs) {
            (Stage::Pixel, _) => self.write_pixel_outputs(outputs),
            (Stage::Vertex, _) => self.write_vertex_outputs(outputs),
            (_, []) => {}
            (_, [_, ..]) => self.lacks("outputs", "store to memory"),
        }
    }
}
