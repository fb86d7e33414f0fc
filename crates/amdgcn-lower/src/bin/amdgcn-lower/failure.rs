//! The ways in which the program fails.

use amdgcn_driver::{Diagnostic, Error};

/// Why the program ends without success.
pub enum Failure {
    /// An input was refused, and that has been said.
    Reported,
    Input(Vec<Diagnostic>),
    Usage(Vec<Diagnostic>),
}

impl From<Error> for Failure {
    fn from(cause: Error) -> Self {
        Self::Input(cause.diagnostics)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(vec![diagnostic])
    }
}
