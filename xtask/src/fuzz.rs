//! The tasks that run the compiler in process. They live in `amdgcn-fuzz`, so that the others need no LLVM.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::tool::build;

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    rest: Vec<OsString>,
}

pub fn run(task: &str, args: &Args) -> Result<()> {
    let status = Command::new(build("amdgcn-fuzz", false)?).arg(task).args(&args.rest).status()?;
    ensure!(status.success(), "`{task}` ended with {status}");
    Ok(())
}
