//! A test file's RUN lines, and the shell that runs them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use libtest_mimic::Failed;
use tempfile::TempDir;

pub struct Script {
    pub path: PathBuf,
    pub text: String,
    pub commands: Vec<String>,
    pub scratch: TempDir,
}

/// The tool under test, then LLVM's tools, then the rest.
static SEARCH_PATH: LazyLock<String> = LazyLock::new(|| {
    let tool = Path::new(env!("CARGO_BIN_EXE_amdgcn-lower")).with_file_name("");
    let llvm = Command::new("llvm-config-22").arg("--bindir").output();
    let llvm = llvm.expect("llvm-config-22, which xtask/setup.sh installs").stdout;
    let rest = std::env::var("PATH").unwrap_or_default();
    format!("{}:{}:{rest}", tool.display(), String::from_utf8_lossy(&llvm).trim())
});

impl Script {
    pub fn read(path: &Path) -> Result<Self, Failed> {
        let text = std::fs::read_to_string(path)?;
        let lines: Vec<_> = text.lines().filter_map(|line| Some(line.split_once("RUN:")?.1.trim())).collect();
        let commands: Vec<_> = lines.join("\n").replace("\\\n", " ").lines().map(String::from).collect();
        if commands.is_empty() {
            return Err("the file has no RUN line".into());
        }
        Ok(Self { text, commands, ..Self::empty(path)? })
    }

    /// A shell in a scratch folder, for the file at `path`.
    pub fn empty(path: &Path) -> Result<Self, Failed> {
        Ok(Self {
            path: path.to_owned(),
            text: String::new(),
            commands: Vec::new(),
            scratch: TempDir::new()?,
        })
    }

    /// Runs one command and returns its standard output.
    pub fn run(&self, command: &str) -> Result<String, Failed> {
        let line =
            command.replace("%s", "\"$FILE\"").replace("%S", "\"$FOLDER\"").replace("%t", "\"$SCRATCH\"");
        let output = Command::new("bash")
            .args(["-o", "pipefail", "-c", &line])
            .env("PATH", &*SEARCH_PATH)
            .env("FILE", &self.path)
            .env("FOLDER", self.path.with_file_name(""))
            .env("SCRATCH", self.scratch.path().join("t"))
            .env_remove("RUST_LOG")
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .current_dir(self.scratch.path())
            .stdin(Stdio::null())
            .output()?;
        let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        if !output.status.success() {
            return Err(format!("{command}\n{}\n{stdout}{stderr}", output.status).into());
        }
        Ok(stdout.into_owned())
    }
}
