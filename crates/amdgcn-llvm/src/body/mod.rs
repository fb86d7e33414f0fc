//! A function's instructions and blocks as flat tables, which is what the walk reads.
//!
//! An LLVM instruction says what each entry does, but the tables say what it refers to. So one LLVM
//! instruction can stand for many that differ only in that, as in a [digest](crate::digest).

mod node;
mod rules;

use std::ops::Range;

use amdgcn_ir::{Block, EntityMap, Function, Location};
use rustc_hash::FxHashMap;

pub(crate) use self::node::Node;
use crate::ffi::{BasicBlock, Opcode, Val};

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
    is_used: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand<'m> {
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

        let mut builder = BodyBuilder::new(function, locals.len());
        for block in function.blocks() {
            for inst in block.instructions() {
                inst.operands().for_each(|value| builder.add_operands(&[operand(value)]));
                if inst.opcode() == Opcode::LLVMPHI {
                    (0..inst.operand_count())
                        .for_each(|at| builder.add_label(blocks[&inst.incoming_block(at)]));
                } else if inst.next_instruction().is_none() {
                    (0..inst.successor_count()).for_each(|at| builder.add_label(blocks[&inst.successor(at)]));
                }
                builder.end_instruction(inst);
            }
            builder.end_block();
        }
        builder.finish()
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
        let mut seen = EntityMap::filled(self.blocks.len(), false);
        let (mut order, mut stack) = (Vec::new(), vec![(Function::ENTRY, self.successors(Function::ENTRY))]);
        while let Some((block, left)) = stack.pop() {
            let Some((&next, left)) = left.split_last() else {
                order.push(block);
                continue;
            };
            stack.push((block, left));
            if !std::mem::replace(&mut seen[next], true) {
                stack.push((next, self.successors(next)));
            }
        }
        order.reverse();
        order
    }

    fn successors(&self, block: Block) -> &[Block] {
        self.labels(&self.locals[self.blocks[block].end as usize - 1])
    }

    #[inline]
    fn operands(&self, local: &Local<'m>) -> &[Operand<'m>] {
        &self.operands[local.operands.start as usize..local.operands.end as usize]
    }

    fn labels(&self, local: &Local<'m>) -> &[Block] {
        &self.labels[local.labels.start as usize..local.labels.end as usize]
    }
}

/// Takes the blocks in order, each ending in a terminator. All that they refer to must exist in the end.
pub(crate) struct BodyBuilder<'m> {
    body: Body<'m>,
    /// Where the current block's locals start, and the current instruction's operands and labels.
    first_local: u32,
    first_operand: u32,
    first_label: u32,
}

impl<'m> BodyBuilder<'m> {
    /// Makes room for `locals` parameters and instructions.
    pub fn new(function: Val<'m>, locals: usize) -> Self {
        let body = Body {
            function,
            locals: Vec::with_capacity(locals),
            operands: Vec::with_capacity(3 * locals),
            labels: Vec::new(),
            blocks: EntityMap::default(),
        };
        let mut builder =
            Self { body, first_local: function.param_count(), first_operand: 0, first_label: 0 };
        function.params().for_each(|param| builder.end_instruction(param));
        builder
    }

    #[inline]
    pub fn add_operands(&mut self, operands: &[Operand<'m>]) {
        self.body.operands.extend_from_slice(operands);
    }

    /// Replaces an operand of the current instruction.
    #[inline]
    pub fn set_operand(&mut self, index: u32, operand: Operand<'m>) {
        self.body.operands[(self.first_operand + index) as usize] = operand;
    }

    #[inline]
    pub fn add_label(&mut self, block: Block) {
        self.body.labels.push(block);
    }

    #[inline]
    pub fn end_instruction(&mut self, llvm: Val<'m>) {
        let operands = cut(&mut self.first_operand, &self.body.operands);
        let labels = cut(&mut self.first_label, &self.body.labels);
        let block = Block::new(self.body.blocks.len());
        self.body.locals.push(Local { llvm, block, operands, labels, is_used: false });
    }

    pub fn end_block(&mut self) {
        self.body.blocks.push(cut(&mut self.first_local, &self.body.locals));
    }

    pub fn finish(self) -> Body<'m> {
        let mut body = self.body;
        for operand in &body.operands {
            if let Operand::Local(index) = *operand {
                body.locals[index as usize].is_used = true;
            }
        }
        body
    }
}

/// The end of a list from `start` on, which then moves past it.
#[inline]
fn cut<T>(start: &mut u32, list: &[T]) -> Range<u32> {
    std::mem::replace(start, list.len() as u32)..list.len() as u32
}
