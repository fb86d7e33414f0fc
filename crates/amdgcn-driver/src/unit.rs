//! A module on its way in: each function with its target and its image calls.

use std::collections::BTreeMap;

use amdgcn_ir::{ArgumentKind, Function, Module, Param, Type};
use amdgcn_isa::Target;

use crate::shader::{Remarks, Shader};
use crate::{
    Compiled, Controls, Diagnostic, Error, Feature, Goal, Options, Request, error, lowered, only_warnings,
    parallel,
};

/// The functions of one input, ready to be compiled.
#[derive(Clone, Debug)]
pub struct Unit {
    /// Without its functions.
    pub(crate) module: Module,
    /// That of the output file.
    pub(crate) target: Target,
    pub(crate) shaders: Vec<Shader>,
    /// All that was found on the way in, apart from the shaders' refusals.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The passes to skip and to watch.
    pub controls: Controls,
}

impl Unit {
    /// A unit of one verified function, whose image operations each have a location of their own.
    pub fn of_function(module: Module, function: Function, target: Target) -> Self {
        let remarks = Remarks::of(&function, target);
        Self {
            module,
            target,
            controls: Controls::default(),
            diagnostics: remarks.illegal_calls().collect(),
            shaders: vec![Shader { remarks, body: Some(function) }],
        }
    }

    /// Lets `rename` replace the type's name that the metadata will have for each scalar or vector that a kernel
    /// takes. It gets the name from the source, the size, and the type and number of the lanes.
    pub fn rename_argument_types(&mut self, rename: impl Fn(&str, u32, Type, usize) -> Option<String>) {
        for function in self.shaders.iter_mut().filter_map(|shader| shader.body.as_mut()) {
            let typed =
                |it: &Param| Some((it.kernarg_offset?, (function.ty(*it.values.first()?), it.values.len())));
            let types: BTreeMap<_, _> = function.params.iter().filter_map(typed).collect();
            let arguments = function.attributes.kernel.iter_mut().flat_map(|kernel| &mut kernel.arguments);
            for argument in arguments.filter(|argument| argument.kind == ArgumentKind::Value) {
                if let Some(&(ty, lanes)) = types.get(&argument.offset)
                    && let Some(name) = rename(&argument.type_name, argument.size, ty, lanes)
                {
                    argument.type_name = name;
                }
            }
        }
    }

    /// A unit of verified functions.
    pub(crate) fn of_module(mut module: Module, request: &Request) -> Result<Self, Error> {
        let request = &request.for_module(&module.triple)?;
        let mut diagnostics =
            Feature::warnings(module.functions.iter().map(|it| (it.name.as_str(), &it.attributes)));
        request.settle(&mut module)?;
        let shader = |function: Function| {
            let target =
                request.target(&function.attributes).map_err(|cause| cause.within(&function.name))?;
            let attributes = function.attributes.clone();
            Ok(Shader { remarks: Remarks::of(&function, target), body: Some(function) }
                .screened(request, &attributes))
        };
        let shaders = module.functions.drain(..).map(shader).collect::<Result<Vec<_>, Diagnostic>>()?;
        diagnostics.extend(shaders.iter().flat_map(|shader| shader.remarks.illegal_calls()));
        let first = shaders.first().map(|first| Ok(first.remarks.target));
        Ok(Self {
            target: first.unwrap_or_else(|| request.target(&Default::default()))?,
            diagnostics,
            controls: Controls::default(),
            module,
            shaders,
        })
    }

    /// Compiles the functions on up to `threads` threads. The outcome does not depend on how many.
    pub fn compile(self, options: &Options, goal: Goal, threads: usize) -> Result<Compiled, Error> {
        let Self { module, mut target, shaders, mut diagnostics, controls } = self;
        let is_report = matches!(goal, Goal::Report | Goal::Svg);
        if !is_report {
            match shaders.iter().try_fold(target, |target, shader| joined(target, &shader.remarks)) {
                Ok(joined) => target = joined,
                Err(conflict) => diagnostics.push(conflict),
            }
        }
        let is_refused = diagnostics.iter().any(Diagnostic::is_error);
        let functions = parallel::map(shaders, threads, |mut shader| {
            shader.body.take_if(|_| is_refused);
            lowered::lower(&module, shader, options, &controls, goal)
        });
        for function in &functions {
            let refusals = function.remarks.refusals.iter().cloned();
            if is_report && !function.is_internal_error {
                diagnostics
                    .extend(refusals.take(1).map(|refusal| refusal.tolerated("the report has no registers")));
            } else {
                diagnostics.extend(refusals);
            }
        }
        Ok(Compiled::new(
            target,
            &module,
            functions,
            only_warnings(diagnostics)?,
            is_report,
            options.float_rules,
        )?)
    }
}

/// The target of an output that holds this function too.
fn joined(output: Target, function: &Remarks) -> Result<Target, Diagnostic> {
    output.joined(function.target).map_err(|both| {
        let cause = format!("one output cannot hold code for both {both}");
        error(cause, "pass -mcpu or -mattr, or split the module").within(&function.name)
    })
}
