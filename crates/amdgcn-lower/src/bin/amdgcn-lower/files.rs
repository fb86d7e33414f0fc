//! Reading inputs, and writing outputs whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::RwLock;

use amdgcn_driver::{Diagnostic, error};
use amdgcn_llvm::limits::INPUT_BYTES;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

/// The signals that ask a program to stop.
pub const INTERRUPTS: [i32; 3] = [SIGHUP, SIGINT, SIGTERM];

/// Shared by those who have a temporary file.
static WRITING: RwLock<()> = RwLock::new(());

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
    replace(path, bytes).map_err(|cause| {
        let help = "check that its folder exists, can be written and has room";
        error(format!("cannot write {}: {}", path.display(), cause.kind()), help)
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (path, permissions) = match fs::metadata(path) {
        // A device or a pipe cannot be replaced.
        Ok(old) if !old.is_file() => return fs::write(path, bytes),
        Ok(old) if path.is_symlink() => (fs::canonicalize(path)?, old.permissions()),
        Ok(old) => (std::path::absolute(path)?, old.permissions()),
        Err(_) => (std::path::absolute(path)?, Permissions::from_mode(0o666)),
    };
    let _writing = WRITING.read();
    let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(path.with_file_name(""))?;
    file.as_file_mut().write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// Writes to standard output, and ends the program quietly if nobody reads it any more.
pub fn print(bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => exit(0),
        Err(cause) => Err(error(format!("cannot write to standard output: {cause}"), "check where it leads")),
        Ok(()) => Ok(()),
    }
}

/// Makes an interrupt wait for the files that are being written, and a file size limit an ordinary error.
pub fn handle_signals() -> io::Result<()> {
    let mut signals = Signals::new(INTERRUPTS.into_iter().chain([SIGXFSZ]))?;
    let wait = move || {
        if let Some(signal) = signals.forever().find(|signal| INTERRUPTS.contains(signal)) {
            interrupted(signal)
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

/// Ends the program with the status that a shell gives for this signal.
pub fn interrupted(signal: i32) -> ! {
    exit(128 + signal)
}

fn exit(status: i32) -> ! {
    let _no_temporary_files = WRITING.write();
    std::process::exit(status)
}
