//! The types of a call's arguments and results, as far as an image intrinsic cares.

use std::fmt;

use crate::Scalar;

/// A scalar, which has one lane, or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    /// The type of each lane.
    pub element: Element,
    /// How many lanes there are.
    pub lanes: u32,
}

/// The type of a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// An integer of this many bits.
    Int(u32),
    /// `half`.
    Half,
    /// `bfloat`.
    BFloat,
    /// `float`.
    Float,
    /// `double`.
    Double,
    /// Anything else.
    Other,
}

impl Type {
    /// The scalar type in which LLVM passes `scalar`.
    pub const fn of(scalar: Scalar) -> Self {
        let element = match scalar {
            Scalar::I16 => Element::Int(16),
            Scalar::I32 => Element::Int(32),
            Scalar::F16 => Element::Half,
            Scalar::F32 => Element::Float,
        };
        Self { element, lanes: 1 }
    }

    /// The width of the whole; 0 for [`Element::Other`].
    pub const fn bits(self) -> u64 {
        let element = match self.element {
            Element::Int(bits) => bits,
            Element::Half | Element::BFloat => 16,
            Element::Float => 32,
            Element::Double => 64,
            Element::Other => 0,
        };
        element as u64 * self.lanes as u64
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = match self.element {
            Element::Int(bits) => &format!("i{bits}"),
            Element::Half => "half",
            Element::BFloat => "bfloat",
            Element::Float => "float",
            Element::Double => "double",
            Element::Other => "(neither an integer nor a float)",
        };
        if self.lanes == 1 { f.write_str(element) } else { write!(f, "<{} x {element}>", self.lanes) }
    }
}
