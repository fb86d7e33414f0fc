//! The ways in which llc 22 is known to fail on the fuzzer's programs. Any other failure is ours until it is shown
//! not to be.

use amdgcn_isa::Generation::{self, Gfx6, Gfx8, Gfx12};

/// A failure of llc, or of `verify` on llc's code.
pub struct Symptom<'a> {
    pub message: &'a str,
    pub generation: Generation,
    /// The program's text.
    pub program: &'a str,
}

impl Symptom<'_> {
    fn says(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.message.contains(word))
    }

    fn has(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.program.contains(word))
    }

    fn is_wrong_value(&self) -> bool {
        self.says(&[" should be ", "which the IR leaves alone"])
    }
}

type Test = fn(&Symptom) -> bool;

/// Faults that the message gives away.
const EVIDENT: &[(&str, Test)] = &[
    ("it crashes, or refuses a valid program", |it| {
        it.message.starts_with("llc fails")
            && it.says(&["LLVM ERROR", "PLEASE submit", "Illegal instruction detected"])
    }),
    ("it leaves an LDS, flat or global write in whole-quad mode", |it| {
        it.message.starts_with("helper lane") && it.says(&["`ds_", "`flat_", "`global_"])
    }),
    ("it emits a buffer access of three dwords for GFX6, which has none", |it| {
        it.generation == Gfx6 && it.says(&["unknown instruction: 0xe07c", "unknown instruction: 0xe07d"])
    }),
    ("it puts a hazard's s_waitcnt_depctr inside a clause", |it| {
        it.says(&["a clause is"]) && it.says(&["depctr"])
    }),
    ("it passes on a temporal hint that is reserved for atomics", |it| {
        it.generation == Gfx12 && it.says(&["temporal hint"]) && it.says(&["is reserved"])
    }),
    ("it uses 1/(2π) as an inline double, which is no fault, but our decoder has no operand for it", |it| {
        it.says(&["1/(2π) is no constant here"]) && it.has(&["double"])
    }),
    ("it computes a coordinate while helper lanes are off", |it| it.says(&["takes a derivative from lane"])),
];

/// Faults that show as a wrong value. The program must have what it takes, even once it is shrunk.
const BY_CONSTRUCT: &[(&str, Test)] = &[
    ("before GFX8 it keeps halves as f32s, and misses a rounding", |it| {
        it.generation < Gfx8 && it.has(&["half"])
    }),
    ("it takes a 32-bit constant pointer for uniform", |it| {
        it.has(&["getelementptr inbounds i32, ptr addrspace(6)"])
    }),
    ("it takes a ds_permute of uniform operands for uniform", |it| it.has(&["llvm.amdgcn.ds.permute"])),
    ("its power of a negative base is a NaN", |it| it.has(&["@llvm.pow"])),
];

/// The known fault that a failure is. `shrunk` gives the least program that fails in the same way.
pub fn recognise(symptom: &Symptom, shrunk: impl FnOnce() -> String) -> Option<&'static str> {
    let find = |table: &[(&'static str, Test)], symptom: &Symptom| {
        table.iter().find(|(_, test)| test(symptom)).map(|&(name, _)| name)
    };
    find(EVIDENT, symptom).or_else(|| {
        find(BY_CONSTRUCT, symptom).filter(|_| symptom.is_wrong_value())?;
        find(BY_CONSTRUCT, &Symptom { program: &shrunk(), ..*symptom })
    })
}
