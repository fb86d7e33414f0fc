//! What a pointer points at: the builder's variables, or memory.

use std::rc::Rc;

use amdgcn_lower::shader::Variable;

use super::address::Address;
use super::data::Data;
use super::emitter::{Emitter, Num};
use super::memory;
use super::shape::{Kind, Shape};

#[derive(Clone)]
pub enum Place<'a> {
    Variable(&'a Emitter, Variable),
    List(Rc<[Self]>),
    /// The component or column that an index picks when the shader runs. The index is in bounds.
    Choice(Num<'a>, Rc<[Self]>),
    Memory(Address<'a>),
}

impl<'a> Place<'a> {
    /// Room for a value of each lane's own. It holds nothing yet.
    pub fn new(e: &'a Emitter, shape: &Rc<Shape>) -> Self {
        match shape.kind {
            Kind::Scalar(ty) | Kind::Atomic(ty) => Self::Variable(e, e.with(|b| b.variable(ty))),
            Kind::Array(_) => Self::Memory(Address::private(e, shape.clone())),
            Kind::Row(_) | Kind::Struct(_) => {
                Self::List((0..shape.count()).map(|at| Self::new(e, shape.member(at).1)).collect())
            }
        }
    }

    pub fn member(&self, index: u32) -> Self {
        match self {
            Self::Variable(..) => self.clone(),
            Self::List(members) => members[index as usize].clone(),
            Self::Choice(by, choices) => {
                Self::Choice(*by, choices.iter().map(|it| it.member(index)).collect())
            }
            Self::Memory(address) => Self::Memory(address.member(index)),
        }
    }

    /// `index` is a `U32`.
    pub fn element(&self, index: Num<'a>) -> Self {
        match self {
            Self::Variable(..) => self.clone(),
            Self::List(members) => Self::Choice(index.min(members.len() - 1), members.clone()),
            Self::Choice(by, choices) => {
                Self::Choice(*by, choices.iter().map(|it| it.element(index)).collect())
            }
            Self::Memory(address) => Self::Memory(address.element(index)),
        }
    }

    pub fn load(&self) -> Data<'a> {
        match self {
            Self::Variable(e, variable) => e.num(|b| b.get(*variable)).into(),
            Self::List(members) => Data::list(members.iter().map(Self::load)),
            Self::Choice(index, choices) => Data::list(choices.iter().map(Self::load)).pick(*index),
            Self::Memory(address) => memory::read(address),
        }
    }

    /// [`Self::load`] without a copy of the arrays, for a place that does not change while the value is in use.
    pub fn lend(&self) -> Data<'a> {
        match self {
            Self::List(members) => Data::list(members.iter().map(Self::lend)),
            Self::Memory(address) => memory::read(&address.clone().fixed()),
            Self::Variable(..) | Self::Choice(..) => self.load(),
        }
    }

    pub fn store(&self, data: &Data<'a>) {
        match self {
            Self::Variable(e, variable) => e.with(|b| b.set(*variable, data.scalar().value)),
            Self::List(members) => {
                members.iter().zip(data.members()).for_each(|(place, data)| place.store(data))
            }
            Self::Choice(index, choices) => {
                for (at, choice) in choices.iter().enumerate() {
                    let is_picked = index.eq(at);
                    choice.store(&Data::zip([data, &choice.load()], |[new, old]| is_picked.select(new, old)));
                }
            }
            Self::Memory(address) => memory::write(address, data),
        }
    }
}
