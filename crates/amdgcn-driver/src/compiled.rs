//! A module on its way out.

use amdgcn_codegen::object::CodeObject;
use amdgcn_ir::{FloatRules, Module};
use amdgcn_isa::Target;

use crate::lowered::Lowered;
use crate::{Diagnostic, Report, error};

/// The outcome of [`Unit::compile`](crate::Unit::compile).
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The code of the functions that have any, for assembly or an object.
    pub code_object: CodeObject,
    /// What was odd about the input.
    pub warnings: Vec<Diagnostic>,
    /// Those that the code was compiled under.
    pub float_rules: FloatRules,
    /// Every function, less its code, and where that is in the code object.
    pub(crate) functions: Vec<(Lowered, Option<usize>)>,
}

impl Compiled {
    pub(crate) fn new(
        target: Target,
        module: &Module,
        functions: Vec<Lowered>,
        warnings: Vec<Diagnostic>,
        is_report: bool,
        float_rules: FloatRules,
    ) -> Result<Self, Diagnostic> {
        let mut codes = Vec::with_capacity(functions.len());
        let split = |mut function: Lowered| {
            let index = function.code.is_some().then_some(codes.len());
            codes.extend(function.code.take());
            (function, index)
        };
        let functions = functions.into_iter().map(split).collect();
        let code_object = if is_report {
            CodeObject::without_sections(module, target, codes)
        } else {
            CodeObject::new(module, target, codes)
                .map_err(|cause| error(cause, "change the module, or compile it with llc"))?
        };
        Ok(Self { code_object, warnings, float_rules, functions })
    }

    /// What became of each image call, and why.
    pub fn report(&self) -> Report {
        Report::of_compiled(&self.functions, &self.code_object)
    }

    /// Passes the location of each image call and texture operation through `map`, which may give a call a line too.
    pub fn relocate(&mut self, map: impl Fn(&str, u32) -> (u32, Option<u32>)) {
        for (Lowered { remarks, .. }, _) in &mut self.functions {
            for call in &mut remarks.calls {
                (call.tag, call.line) = map(call.callee.as_ref().unwrap_or(&remarks.name), call.tag);
            }
            for texture in &mut remarks.textures {
                (texture.tag, texture.line) = map(&remarks.name, texture.tag);
            }
        }
    }
}
