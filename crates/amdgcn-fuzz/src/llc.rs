//! LLVM's back end, as a second compiler to run through `verify`.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The object that `llc` makes of a file.
pub fn compile(input: &Path, flags: &[String]) -> Result<Vec<u8>> {
    let mut command = Command::new("llc-22");
    let output = command
        .args(flags)
        .args(["-filetype=obj", "-o", "-"])
        .arg(input)
        .output()
        .context("cannot run llc-22")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "llc fails: {}", complaint.lines().next().unwrap_or_default());
    Ok(output.stdout)
}
