//! LLVM IR as the input: compiling it, or only rewriting its image calls.

use amdgcn_image::rewrite::Rules;
use amdgcn_ir::{Attributes, CallRecord, Location};
use amdgcn_llvm::inkwell::context::Context;
use amdgcn_llvm::inkwell::module::Module;
use amdgcn_llvm::{ImageCall, Source, Walked};

use crate::shader::{Remarks, Shader};
use crate::{
    Compiled, Diagnostic, Error, Feature, Goal, Options, Report, Request, Severity, Unit, error, warning,
};

/// The report on a rewritten module, and the warnings.
pub type Rewritten = (Report, Vec<Diagnostic>);

/// Parses, verifies and walks a file.
pub fn read(source: &Source<'_>, request: &Request) -> Result<Unit, Error> {
    unit(source.read().map_err(refusal)?, request).map_err(|cause| locate_error(source, cause))
}

/// Verifies and walks a module.
pub fn walk(module: &Module<'_>, request: &Request) -> Result<Unit, Error> {
    amdgcn_llvm::verify(module).map_err(refusal)?;
    unit(amdgcn_llvm::walk(module), request)
}

/// Compiles the unit that was [`read`] from `source`, and finds the line of all that it has to say.
pub fn compile(
    source: &Source<'_>,
    mut unit: Unit,
    options: &Options,
    goal: Goal,
    threads: usize,
) -> Result<Compiled, Error> {
    let is_report = matches!(goal, Goal::Report | Goal::Svg);
    if is_report && options.optimize && unit.shaders.iter().any(|shader| shader.body.is_none()) {
        plan_without_bodies(source, &mut unit, options)?;
    }
    let mut compiled = unit.compile(options, goal, threads).map_err(|cause| locate_error(source, cause))?;
    locate(source, &mut compiled.warnings);
    if is_report {
        compiled.relocate(|function, location| (location, source.line(function, Some(Location(location)))));
    }
    Ok(compiled)
}

/// A function that has no shader IR gets the rewrites of its LLVM IR in the report.
fn plan_without_bodies(source: &Source<'_>, unit: &mut Unit, options: &Options) -> Result<(), Error> {
    let context = Context::create();
    let module = source.parse(&context).map_err(refusal)?;
    let mut shaders = unit.shaders.iter_mut().peekable();
    for function in amdgcn_llvm::definitions(&module) {
        if let Some(shader) = shaders.next_if(|shader| shader.remarks.name == function.name())
            && shader.body.is_none()
        {
            shader.remarks.calls = rewrite_function(function, &shader.remarks, options).0;
        }
    }
    Ok(())
}

/// Rewrites the image calls of a file, and gives its text too.
pub fn rewrite_source(
    source: &Source<'_>,
    request: &Request,
    options: &Options,
) -> Result<(Vec<u8>, Rewritten), Error> {
    let context = Context::create();
    let module = source.parse(&context).map_err(refusal)?;
    let (all_remarks, mut warnings) =
        rewrite_verified(&module, request, options).map_err(|cause| locate_error(source, cause))?;
    locate(source, &mut warnings);
    Ok((amdgcn_llvm::print(&module), (Report::of_remarks(&all_remarks), warnings)))
}

/// Verifies a module and rewrites its image calls. After an error, nothing has changed.
pub fn rewrite(module: &Module<'_>, request: &Request, options: &Options) -> Result<Rewritten, Error> {
    amdgcn_llvm::verify(module).map_err(refusal)?;
    let (all_remarks, warnings) = rewrite_verified(module, request, options)?;
    Ok((Report::of_remarks(&all_remarks), warnings))
}

fn rewrite_verified(
    module: &Module<'_>,
    request: &Request,
    options: &Options,
) -> Result<(Vec<Remarks>, Vec<Diagnostic>), Error> {
    request.triple(&amdgcn_llvm::triple(module))?;
    let remarks = |function: amdgcn_llvm::Definition<'_>| {
        let name = function.name();
        let target = request.target(&function.attributes()).map_err(|cause| cause.within(&name))?;
        Ok(Remarks { name, target, calls: Vec::new(), textures: Vec::new(), refusals: Vec::new() })
    };
    let mut all_remarks =
        amdgcn_llvm::definitions(module).map(remarks).collect::<Result<Vec<_>, Diagnostic>>()?;
    let mut warnings = Vec::new();
    for (function, remarks) in amdgcn_llvm::definitions(module).zip(&mut all_remarks) {
        let refusal = request.refusals(&function.attributes(), remarks.target.chip()).into_iter().next();
        let mut options = *options;
        options.optimize &= refusal.is_none();
        warnings
            .extend(refusal.map(|it| it.within(&remarks.name).tolerated("the function is left as it is")));
        let (calls, errors) = rewrite_function(function, remarks, &options);
        remarks.calls = calls;
        let tolerate = |cause| diagnostic(cause).within(&remarks.name).tolerated("the call is left as it is");
        warnings.extend(errors.into_iter().map(tolerate));
    }
    Ok((all_remarks, warnings))
}

