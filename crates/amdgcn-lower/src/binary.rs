//! What a compilation gives.

use std::fmt;

use amdgcn_codegen::object::{Code, CodeObject};
use amdgcn_driver::{Compiled, Diagnostic, FloatRules};

use crate::launch::Launch;

/// The machine code of a shader, or of all the functions of an LLVM module.
#[derive(Clone, Debug)]
pub struct Binary {
    compiled: Compiled,
    functions: Vec<Function>,
}

/// The machine code of one function, and what a driver must set up for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Its symbol.
    pub name: String,
    /// The instructions, to be placed at a multiple of 256 bytes.
    pub code: Vec<u8>,
    /// Whether [`Self::code`] has holes for addresses. [`Launch::relocations`] lists them.
    pub needs_relocation: bool,
    /// The scalar registers to declare, with `vcc` and the like.
    pub sgprs: u16,
    /// The vector registers to declare.
    pub vgprs: u16,
    /// The scratch memory for each lane.
    pub scratch_bytes: u32,
    /// The LDS for each workgroup.
    pub lds_bytes: u32,
    /// `SPI_PS_INPUT_ADDR` of a pixel shader.
    pub ps_input_addr: u32,
    /// `SPI_PS_INPUT_ENA` of a pixel shader.
    pub ps_input_ena: u32,
    /// Whether it can discard pixels.
    pub discards: bool,
    /// All that it takes to start it.
    pub launch: Launch,
    pub(crate) machine: amdgcn_isa::Target,
}

/// What became of each image operation, and why. It displays as text for people.
#[derive(Clone, Debug)]
pub struct Report(pub(crate) amdgcn_driver::Report);

impl Binary {
    pub(crate) fn new(compiled: Compiled) -> Self {
        let object = &compiled.code_object;
        Self {
            functions: object.functions().iter().map(|code| Function::new(code, object)).collect(),
            compiled,
        }
    }

    pub(crate) fn float_rules(&self) -> FloatRules {
        self.compiled.float_rules
    }

    /// Each function, in the order of the input. A built shader is one function.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// All the functions as a relocatable ELF object.
    pub fn object(&self) -> Vec<u8> {
        self.compiled.code_object.object()
    }

    /// All the functions as assembly, in llvm-mc's syntax.
    pub fn assembly(&self) -> String {
        self.compiled.code_object.assembly()
    }

    /// What became of each image operation.
    pub fn report(&self) -> Report {
        Report(self.compiled.report())
    }

    /// What was odd about the input.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.compiled.warnings
    }
}

impl Function {
    fn new(code: &Code, object: &CodeObject) -> Self {
        let (abi, usage) = (&code.info.abi, &code.resources.usage);
        Self {
            name: code.info.name.clone(),
            code: code.words().iter().flat_map(|word| word.to_le_bytes()).collect(),
            needs_relocation: code.needs_relocation(),
            sgprs: code.resources.sgprs,
            vgprs: code.resources.vgprs,
            scratch_bytes: usage.scratch_bytes,
            lds_bytes: abi.lds.bytes,
            ps_input_addr: abi.inputs.pixel.allocated,
            ps_input_ena: abi.inputs.pixel.enabled,
            discards: usage.kills,
            machine: code.resources.target,
            launch: object.launch(code),
        }
    }
}

impl Report {
    /// The report in the format of `amdgcn-lower --emit=json`.
    pub fn json(&self) -> String {
        self.0.json()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
