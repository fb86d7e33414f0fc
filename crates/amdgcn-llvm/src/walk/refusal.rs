//! How the walk refuses what it cannot translate.

use crate::Error;
use crate::ffi::Opcode;

/// Why an instruction has no translation.
#[derive(Debug)]
pub(super) enum Refusal {
    /// It is not supported.
    Unsupported(Box<Error>),
    /// It, or something that it uses, has an error already.
    Reported,
}

impl Refusal {
    pub fn into_cause(self) -> Option<Error> {
        match self {
            Self::Unsupported(cause) => Some(*cause),
            Self::Reported => None,
        }
    }
}

pub(super) type Result<T = (), E = Refusal> = std::result::Result<T, E>;

#[cold]
pub(super) fn refuse<T>(cause: impl Into<String>, help: impl Into<String>) -> Result<T> {
    Err(Refusal::Unsupported(Box::new(Error::new(cause, help))))
}

#[cold]
pub(super) fn unsupported<T>(what: impl std::fmt::Display) -> Result<T> {
    refuse(format!("{what} is not supported"), "avoid it, or compile this function with llc")
}

#[cold]
pub(super) fn too_large<T>(what: &str, limit: impl std::fmt::Display, unit: &str) -> Result<T> {
    refuse(format!("{what} has more than {limit} {unit}"), "split it into smaller ones")
}

pub(super) fn opcode_name(opcode: Opcode) -> String {
    format!("{opcode:?}").trim_start_matches("LLVM").to_lowercase()
}
