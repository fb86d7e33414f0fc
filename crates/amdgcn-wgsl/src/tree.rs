//! Vectors, matrices, arrays and structs, as trees of scalars.

use amdgcn_lower::shader::{Type, Value};
use naga::{ArraySize, Handle, Module, Scalar, TypeInner, VectorSize};

use crate::{Result, unsupported};

/// A matrix is a list of its columns.
#[derive(Clone)]
pub enum Tree<T> {
    Leaf(T),
    List(Vec<Self>),
}

pub type Data = Tree<Value>;

impl<T: Copy> Tree<T> {
    pub fn of(leaves: impl IntoIterator<Item = T>) -> Self {
        Self::List(leaves.into_iter().map(Self::Leaf).collect())
    }

    /// The members, or a scalar by itself.
    pub fn members(&self) -> &[Self] {
        match self {
            Self::Leaf(_) => std::slice::from_ref(self),
            Self::List(members) => members,
        }
    }

    pub fn leaves(&self) -> Vec<T> {
        match self {
            Self::Leaf(leaf) => vec![*leaf],
            Self::List(members) => members.iter().flat_map(Self::leaves).collect(),
        }
    }

    /// A scalar, or the first leaf.
    pub fn scalar(&self) -> T {
        match self {
            Self::Leaf(leaf) => *leaf,
            Self::List(members) => members[0].scalar(),
        }
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self.members()[0], Self::List(_))
    }

    pub fn map<U>(&self, convert: &mut impl FnMut(T) -> U) -> Tree<U> {
        match self {
            Self::Leaf(leaf) => Tree::Leaf(convert(*leaf)),
            Self::List(members) => Tree::List(members.iter().map(|member| member.map(convert)).collect()),
        }
    }

    /// Combines trees of one shape leaf by leaf. A scalar stands for all the leaves of its place.
    pub fn zip<const N: usize>(trees: [&Self; N], combine: &mut impl FnMut([T; N]) -> T) -> Self {
        match trees.iter().find(|tree| matches!(tree, Self::List(_))) {
            None => Self::Leaf(combine(trees.map(Self::scalar))),
            Some(list) => {
                let member =
                    |index| Self::zip(trees.map(|tree| tree.members().get(index).unwrap_or(tree)), combine);
                Self::List((0..list.members().len()).map(member).collect())
            }
        }
    }
}

/// A type, with the place of each scalar in memory.
#[derive(Clone)]
pub enum Shape {
    Scalar(Type),
    /// A vector, a matrix or an array. One whose length is only known when it runs has a count of 0.
    Array {
        element: Box<Self>,
        stride: u32,
        count: u32,
    },
    Struct(Vec<(u32, Self)>),
}

impl Shape {
    pub fn of(module: &Module, ty: Handle<naga::Type>) -> Result<Self> {
        let array = |element, stride, count| Self::Array { element: Box::new(element), stride, count };
        let vector = |size: VectorSize, scalar| {
            Ok::<_, String>(array(Self::Scalar(scalar_type(scalar)?), 4, size as u32))
        };
        Ok(match module.types[ty].inner {
            TypeInner::Scalar(scalar) => Self::Scalar(scalar_type(scalar)?),
            TypeInner::Vector { size, scalar } => vector(size, scalar)?,
            TypeInner::Matrix { columns, rows, scalar } => {
                array(vector(rows, scalar)?, 4 * (rows as u32).next_power_of_two(), columns as u32)
            }
            TypeInner::Array { base, size: ArraySize::Constant(count), stride } => {
                array(Self::of(module, base)?, stride, count.get())
            }
            TypeInner::Array { base, size: ArraySize::Dynamic, stride } => {
                array(Self::of(module, base)?, stride, 0)
            }
            TypeInner::Struct { ref members, .. } => {
                let member = |member: &naga::StructMember| Ok((member.offset, Self::of(module, member.ty)?));
                Self::Struct(members.iter().map(member).collect::<Result<_>>()?)
            }
            ref other => return unsupported(other),
        })
    }

    /// The offset and the shape of one member.
    pub fn member(&self, index: u32) -> (u32, &Self) {
        match self {
            Self::Scalar(_) => (0, self),
            Self::Array { element, stride, .. } => (index.wrapping_mul(*stride), element),
            Self::Struct(members) => (members[index as usize].0, &members[index as usize].1),
        }
    }

    /// The type of each scalar, and its offset if the whole is at `start`.
    pub fn scalars(&self, start: u32) -> Tree<(Type, u32)> {
        let count = match self {
            Self::Scalar(ty) => return Tree::Leaf((*ty, start)),
            Self::Array { count, .. } => *count,
            Self::Struct(members) => members.len() as u32,
        };
        let members = (0..count).map(|index| self.member(index));
        Tree::List(members.map(|(offset, member)| member.scalars(start + offset)).collect())
    }
}

pub fn scalar_type(scalar: Scalar) -> Result<Type> {
    match scalar {
        Scalar::BOOL => Ok(Type::Bool),
        Scalar::U32 => Ok(Type::U32),
        Scalar::I32 => Ok(Type::I32),
        Scalar::F32 => Ok(Type::F32),
        other => unsupported(other),
    }
}
