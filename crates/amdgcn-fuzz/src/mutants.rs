//! Tests `verify` itself: it must pass llc's code, and refuse it with one instruction deleted.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use amdgcn_ir::{Function, Module};
use amdgcn_isa::{Inst, Mods, OpFlags, Opcode, Target};
use amdgcn_sim::{Failure, Report, Settings, Verdict, verify};
use anyhow::{Context, Result, anyhow, ensure};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection, ObjectSymbol};
use rayon::prelude::*;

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
    /// Take llc's object for NAME.ll from FOLDER/NAME.o instead of running it
    #[arg(long, value_name = "FOLDER")]
    objects: Option<PathBuf>,
    /// Files of LLVM IR, each with a target triple
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

/// A file with llc's object for it.
struct Subject<'a> {
    path: &'a Path,
    module: Module,
    object: Vec<u8>,
    chip: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Move,
    Wait,
    WholeQuadMode,
    Image,
}

/// An instruction to delete.
struct Mutant<'a> {
    subject: &'a Subject<'a>,
    function: &'a Function,
    kind: Kind,
    /// Its bytes in the object, and its offset in the function.
    bytes: Range<usize>,
    offset: usize,
    text: String,
}

pub fn run(args: &Args) -> Result<()> {
    let subjects: Vec<Subject> =
        args.files.par_iter().map(|path| Subject::new(path, args)).collect::<Result<_>>()?;
    let functions: Vec<_> = subjects
        .iter()
        .flat_map(|it| it.module.functions.iter().map(move |function| (it, function)))
        .collect();
    let verdicts: Vec<_> =
        functions.par_iter().map(|(subject, function)| subject.verify(function, &subject.object)).collect();
    let (mut mutants, mut total, mut passed) = (Vec::new(), Report::default(), 0);
    for (&(subject, function), verdict) in functions.iter().zip(verdicts) {
        match verdict {
            Ok(report) => {
                passed += 1;
                (total.blocks, total.blocks_run) =
                    (total.blocks + report.blocks, total.blocks_run + report.blocks_run);
                (total.compared, total.undef) =
                    (total.compared + report.compared, total.undef + report.undef);
                mutants.extend(subject.mutants(function)?);
            }
            Err(failure) => println!("{}: {failure}", subject.path.display()),
        }
    }
    let Report { blocks, blocks_run, compared, undef, .. } = total;
    println!("llc's code passes for {passed} of {} functions", functions.len());
    println!(
        "{blocks_run} of {blocks} blocks ran; {compared} dwords were compared and {undef} were undefined"
    );
    fastrand::Rng::with_seed(args.seed).shuffle(&mut mutants);
    mutants.truncate(args.count);
    try_mutants(&mutants)
}

fn try_mutants(mutants: &[Mutant]) -> Result<()> {
    let verdicts: Vec<_> = mutants.par_iter().map(Mutant::verdict).collect::<Result<_>>()?;
    let mut counts = BTreeMap::<Kind, [usize; 3]>::new();
    for (Mutant { subject, function, kind, offset, text, .. }, verdict) in mutants.iter().zip(verdicts) {
        counts.entry(*kind).or_default()[verdict.map_or(2, |verdict| verdict as usize)] += 1;
        if verdict.is_none() {
            println!("survives: {} {} {offset:#x}: {text}", subject.path.display(), function.name);
        }
    }
    for (kind, [mismatch, unchecked, survivors]) in counts {
        println!("{kind:?}: {mismatch} mismatch, {unchecked} could not be checked, {survivors} survive");
    }
    Ok(())
}

impl<'a> Subject<'a> {
    fn new(path: &'a Path, args: &Args) -> Result<Self> {
        let chip = Target::from_name(&args.mcpu).context("unknown chip")?;
        let text = std::fs::read(path).with_context(|| path.display().to_string())?;
        let walked = amdgcn_llvm::Source::new(&text)
            .read()
            .map_err(|errors| anyhow!("{}: {}", path.display(), errors[0]))?;
        ensure!(
            walked.functions.len() == walked.module.functions.len(),
            "{} is not supported",
            path.display()
        );
        let object = match (&args.objects, path.file_name()) {
            (Some(folder), Some(name)) => std::fs::read(folder.join(name).with_extension("o"))?,
            _ => crate::llc::compile(path, &[format!("-mcpu={}", args.mcpu)])?,
        };
        Ok(Self { path, module: walked.module, object, chip })
    }

    fn target(&self, function: &Function) -> Target {
        let features = function.attributes.target_features.split(',');
        features.filter(|it| it.len() > 1).fold(self.chip, |target, feature| {
            target.with_feature(&feature[1..], feature.starts_with('+')).unwrap_or(target)
        })
    }

    fn verify(&self, function: &Function, object: &[u8]) -> Result<Report, Failure> {
        verify(
            &self.module,
            function,
            self.target(function),
            object,
            &Settings { foreign: true, ..Settings::default() },
        )
    }

    fn mutants(&'a self, function: &'a Function) -> Result<Vec<Mutant<'a>>> {
        let (file, target) = (ElfFile64::<Endianness>::parse(&*self.object)?, self.target(function));
        let symbol = file.symbol_by_name(&function.name).context("no symbol")?;
        let (text, _) =
            file.section_by_name(".text").and_then(|text| text.file_range()).context("no code")?;
        let start = (text + symbol.address()) as usize;
        let (code, _) = self.object[start..start + symbol.size() as usize].as_chunks::<4>();
        let words: Vec<u32> = code.iter().copied().map(u32::from_le_bytes).collect();
        let (mut mutants, mut position) = (Vec::new(), 0);
        while let Ok((inst, dwords)) = amdgcn_isa::decode(&words[position..], target) {
            let (offset, text) = (4 * position, inst.display(target).to_string());
            let bytes = start + offset..start + offset + 4 * dwords;
            mutants.extend(Kind::of(&inst).map(|kind| Mutant {
                subject: self,
                function,
                kind,
                bytes,
                offset,
                text,
            }));
            position += dwords;
        }
        Ok(mutants)
    }
}

impl Kind {
    fn of(inst: &Inst) -> Option<Self> {
        match inst.op {
            Opcode::VMovB32 | Opcode::SMovB32 | Opcode::SMovB64 => Some(Self::Move),
            Opcode::SWqmB32 | Opcode::SWqmB64 => Some(Self::WholeQuadMode),
            op if op.info().has(OpFlags::WAIT) => Some(Self::Wait),
            _ => matches!(inst.mods, Mods::Image(_)).then_some(Self::Image),
        }
    }
}

impl Mutant<'_> {
    /// What `verify` says with `s_nop` in the instruction's place, which keeps the branches right.
    fn verdict(&self) -> Result<Option<Verdict>> {
        const S_NOP: u32 = 0xbf80_0000;
        let mut object = self.subject.object.clone();
        object[self.bytes.clone()].as_chunks_mut::<4>().0.fill(S_NOP.to_le_bytes());
        Ok(self.subject.verify(self.function, &object).err().map(|failure| failure.verdict))
    }
}
