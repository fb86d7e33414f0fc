//! Vector ALU instructions, made legal for the chip's constant bus, literals and half selection.

use amdgcn_isa::{self as isa, Format, Generation, Mods, Omod, OpFlags, Opcode, OperandType};
use smallvec::SmallVec;

use super::selector::Selector;
use super::word::Word;
use crate::mir::{self, Inst, Operand, RegFile};
use crate::modifiers::{Output, Src, with_op_sel, with_sdwa};

impl Src {
    /// The register or constant of a source of up to 32 bits, without the modifiers.
    pub(super) fn word(self) -> Word {
        Word::of(self.operand).unwrap_or(Word::UNDEF)
    }
}

impl From<Word> for Src {
    #[inline]
    fn from(word: Word) -> Self {
        Operand::from(word).into()
    }
}

impl From<mir::Value> for Src {
    #[inline]
    fn from(value: mir::Value) -> Self {
        Word::Reg(value).into()
    }
}

#[inline]
fn is_vector(operand: Operand) -> bool {
    matches!(operand.file(), Some(RegFile::Vgpr | RegFile::WholeWave))
}

impl Selector<'_> {
    /// A vector instruction with a 32-bit result. A carry that it also yields is dropped.
    #[inline]
    pub(super) fn valu<const N: usize>(&mut self, op: Opcode, srcs: [impl Into<Src>; N]) -> Word {
        self.valu_with(op, &srcs.map(Into::into), Output::PLAIN)
    }

    pub(super) fn valu_with(&mut self, op: Opcode, srcs: &[Src], output: Output) -> Word {
        let result = self.fresh_vgpr();
        match op.info().defs.len() {
            1 => self.valu_into(op, &[result.into()], srcs, output),
            _ => self.valu_into(op, &[result.into(), self.unused_carry()], srcs, output),
        }
        result.into()
    }

    /// A vector comparison.
    pub(super) fn valu_mask(&mut self, op: Opcode, srcs: [impl Into<Src>; 2]) -> Operand {
        let mask = self.fresh_mask();
        self.valu_into(op, &[mask], &srcs.map(Into::into), Output::PLAIN);
        mask
    }

    /// Where a lane mask that nothing reads goes.
    pub(super) fn unused_carry(&self) -> Operand {
        let vcc = self.target.vcc();
        if self.target.has_null_reg() { isa::RegRange { first: isa::Reg::NULL, ..vcc } } else { vcc }.into()
    }

    /// Any VOP1, VOP2, VOPC or VOP3 instruction, after the moves that its sources need.
    pub(super) fn valu_into(&mut self, mut op: Opcode, defs: &[Operand], given: &[Src], output: Output) {
        let mut all = [Src::from(Operand::OFF); 4];
        let srcs = &mut all[..given.len()];
        srcs.copy_from_slice(given);
        let is_plain = given.iter().all(|src| src.is_plain());
        if !is_plain || given.iter().any(|src| src.operand.file().is_none()) {
            srcs.iter_mut().zip(op.info().srcs).for_each(|(src, &ty)| *src = src.folded(ty));
        }
        let uses_sdwa =
            !is_plain && srcs.iter().any(|src| src.high) && self.reach_high_halves(op, srcs, output);
        // The short encodings take a VGPR as their second source.
        if let [first, second, ..] = srcs
            && second.is_scalar()
            && !first.is_scalar()
            && let Some(swapped) = op.swapped().filter(|&other| other == op || self.target.has(other))
        {
            op = swapped;
            std::mem::swap(first, second);
        }
        let mods = if uses_sdwa { with_sdwa(srcs, output) } else { with_op_sel(srcs, output) };
        let mut inst = Inst::machine(op, defs, &[]).with_mods(mods);
        inst.srcs = SmallVec::from_buf_and_len(all.map(|src| src.operand), given.len());
        self.push_valu(op, inst);
    }

    /// Adds a vector ALU instruction whose modifiers are settled, after the moves that its sources need.
    #[inline]
    pub(super) fn push_valu(&mut self, op: Opcode, mut inst: Inst) {
        let info = op.info();
        inst.tied[0] = inst.tied[0].or(info.tied_src().map(|src| src as u8));
        let is_legal = match inst.srcs.iter().filter(|&&src| !is_vector(src)).count() {
            0 => true,
            1 => {
                self.target.has_vop3_literal()
                    && inst.mods == Mods::None
                    && !info.has(OpFlags::TIED | OpFlags::SHORT_ONLY)
            }
            _ => false,
        };
        if !is_legal {
            self.fit_constant_bus(op, &mut inst);
        }
        self.push_side_effect_free(inst);
    }

    /// Leaves `high` set only where the instruction can select that half, and says if that takes SDWA.
    fn reach_high_halves(&mut self, op: Opcode, srcs: &mut [Src], output: Output) -> bool {
        let (info, generation) = (op.info(), self.target.generation());
        let is_short = op.short_form(self.target).is_some();
        let has_op_sel = isa::selectable_halves(op, self.target) != 0;
        let takes_no_move = |(src, &ty): (&Src, &OperandType)| {
            !src.is_scalar() || generation > Generation::Gfx8 && !self.is_literal(src.operand, ty)
        };
        let has_sdwa = self.target.has_sdwa()
            && is_short
            && srcs.len() <= 2
            && output.omod == Omod::None
            && (generation > Generation::Gfx8 || !info.defs.contains(&OperandType::Mask))
            && srcs.iter().zip(info.srcs).all(takes_no_move);
        for src in srcs.iter_mut().filter(|src| src.high) {
            if src.is_scalar() || info.has(OpFlags::SHORT_ONLY) || !(has_op_sel || has_sdwa) {
                *src = Src { operand: self.high_half(src.word()).into(), high: false, ..*src };
            }
        }
        has_sdwa && srcs.iter().any(|src| src.high)
    }

    /// The high half of a word, moved down.
    pub(super) fn high_half(&mut self, word: Word) -> Word {
        match word {
            Word::Const(bits) => Word::Const(bits >> 16),
            _ if word.is_undef() => Word::ZERO,
            _ if word.is_scalar() => self.salu(Opcode::SLshrB32, [word, Word::Const(16)]),
            _ => self.valu(Opcode::VLshrrevB32, [Word::Const(16), word]),
        }
    }

    fn is_literal(&self, operand: Operand, ty: OperandType) -> bool {
        matches!(operand, Operand::Fixed(fixed) if fixed.is_literal(ty, self.target))
    }

    /// Moves to VGPRs the scalar sources for which the constant bus has no room, and to SGPRs the
    /// literals for which the encoding has none.
    fn fit_constant_bus(&mut self, op: Opcode, inst: &mut Inst) {
        let info = op.info();
        let mods = inst.mods;
        let type_of = |index: usize| match (info.srcs[index], mods) {
            (OperandType::Mix, Mods::Valu(mods)) if mods.op_sel_hi >> index & 1 == 1 => OperandType::F16,
            (ty, _) => ty,
        };
        let mut on_bus = SmallVec::<[Operand; 2]>::new();
        let mut room = isa::constant_bus_limit(op, self.target);
        let mut wishes = SmallVec::<[(usize, OperandType); 4]>::new();
        for index in 0..info.srcs.len().min(inst.srcs.len()) {
            let (src, ty) = (inst.srcs[index], type_of(index));
            let needs_bus = match src {
                Operand::Fixed(fixed) => isa::uses_constant_bus(fixed, ty, self.target),
                _ => !is_vector(src),
            };
            let needs_vgpr = inst.is_tied_source(index)
                || matches!(inst.mods, Mods::Dpp(..)) && ty != OperandType::Mask
                || info.format == Format::Valu
                    && info.literal_src().is_some_and(|literal| index == 3 - literal);
            if needs_vgpr {
                inst.srcs[index] = self.moved_to_vgprs(src, ty);
            } else if info.literal_src() == Some(index) {
                room -= 1;
                on_bus.push(src);
            } else if needs_bus && matches!(ty, OperandType::Mask | OperandType::Scalar) {
                room = room.saturating_sub(1);
            } else if needs_bus {
                wishes.push((index, ty));
            }
        }
        if wishes.len() > room {
            // A source that has a copy already gives way first.
            let file = self.vector_file();
            wishes.sort_by_key(|&(index, _)| {
                Word::of(inst.srcs[index]).is_some_and(|word| self.has_copy(word, file))
            });
        }
        let mut has_literal = info.literal_src().is_some();
        let mut literal = None;
        for (index, ty) in wishes {
            let src = inst.srcs[index];
            if on_bus.contains(&src) {
                continue;
            }
            if room == 0 {
                inst.srcs[index] = self.moved_to_vgprs(src, ty);
                continue;
            }
            room -= 1;
            if !self.is_literal(src, ty) {
                on_bus.push(src);
            } else if has_literal {
                inst.srcs[index] = self.moved_to_sgprs(src);
            } else {
                (has_literal, literal) = (true, Some(src));
                on_bus.push(src);
            }
        }
        if let Some(literal) = literal.filter(|_| !self.takes_literal(op, inst)) {
            let register = self.moved_to_sgprs(literal);
            inst.srcs.iter_mut().filter(|src| **src == literal).for_each(|src| *src = register);
        }
    }

    /// Before GFX10 only the short encodings take a literal, and a virtual lane mask may rule them out.
    fn takes_literal(&self, op: Opcode, inst: &Inst) -> bool {
        if self.target.has_vop3_literal() {
            return !matches!(inst.mods, Mods::Sdwa(..));
        }
        inst.mods == Mods::None
            && op.short_form(self.target).is_some()
            && inst.srcs[1..].iter().all(|&src| is_vector(src))
            && inst.defs.iter().all(|def| def.file() != Some(RegFile::Sgpr))
    }

    fn moved_to_sgprs(&mut self, literal: Operand) -> Operand {
        match literal {
            Operand::Fixed(isa::Operand::HighDword(high)) => {
                self.sgpr_tuple(&[Word::ZERO, Word::Const(high)])
            }
            _ => Word::of(literal).map_or(literal, |word| self.sgpr(word).into()),
        }
    }

    fn moved_to_vgprs(&mut self, operand: Operand, ty: OperandType) -> Operand {
        match (operand, Word::of(operand)) {
            _ if is_vector(operand) => operand,
            (Operand::Fixed(fixed), _)
                if let Some(bits) = fixed.value().filter(|_| ty.is_wide(self.target)) =>
            {
                self.vgpr_tuple(&Word::pair(bits))
            }
            (_, Some(word)) => self.vgpr(word).into(),
            (Operand::Tuple(_), _) => self.vgpr_tuple(&self.split(operand)),
            _ => self.valu(Opcode::VMovB32, [operand]).into(),
        }
    }
}
