//! A run of instructions under a label.

use amdgcn_isa::{Inst, Operand, Target};

use super::error::EmitError;

/// Instructions under a label. The labels of a function are the numbers below its count of pieces.
#[derive(Clone, Debug)]
pub struct Piece {
    pub label: u32,
    pub insts: Vec<Inst>,
    /// Its size when it was last encoded.
    pub dwords: usize,
}

impl Piece {
    pub fn new(label: u32, insts: Vec<Inst>) -> Self {
        Self { label, insts, dwords: 0 }
    }

    pub fn drop_padding(&mut self) {
        if let Some(branch) = self.insts.iter().rposition(|inst| branch_label(inst).is_some()) {
            self.insts.truncate(branch + 1);
        }
    }
}

pub fn branch_label(inst: &Inst) -> Option<u32> {
    if let Operand::Label(label) = inst.src(0) { Some(label) } else { None }
}

/// Appends an instruction's words, with zero for a branch's distance and for a symbol.
pub fn encode(inst: &Inst, target: Target, words: &mut Vec<u32>) -> Result<(), EmitError> {
    amdgcn_isa::encode(inst, target, words).map_err(|error| EmitError::Illegal {
        instruction: inst.display(target).to_string(),
        cause: error.to_string(),
    })
}
