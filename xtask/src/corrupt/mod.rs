//! `cargo xtask corrupt`: the tool must end well on damaged text and bitcode.

mod damage;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::oracle::TEN_CHIPS;
use crate::tool::{Tool, files_in, output_of, target_folder, workspace};

const EMITS: [&str; 6] = ["asm", "obj", "obj", "llvm", "json", "svg"];
/// 4 GiB of address space, and 20 s of CPU time for each process.
const LIMITS: [&str; 3] = ["prlimit", "--as=4294967296", "--cpu=20"];
/// Larger seeds only take longer.
const LARGEST_SEED: usize = 32 << 10;

#[derive(clap::Args)]
pub struct Args {
    /// Folders of .ll files to start from, besides llvm-tests/ and docs/examples/
    folders: Vec<PathBuf>,
    /// How many damaged files to try; a third are bitcode
    #[arg(long, default_value_t = 10_000)]
    count: u64,
    /// The number of the first file
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    tool: Tool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Compiled,
    Refused,
    /// LLVM's reader crashed or hung, and the tool said so.
    Contained,
    Failed,
}

pub fn run(args: &Args) -> Result<()> {
    let own = ["llvm-tests", "docs/examples"].map(|folder| workspace().join(folder));
    let paths =
        own.iter().chain(&args.folders).map(|folder| files_in(folder, "ll")).collect::<Result<Vec<_>>>()?;
    let seeds: Vec<_> = paths.concat().par_iter().filter_map(|path| seed(path)).collect();
    let folder = target_folder().join("corrupt");
    std::fs::create_dir_all(&folder)?;
    let tool = PathBuf::from(args.tool.command()?.get_program());

    let numbers = args.seed..args.seed + args.count;
    let endings: Result<Vec<_>> =
        numbers.into_par_iter().map(|number| try_one(&tool, &seeds, number, &folder)).collect();
    let mut counts = BTreeMap::new();
    endings?.into_iter().for_each(|ending| *counts.entry(ending).or_insert(0) += 1);
    println!("{} damaged files from {} seeds: {counts:?}", args.count, seeds.len());
    ensure!(!counts.contains_key(&Ending::Failed), "the inputs that failed are in {}", folder.display());
    Ok(())
}

/// The text and the bitcode of a small, valid file.
fn seed(path: &Path) -> Option<(String, Vec<u8>)> {
    let text = std::fs::read_to_string(path).ok().filter(|text| text.len() <= LARGEST_SEED)?;
    let bitcode = output_of(Command::new("llvm-as-22").arg(path).args(["-o", "-"])).ok()?;
    let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with(';')).collect();
    Some((code.join("\n"), bitcode))
}

fn try_one(tool: &Path, seeds: &[(String, Vec<u8>)], number: u64, folder: &Path) -> Result<Ending> {
    let mut random = fastrand::Rng::with_seed(number);
    let (text, bitcode) = &seeds[random.usize(..seeds.len())];
    let (extension, bytes) = match number % 3 {
        0 => ("bc", damage::bytes(bitcode, &mut random)),
        _ => ("ll", damage::text(text, &mut random)),
    };
    let path = folder.join(format!("{number}.{extension}"));
    std::fs::write(&path, bytes)?;
    let (chip, emit) = (TEN_CHIPS[random.usize(..TEN_CHIPS.len())], EMITS[random.usize(..EMITS.len())]);
    let flags = [format!("-mcpu={chip}"), format!("--emit={emit}"), format!("-O{}", random.u8(0..=3))];
    let output =
        limited(tool).args(&flags).args(["--check-allocation", "-j1", "-o", "-"]).arg(&path).output()?;
    let ending = judge(&output, &path)?;
    if ending == Ending::Failed {
        let messages = String::from_utf8_lossy(&output.stderr);
        let cause: Vec<_> = messages
            .lines()
            .skip_while(|line| !line.contains("internal") && !line.contains("panicked"))
            .take(2)
            .collect();
        println!("FAIL {} {}: {} {}", flags.join(" "), path.display(), output.status, cause.join(" "));
    } else {
        std::fs::remove_file(&path)?;
    }
    Ok(ending)
}

fn limited(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new("timeout");
    command.arg("120").args(LIMITS).arg(program);
    command
}

fn judge(output: &Output, input: &Path) -> Result<Ending> {
    let messages = String::from_utf8_lossy(&output.stderr);
    let names_input = messages.contains("error") && messages.contains(&*input.to_string_lossy());
    Ok(match output.status.code() {
        Some(0) => Ending::Compiled,
        Some(1) if messages.contains("internal error") || !names_input || !output.stdout.is_empty() => {
            Ending::Failed
        }
        Some(1) if messages.contains("opt -passes=verify") => {
            // A crash on a file that LLVM itself reads and prints is ours.
            let opt =
                limited("opt-22").args(["-passes=verify", "-S", "-o", "/dev/null"]).arg(input).output()?;
            if opt.status.success() && opt.stderr.is_empty() { Ending::Failed } else { Ending::Contained }
        }
        Some(1) => Ending::Refused,
        _ => Ending::Failed,
    })
}
