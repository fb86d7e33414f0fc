//! A function's machine code, decoded once for any number of runs.

use amdgcn_isa::{Inst, Opcode, Target, Unit};

use super::footprint::{Footprint, RegSet};
use super::operation::{Operation, VectorOperation};
use super::pairs;
use super::stop::{Cause, Stop};

/// One instruction, with what follows from it alone.
pub(super) struct Step {
    pub inst: Inst,
    pub offset: u32,
    pub size: u32,
    pub footprint: Footprint,
    /// For an instruction that only computes.
    pub arithmetic: Option<Arithmetic>,
}

pub(super) enum Arithmetic {
    Scalar(Operation),
    Vector(Box<[VectorOperation; 1]>),
    /// A dual instruction, or one on two f32s.
    Pair(Result<Box<[VectorOperation; 2]>, Cause>),
}

impl Arithmetic {
    fn of(inst: &Inst, target: Target) -> Option<Self> {
        let unknown = |op: Opcode| Cause::Unknown(op.name(target));
        let pair = |halves: Result<[Inst; 2], Cause>| {
            let [x, y] =
                halves?.map(|half| VectorOperation::new(&half, target).ok_or_else(|| unknown(half.op)));
            Ok(Box::new([x?, y?]))
        };
        Some(match inst.unit() {
            Unit::Salu => Self::Scalar(Operation::new(inst)?),
            Unit::Valu if inst.op == Opcode::VDual => {
                Self::Pair(pair(inst.split_dual().ok_or_else(|| unknown(inst.op))))
            }
            Unit::Valu if let Some(halves) = pairs::halves(inst) => Self::Pair(pair(halves)),
            Unit::Valu => Self::Vector(Box::new([VectorOperation::new(inst, target)?])),
            _ => return None,
        })
    }
}

impl Step {
    pub fn new(inst: Inst, offset: u32, size: u32, target: Target) -> Self {
        let (footprint, arithmetic) = (Footprint::of(&inst, target), Arithmetic::of(&inst, target));
        Self { inst, offset, size, footprint, arithmetic }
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

    pub fn target(&self) -> Target {
        self.target
    }

    /// Whether it jumps to addresses that it computes, as a call does.
    pub fn may_call(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.inst.op, Opcode::SSwappcB64 | Opcode::SSetpcB64))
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

    #[inline]
    pub(super) fn at(&self, offset: u32) -> Result<&Step, Cause> {
        match self.dwords.get(offset as usize / 4) {
            Some(Dword::Start(index)) => Ok(&self.steps[*index as usize]),
            Some(Dword::Undecodable(why)) => Err(Cause::Unknown(why.to_string())),
            Some(Dword::Inside) | None => Err(Cause::WildJump),
        }
    }

    /// A jump's destination, if it is an instruction or the end of the code.
    pub(super) fn check_jump(&self, jump: &Step, to: i64) -> Result<u32, Cause> {
        let lands =
            |&to: &u32| to % 4 == 0 && (to == self.size() || !matches!(self.at(to), Err(Cause::WildJump)));
        u32::try_from(to).ok().filter(lands).ok_or(match jump.inst.op {
            Opcode::SSwappcB64 => Cause::Unsupported("calls of code that is not loaded"),
            _ => Cause::WildJump,
        })
    }

    pub fn stop(&self, offset: u32, cause: Cause) -> Stop {
        Stop { offset, instruction: self.disassemble(offset), cause }
    }
}
