//! Scalar ALU instructions, which take at most one literal.

use amdgcn_isa::{self as isa, Opcode, OperandType};
use smallvec::SmallVec;

use super::selector::Selector;
use super::word::Word;
use crate::mir::{Inst, Operand};

impl Selector<'_> {
    /// A scalar instruction with a 32-bit result. No source may be in a VGPR.
    pub(super) fn salu<const N: usize>(&mut self, op: Opcode, srcs: [impl Into<Operand>; N]) -> Word {
        let result = self.fresh_sgpr();
        self.salu_into(op, &[result.into()], &srcs.map(Into::into));
        result.into()
    }

    /// A scalar instruction on lane masks, given in its forms for wave32 and wave64.
    pub(super) fn mask_op(&mut self, [wave32, wave64]: [Opcode; 2], srcs: &[Operand]) -> Operand {
        let result = self.fresh_mask();
        self.salu_into(self.target.mask_op(wave32, wave64), &[result], srcs);
        result
    }

    /// Any scalar ALU instruction. The moves that it needs come before it, and leave SCC alone.
    pub(super) fn salu_into(&mut self, op: Opcode, defs: &[Operand], srcs: &[Operand]) {
        let mut inst = Inst::machine(op, defs, &self.with_one_literal(op, srcs));
        inst.tied[0] = op.info().tied_src().map(|src| src as u8);
        self.push_side_effect_free(inst);
    }

    pub(super) fn with_one_literal(&mut self, op: Opcode, srcs: &[Operand]) -> SmallVec<[Operand; 4]> {
        let info = op.info();
        let mut literal = info.literal_src().map(|index| srcs[index]);
        let mut legal = SmallVec::from_slice(srcs);
        for (index, (src, &ty)) in legal.iter_mut().zip(info.srcs).enumerate() {
            let Operand::Fixed(isa::Operand::Const(bits)) = *src else { continue };
            let is_second = !isa::is_inline(bits, ty, self.target) && *literal.get_or_insert(*src) != *src;
            if is_second || info.tied_src() == Some(index) {
                *src = match ty {
                    OperandType::B64 | OperandType::I64 => self.sgpr_tuple(&Word::pair(bits as i32 as u64)),
                    _ => self.sgpr(Word::Const(bits)).into(),
                };
            }
        }
        legal
    }
}
