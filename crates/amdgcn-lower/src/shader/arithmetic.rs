//! Arithmetic and comparisons.

use amdgcn_ir::{self as ir, ConvertOp, FloatPredicate, IntPredicate, Op, TernaryOp};

use super::builder::Builder;
use super::lanes;
use super::operand::Operand;
use super::ops::{BinaryOp, UnaryOp};
use super::types::{Class, Type, Value};

impl Builder {
    /// Computes `op` of a value.
    pub fn unary(&mut self, op: UnaryOp, x: Value) -> Value {
        self.begin("unary");
        let (id, target) = (self.own(x), self.target.machine);
        match unary(&mut self.raw(), op, id, x.ty, target) {
            Some(id) => self.wrap(id, x.ty),
            None => self.undefined_for(op, x.ty),
        }
    }

    /// Computes `op` of two values of one type. Only the amount of a shift may be another type of integer.
    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        self.apply("binary", op, a, b.into())
    }

    /// `a * b + c` of floats, rounded once.
    pub fn fma(&mut self, a: Value, b: Value, c: Value) -> Value {
        self.begin("fma");
        if !a.ty.is_float() {
            return self.mistyped("each operand", a.ty, "a float", a.ty);
        }
        let operands = [a, b, c].map(|operand| self.expect(operand, a.ty, "each operand"));
        self.emit(Op::Ternary(TernaryOp::Fma), &operands, a.ty)
    }

    /// `a * b + c` of numbers. Floats are rounded once or twice, whichever is faster.
    pub fn mul_add(&mut self, a: Value, b: impl Into<Operand>, c: impl Into<Operand>) -> Value {
        self.begin("mul_add");
        let [x, y, z] = self.numbers(a, b.into(), c.into());
        self.build(a.ty, |b| match a.ty.class() {
            Class::Float => b.ternary(TernaryOp::FMulAdd, x, y, z),
            _ => {
                let product = b.binary(ir::BinaryOp::Mul, x, y);
                b.binary(ir::BinaryOp::Add, product, z)
            }
        })
    }

    /// `min(max(x, low), high)`.
    pub fn clamp(&mut self, x: Value, low: impl Into<Operand>, high: impl Into<Operand>) -> Value {
        self.begin("clamp");
        let operands = self.numbers(x, low.into(), high.into());
        self.build(x.ty, |b| clamp(b, operands, x.ty))
    }

    /// A float times 2 to the power of an `I32`.
    pub fn ldexp(&mut self, x: Value, exponent: impl Into<Operand>) -> Value {
        self.begin("ldexp");
        if !x.ty.is_float() {
            return self.mistyped("the number", x.ty, "a float", x.ty);
        }
        let operands = [self.own(x), self.operand(exponent.into(), Type::I32, "the exponent")];
        self.emit(Op::Binary(ir::BinaryOp::Ldexp), &operands, x.ty)
    }

    /// The `I32` with which [`Self::ldexp`] gives a float back from its [`UnaryOp::Mantissa`].
    pub fn exponent(&mut self, x: Value) -> Value {
        self.begin("exponent");
        if !x.ty.is_float() {
            return self.mistyped("the number", x.ty, "a float", Type::I32);
        }
        let (id, ty) = (self.own(x), if x.ty == Type::F16 { ir::Type::I16 } else { ir::Type::I32 });
        self.build(Type::I32, |b| {
            let exponent = b.convert(ConvertOp::FrexpExp, id, ty);
            b.resize(exponent, ir::Type::I32, true)
        })
    }

    /// One of two values of one type, for each lane.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.begin("select");
        let ty = if_true.ty;
        let condition = self.expect(condition, Type::Bool, "the condition");
        let operands = [condition, self.own(if_true), self.expect(if_false, ty, "the second choice")];
        self.emit(Op::Select, &operands, ty)
    }

    /// A binary operation as the step of this name.
    pub(super) fn apply(&mut self, step: &'static str, op: BinaryOp, a: Value, b: Operand) -> Value {
        self.begin(step);
        let (x, ty, is_shift) = (self.own(a), a.ty, matches!(op, BinaryOp::Shl | BinaryOp::Shr));
        let second = b.ty().filter(|amount| is_shift && amount.is_integer()).unwrap_or(ty);
        let y = self.operand(b, second, "the second operand");
        match (comparison(op, ty), arithmetic(op, ty)) {
            (Some(compare), _) => self.emit(compare, &[x, y], Type::Bool),
            (_, None) if op == BinaryOp::Eq => self.build(ty, |b| {
                let differ = b.binary(ir::BinaryOp::Xor, x, y);
                b.binary_const(ir::BinaryOp::Xor, differ, 1)
            }),
            (_, Some(shift)) if is_shift => self.build(ty, |b| {
                let by = b.resize(y, ty.ir(), false);
                // The wider shifts wrap their amount by themselves.
                let by = if ty.bits() < 32 {
                    b.binary_const(ir::BinaryOp::And, by, (ty.bits() - 1).into())
                } else {
                    by
                };
                b.binary(shift, x, by)
            }),
            (_, Some(plain)) => self.emit(Op::Binary(plain), &[x, y], ty),
            (_, None) => self.undefined_for(op, ty),
        }
    }

    /// Three numbers of the first one's type.
    fn numbers(&mut self, a: Value, b: Operand, c: Operand) -> [ir::Value; 3] {
        if a.ty == Type::Bool {
            return [self.mistyped("each operand", a.ty, "a number", a.ty).id; 3];
        }
        [self.own(a), self.operand(b, a.ty, "the second operand"), self.operand(c, a.ty, "the third operand")]
    }
}

