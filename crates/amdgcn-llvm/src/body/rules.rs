//! LLVM's rules for how instructions and blocks refer to each other.

use amdgcn_ir::{Block, Dominators, EntityMap, Function};
use smallvec::SmallVec;

use super::{Body, Local, Operand};
use crate::ffi::Opcode;

impl<'m> Body<'m> {
    /// Whether LLVM's verifier would take the references, given that it takes each instruction alone.
    /// A function that is irreducible, or has a block that nothing reaches, is never taken.
    pub fn is_well_formed(&self) -> bool {
        // Each list is in ascending order, with an entry for each edge.
        let mut preds = EntityMap::filled(self.blocks.len(), SmallVec::<[Block; 2]>::new());
        for block in self.blocks() {
            self.successors(block).iter().for_each(|&next| preds[next].push(block));
        }
        let order = self.reverse_postorder();
        if !preds[Function::ENTRY].is_empty() || order.len() != self.blocks.len() {
            return false;
        }
        let tree = Dominators::of_reducible(self.blocks.len(), &order, |to| &preds[to]);
        tree.is_some_and(|tree| self.blocks().all(|block| self.is_sound(block, &preds[block], &tree)))
    }

    fn is_sound(&self, block: Block, preds: &[Block], tree: &Dominators) -> bool {
        let is_phi = |&index: &u32| self.locals[index as usize].llvm.opcode() == Opcode::LLVMPHI;
        let locals = self.blocks[block].clone();
        let first_other = locals.start + locals.clone().take_while(is_phi).count() as u32;
        (locals.start..first_other).all(|phi| self.is_sound_phi(&self.locals[phi as usize], preds, tree))
            && (first_other..locals.end).all(|index| {
                let local = &self.locals[index as usize];
                // Of these, only a phi out of place has labels without being the last.
                (local.labels.is_empty() || index + 1 == locals.end)
                    && self
                        .operands(local)
                        .iter()
                        .all(|&operand| self.is_available(operand, block, index, tree))
            })
    }

    /// A phi has an input for each edge, and the same one for edges from the same block.
    fn is_sound_phi(&self, phi: &Local<'m>, preds: &[Block], tree: &Dominators) -> bool {
        let mut inputs: SmallVec<[_; 16]> = self.labels(phi).iter().zip(self.operands(phi)).collect();
        inputs.sort_unstable_by_key(|&(from, _)| from);
        inputs.iter().map(|&(from, _)| from).eq(preds)
            && inputs.array_windows().all(|[a, b]| a.0 != b.0 || a.1 == b.1)
            && inputs
                .iter()
                .all(|&(&from, &input)| self.is_available(input, from, self.blocks[from].end, tree))
    }

    /// Whether every path that reaches the local `before` in `block` has computed the operand.
    #[inline]
    fn is_available(&self, operand: Operand<'m>, block: Block, before: u32, tree: &Dominators) -> bool {
        let Operand::Local(index) = operand else { return true };
        let home = self.locals[index as usize].block;
        if home == block { index < before } else { tree.dominates(home, block) }
    }
}
