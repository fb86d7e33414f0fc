//! The machine IR: machine instructions over 32-bit virtual values in SSA form.
//!
//! A value is one register wide. An operand that spans several registers is a *tuple* of values,
//! and it is the allocator's job to make them contiguous, so building or splitting a vector costs
//! nothing here. SCC, `exec`, M0 and VCC are physical from the start and never live across blocks.
//!
//! Selection yields the *logical* CFG, the one that each lane follows. `exec::insert_exec_mask` turns it
//! into the *linear* CFG, the one that the wave follows.

mod implicit;
mod inst;
mod operand;
pub mod verify;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use implicit::Implicit;
pub use inst::{DescriptorLoad, ExecMode, Inst, Motion, Op, Test};
pub use operand::{Operand, RegFile, Value, Values};

use crate::info::FunctionInfo;
use crate::machine::Usage;

/// The index of a block in [`Function::blocks`].
pub type BlockId = u32;

/// One function. Block 0 is the entry, and blocks come in the order of `CfgInfo`: every edge
/// leads forward, apart from the one back edge of each loop.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Function {
    pub info: FunctionInfo,
    #[serde(skip)]
    pub blocks: Vec<Block>,
    #[serde(skip)]
    pub values: Values,
    pub usage: Usage,
    pub initial_exec: Option<InitialExec>,
    /// The VGPRs that ordinary values leave free for whole-wave values and spilled SGPRs.
    pub reserved_vgprs: u16,
    /// After allocation, as in [`Program`](crate::machine::Program).
    pub sgprs: u16,
    pub vgprs: u16,
}

/// The lanes that a function starts with, where it chooses them itself.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum InitialExec {
    Mask(u64),
    /// As many as the seven bits of an argument from `shift` on say.
    Count {
        count: Value,
        shift: u8,
    },
}

/// A basic block. Its last instruction, and no other, is a terminator.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub phis: Vec<Phi>,
    pub insts: Vec<Inst>,
    /// For a branch, the block for a true test and then the one for a false test; they differ.
    pub succs: SmallVec<[BlockId; 2]>,
}

/// A phi. Its result is one value, or the two values of a wave64 lane mask.
///
/// A VGPR phi takes VGPR values only, so selection moves constants and SGPRs at the end of the
/// predecessor. An SGPR phi takes SGPR values and constants.
#[derive(Clone, Debug)]
pub struct Phi {
    pub def: Operand,
    /// The result has a bit for each lane, and lanes that arrive by different edges keep their own.
    pub is_lane_mask: bool,
    /// In the order of the predecessors.
    pub incoming: SmallVec<[(BlockId, Operand); 2]>,
}

impl Phi {
    /// The operand that arrives from `pred`.
    pub fn from(&self, pred: BlockId) -> Option<Operand> {
        self.incoming
            .binary_search_by_key(&pred, |&(block, _)| block)
            .ok()
            .map(|index| self.incoming[index].1)
    }

    /// The result, if it is one value of `file`.
    pub fn value_in(&self, file: RegFile) -> Option<Value> {
        match self.def {
            Operand::Value(value) if value.is_in(file) => Some(value),
            _ => None,
        }
    }
}

impl Block {
    /// Adds each instruction before the one at its index. The indices must not decrease.
    pub fn insert_before(&mut self, additions: impl IntoIterator<Item = (usize, Inst)>) {
        let mut additions = additions.into_iter().peekable();
        if additions.peek().is_none() {
            return;
        }
        let mut merged = Vec::with_capacity(self.insts.len() + additions.size_hint().0);
        for (index, inst) in self.insts.drain(..).enumerate() {
            while let Some((_, addition)) = additions.next_if(|&(at, _)| at <= index) {
                merged.push(addition);
            }
            merged.push(inst);
        }
        self.insts = merged;
    }

    /// Adds instructions just before the terminator.
    pub fn insert_at_end(&mut self, insts: impl IntoIterator<Item = Inst>) {
        let terminator = self.insts.pop();
        self.insts.extend(insts);
        self.insts.extend(terminator);
    }
}

impl Function {
    /// Each block's predecessors, in block order.
    pub fn predecessors(&self) -> Vec<SmallVec<[BlockId; 2]>> {
        let mut preds = vec![SmallVec::new(); self.blocks.len()];
        for (block, id) in self.blocks.iter().zip(0..) {
            for &succ in &block.succs {
                preds[succ as usize].push(id);
            }
        }
        preds
    }

    /// By value of `file`: its bits, if it is defined as a constant.
    pub fn constants(&self, file: RegFile) -> Vec<Option<u32>> {
        let mut constants = vec![None; self.values.count(file)];
        for inst in self.blocks.iter().flat_map(|block| &block.insts) {
            if let Some(bits) = inst.constant() {
                self.values.in_file(&inst.defs, file).for_each(|def| constants[def.index()] = Some(bits));
            }
        }
        constants
    }

    /// Keeps the blocks of `order`, in that order, and renumbers the edges.
    pub fn reorder(&mut self, order: &[BlockId]) {
        let mut renumbered = vec![BlockId::MAX; self.blocks.len()];
        for (&old, new) in order.iter().zip(0..) {
            renumbered[old as usize] = new;
        }
        self.blocks = order.iter().map(|&old| std::mem::take(&mut self.blocks[old as usize])).collect();
        for succ in self.blocks.iter_mut().flat_map(|block| &mut block.succs) {
            *succ = renumbered[*succ as usize];
        }
        self.rename_phi_preds(|_, pred| renumbered[pred as usize]);
    }

    /// Changes the predecessors that phis name. `rename` takes the phi's block and the predecessor.
    pub fn rename_phi_preds(&mut self, rename: impl Fn(BlockId, BlockId) -> BlockId) {
        for (block, id) in self.blocks.iter_mut().zip(0..) {
            for phi in &mut block.phis {
                phi.incoming.iter_mut().for_each(|(pred, _)| *pred = rename(id, *pred));
                phi.incoming.sort_unstable_by_key(|&(pred, _)| pred);
            }
        }
    }
}
