//! The passes that one function goes through.

use amdgcn_codegen::Insight;
use amdgcn_codegen::emit::{Code, EmitError};
use amdgcn_ir::{Function, Module, opt};

use crate::unit::{History, Shader};
use crate::{Goal, Options, error, rewrite};

/// One function after the passes.
#[derive(Clone, Debug)]
pub(crate) struct Lowered {
    pub history: History,
    pub code: Option<Code>,
    /// The location of each image instruction of the code.
    pub image_calls: Vec<u32>,
    pub insight: Option<Insight>,
    /// Whether the refusal is the compiler's own fault.
    pub is_internal_error: bool,
}

pub(crate) fn run(module: &Module, shader: Shader, options: &Options, goal: Goal) -> Lowered {
    let Shader { history, body } = shader;
    let mut lowered =
        Lowered { history, code: None, image_calls: Vec::new(), insight: None, is_internal_error: false };
    let Some(mut function) = body else { return lowered };
    let _span = tracing::debug_span!("compile", function = function.name).entered();
    if let Some(rules) = options.rules(lowered.history.target) {
        let shared_reads = opt::simplify(&mut function);
        rewrite::rewrite(&mut function, rules, &mut lowered.history.calls);
        rewrite::note_shared_reads(&shared_reads, &mut lowered.history.calls);
        opt::finish(&mut function, rules.target);
    } else {
        opt::drop_repeated_reads(&mut function);
        opt::remove_unordered_dead_code(&mut function);
    }
    if let Err(cause) = lowered.generate(module, function, options, goal) {
        let help = if cause.is_internal {
            "this is a fault in amdgcn-lower; please report it with the input"
        } else {
            "avoid it, or compile this function with llc"
        };
        lowered.is_internal_error = cause.is_internal;
        lowered.history.refusals.push(error(&cause, help).at(cause.location).within(&lowered.history.name));
    }
    lowered
}

impl Lowered {
    fn generate(
        &mut self,
        module: &Module,
        function: Function,
        options: &Options,
        goal: Goal,
    ) -> Result<(), amdgcn_codegen::Error> {
        let (target, options) = (self.history.target, options.for_codegen());
        if matches!(goal, Goal::Picture | Goal::Mir) {
            self.insight = Some(amdgcn_codegen::inspect(module, function.clone(), target, &options)?);
        }
        if goal != Goal::Mir {
            let heading = heading(&function);
            let mut program = amdgcn_codegen::compile(module, function, target, &options)?;
            self.image_calls = std::mem::take(&mut program.image_calls);
            self.code = Some(Code::new(&heading, program, target).map_err(codegen_error)?);
        }
        Ok(())
    }
}

/// What the output says of a function apart from its code.
fn heading(function: &Function) -> Function {
    let mut heading = Function::new(function.name.clone(), function.convention);
    heading.linkage = function.linkage;
    heading.attributes = function.attributes.clone();
    heading
}

fn codegen_error(cause: EmitError) -> amdgcn_codegen::Error {
    let is_internal = matches!(cause, EmitError::Illegal { .. });
    amdgcn_codegen::Error { is_internal, ..amdgcn_codegen::Error::new(cause.to_string()) }
}
