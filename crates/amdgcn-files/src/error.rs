//! Why an array cannot be read or made.

/// A cause without the file's name, and the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    pub cause: String,
    pub help: &'static str,
}

impl Error {
    pub(crate) fn new(cause: impl ToString, help: &'static str) -> Self {
        Self { cause: cause.to_string(), help }
    }
}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::new(cause, "check the file's path and its permissions")
    }
}