fn unary(
    b: &mut ir::Builder<'_>,
    op: UnaryOp,
    x: ir::Value,
    ty: Type,
    target: amdgcn_isa::Target,
) -> Option<ir::Value> {
    use {Class::*, UnaryOp::*};
    let [zero, one] = [0.0, 1.0].map(|number| b.constant(ty.ir(), ty.ir().encode(number).unwrap_or(0)));
    let plain = match (op, ty.class()) {
        (Neg, Float) => ir::UnaryOp::FNeg,
        (Neg, Signed | Unsigned) => return Some(b.binary(ir::BinaryOp::Sub, zero, x)),
        (Abs, Float) => ir::UnaryOp::FAbs,
        (Abs, Signed) => ir::UnaryOp::Abs,
        (Abs, Unsigned) => return Some(x),
        (Not, Bool | Signed | Unsigned) => return Some(b.binary_const(ir::BinaryOp::Xor, x, u64::MAX)),
        (CountOnes, Signed | Unsigned) => ir::UnaryOp::PopCount,
        (LeadingZeros, Signed | Unsigned) => ir::UnaryOp::LeadingZeros,
        (TrailingZeros, Signed | Unsigned) => ir::UnaryOp::TrailingZeros,
        (ReverseBits, Signed | Unsigned) => ir::UnaryOp::BitReverse,
        (SwapBytes, _) if ty.bits() == 8 => return Some(x),
        (SwapBytes, Signed | Unsigned) => ir::UnaryOp::ByteSwap,
        (Floor, Float) => ir::UnaryOp::Floor,
        (Ceil, Float) => ir::UnaryOp::Ceil,
        (Trunc, Float) => ir::UnaryOp::Trunc,
        (Round, Float) => ir::UnaryOp::RoundEven,
        (Fract, Float) => ir::UnaryOp::Fract,
        (Mantissa, Float) => ir::UnaryOp::FrexpMant,
        (Saturate, Float) => return Some(clamp(b, [x, zero, one], ty)),
        (Reciprocal, Float) => return Some(b.binary(ir::BinaryOp::FDiv, one, x)),
        (Sqrt, Float) => ir::UnaryOp::Sqrt,
        // The hardware's estimate has only half the digits of a double.
        (InverseSqrt, _) if ty == Type::F64 => {
            let root = b.unary(ir::UnaryOp::Sqrt, x);
            return Some(b.binary(ir::BinaryOp::FDiv, one, root));
        }
        (InverseSqrt, Float) => ir::UnaryOp::Rsq,
        (Exp2 | Log2 | Sin | Cos, _) if ty == Type::F64 => return None,
        (Exp2, Float) => ir::UnaryOp::HwExp2,
        (Log2, Float) => ir::UnaryOp::HwLog2,
        (Sin, Float) => ir::UnaryOp::Sin,
        (Cos, Float) => ir::UnaryOp::Cos,
        (DerivativeX, Float) => return Some(lanes::difference(b, x, [0, 0, 2, 2], [1, 1, 3, 3], target)),
        (DerivativeY, Float) => return Some(lanes::difference(b, x, [0, 1, 0, 1], [2, 3, 2, 3], target)),
        (CoarseDerivativeX, Float) => return Some(lanes::difference(b, x, [0; 4], [1; 4], target)),
        (CoarseDerivativeY, Float) => return Some(lanes::difference(b, x, [0; 4], [2; 4], target)),
        _ => return None,
    };
    Some(b.unary(plain, x))
}

