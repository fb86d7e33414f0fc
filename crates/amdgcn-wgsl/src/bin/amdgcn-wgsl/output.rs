//! Writes outputs whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use amdgcn_wgsl::Error;

/// That nobody reads any more is no error.
pub fn print(bytes: &[u8]) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Makes the file's folder if need be. It never replaces `source`.
pub fn write(path: &Path, bytes: &[u8], source: Option<&Path>) -> Result<(), Error> {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if source.and_then(|source| source.canonicalize().ok()).is_some_and(|source| source == real) {
        return Err(Error::new(format!("the output {} would replace the input", path.display())));
    }
    replace(&real, bytes)
        .map_err(|cause| Error::new(format!("cannot write {}: {}", path.display(), cause.kind())))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A device or a pipe cannot be replaced.
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    let folder = std::path::absolute(path)?.with_file_name("");
    fs::create_dir_all(&folder)?;
    // Unlike a plain temporary file, one that is opened here gets the usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file.persist(path).map(drop)?)
}
