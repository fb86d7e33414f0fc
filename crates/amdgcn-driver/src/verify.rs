//! Checks an object against the IR that it was compiled from.

use std::borrow::Cow;

use amdgcn_ir::{Context, FloatRules, Function, Module, Options};
use amdgcn_isa::Target;
use amdgcn_sim::{Failure, Settings, Verdict};

use crate::{Diagnostic, Error, Unit, error, only_warnings, parallel, warning};

/// What a passed check has seen.
#[derive(Clone, Debug, Default)]
pub struct Verified {
    /// A line for each function.
    pub summary: Vec<String>,
    /// What was odd about the input or the code.
    pub warnings: Vec<Diagnostic>,
}

impl Unit {
    /// The unit that code compiled under `rules` is checked against.
    pub fn relaxed(mut self, rules: FloatRules) -> Self {
        let bodies = self.shaders.iter_mut().filter_map(|shader| shader.body.as_mut());
        bodies.chain(self.module.callees.as_mut_slice()).for_each(|function| function.relax(rules));
        self
    }

    /// Runs each function and its code in `object` on the same inputs, and compares what they leave.
    pub fn verify(&self, object: &[u8], settings: &Settings, threads: usize) -> Result<Verified, Error> {
        let _span = tracing::debug_span!("verify").entered();
        let refusals = self.shaders.iter().flat_map(|shader| &shader.remarks.refusals);
        let mut diagnostics = only_warnings(self.diagnostics.iter().chain(refusals).cloned().collect())?;
        let mut summary = Vec::new();
        for (name, outcome) in self.verdicts(object, settings, threads) {
            match outcome {
                Ok(amdgcn_sim::Report { runs, blocks_run, blocks, compared, warnings, .. }) => {
                    let name_text = name.escape_debug();
                    summary.push(format!("{name_text}: ok, {runs} runs, {blocks_run} of {blocks} blocks, {compared} values compared"));
                    diagnostics.extend(warnings.iter().map(|text| warning(text).within(name)));
                }
                Err(failure) => diagnostics.push(diagnostic(&failure)),
            }
        }
        Ok(Verified { summary, warnings: only_warnings(diagnostics)? })
    }

    /// The variables and the triple.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The functions that can be compiled, as they were read.
    pub fn functions(&self) -> impl Iterator<Item = (&Function, Target)> {
        self.shaders.iter().filter_map(|shader| Some((shader.body.as_ref()?, shader.remarks.target)))
    }

    /// What the simulator says of each function that can be compiled.
    pub fn verdicts(
        &self,
        object: &[u8],
        settings: &Settings,
        threads: usize,
    ) -> Vec<(&str, Result<amdgcn_sim::Report, Failure>)> {
        parallel::map(self.functions().collect(), threads, |(function, target)| {
            let reference = self.without_textures(function, target);
            (function.name.as_str(), amdgcn_sim::verify(&self.module, &reference, target, object, settings))
        })
    }

    /// The interpreter's texture unit is a hash of the hardware's request, and making that request is all that a
    /// fix-up does. So the reference starts after them. The simulator refuses an operation that is left.
    fn without_textures<'f>(&self, function: &'f Function, target: Target) -> Cow<'f, Function> {
        if !function.has_textures() {
            return Cow::Borrowed(function);
        }
        let (mut expanded, mut cx) =
            (function.clone(), Context::new(&self.module, target, Options::default(), Vec::new()));
        amdgcn_opt::lower_textures(&mut expanded, &mut cx)
            .map_or(Cow::Borrowed(function), |()| Cow::Owned(expanded))
    }
}

fn diagnostic(failure: &Failure) -> Diagnostic {
    let help = match (failure.verdict, failure.seed) {
        (Verdict::Mismatch, Some(seed)) => {
            format!("the code is wrong; --seed {seed} --runs {} repeats this run", failure.runs)
        }
        (Verdict::Mismatch, None) => "the code is wrong".to_owned(),
        (Verdict::Unchecked, _) => "this says nothing of whether the code is right".to_owned(),
    };
    error(failure, help).at(failure.location).within(&failure.function)
}
