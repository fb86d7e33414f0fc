//! A module on its way in: each function with its target and its image calls.

use amdgcn_ir::{CallRecord, Function, Module, Op, Os};
use amdgcn_isa::Target;

use crate::{Compiled, Diagnostic, Error, Options, error, image_error, lowered, only_warnings, parallel};

/// The functions of one input, ready to be compiled.
#[derive(Clone, Debug)]
pub struct Unit {
    /// Without its functions.
    pub(crate) module: Module,
    /// That of the output file.
    pub(crate) target: Target,
    pub(crate) os: Os,
    pub(crate) shaders: Vec<Shader>,
    /// All that was found on the way in, apart from the shaders' refusals.
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// One function of a [`Unit`].
#[derive(Clone, Debug)]
pub(crate) struct Shader {
    pub history: History,
    /// `None` if it has errors or refusals.
    pub body: Option<Function>,
}

/// What a report knows of a function, with or without its code.
#[derive(Clone, Debug)]
pub(crate) struct History {
    pub name: String,
    pub target: Target,
    /// Sorted by location. The partner of a note is a place in this list.
    pub calls: Vec<CallRecord>,
    /// What keeps the function from being compiled, though its image calls are sound.
    pub refusals: Vec<Diagnostic>,
}

/// What a compilation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Machine code for every function.
    Code,
    /// A report. A function that cannot be compiled is a warning.
    Report,
    /// A report with the register pressure.
    Picture,
    /// The machine IR of every function.
    Mir,
}

impl History {
    /// An error for each call that the chip cannot run.
    pub fn illegal_calls(&self) -> impl Iterator<Item = Diagnostic> {
        self.calls.iter().filter_map(|call| {
            let cause = call.record.written.validate(self.target).err()?;
            Some(image_error(&cause).at(call.location).within(&self.name))
        })
    }
}

impl Unit {
    /// A unit of one verified function, whose image operations each have a location of their own.
    pub fn of_function(module: Module, function: Function, target: Target) -> Self {
        let uses = function.use_counts();
        let call = |inst| {
            let Op::Image(desc) = function.op(inst) else { return None };
            Some(CallRecord::new(
                function.location(inst),
                desc,
                function.results(inst).any(|result| uses[result] > 0),
            ))
        };
        let mut calls: Vec<_> = function.all_insts().filter_map(call).collect();
        calls.sort_by_key(|call| call.location);
        let history = History { name: function.name.clone(), target, calls, refusals: Vec::new() };
        Self {
            os: Os::of_triple(&module.triple),
            module,
            target,
            diagnostics: history.illegal_calls().collect(),
            shaders: vec![Shader { history, body: Some(function) }],
        }
    }

    /// Compiles the functions on up to `threads` threads. The outcome does not depend on how many.
    pub fn compile(self, options: &Options, goal: Goal, threads: usize) -> Result<Compiled, Error> {
        let Self { module, target, os, shaders, mut diagnostics } = self;
        let is_report = matches!(goal, Goal::Report | Goal::Picture);
        if !is_report {
            diagnostics.extend(shaders.iter().find_map(|shader| other_chip(&shader.history, target)));
        }
        let is_refused = diagnostics.iter().any(Diagnostic::is_error);
        let functions = parallel::map(shaders, threads, |mut shader| {
            shader.body.take_if(|_| is_refused);
            lowered::lower(&module, shader, options, goal)
        });
        for function in &functions {
            let refusals = function.history.refusals.iter().cloned();
            if is_report && !function.is_internal_error {
                diagnostics
                    .extend(refusals.take(1).map(|refusal| refusal.tolerated("the report has no registers")));
            } else {
                diagnostics.extend(refusals);
            }
        }
        Ok(Compiled::new(target, os, module.globals, functions, only_warnings(diagnostics)?))
    }
}

fn other_chip(history: &History, first: Target) -> Option<Diagnostic> {
    let (own, first) = (history.target.chip(), first.chip());
    let cause = || format!("one output cannot hold code for both {first} and {own}");
    (own != first).then(|| error(cause(), "pass -mcpu, or split the module").within(&history.name))
}
