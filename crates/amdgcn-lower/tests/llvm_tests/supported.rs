//! Holds `docs/supported-ir.md` to its word: all that it lists compiles on each chip, but where it says otherwise.
//!
//! `llvm-tests/supported-ir.txt` has a sample of each thing, and describes its own format.

use std::collections::BTreeSet;
use std::path::Path;

use amdgcn_isa::{Chip, Generation};
use libtest_mimic::{Failed, Trial};

use crate::script::Script;

const PAGE: &str = "docs/supported-ir.md";
const SAMPLES: &str = "llvm-tests/supported-ir.txt";
const TRIPLES: [&str; 3] = ["amdgcn--", "amdgcn-mesa-mesa3d", "amdgcn-amd-amdhsa"];
const CHIPS: [&str; 9] =
    ["gfx600", "gfx700", "gfx803", "gfx900", "gfx90a", "gfx1010", "gfx1030", "gfx1100", "gfx1200"];

pub fn trials(root: &Path) -> Vec<Trial> {
    let [page, samples] = [PAGE, SAMPLES].map(|path| std::fs::read_to_string(root.join(path)).expect(path));
    let on_chip = |name| {
        let (page, samples, chip) = (page.clone(), samples.clone(), Chip::from_name(name).expect(name));
        Trial::test(format!("{PAGE} {chip}"), move || {
            TRIPLES.into_iter().try_for_each(|triple| compile(&page, &samples, chip, triple))
        })
    };
    let mut trials = Vec::from(CHIPS.map(on_chip));
    trials.push(Trial::test(format!("{PAGE} samples"), move || all_have_samples(&page, &samples)));
    trials
}

fn all_have_samples(page: &str, samples: &str) -> Result<(), Failed> {
    let sampled: BTreeSet<_> =
        parse_samples(samples, Generation::Gfx9).into_iter().map(|sample| sample.name).collect();
    let names = |[area, list]: [&str; 2]| {
        let prefix =
            code_spans(area).next().and_then(|span| span.strip_suffix('*')).unwrap_or_default().to_owned();
        code_spans(list).flat_map(expand).map(|name| format!("{prefix}{name}")).collect::<Vec<_>>()
    };
    let listed: Vec<_> = table(page, "| Area |").flat_map(names).collect();
    let missing: Vec<_> = listed.iter().filter(|name| !sampled.contains(*name)).collect();
    assert!(listed.len() > 300, "the table was not found");
    if missing.is_empty() { Ok(()) } else { Err(format!("{SAMPLES} has no sample of {missing:?}").into()) }
}

