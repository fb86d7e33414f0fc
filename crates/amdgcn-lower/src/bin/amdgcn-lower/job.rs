//! What a worker does with one file.

use std::borrow::Cow;

use amdgcn_driver::text::{self, Form, Functions};
use amdgcn_driver::{
    Compiled, Controls, Diagnostic, Error, Goal, Options, PassInfo, Report, Request, Unit, Verified, error,
    llvm,
};
use amdgcn_llvm::Source;
use amdgcn_sim::Settings;

use crate::args::{Compile, Emit, Run, Verify};
use crate::console::{Excerpts, printable};
use crate::run::numbers;
use crate::worker::{Job, Outcome, with_compiler_limits, with_reader_limits};
use crate::{files, timing};

#[derive(Clone, Copy)]
pub enum Task<'a> {
    Compile(&'a Compile),
    Verify(&'a Verify),
    Run(&'a Run),
}

/// All that is the same for each file.
pub struct Setup<'a> {
    pub task: Task<'a>,
    pub request: Request,
    pub options: Options,
    pub controls: Controls,
    pub threads: usize,
}

/// An output and its warnings.
type Product = (Vec<u8>, Vec<Diagnostic>);

impl Setup<'_> {
    pub fn run(&self, job: &Job) -> Outcome {
        let source = Source::new(&job.bytes);
        let product = match self.task {
            Task::Compile(compile) if !compile.run_pass.is_empty() => {
                self.run_passes(job, &source, &compile.run_pass)
            }
            Task::Compile(compile) => self.emit(job, &source, compile.emit),
            Task::Verify(verify) => self.verify(job, &source, verify),
            Task::Run(_) => self.object_to_run(job, &source),
        };
        let succeeded = product.is_ok();
        let (output, diagnostics) = product.unwrap_or_else(|cause| (Vec::new(), cause.diagnostics));
        let text = if diagnostics.is_empty() { None } else { source.text() };
        let messages = Excerpts::new(&job.name, text.as_deref().unwrap_or_default()).render_all(&diagnostics);
        Outcome { succeeded, output, messages, times: timing::take() }
    }

    fn read(&self, job: &Job, source: &Source<'_>) -> Result<Unit, Error> {
        let mut unit = with_reader_limits(job.bytes.len(), || match own_text(source) {
            None => llvm::read(source, &self.request),
            Some((Form::Shader, text)) => text::read(&text, &self.request),
            Some((Form::Machine, _)) => {
                Err(error("machine IR is read only to run passes on it", "pass --run-pass").into())
            }
        })?;
        unit.controls = self.controls.clone();
        Ok(unit)
    }

    /// With no passes, this gives the IR as it was read.
    fn run_passes(&self, job: &Job, source: &Source<'_>, passes: &[PassInfo]) -> Result<Product, Error> {
        with_compiler_limits(job.bytes.len(), || {
            let functions = match own_text(source) {
                Some((Form::Machine, text)) => Functions::of_machine_text(&text, &self.request),
                _ => Functions::of_unit(self.read(job, source)?),
            };
            let ran = functions.and_then(|functions| functions.run(passes, &self.options, &self.controls));
            let (text, warnings) = ran.map_err(|cause| llvm::locate_error(source, cause))?;
            Ok((text.into_bytes(), warnings))
        })
    }

    fn compile(&self, job: &Job, source: &Source<'_>, unit: Unit, goal: Goal) -> Result<Compiled, Error> {
        with_compiler_limits(job.bytes.len(), || {
            llvm::compile(source, unit, &self.options, goal, self.threads)
        })
    }

    fn emit(&self, job: &Job, source: &Source<'_>, emit: Emit) -> Result<Product, Error> {
        let mut output = Vec::new();
        if job.labelled && matches!(emit, Emit::Asm | Emit::Llvm | Emit::Ir | Emit::Mir) {
            output = format!("; {}\n", printable(&job.name)).into_bytes();
        }
        let goal = match emit {
            Emit::Llvm => {
                let rewrite = || llvm::rewrite_source(source, &self.request, &self.options);
                let (text, (_, warnings)) = with_reader_limits(job.bytes.len(), rewrite)?;
                output.extend(text);
                return Ok((output, warnings));
            }
            Emit::Ir | Emit::Mir => {
                let passes = if emit == Emit::Mir {
                    self.controls.before_allocation(&self.options)
                } else {
                    Vec::new()
                };
                let (text, warnings) = self.run_passes(job, source, &passes)?;
                output.extend(text);
                return Ok((output, warnings));
            }
            Emit::Asm | Emit::Obj | Emit::Null => Goal::Code,
            Emit::Report | Emit::Json => Goal::Report,
            Emit::Svg => Goal::Svg,
        };
        let unit = self.read(job, source)?;
        let compiled = self.compile(job, source, unit, goal)?;
        let body = match emit {
            Emit::Asm => compiled.code_object.assembly().into_bytes(),
            Emit::Obj => compiled.code_object.object(),
            Emit::Report => report(job, &compiled).to_string().into_bytes(),
            Emit::Json => report(job, &compiled).json().into_bytes(),
            Emit::Svg => report(job, &compiled).svg().into_bytes(),
            Emit::Llvm | Emit::Ir | Emit::Mir | Emit::Null => return Ok((Vec::new(), compiled.warnings)),
        };
        output.extend(body);
        Ok((output, compiled.warnings))
    }

    fn object_to_run(&self, job: &Job, source: &Source<'_>) -> Result<Product, Error> {
        let mut unit = self.read(job, source)?;
        unit.rename_argument_types(numbers::better_type_name);
        let compiled = self.compile(job, source, unit, Goal::Code)?;
        Ok((compiled.code_object.object(), compiled.warnings))
    }

    fn verify(&self, job: &Job, source: &Source<'_>, verify: &Verify) -> Result<Product, Error> {
        let unit = self.read(job, source)?;
        let object = match &verify.against {
            Some(path) => files::read(path).map_err(|mut cause| {
                cause.message = format!("{}: {}", path.display(), cause.message);
                cause
            })?,
            None => self.compile(job, source, unit.clone(), Goal::Code)?.code_object.object(),
        };
        let mut settings =
            Settings { seed: verify.seed, foreign: verify.against.is_some(), ..Settings::default() };
        settings.runs = verify.runs.unwrap_or(settings.runs);
        let verified = unit.relaxed(self.options.float_rules).verify(&object, &settings, self.threads);
        let Verified { summary, mut warnings } =
            verified.map_err(|cause| llvm::locate_error(source, cause))?;
        llvm::locate(source, &mut warnings);
        let file = if job.labelled { format!("{}: ", printable(&job.name)) } else { String::new() };
        Ok((summary.iter().flat_map(|line| format!("{file}{line}\n").into_bytes()).collect(), warnings))
    }
}

/// The text of a `.sir` or `.mir` file.
fn own_text<'s>(source: &'s Source<'_>) -> Option<(Form, Cow<'s, str>)> {
    source.text().and_then(|text| Some((Form::of(&text)?, text)))
}

fn report(job: &Job, compiled: &Compiled) -> Report {
    if job.labelled { compiled.report().of_file(&job.name) } else { compiled.report() }
}
