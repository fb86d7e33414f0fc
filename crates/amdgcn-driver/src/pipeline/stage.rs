//! What the runner needs of each IR: to verify it and to print it.

use amdgcn_codegen::machine::Program;
use amdgcn_codegen::mir;
use amdgcn_codegen::object::Code;
use amdgcn_codegen::text::display_physical;
use amdgcn_ir as ir;
use amdgcn_isa::Target;

pub(crate) trait Ir {
    /// Describes the first broken invariant.
    fn verify(&self) -> Result<(), String>;
    fn text(&self, target: Target) -> String;
}

impl Ir for ir::Function {
    fn verify(&self) -> Result<(), String> {
        ir::verify(self).map_err(|fault| fault.to_string())
    }

    fn text(&self, _: Target) -> String {
        self.to_string()
    }
}

impl Ir for mir::Function {
    fn verify(&self) -> Result<(), String> {
        mir::verify::verify(self)
    }

    fn text(&self, target: Target) -> String {
        self.display(target).to_string()
    }
}

impl Ir for Program {
    fn verify(&self) -> Result<(), String> {
        Program::verify(self)
    }

    fn text(&self, target: Target) -> String {
        self.display(target).to_string()
    }
}

impl Ir for Code {
    /// The encoder has checked each instruction.
    fn verify(&self) -> Result<(), String> {
        Ok(())
    }

    fn text(&self, target: Target) -> String {
        self.insts().map(|inst| format!("  {}\n", display_physical(inst, target))).collect()
    }
}

/// A function in any of the IRs.
pub(crate) enum Stage {
    Shader(ir::Function),
    Machine(mir::Function),
    Physical(Program),
    Encoded(Code),
}

impl Stage {
    pub fn ir(&self) -> &dyn Ir {
        match self {
            Self::Shader(function) => function,
            Self::Machine(function) => function,
            Self::Physical(program) => program,
            Self::Encoded(code) => code,
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Shader(_) => "shader IR",
            Self::Machine(_) => "machine IR",
            Self::Physical(_) => "machine code",
            Self::Encoded(_) => "bytes",
        }
    }
}