/// The legal calls, and an error for each of the others.
fn rewrite_function(
    function: amdgcn_llvm::Definition<'_>,
    remarks: &Remarks,
    options: &Options,
) -> (Vec<CallRecord>, Vec<amdgcn_llvm::Error>) {
    let rules = Rules { target: remarks.target, demote_d16: options.demote_d16 };
    let rewritten = function.rewrite_images(remarks.target, options.optimize.then_some(rules));
    let with_record = |(found, record)| CallRecord { record, ..call(&found) };
    (rewritten.calls.into_iter().map(with_record).collect(), rewritten.errors)
}

fn unit(walked: Walked, request: &Request) -> Result<Unit, Error> {
    let Walked { mut module, functions, unsupported, warnings } = walked;
    let request = &request.for_module(&module.triple)?;
    request.settle(&mut module)?;
    let mut bodies = std::mem::take(&mut module.functions).into_iter();
    let mut shaders = Vec::with_capacity(functions.len());
    let mut diagnostics = Feature::warnings(functions.iter().map(|it| (it.name.as_str(), &it.attributes)));
    diagnostics
        .extend(warnings.into_iter().map(|it| Diagnostic { severity: Severity::Warning, ..diagnostic(it) }));
    for function in functions {
        let name = function.name;
        let target = request.target(&function.attributes).map_err(|cause| cause.within(&name))?;
        let calls = function.calls.iter().map(call).collect();
        let remarks = Remarks {
            name,
            target,
            calls,
            textures: Vec::new(),
            refusals: function.unsupported.into_iter().map(diagnostic).collect(),
        };

        let first = diagnostics.len();
        let odd = |call: &ImageCall| Some(warning(call.warning?).at(call.location).within(&remarks.name));
        diagnostics.extend(function.calls.iter().filter_map(odd));
        diagnostics.extend(function.errors.into_iter().map(diagnostic).chain(remarks.illegal_calls()));
        diagnostics[first..].sort_by_key(|diagnostic| diagnostic.location);
        let shader = Shader { remarks, body: function.index.and_then(|_| bodies.next()) };
        shaders.push(shader.screened(request, &function.attributes));
    }
    // As a refusal, what is wrong with the module as a whole still lets a report be made.
    let refusals = shaders.first_mut().map_or(&mut diagnostics, |first| &mut first.remarks.refusals);
    refusals.extend(unsupported.into_iter().map(diagnostic));
    let target = shaders
        .first()
        .map_or_else(|| request.target(&Attributes::default()), |first| Ok(first.remarks.target))?;
    Ok(Unit { module, target, shaders, diagnostics, controls: Default::default() })
}

fn call(found: &ImageCall) -> CallRecord {
    CallRecord::new(found.location, found.desc, found.is_used)
}

fn diagnostic(cause: amdgcn_llvm::Error) -> Diagnostic {
    let amdgcn_llvm::Error { function, location, line, column, cause, help } = cause;
    Diagnostic { function, line, column, ..error(cause, help).at(location) }
}

fn refusal(causes: Vec<amdgcn_llvm::Error>) -> Error {
    Error { diagnostics: causes.into_iter().map(diagnostic).collect() }
}

/// Gives a line to each diagnostic that names a function, and puts them in the order of the text.
pub fn locate(source: &Source<'_>, diagnostics: &mut [Diagnostic]) {
    for it in diagnostics.iter_mut() {
        it.line = it.line.or_else(|| source.line(it.function.as_deref()?, it.location.map(Location)));
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.line);
}

/// As [`locate`], for all that an error holds.
pub fn locate_error(source: &Source<'_>, mut cause: Error) -> Error {
    locate(source, &mut cause.diagnostics);
    // Each function that calls a faulty one has reported it.
    cause.diagnostics.dedup();
    cause
}
