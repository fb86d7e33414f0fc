//! Compiles LLVM's tests, generated modules and the corpus, with llc and llvm-mc as the judges.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::suite::{Suite, Tally};
use crate::listing;
use crate::oracle::{self, CORPUS_CHIPS, Machine, TEN_CHIPS};
use crate::tool::{files_in, output_of, text_of};

const LEVELS: [&str; 2] = ["-O0", "-O2"];

pub fn image_runs(suite: &Suite) -> Result<Tally> {
    runs(suite, "image")
}

pub fn shader_runs(suite: &Suite) -> Result<Tally> {
    runs(suite, "shader")
}

fn runs(suite: &Suite, wanted: &str) -> Result<Tally> {
    Ok(suite.each(rows(suite, wanted)?, |(path, machine)| check_module(suite, &path, &machine)))
}

/// The runs of one kind in `runs.tsv`, each under its name.
pub fn rows(suite: &Suite, wanted: &str) -> Result<Vec<(String, (PathBuf, Machine))>> {
    let root = suite.shared.join("conformance/llvm");
    let mut cases = Vec::new();
    for row in std::fs::read_to_string(root.join("runs.tsv"))?.lines().skip(1) {
        let [file, kind, cpu, features] = row.split('\t').collect::<Vec<_>>()[..] else {
            bail!("bad row: {row}")
        };
        let machine =
            Machine { cpu: cpu.to_owned(), features: (features != "-").then(|| features.to_owned()) };
        if kind == wanted {
            cases.push((format!("{file} {}", machine.flags().join(" ")), (root.join(file), machine)));
        }
    }
    Ok(cases)
}

pub fn generated(suite: &Suite) -> Result<Tally> {
    let cases = TEN_CHIPS.iter().flat_map(|&cpu| {
        let mixed = ["1", "2", "3"].map(|seed| vec!["mixed", cpu, "--seed", seed]);
        [vec!["sweep", cpu]]
            .into_iter()
            .chain(mixed)
            .map(move |arguments| (arguments.join(" "), (cpu, arguments)))
    });
    Ok(suite.each(cases, |(cpu, arguments)| {
        let (path, machine) = (oracle::generated(&suite.shared, &arguments)?, Machine::new(cpu));
        if arguments[0] == "sweep" {
            return check_module(suite, &path, &machine);
        }
        LEVELS.iter().try_for_each(|level| compile_and_assemble(suite, &path, &machine, level).map(drop))?;
        // `mixed` has unused and repeated reads. `llc -O0` drops some and we drop none, so neither gets them.
        check_module(suite, &oracle::opt(&path, &machine, "early-cse,adce")?, &machine)
    }))
}

pub fn corpus(suite: &Suite) -> Result<Tally> {
    Ok(suite.each(corpus_files(suite)?, |(path, machine)| {
        LEVELS.iter().try_for_each(|level| compile_and_assemble(suite, &path, &machine, level).map(drop))
    }))
}

pub fn corpus_json(suite: &Suite) -> Result<Tally> {
    Ok(suite.each(corpus_files(suite)?, |(path, machine)| {
        let text = std::fs::read_to_string(&path)?;
        let expected = text
            .lines()
            .filter(|line| line.contains("call ") && line.contains("@llvm.amdgcn.image."))
            .count();
        let json =
            output_of(suite.tool.command()?.args(machine.flags()).args(["-O0", "--emit=json"]).arg(&path))?;
        let json: serde_json::Value = serde_json::from_slice(&json)?;
        let functions = json["functions"].as_array().context("no list of functions")?;
        let listed: usize =
            functions.iter().filter_map(|function| function["calls"].as_array()).map(Vec::len).sum();
        ensure!(listed == expected, "{listed} calls are listed, but the file has {expected}");
        Ok(())
    }))
}

/// Each shader of the corpus under its name, with the chip that it is for.
pub fn corpus_files(suite: &Suite) -> Result<Vec<(String, (PathBuf, Machine))>> {
    let root = suite.shared.join("corpus/shaders");
    let mut cases = Vec::new();
    for cpu in CORPUS_CHIPS {
        for path in files_in(&root.join(cpu), "ll")? {
            cases.push((path.strip_prefix(&root)?.display().to_string(), (path, Machine::new(cpu))));
        }
    }
    Ok(cases)
}

