//! What the translation keeps: for the entry point, and for each call.

use std::collections::HashMap;

use amdgcn_lower::shader::{Block, Type, Value};
use naga::{Arena, EntryPoint, Expression, Function, GlobalVariable, Handle, LocalVariable, Module, Span};

use super::data::Data;
use super::emitter::{Emitter, Num};
use super::place::Place;
use super::shape::Shapes;
use crate::error::{Error, Result};
use crate::layout::{Layout, UserData};
use crate::lines::Lines;
use crate::pipeline::Pipeline;

/// Inlining can make a short source into a shader of any size.
const MOST_STEPS: usize = 2_000_000;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// It has no overrides, and only the variables that the entry point uses.
    pub module: &'a Module,
    pub entry: &'a EntryPoint,
    /// Where the entry point is named.
    pub name: Span,
    pub layout: &'a Layout,
    pub pipeline: &'a Pipeline,
    pub lines: &'a Lines,
    /// What starts after these is not the user's.
    pub source_bytes: usize,
}

pub struct Translator<'a> {
    pub job: Job<'a>,
    pub e: &'a Emitter,
    pub shapes: Shapes,
    /// In the order of the layout.
    user_data: Vec<Num<'a>>,
    /// The variables that have no binding.
    pub globals: HashMap<Handle<GlobalVariable>, Place<'a>>,
    /// The open end of the code that runs before all else.
    pub prologue: Block,
    /// The constant arrays, which the prologue fills once.
    pub tables: HashMap<*const Expression, Data<'a>>,
    /// The variables that stay in scratch memory. Nothing recurses, so all calls of a function can share them.
    pub large_locals: HashMap<*const LocalVariable, Place<'a>>,
    /// What is being translated, and within how many blocks and calls.
    pub span: Span,
    pub depth: u32,
}

/// One call of a function.
pub struct Frame<'a> {
    pub expressions: &'a Arena<Expression>,
    /// What each expression gave when it was emitted.
    pub items: Vec<Option<Item<'a>>>,
    /// `None` for the module's constants.
    pub function: Option<&'a Function>,
    pub arguments: Vec<Item<'a>>,
    pub locals: Vec<Place<'a>>,
    pub result: Option<Place<'a>>,
    pub exits: Exits,
}

/// Where `return`, `break` and `continue` lead.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub on_return: Option<Block>,
    pub on_break: Option<Block>,
    pub on_continue: Option<Block>,
}

/// What an expression gives.
#[derive(Clone)]
pub enum Item<'a> {
    Data(Data<'a>),
    Pointer(Place<'a>),
    /// A texture, a sampler or a binding array.
    Resource(Slot<'a>),
}

/// The place of a descriptor in a table. It is loaded where it is used, which keeps it out of the registers until then.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub table: Num<'a>,
    pub offset: Num<'a>,
    pub global: &'a GlobalVariable,
    /// That of the variable, or of its elements.
    pub ty: Handle<naga::Type>,
}

impl<'a> Translator<'a> {
    pub fn new(job: Job<'a>, e: &'a Emitter) -> Self {
        let declare =
            |data: &UserData| e.num(|b| b.user_data(if data.dwords() == 2 { Type::U64 } else { Type::U32 }));
        let [prologue] = e.blocks();
        Self {
            job,
            e,
            shapes: Shapes::new(job.module),
            user_data: job.layout.user_data.iter().map(declare).collect(),
            globals: HashMap::new(),
            prologue,
            tables: HashMap::new(),
            large_locals: HashMap::new(),
            span: Span::UNDEFINED,
            depth: 0,
        }
    }

    pub fn user_data(&self, wanted: UserData) -> Result<Num<'a>> {
        let at = self.job.layout.user_data.iter().position(|&data| data == wanted);
        at.map(|at| self.user_data[at])
            .ok_or_else(|| Error::new(format!("internal error: no {wanted:?} in the layout")))
    }

    /// Starts on a part of the source.
    pub fn locate(&mut self, span: Span) -> Result<()> {
        if let Some(range) = span.to_range() {
            self.span = span;
            self.e.with(|b| b.set_line(self.job.lines.of(range.start)));
        }
        if self.e.count(1) > MOST_STEPS {
            let error =
                Error::new(format!("with its calls inlined, the shader takes more than {MOST_STEPS} steps"));
            return Err(error.note("turn repeated calls into a loop"));
        }
        Ok(())
    }
}

impl<'a> Frame<'a> {
    pub fn new(expressions: &'a Arena<Expression>) -> Self {
        let (arguments, locals) = (Vec::new(), Vec::new());
        Self {
            expressions,
            function: None,
            items: Vec::new(),
            arguments,
            locals,
            result: None,
            exits: Exits::default(),
        }
    }

    pub fn define(&mut self, expression: Handle<Expression>, data: impl Into<Data<'a>>) {
        self.items[expression.index()] = Some(Item::Data(data.into()));
    }
}

impl Slot<'_> {
    /// The descriptor that starts at this byte of the slot.
    pub fn descriptor<const DWORDS: usize>(&self, start: u32) -> [Value; DWORDS] {
        let offset = if start == 0 { self.offset } else { self.offset + start };
        self.table.e.with(|b| b.load_descriptor(self.table.value, offset))
    }
}
