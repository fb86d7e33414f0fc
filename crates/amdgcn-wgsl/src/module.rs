//! A WGSL module, and the translation of one of its entry points.

use std::collections::HashMap;

use amdgcn_lower::shader::Shader;
use amdgcn_lower::{FloatRules, Options, Target};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Binding, BuiltIn, Span};

use crate::error::{Error, Result};
use crate::layout::{Layout, Stage};
use crate::lines::Lines;
use crate::pipeline::Pipeline;
use crate::prepare::{function_names, prepare};
use crate::reflect;
use crate::translate::{Job, translate};

/// WGSL that has been parsed and validated.
#[derive(Debug)]
pub struct Module {
    ir: naga::Module,
    info: ModuleInfo,
    lines: Lines,
    source_bytes: usize,
    functions: HashMap<String, Span>,
}

/// An entry point that is ready for [`amdgcn_lower::Compiler`]. Its locations are lines of the source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Translation {
    /// What to compile, with [`Self::options`].
    pub shader: Shader,
    /// What to set up for it.
    pub layout: Layout,
    is_invariant: bool,
}

impl Module {
    /// Reads and checks a module. Mesh and ray tracing stages are refused.
    pub fn parse(source: &str) -> Result<Self> {
        let ir = naga::front::wgsl::parse_str(&prepare(source)?).map_err(|cause| Error::of_parser(&cause))?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
        let info = validator.validate(&ir).map_err(|cause| Error::of_validator(&cause))?;
        ir.entry_points.iter().try_for_each(|entry| reflect::stage(entry).map(drop))?;
        Ok(Self {
            ir,
            info,
            lines: Lines::new(source),
            source_bytes: source.len(),
            functions: function_names(source),
        })
    }

    /// The name and the stage of each entry point.
    pub fn entry_points(&self) -> impl Iterator<Item = (&str, Stage)> {
        self.ir
            .entry_points
            .iter()
            .filter_map(|entry| Some((entry.name.as_str(), reflect::stage(entry).ok()?)))
    }

    /// The bindings that the module declares, whichever entry points use them. Those that none could use are left out.
    pub fn bindings(&self) -> Vec<crate::layout::Binding> {
        let globals = self.ir.global_variables.iter();
        globals.filter_map(|(_, global)| reflect::binding(&self.ir, global).ok()?).collect()
    }

    /// The stage of the entry point with this name. The error lists the names that there are.
    pub fn stage_of(&self, entry: &str) -> Result<Stage> {
        reflect::stage(self.find(entry)?)
    }

    /// Builds the shader of the entry point with this name.
    pub fn translate(&self, entry: &str, target: &Target, pipeline: &Pipeline) -> Result<Translation> {
        let module = pipeline.specialize(&self.ir, &self.info, self.find(entry)?)?;
        let entry = &module.entry_points[0];
        let name = self.functions.get(&entry.name).copied().unwrap_or_default();
        let layout = reflect::layout(&module, entry, pipeline).map_err(|error| error.at(name))?;
        let (lines, source_bytes) = (&self.lines, self.source_bytes);
        let job = Job { module: &module, entry, name, layout: &layout, pipeline, lines, source_bytes };
        let shader = translate(job, target).map_err(|error| error.at(name))?;
        let invariant = Binding::BuiltIn(BuiltIn::Position { invariant: true });
        let is_invariant = reflect::outputs(&module, entry).any(|(binding, _)| *binding == invariant);
        Ok(Translation { shader, layout, is_invariant })
    }

    fn find(&self, entry: &str) -> Result<&naga::EntryPoint> {
        self.ir.entry_points.iter().find(|it| it.name == entry).ok_or_else(|| {
            let names: Vec<_> = self.entry_points().map(|(name, _)| name).collect();
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            Error::new(format!("there is no entry point `{entry}`")).note(format!("the file has: {known}"))
        })
    }
}

impl Translation {
    /// The options that WGSL allows: relaxed math, unless the position is `@invariant`. Then the result must not
    /// depend on which products the rest of the shader lets fuse.
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.float_rules = if self.is_invariant { FloatRules::Exact } else { FloatRules::Relaxed };
        options
    }
}
