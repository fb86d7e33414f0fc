//! `cargo xtask bench`: our time and memory beside llc's, measured in one run.
//!
//! A shared machine changes its speed from second to second, so whatever is compared takes turns.

mod blur;
mod large;
mod usage;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;
use tempfile::TempDir;

use crate::oracle;
use crate::tool::{Tool, cargo, files_in, text_of};
use blur::Blur;
use usage::{Cost, Usage};

/// What a compiler spends on this is its fixed cost. On an empty module llc would skip setting up its passes.
const TRIVIAL_SHADER: &str =
    "target triple = \"amdgcn--\"\ndefine amdgpu_ps float @main(float %x) {\n  ret float %x\n}\n";

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds corpus/ and tools/
    #[arg(default_value = "../shared")]
    shared: PathBuf,
    /// The parts to measure; all of them by default
    parts: Vec<Part>,
    /// How often a whole input is compiled in one process; the median counts
    #[arg(long, value_name = "N", default_value = "9")]
    rounds: NonZeroUsize,
    /// Leave out llc, which takes most of the time
    #[arg(long)]
    no_llc: bool,
    /// A Python that has numpy and pyopencl, for the blur
    #[arg(long, value_name = "PATH", default_value = "python3")]
    python: PathBuf,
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
    /// A 3x3 blur of 1920x1080 pixels on the simulated device, beside PoCL
    Blur,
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
            Part::Blur => Blur {
                tool: &args.tool,
                tools: &args.shared.join("tools"),
                python: &args.python,
                scratch: bench.scratch.path(),
                rounds: args.rounds.get(),
            }
            .run()?,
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

    /// Like for like: both sides get the same text, and start a process for each file.
    fn against_llc(&self, input: &Path, cpu: &str) -> Result<()> {
        let (files, rounds) = (files_in(input, "ll")?, self.args.rounds.get());
        let trivial = self.scratch.path().join("trivial.ll");
        std::fs::write(&trivial, TRIVIAL_SHADER)?;
        let (mut ours, mut llc, mut at_once) = (Cost::default(), Cost::default(), Vec::new());
        let mut from_modules = Vec::new();
        for round in 0..rounds {
            from_modules.push(seconds_from_modules(&files, cpu)?);
            at_once.push(Usage::of(&mut self.command(input, cpu, 1)?)?);
            for file in &files[files.len() * round / rounds..files.len() * (round + 1) / rounds] {
                ours.add(self.command(file, cpu, 1)?, self.command(&trivial, cpu, 1)?)?;
                if !self.args.no_llc {
                    llc.add(self.llc(file, cpu), self.llc(&trivial, cpu))?;
                }
            }
        }
        let at_once = Usage::median(&at_once);
        println!("  amdgcn-lower, a process for each file  {ours}");
        println!("  amdgcn-lower, all in one process       {at_once}");
        from_modules.sort_by(f64::total_cmp);
        let from_modules = from_modules[rounds / 2];
        println!("  the library, from modules in memory    {from_modules:7.3} s CPU");
        if !self.args.no_llc {
            println!("  llc -O2, a process for each file       {llc}");
            println!(
                "  llc takes {:.1} times our CPU time, with a process for each file on both sides",
                llc.total.cpu / ours.total.cpu
            );
            println!("  and {:.1} times, with the fixed cost taken off both", llc.net() / ours.net());
            println!(
                "  without its fixed cost, it takes {:.1} times as long as our one process",
                llc.net() / at_once.cpu
            );
            println!("  and {:.1} times as long as the library", llc.net() / from_modules);
        }
        let passes = String::from_utf8(self.command(input, cpu, 1)?.arg("--time-passes").output()?.stderr)?;
        passes.lines().for_each(|line| println!("    {line}"));
        Ok(())
    }

    fn llc(&self, input: &Path, cpu: &str) -> Command {
        let mut llc = Command::new("llc-22");
        llc.args(["-O2", &format!("-mcpu={cpu}")])
            .arg(input)
            .arg("-o")
            .arg(self.scratch.path().join("llc.s"));
        llc
    }

    fn threads(&self, corpus: &Path) -> Result<()> {
        let [one, two] = Usage::in_turns(
            [self.command(corpus, "gfx1030", 1)?, self.command(corpus, "gfx1030", 2)?],
            self.args.rounds.get(),
        )?;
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
            let [small, big] = Usage::in_turns([small?, big?], self.args.rounds.get())?;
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

/// The CPU time of `Compiler::compile_module` and `Binary::object` for these files.
fn seconds_from_modules(files: &[PathBuf], cpu: &str) -> Result<f64> {
    let files = files.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
    let mut bench = cargo();
    bench.args(["bench", "--quiet", "--package", "amdgcn-lower", "--bench", "module", "--", cpu]).args(files);
    Ok(text_of(&mut bench)?.trim().parse()?)
}

/// The large inputs stay under `target/`, for a profiler.
fn target_path(what: &str, count: u32) -> Result<PathBuf> {
    let folder = crate::tool::target_folder().join("bench");
    std::fs::create_dir_all(&folder)?;
    Ok(folder.join(format!("{what}-{count}.ll")))
}
