//! The context in which shaders are compiled.

use amdgcn_driver::{Error, Goal, Options};

use crate::Binary;
use crate::shader::Shader;

/// Compiles one input after another, on the caller's thread. Give each thread its own.
#[derive(Debug, Default)]
pub struct Compiler {
    pub(crate) options: Options,
}

impl Compiler {
    /// A compiler with these options.
    pub fn new(options: Options) -> Self {
        Self { options }
    }

    /// Compiles a shader for the target that it was built for.
    pub fn compile(&mut self, shader: &Shader) -> Result<Binary, Error> {
        let mut compiled = shader
            .unit
            .clone()
            .compile(&self.options, Goal::Code, 1)
            .map_err(|cause| shader.locations.explain(cause))?;
        compiled.relocate(|_, location| shader.locations.tag(location));
        Ok(Binary::new(compiled))
    }
}
