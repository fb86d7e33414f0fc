//! Types, with the place of each part in memory.

use std::rc::Rc;

use amdgcn_lower::shader::Type;
use naga::{Handle, Module, Scalar, ScalarKind, StructMember, TypeInner, VectorSize};

use crate::error::{Error, Result};
use crate::reflect;

/// The most scalars of a type, where an array counts as one element. It bounds the work for one value.
const WIDEST: u32 = 16_384;
const DEEPEST: u32 = 255;

pub struct Shape {
    pub kind: Kind,
    pub bytes: u32,
    /// All of them, or `u32::MAX`.
    pub scalars: u32,
    align: u32,
    width: u32,
    depth: u32,
}

pub enum Kind {
    Scalar(Type),
    Atomic(Type),
    /// A vector, or a matrix of its columns.
    Row(Elements),
    /// The count is 0 if the buffer's size decides it.
    Array(Elements),
    /// The members, with their offsets.
    Struct(Vec<(u32, Rc<Shape>)>),
}

pub struct Elements {
    pub shape: Rc<Shape>,
    pub stride: u32,
    pub count: u32,
}

/// The shape of each type of a module, or why it has none.
pub struct Shapes(Vec<Result<Rc<Shape>>>);

impl Shapes {
    pub fn new(module: &Module) -> Self {
        let mut shapes = Self(Vec::new());
        // A type comes after its parts.
        for (_, ty) in module.types.iter() {
            shapes.0.push(shapes.make(module, &ty.inner).and_then(Shape::within_limits).map(Rc::new));
        }
        shapes
    }

    pub fn get(&self, ty: Handle<naga::Type>) -> Result<Rc<Shape>> {
        self.0[ty.index()].clone()
    }

    /// naga gives a `bool` one byte, and here it is a dword. So naga's offsets and strides are only lower bounds.
    fn make(&self, module: &Module, ty: &TypeInner) -> Result<Shape> {
        Ok(match *ty {
            TypeInner::Scalar(scalar) => Shape::scalar(Kind::Scalar, scalar_type(scalar)?),
            TypeInner::Atomic(scalar) => Shape::scalar(Kind::Atomic, scalar_type(scalar)?),
            TypeInner::Vector { size, scalar } => Shape::vector(size, scalar_type(scalar)?),
            TypeInner::Matrix { columns, rows, scalar } => {
                let column = Shape::vector(rows, scalar_type(scalar)?);
                Shape::of_elements(
                    Kind::Row,
                    Elements { stride: column.align, shape: column.into(), count: columns.into() },
                )
            }
            TypeInner::Array { base, size, stride } => {
                let (shape, count) = (self.get(base)?, reflect::length(module, size)?.unwrap_or(0));
                let stride = stride.max(round_up(shape.bytes, shape.align));
                Shape::of_elements(Kind::Array, Elements { shape, stride, count })
            }
            TypeInner::Struct { ref members, span } => self.make_struct(members, span)?,
            TypeInner::CooperativeMatrix { .. } => return Err(Error::unsupported("a cooperative matrix")),
            _ => return Err(Error::unsupported("a value of this type")),
        })
    }

    fn make_struct(&self, members: &[StructMember], span: u32) -> Result<Shape> {
        let mut whole =
            Shape { kind: Kind::Struct(Vec::new()), bytes: 0, scalars: 0, align: 1, width: 0, depth: 0 };
        let mut placed = Vec::new();
        for member in members {
            let shape = self.get(member.ty)?;
            let offset = member.offset.max(round_up(whole.bytes, shape.align));
            whole.bytes = offset.saturating_add(shape.bytes);
            whole.scalars = whole.scalars.saturating_add(shape.scalars);
            whole.width = whole.width.saturating_add(shape.width);
            (whole.align, whole.depth) = (whole.align.max(shape.align), whole.depth.max(shape.depth + 1));
            placed.push((offset, shape));
        }
        Ok(Shape { kind: Kind::Struct(placed), bytes: span.max(round_up(whole.bytes, whole.align)), ..whole })
    }
}

impl Shape {
    /// The number of members or elements.
    pub fn count(&self) -> u32 {
        match &self.kind {
            Kind::Scalar(_) | Kind::Atomic(_) => 0,
            Kind::Row(elements) | Kind::Array(elements) => elements.count,
            Kind::Struct(members) => members.len() as u32,
        }
    }

    /// The offset and the shape of a member or an element.
    pub fn member(self: &Rc<Self>, index: u32) -> (u32, &Rc<Self>) {
        match &self.kind {
            Kind::Scalar(_) | Kind::Atomic(_) => (0, self),
            Kind::Row(elements) | Kind::Array(elements) => {
                (index.wrapping_mul(elements.stride), &elements.shape)
            }
            Kind::Struct(members) => (members[index as usize].0, &members[index as usize].1),
        }
    }

    fn scalar(kind: fn(Type) -> Kind, ty: Type) -> Self {
        let bytes = if ty == Type::Bool { 4 } else { ty.bits() / 8 };
        Self { kind: kind(ty), bytes, scalars: 1, align: bytes, width: 1, depth: 0 }
    }

    fn vector(size: VectorSize, ty: Type) -> Self {
        let (component, count) = (Self::scalar(Kind::Scalar, ty), u32::from(size));
        let align = component.bytes * count.next_power_of_two();
        let elements = Elements { stride: component.bytes, shape: component.into(), count };
        Self { align, ..Self::of_elements(Kind::Row, elements) }
    }

    fn of_elements(kind: fn(Elements) -> Kind, elements: Elements) -> Self {
        let Self { scalars, align, width, depth, .. } = *elements.shape;
        let (bytes, scalars) =
            (elements.stride.saturating_mul(elements.count), scalars.saturating_mul(elements.count));
        let kind = kind(elements);
        let width = if matches!(kind, Kind::Row(_)) { scalars } else { width };
        Self { kind, bytes, scalars, align, width, depth: depth + 1 }
    }

    fn within_limits(self) -> Result<Self> {
        if self.width > WIDEST {
            Err(Error::new(format!("a struct has more than {WIDEST} scalars outside arrays")))
        } else if self.depth > DEEPEST {
            Err(Error::new(format!("a type is nested more than {DEEPEST} deep")))
        } else {
            Ok(self)
        }
    }
}

pub fn scalar_type(scalar: Scalar) -> Result<Type> {
    Ok(match (scalar.kind, scalar.width) {
        (ScalarKind::Bool, _) => Type::Bool,
        (ScalarKind::Uint, 2) => Type::U16,
        (ScalarKind::Uint, 4) => Type::U32,
        (ScalarKind::Uint, 8) => Type::U64,
        (ScalarKind::Sint, 2) => Type::I16,
        (ScalarKind::Sint, 4) => Type::I32,
        (ScalarKind::Sint, 8) => Type::I64,
        (ScalarKind::Float, 2) => Type::F16,
        (ScalarKind::Float, 4) => Type::F32,
        (ScalarKind::Float, 8) => Type::F64,
        _ => return Err(Error::unsupported("an abstract number at run time")),
    })
}

/// Saturates, so that the builder refuses a variable that is too large.
pub fn round_up(bytes: u32, align: u32) -> u32 {
    bytes.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}
