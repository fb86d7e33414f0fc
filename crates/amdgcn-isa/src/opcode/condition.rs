//! What a comparison asks, and of which type.

use std::cmp::Ordering;

/// When a comparison holds. The value has a bit each for less, equal, greater and unordered.
/// Integers use the first six, with `Lg` for "not equal".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cond {
    Lt = 1,
    Eq,
    Le,
    Gt,
    Lg,
    Ge,
    /// Ordered: neither is a NaN.
    O,
    /// Unordered.
    U,
    Nge,
    Nlg,
    Ngt,
    Nle,
    Neq,
    Nlt,
}

impl Cond {
    pub const ALL: [Self; 14] = {
        use Cond::*;
        [Lt, Eq, Le, Gt, Lg, Ge, O, U, Nge, Nlg, Ngt, Nle, Neq, Nlt]
    };

    const fn from_bits(bits: u8) -> Self {
        Self::ALL[bits as usize - 1]
    }

    /// The outcome for operands that compare so; `None` if they are unordered.
    pub const fn holds(self, ordering: Option<Ordering>) -> bool {
        let bit = match ordering {
            Some(Ordering::Less) => 1,
            Some(Ordering::Equal) => 2,
            Some(Ordering::Greater) => 4,
            None => 8,
        };
        self as u8 & bit != 0
    }

    /// The condition for the operands exchanged.
    pub const fn swapped(self) -> Self {
        let bits = self as u8;
        Self::from_bits(bits & 0b1010 | (bits & 1) << 2 | bits >> 2 & 1)
    }

    /// The condition that holds exactly when this one does not.
    pub const fn inverted(self, ty: CmpType) -> Self {
        let bits = self as u8;
        Self::from_bits(if ty.is_float() || bits >= Self::O as u8 { bits ^ 15 } else { bits ^ 7 })
    }

    pub(super) const fn name(self) -> &'static str {
        ["lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt"]
            [self as usize - 1]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CmpType {
    F16,
    F32,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F64,
}

impl CmpType {
    pub const ALL: [Self; 9] =
        [Self::F16, Self::F32, Self::I16, Self::U16, Self::I32, Self::U32, Self::I64, Self::U64, Self::F64];

    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub(super) const fn suffix(self) -> &'static str {
        ["_f16", "_f32", "_i16", "_u16", "_i32", "_u32", "_i64", "_u64", "_f64"][self as usize]
    }
}
