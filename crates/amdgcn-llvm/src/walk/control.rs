//! Blocks, terminators and phis.

use amdgcn_ir::{BinaryOp, Block, Function, Inst, IntPredicate, Location, Type, Value};
use rustc_hash::FxHashMap;

use super::arithmetic::Extend;
use super::bits::Scalars;
use super::{Result, Walker, opcode_name, unsupported};
use crate::ffi::{BasicBlock, Opcode, Val};

/// A function's blocks, and what has become of them.
pub(super) struct Graph<'m> {
    nodes: Vec<Node<'m>>,
    numbers: FxHashMap<BasicBlock<'m>, usize>,
    /// For each block of the shader IR, the node that it came from. A `switch` makes several of one.
    origins: Vec<usize>,
    phis: Vec<PendingPhi<'m>>,
    pub instruction_count: usize,
}

struct Node<'m> {
    source: BasicBlock<'m>,
    /// The location of its first instruction.
    first: u32,
    block: Option<Block>,
}

/// A phi whose inputs are filled in once every block has been walked.
struct PendingPhi<'m> {
    source: Val<'m>,
    location: Location,
    /// The first of its consecutive scalar phis.
    first: Inst,
}

impl<'m> Graph<'m> {
    pub fn new(function: Val<'m>) -> Self {
        let mut instruction_count = 0;
        let node = |source: BasicBlock<'m>| {
            let first = instruction_count as u32;
            instruction_count += source.instructions().count();
            Node { source, first, block: None }
        };
        let nodes: Vec<_> = function.blocks().map(node).collect();
        let numbers = nodes.iter().map(|node| node.source).zip(0..).collect();
        Self { nodes, numbers, origins: Vec::new(), phis: Vec::new(), instruction_count }
    }

    /// The blocks that were not walked, each with its first location.
    pub fn unwalked(&self) -> impl Iterator<Item = (BasicBlock<'m>, u32)> {
        self.nodes.iter().filter(|node| node.block.is_none()).map(|node| (node.source, node.first))
    }

    /// In this order, every value but a phi's input is defined before it is used.
    fn reverse_postorder(&self) -> Vec<usize> {
        let entry = |node: usize| {
            let terminator = self.nodes[node].source.terminator();
            (node, terminator, terminator.map_or(0, Val::successor_count))
        };
        let (mut seen, mut order, mut stack) = (vec![false; self.nodes.len()], Vec::new(), vec![entry(0)]);
        while let Some((node, terminator, left)) = stack.pop() {
            let Some(terminator) = terminator.filter(|_| left > 0) else {
                order.push(node);
                continue;
            };
            stack.push((node, Some(terminator), left - 1));
            let next = self.numbers[&terminator.successor(left - 1)];
            if !std::mem::replace(&mut seen[next], true) {
                stack.push(entry(next));
            }
        }
        order.reverse();
        order
    }

    /// The successor of a reachable block is reachable, so it has a block.
    fn target(&self, terminator: Val<'m>, index: u32) -> Block {
        self.nodes[self.numbers[&terminator.successor(index)]].block.unwrap_or(Function::ENTRY)
    }
}

