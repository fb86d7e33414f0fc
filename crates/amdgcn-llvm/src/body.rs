//! A function's instructions and blocks, numbered in the order of the text.
//!
//! LLVM knows its values and blocks only by address. The numbers index the walk's tables, and give each
//! instruction its [`Location`].

use std::ops::Range;

use amdgcn_ir::analysis::{self, Graph};
use amdgcn_ir::{Block, EntityMap, Function, Location};
use rustc_hash::FxHashMap;

use crate::ffi::{BasicBlock, Opcode, Ty, Val};

pub(crate) struct Body<'m> {
    pub function: Val<'m>,
    /// The parameters, and then the instructions in the order of the text.
    locals: Vec<Local<'m>>,
    operands: Vec<Operand<'m>>,
    labels: Vec<Block>,
    /// The locals of each block.
    blocks: EntityMap<Block, Range<u32>>,
}

/// A parameter or an instruction.
struct Local<'m> {
    llvm: Val<'m>,
    block: Block,
    operands: Range<u32>,
    /// A terminator's successors, or the blocks that a phi's operands come from.
    labels: Range<u32>,
}

#[derive(Clone, Copy)]
enum Operand<'m> {
    /// A position among the function's parameters and instructions.
    Local(u32),
    Constant(Val<'m>),
}

impl<'m> Body<'m> {
    /// The body of a verified function.
    pub fn of(function: Val<'m>) -> Self {
        let instructions = function.blocks().flat_map(BasicBlock::instructions);
        let locals: Vec<_> = function.params().chain(instructions).collect();
        let locals: FxHashMap<_, _> = locals.into_iter().zip(0..).collect();
        let blocks: FxHashMap<_, _> = function.blocks().zip((0..).map(Block::new)).collect();
        let operand = |value| locals.get(&value).map_or(Operand::Constant(value), |&at| Operand::Local(at));

        let mut body = Self {
            function,
            locals: Vec::with_capacity(locals.len()),
            operands: Vec::with_capacity(3 * locals.len()),
            labels: Vec::new(),
            blocks: EntityMap::default(),
        };
        function.params().for_each(|param| body.push(param, [], []));
        for block in function.blocks() {
            let first = body.locals.len() as u32;
            for inst in block.instructions() {
                body.push(inst, inst.operands().map(operand), labels(inst).map(|label| blocks[&label]));
            }
            body.blocks.push(first..body.locals.len() as u32);
        }
        body
    }

    fn push(
        &mut self,
        llvm: Val<'m>,
        operands: impl IntoIterator<Item = Operand<'m>>,
        labels: impl IntoIterator<Item = Block>,
    ) {
        let (operands, labels) = (append(&mut self.operands, operands), append(&mut self.labels, labels));
        self.locals.push(Local { llvm, block: Block::new(self.blocks.len()), operands, labels });
    }

    pub fn local_count(&self) -> usize {
        self.locals.len()
    }

    pub fn instruction_count(&self) -> usize {
        self.locals.len() - self.param_count() as usize
    }

    fn param_count(&self) -> u32 {
        self.blocks[Function::ENTRY].start
    }

    pub fn params(&'m self) -> impl Iterator<Item = Node<'m>> {
        (0..self.param_count()).map(|index| Node::local(self, index))
    }

    /// In the order of the text.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = Block> + use<> {
        (0..self.blocks.len()).map(Block::new)
    }

    pub fn instructions(&'m self, block: Block) -> impl ExactSizeIterator<Item = (Node<'m>, Location)> {
        let first = self.param_count();
        self.blocks[block].clone().map(move |index| (Node::local(self, index), Location(index - first)))
    }

    /// The blocks that the entry leads to. In this order, every value but a phi's input is defined before
    /// it is used.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        analysis::reverse_postorder(self)
    }

    fn operands(&self, local: &Local<'m>) -> &[Operand<'m>] {
        &self.operands[local.operands.start as usize..local.operands.end as usize]
    }

    fn labels(&self, local: &Local<'m>) -> &[Block] {
        &self.labels[local.labels.start as usize..local.labels.end as usize]
    }
}

/// A parameter, an instruction or a constant.
#[derive(Clone, Copy)]
pub(crate) struct Node<'m> {
    pub llvm: Val<'m>,
    place: Option<(&'m Body<'m>, u32)>,
}

impl<'m> Node<'m> {
    fn local(body: &'m Body<'m>, index: u32) -> Self {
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

impl Graph for Body<'_> {
    type Node = Block;

    fn node_count(&self) -> usize {
        self.blocks.len()
    }

    /// A block may be there twice, which an order does not mind.
    fn successors(&self, block: Block) -> &[Block] {
        self.labels(&self.locals[self.blocks[block].end as usize - 1])
    }
}

/// The blocks that a phi's operands come from, or a terminator's successors.
fn labels(inst: Val<'_>) -> impl Iterator<Item = BasicBlock<'_>> {
    let incoming = if inst.opcode() == Opcode::LLVMPHI { inst.operand_count() } else { 0 };
    let successors = if inst.next_instruction().is_none() { inst.successor_count() } else { 0 };
    (0..incoming)
        .map(move |at| inst.incoming_block(at))
        .chain((0..successors).map(move |at| inst.successor(at)))
}

/// Appends the items, and returns where they are.
fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Range<u32> {
    let start = list.len() as u32;
    list.extend(items);
    start..list.len() as u32
}
