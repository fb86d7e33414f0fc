//! The types of values, and the handles that the builder gives out.

use amdgcn_ir as ir;

/// The type of a [`Value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// A condition.
    Bool,
    /// An unsigned 16-bit integer.
    U16,
    /// A signed 16-bit integer.
    I16,
    /// An unsigned 32-bit integer.
    U32,
    /// A signed 32-bit integer.
    I32,
    /// An unsigned 64-bit integer, or an address.
    U64,
    /// A half.
    F16,
    /// A float.
    F32,
    /// An unsigned byte.
    U8,
    /// A signed byte.
    I8,
    /// A signed 64-bit integer.
    I64,
    /// A double.
    F64,
}

/// One scalar for each lane. It may be used wherever every path has passed its definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub(super) owner: u32,
    pub(super) id: ir::Value,
    pub(super) ty: Type,
    /// Where it was made. Constants and inputs count as the entry's.
    pub(super) block: ir::Block,
}

/// A place for one scalar that can be set again and again. It costs no memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub(super) owner: u32,
    pub(super) id: ir::Variable,
    pub(super) ty: Type,
}

/// Instructions that run one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    pub(super) owner: u32,
    pub(super) id: ir::Block,
}

/// The types that operations tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Bool,
    Unsigned,
    Signed,
    Float,
}

impl Value {
    /// Its type.
    pub fn ty(self) -> Type {
        self.ty
    }
}

impl Type {
    /// Its width. That of a condition is 1.
    pub fn bits(self) -> u32 {
        self.ir().bits()
    }

    pub(super) fn ir(self) -> ir::Type {
        match self {
            Self::Bool => ir::Type::I1,
            Self::U8 | Self::I8 => ir::Type::I8,
            Self::U16 | Self::I16 => ir::Type::I16,
            Self::U32 | Self::I32 => ir::Type::I32,
            Self::U64 | Self::I64 => ir::Type::I64,
            Self::F16 => ir::Type::F16,
            Self::F32 => ir::Type::F32,
            Self::F64 => ir::Type::F64,
        }
    }

    pub(super) fn class(self) -> Class {
        match self {
            Self::Bool => Class::Bool,
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => Class::Unsigned,
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => Class::Signed,
            Self::F16 | Self::F32 | Self::F64 => Class::Float,
        }
    }

    pub(super) fn is_signed(self) -> bool {
        self.class() == Class::Signed
    }

    pub(super) fn is_integer(self) -> bool {
        matches!(self.class(), Class::Signed | Class::Unsigned)
    }

    pub(super) fn is_float(self) -> bool {
        self.class() == Class::Float
    }
}
