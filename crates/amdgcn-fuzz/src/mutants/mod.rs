//! Tests `verify` itself: it must pass the code for some files, and refuse it with one instruction changed.

mod change;
mod source;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use amdgcn_driver::{Goal, Options, Request, Unit};
use amdgcn_ir::Function;
use amdgcn_isa::{Chip, Inst, Opcode, Target};
use amdgcn_sim::{Settings, Verdict, verify_each};
use anyhow::{Context, Result, anyhow};
use fastrand::Rng;
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection, ObjectSymbol};
use rayon::prelude::*;

use self::change::{Changes, Kind, may_be_deleted};

#[derive(clap::Args)]
pub struct Args {
    /// The chip
    #[arg(long)]
    mcpu: String,
    /// How many mutants to try
    #[arg(long, default_value_t = 1000)]
    count: usize,
    /// Chooses the mutants
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Give each instruction the same chance, and not each function
    #[arg(long)]
    by_instruction: bool,
    /// Delete moves, waits, `s_wqm` and image instructions, in place of changing arithmetic
    #[arg(long)]
    delete: bool,
    /// Change the LLVM IR and compile it again, in place of changing the code
    #[arg(long, conflicts_with_all = ["delete", "llc", "objects"])]
    source: bool,
    /// Take the code from llc
    #[arg(long)]
    llc: bool,
    /// Take the code for NAME.ll from FOLDER/NAME.o
    #[arg(long, value_name = "FOLDER")]
    objects: Option<PathBuf>,
    /// Files of LLVM IR
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

/// How many mutants of a function are in memory at once.
const BATCH: usize = 100;

/// A file with its code.
struct Subject<'a> {
    path: &'a Path,
    text: String,
    chip: Chip,
    unit: Unit,
    object: Vec<u8>,
}

/// A function, with the instructions of its code that can be changed.
struct Code<'a> {
    subject: &'a Subject<'a>,
    function: &'a Function,
    target: Target,
    /// The mutants of each such instruction.
    sites: Vec<Vec<Mutant>>,
}

#[derive(Clone)]
struct Mutant {
    kind: Kind,
    edit: Edit,
    text: String,
}

#[derive(Clone)]
enum Edit {
    /// Other dwords at this place in the object.
    Code { at: usize, words: Vec<u32> },
    /// Other text in the line with this index.
    Source { index: usize, line: String },
}

/// How many mutants gave a mismatch, could not be checked, and passed.
#[derive(Clone, Copy, Default)]
struct Score([usize; 3]);

impl Score {
    fn add(&mut self, verdict: Option<Verdict>) {
        self.0[verdict.map_or(2, |verdict| verdict as usize)] += 1;
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mismatch, unchecked, missed] = self.0;
        let (noticed, all) = (mismatch + unchecked, mismatch + unchecked + missed);
        let percent = 100.0 * noticed as f64 / all.max(1) as f64;
        write!(f, "{noticed} of {all} noticed ({percent:.1}%), {unchecked} of them as \"could not check\"")
    }
}

pub fn run(args: &Args) -> Result<()> {
    let chip = Chip::from_name(&args.mcpu).context("unknown chip")?;
    let settings = Settings { foreign: args.llc || args.objects.is_some(), ..Settings::default() };
    let subjects: Vec<_> =
        args.files.par_iter().map(|path| Subject::new(path, chip, args)).collect::<Result<_>>()?;
    let changes = Changes::new(Target::new(chip));
    let functions = subjects.iter().flat_map(|subject| subject.unit.functions().map(move |it| (subject, it)));
    let code = |(subject, (function, target))| match args.source {
        true => Ok(Code::of_source(subject, function, target)),
        false => Code::new(subject, function, target, &changes, args.delete),
    };
    let mut functions: Vec<Code> = functions.map(code).collect::<Result<_>>()?;
    functions.retain(|code| !code.sites.is_empty());
    let drawn = draw(&functions, args);
    let verdicts: Vec<_> =
        functions.par_iter().zip(&drawn).map(|(code, mutants)| code.verdicts(mutants, &settings)).collect();
    let (mut total, mut by_kind) = (Score::default(), BTreeMap::<Kind, Score>::new());
    for (code, verdicts) in functions.iter().zip(verdicts) {
        for (Mutant { kind, text, .. }, verdict) in verdicts? {
            by_kind.entry(*kind).or_default().add(verdict);
            if *kind == Kind::Void {
                continue;
            }
            total.add(verdict);
            if verdict.is_none() {
                println!("missed: {} {} {text}", code.subject.path.display(), code.function.name);
            }
        }
    }
    by_kind.iter().for_each(|(kind, score)| println!("{kind:?}: {score}"));
    println!("All but the void ones: {total}");
    Ok(())
}

