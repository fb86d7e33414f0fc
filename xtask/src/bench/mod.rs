//! `cargo xtask bench`: our time and memory beside llc's, measured in one run.
//!
//! A shared machine changes its speed from second to second, so whatever is compared takes turns.

mod large;
mod usage;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::ValueEnum;
use tempfile::TempDir;

use crate::oracle;
use crate::tool::{Tool, files_in};
use usage::Usage;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds corpus/ and tools/
    #[arg(default_value = "../shared")]
    shared: PathBuf,
    /// The parts to measure; all of them by default
    parts: Vec<Part>,
    /// How often our tool runs; the median counts
    #[arg(long, value_name = "N", default_value = "9")]
    rounds: NonZeroUsize,
    /// Leave out llc, which takes most of the time
    #[arg(long)]
    no_llc: bool,
    #[command(flatten)]
    tool: Tool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// The gfx1030 corpus on one thread, with the time of each pass
    Corpus,
    /// 1,000 functions of generated image calls on one thread
    Mixed,
    /// The corpus on two threads against one
    Threads,
    /// Ten times the calls, and ten times the blocks, in one function
    Scaling,
}

struct Bench<'a> {
    args: &'a Args,
    scratch: TempDir,
}

pub fn run(args: &Args) -> Result<()> {
    let bench = Bench { args, scratch: TempDir::new()? };
    let corpus = args.shared.join("corpus/shaders/gfx1030");
    for part in if args.parts.is_empty() { Part::value_variants() } else { &args.parts } {
        println!(
            "\n{}",
            part.to_possible_value().and_then(|value| value.get_help().cloned()).unwrap_or_default()
        );
        match part {
            Part::Corpus => bench.against_llc(&corpus, "gfx1030")?,
            Part::Mixed => bench.against_llc(
                &oracle::generated(&args.shared, &["mixed", "gfx1100", "--functions", "1000"])?,
                "gfx1100",
            )?,
            Part::Threads => bench.threads(&corpus)?,
            Part::Scaling => bench.scaling()?,
        }
    }
    Ok(())
}

impl Bench<'_> {
    fn command(&self, input: &Path, cpu: &str, threads: u32) -> Result<Command> {
        let output = self.scratch.path().join(if input.is_dir() { "outputs" } else { "output.s" });
        let mut command = self.args.tool.command()?;
        command.args([format!("-mcpu={cpu}"), format!("-j{threads}")]).arg(input).arg("-o").arg(output);
        Ok(command)
    }

    /// The medians of two commands that take turns.
    fn in_turns(&self, mut commands: [Command; 2]) -> Result<[Usage; 2]> {
        let mut runs = [Vec::new(), Vec::new()];
        for _ in 0..self.args.rounds.get() {
            for (command, runs) in commands.iter_mut().zip(&mut runs) {
                runs.push(Usage::of(command)?);
            }
        }
        Ok(runs.map(|runs| Usage::median(&runs)))
    }

    fn against_llc(&self, input: &Path, cpu: &str) -> Result<()> {
        let files = if self.args.no_llc { Vec::new() } else { files_in(input, "ll")? };
        let (rounds, mut runs) = (self.args.rounds.get(), Vec::new());
        let (mut llc, mut start_up) = (Usage::default(), 0.0);
        for round in 0..rounds {
            runs.push(Usage::of(&mut self.command(input, cpu, 1)?)?);
            let share = &files[files.len() * round / rounds..files.len() * (round + 1) / rounds];
            let (usage, idle) = self.llc(share, cpu)?;
            (llc, start_up) = (llc.then(usage), start_up + idle);
        }
        let ours = Usage::median(&runs);
        println!("  amdgcn-lower  {ours}");
        let passes = String::from_utf8(self.command(input, cpu, 1)?.arg("--time-passes").output()?.stderr)?;
        if !self.args.no_llc {
            let net = llc.cpu - start_up;
            println!("  llc -O2       {llc}; {start_up:.3} s of that is start-up");
            println!(
                "  llc takes {:.1} times our CPU time, and {:.1} times without its start-up",
                llc.cpu / ours.cpu,
                net / ours.cpu
            );
            println!(
                "  and {:.1} times the time of our back end alone",
                net / (ours.cpu * back_end_share(&passes)?)
            );
        }
        passes.lines().for_each(|line| println!("    {line}"));
        Ok(())
    }

    /// What llc uses for these files, and how much of its CPU time it would need for as many empty ones.
    fn llc(&self, files: &[PathBuf], cpu: &str) -> Result<(Usage, f64)> {
        let empty = self.scratch.path().join("empty.ll");
        std::fs::write(&empty, "target triple = \"amdgcn--\"\n")?;
        let llc = |input: &Path| {
            let output = self.scratch.path().join("llc.s");
            Usage::of(
                Command::new("llc-22")
                    .args(["-O2", &format!("-mcpu={cpu}")])
                    .arg(input)
                    .arg("-o")
                    .arg(output),
            )
        };
        let (mut total, mut start_up) = (Usage::default(), 0.0);
        for file in files {
            total = total.then(llc(file)?);
            start_up += llc(&empty)?.cpu;
        }
        Ok((total, start_up))
    }

    fn threads(&self, corpus: &Path) -> Result<()> {
        let [one, two] =
            self.in_turns([self.command(corpus, "gfx1030", 1)?, self.command(corpus, "gfx1030", 2)?])?;
        println!("  -j1  {one}\n  -j2  {two}\n  two threads are {:.2} times as fast", one.wall / two.wall);
        Ok(())
    }

    fn scaling(&self) -> Result<()> {
        for (what, module) in [("calls", large::calls as fn(u32) -> String), ("blocks", large::blocks)] {
            let [small, big] = [5_000, 50_000].map(|count| {
                let input = target_path(what, count)?;
                std::fs::write(&input, module(count))?;
                self.command(&input, "gfx1030", 1)
            });
            let [small, big] = self.in_turns([small?, big?])?;
            println!("    5000 {what:<6}  {small}\n   50000 {what:<6}  {big}");
            println!(
                "  ten times the {what}: {:.1} times the time, {:.1} times the memory",
                big.cpu / small.cpu,
                big.megabytes / small.megabytes
            );
        }
        Ok(())
    }
}

/// The large inputs stay under `target/`, for a profiler.
fn target_path(what: &str, count: u32) -> Result<PathBuf> {
    let folder = crate::tool::target_folder().join("bench");
    std::fs::create_dir_all(&folder)?;
    Ok(folder.join(format!("{what}-{count}.ll")))
}

/// The part of the time in a `--time-passes` table that is not LLVM's.
fn back_end_share(table: &str) -> Result<f64> {
    let line =
        table.lines().find(|line| line.ends_with(" read")).context("--time-passes lists no `read` pass")?;
    let percent = line.split_whitespace().find_map(|word| word.strip_suffix('%')).context("no percentage")?;
    Ok(1.0 - percent.parse::<f64>()? / 100.0)
}
