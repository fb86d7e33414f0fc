//! A function in physical instructions: what `post_ra` makes safe and `object` writes out.

use amdgcn_isa::{Inst, Opcode, Operand};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::info::FunctionInfo;

/// One function after register allocation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub info: FunctionInfo,
    /// In layout order. `Operand::Label(n)` names block `n`. Running off the end of the last block
    /// returns values to the next shader part.
    #[serde(skip)]
    pub blocks: Vec<Block>,
    /// One more than the highest numbered SGPR in use, inputs included and VCC aside.
    pub sgprs: u16,
    /// One more than the highest VGPR in use, inputs included.
    pub vgprs: u16,
    pub usage: Usage,
    /// The caller's number for each image instruction, in layout order.
    pub image_calls: Vec<u32>,
}

/// A run of instructions of which only the last may branch.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub insts: Vec<Inst>,
}

/// What the passes find a function to use, beside its registers and what its ABI has settled.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// Bytes of scratch memory for each lane: the frame, then spilled values.
    pub scratch_bytes: u32,
    /// Whether the shader can end pixels.
    pub kills: bool,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
}

impl Block {
    /// The block that the last instruction may branch to.
    pub fn branch_target(&self) -> Option<usize> {
        match self.insts.last()?.srcs.first()? {
            Operand::Label(target) => Some(*target as usize),
            _ => None,
        }
    }

    /// Whether the wave can go on into the next block.
    pub fn falls_through(&self) -> bool {
        !self.insts.last().is_some_and(|inst| matches!(inst.op, Opcode::SBranch | Opcode::SEndpgm))
    }
}

impl Program {
    /// Describes the first block whose branch is out of place or leads nowhere.
    pub fn verify(&self) -> Result<(), String> {
        for (id, block) in self.blocks.iter().enumerate() {
            let mut body = block.insts.iter().rev().skip(1);
            if body.any(|inst| matches!(inst.src(0), Operand::Label(_))) {
                return Err(format!("bb{id}: a branch is not the last instruction"));
            }
            if block.branch_target().is_some_and(|target| target >= self.blocks.len()) {
                return Err(format!("bb{id}: the branch leads to no block"));
            }
        }
        Ok(())
    }

    /// All instructions, in layout order.
    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    /// Whether the wave can run off the end, into the next shader part.
    pub fn returns(&self) -> bool {
        self.blocks.last().is_some_and(Block::falls_through)
    }

    /// The blocks that can run after `block`.
    pub fn successors(&self, block: usize) -> SmallVec<[usize; 2]> {
        let here = &self.blocks[block];
        let next = Some(block + 1).filter(|&next| next < self.blocks.len() && here.falls_through());
        here.branch_target().into_iter().chain(next).collect()
    }
}
