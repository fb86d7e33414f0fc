//! What WebGPU leaves open until a pipeline is made.

use std::borrow::Cow;

use naga::back::PipelineConstants;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::compact::{KeepUnused, compact};
use naga::valid::ModuleInfo;
use naga::{EntryPoint, Module, Override, Span};

use crate::error::{Error, Result};

/// The state of a pipeline that the code depends on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pipeline {
    /// The value of each `override`, by its name or its `@id`. Any number but 0 is `true`.
    pub overrides: Vec<(String, f64)>,
    /// The locations of the vertex inputs that advance with the instance, and not with the vertex.
    pub per_instance: Vec<u32>,
    /// Promises that no multisampled texture has an FMASK, which saves a load up to GFX10.3.
    pub no_fmask: bool,
}

impl Pipeline {
    /// A module with this entry point alone, only the variables that it uses, and constants for its overrides.
    pub(crate) fn specialize(
        &self,
        module: &Module,
        info: &ModuleInfo,
        entry: &EntryPoint,
    ) -> Result<Module> {
        let constants = self.constants(module)?;
        match process_overrides(module, info, Some((entry.stage, &entry.name)), &constants) {
            Ok((Cow::Owned(module), _)) => Ok(module),
            Ok((Cow::Borrowed(module), _)) => {
                let mut module = module.clone();
                compact(&mut module, KeepUnused::No);
                Ok(module)
            }
            Err(PipelineConstantError::MissingValue(key)) => {
                let (name, span) = find(module, &key).map(|(it, span)| (name(it), span)).unwrap_or_default();
                let error =
                    Error::new(format!("the override `{name}` has no default, and no value was given"));
                Err(error.at(span).note(format!("give it one, as with --override {name}=1")))
            }
            Err(PipelineConstantError::ValidationError(cause)) => Err(Error::of_validator(&cause)),
            Err(cause) => {
                Err(Error::new(format!("the overrides of `{}` cannot be applied: {cause}", entry.name)))
            }
        }
    }

    /// naga knows an override that has an id by that alone.
    fn constants(&self, module: &Module) -> Result<PipelineConstants> {
        let constant = |(key, value): &(String, f64)| {
            let (found, span) = find(module, key).ok_or_else(|| unknown(module, key))?;
            let is_float = module.types[found.ty].inner.scalar_kind() == Some(naga::ScalarKind::Float);
            if !is_float && value.fract() != 0.0 {
                return Err(Error::new(format!("the override `{}` cannot be {value}", name(found))).at(span));
            }
            Ok((found.id.map_or_else(|| key.clone(), |id| id.to_string()), *value))
        };
        self.overrides.iter().map(constant).collect()
    }
}

fn find<'m>(module: &'m Module, key: &str) -> Option<(&'m Override, Span)> {
    let has_key =
        |it: &Override| it.name.as_deref() == Some(key) || it.id.is_some_and(|id| key.parse() == Ok(id));
    let (handle, found) = module.overrides.iter().find(|(_, it)| has_key(it))?;
    Some((found, module.overrides.get_span(handle)))
}

fn name(it: &Override) -> &str {
    it.name.as_deref().unwrap_or_default()
}

fn unknown(module: &Module, key: &str) -> Error {
    let names: Vec<_> = module.overrides.iter().filter_map(|(_, it)| it.name.as_deref()).collect();
    let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    Error::new(format!("there is no override `{key}`")).note(format!("the file has: {known}"))
}
