//! Random functions of one register file: branches, loops with breaks, phis, tuples, ties and constants.

use amdgcn_isa::Opcode;
use smallvec::smallvec;

use crate::mir::{Block, BlockId, Function, Inst, Op, Operand, Phi, RegFile, Test, Value};

/// No instruction needs more registers than this, with the gaps that alignment leaves.
pub const WIDEST: u16 = 20;

/// The value of each variable on an edge, with the block that the edge leaves.
type Edge = (BlockId, Vec<Value>);

struct Generator<'a> {
    choices: std::slice::Iter<'a, u8>,
    file: RegFile,
    function: Function,
    variables: Vec<Value>,
    /// For each loop around the current block, the edges that leave it.
    breaks: Vec<Vec<Edge>>,
}

/// Each of `choices` decides one thing, so that shorter lists give smaller functions.
pub fn generate(file: RegFile, variables: usize, choices: &[u8]) -> Function {
    let (choices, function) = (choices.iter(), Function::default());
    let mut generator = Generator { choices, file, function, variables: Vec::new(), breaks: Vec::new() };
    generator.join(Vec::new());
    let arguments = generator.function.values.fresh_operand(file, 2);
    let mut defs = [Operand::OFF; 2];
    defs[file as usize] = arguments;
    generator.push(Inst::new(Op::Entry, &defs, &[]));
    let arguments = generator.function.values.of(&arguments).to_vec();
    generator.variables = arguments.into_iter().cycle().take(variables).collect();
    (0..variables).for_each(|variable| generator.arithmetic(variable));
    while generator.choices.len() > 0 {
        generator.statement(0);
    }
    for variable in generator.variables.clone() {
        generator.push(Inst::machine(Opcode::VNop, &[], &[variable.into()]));
    }
    let mut results = [Operand::OFF; 2];
    results[file as usize] = generator.tuple(3);
    generator.push(Inst::new(Op::Return, &[], &results));
    generator.function
}

impl Generator<'_> {
    fn below(&mut self, end: usize) -> usize {
        usize::from(self.choices.next().copied().unwrap_or(0)) % end
    }

    fn current(&self) -> BlockId {
        self.function.blocks.len() as BlockId - 1
    }

    fn push(&mut self, inst: Inst) {
        let current = self.current();
        self.function.blocks[current as usize].insts.push(inst);
    }

    fn variable(&mut self) -> usize {
        self.below(self.variables.len())
    }

    fn source(&mut self) -> Value {
        let variable = self.variable();
        self.variables[variable]
    }

    fn tuple(&mut self, width: usize) -> Operand {
        let member = |_| match self.below(8) {
            6 => Value::undef(self.file),
            7 if width > 1 => self.function.values.constant(self.file, 7),
            _ => self.source(),
        };
        let members: Vec<Value> = (0..width).map(member).collect();
        self.function.values.operand(&members)
    }

    fn results(&mut self, width: usize) -> Operand {
        let results = self.function.values.fresh_operand(self.file, width);
        for value in self.function.values.of(&results).to_vec() {
            let variable = self.variable();
            self.variables[variable] = value;
        }
        results
    }

    fn arithmetic(&mut self, variable: usize) {
        let srcs = [self.variables[variable].into(), self.source().into()];
        self.variables[variable] = self.function.values.fresh(self.file);
        self.push(Inst::machine(Opcode::VXorB32, &[self.variables[variable].into()], &srcs));
    }

    fn statement(&mut self, depth: usize) {
        let variable = self.variable();
        match self.below(if depth < 4 { 16 } else { 11 }) {
            0..=4 => self.arithmetic(variable),
            5 => {
                let (bits, def) = (Operand::constant(self.below(3) as u32), self.results(1));
                let op = if self.file == RegFile::Sgpr { Opcode::SMovB32 } else { Opcode::VMovB32 };
                self.push(Inst::machine(op, &[def], &[bits]));
            }
            6 => self.variables[variable] = self.source(),
            7 => self.variables[variable] = Value::undef(self.file),
            8..=10 => self.constrained(),
            11..=13 => self.branch(depth + 1),
            14 => self.repeat(depth + 1),
            _ if self.breaks.is_empty() => self.repeat(depth + 1),
            _ => {
                let edge = self.fork();
                self.breaks.last_mut().into_iter().for_each(|breaks| breaks.push(edge.clone()));
                self.join(vec![edge]);
            }
        }
    }

    fn statements(&mut self, depth: usize) {
        (0..self.below(6)).for_each(|_| self.statement(depth));
    }

    fn constrained(&mut self) {
        let widths = [1 + self.below(4), 1 + self.below(4)];
        let (srcs, is_tied) = (widths.map(|width| self.tuple(width)), self.below(3) == 0);
        let width = if is_tied { widths[0] } else { 1 + self.below(4) };
        let mut inst = Inst::machine(Opcode::Image, &[self.results(width)], &srcs);
        (inst.tied[0], inst.early_clobber) = (is_tied.then_some(0), self.below(3) == 0);
        self.push(inst);
    }

    fn end(&mut self, op: Op) -> Edge {
        self.push(Inst::new(op, &[], &[]));
        (self.current(), self.variables.clone())
    }

    fn fork(&mut self) -> Edge {
        self.end(Op::Branch(Test::Flag(Opcode::SCbranchScc1)))
    }

    /// Starts the block that `edges` lead to, with a phi for each variable on which they differ.
    fn join(&mut self, mut edges: Vec<Edge>) {
        edges.sort_unstable();
        let (id, mut block) = (self.function.blocks.len() as BlockId, Block::default());
        edges.iter().for_each(|&(from, _)| self.function.blocks[from as usize].succs.push(id));
        for (index, variable) in self.variables.iter_mut().enumerate() {
            *variable = edges[0].1[index];
            if edges.iter().any(|(_, values)| values[index] != *variable) {
                *variable = self.function.values.fresh(self.file);
                let incoming = edges.iter().map(|(from, values)| (*from, values[index].into())).collect();
                block.phis.push(Phi { def: (*variable).into(), is_lane_mask: false, incoming });
            }
        }
        self.function.blocks.push(block);
    }

    fn branch(&mut self, depth: usize) {
        let fork = self.fork();
        let arm = |generator: &mut Self| {
            generator.join(vec![fork.clone()]);
            generator.statements(depth);
            generator.end(Op::Jump)
        };
        let first = arm(self);
        let second = if self.below(2) == 0 { arm(self) } else { fork.clone() };
        self.join(vec![first, second]);
    }

    fn repeat(&mut self, depth: usize) {
        let entry = self.end(Op::Jump);
        self.join(vec![entry.clone()]);
        let (header, stride) = (self.current(), 1 + self.below(4));
        for index in (0..self.variables.len()).step_by(stride) {
            let first = match self.below(4) {
                3 if self.file == RegFile::Sgpr => Operand::constant(9),
                _ => self.variables[index].into(),
            };
            self.variables[index] = self.function.values.fresh(self.file);
            let incoming = smallvec![(entry.0, first)];
            let phi = Phi { def: self.variables[index].into(), is_lane_mask: false, incoming };
            self.function.blocks[header as usize].phis.push(phi);
        }
        self.breaks.push(Vec::new());
        self.statements(depth);
        let latch = self.fork();
        self.function.blocks[latch.0 as usize].succs.push(header);
        for (phi, value) in
            self.function.blocks[header as usize].phis.iter_mut().zip(latch.1.iter().step_by(stride))
        {
            phi.incoming.push((latch.0, (*value).into()));
        }
        let mut exits = self.breaks.pop().unwrap_or_default();
        exits.push(latch);
        self.join(exits);
    }
}