fn clamp(b: &mut ir::Builder<'_>, [x, low, high]: [ir::Value; 3], ty: Type) -> ir::Value {
    let limits = [(BinaryOp::Max, low), (BinaryOp::Min, high)];
    limits.into_iter().fold(x, |x, (op, limit)| arithmetic(op, ty).map_or(x, |op| b.binary(op, x, limit)))
}

pub(super) fn comparison(op: BinaryOp, ty: Type) -> Option<Op> {
    use {FloatPredicate as F, IntPredicate as I};
    let (unsigned, signed, float) = match op {
        BinaryOp::Eq => (I::Eq, I::Eq, F::Oeq),
        BinaryOp::Ne => (I::Ne, I::Ne, F::Une),
        BinaryOp::Lt => (I::Ult, I::Slt, F::Olt),
        BinaryOp::Le => (I::Ule, I::Sle, F::Ole),
        BinaryOp::Gt => (I::Ugt, I::Sgt, F::Ogt),
        BinaryOp::Ge => (I::Uge, I::Sge, F::Oge),
        _ => return None,
    };
    match ty.class() {
        Class::Bool => None,
        Class::Unsigned => Some(Op::ICmp(unsigned)),
        Class::Signed => Some(Op::ICmp(signed)),
        Class::Float => Some(Op::FCmp(float)),
    }
}

pub(super) fn arithmetic(op: BinaryOp, ty: Type) -> Option<ir::BinaryOp> {
    use ir::BinaryOp::*;
    let numbers = |unsigned, signed, float| [None, Some(unsigned), Some(signed), Some(float)];
    let integers = |unsigned, signed| [None, Some(unsigned), Some(signed), None];
    let floats = |op| [None, None, None, Some(op)];
    let bits = |op| [Some(op), Some(op), Some(op), None];
    let by_class = match op {
        BinaryOp::Add => numbers(Add, Add, FAdd),
        BinaryOp::Sub => numbers(Sub, Sub, FSub),
        BinaryOp::Mul => numbers(Mul, Mul, FMul),
        BinaryOp::Div => numbers(UDiv, SDiv, FDiv),
        BinaryOp::Rem => numbers(URem, SRem, FRem),
        BinaryOp::Min => numbers(UMin, SMin, FMin),
        BinaryOp::Max => numbers(UMax, SMax, FMax),
        BinaryOp::Pow if ty != Type::F64 => floats(Pow),
        BinaryOp::CopySign => floats(CopySign),
        BinaryOp::And => bits(And),
        BinaryOp::Or => bits(Or),
        BinaryOp::Xor | BinaryOp::Ne => bits(Xor),
        BinaryOp::Shl => integers(Shl, Shl),
        BinaryOp::Shr => integers(LShr, AShr),
        BinaryOp::MulHigh if ty.bits() == 32 => integers(UMulHigh, SMulHigh),
        BinaryOp::SaturatingAdd => integers(UAddSat, SAddSat),
        BinaryOp::SaturatingSub => integers(USubSat, SSubSat),
        _ => [None; 4],
    };
    by_class[ty.class() as usize]
}
