//! LLVM's own tools as judges: `llc` and `opt`, whose answers are cached, and `llvm-mc`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use object::{Object, ObjectSection};
use tempfile::NamedTempFile;

use crate::tool::{output_of, target_folder};

/// The chips that stand for all generations and their exceptions.
pub const TEN_CHIPS: [&str; 10] =
    ["gfx600", "gfx803", "gfx810", "gfx900", "gfx90a", "gfx1010", "gfx1030", "gfx1100", "gfx1150", "gfx1200"];

/// The folders of the shader corpus, each named after its chip.
pub const CORPUS_CHIPS: [&str; 3] = ["gfx1030", "gfx1100", "gfx900"];

/// A chip and its features, as LLVM's tools and ours take them.
#[derive(Clone)]
pub struct Machine {
    pub cpu: String,
    pub features: Option<String>,
}

impl Machine {
    pub fn new(cpu: &str) -> Self {
        Self { cpu: cpu.to_owned(), features: None }
    }

    /// The machine as llvm-mc needs it for the code of `input`, whose attributes may set the wave size.
    pub fn for_code_of(&self, input: &Path) -> Result<Self> {
        let is_wave64 = std::fs::read_to_string(input)?
            .lines()
            .any(|line| line.starts_with("attributes") && line.contains("+wavefrontsize64"));
        let features = self.features.clone().or(is_wave64.then(|| "+wavefrontsize64".to_owned()));
        Ok(Self { cpu: self.cpu.clone(), features })
    }

    pub fn flags(&self) -> Vec<String> {
        let features = self.features.iter().map(|features| format!("-mattr={features}"));
        features.chain([format!("-mcpu={}", self.cpu)]).collect()
    }
}

/// The assembly that `llc` makes of a file at an optimisation level such as `-O2`.
pub fn llc(input: &Path, machine: &Machine, level: &str) -> Result<String> {
    let mut command = Command::new("llc-22");
    command.args(machine.flags()).args(default_triple(input)?).args([level, "-o", "-"]);
    Ok(std::fs::read_to_string(cached(&mut command, input, "s")?)?)
}

/// A file that holds the object that `llc -O2` makes of a file.
pub fn llc_object(input: &Path, machine: &Machine) -> Result<PathBuf> {
    let mut command = Command::new("llc-22");
    command.args(machine.flags()).args(default_triple(input)?).args(["-O2", "-filetype=obj", "-o", "-"]);
    cached(&mut command, input, "o")
}

/// A file that holds `input` after `opt -passes=instcombine`.
pub fn instcombine(input: &Path, machine: &Machine) -> Result<PathBuf> {
    opt(input, machine, "instcombine<no-verify-fixpoint>")
}

/// A file that holds `input` after these passes of `opt`.
pub fn opt(input: &Path, machine: &Machine, passes: &str) -> Result<PathBuf> {
    let mut command = Command::new("opt-22");
    command.args(machine.flags()).args(default_triple(input)?).args([&format!("-passes={passes}"), "-S"]);
    cached(&mut command, input, "ll")
}

/// A file that holds the output of `tools/gen_cases.py` for these arguments.
pub fn generated(shared: &Path, arguments: &[&str]) -> Result<PathBuf> {
    let script = shared.join("tools/gen_cases.py");
    let key = (std::fs::read(&script)?, arguments);
    memoize(key, "ll", || output_of(Command::new("python3").arg(&script).args(arguments)))
}

/// The object that `llvm-mc` makes of some assembly.
pub fn assemble(assembly: &str, machine: &Machine) -> Result<Vec<u8>> {
    let file = NamedTempFile::new()?;
    std::fs::write(&file, assembly)?;
    output_of(
        Command::new("llvm-mc-22")
            .args(["-triple=amdgcn--", "-filetype=obj"])
            .args(machine.flags())
            .arg(file.path()),
    )
}

/// For each line of assembly, llvm-mc's bytes in hex; `None` if it refuses the line.
pub fn encodings(lines: &[&str], machine: &Machine) -> Result<Vec<Option<String>>> {
    let file = NamedTempFile::new()?;
    std::fs::write(&file, lines.join("\n"))?;
    let mut command = Command::new("llvm-mc-22");
    let output = command
        .args(["-triple=amdgcn--", "-show-encoding"])
        .args(machine.flags())
        .arg(file.path())
        .output()?;
    let (listing, errors) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    let refused: Vec<usize> = errors
        .lines()
        .filter(|line| line.contains(": error: "))
        .filter_map(|line| line.split(':').nth(1)?.parse().ok())
        .collect();
    let mut lists = listing.lines().filter_map(|line| line.split_once("encoding: ["));
    let mut next =
        || Ok(lists.next().context("llvm-mc stopped early")?.1.replace("0x", "").replace([',', ']'], ""));
    (1..=lines.len()).map(|line| (!refused.contains(&line)).then(&mut next).transpose()).collect()
}

pub fn section(object: &[u8], name: &str) -> Result<Vec<u8>> {
    let file = object::read::elf::ElfFile64::<object::Endianness>::parse(object)?;
    Ok(file.section_by_name(name).with_context(|| format!("no {name} section"))?.data()?.to_vec())
}

fn default_triple(input: &Path) -> Result<Option<&'static str>> {
    Ok((!std::fs::read_to_string(input)?.contains("target triple")).then_some("-mtriple=amdgcn--"))
}

fn cached(command: &mut Command, input: &Path, extension: &str) -> Result<PathBuf> {
    let key = (std::fs::read(input)?, format!("{command:?}"));
    memoize(key, extension, || output_of(command.arg(input)))
}

/// A file that holds what `make` gives. It is made once for each key.
pub fn memoize(key: impl Hash, extension: &str, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    let folder = target_folder().join("oracle");
    let path = folder.join(format!("{:016x}.{extension}", hasher.finish()));
    if !path.exists() {
        std::fs::create_dir_all(&folder)?;
        let file = NamedTempFile::new_in(&folder)?;
        std::fs::write(&file, make()?)?;
        file.persist(&path)?;
    }
    Ok(path)
}
