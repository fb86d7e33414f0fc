//! Why a function cannot be compiled.

use crate::Location;

/// Why a pass gave up on a function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The instruction at fault, if one is.
    pub location: Option<Location>,
    /// The cause, in the words of the input.
    pub message: String,
    /// The compiler failed one of its own checks: the input is not at fault.
    pub is_internal: bool,
}

impl Error {
    /// A fault of the function as a whole.
    pub fn new(message: impl Into<String>) -> Self {
        Self { location: None, message: message.into(), is_internal: false }
    }

    /// A fault of one instruction.
    pub fn at(location: Location, message: impl Into<String>) -> Self {
        Self { location: Some(location), ..Self::new(message) }
    }

    /// A fault of the compiler.
    pub fn internal(pass: &str, fault: impl std::fmt::Display) -> Self {
        Self { is_internal: true, ..Self::new(format!("internal error in {pass}: {fault}")) }
    }
}
