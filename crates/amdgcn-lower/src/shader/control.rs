//! Blocks, branches and variables.

use amdgcn_ir::{self as ir, Op, Terminator, WaveOp};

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
        Variable { owner: self.id, id: self.variables.declare(ty.ir()), ty }
    }

    /// What a variable holds now.
    pub fn get(&mut self, variable: Variable) -> Value {
        let id = self.own_variable(variable);
        let id = self.variables.read(&mut self.function, self.block, id);
        self.wrap(id, variable.ty)
    }

    /// Gives a variable a new value.
    pub fn set(&mut self, variable: Variable, value: Value) {
        let id = self.own_variable(variable);
        self.check_block_is_open();
        let value = self.expect(value, variable.ty, "the variable's new value");
        self.variables.write(self.block, id, value);
    }

    fn own_variable(&mut self, variable: Variable) -> ir::Variable {
        if self.owns(variable.owner, "variable") {
            variable.id
        } else {
            self.variables.declare(variable.ty.ir())
        }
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
