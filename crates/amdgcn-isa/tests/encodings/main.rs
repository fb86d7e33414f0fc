//! Every opcode, with random operands and modifiers, against `llvm-mc`: whatever the encoder accepts must
//! assemble from our text to our bytes, and decode to an instruction that encodes and prints the same.

mod generate;

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::process::Command;

use amdgcn_isa::{Chip, Inst, Opcode, Target, WaveSize, decode, encode};
use generate::Generator;

const SAMPLES_PER_OPCODE: usize = 60;
const ATTEMPTS_PER_OPCODE: usize = 4000;

struct Sample {
    inst: Inst,
    text: String,
    words: Vec<u32>,
}

fn encoded(inst: &Inst, target: Target) -> Option<Vec<u32>> {
    let mut words = Vec::new();
    encode(inst, target, &mut words).ok().map(|()| words)
}

fn samples(target: Target) -> Vec<Sample> {
    let (mut generator, mut all) = (Generator::new(target), Vec::new());
    for op in Opcode::all().filter(|&op| target.has(op) && op != Opcode::Image) {
        let (before, wanted) = (all.len(), SAMPLES_PER_OPCODE * if op == Opcode::VDual { 30 } else { 1 });
        let legal = (0..ATTEMPTS_PER_OPCODE * 30).filter_map(|_| {
            let inst = generator.inst(op);
            Some(Sample { words: encoded(&inst, target)?, text: inst.display(target).to_string(), inst })
        });
        all.extend(legal.take(wanted));
        assert!(all.len() > before, "{} never encodes on {}", op.name(target), target.chip());
    }
    all
}

/// For each line, its words or llvm-mc's complaint.
fn assemble(samples: &[Sample], target: Target) -> Vec<Result<Vec<u32>, String>> {
    let mut source = tempfile::tempfile().unwrap();
    source
        .write_all(samples.iter().flat_map(|sample| [&sample.text, "\n"]).collect::<String>().as_bytes())
        .unwrap();
    source.rewind().unwrap();
    let output = Command::new(std::env::var_os("LLVM_MC").unwrap_or("llvm-mc-22".into()))
        .args(["-triple=amdgcn", "-show-encoding", &format!("-mcpu={}", target.chip())])
        .arg(format!("-mattr=+wavefrontsize{}", target.wave_size().lanes()))
        .stdin(source)
        .output()
        .expect("llvm-mc-22 is on the path, or LLVM_MC names it");
    let (listing, complaints) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let errors: BTreeMap<usize, &str> = complaints
        .lines()
        .filter_map(|line| Some((line.split(':').nth(1)?.parse().ok()?, line.split_once("error: ")?.1)))
        .collect();
    let mut encodings = listing.lines().filter_map(|line| line.split_once("encoding: [")).map(|(_, list)| {
        let bytes: Vec<_> =
            list.split(',').map(|byte| u8::from_str_radix(&byte[2..4], 16).unwrap()).collect();
        bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    });
    let outcome =
        |line| errors.get(&line).map_or_else(|| Ok(encodings.next().unwrap()), |&error| Err(error.into()));
    (1..=samples.len()).map(outcome).collect()
}

fn fault(sample: &Sample, assembled: Result<Vec<u32>, String>, target: Target) -> Option<String> {
    let words = &sample.words;
    match (assembled, decode(words, target)) {
        (Err(error), _) => Some(format!("llvm-mc: {error}")),
        (Ok(theirs), _) if theirs != *words => Some(format!("{words:08x?}, but llvm-mc: {theirs:08x?}")),
        (_, Err(error)) => Some(format!("does not decode: {error}")),
        (_, Ok((inst, dwords))) => {
            let is_same = (inst.op, dwords) == (sample.inst.op, words.len())
                && inst.display(target).to_string() == sample.text
                && encoded(&inst, target).as_ref() == Some(words);
            (!is_same).then(|| format!("decodes as {}", inst.display(target)))
        }
    }
}

fn check(chip: &str, wave_size: WaveSize) {
    let target = Target::from_name(chip).unwrap().with_wave_size(wave_size).unwrap();
    let samples = samples(target);
    let mut faults = BTreeMap::new();
    for (sample, assembled) in samples.iter().zip(assemble(&samples, target)) {
        if let Some(fault) = fault(sample, assembled, target) {
            faults.insert(sample.inst.op.name(target), format!("{chip}: {}: {fault}\n", sample.text));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.into_values().collect::<String>());
}

macro_rules! chips {
    ($($test:ident $chip:literal $wave_size:ident;)*) => {
        $(#[test] fn $test() { check($chip, WaveSize::$wave_size) })*
    };
}

chips! {
    gfx600 "gfx600" Wave64;
    gfx700 "gfx700" Wave64;
    gfx803 "gfx803" Wave64;
    gfx810 "gfx810" Wave64;
    gfx900 "gfx900" Wave64;
    gfx908 "gfx908" Wave64;
    gfx90a "gfx90a" Wave64;
    gfx1010 "gfx1010" Wave32;
    gfx1030_wave64 "gfx1030" Wave64;
    gfx1100 "gfx1100" Wave32;
    gfx1150_wave64 "gfx1150" Wave64;
    gfx1200 "gfx1200" Wave32;
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config::with_cases(50_000))]

    #[test]
    fn any_words_decode_or_are_refused(words: [u32; 5], length in 0..6usize, chip in 0..Chip::all().count()) {
        let target = Target::new(Chip::all().nth(chip).unwrap());
        if let Ok((inst, dwords)) = decode(&words[..length], target) {
            assert!(dwords <= length);
            let text = inst.display(target).to_string();
            if let Some(again) = encoded(&inst, target) {
                assert_eq!(decode(&again, target).map(|decoded| decoded.0.op), Ok(inst.op), "{text}");
            }
        }
    }
}
