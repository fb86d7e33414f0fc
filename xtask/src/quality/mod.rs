//! `cargo xtask quality`: our code beside llc's and ACO's, worst first.

mod metrics;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::oracle::{self, CORPUS_CHIPS, Machine};
use crate::tool::{Tool, files_in, target_folder, text_of};
use metrics::{Metrics, measure};

const KERNEL_CHIPS: [&str; 4] = ["gfx900", "gfx1030", "gfx1100", "gfx1201"];
const MIXED_CHIPS: [&str; 4] = ["gfx900", "gfx1030", "gfx1100", "gfx1200"];

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds corpus/ and tools/
    shared: PathBuf,
    /// The sets to measure; all of them by default
    #[arg(value_parser = ["gfx1030", "gfx1100", "gfx900", "kernels", "mixed"])]
    sets: Vec<String>,
    /// Measure only the shaders whose name contains this
    #[arg(long, value_name = "TEXT", default_value = "")]
    filter: String,
    /// How many shaders to list for each folder
    #[arg(long, value_name = "N", default_value_t = 10)]
    worst: usize,
    /// The ratio to llc that orders the list
    #[arg(long, value_enum, default_value = "instructions")]
    by: Measure,
    #[command(flatten)]
    tool: Tool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Measure {
    Instructions,
    Vgprs,
}

struct Row {
    name: String,
    ours: Metrics,
    llc: Metrics,
}

impl Row {
    fn figures(&self, measure: Measure) -> [u64; 2] {
        [self.ours, self.llc].map(|metrics| match measure {
            Measure::Instructions => metrics.instructions,
            Measure::Vgprs => metrics.vgprs,
        })
    }

    fn ratio(&self, measure: Measure) -> f64 {
        let [ours, llc] = self.figures(measure);
        ratio(ours, llc)
    }

    fn line(&self) -> String {
        let columns = [Measure::Instructions, Measure::Vgprs].map(|measure| {
            let [ours, llc] = self.figures(measure);
            format!("{ours:>8} /{llc:>7} {:5.2}", ratio(ours, llc))
        });
        format!("{:<44}{}", self.name, columns.concat())
    }
}

pub fn run(args: &Args) -> Result<()> {
    let wants = |set: &str| args.sets.is_empty() || args.sets.iter().any(|it| it == set);
    println!("{:<44}{:>23}{:>23}", "ours / llc", "instructions", "VGPRs");
    let mut failures = 0;
    for cpu in CORPUS_CHIPS.into_iter().filter(|cpu| wants(cpu)) {
        let (rows, failed) = corpus(args, "shaders", cpu)?;
        against_aco(&rows, &aco_figures(&args.shared, cpu)?);
        failures += failed;
    }
    for cpu in KERNEL_CHIPS.into_iter().filter(|_| wants("kernels")) {
        failures += corpus(args, "kernels", cpu)?.1;
    }
    if wants("mixed") {
        println!("\ngen_cases.py mixed, in total, against opt -passes=instcombine and llc -O2");
        for cpu in MIXED_CHIPS {
            let input = oracle::generated(&args.shared, &["mixed", cpu])?;
            let combined = oracle::instcombine(&input, &Machine::new(cpu))?;
            println!("{}", compare(args, &format!("mixed-{cpu}"), cpu, &input, &combined)?.line());
        }
    }
    println!("\nBoth compilers' assembly is in {}", target_folder().join("quality").display());
    ensure!(failures == 0, "{failures} files do not compile, and are left out");
    Ok(())
}

/// Prints one folder's figures, and returns them with the number of files that do not compile.
fn corpus(args: &Args, set: &str, cpu: &str) -> Result<(Vec<Row>, usize)> {
    let mut files = files_in(&args.shared.join("corpus").join(set).join(cpu), "ll")?;
    let name = |path: &Path| path.file_stem().unwrap_or_default().display().to_string();
    files.retain(|path| name(path).contains(&args.filter));
    let results: Vec<_> = files
        .par_iter()
        .map(|path| compare(args, &name(path), cpu, path, path).context(name(path)))
        .collect();
    println!("\n{set}/{cpu}");
    let report =
        |error: &anyhow::Error| println!("FAIL {}", format!("{error:#}").lines().next().unwrap_or_default());
    let mut rows: Vec<_> = results.into_iter().filter_map(|row| row.inspect_err(report).ok()).collect();
    rows.sort_by(|a, b| b.ratio(args.by).total_cmp(&a.ratio(args.by)));
    rows.iter().take(args.worst).for_each(|row| println!("{}", row.line()));

    let [instructions, vgprs] = [Measure::Instructions, Measure::Vgprs]
        .map(|measure| geometric_mean(rows.iter().map(|row| row.ratio(measure))));
    let title = format!("geometric mean of {} against llc -O2", rows.len());
    println!("{title:<44}{instructions:23.3}{vgprs:23.3}");
    let failed = files.len() - rows.len();
    Ok((rows, failed))
}

fn against_aco(rows: &[Row], aco: &HashMap<String, Metrics>) {
    let pairs = || rows.iter().filter_map(|row| Some((row.ours, aco.get(&row.name)?)));
    let lines = geometric_mean(pairs().map(|(ours, aco)| ratio(ours.lines, aco.lines)));
    let vgprs = geometric_mean(pairs().map(|(ours, aco)| ratio(ours.vgprs, aco.vgprs)));
    println!("{:<44}{lines:23.3}{vgprs:23.3}", "against ACO, waits and hints included");
}

fn compare(args: &Args, name: &str, cpu: &str, our_input: &Path, llc_input: &Path) -> Result<Row> {
    let machine = Machine::new(cpu);
    let ours = text_of(args.tool.command()?.args(machine.flags()).arg("-j1").arg(our_input))?;
    let llc = oracle::llc(llc_input, &machine, "-O2")?;
    let folder = target_folder().join("quality").join(cpu);
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join(format!("{name}.s")), &ours)?;
    std::fs::write(folder.join(format!("{name}.llc.s")), &llc)?;
    Ok(Row { name: name.to_owned(), ours: measure(&ours), llc: measure(&llc) })
}

fn aco_figures(shared: &Path, cpu: &str) -> Result<HashMap<String, Metrics>> {
    let table = std::fs::read_to_string(shared.join("corpus/shaders/baseline.tsv"))?;
    let mut rows = table.lines().map(|line| line.split('\t'));
    let header = rows.next().context("baseline.tsv is empty")?;
    let figures = rows.filter_map(|row| {
        let cells: HashMap<_, _> = header.clone().zip(row).collect();
        let number = |column| cells.get(column)?.parse().ok();
        let metrics =
            Metrics { lines: number("aco_instructions")?, vgprs: number("aco_vgprs")?, ..Metrics::default() };
        let name = cells.get("file")?.strip_suffix(".ll")?;
        (cells.get("gfx") == Some(&cpu)).then(|| (name.to_owned(), metrics))
    });
    Ok(figures.collect())
}

fn ratio(ours: u64, theirs: u64) -> f64 {
    ours.max(1) as f64 / theirs.max(1) as f64
}

fn geometric_mean(ratios: impl Iterator<Item = f64>) -> f64 {
    let logarithms: Vec<_> = ratios.map(f64::ln).collect();
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}
