//! Builds `amdgcn-lower`, and runs it and other programs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

type Built = OnceLock<Result<PathBuf, String>>;

/// Which build of `amdgcn-lower` a task runs.
#[derive(clap::Args)]
pub struct Tool {
    /// Use the debug build, which compiles sooner and checks every pass
    #[arg(long)]
    debug: bool,
    /// Use this binary, or the amdgcn-wgsl beside it, and build nothing
    #[arg(long, value_name = "PATH", conflicts_with = "debug")]
    binary: Option<PathBuf>,
    #[arg(skip)]
    built: Built,
    #[arg(skip)]
    built_wgsl: Built,
}

impl Tool {
    /// A command that runs the tool, which is built on first use.
    pub fn command(&self) -> Result<Command> {
        self.command_of("amdgcn-lower", self.binary.clone(), &self.built)
    }

    /// The same for `amdgcn-wgsl`.
    pub fn wgsl_command(&self) -> Result<Command> {
        let given = self.binary.as_ref().map(|binary| binary.with_file_name("amdgcn-wgsl"));
        self.command_of("amdgcn-wgsl", given, &self.built_wgsl)
    }

    fn command_of(&self, package: &str, given: Option<PathBuf>, built: &Built) -> Result<Command> {
        let build = || build(package, self.debug).map_err(|error| error.to_string());
        let path = given.map_or_else(|| built.get_or_init(build).clone(), Ok);
        Ok(Command::new(path.map_err(anyhow::Error::msg)?))
    }
}

/// Builds a package of the workspace, and returns the path of its program.
pub fn build(package: &str, debug: bool) -> Result<PathBuf> {
    let (profile, folder) = if debug { ("dev", "debug") } else { ("release", "release") };
    let status = cargo().args(["build", "--quiet", "--package", package, "--profile", profile]).status()?;
    ensure!(status.success(), "{package} does not build");
    Ok(target_folder().join(folder).join(package))
}

pub fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace());
    // Build scripts watch the variables that `cargo run` sets, and would run again.
    for (name, _) in std::env::vars()
        .filter(|(name, _)| name.starts_with("CARGO_PKG") || name.starts_with("CARGO_MANIFEST"))
    {
        cargo.env_remove(name);
    }
    cargo
}

pub fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("")
}

pub fn target_folder() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| workspace().join("target"), PathBuf::from)
}

/// Runs a command to its end and returns its standard output. A failure carries its standard error.
pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    ensure!(
        output.status.success(),
        "{}\n{command:?}: {}",
        String::from_utf8_lossy(&output.stderr).trim(),
        output.status
    );
    Ok(output.stdout)
}

/// [`output_of`] for a command that prints text.
pub fn text_of(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(output_of(command)?)?)
}

/// The files under `folder` with this extension, at any depth, in order.
pub fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries: Result<Vec<_>, _> = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().collect();
    let paths = entries?.into_iter().map(walkdir::DirEntry::into_path);
    Ok(paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect())
}
