//! `conformance/reports`: each file's comments say how to compile it and what must come of that.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use fancy_regex::Regex;

use super::suite::{Suite, Tally};
use crate::tool::files_in;

pub fn check(suite: &Suite) -> Result<Tally> {
    let root = suite.shared.join("conformance/reports");
    let name = |path: &Path| path.strip_prefix(&root).unwrap_or(path).display().to_string();
    let mut cases = Vec::new();
    for path in files_in(&root, "ll")? {
        // The others say in prose what is right.
        if std::fs::read_to_string(&path)?.contains("; EXPECT: ") {
            cases.push((name(&path), path));
        }
    }
    Ok(suite.each(cases, |path| check_file(suite, &path)))
}

fn check_file(suite: &Suite, path: &Path) -> Result<()> {
    let text = std::fs::read_to_string(path)?;
    let values = |key: &'static str| {
        text.lines().filter_map(move |line| line.strip_prefix("; ")?.strip_prefix(key)?.strip_prefix(": "))
    };
    let output = suite
        .tool
        .command()?
        .arg(path)
        .arg("--check-allocation")
        .args(values("CPU").map(|cpu| format!("-mcpu={cpu}")))
        .args(values("MATTR").map(|features| format!("-mattr={features}")))
        .args(values("FLAGS").flat_map(str::split_whitespace))
        .output()?;
    let messages = String::from_utf8_lossy(&output.stderr);
    let may_refuse = match values("EXPECT").next().context("no EXPECT line")? {
        "compiles" => false,
        "compiles or error" => true,
        "error" if output.status.success() => bail!("expected a refusal"),
        "error" => true,
        other => bail!("unknown expectation `{other}`"),
    };
    if !output.status.success() {
        ensure!(may_refuse, "{messages}");
        ensure!(output.status.code() == Some(1), "expected a refusal, got {}", output.status);
        let is_clear = messages.contains("error") && !messages.contains("internal error");
        ensure!(is_clear, "no clear refusal: {messages}");
        return Ok(());
    }
    let code = instruction_lines(&String::from_utf8(output.stdout)?);
    for pattern in values("MATCH") {
        ensure!(Regex::new(pattern)?.is_match(&code)?, "nothing matches `{pattern}`\n{code}");
    }
    for pattern in values("NEVER") {
        ensure!(!Regex::new(pattern)?.is_match(&code)?, "`{pattern}` must not match\n{code}");
    }
    Ok(())
}

pub fn instruction_lines(assembly: &str) -> String {
    let lines =
        assembly.lines().filter(|line| line.starts_with('\t') && !line.trim_start().starts_with(['.', ';']));
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}
