//! The assembler, the disassembler and the decoder against LLVM's encodings, tests and objects.

use std::collections::BTreeSet;
use std::path::Path;

use amdgcn_isa::image::{ImageInst, assemble, disassemble};
use amdgcn_isa::{Target, decode, encode};
use anyhow::{Context, Result, anyhow, bail, ensure};

use super::lowering::{corpus_files, is_beyond_llvm_mc};
use super::suite::{Suite, Tally};
use crate::oracle::{self, Machine};
use crate::tool::files_in;

fn target(cpu: &str) -> Result<Target> {
    Target::from_name(cpu).with_context(|| format!("unknown chip {cpu}"))
}

fn one_line(outcome: Result<String, Vec<amdgcn_isa::image::ListingError>>) -> Result<String> {
    outcome.map(|text| text.trim_end().to_owned()).map_err(|errors| anyhow!("{}", errors[0].message))
}

pub fn encodings(suite: &Suite) -> Result<Tally> {
    let text = std::fs::read_to_string(suite.shared.join("conformance/encodings/gfx1100.tsv"))?;
    let target = target("gfx1100")?;
    let rows = text.lines().skip(1).filter_map(|row| row.split_once('\t'));
    Ok(suite.each(rows.map(|row| (row.0.to_owned(), row)), |(assembly, bytes)| {
        let (our_bytes, our_text) =
            (one_line(assemble(assembly, target))?, one_line(disassemble(bytes, target))?);
        ensure!(our_bytes == bytes, "assembles to {our_bytes}, not {bytes}");
        ensure!(our_text == assembly, "disassembles to {our_text}");
        Ok(())
    }))
}

/// Each image instruction of each file, on each chip that the file's RUN lines name.
pub fn mc_files(suite: &Suite) -> Result<Tally> {
    let mut cases = Vec::new();
    for path in files_in(&suite.shared.join("conformance/llvm/MC"), "s")? {
        let text = std::fs::read_to_string(&path)?;
        let cpus: BTreeSet<_> =
            text.split_whitespace().filter_map(|word| word.strip_prefix("-mcpu=")).collect();
        let lines: Vec<_> = text
            .lines()
            .map(str::trim)
            .filter(|line| line.starts_with("image_") && !is_beyond_llvm_mc(line))
            .collect();
        for cpu in cpus {
            let (target, verdicts) = (target(cpu)?, oracle::encodings(&lines, &Machine::new(cpu))?);
            let name = |line| format!("{} {cpu} {line}", path.file_name().unwrap_or_default().display());
            cases.extend(
                lines
                    .iter()
                    .zip(verdicts)
                    .map(|(&line, verdict)| (name(line), (line.to_owned(), target, verdict))),
            );
        }
    }
    Ok(suite.each(cases, |(line, target, theirs)| match (one_line(assemble(&line, target)), theirs) {
        (Ok(ours), Some(theirs)) if ours != theirs => bail!("we make {ours}, llvm-mc {theirs}"),
        (Ok(_), None) if !has_padded_data(&line, target) => bail!("llvm-mc refuses it"),
        (Err(error), Some(_)) => Err(error.context("llvm-mc takes it")),
        _ => Ok(()),
    }))
}

/// llc prints the spare registers of the two d16 bugs. We take such a line, although llvm-mc does not.
fn has_padded_data(line: &str, target: Target) -> bool {
    let is_padded = |inst: ImageInst| {
        inst.data.is_some_and(|data| data.count > target.image_unit().data_dwords(&inst.mods))
    };
    ImageInst::parse(line, target).is_ok_and(is_padded)
}

pub fn llc_objects(suite: &Suite) -> Result<Tally> {
    Ok(suite.each(corpus_files(suite)?, |(path, machine)| check_llc_object(&path, &machine)))
}

/// Decodes llc's code, and has llvm-mc make of our text for it what our encoder makes.
fn check_llc_object(path: &Path, machine: &Machine) -> Result<()> {
    let target = target(&machine.cpu)?;
    let bytes = oracle::section(&std::fs::read(oracle::llc_object(path, machine)?)?, ".text")?;
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (mut next, mut text, mut ours) = (0, String::new(), Vec::new());
    while next < words.len() {
        let (inst, dwords) =
            decode(&words[next..], target).with_context(|| format!("{:08x}", words[next]))?;
        next += dwords;
        let line = inst.display(target).to_string();
        encode(&inst, target, &mut ours).with_context(|| line.clone())?;
        text.extend([&line, "\n"]);
    }
    let theirs = oracle::section(&oracle::assemble(&text, machine)?, ".text")?;
    ensure!(
        ours.iter().flat_map(|word| word.to_le_bytes()).eq(theirs),
        "llvm-mc makes other bytes of our text"
    );
    Ok(())
}
