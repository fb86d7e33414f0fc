//! What the walk needs to know of a type: its lanes and their kind.

use amdgcn_ir::Type;

use super::refusal::{Result, unsupported};

/// A scalar or a vector. A struct or an array is one lane of [`Element::Aggregate`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TypeInfo {
    pub element: Element,
    /// The width of one lane.
    pub lane_bits: u32,
    pub lanes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    /// An integer of any width, or a pointer.
    Int,
    Half,
    Float,
    /// Can be moved, but not computed with.
    BFloat,
    Double,
    /// The members' bits, one after the other without padding; also `void`.
    Aggregate,
}

impl TypeInfo {
    pub fn bits(self) -> u32 {
        self.lane_bits * self.lanes
    }

    /// As [`Self::lane_type`], for a phi or a select.
    pub fn carrier_type(self) -> Option<Type> {
        if self.element == Element::Double { Some(Type::F64) } else { self.lane_type() }
    }

    /// The type that holds exactly one lane in memory and in arguments, if there is one. A double's is `I64`.
    pub fn lane_type(self) -> Option<Type> {
        match self.element {
            Element::Half => Some(Type::F16),
            Element::Float => Some(Type::F32),
            Element::Aggregate => None,
            _ => Type::int(self.lane_bits),
        }
    }

    /// The best type for `bits` bits (8, 16 or 32) of such a value.
    pub fn piece_type(self, bits: u32) -> Type {
        match (self.element, bits) {
            (Element::Float, 32) => Type::F32,
            (Element::Half, 32) => Type::F16x2,
            (Element::Half, 16) => Type::F16,
            (_, 32) => Type::I32,
            (_, 16) => Type::I16,
            _ => Type::I8,
        }
    }

    /// The type in which a lane is computed with. An odd integer is extended to it.
    pub fn arithmetic_type(self) -> Result<Type> {
        match (self.element, self.lane_bits) {
            (Element::Double, _) => Ok(Type::F64),
            (Element::BFloat, _) => unsupported("arithmetic on `bfloat`"),
            (Element::Aggregate, _) => unsupported("this operation on a struct or an array"),
            (_, bits @ 65..) => unsupported(format_args!("arithmetic on `i{bits}`")),
            (_, bits) => Ok(self.lane_type().unwrap_or(if bits < 32 { Type::I32 } else { Type::I64 })),
        }
    }
}