/// A report says of each function why it has no code.
fn compile(page: &str, samples: &str, chip: Chip, triple: &str) -> Result<(), Failed> {
    let mut functions = parse_samples(samples, chip.generation());
    functions.retain(|sample| sample.triple() == triple);
    let globals = samples
        .lines()
        .filter(|line| line.starts_with('@') || line.starts_with("define "))
        .map(|line| format!("{line}\n"));
    let module: String =
        globals.chain(functions.iter().zip(0..).map(|(sample, number)| sample.function(number))).collect();
    let shell = Script::empty(Path::new(SAMPLES))?;
    std::fs::write(shell.scratch.path().join("samples.ll"), module)?;
    let report = shell.run(&format!(
        "amdgcn-lower -mcpu={chip} -mtriple={triple} -j1 --check-allocation --emit=json samples.ll"
    ))?;
    let report: serde_json::Value = serde_json::from_str(&report)?;

    let exceptions = exceptions(page, chip);
    let mut faults = Vec::new();
    for (number, sample) in functions.iter().enumerate() {
        let function = &report["functions"][number];
        let is_excepted = exceptions.iter().any(|exception| exception.covers(sample));
        if function["code"].is_null() != is_excepted {
            let outcome = function["refusal"].as_str().unwrap_or("compiles, though the page says not");
            faults.push(format!("{} : {}: {outcome}", sample.name, sample.text));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// Something that a chip refuses.
struct Exception {
    /// `None` stands for all.
    name: Option<String>,
    /// Words and types that the sample has.
    with: Vec<String>,
}

impl Exception {
    fn covers(&self, sample: &Sample) -> bool {
        self.name.as_ref().is_none_or(|name| *name == sample.name)
            && self.with.iter().all(|word| sample.text.contains(word))
    }
}

/// A row is names, then perhaps `with` and what else the IR has, and the chips: generations, ranges of them and single chips.
fn exceptions(page: &str, chip: Chip) -> Vec<Exception> {
    let number = |text: &str| text.strip_prefix("GFX").and_then(|number| number.parse::<u8>().ok());
    let includes = |item: &str| {
        let (first, last) = item.split_once(" to ").unwrap_or((item, item));
        match (number(first), number(last)) {
            (Some(first), Some(last)) => (first..=last).contains(&chip.generation().number()),
            _ => Chip::from_name(item).expect(item) == chip,
        }
    };
    let applies = |chips: &str| {
        let (chips, but) = chips.split_once(" but ").map_or((chips, None), |(chips, but)| (chips, Some(but)));
        chips.split(", ").any(includes) && !but.is_some_and(|but| but.split(", ").any(includes))
    };
    let mut found = Vec::new();
    for [what, _] in table(page, "| IR | Not on |").filter(|[_, chips]| applies(chips)) {
        let (names, with) = what.split_once(" with ").unwrap_or((what, ""));
        let with: Vec<_> = code_spans(with).map(String::from).collect();
        let mut names: Vec<_> = code_spans(names).flat_map(expand).map(Some).collect();
        if names.is_empty() {
            names.push(None);
        }
        found.extend(names.into_iter().map(|name| Exception { name, with: with.clone() }));
    }
    found
}

/// The first two cells of each row of the table that starts with `heading`.
fn table<'a>(page: &'a str, heading: &'a str) -> impl Iterator<Item = [&'a str; 2]> {
    let rows = page.lines().skip_while(move |line| !line.starts_with(heading)).skip(2);
    rows.take_while(|line| line.starts_with('|'))
        .map(|line| [1, 2].map(|at| line.split('|').nth(at).expect(line).trim()))
}

fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// All the names that `{word,word}` and `[letters]` stand for.
fn expand(pattern: &str) -> Vec<String> {
    let Some(start) = pattern.find(['{', '[']) else { return vec![pattern.to_owned()] };
    let (inside, rest) = pattern[start + 1..].split_once(['}', ']']).expect(pattern);
    let choices: Vec<_> = match &pattern[start..=start] {
        "{" => inside.split(',').collect(),
        _ => inside.split_inclusive(|_| true).collect(),
    };
    choices.into_iter().flat_map(|choice| expand(&format!("{}{choice}{rest}", &pattern[..start]))).collect()
}

struct Sample {
    name: String,
    /// All that follows the colon, with the variables filled in.
    text: String,
}

fn parse_samples(file: &str, generation: Generation) -> Vec<Sample> {
    let (mask, index) = if generation >= Generation::Gfx10 { ("i32", "16777216") } else { ("i64", "0") };
    let variables: Vec<_> =
        file.lines().filter(|line| line.starts_with('$')).filter_map(|line| line.split_once(" = ")).collect();
    let mut samples = Vec::new();
    for (names, text) in
        file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" : "))
    {
        let mut texts = vec![text.replace("$M", mask).replace("$C", index)];
        for (variable, values) in variables.iter().filter(|(variable, _)| text.contains(variable)) {
            texts = texts
                .iter()
                .flat_map(|text| values.split(", ").map(|value| text.replace(variable, value)))
                .collect();
        }
        for name in names.split(' ').flat_map(expand) {
            samples.extend(
                texts.iter().map(|text| Sample { name: name.clone(), text: text.replace("NAME", &name) }),
            );
        }
    }
    samples
}

impl Sample {
    fn triple(&self) -> &'static str {
        let [plain, mesa, hsa] = TRIPLES;
        match &*self.name {
            _ if self.text.starts_with("amdgpu_kernel") => hsa,
            "llvm.amdgcn.implicit.buffer.ptr" => mesa,
            _ => plain,
        }
    }

    fn function(&self, number: u32) -> String {
        let (head, body) =
            self.text.split_once(" = ").map_or((&*self.text, None), |(head, body)| (head, Some(body)));
        let (convention, head) =
            head.split_once(' ').filter(|_| head.starts_with("amdgpu_")).unwrap_or(("amdgpu_ps", head));
        let (result, operands) = head.split_once(" (").expect(head);
        let (mut params, mut arguments) = (Vec::new(), Vec::new());
        for operand in operands[..operands.len() - 1].split_terminator(", ") {
            let last_word = operand.rsplit(' ').next().unwrap_or_default();
            if matches!(last_word, "true" | "false") || last_word.parse::<i64>().is_ok() {
                arguments.push(operand.to_owned());
            } else {
                let name = char::from(b'a' + params.len() as u8);
                params.push(format!("{operand} %{name}"));
                arguments.push(format!("{} %{name}", operand.trim_end_matches(" inreg")));
            }
        }
        params.push("ptr addrspace(1) inreg %out".to_owned());
        let (assign, store) = match result {
            "void" => ("", String::new()),
            _ => ("%r = ", format!("store {result} %r, ptr addrspace(1) %out")),
        };
        let call = || format!("{assign}call {result} @{}({})", self.name, arguments.join(", "));
        let (body, params) = (body.map_or_else(call, |body| body.replace("; ", "\n")), params.join(", "));
        format!("define {convention} void @f{number}({params}) {{\nentry:\n{body}\n{store}\nret void\n}}\n")
    }
}
