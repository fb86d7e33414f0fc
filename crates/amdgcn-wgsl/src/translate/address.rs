//! Places in memory, and WGSL's rule for an index that is out of bounds.

use std::rc::Rc;

use amdgcn_lower::shader::{Memory, Type};

use super::emitter::{Emitter, Num};
use super::shape::{Kind, Shape, round_up};

/// The memory of one variable.
#[derive(Clone, Copy)]
pub enum Region<'a> {
    /// The zero value of a type, which takes no room.
    Zeros,
    /// Private memory, LDS or the immediates. An index is clamped to its array.
    Plain(Memory),
    /// The hardware keeps every access within these bytes, which is all that WGSL asks.
    Buffer { memory: Memory, bytes: Num<'a> },
}

#[derive(Clone)]
pub struct Address<'a> {
    pub e: &'a Emitter,
    pub region: Region<'a>,
    /// Whether nothing writes to it any more, so that it can stand for its value.
    pub is_fixed: bool,
    pub shape: Rc<Shape>,
    /// The two parts of the offset.
    variable: Option<Num<'a>>,
    constant: u32,
}

impl<'a> Address<'a> {
    pub fn new(e: &'a Emitter, region: Region<'a>, shape: Rc<Shape>) -> Self {
        Self { e, region, is_fixed: false, shape, variable: None, constant: 0 }
    }

    /// New memory of each lane's own.
    pub fn private(e: &'a Emitter, shape: Rc<Shape>) -> Self {
        Self::new(e, Region::Plain(e.with(|b| b.private(round_up(shape.bytes, 4)))), shape)
    }

    pub fn fixed(self) -> Self {
        Self { is_fixed: true, ..self }
    }

    pub fn member(&self, index: u32) -> Self {
        let (offset, shape) = self.shape.member(index);
        Self { shape: shape.clone(), constant: self.constant.wrapping_add(offset), ..*self }
    }

    /// `index` is a `U32`.
    pub fn element(&self, index: Num<'a>) -> Self {
        let is_checked = matches!(self.region, Region::Buffer { .. });
        let index = if is_checked { index } else { index.min(self.shape.count() - 1) };
        let (stride, shape) = self.shape.member(1);
        let distance = index * stride;
        Self {
            shape: shape.clone(),
            variable: Some(self.variable.map_or(distance, |it| it + distance)),
            ..*self
        }
    }

    /// What the builder's accesses take; `None` for the zeros.
    pub fn resolve(&self) -> Option<(Memory, Num<'a>)> {
        let (Region::Plain(memory) | Region::Buffer { memory, .. }) = self.region else { return None };
        Some((memory, self.offset()))
    }

    /// The number of elements of an array.
    pub fn length(&self) -> Num<'a> {
        match (self.region, &self.shape.kind) {
            (Region::Buffer { bytes, .. }, Kind::Array(elements)) if elements.count == 0 => {
                let start = self.offset();
                (bytes.max(start) - start) / elements.stride
            }
            _ => self.e.literal(Type::U32, self.shape.count()),
        }
    }

    fn offset(&self) -> Num<'a> {
        match self.variable {
            None => self.e.literal(Type::U32, self.constant),
            Some(variable) if self.constant == 0 => variable,
            Some(variable) => variable + self.constant,
        }
    }
}
