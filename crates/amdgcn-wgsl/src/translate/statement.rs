//! Statements, with the atomics and barriers among them.

use amdgcn_lower::shader::{AtomicOp, Builder, Scope};
use naga::{AtomicFunction, Barrier, Expression, Function, Handle, Statement};

use super::data::Data;
use super::emitter::Num;
use super::place::Place;
use super::state::{Frame, Item, Translator};
use crate::error::{Error, Result};

impl<'a> Translator<'a> {
    pub fn statement(
        &mut self,
        frame: &mut Frame<'a>,
        statement: &Statement,
        next: Option<&Statement>,
    ) -> Result<()> {
        match *statement {
            Statement::Emit(ref range) => {
                for handle in range.clone() {
                    self.locate(frame.expressions.get_span(handle))?;
                    frame.items[handle.index()] = Some(match frame.expressions[handle] {
                        Expression::Load { pointer } if is_only_stored(frame, handle, next) => {
                            Item::Data(self.place(frame, pointer)?.lend())
                        }
                        _ => self.evaluate(frame, handle)?,
                    });
                }
            }
            Statement::Block(ref block) => self.block(frame, block)?,
            Statement::If { condition, ref accept, ref reject } => {
                let condition = self.scalar(frame, condition)?;
                self.if_else(frame, condition, [accept, reject])?;
            }
            Statement::Switch { selector, ref cases } => {
                let selector = self.scalar(frame, selector)?;
                self.switch(frame, selector, cases)?;
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.repeat(frame, [body, continuing], break_if)?
            }
            Statement::Call { function, ref arguments, result } => {
                if let (Some(data), Some(result)) = (self.call_function(frame, function, arguments)?, result)
                {
                    frame.define(result, data);
                }
            }
            Statement::Break => self.leave(frame.exits.on_break),
            Statement::Continue => self.leave(frame.exits.on_continue),
            Statement::Return { value } => {
                if let (Some(value), Some(result)) = (value, &frame.result) {
                    result.store(&self.data(frame, value)?);
                }
                self.leave(frame.exits.on_return);
            }
            _ => self.action(frame, statement)?,
        }
        Ok(())
    }

    /// A statement that holds no other, and leads to the next.
    fn action(&mut self, frame: &mut Frame<'a>, statement: &Statement) -> Result<()> {
        let e = self.e;
        match *statement {
            Statement::Kill => e.with(Builder::discard),
            Statement::ControlBarrier(Barrier::SUB_GROUP) => e.with(|b| b.fence(Scope::Subgroup)),
            Statement::ControlBarrier(_) => e.with(Builder::barrier),
            Statement::Store { pointer, value } => {
                self.place(frame, pointer)?.store(&self.data(frame, value)?)
            }
            Statement::WorkGroupUniformLoad { pointer, result } => {
                e.with(Builder::barrier);
                frame.define(result, self.place(frame, pointer)?.load());
                e.with(Builder::barrier);
            }
            Statement::Atomic { pointer, fun, value, result } => {
                let (place, value) = (self.place(frame, pointer)?, self.scalar(frame, value)?);
                let old = self.atomic(frame, &place, fun, value)?;
                result.into_iter().for_each(|result| frame.define(result, old.clone()));
            }
            Statement::ImageStore { image, coordinate, array_index, value } => {
                self.write_texel(frame, image, (coordinate, array_index), None, value)?;
            }
            Statement::ImageAtomic { image, coordinate, array_index, fun, value } => {
                self.write_texel(frame, image, (coordinate, array_index), Some(fun), value)?;
            }
            Statement::SubgroupBallot { result, predicate } => {
                frame.define(result, self.ballot(frame, predicate)?)
            }
            Statement::SubgroupGather { mode, argument, result } => {
                frame.define(result, self.gather_lanes(frame, mode, argument)?);
            }
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                let x = self.data(frame, argument)?;
                frame.define(result, self.combine_lanes(op, collective_op, &x));
            }
            Statement::DebugPrintf { .. } => return Err(Error::unsupported("debugPrintf")),
            _ => return Err(Error::unsupported("this statement")),
        }
        Ok(())
    }

    fn call_function(
        &mut self,
        frame: &Frame<'a>,
        function: Handle<Function>,
        arguments: &[Handle<Expression>],
    ) -> Result<Option<Data<'a>>> {
        let functions = &self.job.module.functions;
        // The one function that `prepare` adds.
        if functions.get_span(function).to_range().is_some_and(|span| span.start >= self.job.source_bytes) {
            return Ok(Some(self.e.num(Builder::elect).into()));
        }
        let arguments = arguments.iter().map(|&it| self.evaluate(frame, it)).collect::<Result<_>>()?;
        self.call(&functions[function], arguments)
    }

    fn atomic(
        &mut self,
        frame: &Frame<'a>,
        at: &Place<'a>,
        fun: AtomicFunction,
        value: Num<'a>,
    ) -> Result<Data<'a>> {
        let address = if let Place::Memory(address) = at { address.resolve() } else { None };
        let (memory, offset) =
            address.ok_or_else(|| Error::new("an atomic must be in storage or workgroup memory"))?;
        let op = match fun {
            AtomicFunction::Add => AtomicOp::Add,
            AtomicFunction::Subtract => AtomicOp::Sub,
            AtomicFunction::And => AtomicOp::And,
            AtomicFunction::ExclusiveOr => AtomicOp::Xor,
            AtomicFunction::InclusiveOr => AtomicOp::Or,
            AtomicFunction::Min => AtomicOp::Min,
            AtomicFunction::Max => AtomicOp::Max,
            AtomicFunction::Exchange { compare: None } => AtomicOp::Swap,
            AtomicFunction::Exchange { compare: Some(expected) } => {
                let expected = self.scalar(frame, expected)?;
                let old = self.e.num(|b| b.compare_swap(memory, offset, expected.value, value.value));
                return Ok(Data::of([old, old.eq(expected)]));
            }
        };
        Ok(self.e.num(|b| b.atomic(op, memory, offset, value.value)).into())
    }
}

/// Whether the next statement stores the value, and no `let` keeps it for later.
fn is_only_stored(frame: &Frame<'_>, value: Handle<Expression>, next: Option<&Statement>) -> bool {
    let is_stored = matches!(next, Some(&(Statement::Store { value: it, .. } | Statement::Return { value: Some(it) })) if it == value);
    is_stored && frame.function.is_some_and(|function| !function.named_expressions.contains_key(&value))
}
