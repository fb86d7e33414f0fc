//! Writing files whole or not at all: each goes under a temporary name, and is then renamed.

use std::collections::HashMap;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use tempfile::NamedTempFile;

/// The signals that ask a program to stop.
pub const INTERRUPTS: [i32; 3] = [SIGHUP, SIGINT, SIGTERM];

/// Shared by those who have a temporary file.
static WRITING: RwLock<()> = RwLock::new(());

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {kind}", path.display())]
pub struct WriteError {
    path: PathBuf,
    kind: io::ErrorKind,
}

impl WriteError {
    pub const HELP: &str =
        "check that it is not read-only, and that its folder exists, can be written and has room";

    fn of(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self { path: path.to_owned(), kind: cause.kind() }
    }
}

/// Replaces the files once all their contents are on the disk, so that a failure leaves the old ones as they were.
pub fn write(files: &[(&Path, &[u8])]) -> Result<(), WriteError> {
    // A device or a pipe cannot be replaced. It may also block, so an interrupt must not wait for it.
    let (devices, plain): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| is_device(path));
    for (path, bytes) in devices {
        fs::write(path, bytes).map_err(WriteError::of(path))?;
    }
    let _writing = WRITING.read();
    let staged = plain.iter().map(|(path, bytes)| stage(path, bytes).map_err(WriteError::of(path)));
    for (file, (path, _)) in staged.collect::<Result<Vec<_>, _>>()?.into_iter().zip(plain) {
        file.persist(follow_links(path)).map_err(|cause| WriteError::of(path)(cause.into()))?;
    }
    Ok(())
}

/// Finds out, before any long work, whether [`write()`] would be allowed. It changes nothing.
pub fn check_writable(path: &Path) -> Result<(), WriteError> {
    let _writing = WRITING.read();
    if is_device(path) { Ok(()) } else { stage(path, &[]).map(drop).map_err(WriteError::of(path)) }
}

/// Writes a temporary file beside the one that it will replace.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let old = match fs::metadata(path) {
        Ok(old) if old.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
        // Renaming needs only the right to write the folder.
        Ok(old) => File::options().write(true).open(path).map(|_| Some(old))?,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let folder = std::path::absolute(follow_links(path))?.with_file_name("");
    let mode = old.as_ref().map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let mut file = tempfile::Builder::new().permissions(mode).tempfile_in(folder)?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        // Not every user may give a file away.
        let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        // The umask has applied so far.
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}

/// Whether a path leads to something that is neither file nor folder, such as `/dev/null` or a pipe.
pub fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Finds one spelling for all the paths of a file. Each folder is resolved once.
#[derive(Debug, Default)]
pub struct Identities(HashMap<PathBuf, PathBuf>);

impl Identities {
    pub fn of(&mut self, path: &Path) -> PathBuf {
        let resolve = |path: &Path| {
            path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
        };
        let path = follow_links(path);
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => self
                .0
                .entry(folder.to_owned())
                .or_insert_with(|| resolve(&Path::new(".").join(folder)))
                .join(name),
            _ => resolve(&path),
        }
    }
}

/// Where a chain of symbolic links ends, whether or not a file is there.
fn follow_links(path: &Path) -> PathBuf {
    const LONGEST_CHAIN: usize = 40;
    let next = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(LONGEST_CHAIN + 1).last().unwrap_or_default()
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
