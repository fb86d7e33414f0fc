//! Reading inputs and writing outputs, with the standard streams among them.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use amdgcn_driver::{Diagnostic, error};
use amdgcn_files::output::{self, WriteError};
use amdgcn_llvm::limits::INPUT_BYTES;

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call an input.
pub fn display_name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let limit = INPUT_BYTES as u64 + 1;
    let read = if is_standard_stream(path) {
        io::stdin().take(limit).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| {
            bytes.try_reserve(file.metadata()?.len().min(limit) as usize)?;
            file.take(limit).read_to_end(&mut bytes)
        })
    };
    match read {
        Ok(0..=INPUT_BYTES) => Ok(bytes),
        Ok(_) => Err(error(format!("the input is larger than {} MiB", INPUT_BYTES >> 20), "split it")),
        Err(cause) => Err(unreadable(cause)),
    }
}

pub fn unreadable(cause: impl std::fmt::Display) -> Diagnostic {
    error(format!("cannot read the input: {cause}"), "check its path and its permissions")
}

/// Replaces a file in one step, so that a failure leaves the old one as it was.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    output::write(&[(path, bytes)]).map_err(|cause| error(cause, WriteError::HELP))
}

/// Writes to standard output. That nobody reads it any more is no error, and the work goes on: the exit status
/// must tell of every input.
pub fn print(bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(cause) => Err(error(format!("cannot write to standard output: {cause}"), "check where it leads")),
        Ok(()) => Ok(()),
    }
}
