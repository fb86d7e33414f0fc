//! M0, which interpolation, messages and early chips' LDS read without naming it.

use amdgcn_isa::{Opcode, Reg, RegRange};

use super::{Selector, Word};
use crate::mir::{Function, Inst, Motion, Operand};

fn m0() -> Operand {
    RegRange::from(Reg::M0).into()
}

fn sets_m0(inst: &Inst) -> bool {
    inst.defs.first() == Some(&m0())
}

impl Selector<'_> {
    pub(super) fn set_m0(&mut self, word: Word) {
        if self.m0.replace(word) != Some(word) {
            let source = self.scalar(word).into();
            self.push_optional(Inst::machine(Opcode::SMovB32, &[m0()], &[source]));
        }
    }
}

/// Sets M0 once, at the start, if it is always set to one argument or constant.
pub(super) fn set_once(function: &mut Function) {
    let mut sources = function.blocks.iter().flat_map(|block| &block.insts).filter(|inst| sets_m0(inst));
    let Some(first) = sources.next() else { return };
    let arguments = function.values.of(&function.blocks[0].insts[0].defs[0]);
    let is_known = function.values.of(&first.srcs[0]).iter().all(|value| arguments.contains(value));
    if is_known && sources.all(|inst| inst.srcs == first.srcs) {
        // Before all else, which frees the register of the argument.
        let set = first.clone().with_motion(Motion::Barrier);
        function.blocks.iter_mut().for_each(|block| block.insts.retain(|inst| !sets_m0(inst)));
        function.blocks[0].insts.insert(1, set);
    }
}
