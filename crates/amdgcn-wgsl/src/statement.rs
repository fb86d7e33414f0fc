//! Calls and structured control flow, as blocks and branches.

use amdgcn_lower::shader::{BinaryOp, Block, Value};
use naga::{Expression, Function, Handle, Statement, SwitchCase, SwitchValue};

use crate::place::Place;
use crate::tree::Data;
use crate::{Frame, Item, Result, Translator, unsupported};

/// Where `return`, `break` and `continue` lead.
#[derive(Clone, Default)]
pub struct Exits {
    result: Option<Place>,
    on_return: Option<Block>,
    on_break: Option<Block>,
    on_continue: Option<Block>,
}

impl<'m> Translator<'m> {
    pub fn call(&mut self, function: &'m Function, arguments: Vec<Item>) -> Result<Option<Data>> {
        let mut frame = Frame::new(&function.expressions, arguments);
        for (_, local) in function.local_variables.iter() {
            let variables = self.variables(local.ty)?;
            if let Some(init) = local.init {
                let data = self.data(&frame, init)?;
                self.store(&Place::of(&variables), &data);
            }
            frame.locals.push(variables);
        }
        let result = function.result.as_ref().map(|result| self.variables(result.ty)).transpose()?;
        let (result, end) = (result.as_ref().map(Place::of), self.b.block());
        frame.exits = Exits { result: result.clone(), on_return: Some(end), ..Exits::default() };
        self.statements(&mut frame, &function.body)?;
        self.fall_into(end);
        Ok(result.map(|result| self.load(&result)))
    }

    fn statements(&mut self, frame: &mut Frame<'m>, block: &naga::Block) -> Result<()> {
        block.span_iter().try_for_each(|(statement, span)| {
            self.locate(*span);
            self.statement(frame, statement)
        })
    }

    fn statement(&mut self, frame: &mut Frame<'m>, statement: &Statement) -> Result<()> {
        match *statement {
            Statement::Emit(ref range) => {
                for handle in range.clone() {
                    self.locate(frame.expressions.get_span(handle));
                    frame.items[handle.index()] = Some(self.evaluate(frame, handle)?);
                }
            }
            Statement::Block(ref block) => self.statements(frame, block)?,
            Statement::If { condition, ref accept, ref reject } => {
                let (condition, [if_true, if_false, end]) =
                    (self.data(frame, condition)?.scalar(), self.blocks());
                self.b.branch(condition, if_true, if_false);
                for (start, body) in [(if_true, accept), (if_false, reject)] {
                    self.b.switch_to(start);
                    self.statements(frame, body)?;
                    self.b.jump(end);
                }
                self.b.switch_to(end);
            }
            Statement::Switch { selector, ref cases } => {
                let selector = self.data(frame, selector)?.scalar();
                self.switch(frame, selector, cases)?;
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.repeat(frame, [body, continuing], break_if)?
            }
            Statement::Break => self.leave(frame.exits.on_break),
            Statement::Continue => self.leave(frame.exits.on_continue),
            Statement::Return { value } => {
                if let (Some(value), Some(result)) = (value, &frame.exits.result) {
                    let data = self.data(frame, value)?;
                    self.store(result, &data);
                }
                self.leave(frame.exits.on_return);
            }
            Statement::Kill => self.b.discard(),
            Statement::Store { pointer, value } => {
                let (place, data) = (self.place(frame, pointer)?, self.data(frame, value)?);
                self.store(&place, &data);
            }
            Statement::ImageStore { image, coordinate, array_index, value } => {
                self.store_texel(frame, image, coordinate, array_index, value)?;
            }
            Statement::Call { function, ref arguments, result } => {
                let arguments = arguments
                    .iter()
                    .map(|&argument| self.evaluate(frame, argument))
                    .collect::<Result<_>>()?;
                let data = self.call(&self.module.functions[function], arguments)?;
                result
                    .into_iter()
                    .for_each(|result| frame.items[result.index()] = data.clone().map(Item::Data));
            }
            ref other => return unsupported(other),
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        frame: &mut Frame<'m>,
        [body, continuing]: [&naga::Block; 2],
        break_if: Option<Handle<Expression>>,
    ) -> Result<()> {
        let (outer, [start, next, end]) = (frame.exits.clone(), self.blocks());
        frame.exits = Exits { on_break: Some(end), on_continue: Some(next), ..outer.clone() };
        self.fall_into(start);
        self.statements(frame, body)?;
        self.fall_into(next);
        self.statements(frame, continuing)?;
        match break_if.map(|condition| self.data(frame, condition)).transpose()? {
            Some(condition) => self.b.branch(condition.scalar(), end, start),
            None => self.b.jump(start),
        }
        self.b.switch_to(end);
        frame.exits = outer;
        Ok(())
    }

    /// Each run of cases that fall through to one body is one test. The run with `default` comes last.
    fn switch(&mut self, frame: &mut Frame<'m>, selector: Value, cases: &[SwitchCase]) -> Result<()> {
        let end = self.b.block();
        let outer = frame.exits.on_break.replace(end);
        let mut runs: Vec<_> = cases.split_inclusive(|case| !case.fall_through).collect();
        runs.sort_by_key(|run| run.iter().any(|case| case.value == SwitchValue::Default));
        for run in runs {
            let [body, next] = self.blocks();
            let mut matches = self.b.constant(amdgcn_lower::shader::Type::Bool, 0);
            for case in run {
                let own = match case.value {
                    SwitchValue::I32(value) => self.equals(selector, value.cast_unsigned()),
                    SwitchValue::U32(value) => self.equals(selector, value),
                    SwitchValue::Default => self.b.constant(matches.ty(), 1),
                };
                matches = self.b.binary(BinaryOp::Or, matches, own);
            }
            self.b.branch(matches, body, next);
            self.b.switch_to(body);
            run.iter().try_for_each(|case| self.statements(frame, &case.body))?;
            self.b.jump(end);
            self.b.switch_to(next);
        }
        self.fall_into(end);
        frame.exits.on_break = outer;
        Ok(())
    }

    fn blocks<const N: usize>(&mut self) -> [Block; N] {
        std::array::from_fn(|_| self.b.block())
    }

    fn fall_into(&mut self, block: Block) {
        self.b.jump(block);
        self.b.switch_to(block);
    }

    /// Jumps away. Whatever follows goes into a block that nothing reaches.
    fn leave(&mut self, target: Option<Block>) {
        target.into_iter().for_each(|target| self.b.jump(target));
        let unreachable = self.b.block();
        self.b.switch_to(unreachable);
    }
}
