//! Errors as data: where, why, and the way out.

use amdgcn_image::ImageError;
use amdgcn_ir::Location;

/// Why an input, or one instruction of it, is refused. It displays as its cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    /// The function at fault, if the fault is in one.
    pub function: Option<String>,
    /// The instruction at fault, by its position in the function.
    pub location: Option<Location>,
    /// The line of a text file, from 1. [`Source`](crate::Source) fills it in; [`walk`](crate::walk) cannot.
    pub line: Option<u32>,
    /// The byte column of a syntax error, from 1.
    pub column: Option<u32>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub help: String,
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            function: None,
            location: None,
            line: None,
            column: None,
            cause: cause.into(),
            help: help.into(),
        }
    }
}

impl From<ImageError> for Error {
    fn from(error: ImageError) -> Self {
        Self::new(error.to_string(), error.help())
    }
}