fn check_module(suite: &Suite, path: &Path, machine: &Machine) -> Result<()> {
    let ours = compile_and_assemble(suite, path, machine, "-O0")?;
    compile_and_assemble(suite, path, machine, "-O2")?;
    same_image_instructions(&ours, &oracle::llc(path, machine, "-O0")?)
}

/// Returns our assembly, having checked that llvm-mc makes our object's code of it.
fn compile_and_assemble(suite: &Suite, path: &Path, machine: &Machine, level: &str) -> Result<String> {
    let compile = || -> Result<_> {
        let mut command = suite.tool.command()?;
        command.args(machine.flags()).args([level, "--check-allocation", "-j1", "-o", "-"]).arg(path);
        Ok(command)
    };
    let assembly = text_of(&mut compile()?)?;
    let ours = oracle::section(&output_of(compile()?.arg("-filetype=obj"))?, ".text")?;
    let machine = &machine.for_code_of(path)?;
    let stand_ins = with_encodings_where_llvm_mc_fails(&assembly, machine, suite)?;
    let theirs = oracle::section(&oracle::assemble(&stand_ins, machine).context(level.to_owned())?, ".text")?;
    let difference = ours.iter().zip(&theirs).position(|(ours, theirs)| ours != theirs);
    ensure!(
        ours == theirs,
        "{level}: llvm-mc's bytes differ at {:#x}",
        difference.unwrap_or(ours.len().min(theirs.len()))
    );
    Ok(assembly)
}

/// llvm-mc miscounts the data registers with `lwe`, and of a gather with `tfe` and `d16`.
pub fn is_beyond_llvm_mc(line: &str) -> bool {
    let has = |modifier| line.split_whitespace().any(|word| word == modifier);
    let gathers = line.contains("image_gather4") || line.contains("image_msaa_load");
    line.trim_start().starts_with("image_") && (has("lwe") || gathers && has("tfe") && has("d16"))
}

/// Such lines become data, from our own assembler, so that the rest can still be judged.
fn with_encodings_where_llvm_mc_fails(assembly: &str, machine: &Machine, suite: &Suite) -> Result<String> {
    let unjudged: Vec<_> = assembly.lines().filter(|line| is_beyond_llvm_mc(line)).collect();
    if unjudged.is_empty() {
        return Ok(assembly.to_owned());
    }
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, unjudged.join("\n"))?;
    let hex = text_of(suite.tool.command()?.arg("asm").args(machine.flags()).arg(file.path()))?;
    let mut data = hex.lines().map(|hex| {
        let bytes: Vec<_> = (0..hex.len()).step_by(2).map(|at| format!("0x{}", &hex[at..at + 2])).collect();
        format!("\t.byte {}", bytes.join(","))
    });
    let lines = assembly
        .lines()
        .map(|line| if is_beyond_llvm_mc(line) { data.next().unwrap_or_default() } else { line.to_owned() });
    Ok(lines.map(|line| line + "\n").collect())
}

fn same_image_instructions(ours: &str, theirs: &str) -> Result<()> {
    let (ours, theirs) = (listing::functions(ours), listing::functions(theirs));
    ensure!(ours.len() == theirs.len(), "we have {} functions, llc has {}", ours.len(), theirs.len());
    let shapes = |function: &listing::Function| {
        let mut shapes: Vec<_> =
            function.instructions.iter().filter_map(|line| listing::image_shape(line)).collect();
        shapes.sort();
        shapes
    };
    for (ours, theirs) in ours.iter().zip(&theirs) {
        let (our_shapes, their_shapes) = (shapes(ours), shapes(theirs));
        ensure!(
            ours.name == theirs.name && our_shapes == their_shapes,
            "{}: only we select {:?}, only llc {:?}",
            theirs.name,
            surplus(&our_shapes, &their_shapes),
            surplus(&their_shapes, &our_shapes)
        );
    }
    Ok(())
}

/// What `list` has more often than `other`.
fn surplus<'a>(list: &'a [String], other: &[String]) -> Vec<&'a String> {
    let count = |list: &[String], item: &String| list.iter().filter(|&it| it == item).count();
    list.iter().filter(|&item| count(list, item) > count(other, item)).collect()
}
