//! `.sir` and `.mir` texts as the input and the output.

use amdgcn_codegen::info::FunctionInfo;
use amdgcn_codegen::text::{parse_function, parse_program};
use amdgcn_ir::text::{Lines, SyntaxError, parse_module, parse_module_with};
use amdgcn_ir::{CallRecord, Context, Module};
use amdgcn_isa::Target;

use crate::Options;
use crate::diagnostic::{Diagnostic, Error, error, only_warnings};
use crate::lowered::refusal;
use crate::pipeline::{Controls, PassInfo, Runner, Stage};
use crate::shader::Shader;
use crate::target::Request;
use crate::unit::Unit;

const MACHINE_KEYWORDS: [&str; 2] = ["machine_function", "program"];

/// Which of the compiler's own texts a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `.sir`
    Shader,
    /// `.mir`
    Machine,
}

impl Form {
    /// By the word that starts the first function. LLVM's text starts no line so.
    pub fn of(text: &str) -> Option<Self> {
        let mut lines = Lines::new(text);
        let mut first = lines.find(|line| !line.is_at("module") && !line.is_at("global"));
        if first.is_some_and(|line| line.is_at("callable")) {
            first =
                lines.find(|line| MACHINE_KEYWORDS.iter().chain(&["function"]).any(|word| line.is_at(word)));
        }
        match first {
            Some(line) if MACHINE_KEYWORDS.iter().any(|keyword| line.is_at(keyword)) => Some(Self::Machine),
            Some(line) => line.is_at("function").then_some(Self::Shader),
            None => Lines::new(text).next().filter(|line| line.is_at("module (")).map(|_| Self::Shader),
        }
    }
}

/// Reads and verifies shader IR.
pub fn read(text: &str, request: &Request) -> Result<Unit, Error> {
    let mut module = parse_module(text).map_err(syntax_error)?;
    for function in module.functions.iter_mut().chain(module.callees.as_mut_slice()) {
        let fault = |fault| error(fault, "correct the text").within(&function.name);
        amdgcn_ir::verify(function).map_err(fault)?;
        function.sort_blocks();
    }
    Unit::of_module(module, request)
}

/// Functions that single passes run on.
pub struct Functions {
    module: Module,
    functions: Vec<(String, Stage, Target)>,
    warnings: Vec<Diagnostic>,
}

impl Functions {
    /// The functions of a unit, as they were read.
    pub fn of_unit(unit: Unit) -> Result<Self, Error> {
        let refusals = unit.shaders.iter().flat_map(|shader| &shader.remarks.refusals);
        let warnings = only_warnings(unit.diagnostics.iter().chain(refusals).cloned().collect())?;
        let function =
            |shader: Shader| Some((shader.remarks.name, Stage::Shader(shader.body?), shader.remarks.target));
        Ok(Self {
            module: unit.module,
            functions: unit.shaders.into_iter().filter_map(function).collect(),
            warnings,
        })
    }

    /// Reads and verifies machine IR or machine code.
    pub fn of_machine_text(text: &str, request: &Request) -> Result<Self, Error> {
        let target = |info: &FunctionInfo| request.target(&info.attributes).map_err(|cause| cause.message);
        let mut functions = Vec::new();
        let parsed = parse_module_with(text, |mut line, lines| {
            let (name, stage, target) = if line.eat("program") {
                let (program, target) = parse_program(line, lines, &target)?;
                (program.info.name.clone(), Stage::Physical(program), target)
            } else {
                line.expect("machine_function")?;
                let (function, target) = parse_function(line, lines, &target)?;
                (function.info.name.clone(), Stage::Machine(function), target)
            };
            stage.ir().verify().map_err(|fault| line.error(fault))?;
            functions.push((name, stage, target));
            Ok(())
        });
        let mut module = parsed.map_err(syntax_error)?;
        request.settle(&mut module)?;
        Ok(Self { module, functions, warnings: Vec::new() })
    }

    /// Runs these passes and no others, with every check, and gives the text of what they leave and the warnings.
    pub fn run(
        self,
        passes: &[PassInfo],
        options: &Options,
        controls: &Controls,
    ) -> Result<(String, Vec<Diagnostic>), Error> {
        let mut options = *options;
        options.check_allocation = true;
        let mut text = self.module.to_string();
        for (name, stage, target) in self.functions {
            let calls =
                if let Stage::Shader(function) = &stage { CallRecord::all_of(function) } else { Vec::new() };
            let mut runner = Runner { cx: Context::new(&self.module, target, options, calls), controls };
            let outcome = passes.iter().try_fold(stage, |stage, &pass| runner.run_one(pass, stage));
            let stage = outcome.map_err(|cause| refusal(&cause, &name, &runner.cx))?;
            text = text + "\n" + &stage.ir().text(target);
        }
        Ok((text, self.warnings))
    }
}

fn syntax_error(SyntaxError { line, column, message }: SyntaxError) -> Diagnostic {
    Diagnostic { line: Some(line), column: Some(column), ..error(message, "correct the text") }
}
