//! Reading inputs, and writing outputs whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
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
        let help = "check that it is not read-only, and that its folder exists, can be written and has room";
        error(format!("cannot write {}: {}", path.display(), cause.kind()), help)
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = match fs::metadata(path) {
        // A device or a pipe cannot be replaced.
        Ok(old) if !old.is_file() => return fs::write(path, bytes),
        Ok(old) if old.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
        // Renaming needs only the right to write the folder.
        Ok(old) => File::options().write(true).open(path).map(|_| Some(old))?,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let path = std::path::absolute(follow_links(path))?;
    let _writing = WRITING.read();
    let mode = old.as_ref().map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let mut file = tempfile::Builder::new().permissions(mode).tempfile_in(path.with_file_name(""))?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        // Not every user may give a file away.
        let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        // The umask has applied so far.
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(path)?;
    Ok(())
}

/// Where a chain of symbolic links ends, whether or not a file is there.
pub fn follow_links(path: &Path) -> PathBuf {
    const LONGEST_CHAIN: usize = 40;
    let next = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(LONGEST_CHAIN + 1).last().unwrap_or_default()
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
    let _no_temporary_files = WRITING.write();
    std::process::exit(128 + signal)
}
