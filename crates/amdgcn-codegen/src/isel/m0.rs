//! M0, which interpolation, messages and early chips' LDS read without naming it.

use amdgcn_isa::{Opcode, Reg, RegRange};

use super::{Selector, Word};
use crate::mir::{Function, Inst, Motion};

impl Selector<'_> {
    pub(super) fn set_m0(&mut self, word: Word) {
        if self.m0.replace(word) != Some(word) {
            self.sets_m0 = true;
            let source = self.scalar(word).into();
            self.push_optional(Inst::machine(Opcode::SMovB32, &[RegRange::from(Reg::M0).into()], &[source]));
        }
    }
}

/// Sets M0 once, at the start, if it is always set to one argument or constant.
pub(super) fn set_once(function: &mut Function) {
    let mut sources = function.blocks.iter().flat_map(|block| &block.insts).filter(|inst| inst.sets_m0());
    let Some(first) = sources.next() else { return };
    let arguments = function.values.of(&function.blocks[0].insts[0].defs[0]);
    let is_known = function.values.of(&first.srcs[0]).iter().all(|value| arguments.contains(value));
    if is_known && sources.all(|inst| inst.srcs == first.srcs) {
        // Before all else, which frees the register of the argument.
        let set = first.clone().with_motion(Motion::Barrier);
        function.blocks.iter_mut().for_each(|block| block.insts.retain(|inst| !inst.sets_m0()));
        function.blocks[0].insts.insert(1, set);
    }
}
