//! Blocks, terminators and phis.

use amdgcn_ir::{BinaryOp, Block, EntityMap, Function, Inst, IntPredicate, Location, Type, Value};

use super::arithmetic::Extend;
use super::bits::Scalars;
use super::refusal::{Result, opcode_name, unsupported};
use super::walker::Walker;
use crate::body::{Body, Node};
use crate::ffi::Opcode;

/// What has become of a function's blocks.
pub(super) struct Graph<'m> {
    /// For each block of the source that was walked, its first block in the shader IR.
    blocks: EntityMap<Block, Option<Block>>,
    /// For each block of the shader IR, the source's that it came from. A `switch` makes several of one.
    origins: Vec<Block>,
    phis: Vec<PendingPhi<'m>>,
}

/// A phi whose inputs are filled in once every block has been walked.
struct PendingPhi<'m> {
    source: Node<'m>,
    location: Location,
    block: Block,
    /// The first of its consecutive scalar phis.
    first: Inst,
}

impl<'m> Graph<'m> {
    pub fn new(source: &Body<'m>) -> Self {
        Self { blocks: EntityMap::filled(source.blocks().len(), None), origins: Vec::new(), phis: Vec::new() }
    }

    pub fn is_walked(&self, source: Block) -> bool {
        self.blocks[source].is_some()
    }

    /// The successor of a reachable block is reachable, so it has a block.
    fn target(&self, terminator: Node<'m>, index: u32) -> Block {
        self.blocks[terminator.labels()[index as usize]].unwrap_or(Function::ENTRY)
    }
}

impl<'m> Walker<'_, 'm> {
    pub(super) fn walk_blocks(&mut self, graph: &mut Graph<'m>) {
        let order = self.source.reverse_postorder();
        for &source in &order {
            let is_entry = source == Function::ENTRY;
            graph.blocks[source] = Some(if is_entry { source } else { self.build.function.add_block() });
        }
        graph.origins.clone_from(&order);
        for (number, &source) in order.iter().enumerate() {
            self.build.block = Block::new(number);
            let instructions = self.source.instructions(source);
            self.build.function.reserve_in(self.build.block, instructions.len() - 1);
            for (inst, location) in instructions {
                self.build.location = location;
                let result = self.step(graph, inst);
                self.report(result, Some(location));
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
    fn step(&mut self, graph: &mut Graph<'m>, inst: Node<'m>) -> Result {
        match inst.llvm.opcode() {
            Opcode::LLVMPHI => self.phi(graph, inst)?,
            Opcode::LLVMBr if inst.labels().len() == 1 => self.build.jump(graph.target(inst, 0)),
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
    fn switch(&mut self, graph: &mut Graph<'m>, inst: Node<'m>) -> Result {
        let is_wide = self.type_info(inst.operand(0).ty())?.bits() > 64;
        let selector =
            if is_wide { self.matching_case(inst)? } else { self.number(inst.operand(0), Extend::Zero)? };
        let default = graph.target(inst, 0);
        let case = |index| {
            (graph.target(inst, index), inst.llvm.case_value(index).constant_bits().unwrap_or(index.into()))
        };
        let mut cases: Vec<_> =
            (1..inst.labels().len() as u32).map(case).filter(|case| case.0 != default).collect();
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

    /// The number of the case that a switch takes, which stands for a selector that fits no scalar.
    fn matching_case(&mut self, inst: Node<'m>) -> Result<Value> {
        (1..inst.labels().len() as u32).try_fold(self.build.i32(0), |other, index| {
            let matches = self.are_equal(inst.operand(0), Node::constant(inst.llvm.case_value(index)))?;
            let index = self.build.i32(index);
            Ok(self.build.select(matches, index, other))
        })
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

    fn phi(&mut self, graph: &mut Graph<'m>, inst: Node<'m>) -> Result {
        let first = Inst::new(self.build.function.inst_count());
        let types = self.carrier_types(inst.ty())?;
        let (function, block) = (&mut *self.build.function, self.build.block);
        let add = |&ty| {
            let phi = function.add_phi(block, ty);
            function.result(phi)
        };
        let parts: Scalars = types.iter().map(add).collect();
        let bits = self.join(parts);
        self.remember(inst, bits);
        graph.phis.push(PendingPhi { source: inst, location: self.build.location, block, first });
        Ok(())
    }

    fn fill_phis(&mut self, graph: &Graph<'m>) {
        // For each block of the source, the block that its edge to the current phi's block leaves, and that
        // edge's position.
        let mut edges = EntityMap::filled(graph.blocks.len(), None);
        for phis in graph.phis.chunk_by(|a, b| a.block == b.block) {
            for (position, &pred) in self.build.function.preds(phis[0].block).iter().enumerate() {
                edges[graph.origins[pred.index()]] = Some((pred, position));
            }
            for phi in phis {
                self.build.location = phi.location;
                let result = self.fill_phi(phi, &edges);
                self.report(result, Some(phi.location));
            }
        }
    }

    fn fill_phi(&mut self, phi: &PendingPhi<'m>, edges: &EntityMap<Block, Option<(Block, usize)>>) -> Result {
        let types = self.carrier_types(phi.source.ty())?;
        for (&from, index) in phi.source.labels().iter().zip(0..) {
            let Some((pred, position)) = edges[from] else { continue };
            self.build.block = pred;
            let bits = self.bits(phi.source.operand(index))?;
            for (input, scalar) in self.split(bits, &types).into_iter().zip(phi.first.index()..) {
                self.build.function.operands_mut(Inst::new(scalar))[position] = input;
            }
        }
        Ok(())
    }
}
