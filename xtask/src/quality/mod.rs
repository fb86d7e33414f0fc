//! `cargo xtask quality`: our code beside ACO's and llc's, worst first.

mod cost;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use rayon::prelude::*;

use self::cost::{Cost, Measure};
use crate::oracle::{self, CORPUS_CHIPS, Machine};
use crate::tool::{Tool, files_in, target_folder, text_of};

const MESA25_CHIPS: [&str; 3] = ["gfx1030", "gfx1100", "gfx1201"];
const KERNEL_CHIPS: [&str; 4] = ["gfx900", "gfx1030", "gfx1100", "gfx1201"];

/// What is compared as a ratio. Occupancy is averaged.
const RATIOS: [Measure; 4] =
    [Measure::Instructions, Measure::Latency, Measure::InverseThroughput, Measure::Vgprs];

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds corpus/ and tools/
    #[arg(default_value = "../shared")]
    shared: PathBuf,
    /// What to compare; all of it by default
    sets: Vec<Set>,
    /// Measure only this chip
    #[arg(long, value_name = "CHIP")]
    mcpu: Option<String>,
    /// Measure only the shaders whose name contains this
    #[arg(long, value_name = "TEXT", default_value = "")]
    filter: String,
    /// How many shaders to list for each folder
    #[arg(long, value_name = "N", default_value_t = 10)]
    worst: usize,
    /// The ratio that orders the list
    #[arg(long, value_enum, default_value = "inverse-throughput")]
    by: Measure,
    #[command(flatten)]
    tool: Tool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Set {
    /// corpus/mesa25 with --relaxed-math, against ACO
    Aco,
    /// corpus/mesa25, against llc -O2
    Llc,
    /// corpus/kernels, against llc -O2
    Kernels,
    /// corpus/shaders, against llc -O2
    Shaders,
}

impl Set {
    fn corpus(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Aco | Self::Llc => ("mesa25", &MESA25_CHIPS),
            Self::Kernels => ("kernels", &KERNEL_CHIPS),
            Self::Shaders => ("shaders", &CORPUS_CHIPS),
        }
    }

    /// The means over mesa25 are those of its real fragment and compute shaders. The list has the others too.
    fn counts(self, name: &str) -> bool {
        !matches!(self, Self::Aco | Self::Llc) || !name.starts_with("written-") && !name.ends_with("_vert")
    }
}

struct Row {
    name: String,
    ours: Cost,
    theirs: Cost,
}

impl Row {
    fn ratio(&self, measure: Measure) -> f64 {
        self.ours[measure].max(1.0) / self.theirs[measure].max(1.0)
    }
}

pub fn run(args: &Args) -> Result<()> {
    for &set in if args.sets.is_empty() { Set::value_variants() } else { &args.sets } {
        let (corpus, chips) = set.corpus();
        let title = set.to_possible_value().and_then(|value| value.get_help().cloned()).unwrap_or_default();
        for cpu in chips.iter().filter(|cpu| args.mcpu.as_ref().is_none_or(|only| only == *cpu)) {
            let mut files = files_in(&args.shared.join("corpus").join(corpus).join(cpu), "ll")?;
            files.retain(|path| name_of(path).contains(&args.filter));
            let rows = files.par_iter().map(|path| compare(args, set, cpu, path).context(name_of(path)));
            println!("\n{cpu}: {title}");
            print_table(args, set, rows.collect::<Result<_>>()?);
        }
    }
    println!("\nThe assembly is in {}", target_folder().join("quality").display());
    Ok(())
}

fn print_table(args: &Args, set: Set, mut rows: Vec<Row>) {
    let print = |name: &str, ratios: [f64; 4], [ours, theirs]: [f64; 2]| {
        println!(
            "{name:<48}{}{ours:8.2} /{theirs:6.2}",
            ratios.map(|ratio| format!("{ratio:14.3}")).concat()
        );
    };
    let titles = ["instructions", "latency", "1/throughput", "VGPRs"].map(|title| format!("{title:>14}"));
    println!("{:<48}{}{:>16}", "ours / theirs", titles.concat(), "waves");
    rows.sort_by(|a, b| b.ratio(args.by).total_cmp(&a.ratio(args.by)));
    let waves = |row: &Row| [row.ours, row.theirs].map(|cost| cost[Measure::Occupancy]);
    rows.iter().take(args.worst).for_each(|row| print(&row.name, RATIOS.map(|it| row.ratio(it)), waves(row)));

    rows.retain(|row| set.counts(&row.name));
    let mean = |figure: &dyn Fn(&Row) -> f64| rows.iter().map(figure).sum::<f64>() / rows.len() as f64;
    let geometric_means = RATIOS.map(|measure| mean(&|row| row.ratio(measure).ln()).exp());
    print(
        &format!("mean of {}", rows.len()),
        geometric_means,
        [0, 1].map(|side| mean(&|row| waves(row)[side])),
    );
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

fn compare(args: &Args, set: Set, cpu: &str, input: &Path) -> Result<Row> {
    let (machine, name) = (Machine::new(cpu), name_of(input));
    let folder = target_folder().join("quality").join(set.corpus().0).join(cpu);
    std::fs::create_dir_all(&folder)?;
    let is_wave64 = cpu.len() == "gfx900".len() || machine.for_code_of(input)?.features.is_some();
    let cost = |suffix: &str, assembly: String| {
        let path = folder.join(format!("{name}.{suffix}"));
        std::fs::write(&path, assembly)?;
        Cost::of(&args.shared, &path, cpu, if is_wave64 { 64 } else { 32 })
    };
    let mut tool = args.tool.command()?;
    tool.args(machine.flags()).arg("-j1").arg(input);
    let (ours, theirs) = if set == Set::Aco {
        let aco = std::fs::read_to_string(input.with_extension("aco.s"))?;
        (cost("relaxed.s", text_of(tool.arg("--relaxed-math"))?)?, cost("aco.s", aco)?)
    } else {
        (cost("s", text_of(&mut tool)?)?, cost("llc.s", oracle::llc(input, &machine, "-O2")?)?)
    };
    Ok(Row { name, ours, theirs })
}