impl<'m> Walker<'_, 'm> {
    pub(super) fn walk_blocks(&mut self, graph: &mut Graph<'m>) {
        let order = graph.reverse_postorder();
        for &node in &order {
            graph.nodes[node].block =
                Some(if node == 0 { Function::ENTRY } else { self.build.function.add_block() });
        }
        graph.origins.clone_from(&order);
        for (number, &node) in order.iter().enumerate() {
            self.build.block = Block::new(number);
            let Node { source, first, .. } = graph.nodes[node];
            let end = graph.nodes.get(node + 1).map_or(graph.instruction_count, |next| next.first as usize);
            self.build.function.reserve_in(self.build.block, end - first as usize - 1);
            for (inst, position) in source.instructions().zip(first..) {
                self.build.location = Location(position);
                let result = self.step(graph, inst);
                self.report(result, Some(Location(position)));
            }
        }
        if self.errors.is_empty() && self.unsupported.is_empty() {
            self.fill_phis(graph);
        }
        if self.build.function.block_count() > order.len() {
            self.build.function.sort_blocks();
        }
    }

    #[inline]
    fn step(&mut self, graph: &mut Graph<'m>, inst: Val<'m>) -> Result {
        match inst.opcode() {
            Opcode::LLVMPHI => self.phi(graph, inst)?,
            Opcode::LLVMBr if inst.successor_count() == 1 => self.build.jump(graph.target(inst, 0)),
            Opcode::LLVMBr => {
                let condition = self.scalar(inst.operand(0), Type::I1)?;
                self.build.branch(condition, graph.target(inst, 0), graph.target(inst, 1));
            }
            Opcode::LLVMSwitch => self.switch(graph, inst)?,
            Opcode::LLVMRet => self.ret(inst)?,
            Opcode::LLVMUnreachable => {}
            opcode @ (Opcode::LLVMInvoke | Opcode::LLVMCallBr) => {
                return unsupported(format_args!("a call through `{}`", opcode_name(opcode)));
            }
            opcode => self.instruction(inst, opcode)?,
        }
        Ok(())
    }

    /// A chain of branches, one for each target other than the default.
    fn switch(&mut self, graph: &mut Graph<'m>, inst: Val<'m>) -> Result {
        let (selector, default) = (self.number(inst.operand(0), Extend::Zero)?, graph.target(inst, 0));
        let case = |index| (graph.target(inst, index), inst.case_value(index).constant_bits().unwrap_or(0));
        let mut cases: Vec<_> =
            (1..inst.successor_count()).map(case).filter(|case| case.0 != default).collect();
        cases.sort_unstable();
        if cases.is_empty() {
            self.build.jump(default);
        }
        let mut groups = cases.chunk_by(|a, b| a.0 == b.0).peekable();
        while let Some(group) = groups.next() {
            let mut taken = None;
            for run in group.chunk_by(|a, b| a.1 + 1 == b.1) {
                let in_run = self.is_in_range(selector, run[0].1, run.len() as u64);
                taken = Some(taken.map_or(in_run, |taken| self.build.binary(BinaryOp::Or, taken, in_run)));
            }
            let next = groups.peek().map_or(default, |_| {
                graph.origins.push(graph.origins[self.build.block.index()]);
                self.build.function.add_block()
            });
            self.build.branch(taken.unwrap_or(selector), group[0].0, next);
            self.build.block = next;
        }
        Ok(())
    }

    fn is_in_range(&mut self, value: Value, first: u64, count: u64) -> Value {
        let (predicate, value, bound) = match (first, count) {
            (_, 1) => (IntPredicate::Eq, value, first),
            (0, _) => (IntPredicate::Ule, value, count - 1),
            _ => (IntPredicate::Ule, self.build.binary_const(BinaryOp::Sub, value, first), count - 1),
        };
        let bound = self.build.constant(self.build.function.ty(value), bound);
        self.build.icmp(predicate, value, bound)
    }

    fn phi(&mut self, graph: &mut Graph<'m>, inst: Val<'m>) -> Result {
        let first = Inst::new(self.build.function.inst_count());
        let types = self.carrier_types(inst.ty())?;
        let (function, block) = (&mut *self.build.function, self.build.block);
        let add = |&ty| {
            let phi = function.add_phi(block, ty);
            function.result(phi)
        };
        let parts: Scalars = types.iter().map(add).collect();
        let bits = self.join(parts);
        self.values.insert(inst, bits);
        graph.phis.push(PendingPhi { source: inst, location: self.build.location, first });
        Ok(())
    }

    fn fill_phis(&mut self, graph: &Graph<'m>) {
        // For each node, the block that its edge to the current phi's block leaves, and that edge's position.
        let mut edges = vec![None; graph.nodes.len()];
        let mut current = None;
        for phi in &graph.phis {
            if current.replace(phi.source.parent()) != Some(phi.source.parent()) {
                let block = graph.nodes[graph.numbers[&phi.source.parent()]].block.unwrap_or(Function::ENTRY);
                for (position, &pred) in self.build.function.preds(block).iter().enumerate() {
                    edges[graph.origins[pred.index()]] = Some((pred, position));
                }
            }
            self.build.location = phi.location;
            let result = self.fill_phi(phi, |source| edges[graph.numbers[&source]]);
            self.report(result, Some(phi.location));
        }
    }

    fn fill_phi(
        &mut self,
        phi: &PendingPhi<'m>,
        edge: impl Fn(BasicBlock<'m>) -> Option<(Block, usize)>,
    ) -> Result {
        let types = self.carrier_types(phi.source.ty())?;
        for index in 0..phi.source.operand_count() {
            let Some((pred, position)) = edge(phi.source.incoming_block(index)) else { continue };
            self.build.block = pred;
            let bits = self.bits(phi.source.operand(index))?;
            for (input, scalar) in self.split(bits, &types).into_iter().zip(phi.first.index()..) {
                self.build.function.operands_mut(Inst::new(scalar))[position] = input;
            }
        }
        Ok(())
    }
}
