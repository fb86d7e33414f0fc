//! One function on its way through the pipeline, with all that the report needs of it.

use amdgcn_codegen::object::Code;
use amdgcn_codegen::{Live, sched};
use amdgcn_ir::{self as ir, Context, Module};

use crate::pipeline::{Controls, Runner};
use crate::shader::{Remarks, Shader};
use crate::{Diagnostic, Goal, Options, error};

/// One function after the passes.
#[derive(Clone, Debug)]
pub(crate) struct Lowered {
    pub remarks: Remarks,
    pub code: Option<Code>,
    /// For a picture: the live values after each instruction that the allocator gets.
    pub pressure: Vec<Live>,
    /// Whether the refusal is the compiler's own fault.
    pub is_internal_error: bool,
}

pub(crate) fn lower(
    module: &Module,
    shader: Shader,
    options: &Options,
    controls: &Controls,
    goal: Goal,
) -> Lowered {
    let Shader { remarks, body } = shader;
    let mut lowered = Lowered { remarks, code: None, pressure: Vec::new(), is_internal_error: false };
    let Some(function) = body else { return lowered };
    let _span = tracing::debug_span!("compile", function = function.name).entered();
    let mut options = *options;
    options.check_allocation |= cfg!(debug_assertions);
    let calls = std::mem::take(&mut lowered.remarks.calls);
    let mut runner = Runner { cx: Context::new(module, lowered.remarks.target, options, calls), controls };
    let outcome = lowered.run(&mut runner, function, goal);
    if let Err(cause) = outcome {
        lowered.is_internal_error = cause.is_internal;
        lowered.remarks.refusals.push(refusal(&cause, &lowered.remarks.name, &runner.cx));
    }
    (lowered.remarks.calls, lowered.remarks.textures) = (runner.cx.calls, runner.cx.textures);
    lowered
}

/// Why a pass gave up, for the user.
pub(crate) fn refusal(cause: &ir::Error, function: &str, cx: &Context<'_>) -> Diagnostic {
    let help = if cause.is_internal {
        "this is a fault in amdgcn-lower; please report it with the input"
    } else {
        "avoid it, or compile this function with llc"
    };
    match cause.location.and_then(|location| cx.inlined_from(location)) {
        Some((callee, location)) => error(cause, help).at(location).within(&callee.name),
        None => error(cause, help).at(cause.location).within(function),
    }
}

impl Lowered {
    fn run(&mut self, runner: &mut Runner<'_>, function: ir::Function, goal: Goal) -> Result<(), ir::Error> {
        let function = runner.select(function)?;
        if goal == Goal::Svg {
            self.pressure = sched::register_pressure(&function);
        }
        self.code = Some(runner.finish(function)?);
        Ok(())
    }
}
