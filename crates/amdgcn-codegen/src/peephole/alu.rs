//! An ALU instruction as the rules see it: an opcode, and sources that carry their own modifiers.

use std::ops::Deref;

use amdgcn_ir::Flags;
use amdgcn_isa::{self as isa, Format, Mods, OpFlags, Opcode, OperandType, SdwaSel, Target, Unit, ValuMods};

use crate::float_op::mad_with_literal;
use crate::mir::{Inst, Operand, RegFile, Value};
use crate::modifiers::{Output, Src, valu_mods, with_op_sel};

/// Up to three. Unlike a `SmallVec` they are `Copy`, and the rules copy them all the time.
#[derive(Clone, Copy, Debug)]
pub struct Sources {
    all: [Src; 3],
    len: usize,
}

impl Sources {
    fn from_fn(len: usize, source: impl Fn(usize) -> Src) -> Self {
        let mut all = [Src::constant(0); 3];
        all[..len].iter_mut().enumerate().for_each(|(index, src)| *src = source(index));
        Self { all, len }
    }
}

impl From<[Src; 3]> for Sources {
    fn from(all: [Src; 3]) -> Self {
        Self { all, len: 3 }
    }
}

impl Deref for Sources {
    type Target = [Src];

    fn deref(&self) -> &[Src] {
        &self.all[..self.len]
    }
}

/// A pure function of virtual registers and constants, with one result that matters.
#[derive(Clone, Copy, Debug)]
pub struct Alu {
    pub op: Opcode,
    pub srcs: Sources,
    /// For mixed precision, a bit for each source that is a half.
    pub halves: u8,
    pub output: Output,
    pub flags: Flags,
}

impl Alu {
    pub fn new(op: Opcode, srcs: &[Src]) -> Self {
        let srcs = Sources::from_fn(srcs.len(), |index| srcs[index].folded(op.info().srcs[index]));
        Self { op, srcs, halves: 0, output: Output::PLAIN, flags: Flags::empty() }
    }

    pub fn with_output(self, output: Output) -> Self {
        Self { output, ..self }
    }

    /// `None` for any other kind of instruction, and for modifiers that [`Src`] cannot express.
    pub fn of(inst: &Inst) -> Option<Self> {
        let op = inst.opcode().filter(|op| matches!(op.info().format, Format::Valu | Format::Sop2))?;
        let (mods, high) = match inst.mods {
            Mods::None => (ValuMods::NONE, 0),
            Mods::Valu(mods) if mods.op_sel & ValuMods::DST_HIGH == 0 => (mods, mods.op_sel),
            Mods::Sdwa(mods, sdwa) if sdwa.dst_sel == SdwaSel::Dword && sdwa.sext == 0 => {
                let is_high = |index: usize| match sdwa.src_sel[index] {
                    SdwaSel::Dword => Some(0),
                    SdwaSel::Word1 if op.info().srcs[index].is_16bit() => Some(1 << index),
                    _ => None,
                };
                (mods, is_high(0)? | is_high(1)?)
            }
            _ => return None,
        };
        let is_value =
            |&operand: &Operand| operand.file().is_some() || Src::from(operand).as_const().is_some();
        let operands = Some(&inst.srcs[..]).filter(|all| all.len() <= 3 && all.iter().all(is_value))?;
        let srcs = Sources::from_fn(operands.len(), |index| {
            let has = |mask: u8| mask >> index & 1 == 1;
            Src { operand: operands[index], neg: has(mods.neg), abs: has(mods.abs), high: has(high) }
        });
        Some(Self {
            op,
            srcs,
            halves: 0,
            output: Output { clamp: mods.clamp, omod: mods.omod },
            flags: inst.flags,
        })
    }

    pub fn is_scalar(&self) -> bool {
        self.op.info().unit() == Unit::Salu
    }

    /// The instruction as the chip has it, if it takes these sources without a move.
    pub fn legal_form(&self, target: Target) -> Option<Self> {
        if self.is_legal(target) {
            return Some(*self);
        }
        let is_mad = self.op == Opcode::VMadF32 && self.output == Output::PLAIN;
        let (op, srcs) = mad_with_literal(self.srcs[..].try_into().ok().filter(|_| is_mad)?, target)?;
        Some(Self::new(op, &srcs)).filter(|short| short.is_legal(target))
    }

    /// For a vector instruction without a legal form, a source whose copy in a file would give it one.
    pub fn needed_copy(&self, target: Target) -> Option<(Operand, RegFile)> {
        if self.is_scalar() || self.legal_form(target).is_some() {
            return None;
        }
        let types = self.op.info().srcs;
        let words = self.srcs.iter().zip(types).filter(|(src, ty)| src.is_scalar() && !ty.is_wide(target));
        let mut copies = [RegFile::Sgpr, RegFile::Vgpr]
            .into_iter()
            .flat_map(|file| words.clone().map(move |(src, _)| (src.operand, file)));
        copies.find(|&(source, file)| {
            self.with_operand(source, Value::undef(file).into()).legal_form(target).is_some()
        })
    }

    pub fn with_operand(mut self, old: Operand, new: Operand) -> Self {
        self.srcs.all.iter_mut().filter(|src| src.operand == old).for_each(|src| src.operand = new);
        self
    }

    /// Whether the chip has the instruction, and it takes these sources without a move.
    pub fn is_legal(&self, target: Target) -> bool {
        let info = self.op.info();
        let (mut on_bus, mut literals) = (0, 0);
        for (index, (src, &ty)) in self.srcs.iter().zip(info.srcs).enumerate() {
            let is_literal = matches!(src.operand, Operand::Fixed(fixed) if fixed.is_literal(ty, target));
            let is_new = self.srcs[..index].iter().all(|earlier| earlier.operand != src.operand);
            literals += usize::from(is_new && is_literal);
            on_bus += usize::from(is_new && (is_literal || src.is_scalar() && src.as_const().is_none()));
        }
        let fits = if self.is_scalar() {
            self.output == Output::PLAIN
                && self.srcs.iter().all(|src| src.is_scalar() && src.is_plain())
                && literals <= 1
                && info.tied_src().is_none_or(|tied| self.srcs[tied].as_const().is_none())
        } else {
            let halves = isa::selectable_halves(self.op, target) | self.halves;
            let reaches = |(index, src): (usize, &Src)| !src.high || halves >> index & 1 == 1;
            self.srcs.iter().enumerate().all(reaches)
                && on_bus <= isa::constant_bus_limit(self.op, target)
                && literals <= usize::from(target.has_vop3_literal() || info.has(OpFlags::SHORT_ONLY))
        };
        fits && target.has(self.op) && !info.defs.contains(&OperandType::Mask)
    }

    /// The instruction that computes `result` in the place of `old`.
    pub fn into_inst(self, result: Operand, old: &Inst) -> Inst {
        let operands = self.srcs.all.map(|src| src.operand);
        let mods = match self.halves {
            0 => with_op_sel(&self.srcs, self.output),
            op_sel_hi => Mods::Valu(ValuMods { op_sel_hi, ..valu_mods(&self.srcs, self.output) }),
        };
        let mut inst = Inst::machine(self.op, &[result], &operands[..self.srcs.len]).with_mods(mods);
        inst.tied[0] = self.op.info().tied_src().map(|src| src as u8);
        Inst { flags: self.flags, exec_mode: old.exec_mode, side_effect_free: true, ..inst }
    }
}
