//! The objects for real kernels and for Mesa's shaders, with LLVM's assembler, linker and readelf as judges.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind, SymbolKind};
use tempfile::TempDir;

use super::suite::{Suite, Tally};
use crate::oracle::{self, Machine};
use crate::tool::{files_in, output_of, text_of};

/// The keys of the metadata that follow from the code, and so differ between compilers.
const OWN_KEYS: [&str; 7] = [
    ".sgpr_count",
    ".vgpr_count",
    ".sgpr_spill_count",
    ".vgpr_spill_count",
    ".private_segment_fixed_size",
    ".group_segment_fixed_size",
    ".uses_dynamic_stack",
];

pub fn kernels(suite: &Suite) -> Result<Tally> {
    each_object(suite, "corpus/kernels", "amdgcn-amd-amdhsa", |case, object| {
        output_of(
            Command::new("ld.lld-22").arg("-shared").arg(object).arg("-o").arg(object.with_extension("so")),
        )?;
        let llc = oracle::llc_object(&case.input, &case.machine)?;
        same_lines(&interface(object)?, &interface(&llc)?).context("the metadata differs from llc's")
    })
}

pub fn mesa(suite: &Suite) -> Result<Tally> {
    each_object(suite, "corpus/mesa25", "amdgcn-mesa-mesa3d", |_, _| Ok(()))
}

struct Case {
    input: PathBuf,
    machine: Machine,
    level: &'static str,
}

/// Compiles each file at both levels, assembles its text to the same object, and lets `judge` see that.
fn each_object(
    suite: &Suite,
    folder: &str,
    triple: &str,
    judge: impl Fn(&Case, &Path) -> Result<()> + Sync,
) -> Result<Tally> {
    let (root, mut cases) = (suite.shared.join(folder), Vec::new());
    for input in files_in(&root, "ll")? {
        let name = input.strip_prefix(&root)?.display().to_string();
        // The whole files of `raw/` are for this chip.
        let machine = Machine::new(name.split('/').find(|part| part.starts_with("gfx")).unwrap_or("gfx1100"));
        for level in ["-O0", "-O2"] {
            cases.push((
                format!("{name} {level}"),
                Case { input: input.clone(), machine: machine.clone(), level },
            ));
        }
    }
    Ok(suite.each(cases, |case| {
        let folder = TempDir::new()?;
        let [object, text] = ["out.o", "out.s"].map(|name| folder.path().join(name));
        for (kind, path) in [("-filetype=obj", &object), ("-filetype=asm", &text)] {
            output_of(
                suite
                    .tool
                    .command()?
                    .arg(&case.input)
                    .args(case.machine.flags())
                    .args([case.level, kind, "-o"])
                    .arg(path),
            )?;
        }
        let flags = case.machine.for_code_of(&case.input)?.flags();
        let assembled = output_of(
            Command::new("llvm-mc-22").args(["-filetype=obj", "-triple", triple]).args(flags).arg(&text),
        )?;
        same_lines(&describe(&std::fs::read(&object)?)?, &describe(&assembled)?)
            .context("llvm-mc makes another object")?;
        judge(&case, &object)
    }))
}

/// The lines of the metadata that the runtime and the host depend on.
fn interface(object: &Path) -> Result<Vec<String>> {
    let notes = text_of(Command::new("llvm-readelf-22").arg("--notes").arg(object))?;
    let (_, metadata) = notes.split_once("AMDGPU Metadata:\n").context("no metadata note")?;
    ensure!(!metadata.contains("Invalid AMDGPU Metadata"), "llvm-readelf finds the metadata invalid");
    let lines = metadata.lines().filter(|line| !OWN_KEYS.iter().any(|key| line.contains(key)));
    Ok(lines.map(str::to_owned).collect())
}

/// All that an object means, in an order that does not depend on who wrote it.
fn describe(bytes: &[u8]) -> Result<Vec<String>> {
    let file = ElfFile64::<Endianness>::parse(bytes)?;
    let section_name = |index| Some(file.section_by_index(index?).ok()?.name().ok()?.to_owned());
    let name = |symbol: &object::read::elf::ElfSymbol64<'_, '_, Endianness>| match symbol.kind() {
        SymbolKind::Section => section_name(symbol.section_index()),
        _ => symbol.name().ok().map(str::to_owned),
    };
    let mut lines = vec![format!("{:?}", file.flags())];
    for section in file.sections().filter(|section| section.kind() != SectionKind::Metadata) {
        let own = section.name()?;
        lines.push(format!(
            "{own}: {:?} {:?} {} {}",
            section.kind(),
            section.flags(),
            section.align(),
            section.size()
        ));
        lines.extend(
            section
                .data()?
                .chunks(32)
                .enumerate()
                .map(|(row, bytes)| format!("{own} row {row}: {bytes:02x?}")),
        );
        for (offset, it) in section.relocations() {
            let RelocationTarget::Symbol(target) = it.target() else { continue };
            lines.push(format!(
                "{own} at {offset}: {:?} {:?} {}",
                it.flags(),
                name(&file.symbol_by_index(target)?),
                it.addend()
            ));
        }
    }
    for it in file.symbols() {
        lines.push(format!(
            "{:?}: {:?} {:?} {} {}",
            name(&it),
            it.flags(),
            section_name(it.section_index()),
            it.address(),
            it.size()
        ));
    }
    lines.sort();
    Ok(lines)
}

fn same_lines(ours: &[String], theirs: &[String]) -> Result<()> {
    let difference =
        (0..ours.len().max(theirs.len())).map(|at| (ours.get(at), theirs.get(at))).find(|(a, b)| a != b);
    ensure!(difference.is_none(), "ours and theirs: {difference:?}");
    Ok(())
}
