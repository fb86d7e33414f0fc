//! Errors and warnings as data: what, where, and the way out.

use std::fmt;

use amdgcn_image::ImageError;
use amdgcn_image::texture::TextureError;
use amdgcn_ir::Location;

/// One error or warning. It displays on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it keeps the input from being compiled.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The function at fault.
    pub function: Option<String>,
    /// The instruction at fault: its position in an LLVM function, from 0, or the location that the
    /// builder was given.
    pub location: Option<u32>,
    /// The line of a text, from 1.
    pub line: Option<u32>,
    /// The byte in that line, from 1.
    pub column: Option<u32>,
}

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The input is odd, but has one clear meaning.
    Warning,
    /// The input is refused.
    Error,
}

/// An error that has no place yet.
pub fn error(message: impl ToString, help: impl Into<String>) -> Diagnostic {
    Diagnostic { severity: Severity::Error, help: Some(help.into()), ..warning(message) }
}

/// A warning that has no place yet.
pub fn warning(message: impl ToString) -> Diagnostic {
    Diagnostic {
        severity: Severity::Warning,
        message: message.to_string(),
        help: None,
        function: None,
        location: None,
        line: None,
        column: None,
    }
}

/// The refusal of an image operation.
pub fn image_error(cause: &ImageError) -> Diagnostic {
    error(cause, cause.help())
}

/// The error of a texture operation, which is in no function yet.
pub fn texture_error(cause: &TextureError) -> Diagnostic {
    error(cause, &cause.help)
}

impl Diagnostic {
    pub(crate) fn at(self, location: impl Into<Option<Location>>) -> Self {
        Self { location: location.into().map(|location| location.0), ..self }
    }

    pub(crate) fn within(self, function: &str) -> Self {
        Self { function: Some(function.to_owned()), ..self }
    }

    /// The same as a warning, with its consequence.
    pub(crate) fn tolerated(self, consequence: &str) -> Self {
        Self { severity: Severity::Warning, message: format!("{}, so {consequence}", self.message), ..self }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_error() { "error" } else { "warning" })?;
        if let Some(function) = &self.function {
            write!(f, " in `{}`", function.escape_debug())?;
        }
        match (self.line, self.location) {
            (Some(line), _) => write!(f, " on line {line}")?,
            (None, Some(location)) => write!(f, " at location {location}")?,
            (None, None) => {}
        }
        write!(f, ": {}", self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

/// Why something was refused: every error that was found, with the warnings among them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// In the order of the input. At least one is an error.
    pub diagnostics: Vec<Diagnostic>,
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}

/// Fails if any of the diagnostics is an error, and else hands back the warnings.
pub fn only_warnings(diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Error> {
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Error { diagnostics }) } else { Ok(diagnostics) }
}
