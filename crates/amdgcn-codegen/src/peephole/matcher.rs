//! What a rule may ask about the surroundings of an instruction.

use amdgcn_ir::FloatMode;
use amdgcn_isa::{Opcode, Target};

use super::alu::Alu;
use super::uses::Uses;
use crate::mir::{ExecMode, Inst, Values};
use crate::modifiers::{Output, Src};

pub struct Matcher<'a> {
    pub target: Target,
    pub mode: FloatMode,
    pub(super) values: &'a Values,
    pub(super) uses: &'a Uses,
    /// The block, up to and with the instruction that the rule is asked about.
    pub(super) insts: &'a [Inst],
}

impl Matcher<'_> {
    /// The instruction that computes a source, if that goes once this use of it is gone.
    pub fn sole_def(&self, src: Src) -> Option<Alu> {
        self.def_if(src, |_| src.is_plain() && self.use_count(src) == 1)
    }

    pub fn use_count(&self, src: Src) -> u32 {
        self.uses.of(self.values, src.operand).map_or(0, |uses| uses.count)
    }

    /// Whether all that read a source are floating-point sums and differences.
    pub fn is_only_summed(&self, src: Src) -> bool {
        self.uses.of(self.values, src.operand).is_some_and(|uses| uses.count == uses.sums)
    }

    /// Whether nothing can tell the sign of the instruction's own result, if that is a zero.
    pub fn hides_zero_sign(&self) -> bool {
        let uses = self.insts.last().and_then(|inst| self.uses.of(self.values, inst.defs[0]));
        uses.is_some_and(|uses| uses.count == uses.hiding_sign)
    }

    /// The instruction that computes the register of a source, if it is in this block, runs with the same
    /// lanes and has no output modifier.
    pub fn def(&self, src: Src) -> Option<Alu> {
        self.def_if(src, |_| true)
    }

    /// The same, if its opcode is wanted. Most are not, and this finds that out cheaply.
    pub fn def_if(&self, src: Src, is_wanted: impl Fn(Opcode) -> bool) -> Option<Alu> {
        let def =
            Some(&self.insts[self.position_of_def(src)?]).filter(|def| def.opcode().is_some_and(is_wanted));
        Alu::of(def?).filter(|def| def.output == Output::PLAIN)
    }

    pub(super) fn position_of_def(&self, src: Src) -> Option<usize> {
        let position = self.uses.of(self.values, src.operand)?.position?;
        let (def, user) = (self.insts.get(position)?, self.insts.last()?);
        let is_whole = self.values.same(def.defs.first()?, &src.operand);
        (is_whole && def.exec_mode == user.exec_mode).then_some(position)
    }

    /// Whether an instruction is legal, or will be once the walk has copied one source to another file.
    pub fn fits_with_copy(&self, alu: &Alu) -> bool {
        let may_copy = self.insts.last().is_some_and(|user| user.exec_mode == ExecMode::Any);
        alu.legal_form(self.target).is_some() || may_copy && alu.needed_copy(self.target).is_some()
    }

    /// `op` of these sources, if that is one instruction on this chip.
    pub fn build(&self, op: Opcode, srcs: &[Src]) -> Option<Alu> {
        Some(Alu::new(op, srcs)).filter(|alu| alu.is_legal(self.target))
    }
}
