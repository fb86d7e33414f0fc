//! Phis and terminators.

use amdgcn_ir::{self as ir, ConvertOp, IntPredicate, Op, Terminator, Type};
use amdgcn_isa::Opcode;
use smallvec::SmallVec;

use super::location::{Condition, ScalarTest, ValueLocation};
use super::selector::Selector;
use super::word::Word;
use crate::Error;
use crate::mir::{self, BlockId, Inst, Operand, Phi, RegFile, Test};

/// How many machine phis an IR phi of this type becomes.
fn parts(ty: Type) -> usize {
    if ty.bits() == 64 { 2 } else { 1 }
}

impl Selector<'_> {
    fn block_id(&self, block: ir::Block) -> BlockId {
        self.cfg.position(block)
    }

    fn is_selected(&self, block: ir::Block) -> bool {
        self.cfg.is_reachable(block) && (self.block_id(block) as usize) < self.out.blocks.len()
    }

    fn used_phis(&self, block: ir::Block) -> SmallVec<[ir::Inst; 8]> {
        self.ir.phis(block).iter().copied().filter(|&phi| self.is_used(self.ir.result(phi))).collect()
    }

    /// The phis of a block with their operands from all edges but a back edge. The moves that those
    /// need go to the ends of the predecessors.
    pub(super) fn create_phis(&mut self, block: ir::Block) -> Vec<Phi> {
        let mut phis = Vec::new();
        for phi in self.used_phis(block) {
            let result = self.ir.result(phi);
            let (ty, is_divergent) = (self.ir.ty(result), self.uniformity.is_divergent(result));
            let is_lane_mask = ty == Type::I1 && is_divergent;
            for part in 0..parts(ty) {
                let def = if is_lane_mask {
                    self.fresh_mask()
                } else if !is_divergent && self.suits_sgpr(block, phi, part) {
                    self.fresh_sgpr().into()
                } else {
                    self.out.values.fresh(RegFile::Vgpr).into()
                };
                phis.push(Phi { def, is_lane_mask, incoming: SmallVec::new() });
            }
        }
        if !phis.is_empty() {
            let mut edges: SmallVec<[_; 4]> = self
                .ir
                .preds(block)
                .iter()
                .copied()
                .enumerate()
                .filter(|&(_, pred)| self.is_selected(pred))
                .collect();
            edges.sort_unstable_by_key(|&(_, pred)| self.block_id(pred));
            edges.into_iter().for_each(|(edge, _)| self.feed_phis(block, edge, &mut phis));
        }
        phis
    }

    /// Whether a uniform phi is likely to get all its operands in SGPRs, or has lanes that bring no integer of their own.
    fn suits_sgpr(&self, block: ir::Block, phi: ir::Inst, part: usize) -> bool {
        if self.ir.operands(phi).iter().any(|&value| self.ir.is_undef(value) && self.ir.ty(value).is_int()) {
            return true;
        }
        let mut incoming = self.ir.preds(block).iter().zip(self.ir.operands(phi));
        incoming.all(|(&pred, &value)| match self.ir.ty(value) {
            Type::I1 => true,
            Type::I64 | Type::F64 if self.is_selected(pred) => self.pair(value)[part].is_scalar(),
            _ if self.is_selected(pred) => self.word(value).is_scalar(),
            ty => {
                let is_float = match self.ir.def_op(value) {
                    // Mesa's phis are all integers.
                    Some((Op::Phi, inputs)) => inputs.iter().take(4).any(|&input| self.holds_float(input)),
                    _ => self.holds_float(value),
                };
                !is_float || self.target.has_salu_float() && ty.bits() < 64
            }
        })
    }

    fn holds_float(&self, value: ir::Value) -> bool {
        match self.ir.def_op(value) {
            Some((Op::Convert(ConvertOp::Bitcast), &[source])) => self.ir.ty(source).is_float(),
            _ => self.ir.ty(value).is_float(),
        }
    }

    /// Gives the phis of `block` their operands from one predecessor, which is finished.
    fn feed_phis(&mut self, block: ir::Block, edge: usize, phis: &mut [Phi]) {
        let pred = self.ir.preds(block)[edge];
        let id = self.block_id(pred);
        self.enter(pred);
        let mut phis = phis.iter_mut();
        for source in self.used_phis(block) {
            let value = self.ir.operands(source)[edge];
            for (part, phi) in phis.by_ref().take(parts(self.ir.ty(value))).enumerate() {
                let operand = self.phi_operand(phi, value, part);
                phi.incoming.push((id, operand));
            }
        }
        self.out.blocks[id as usize].insert_at_end(self.insts.drain(..));
    }

    fn phi_operand(&mut self, phi: &Phi, value: ir::Value, part: usize) -> Operand {
        let word = match (self.ir.ty(value), self.locations[value]) {
            _ if phi.is_lane_mask => return self.mask(value),
            (Type::I1, ValueLocation::Flag(_, flag)) => flag.into(),
            (Type::I1, _) => self.choose_by(value, Word::Const(1), Word::ZERO),
            (Type::I64 | Type::F64, _) => self.pair(value)[part],
            _ => self.word(value),
        };
        let file = phi.def.file().unwrap_or(RegFile::Vgpr);
        match word {
            _ if word.is_undef() => mir::Value::undef(file).into(),
            Word::Reg(value) if value.file() == file => value.into(),
            _ if file == RegFile::Sgpr => self.scalar(word).into(),
            // A copy of its own can take the phi's register.
            _ => self.copy(word, file).into(),
        }
    }

    /// Makes the results of [`Self::create_phis`] the locations of the block's phis.
    pub(super) fn define_phis(&mut self, block: ir::Block, phis: &[Phi]) {
        let mut rest = phis;
        for source in self.used_phis(block) {
            let result = self.ir.result(source);
            let own;
            (own, rest) = rest.split_at(parts(self.ir.ty(result)));
            let register = |part: usize| self.out.values.of(&own[part].def)[0];
            self.locations[result] = match self.ir.ty(result) {
                Type::I1 if own[0].is_lane_mask => ValueLocation::Mask(own[0].def),
                Type::I1 => {
                    let flag = register(0);
                    let is_set = self.compare(IntPredicate::Ne, flag.into(), Word::ZERO);
                    ValueLocation::Flag(self.as_mask(is_set), flag)
                }
                Type::I64 | Type::F64 => ValueLocation::Pair([register(0).into(), register(1).into()]),
                _ => ValueLocation::Word(register(0).into()),
            };
        }
    }

    /// Ends the current block, and gives a loop's phis their operands from it.
    pub(super) fn finish_block(&mut self, block: ir::Block, phis: Vec<Phi>) -> Result<(), Error> {
        self.set_exec_mode(mir::ExecMode::Any);
        let ir = self.ir;
        let mut succs: SmallVec<[BlockId; 2]> = ir.succs(block).iter().map(|&to| self.block_id(to)).collect();
        match ir.terminator(block) {
            Terminator::Jump(_) => self.push(Inst::new(mir::Op::Jump, &[], &[])),
            &Terminator::Branch { condition, .. } => {
                let (condition, is_negated) = self.without_negation(condition);
                if is_negated {
                    succs.swap(0, 1);
                }
                self.branch(condition);
            }
            Terminator::Return(values) => self.return_values(values),
            Terminator::Unreachable => self.push(Inst::new(mir::Op::End, &[], &[])),
        }
        let insts = std::mem::take(&mut self.insts);
        self.out.blocks.push(mir::Block { phis, insts, succs });
        for &header in ir.succs(block) {
            if self.is_selected(header)
                && let Some(edge) = ir.pred_index(header, block)
            {
                let id = self.block_id(header) as usize;
                let mut phis = std::mem::take(&mut self.out.blocks[id].phis);
                self.feed_phis(header, edge, &mut phis);
                self.out.blocks[id].phis = phis;
            }
        }
        Ok(())
    }

    fn branch(&mut self, condition: ir::Value) {
        let scalar = match self.condition(condition) {
            Condition::Mask(mask) => {
                let is_divergent = self.uniformity.is_divergent(condition);
                let test = if is_divergent { Test::DivergentMask } else { Test::UniformMask };
                return self.push(Inst::new(mir::Op::Branch(test), &[], &[mask]));
            }
            // The phis around it were made for a branch that diverges.
            Condition::Known(_) if self.uniformity.is_divergent(condition) => {
                let mask = self.mask_op([Opcode::SMovB32, Opcode::SMovB64], &[self.mask(condition)]);
                return self.push(Inst::new(mir::Op::Branch(Test::DivergentMask), &[], &[mask]));
            }
            Condition::Known(holds) => {
                ScalarTest { op: Opcode::SBitcmp1B32, srcs: [holds.into(), 0].map(Operand::constant) }
            }
            Condition::Scalar(test) => test,
        };
        let srcs = self.with_one_literal(scalar.op, &scalar.srcs);
        self.push(Inst::new(mir::Op::Branch(Test::Scalar(scalar.op)), &[], &srcs));
    }
}
