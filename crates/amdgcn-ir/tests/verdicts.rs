//! The table of verdicts against LLVM 22's own lists, and the manual's page against the table.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use std::process::{Command, Stdio};

use amdgcn_ir::verdicts::{Subject, Verdict};
use amdgcn_isa::{Chip, Target};

/// All that one of LLVM's tools prints for a short input.
fn llvm(tool: &str, arguments: &[&str], input: &str) -> String {
    let mut command = Command::new(format!("{tool}-22"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("LLVM 22's tools, which xtask/setup.sh installs");
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn header(name: &str) -> String {
    let folder = llvm("llvm-config", &["--includedir"], "");
    std::fs::read_to_string(Path::new(folder.trim()).join("llvm/IR").join(name)).unwrap()
}

/// The quoted text of each line that starts with `start`.
fn quoted_after(start: &str, text: &str) -> BTreeSet<String> {
    let entries = text.replace(",\n", ",");
    let lines = entries.lines().filter(|line| line.trim_start().starts_with(start));
    lines.filter_map(|line| line.split('"').nth(1)).map(String::from).collect()
}

fn names(subject: Subject) -> BTreeSet<String> {
    subject.entries().map(|(name, _)| name.to_owned()).collect()
}

fn assert_covers(subject: Subject, known: BTreeSet<String>, at_least: usize) {
    assert!(known.len() >= at_least, "only {known:?} were found");
    let missing: Vec<_> = known.difference(&names(subject)).cloned().collect();
    assert!(missing.is_empty(), "no verdict on the {subject} {missing:?}");
}

#[test]
fn each_name_has_one_verdict() {
    for subject in Subject::ALL {
        assert_eq!(subject.entries().count(), names(subject).len(), "{subject}");
    }
}

#[test]
fn all_that_the_headers_list_has_a_verdict() {
    let name = |line: &str| {
        Some(line.strip_prefix("ATTRIBUTE_")?.split_once(',')?.1.trim_matches([' ', ')']).to_owned())
    };
    assert_covers(Subject::Attribute, header("Attributes.inc").lines().filter_map(name).collect(), 100);
    assert_covers(
        Subject::Metadata,
        quoted_after("LLVM_FIXED_MD_KIND", &header("FixedMetadataKinds.def")),
        47,
    );
    assert_covers(Subject::Bundle, quoted_after("OB_", &header("LLVMContext.h")), 12);
}

#[test]
fn all_that_the_attributor_writes_has_a_verdict() {
    let arguments = ["-S", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-passes=amdgpu-attributor"];
    let text = llvm("opt", &arguments, "define amdgpu_kernel void @f() { ret void }");
    let names = text.split('"').filter(|word| word.starts_with("amdgpu-")).map(String::from);
    assert_covers(Subject::Attribute, names.collect(), 15);
}

#[test]
fn the_features_are_those_of_llc() {
    let help = llvm("llc", &["-mtriple=amdgcn", "-mattr=help"], "");
    let list = help.split("Available features").nth(1).unwrap().lines().filter(|line| line.starts_with("  "));
    let known: BTreeSet<_> =
        list.filter_map(|line| line.split_whitespace().next()).map(String::from).collect();
    assert_eq!(names(Subject::Feature), known);

    for (name, row) in Subject::Feature.entries() {
        let is_applied = Target::from_name("gfx900").unwrap().with_feature(name, false).is_ok();
        assert_eq!(is_applied, matches!(row.verdict, Verdict::Honoured), "{name}");
    }
}

/// LLVM inlines a function only into one that has all of its features, which shows what a chip has.
#[test]
fn the_facts_about_each_chip_are_those_of_llvm() {
    const IGNORED_BY_INLINER: [&str; 1] = ["sgpr-init-bug"];
    let facts: Vec<_> = Subject::Feature
        .entries()
        .filter(|(name, row)| {
            matches!(row.verdict, Verdict::HarmlessIfTrue(_)) && !IGNORED_BY_INLINER.contains(name)
        })
        .collect();
    let mut module = String::new();
    for (name, _) in &facts {
        writeln!(module, "define void @\"{name}\"() \"target-features\"=\"+{name}\" {{ ret void }}").unwrap();
        writeln!(module, "define void @\"use.{name}\"() {{ call void @\"{name}\"() ret void }}").unwrap();
    }
    let mut differences = BTreeMap::<_, Vec<_>>::new();
    for chip in Chip::all().filter(|chip| chip.has_images()) {
        let text =
            llvm("opt", &["-S", "-mtriple=amdgcn", &format!("-mcpu={chip}"), "-passes=inline"], &module);
        for (name, row) in &facts {
            if text.contains(&format!("call void @{name}()")) != row.refuses("+", Some(chip)) {
                differences.entry(name).or_default().push(chip);
            }
        }
    }
    assert!(differences.is_empty(), "{differences:?}");
}

#[test]
fn the_flags_are_those_of_llc() {
    let help = llvm("llc", &["--help-hidden"], "");
    let spelling = |line: &str| {
        let line = line.strip_prefix("  -")?.trim_start_matches('-');
        let (name, rest) = line.split_at(line.find([' ', '=', '[']).unwrap_or(line.len()));
        Some(if rest.starts_with("=<") || rest.starts_with(" <") {
            format!("{name}=")
        } else {
            name.to_owned()
        })
    };
    let listed: BTreeSet<_> = help.lines().filter_map(spelling).collect();
    assert_covers(
        Subject::Flag,
        listed.iter().filter(|name| name.starts_with("amd")).cloned().collect(),
        100,
    );

    // Some are too hidden for any list. A switch takes `true`, and these others a number.
    let unlisted = names(Subject::Flag).into_iter().filter(|name| !listed.contains(name));
    let flags: Vec<_> =
        unlisted.map(|name| format!("-{name}{}", if name.ends_with('=') { "8" } else { "=true" })).collect();
    let arguments: Vec<_> =
        flags.iter().map(String::as_str).chain(["-mtriple=amdgcn", "-filetype=null"]).collect();
    assert_eq!(llvm("llc", &arguments, ""), "");
}

/// `BLESS=1` writes the tables of the page.
#[test]
fn the_manual_shows_the_table() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/verdicts.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let mut expected = page.split("\n## ").next().unwrap().to_owned();
    Subject::ALL.into_iter().for_each(|subject| expected += &section(subject));
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, expected).unwrap();
    } else {
        assert!(page == expected, "docs/verdicts.md is stale; run this test with BLESS=1");
    }
}

fn section(subject: Subject) -> String {
    let title = match subject {
        Subject::Attribute => "Attributes of functions, parameters, results and calls",
        Subject::Metadata => "Metadata of instructions, functions and variables",
        Subject::NamedMetadata => "Named metadata",
        Subject::ModuleFlag => "Module flags",
        Subject::Bundle => "Operand bundles",
        Subject::Property => "Other properties",
        Subject::Feature => "Target features",
        Subject::Flag => "Options of llc",
    };
    let mut text = format!("\n## {title}\n\n| Verdict | Why | Names |\n|---|---|---|\n");
    for rows in
        subject.rows().chunk_by(|a, b| a.reason == b.reason && a.verdict.to_string() == b.verdict.to_string())
    {
        let names =
            rows.iter().flat_map(|row| row.names()).map(|name| format!("`{}`", name.replace('+', " ")));
        let names = names.collect::<Vec<_>>().join(", ");
        writeln!(text, "| {} | {} | {names} |", rows[0].verdict, rows[0].reason).unwrap();
    }
    text
}
