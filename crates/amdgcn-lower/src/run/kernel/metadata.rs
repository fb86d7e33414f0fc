//! A kernel as its code object describes it ("Code Object V5 Metadata" in AMDGPUUsage).

use std::fmt;

use amdgcn_driver::{Diagnostic, error};
use amdgcn_isa::Chip;
use amdgcn_sim::device::{self as sim, LoadError, describe_object};
use serde::Deserialize;

use super::grid::Limits;
use super::parameter::{Entry, Parameter, ParameterKind};
use crate::{Error, Target};

/// Twice what the compiler accepts.
const MOST_KERNARG_BYTES: u32 = 1 << 20;
const RECOMPILE: &str = "compile an amdgpu_kernel for amdgcn-amd-amdhsa";

/// One kernel of a code object for amdhsa, from this compiler or any other.
///
/// It displays as its name and a numbered line for each parameter.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub(super) object: Vec<u8>,
    chip: Chip,
    name: String,
    parameters: Vec<Parameter>,
    /// The arguments that the runtime adds.
    pub(super) hidden: Vec<Entry>,
    pub(super) kernarg_bytes: u32,
    pub(super) limits: Limits,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Note {
    #[serde(rename = "amdhsa.kernels")]
    kernels: Vec<Description>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Description {
    #[serde(rename = ".name")]
    name: String,
    #[serde(rename = ".args")]
    arguments: Vec<Entry>,
    #[serde(rename = ".kernarg_segment_size")]
    kernarg_bytes: u32,
    #[serde(flatten)]
    limits: Limits,
}

impl Kernel {
    /// Finds a kernel in an ELF object, such as [`Binary::object`](crate::Binary::object) or a `.hsaco` file.
    /// An object that has only one needs no name.
    pub fn new(object: &[u8], name: Option<&str>) -> Result<Self, Error> {
        let (chip, note) = describe_object(object).map_err(|cause| match cause {
            sim::Error::Load(LoadError::OtherChip) => {
                error("the object names no known chip", "give llc -mcpu")
            }
            _ => error(cause, RECOMPILE),
        })?;
        let damaged = |cause: String| error(format!("the object's metadata is damaged: {cause}"), RECOMPILE);
        let note = note.map(rmp_serde::from_slice::<Note>).transpose();
        let kernels = note.map_err(|cause| damaged(cause.to_string()))?.unwrap_or_default().kernels;
        let Description { name, arguments, kernarg_bytes, limits } = choose(kernels, name)?;
        let is_inside = |entry: &Entry| entry.offset.saturating_add(entry.size) <= kernarg_bytes;
        if kernarg_bytes > MOST_KERNARG_BYTES || !arguments.iter().all(is_inside) {
            return Err(damaged("the arguments do not fit the kernarg segment".into()).into());
        }
        let (hidden, declared): (Vec<_>, Vec<_>) =
            arguments.into_iter().partition(|entry| entry.kind.starts_with("hidden_"));
        let mut parameters: Vec<_> = declared.into_iter().map(Parameter::new).collect();
        if hidden.iter().any(|entry| entry.kind == "hidden_dynamic_lds_size")
            && parameters.iter().all(|parameter| parameter.kind != ParameterKind::Local)
        {
            parameters.push(Parameter::dynamic_lds());
        }
        Ok(Self { object: object.to_vec(), chip, name, parameters, hidden, kernarg_bytes, limits })
    }

    /// Its symbol.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The chip that it was compiled for.
    pub fn target(&self) -> Result<Target, Error> {
        Target::new(self.chip.name())
    }

    /// What a launch must give it, in order. Dynamic LDS that no parameter points to, as in HIP, comes last.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }
}

fn choose(kernels: Vec<Description>, name: Option<&str>) -> Result<Description, Diagnostic> {
    let names: Vec<_> = kernels.iter().map(|kernel| kernel.name.escape_debug().to_string()).collect();
    let help = format!("name one of: {}", names.join(", "));
    let mut fitting = kernels.into_iter().filter(|kernel| name.is_none_or(|name| name == kernel.name));
    match (fitting.next(), fitting.next(), name) {
        (Some(kernel), None, _) => Ok(kernel),
        _ if names.is_empty() => Err(error("the code has no kernel", RECOMPILE)),
        (None, _, Some(name)) => Err(error(format!("there is no kernel `{}`", name.escape_debug()), help)),
        _ => Err(error(format!("the code has {} kernels", names.len()), help)),
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.parameters.len();
        write!(
            f,
            "`{}` takes {count} argument{}",
            self.name.escape_debug(),
            if count == 1 { "" } else { "s" }
        )?;
        (1..).zip(&self.parameters).try_for_each(|(number, parameter)| write!(f, "\n{number:3}. {parameter}"))
    }
}
