//! Runs the `console` blocks of a page of the manual.
//!
//! A line that starts with `$ ` is a command, and the lines below it are all that it prints. A line `...` stands
//! for any lines, and `...` within a line for any text. A command must fail exactly if it prints an error.

use std::path::Path;

use libtest_mimic::Failed;

use crate::script::Script;

const FENCE: &str = "```console\n";

pub fn has_commands(page: &Path) -> bool {
    std::fs::read_to_string(page).is_ok_and(|text| text.contains(FENCE))
}

/// The commands run in a scratch folder that has a copy of `docs/examples`.
pub fn run(page: &Path, root: &Path) -> Result<(), Failed> {
    let (text, shell) = (std::fs::read_to_string(page)?, Script::empty(page)?);
    std::os::unix::fs::symlink(root, shell.scratch.path().join("source"))?;
    shell.run("mkdir docs && cp -r source/docs/examples docs && rm source")?;
    for block in text.split(FENCE).skip(1).filter_map(|rest| rest.split("```").next()) {
        for step in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            let negation = if expected.contains("error") { "!" } else { "" };
            let output = shell.run(&format!("{negation} {{ {command}\n}} 2>&1"))?;
            if !fits(&lines(expected), &lines(&output)) {
                return Err(format!("{command}\nprints\n{output}\nand not\n{expected}").into());
            }
        }
    }
    Ok(())
}

/// Without blank lines, and with white space folded.
fn lines(text: &str) -> Vec<String> {
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect()
}

fn fits(expected: &[String], found: &[String]) -> bool {
    match (expected, found) {
        ([gap, rest @ ..], _) if gap == "..." => (0..=found.len()).any(|skip| fits(rest, &found[skip..])),
        ([first, rest @ ..], [line, later @ ..]) => line_fits(first, line) && fits(rest, later),
        _ => expected.is_empty() && found.is_empty(),
    }
}

fn line_fits(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("...") else { return pattern == line };
    line.strip_prefix(start).is_some_and(|line| {
        (0..=line.len()).filter_map(|at| line.get(at..)).any(|tail| line_fits(rest, tail))
    })
}
