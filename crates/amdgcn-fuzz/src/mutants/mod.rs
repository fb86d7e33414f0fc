//! Tests `verify` itself: it must pass the code for some files, and refuse it with one instruction changed.

mod change;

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
    unit: Unit,
    object: Vec<u8>,
}

/// A function, with the instructions of its code that can be changed.
struct Code<'a> {
    subject: &'a Subject<'a>,
    function: &'a Function,
    target: Target,
    /// Where it starts in the object.
    start: usize,
    /// The mutants of each such instruction.
    sites: Vec<Vec<Mutant>>,
}

#[derive(Clone)]
struct Mutant {
    kind: Kind,
    /// In the function.
    offset: usize,
    words: Vec<u32>,
    text: String,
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
    let code = |(subject, (function, target))| Code::new(subject, function, target, &changes, args.delete);
    let mut functions: Vec<Code> = functions.map(code).collect::<Result<_>>()?;
    functions.retain(|code| !code.sites.is_empty());
    let drawn = draw(&functions, args);
    let verdicts: Vec<_> =
        functions.par_iter().zip(&drawn).map(|(code, mutants)| code.verdicts(mutants, &settings)).collect();
    let (mut total, mut by_kind) = (Score::default(), BTreeMap::<Kind, Score>::new());
    for ((code, mutants), verdicts) in functions.iter().zip(&drawn).zip(verdicts) {
        for (Mutant { kind, offset, text, .. }, verdict) in mutants.iter().zip(verdicts?) {
            total.add(verdict);
            by_kind.entry(*kind).or_default().add(verdict);
            if verdict.is_none() {
                println!(
                    "missed: {} {} {offset:#x}: {text}",
                    code.subject.path.display(),
                    code.function.name
                );
            }
        }
    }
    by_kind.iter().for_each(|(kind, score)| println!("{kind:?}: {score}"));
    println!("{total}");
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
        let text = std::fs::read(path).with_context(|| path.display().to_string())?;
        let named = |error| anyhow!("{}: {error}", path.display());
        let request = Request { chip: Some(chip), ..Request::default() };
        let unit = amdgcn_driver::llvm::read(&amdgcn_llvm::Source::new(&text), &request).map_err(named)?;
        let object = match (&args.objects, path.file_name()) {
            (Some(folder), Some(name)) => std::fs::read(folder.join(name).with_extension("o"))?,
            _ if args.llc => crate::llc::compile(path, &[format!("-mcpu={}", args.mcpu)])?,
            _ => {
                unit.clone().compile(&Options::default(), Goal::Code, 1).map_err(named)?.code_object.object()
            }
        };
        Ok(Self { path, unit, object })
    }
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
                let text = format!("{} => {}", inst.display(target), new.display(target));
                Some(Mutant { kind, offset, words: encode_in(&new, dwords, target)?, text })
            };
            let mutants: Vec<Mutant> = changed.into_iter().filter_map(mutant).collect();
            sites.extend((!mutants.is_empty()).then_some(mutants));
        }
        Ok(Self { subject, function, target, start, sites })
    }

    /// What `verify` says of each mutant; `None` if it passes. It must pass the code as it is.
    fn verdicts(&self, mutants: &[Mutant], settings: &Settings) -> Result<Vec<Option<Verdict>>> {
        let (Subject { path, unit, object }, mut verdicts) = (self.subject, Vec::new());
        let mutated = |mutant: &Mutant| {
            let (mut object, bytes) =
                (object.clone(), mutant.words.iter().flat_map(|word| word.to_le_bytes()));
            object[self.start + mutant.offset..].iter_mut().zip(bytes).for_each(|(old, new)| *old = new);
            object
        };
        for batch in mutants.chunks(BATCH) {
            let objects: Vec<Vec<u8>> = batch.iter().map(mutated).collect();
            let objects: Vec<&[u8]> = objects.iter().chain([object]).map(Vec::as_slice).collect();
            let mut outcomes = verify_each(unit.module(), self.function, self.target, &objects, settings);
            outcomes.pop().transpose().with_context(|| path.display().to_string())?;
            verdicts.extend(outcomes.into_iter().map(|outcome| outcome.err().map(|failure| failure.verdict)));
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
