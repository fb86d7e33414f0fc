//! `--emit=llvm`, with opt, llc and the simulator as the judges.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Result, anyhow, ensure};
use tempfile::NamedTempFile;

use super::lowering::{corpus_files, rows};
use super::suite::{Suite, Tally};
use crate::listing;
use crate::oracle::{self, CORPUS_CHIPS, Machine, TEN_CHIPS};
use crate::tool::output_of;

const MIXED_CHIPS: [&str; 5] = ["gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1200"];

type Cases = Vec<(String, (PathBuf, Machine))>;

/// opt and llc take the rewritten IR, and a second run leaves it as it is.
pub fn accepted(suite: &Suite) -> Result<Tally> {
    let cases =
        [corpus_files(suite)?, rows(suite, "image")?, rows(suite, "shader")?, generated(suite)?].concat();
    Ok(suite.each(cases, |(path, machine)| {
        let once = rewritten(suite, &path, &machine)?;
        output_of(Command::new("opt-22").args(["-passes=verify", "-disable-output"]).arg(once.path()))?;
        oracle::llc(once.path(), &machine, "-O2")?;
        let twice = rewritten(suite, once.path(), &machine)?;
        ensure!(std::fs::read(&once)? == std::fs::read(&twice)?, "a second run changes the IR");
        Ok(())
    }))
}

/// What llc makes of the rewritten IR does what the original IR says, wherever llc gets the original right.
pub fn executed(suite: &Suite) -> Result<Tally> {
    let mixed = generated(suite)?.into_iter().filter(|(name, _)| name.starts_with("mixed"));
    Ok(suite.each(mixed.chain(corpus_files(suite)?), |(path, machine)| {
        let failing = |compiled: &Path| {
            failing_functions(suite, &path, &oracle::llc_object(compiled, &machine)?, &machine)
        };
        let ours = failing(rewritten(suite, &path, &machine)?.path())?;
        let llcs_own = if ours.is_empty() { BTreeSet::new() } else { failing(&path)? };
        let broken: Vec<_> = ours.difference(&llcs_own).collect();
        ensure!(broken.is_empty(), "the rewrites break {broken:?}");
        Ok(())
    }))
}

/// The functions of `object` that `verify` does not pass.
fn failing_functions(
    suite: &Suite,
    source: &Path,
    object: &Path,
    machine: &Machine,
) -> Result<BTreeSet<String>> {
    let output = suite
        .tool
        .command()?
        .arg("verify")
        .args(machine.flags())
        // llc breaks the XNACK rule in long runs of samples, which would end the run before its values are compared.
        .arg("-mattr=-xnack")
        .arg(source)
        .arg("--against")
        .arg(object)
        .output()?;
    let messages = String::from_utf8(output.stderr)?;
    let name = |line: &str| {
        let rest =
            line.strip_prefix("error: mismatch in `").or(line.strip_prefix("error: could not check `"))?;
        Some(rest.split('`').next()?.to_owned())
    };
    let names: BTreeSet<_> = messages.lines().filter_map(name).collect();
    ensure!(output.status.success() == names.is_empty(), "{messages}");
    Ok(names)
}

/// Through llc, the rewritten IR fetches no more channels than instcombine's. Prints both totals.
pub fn channels(suite: &Suite) -> Result<Tally> {
    let corpus = corpus_files(suite)?;
    let folder = |cpu: &str| corpus.iter().filter(|(name, _)| name.starts_with(cpu)).cloned().collect();
    let mut groups: Vec<(_, Cases)> = CORPUS_CHIPS.map(|cpu| (format!("corpus {cpu}"), folder(cpu))).into();
    for cpu in MIXED_CHIPS {
        groups.push((format!("mixed {cpu}"), vec![generate(suite, &["mixed", cpu])?]));
    }
    let mut tally = Tally::default();
    for (group, cases) in groups {
        let totals = Mutex::new([[0; 2]; 2]);
        let counted = suite.each(cases, |(path, machine)| {
            let ours = fetched(rewritten(suite, &path, &machine)?.path(), &machine)?;
            let theirs = fetched(&oracle::instcombine(&path, &machine)?, &machine)?;
            let mut totals = totals.lock().map_err(|_| anyhow!("another case panicked"))?;
            totals
                .as_flattened_mut()
                .iter_mut()
                .zip([ours, theirs].concat())
                .for_each(|(sum, more)| *sum += more);
            Ok(())
        });
        tally.failed.extend(counted.failed);
        let [[ours, our_dwords], [theirs, their_dwords]] = totals.into_inner()?;
        println!(
            "{group}: {ours} channels against {theirs}, {our_dwords} address dwords against {their_dwords}"
        );
        if ours <= theirs {
            tally.passed += 1;
        } else {
            tally.failed.push((group, anyhow!("more channels than instcombine")));
        }
    }
    Ok(tally)
}

/// The channels that llc's code for a file reads, and the address dwords of all its image instructions.
fn fetched(path: &Path, machine: &Machine) -> Result<[u32; 2]> {
    let assembly = oracle::llc(path, machine, "-O2")?;
    let functions = listing::functions(&assembly);
    let images =
        || functions.iter().flat_map(|function| &function.instructions).filter(|it| it.starts_with("image_"));
    let reads = images().filter(|line| !line.starts_with("image_store") && !line.starts_with("image_atomic"));
    let dmask = |line: &&str| u32::from_str_radix(line.split_once("dmask:0x")?.1.get(..1)?, 16).ok();
    Ok([
        reads.filter_map(dmask).map(u32::count_ones).sum(),
        images().filter_map(|line| listing::address_dwords(line)).sum(),
    ])
}

fn generated(suite: &Suite) -> Result<Cases> {
    let kinds = TEN_CHIPS.iter().flat_map(|&cpu| [["sweep", cpu], ["mixed", cpu]]);
    kinds.map(|arguments| generate(suite, &arguments)).collect()
}

fn generate(suite: &Suite, arguments: &[&str; 2]) -> Result<(String, (PathBuf, Machine))> {
    Ok((arguments.join(" "), (oracle::generated(&suite.shared, arguments)?, Machine::new(arguments[1]))))
}

fn rewritten(suite: &Suite, path: &Path, machine: &Machine) -> Result<NamedTempFile> {
    let file = NamedTempFile::new()?;
    output_of(
        suite.tool.command()?.args(machine.flags()).arg("--emit=llvm").arg(path).arg("-o").arg(file.path()),
    )?;
    Ok(file)
}
