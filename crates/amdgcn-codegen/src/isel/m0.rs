//! M0, which interpolation, messages and early chips' LDS read without naming it.

use amdgcn_isa::{Opcode, Reg, RegRange};

use super::selector::Selector;
use super::word::Word;
use crate::mir::Inst;

impl Selector<'_> {
    pub(super) fn set_m0(&mut self, word: Word) {
        if self.m0.replace(word) != Some(word) {
            let source = self.scalar(word).into();
            self.push_side_effect_free(Inst::machine(
                Opcode::SMovB32,
                &[RegRange::from(Reg::M0).into()],
                &[source],
            ));
        }
    }
}
