//! A builder with short names for floating-point arithmetic, in which a number stands for its constant.

use std::ops::{Deref, DerefMut};

use amdgcn_ir::{
    BinaryOp, Builder, ConvertOp, DenormalMode, Flags, FloatMode, FloatPredicate, TernaryOp, Type, UnaryOp,
    Value,
};
use amdgcn_isa::Target;

/// What it builds has no fast-math flags, so each step rounds as written.
pub struct FloatBuilder<'b, 'f> {
    build: &'b mut Builder<'f>,
    pub target: Target,
    pub mode: FloatMode,
}

/// A value, or a constant that takes the type of the first operand.
pub trait Real {
    fn value(self, build: &mut Builder<'_>, ty: Type) -> Value;
}

impl Real for Value {
    fn value(self, _: &mut Builder<'_>, _: Type) -> Value {
        self
    }
}

impl Real for f64 {
    fn value(self, build: &mut Builder<'_>, ty: Type) -> Value {
        build.constant(ty, ty.encode(self).expect("the operation is on single floats"))
    }
}

pub fn power_of_two(exponent: i32) -> f64 {
    2f64.powi(exponent)
}

impl<'b, 'f> FloatBuilder<'b, 'f> {
    pub fn new(build: &'b mut Builder<'f>, target: Target) -> Self {
        build.flags = Flags::empty();
        Self { mode: build.function.attributes.float_mode.on(target), build, target }
    }

    pub fn ty(&self, x: Value) -> Type {
        self.function.ty(x)
    }

    /// The denormal mode of the type of `x`.
    pub fn denormals(&self, x: Value) -> DenormalMode {
        self.mode.denormals(self.ty(x))
    }

    pub fn as_real(&self, x: Value) -> Option<f64> {
        self.ty(x).decode(self.function.as_const(x)?)
    }

    /// `real` in the type of `like`.
    pub fn like(&mut self, like: Value, real: impl Real) -> Value {
        let ty = self.ty(like);
        real.value(self.build, ty)
    }

    pub fn with_flags(&mut self, flags: Flags, build: impl FnOnce(&mut Self) -> Value) -> Value {
        let outer = std::mem::replace(&mut self.build.flags, flags);
        let value = build(self);
        self.build.flags = outer;
        value
    }

    pub fn arithmetic(&mut self, op: BinaryOp, a: Value, b: impl Real) -> Value {
        let b = self.like(a, b);
        self.binary(op, a, b)
    }

    pub fn add(&mut self, a: Value, b: impl Real) -> Value {
        self.arithmetic(BinaryOp::FAdd, a, b)
    }

    pub fn sub(&mut self, a: Value, b: impl Real) -> Value {
        self.arithmetic(BinaryOp::FSub, a, b)
    }

    pub fn mul(&mut self, a: Value, b: impl Real) -> Value {
        self.arithmetic(BinaryOp::FMul, a, b)
    }

    /// `a * b + c`, rounded once.
    pub fn fma(&mut self, a: Value, b: impl Real, c: impl Real) -> Value {
        let (b, c) = (self.like(a, b), self.like(a, c));
        self.ternary(TernaryOp::Fma, a, b, c)
    }

    /// `c - a * b`, rounded once.
    pub fn residual(&mut self, c: impl Real, a: Value, b: Value) -> Value {
        let negated = self.neg(a);
        self.fma(negated, b, c)
    }

    pub fn neg(&mut self, x: Value) -> Value {
        self.unary(UnaryOp::FNeg, x)
    }

    pub fn abs(&mut self, x: Value) -> Value {
        self.unary(UnaryOp::FAbs, x)
    }

    pub fn copy_sign(&mut self, magnitude: impl Real, sign: Value) -> Value {
        let magnitude = self.like(sign, magnitude);
        self.binary(BinaryOp::CopySign, magnitude, sign)
    }

    pub fn ldexp(&mut self, x: Value, exponent: Value) -> Value {
        self.binary(BinaryOp::Ldexp, x, exponent)
    }

    /// The mantissa in [0.5, 1) and the exponent.
    pub fn frexp(&mut self, x: Value) -> (Value, Value) {
        (self.unary(UnaryOp::FrexpMant, x), self.convert(ConvertOp::FrexpExp, x, Type::I32))
    }

    pub fn compare(&mut self, predicate: FloatPredicate, a: Value, b: impl Real) -> Value {
        let b = self.like(a, b);
        self.fcmp(predicate, a, b)
    }

    /// Compares the magnitude of `a` with `b`.
    pub fn compare_abs(&mut self, predicate: FloatPredicate, a: Value, b: impl Real) -> Value {
        let magnitude = self.abs(a);
        self.compare(predicate, magnitude, b)
    }

    pub fn is_finite(&mut self, x: Value) -> Value {
        self.compare_abs(FloatPredicate::Olt, x, f64::INFINITY)
    }

    /// A select of type `ty`.
    pub fn choose(&mut self, ty: Type, condition: Value, if_true: impl Real, if_false: impl Real) -> Value {
        let (if_true, if_false) = (if_true.value(self.build, ty), if_false.value(self.build, ty));
        self.select(condition, if_true, if_false)
    }

    /// `x * 2^exponent` where the condition holds, and `x` elsewhere.
    pub fn scale_if(&mut self, condition: Value, x: Value, exponent: i32) -> Value {
        let [exponent, zero] = [exponent, 0].map(|number| self.i32(number as u32));
        let exponent = self.select(condition, exponent, zero);
        self.ldexp(x, exponent)
    }

    /// A float as one of another width.
    pub fn resize(&mut self, x: Value, ty: Type) -> Value {
        match self.ty(x).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Less => self.convert(ConvertOp::FpExt, x, ty),
            std::cmp::Ordering::Equal => x,
            std::cmp::Ordering::Greater => self.convert(ConvertOp::FpTrunc, x, ty),
        }
    }
}

impl<'f> Deref for FloatBuilder<'_, 'f> {
    type Target = Builder<'f>;

    fn deref(&self) -> &Builder<'f> {
        self.build
    }
}

impl DerefMut for FloatBuilder<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.build
    }
}
