//! A method for each common binary operation.

use super::builder::Builder;
use super::operand::Operand;
use super::ops::BinaryOp;
use super::types::Value;

/// Short forms of [`Self::binary`], whose second operand may be a literal.
impl Builder {
    /// `a + b`: [`BinaryOp::Add`].
    pub fn add(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("add", BinaryOp::Add, a, b.into())
    }

    /// `a - b`: [`BinaryOp::Sub`].
    pub fn sub(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("sub", BinaryOp::Sub, a, b.into())
    }

    /// `a * b`: [`BinaryOp::Mul`].
    pub fn mul(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("mul", BinaryOp::Mul, a, b.into())
    }

    /// `a / b`: [`BinaryOp::Div`].
    pub fn div(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("div", BinaryOp::Div, a, b.into())
    }

    /// `a % b`: [`BinaryOp::Rem`].
    pub fn rem(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("rem", BinaryOp::Rem, a, b.into())
    }

    /// `min(a, b)`: [`BinaryOp::Min`].
    pub fn min(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("min", BinaryOp::Min, a, b.into())
    }

    /// `max(a, b)`: [`BinaryOp::Max`].
    pub fn max(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("max", BinaryOp::Max, a, b.into())
    }

    /// `a & b`: [`BinaryOp::And`].
    pub fn and(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("and", BinaryOp::And, a, b.into())
    }

    /// `a | b`: [`BinaryOp::Or`].
    pub fn or(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("or", BinaryOp::Or, a, b.into())
    }

    /// `a ^ b`: [`BinaryOp::Xor`].
    pub fn xor(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("xor", BinaryOp::Xor, a, b.into())
    }

    /// `a << b`: [`BinaryOp::Shl`].
    pub fn shl(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("shl", BinaryOp::Shl, a, b.into())
    }

    /// `a >> b`: [`BinaryOp::Shr`].
    pub fn shr(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("shr", BinaryOp::Shr, a, b.into())
    }

    /// `a == b`: [`BinaryOp::Eq`].
    pub fn eq(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("eq", BinaryOp::Eq, a, b.into())
    }

    /// `a != b`: [`BinaryOp::Ne`].
    pub fn ne(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("ne", BinaryOp::Ne, a, b.into())
    }

    /// `a < b`: [`BinaryOp::Lt`].
    pub fn lt(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("lt", BinaryOp::Lt, a, b.into())
    }

    /// `a <= b`: [`BinaryOp::Le`].
    pub fn le(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("le", BinaryOp::Le, a, b.into())
    }

    /// `a > b`: [`BinaryOp::Gt`].
    pub fn gt(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("gt", BinaryOp::Gt, a, b.into())
    }

    /// `a >= b`: [`BinaryOp::Ge`].
    pub fn ge(&mut self, a: Value, b: impl Into<Operand>) -> Value {
        self.apply("ge", BinaryOp::Ge, a, b.into())
    }
}
