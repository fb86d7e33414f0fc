//! A module on its way out.

use amdgcn_codegen::object::{Code, Image};
use amdgcn_ir::{EntityMap, Global, GlobalId, Os};
use amdgcn_isa::Target;

use crate::lowered::Lowered;
use crate::{Diagnostic, Report};

/// The outcome of [`Unit::compile`](crate::Unit::compile).
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The code of the functions that have any, for assembly or an object.
    pub image: Image,
    /// What was odd about the input.
    pub warnings: Vec<Diagnostic>,
    /// Every function, less its code, and where that is in the image.
    pub(crate) functions: Vec<(Lowered, Option<usize>)>,
}

impl Compiled {
    pub(crate) fn new(
        target: Target,
        os: Os,
        globals: EntityMap<GlobalId, Global>,
        functions: Vec<Lowered>,
        warnings: Vec<Diagnostic>,
    ) -> Self {
        let mut codes = Vec::with_capacity(functions.len());
        let split = |mut function: Lowered| {
            let index = function.code.is_some().then_some(codes.len());
            codes.extend(function.code.take());
            (function, index)
        };
        let functions = functions.into_iter().map(split).collect();
        Self { image: Image { target, os, globals, functions: codes }, warnings, functions }
    }

    /// What became of each image call, and why.
    pub fn report(&self) -> Report {
        let code = |index: &Option<usize>| -> Option<&Code> { self.image.functions.get((*index)?) };
        Report::of_compiled(self.functions.iter().map(|(function, index)| (function, code(index))))
    }

    /// Passes each image call's location through `map`, which may give it a line too.
    pub fn relocate(&mut self, map: impl Fn(&str, u32) -> (u32, Option<u32>)) {
        for (Lowered { history, .. }, _) in &mut self.functions {
            for call in &mut history.calls {
                (call.tag, call.line) = map(call.callee.as_ref().unwrap_or(&history.name), call.tag);
            }
        }
    }
}
