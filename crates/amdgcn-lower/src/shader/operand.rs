//! Constants, and the literals that a step takes in place of a value.

use amdgcn_ir as ir;

use super::builder::Builder;
use super::types::{Class, Type, Value};

/// A [`Value`], or a Rust number or `bool` that becomes a constant of the type that its place asks for.
///
/// An integer may stand for any number whose width it fits, as a signed or as an unsigned one. A float may stand
/// only for a float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand(Kind);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Value(Value),
    Bool(bool),
    Integer(i128),
    Float(f64),
}

impl Builder {
    /// The constant with the low bits of `bits`.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        let id = self.function.constant(ty.ir(), bits);
        self.wrap(id, ty)
    }

    /// A `U32` constant.
    pub fn u32(&mut self, value: u32) -> Value {
        self.constant(Type::U32, value.into())
    }

    /// An `F32` constant.
    pub fn f32(&mut self, value: f32) -> Value {
        self.constant(Type::F32, value.to_bits().into())
    }

    /// A number as a constant of any type, such as `literal(Type::F16, 0.5)`.
    pub fn literal(&mut self, ty: Type, number: impl Into<Operand>) -> Value {
        self.begin("literal");
        let id = self.operand(number.into(), ty, "the number");
        self.wrap(id, ty)
    }

    /// The bits of a value that was made as a constant. Arithmetic on constants is folded only later.
    pub fn as_constant(&self, value: Value) -> Option<u64> {
        (value.owner == self.id).then(|| self.function.as_const(value.id)).flatten()
    }

    /// As [`Self::expect`], for what may be a literal.
    pub(super) fn operand(&mut self, operand: Operand, ty: Type, role: &str) -> ir::Value {
        let bits = match (operand.0, ty.class()) {
            (Kind::Value(value), _) => return self.expect(value, ty, role),
            (Kind::Bool(truth), Class::Bool) => Some(truth.into()),
            (Kind::Integer(number), Class::Signed | Class::Unsigned) => {
                (-(1 << (ty.bits() - 1))..1 << ty.bits()).contains(&number).then_some(number as u64)
            }
            (Kind::Integer(number), Class::Float) => ty.ir().encode(number as f64),
            (Kind::Float(number), Class::Float) => ty.ir().encode(number),
            _ => None,
        };
        if bits.is_none() {
            self.refuse(
                format!("{role} must be {ty:?}, not {}", operand.text()),
                "write a number of that type",
            );
        }
        self.function.constant(ty.ir(), bits.unwrap_or(0))
    }
}

impl Operand {
    /// `None` for a literal.
    pub(super) fn ty(self) -> Option<Type> {
        match self.0 {
            Kind::Value(value) => Some(value.ty),
            _ => None,
        }
    }

    fn text(self) -> String {
        match self.0 {
            Kind::Value(value) => format!("{:?}", value.ty),
            Kind::Bool(truth) => truth.to_string(),
            Kind::Integer(number) => number.to_string(),
            Kind::Float(number) => format!("{number:?}"),
        }
    }
}

macro_rules! operand_from {
    ($($kind:ident: $($source:ty),+ => $held:ty;)+) => {$($(
        impl From<$source> for Operand {
            fn from(source: $source) -> Self {
                Self(Kind::$kind(source as $held))
            }
        }
    )+)+};
}

operand_from! {
    Value: Value => Value;
    Bool: bool => bool;
    Integer: u8, i8, u16, i16, u32, i32, u64, i64, usize => i128;
    Float: f32, f64 => f64;
}
