//! Calls and structured control flow, as blocks and branches.

use amdgcn_lower::shader::{Block, Type};
use naga::{Expression, Function, Handle, LocalVariable, SwitchCase, SwitchValue};

use super::data::Data;
use super::emitter::Num;
use super::memory::{UNROLLED_SCALARS, zero_value};
use super::place::Place;
use super::state::{Exits, Frame, Item, Translator};
use crate::error::{Error, Result};

/// Of blocks and calls together. The translation recurses on both.
const DEEPEST: u32 = 8192;

impl<'a> Translator<'a> {
    pub fn call(&mut self, function: &'a Function, arguments: Vec<Item<'a>>) -> Result<Option<Data<'a>>> {
        let (caller, [end]) = (self.span, self.e.blocks());
        let result = function.result.as_ref().map(|result| self.shapes.get(result.ty)).transpose()?;
        let mut frame = Frame {
            function: Some(function),
            items: vec![None; function.expressions.len()],
            arguments,
            result: result.map(|shape| Place::new(self.e, &shape)),
            exits: Exits { on_return: Some(end), ..Exits::default() },
            ..Frame::new(&function.expressions)
        };
        self.e.count(frame.items.len());
        for (handle, local) in function.local_variables.iter() {
            self.locate(function.local_variables.get_span(handle))?;
            let place = self.local(&frame, local)?;
            frame.locals.push(place);
        }
        self.block(&mut frame, &function.body)?;
        self.e.fall_into(end);
        self.locate(caller)?;
        Ok(frame.result.map(|result| result.lend()))
    }

    pub fn block(&mut self, frame: &mut Frame<'a>, block: &naga::Block) -> Result<()> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Error::new(format!("blocks and calls are nested more than {DEEPEST} deep")));
        }
        for (at, (statement, span)) in block.span_iter().enumerate() {
            self.locate(*span)?;
            self.statement(frame, statement, block.get(at + 1))?;
        }
        self.depth -= 1;
        Ok(())
    }

    pub fn if_else(
        &mut self,
        frame: &mut Frame<'a>,
        condition: Num<'a>,
        arms: [&naga::Block; 2],
    ) -> Result<()> {
        let [if_true, if_false, end] = self.e.blocks();
        self.e.branch(condition, if_true, if_false);
        for (start, arm) in [if_true, if_false].into_iter().zip(arms) {
            self.e.switch_to(start);
            self.block(frame, arm)?;
            self.e.jump(end);
        }
        self.e.switch_to(end);
        Ok(())
    }

    pub fn repeat(
        &mut self,
        frame: &mut Frame<'a>,
        [body, continuing]: [&naga::Block; 2],
        break_if: Option<Handle<Expression>>,
    ) -> Result<()> {
        let (outer, [start, next, end]) = (frame.exits, self.e.blocks());
        frame.exits = Exits { on_break: Some(end), on_continue: Some(next), ..outer };
        self.e.fall_into(start);
        self.block(frame, body)?;
        self.e.fall_into(next);
        self.block(frame, continuing)?;
        match break_if {
            Some(condition) => self.e.branch(self.scalar(frame, condition)?, end, start),
            None => self.e.jump(start),
        }
        self.e.switch_to(end);
        frame.exits = outer;
        Ok(())
    }

    /// Each run of cases that share a body is one test. The run with `default` comes last.
    pub fn switch(&mut self, frame: &mut Frame<'a>, selector: Num<'a>, cases: &[SwitchCase]) -> Result<()> {
        let (e, [end]) = (self.e, self.e.blocks());
        let outer = frame.exits.on_break.replace(end);
        let mut runs: Vec<_> = cases.split_inclusive(|case| !case.fall_through).collect();
        runs.sort_by_key(|run| run.iter().any(|case| case.value == SwitchValue::Default));
        for run in runs {
            let test = |case: &SwitchCase| match case.value {
                SwitchValue::I32(value) => Some(selector.eq(value)),
                SwitchValue::U32(value) => Some(selector.eq(value)),
                SwitchValue::Default => None,
            };
            let [body, next] = e.blocks();
            match run.iter().try_fold(e.zero(Type::Bool), |any, case| Some(any | test(case)?)) {
                Some(matches) => e.branch(matches, body, next),
                None => e.jump(body),
            }
            e.switch_to(body);
            run.iter().try_for_each(|case| self.block(frame, &case.body))?;
            e.jump(end);
            e.switch_to(next);
        }
        e.fall_into(end);
        frame.exits.on_break = outer;
        Ok(())
    }

    /// Jumps away. Whatever follows goes into a block that nothing reaches.
    pub fn leave(&self, target: Option<Block>) {
        let [unreachable] = self.e.blocks();
        target.into_iter().for_each(|target| self.e.jump(target));
        self.e.switch_to(unreachable);
    }

    fn local(&mut self, frame: &Frame<'a>, local: &LocalVariable) -> Result<Place<'a>> {
        let (e, shape) = (self.e, self.shapes.get(local.ty)?);
        let place = if shape.scalars > UNROLLED_SCALARS {
            self.large_locals.entry(local).or_insert_with(|| Place::new(e, &shape)).clone()
        } else {
            Place::new(e, &shape)
        };
        place.store(&local.init.map_or_else(|| Ok(zero_value(e, shape)), |init| self.data(frame, init))?);
        Ok(place)
    }
}
