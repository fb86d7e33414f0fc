//! Reads within a quad whose four lanes all run, which is how a pixel shader takes derivatives.
//!
//! Such a read always finds its lane, so it needs no old value, and it can be the DPP operand of the arithmetic
//! that uses it. LLVM's counterpart is `GCNDPPCombine`.

use amdgcn_ir::{self as ir, BinaryOp, CallingConvention, ConvertOp, LaneOp, Op, Type};
use amdgcn_isa::{self as isa, Mods, Opcode, ValuMods};

use super::selector::Selector;
use super::word::Word;
use crate::mir::ExecMode;

impl Selector<'_> {
    /// Whether each lane that runs the instruction has the rest of its quad beside it.
    fn runs_in_whole_quads(&self, inst: ir::Inst) -> bool {
        self.wqm.is_before_wqm(inst)
            && self.wqm.exec_mode(inst) == ExecMode::Any
            && self.ir.convention == CallingConvention::Pixel
            && self.cfg.is_top_level(self.ir.block_of(inst))
            && self.has_whole_quads()
    }

    /// The source and the modifier of an instruction, if it is such a read.
    pub(super) fn quad_read(&self, inst: ir::Inst) -> Option<(Word, Mods)> {
        let Op::Lane(LaneOp::Dpp(dpp)) = self.ir.op(inst) else { return None };
        let ir::Dpp { control: control @ ..=0xff, row_mask: 0xf, bank_mask: 0xf, .. } = dpp else {
            return None;
        };
        let row =
            isa::Dpp::Row { control, row_mask: 0xf, bank_mask: 0xf, bound_ctrl: true, fetch_inactive: false };
        (self.target.has_dpp() && self.runs_in_whole_quads(inst))
            .then(|| (self.word(self.ir.operands(inst)[1]), Mods::Dpp(ValuMods::NONE, row)))
    }

    /// A sum, difference or product as one instruction with the read that gives an operand.
    pub(super) fn with_quad_read(&mut self, inst: ir::Inst) -> Option<Word> {
        let (Op::Binary(op), &[a, b]) = (self.ir.op(inst), self.ir.operands(inst)) else { return None };
        if !self.runs_in_whole_quads(inst) || self.ir.ty(a) != Type::F32 {
            return None;
        }
        let [straight, swapped] = match op {
            BinaryOp::FAdd => [Opcode::VAddF32; 2],
            BinaryOp::FMul => [Opcode::VMulF32; 2],
            BinaryOp::FSub => [Opcode::VSubF32, Opcode::VSubrevF32],
            _ => return None,
        };
        // A read that others use too stays anyway.
        let (opcode, (source, mods), other) = [(straight, a, b), (swapped, b, a)]
            .into_iter()
            .filter(|&(_, read, other)| self.uses[read] <= self.uses[other] || self.read_of(other).is_none())
            .find_map(|(opcode, read, other)| Some((opcode, self.read_of(read)?, self.word(other))))
            .filter(|&(.., other)| !other.is_scalar())?;
        let folded = self.on_vgprs(opcode, &[source, other]).with_mods(mods);
        Some(self.push_for_result(folded))
    }

    fn read_of(&self, value: ir::Value) -> Option<(Word, Mods)> {
        let bits = match self.ir.def_op(value)? {
            (Op::Convert(ConvertOp::Bitcast), &[bits]) => bits,
            _ => value,
        };
        self.quad_read(self.ir.def_inst(bits)?)
    }
}