/// The mutants of each function: a function is drawn, then one of its instructions, then one of that one's changes.
fn draw(functions: &[Code], args: &Args) -> Vec<Vec<Mutant>> {
    let (mut rng, mut drawn) = (Rng::with_seed(args.seed), vec![Vec::new(); functions.len()]);
    let tickets =
        |(index, code): (usize, &Code)| vec![index; if args.by_instruction { code.sites.len() } else { 1 }];
    let tickets: Vec<usize> = functions.iter().enumerate().flat_map(tickets).collect();
    for _ in 0..args.count {
        let Some(&index) = rng.choice(&tickets) else { break };
        let site = rng.choice(&functions[index].sites);
        drawn[index].extend(site.and_then(|site| rng.choice(site)).cloned());
    }
    drawn
}

impl<'a> Subject<'a> {
    fn new(path: &'a Path, chip: Chip, args: &Args) -> Result<Self> {
        let text = std::fs::read_to_string(path).with_context(|| path.display().to_string())?;
        let unit = read(&text, chip).with_context(|| path.display().to_string())?;
        let object = match (&args.objects, path.file_name()) {
            (Some(folder), Some(name)) => std::fs::read(folder.join(name).with_extension("o"))?,
            _ if args.llc => crate::llc::compile(path, &[format!("-mcpu={}", args.mcpu)])?,
            _ => compile(unit.clone()).with_context(|| path.display().to_string())?,
        };
        Ok(Self { path, text, chip, unit, object })
    }

    /// The object of a mutant, unless it is no valid IR.
    fn mutated(&self, edit: &Edit) -> Option<Vec<u8>> {
        match edit {
            Edit::Code { at, words } => {
                let (mut object, bytes) =
                    (self.object.clone(), words.iter().flat_map(|word| word.to_le_bytes()));
                object[*at..].iter_mut().zip(bytes).for_each(|(old, new)| *old = new);
                Some(object)
            }
            Edit::Source { index, line } => {
                let mut lines: Vec<&str> = self.text.lines().collect();
                lines[*index] = line;
                read(&lines.join("\n"), self.chip).and_then(compile).ok()
            }
        }
    }
}

fn read(text: &str, chip: Chip) -> Result<Unit> {
    let request = Request { chip: Some(chip), ..Request::default() };
    amdgcn_driver::llvm::read(&amdgcn_llvm::Source::new(text.as_bytes()), &request)
        .map_err(|error| anyhow!("{error}"))
}

fn compile(unit: Unit) -> Result<Vec<u8>> {
    Ok(unit
        .compile(&Options::default(), Goal::Code, 1)
        .map_err(|error| anyhow!("{error}"))?
        .code_object
        .object())
}

