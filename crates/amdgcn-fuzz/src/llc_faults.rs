//! The ways in which llc 22 is known to fail on the fuzzer's programs. Any other failure is ours until it is shown
//! not to be.

use amdgcn_isa::Chip;
use amdgcn_isa::Generation::{Gfx6, Gfx8, Gfx9, Gfx10, Gfx12};

/// A failure of llc, or of `verify` on llc's code.
pub struct Symptom<'a> {
    pub message: &'a str,
    pub chip: Chip,
    /// The program's text.
    pub program: &'a str,
}

impl Symptom<'_> {
    fn says(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.message.contains(word))
    }

    fn has(&self, construct: &str) -> bool {
        self.program.contains(construct)
    }

    fn is_wave32(&self) -> bool {
        self.chip.generation() >= Gfx10 && !self.has("+wavefrontsize64")
    }

    fn is_wrong_with(&self, constructs: &[&str]) -> bool {
        self.is_wrong_value() && constructs.iter().all(|construct| self.has(construct))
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
        it.message.starts_with("helper lane") && it.says(&["`ds_", "`flat_", "`global_", " addr64"])
    }),
    ("it emits a buffer access of three dwords for GFX6, which has none", |it| {
        it.chip.generation() == Gfx6
            && it.says(&["unknown instruction: 0xe07c", "unknown instruction: 0xe07d"])
    }),
    ("it puts a hazard's wait inside a clause", |it| {
        it.says(&["a clause is"]) && it.says(&["depctr", "`s_waitcnt_vscnt"])
    }),
    ("for gfx11-generic it counts on samples arriving in order, which on gfx115x they need not", |it| {
        it.chip.name() == "gfx11-generic"
            && it.says(&["is overwritten before"])
            && it.says(&["`image_sample"])
    }),
    ("it passes on a temporal hint that is reserved for atomics", |it| {
        it.chip.generation() == Gfx12 && it.says(&["temporal hint"]) && it.says(&["is reserved"])
    }),
    ("it uses 1/(2π) as an inline double, which is no fault, but our decoder has no operand for it", |it| {
        it.says(&["1/(2π) is no constant here"]) && it.has("double")
    }),
    ("it computes a coordinate while helper lanes are off", |it| it.says(&["takes a derivative from lane"])),
];

/// Faults for which the program must have what it takes, even once it is shrunk.
const BY_CONSTRUCT: &[(&str, Test)] = &[
    ("before GFX8 it keeps halves as f32s, and misses a rounding", |it| {
        it.chip.generation() < Gfx8 && it.is_wrong_with(&["half"])
    }),
    ("it takes a 32-bit constant pointer for uniform", |it| {
        (it.is_wrong_value() || it.says(&["the address of a scalar load"])) && it.has("ptr addrspace(6)")
    }),
    ("it takes a ds_permute of uniform operands for uniform", |it| it.is_wrong_with(&["amdgcn.ds.permute"])),
    (
        "it takes a ds_bpermute of uniform operands for uniform, though each half of the wave has its own",
        |it| it.chip.generation() >= Gfx10 && it.is_wrong_with(&["amdgcn.ds.bpermute", "+wavefrontsize64"]),
    ),
    ("it takes the result of an image atomic with uniform operands for uniform", |it| {
        ["select", "getelementptr"].into_iter().any(|user| it.is_wrong_with(&["amdgcn.image.atomic", user]))
    }),
    ("its power of a negative base is a NaN", |it| it.is_wrong_with(&["@llvm.pow"])),
    ("it rounds a product to a half by adding +0, which loses the sign of a zero", |it| {
        it.chip.generation() >= Gfx9 && it.is_wrong_with(&["fmul", "fptrunc float"])
    }),
    ("it makes a legacy minimum or maximum of a select, which flushes the denormal that is chosen", |it| {
        it.chip.generation() < Gfx8 && it.is_wrong_with(&["fcmp", "select", "preserve-sign"])
    }),
    ("its code for a wave's reduction overwrites a live SCC", |it| {
        it.is_wrong_with(&["amdgcn.wave.reduce", "icmp", "select"])
    }),
    ("it reads exec_hi for the upper half of a ballot in wave32", |it| {
        it.is_wave32() && it.says(&["but is undefined"]) && it.has("call i64 @llvm.amdgcn.ballot")
    }),
    ("it expects a copy from v_permlane64, which does nothing in wave32", |it| {
        it.is_wave32() && it.is_wrong_with(&["amdgcn.permlane64"])
    }),
    ("it drops a fence's wait for the stores of a loop's last trip", |it| {
        it.says(&["signals the barrier before the wait for a store"]) && it.has("fence") && it.has("phi")
    }),
    ("it takes an empty inline assembly for the end of a soft clause", |it| {
        it.says(&["VmemSoftClause"]) && it.has("asm sideeffect")
    }),
];

/// The known fault that a failure is. `shrunk` gives the least program that fails in the same way.
pub fn recognise(symptom: &Symptom, shrunk: impl FnOnce() -> String) -> Option<&'static str> {
    let find = |table: &[(&'static str, Test)], symptom: &Symptom| {
        table.iter().find(|(_, test)| test(symptom)).map(|&(name, _)| name)
    };
    find(EVIDENT, symptom).or_else(|| {
        find(BY_CONSTRUCT, symptom)?;
        find(BY_CONSTRUCT, &Symptom { program: &shrunk(), ..*symptom })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn known(chip: &str, message: &str, program: &str, shrunk: &str) -> Option<&'static str> {
        recognise(&Symptom { message, chip: Chip::from_name(chip).unwrap(), program }, || shrunk.to_owned())
    }

    #[test]
    fn a_construct_explains_only_its_own_symptom_and_only_if_it_is_needed() {
        let (wrong, permlane) = ("result 0 should be 1", "call i32 @llvm.amdgcn.permlane64(i32 %x)");
        assert!(known("gfx1100", wrong, permlane, permlane).is_some());
        assert_eq!(known("gfx1100", wrong, permlane, "add i32 %x, 1"), None);
        assert_eq!(known("gfx1100", "v1 is read before its wait", permlane, permlane), None);
        let wave64 = format!("+wavefrontsize64 {permlane}");
        assert_eq!(known("gfx1100", wrong, &wave64, &wave64), None);
    }
}
