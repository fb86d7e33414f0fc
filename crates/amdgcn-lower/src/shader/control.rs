//! Blocks, branches and variables, and the structured forms that are made of them.

use amdgcn_ir::{self as ir, Op, Terminator, WaveOp};

use super::arithmetic::comparison;
use super::builder::Builder;
use super::operand::Operand;
use super::ops::BinaryOp;
use super::stage::Stage;
use super::types::{Block, Type, Value, Variable};

impl Builder {
    /// A new, empty block.
    pub fn block(&mut self) -> Block {
        Block { owner: self.id, id: self.function.add_block() }
    }

    /// Makes the following steps go to the end of `block`.
    pub fn switch_to(&mut self, block: Block) {
        self.begin("switch_to");
        self.block = self.own_block(block);
    }

    /// Ends the current block: all lanes go on in `target`.
    pub fn jump(&mut self, target: Block) {
        self.begin("jump");
        let target = self.own_block(target);
        self.terminate(Terminator::Jump(target));
    }

    /// Ends the current block: each lane goes its own way.
    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        self.begin("branch");
        let targets = [if_true, if_false].map(|target| self.own_block(target));
        self.fork(condition, targets);
    }

    /// Discards the pixels of the lanes that get here. They go on as helper lanes, which write nothing.
    pub fn discard(&mut self) {
        self.begin("discard");
        let survives = self.function.constant(ir::Type::I1, 0);
        self.demote_unless(survives);
    }

    /// As [`Self::discard`], in the lanes where the condition holds.
    pub fn discard_if(&mut self, condition: Value) {
        self.begin("discard_if");
        let condition = self.expect(condition, Type::Bool, "the condition");
        let survives = self.raw().binary_const(ir::BinaryOp::Xor, condition, 1);
        self.demote_unless(survives);
    }

    /// A new variable. Until it is set, it holds zero.
    pub fn variable(&mut self, ty: Type) -> Variable {
        let (id, zero) = (self.variables.declare(ty.ir()), self.function.constant(ty.ir(), 0));
        self.variables.write(ir::Function::ENTRY, id, zero);
        Variable { owner: self.id, id, ty }
    }

    /// What a variable holds now.
    pub fn get(&mut self, variable: Variable) -> Value {
        self.begin("get");
        self.load_variable(variable)
    }

    /// Gives a variable a new value.
    pub fn set(&mut self, variable: Variable, value: Value) {
        self.begin("set");
        self.store_variable(variable, value, "the new value");
    }

    /// Takes the steps of `then` in the lanes where the condition holds.
    pub fn if_then(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        self.begin("if_then");
        let [body, end] = [(); 2].map(|()| self.function.add_block());
        self.fork(condition, [body, end]);
        self.block = body;
        then(self);
        self.begin("if_then");
        self.go_on_in(end);
    }

    /// Takes the steps of one of two arms in each lane, and gives the values of that arm.
    pub fn if_else<const N: usize>(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> [Value; N],
        otherwise: impl FnOnce(&mut Self) -> [Value; N],
    ) -> [Value; N] {
        self.begin("if_else");
        let [first, second, end] = [(); 3].map(|()| self.function.add_block());
        self.fork(condition, [first, second]);
        self.block = first;
        let values = then(self);
        let variables = values.map(|value| self.variable(value.ty));
        self.end_arm(variables, values, end);
        self.block = second;
        let values = otherwise(self);
        self.end_arm(variables, values, end);
        variables.map(|variable| self.load_variable(variable))
    }

    /// Takes the steps of `body` for the integers `start`, `start + step` and so on, while they are below `end`.
    pub fn for_range(
        &mut self,
        start: Value,
        end: impl Into<Operand>,
        step: impl Into<Operand>,
        body: impl FnOnce(&mut Self, Value),
    ) {
        self.begin("for_range");
        let ty = start.ty;
        let Some(is_below) = comparison(BinaryOp::Lt, ty).filter(|_| ty.is_integer()) else {
            self.mistyped("the start", ty, "an integer", ty);
            return body(self, start);
        };
        let (end, step) =
            (self.operand(end.into(), ty, "the end"), self.operand(step.into(), ty, "the step"));
        if self.function.as_const(step).is_some_and(|bits| ty.ir().sign_extend(bits) <= 0) {
            self.refuse("the step must be positive", "count up, and subtract the counter from the end");
        }
        let (counter, first) = (self.variable(ty), self.own(start));
        let [header, inside, after] = [(); 3].map(|()| self.function.add_block());
        self.variables.write(self.block, counter.id, first);
        self.go_on_in(header);
        let now = self.load_variable(counter);
        let goes_on = self.emit(is_below, &[now.id, end], Type::Bool);
        self.fork(goes_on, [inside, after]);

        self.block = inside;
        let index = self.load_variable(counter);
        if ty == Type::U32 {
            self.bounds.note_counter(&self.function, index.id, [first, end, step]);
        }
        body(self, index);
        self.begin("for_range");
        let now = self.own(index);
        let next = self.raw().binary(ir::BinaryOp::Add, now, step);
        self.variables.write(self.block, counter.id, next);
        self.terminate(Terminator::Jump(header));
        self.block = after;
    }

    pub(super) fn terminate(&mut self, terminator: Terminator) {
        if self.check_block_is_open() {
            self.function.set_terminator(self.block, terminator);
        }
    }

    /// Jumps to a block, and switches to it.
    pub(super) fn go_on_in(&mut self, block: ir::Block) {
        self.terminate(Terminator::Jump(block));
        self.block = block;
    }

    fn demote_unless(&mut self, survives: ir::Value) {
        if self.stage != Stage::Pixel {
            return self.refuse("only a pixel shader can discard", "branch around the rest of the shader");
        }
        self.inst(Op::Wave(WaveOp::Demote), &[survives], &[]);
    }

    fn fork(&mut self, condition: Value, targets: [ir::Block; 2]) {
        let condition = self.expect(condition, Type::Bool, "the condition");
        self.terminate(Terminator::Branch { condition, targets });
    }

    fn end_arm<const N: usize>(&mut self, variables: [Variable; N], values: [Value; N], end: ir::Block) {
        self.begin("if_else");
        for (variable, value) in variables.into_iter().zip(values) {
            self.store_variable(variable, value, "the second arm's value");
        }
        self.go_on_in(end);
    }

    fn load_variable(&mut self, variable: Variable) -> Value {
        if !self.owns(variable.owner, "variable") {
            return self.stand_in(variable.ty);
        }
        let id = self.variables.read(&mut self.function, self.block, variable.id);
        self.wrap(id, variable.ty)
    }

    fn store_variable(&mut self, variable: Variable, value: Value, role: &str) {
        let value = self.expect(value, variable.ty, role);
        if self.owns(variable.owner, "variable") && self.check_block_is_open() {
            self.variables.write(self.block, variable.id, value);
        }
    }

    fn own_block(&mut self, block: Block) -> ir::Block {
        if self.owns(block.owner, "block") { block.id } else { self.function.add_block() }
    }
}