impl<'a> Code<'a> {
    fn new(
        subject: &'a Subject<'a>,
        function: &'a Function,
        target: Target,
        changes: &Changes,
        deletes: bool,
    ) -> Result<Self> {
        let file = ElfFile64::<Endianness>::parse(&*subject.object)?;
        let symbol = file.symbol_by_name(&function.name).context("no symbol")?;
        let section = file.section_by_index(symbol.section_index().context("no code")?)?;
        let start = (section.file_range().context("no code")?.0 + symbol.address()) as usize;
        let (code, _) = subject.object[start..start + symbol.size() as usize].as_chunks::<4>();
        let words: Vec<u32> = code.iter().copied().map(u32::from_le_bytes).collect();
        let relocated: Vec<u64> =
            section.relocations().map(|(at, _)| at.wrapping_sub(symbol.address())).collect();
        let (mut sites, mut position) = (Vec::new(), 0);
        while let Ok((inst, dwords)) = amdgcn_isa::decode(&words[position..], target) {
            let offset = 4 * position;
            position += dwords;
            let mut changed = match deletes {
                true => Vec::from_iter(may_be_deleted(&inst).then(|| (Kind::Deletion, nop()))),
                false => changes.of(&inst),
            };
            // The loader overwrites such a constant.
            let is_relocated = relocated.contains(&(4 * position as u64 - 4));
            changed.retain(|&(kind, _)| kind != Kind::Constant || !is_relocated);
            let mutant = |(kind, new): (Kind, Inst)| {
                let text = format!("{offset:#x}: {} => {}", inst.display(target), new.display(target));
                Some(Mutant {
                    kind,
                    edit: Edit::Code { at: start + offset, words: encode_in(&new, dwords, target)? },
                    text,
                })
            };
            let mutants: Vec<Mutant> = changed.into_iter().filter_map(mutant).collect();
            sites.extend((!mutants.is_empty()).then_some(mutants));
        }
        Ok(Self { subject, function, target, sites })
    }

    /// The lines of the function's definition that can be changed.
    fn of_source(subject: &'a Subject<'a>, function: &'a Function, target: Target) -> Self {
        let name = format!("@{}(", function.name);
        let lines = subject
            .text
            .lines()
            .enumerate()
            .skip_while(|(_, line)| !line.starts_with("define") || !line.contains(&name));
        let site = |(index, old): (usize, &str)| {
            let mutant = |(kind, line): (Kind, String)| {
                let text = format!("line {}: {} => {}", index + 1, old.trim(), line.trim());
                Mutant { kind, edit: Edit::Source { index, line }, text }
            };
            source::changes(old).into_iter().map(mutant).collect::<Vec<_>>()
        };
        let sites = lines.take_while(|&(_, line)| line != "}").map(site).filter(|site| !site.is_empty());
        Self { subject, function, target, sites: sites.collect() }
    }

    /// What `verify` says of each mutant; `None` if it passes. It must pass the code as it is.
    fn verdicts<'m>(
        &self,
        mutants: &'m [Mutant],
        settings: &Settings,
    ) -> Result<Vec<(&'m Mutant, Option<Verdict>)>> {
        let (Subject { path, unit, object, .. }, mut verdicts) = (self.subject, Vec::new());
        for batch in mutants.chunks(BATCH) {
            let made = batch.iter().filter_map(|mutant| Some((mutant, self.subject.mutated(&mutant.edit)?)));
            let (batch, objects): (Vec<&Mutant>, Vec<Vec<u8>>) = made.unzip();
            let objects: Vec<&[u8]> = objects.iter().chain([object]).map(Vec::as_slice).collect();
            let mut outcomes = verify_each(unit.module(), self.function, self.target, &objects, settings);
            outcomes.pop().transpose().with_context(|| path.display().to_string())?;
            let outcomes = outcomes.into_iter().map(|outcome| outcome.err().map(|failure| failure.verdict));
            verdicts.extend(batch.into_iter().zip(outcomes));
        }
        Ok(verdicts)
    }
}

fn nop() -> Inst {
    Inst::with_imm(Opcode::SNop, 0)
}

/// An instruction in just so many dwords, filled up with `s_nop`, which keeps the branches right.
fn encode_in(inst: &Inst, dwords: usize, target: Target) -> Option<Vec<u32>> {
    let mut words = Vec::new();
    amdgcn_isa::encode(inst, target, &mut words).ok()?;
    while words.len() < dwords {
        amdgcn_isa::encode(&nop(), target, &mut words).ok()?;
    }
    (words.len() == dwords).then_some(words)
}
