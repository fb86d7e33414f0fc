//! From the text of each `--arg` to what the kernel's parameter takes.

use amdgcn_driver::{Diagnostic, Error, error};
use amdgcn_lower::run::files::{Session, Value};
use amdgcn_lower::run::{Argument, Kernel, Parameter, ParameterKind};

use super::numbers;
use crate::failure::Failure;

/// Every refusal lists the kernel's parameters.
pub fn load(kernel: &Kernel, texts: &[String], session: &mut Session) -> Result<Vec<Argument>, Failure> {
    if texts.len() != kernel.parameters().len() {
        let cause = format!("the command line has {} --arg, but {kernel}", texts.len());
        return Err(Failure::Usage(vec![error(cause, "give one --arg for each, in order")]));
    }
    let mut arguments = Vec::new();
    for (number, (text, parameter)) in (1..).zip(texts.iter().zip(kernel.parameters())) {
        let explain = |Error { mut diagnostics, .. }| {
            diagnostics
                .iter_mut()
                .for_each(|it| it.message = format!("argument {number}: {}\n{kernel}", it.message));
            diagnostics
        };
        let value = text.parse().map_err(|cause| Failure::Usage(explain(cause)))?;
        let argument =
            argument(&value, parameter, session).map_err(|cause| Failure::Input(explain(cause)))?;
        arguments.push(argument.ok_or_else(|| Failure::Usage(explain(misfit(text, parameter).into())))?);
    }
    Ok(arguments)
}

/// `None` for a value of the wrong kind.
fn argument(value: &Value, parameter: &Parameter, session: &mut Session) -> Result<Option<Argument>, Error> {
    Ok(Some(match (value, parameter.kind) {
        (Value::Numbers(words), ParameterKind::Value) => match numbers::encode(words, parameter) {
            Some(bytes) => Argument::Bytes(bytes),
            None => return Ok(None),
        },
        (Value::Memory(memory), ParameterKind::Value) if !memory.is_output() => {
            let bytes = memory.read()?;
            if bytes.len() != parameter.size as usize {
                let cause = format!("`{memory}` has {} bytes, not {}", bytes.len(), parameter.size);
                return Err(error(cause, "a struct's padding counts too").into());
            }
            Argument::Bytes(bytes)
        }
        (Value::Memory(memory), ParameterKind::Buffer) => Argument::Buffer(session.buffer(memory)?),
        (Value::Memory(memory), ParameterKind::Image(Some(dim))) => {
            Argument::Image(session.image(memory, dim, None)?)
        }
        (Value::Sampler(sampler), ParameterKind::Sampler) if sampler.compare.is_none() => {
            Argument::Sampler(*sampler)
        }
        (&Value::Local(bytes), ParameterKind::Local) => Argument::Local(bytes),
        _ => return Ok(None),
    }))
}

fn misfit(text: &str, parameter: &Parameter) -> Diagnostic {
    let help = match parameter.kind {
        ParameterKind::Value => format!("give {}", numbers::describe(parameter)),
        ParameterKind::Buffer => "give in:FILE, out:FILE:COUNT[:TYPE] or inout:FROM:TO".into(),
        ParameterKind::Image(Some(_)) => "give in:FILE, out:FILE:SHAPE[:TYPE] or inout:FROM:TO".into(),
        ParameterKind::Image(None) => "its dimension is unknown; declare it without a typedef".into(),
        ParameterKind::Sampler => "give sampler:WORD,... without compare=".into(),
        ParameterKind::Local => "give local:BYTES".into(),
        _ => "the device has no pipes or queues".into(),
    };
    error(format!("`{parameter}` cannot take `{}`", text.escape_debug()), help)
}
