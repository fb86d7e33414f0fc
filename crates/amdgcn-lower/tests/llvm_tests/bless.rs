//! Rewrites the generated CHECK lines of a test file from the tool's present output.

use libtest_mimic::Failed;

use crate::script::Script;

const MARK: &str = "; NOTE: generated checks";

pub fn rewrite_checks(script: &Script) -> Result<(), Failed> {
    if !script.text.starts_with(MARK) {
        return Ok(());
    }
    let checked: Vec<_> = script.commands.iter().filter_map(|command| producer_and_prefix(command)).collect();
    let is_input = |line: &&str| !checked.iter().any(|(_, prefix)| is_check(line, prefix));
    let mut text =
        script.text.lines().filter(is_input).collect::<Vec<_>>().join("\n").trim_end().to_owned() + "\n";
    for (index, (producer, prefix)) in checked.iter().enumerate() {
        // Commands that share a prefix must agree with the first of them.
        if checked[..index].iter().all(|(_, earlier)| earlier != prefix) {
            text += "\n";
            text += &checks(prefix, &script.run(producer)?);
        }
    }
    Ok(std::fs::write(&script.path, text)?)
}

fn producer_and_prefix(command: &str) -> Option<(&str, &str)> {
    let (producer, checker) = command.rsplit_once("| FileCheck")?;
    let prefix = checker
        .split_whitespace()
        .find_map(|word| word.trim_start_matches('-').strip_prefix("check-prefix="));
    Some((producer, prefix.unwrap_or("CHECK")))
}

fn is_check(line: &str, prefix: &str) -> bool {
    let rest = line.strip_prefix("; ").and_then(|line| line.strip_prefix(prefix));
    rest.is_some_and(|rest| [":", "-NEXT", "{LITERAL}"].iter().any(|suffix| rest.starts_with(suffix)))
}

fn checks(prefix: &str, output: &str) -> String {
    let mut text = String::new();
    let mut follows_check = false;
    for line in output.lines() {
        let is_checked = !line.trim().is_empty() && !line.starts_with("\t.");
        if is_checked {
            let next = if follows_check { "-NEXT" } else { "" };
            let literal = if line.contains("[[") || line.contains("{{") { "{LITERAL}" } else { "" };
            text += &format!("; {prefix}{next}{literal}: {}\n", line.trim_end().replace('\t', "  "));
        }
        follows_check = is_checked;
    }
    text
}
