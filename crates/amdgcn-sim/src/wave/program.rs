//! A function's machine code, decoded once for any number of runs.

use amdgcn_isa::{Inst, Target};

use super::footprint::{Footprint, RegSet};
use super::semantics::Semantics;
use super::{Cause, Stop};

/// One instruction, with what follows from it alone.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub inst: Inst,
    pub offset: u32,
    pub size: u32,
    pub footprint: Footprint,
    /// For an instruction that only computes.
    pub semantics: Option<Semantics>,
}

impl Step {
    pub fn new(inst: Inst, offset: u32, size: u32, target: Target) -> Self {
        Self {
            footprint: Footprint::of(&inst, target),
            semantics: Semantics::of(inst.op),
            inst,
            offset,
            size,
        }
    }

    /// The offset of the next instruction.
    pub fn end(&self) -> u32 {
        self.offset + self.size
    }
}

#[derive(Clone, Debug)]
enum Dword {
    /// The first of the instruction with this index.
    Start(u32),
    Inside,
    /// An error only if a wave gets here.
    Undecodable(Box<str>),
}

#[derive(Clone, Debug)]
pub struct Program {
    target: Target,
    steps: Vec<Step>,
    dwords: Vec<Dword>,
    uses_vcc: bool,
    /// The offset of the first instruction to run.
    pub entry: u32,
}

impl Program {
    /// `code` is the bytes of one function, with its relocations applied.
    pub fn decode(target: Target, code: &[u8]) -> Self {
        let (words, rest) = code.as_chunks::<4>();
        let words: Vec<u32> = words.iter().copied().map(u32::from_le_bytes).collect();
        let mut program = Self { target, steps: Vec::new(), dwords: Vec::new(), uses_vcc: false, entry: 0 };
        while program.dwords.len() < words.len() {
            let position = program.dwords.len();
            match amdgcn_isa::decode(&words[position..], target) {
                Ok((inst, dwords)) => program.push(inst, dwords),
                Err(error) => {
                    program
                        .dwords
                        .push(Dword::Undecodable(format!("{:#010x}: {error}", words[position]).into()));
                }
            }
        }
        if !rest.is_empty() {
            program.dwords.push(Dword::Undecodable("the code ends within a dword".into()));
        }
        program
    }

    fn push(&mut self, inst: Inst, dwords: usize) {
        let step = Step::new(inst, self.size(), 4 * dwords as u32, self.target);
        self.uses_vcc |= step.footprint.touches().meets(RegSet::VCC);
        self.dwords.push(Dword::Start(self.steps.len() as u32));
        self.dwords.extend(std::iter::repeat_n(Dword::Inside, dwords - 1));
        self.steps.push(step);
    }

    #[cfg(test)]
    pub fn target(&self) -> Target {
        self.target
    }

    /// The instruction at a byte offset, as assembly.
    pub fn disassemble(&self, offset: u32) -> String {
        self.at(offset).map_or_else(|_| "?".into(), |step| step.inst.display(self.target).to_string())
    }

    pub(super) fn size(&self) -> u32 {
        4 * self.dwords.len() as u32
    }

    pub(super) fn uses_vcc(&self) -> bool {
        self.uses_vcc
    }

    pub(super) fn at(&self, offset: u32) -> Result<&Step, Cause> {
        match self.dwords.get(offset as usize / 4) {
            Some(Dword::Start(index)) => Ok(&self.steps[*index as usize]),
            Some(Dword::Undecodable(why)) => Err(Cause::Unknown(why.to_string())),
            Some(Dword::Inside) | None => Err(Cause::WildJump),
        }
    }

    /// A jump's destination, if it is an instruction or the end of the code.
    pub(super) fn check_jump(&self, to: i64) -> Result<u32, Cause> {
        let lands =
            |&to: &u32| to % 4 == 0 && (to == self.size() || !matches!(self.at(to), Err(Cause::WildJump)));
        u32::try_from(to).ok().filter(lands).ok_or(Cause::WildJump)
    }

    pub(super) fn stop(&self, offset: u32, cause: Cause) -> Stop {
        Stop { offset, instruction: self.disassemble(offset), cause }
    }
}
