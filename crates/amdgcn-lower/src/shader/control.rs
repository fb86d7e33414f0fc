//! Blocks, branches and variables.
//!
//! Reading a variable that its block has not set makes a phi. Once all edges are known, each phi gets its
//! inputs, which may need phis in earlier blocks, and those that merge only one value are removed.

use std::collections::HashMap;

use amdgcn_ir::{self as ir, Op, Replacements, Terminator, WaveOp};

use super::{Block, Builder, Stage, Type, Value, Variable};

impl Builder {
    /// A new, empty block.
    pub fn block(&mut self) -> Block {
        Block { owner: self.id, id: self.function.add_block() }
    }

    /// Makes the following steps go to the end of `block`.
    pub fn switch_to(&mut self, block: Block) {
        self.block = self.own_block(block);
    }

    /// Ends the current block: all lanes go on in `target`.
    pub fn jump(&mut self, target: Block) {
        let target = self.own_block(target);
        self.terminate(Terminator::Jump(target));
    }

    /// Ends the current block: each lane goes its own way.
    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        let condition = self.expect(condition, Type::Bool, "a condition");
        let targets = [if_true, if_false].map(|target| self.own_block(target));
        self.terminate(Terminator::Branch { condition, targets });
    }

    /// Discards the pixels of the lanes that get here. They go on as helper lanes, which write nothing.
    pub fn discard(&mut self) {
        if self.stage != Stage::Pixel {
            return self.refuse("only a pixel shader can discard", "branch around the rest of the shader");
        }
        let survives = self.constant(Type::Bool, 0);
        self.inst(Op::Wave(WaveOp::Demote), &[survives.id], &[]);
    }

    /// A new variable. Until it is set, it holds any value.
    pub fn variable(&mut self, ty: Type) -> Variable {
        self.variables.count += 1;
        Variable { owner: self.id, id: self.variables.count, ty }
    }

    /// What a variable holds now.
    pub fn get(&mut self, variable: Variable) -> Value {
        self.owns(variable.owner, "variable");
        let id = self.variables.current(&mut self.function, self.block, variable);
        self.wrap(id, variable.ty)
    }

    /// Gives a variable a new value.
    pub fn set(&mut self, variable: Variable, value: Value) {
        self.owns(variable.owner, "variable");
        self.check_block_is_open();
        let value = self.expect(value, variable.ty, "the variable's new value");
        self.variables.latest.insert((self.block, variable), value);
    }

    fn own_block(&mut self, block: Block) -> ir::Block {
        if self.owns(block.owner, "block") { block.id } else { self.function.add_block() }
    }

    pub(super) fn terminate(&mut self, terminator: Terminator) {
        if self.check_block_is_open() {
            self.function.set_terminator(self.block, terminator);
        }
    }

    pub(super) fn check_block_is_open(&mut self) -> bool {
        let is_open = *self.function.terminator(self.block) == Terminator::Unreachable;
        if !is_open {
            self.refuse("the current block has ended", "switch to another block after a jump or a branch");
        }
        is_open
    }

    pub(super) fn check_blocks_end(&mut self) {
        let is_open = |block: &ir::Block| *self.function.terminator(*block) == Terminator::Unreachable;
        if self.function.reverse_postorder().iter().any(is_open) {
            self.refuse("a block that can be reached does not end", "end it with a jump or a branch");
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Variables {
    count: u32,
    /// What a variable holds at the end of a block, as far as that is built.
    latest: HashMap<(ir::Block, Variable), ir::Value>,
    /// Every phi, in the order in which they were made.
    phis: Vec<(ir::Inst, Variable)>,
}

impl Variables {
    fn current(&mut self, function: &mut ir::Function, block: ir::Block, variable: Variable) -> ir::Value {
        *self.latest.entry((block, variable)).or_insert_with(|| {
            if block == ir::Function::ENTRY {
                return function.undef(variable.ty.ir());
            }
            let phi = function.add_phi(block, variable.ty.ir());
            self.phis.push((phi, variable));
            function.result(phi)
        })
    }

    /// Completes the phis, and applies the `replacements` together with those of needless phis.
    pub(super) fn resolve(&mut self, function: &mut ir::Function, replacements: &mut Replacements) {
        let mut next = 0;
        while let Some(&(phi, variable)) = self.phis.get(next) {
            for index in 0..function.operands(phi).len() {
                let pred = function.preds(function.block_of(phi))[index];
                function.operands_mut(phi)[index] = self.current(function, pred, variable);
            }
            next += 1;
        }
        // Blocks that nothing reaches must not count as a second input.
        function.sort_blocks();
        while remove_needless_phis(function, replacements) {}
        replacements.apply(function);
    }
}

/// Returns whether any was found. A run removes those of one level of loops.
fn remove_needless_phis(function: &mut ir::Function, replacements: &mut Replacements) -> bool {
    let mut is_changed = false;
    for block in function.blocks() {
        let mut needless = Vec::new();
        for &phi in function.phis(block) {
            let result = function.result(phi);
            let mut inputs = function
                .operands(phi)
                .iter()
                .map(|&input| replacements.resolve(input))
                .filter(|&input| input != result);
            if let Some(only) = inputs.next().filter(|&first| inputs.all(|other| other == first)) {
                replacements.insert(result, only);
                needless.push(phi);
            }
        }
        needless.sort_unstable();
        is_changed |= !needless.is_empty();
        function.retain(block, |inst| needless.binary_search(&inst).is_err());
    }
    is_changed
}
