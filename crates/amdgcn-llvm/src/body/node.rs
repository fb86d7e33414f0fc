//! A value as the walk sees it.

use amdgcn_ir::Block;

use super::{Body, Local, Operand};
use crate::ffi::{Ty, Val};

/// A parameter, an instruction or a constant.
#[derive(Clone, Copy)]
pub(crate) struct Node<'m> {
    pub llvm: Val<'m>,
    place: Option<(&'m Body<'m>, u32)>,
}

impl<'m> Node<'m> {
    pub(super) fn local(body: &'m Body<'m>, index: u32) -> Self {
        Self { llvm: body.locals[index as usize].llvm, place: Some((body, index)) }
    }

    pub fn constant(llvm: Val<'m>) -> Self {
        Self { llvm, place: None }
    }

    /// The position among the function's parameters and instructions; `None` for a constant.
    pub fn index(self) -> Option<usize> {
        self.place.map(|(_, index)| index as usize)
    }

    pub fn ty(self) -> Ty<'m> {
        self.llvm.ty()
    }

    /// The bits of a scalar constant of at most 64 bits.
    pub fn constant_bits(self) -> Option<u64> {
        self.llvm.constant_bits()
    }

    /// Of an instruction or a constant expression; the arguments of a call come first.
    pub fn operand(self, index: u32) -> Self {
        let Some((body, local)) = self.entry() else { return Self::constant(self.llvm.operand(index)) };
        match body.operands(local)[index as usize] {
            Operand::Local(index) => Self::local(body, index),
            Operand::Constant(llvm) => Self::constant(llvm),
        }
    }

    /// A terminator's successors, true before false and a switch's default before its cases, or the blocks
    /// that a phi's operands come from.
    pub fn labels(self) -> &'m [Block] {
        self.entry().map_or(&[], |(body, local)| body.labels(local))
    }

    /// The block of an instruction.
    pub fn block(self) -> Option<Block> {
        self.entry().map(|(_, local)| local.block)
    }

    pub fn is_used(self) -> bool {
        self.llvm.is_used()
    }

    fn entry(self) -> Option<(&'m Body<'m>, &'m Local<'m>)> {
        self.place.map(|(body, index)| (body, &body.locals[index as usize]))
    }
}
