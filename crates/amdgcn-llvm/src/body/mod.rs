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
            builder.start_block();
            let terminator = block.terminator();
            for inst in block.instructions() {
                let (count, label): (_, fn(_, _) -> _) = match inst.opcode() {
                    Opcode::LLVMPHI => (inst.operand_count(), Val::incoming_block),
                    _ if Some(inst) == terminator => (inst.successor_count(), Val::successor),
                    _ => (0, Val::successor),
                };
                builder.push(
                    inst,
                    inst.operands().map(operand),
                    (0..count).map(|at| blocks[&label(inst, at)]),
                );
            }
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
pub(crate) struct BodyBuilder<'m>(Body<'m>);

impl<'m> BodyBuilder<'m> {
    /// Makes room for `locals` parameters and instructions.
    pub fn new(function: Val<'m>, locals: usize) -> Self {
        let param =
            |llvm| Local { llvm, block: Function::ENTRY, operands: 0..0, labels: 0..0, is_used: false };
        let mut body = Body {
            function,
            locals: Vec::with_capacity(locals),
            operands: Vec::with_capacity(3 * locals),
            labels: Vec::new(),
            blocks: EntityMap::default(),
        };
        body.locals.extend(function.params().map(param));
        Self(body)
    }

    pub fn start_block(&mut self) {
        let start = self.0.locals.len() as u32;
        self.0.blocks.push(start..start);
    }

    #[inline]
    pub fn push(
        &mut self,
        llvm: Val<'m>,
        operands: impl Iterator<Item = Operand<'m>>,
        labels: impl Iterator<Item = Block>,
    ) {
        let body = &mut self.0;
        let block = Block::new(body.blocks.len() - 1);
        let (operands, labels) = (append(&mut body.operands, operands), append(&mut body.labels, labels));
        body.locals.push(Local { llvm, block, operands, labels, is_used: false });
        body.blocks[block].end += 1;
    }

    pub fn finish(self) -> Body<'m> {
        let mut body = self.0;
        for operand in &body.operands {
            if let Operand::Local(index) = *operand {
                body.locals[index as usize].is_used = true;
            }
        }
        body
    }
}

#[inline]
fn append<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> Range<u32> {
    let start = list.len() as u32;
    list.extend(items);
    start..list.len() as u32
}
