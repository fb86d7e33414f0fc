//! Arithmetic, comparisons and conversions.

use amdgcn_ir::{self as ir, ConvertOp, FloatPredicate, IntPredicate, Op, TernaryOp};

use super::types::Class;
use super::{BinaryOp, Builder, Type, UnaryOp, Value};

impl Builder {
    /// Computes `op` of a value.
    pub fn unary(&mut self, op: UnaryOp, x: Value) -> Value {
        use Class::*;
        use UnaryOp::*;
        let plain = match (op, x.ty.class()) {
            (Neg, Float) => ir::UnaryOp::FNeg,
            (Neg, Signed | Unsigned) => {
                let zero = self.constant(x.ty, 0);
                return self.binary(BinaryOp::Sub, zero, x);
            }
            (Abs, Float) => ir::UnaryOp::FAbs,
            (Abs, Signed) => ir::UnaryOp::Abs,
            (Abs, Unsigned) => return x,
            (Not, Bool | Signed | Unsigned) => {
                let ones = self.constant(x.ty, u64::MAX);
                return self.binary(BinaryOp::Xor, x, ones);
            }
            (CountOnes, Signed | Unsigned) => ir::UnaryOp::PopCount,
            (LeadingZeros, Signed | Unsigned) => ir::UnaryOp::LeadingZeros,
            (TrailingZeros, Signed | Unsigned) => ir::UnaryOp::TrailingZeros,
            (ReverseBits, Signed | Unsigned) => ir::UnaryOp::BitReverse,
            (Floor, Float) => ir::UnaryOp::Floor,
            (Ceil, Float) => ir::UnaryOp::Ceil,
            (Trunc, Float) => ir::UnaryOp::Trunc,
            (Round, Float) => ir::UnaryOp::RoundEven,
            (Fract, Float) => ir::UnaryOp::Fract,
            (Sqrt, Float) => ir::UnaryOp::HwSqrt,
            (InverseSqrt, Float) => ir::UnaryOp::Rsq,
            (Exp2, Float) => ir::UnaryOp::HwExp2,
            (Log2, Float) => ir::UnaryOp::HwLog2,
            (Sin, Float) => ir::UnaryOp::Sin,
            (Cos, Float) => ir::UnaryOp::Cos,
            (DerivativeX, _) if x.ty == Type::F32 => return self.derivative(x, [0, 0, 2, 2], [1, 1, 3, 3]),
            (DerivativeY, _) if x.ty == Type::F32 => return self.derivative(x, [0, 1, 0, 1], [2, 3, 2, 3]),
            _ => return self.undefined_for(op, x.ty),
        };
        self.emit(Op::Unary(plain), &[x], x.ty)
    }

    /// Computes `op` of two values of one type.
    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        let id = self.expect(b, a.ty, "the second operand");
        let (b, class) = (self.wrap(id, a.ty), a.ty.class());
        if let Some(compare) = comparison(op, class) {
            return self.emit(compare, &[a, b], Type::Bool);
        }
        match (op, arithmetic(op, class)) {
            (BinaryOp::Eq, None) => {
                let differ = self.binary(BinaryOp::Xor, a, b);
                self.unary(UnaryOp::Not, differ)
            }
            (BinaryOp::Shl | BinaryOp::Shr, Some(shift)) if a.ty.bits() == 16 => {
                let mask = self.constant(a.ty, 15);
                let by = self.binary(BinaryOp::And, b, mask);
                self.emit(Op::Binary(shift), &[a, by], a.ty)
            }
            (_, Some(plain)) => self.emit(Op::Binary(plain), &[a, b], a.ty),
            (_, None) => self.undefined_for(op, a.ty),
        }
    }

    /// `a * b + c` of floats, rounded once.
    pub fn fma(&mut self, a: Value, b: Value, c: Value) -> Value {
        if a.ty.class() != Class::Float {
            return self.undefined_for(TernaryOp::Fma, a.ty);
        }
        let operands = [a, b, c].map(|operand| self.expect(operand, a.ty, "each operand"));
        let id = self.inst(Op::Ternary(TernaryOp::Fma), &operands, &[a.ty.ir()]).at(0);
        self.wrap(id, a.ty)
    }

    /// One of two values of one type, for each lane.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = if_true.ty;
        let condition = self.expect(condition, Type::Bool, "a condition");
        let operands = [condition, self.own(if_true), self.expect(if_false, ty, "the second choice")];
        let id = self.inst(Op::Select, &operands, &[ty.ir()]).at(0);
        self.wrap(id, ty)
    }

    /// The same number as another type. Integers wrap, and a float is rounded towards zero to an integer, which
    /// saturates at 32 bits. A condition is 0 or 1, and any number but zero is true.
    pub fn convert(&mut self, x: Value, ty: Type) -> Value {
        use Class::*;
        let op = match (x.ty.class(), ty.class()) {
            _ if x.ty.ir() == ty.ir() => return Value { ty, ..x },
            (_, Bool) => {
                let zero = self.constant(x.ty, 0);
                return self.binary(BinaryOp::Ne, x, zero);
            }
            (Bool, Float) => {
                let number = self.convert(x, Type::U32);
                return self.convert(number, ty);
            }
            (Float, Float) if ty == Type::F32 => ConvertOp::FpExt,
            (Float, Float) => ConvertOp::FpTrunc,
            (Float, Signed) => ConvertOp::FpToSi,
            (Float, Unsigned) => ConvertOp::FpToUi,
            (Signed, Float) => ConvertOp::SiToFp,
            (Unsigned, Float) => ConvertOp::UiToFp,
            _ if ty.bits() < x.ty.bits() => ConvertOp::Trunc,
            (Signed, _) => ConvertOp::SExt,
            (Bool | Unsigned, _) => ConvertOp::ZExt,
        };
        self.emit(Op::Convert(op), &[x], ty)
    }

    /// The same bits as another type of the same width.
    pub fn bitcast(&mut self, x: Value, ty: Type) -> Value {
        match x.ty {
            from if from.ir() == ty.ir() => Value { ty, ..x },
            from if from.bits() == ty.bits() => self.emit(Op::BITCAST, &[x], ty),
            from => self.mistyped("the value to cast", from, &format!("{} bits wide", ty.bits()), ty),
        }
    }

    /// The coordinates of [`Dim::Cube`](crate::image::Dim::Cube) for a direction, all `F32`.
    pub fn cube_coordinates(&mut self, direction: [Value; 3]) -> [Value; 3] {
        let direction = direction.map(|axis| self.expect(axis, Type::F32, "a direction"));
        let [s, t, major, face] =
            [TernaryOp::CubeSc, TernaryOp::CubeTc, TernaryOp::CubeMa, TernaryOp::CubeId].map(|op| {
                let id = self.inst(Op::Ternary(op), &direction, &[ir::Type::F32]).at(0);
                self.wrap(id, Type::F32)
            });
        let (major, centre) = (self.unary(UnaryOp::Abs, major), self.f32(1.5));
        let scale = self.emit(Op::Unary(ir::UnaryOp::Rcp), &[major], Type::F32);
        let [x, y] =
            [s, t].map(|axis| self.emit(Op::Ternary(TernaryOp::FMulAdd), &[axis, scale, centre], Type::F32));
        [x, y, face]
    }

    fn undefined_for(&mut self, op: impl std::fmt::Debug, ty: Type) -> Value {
        self.refuse(format!("{op:?} does not take {ty:?}"), "convert the operands");
        self.constant(ty, 0)
    }
}

fn comparison(op: BinaryOp, class: Class) -> Option<Op> {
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
    match class {
        Class::Bool => None,
        Class::Unsigned => Some(Op::ICmp(unsigned)),
        Class::Signed => Some(Op::ICmp(signed)),
        Class::Float => Some(Op::FCmp(float)),
    }
}

fn arithmetic(op: BinaryOp, class: Class) -> Option<ir::BinaryOp> {
    use ir::BinaryOp::*;
    let numbers = |unsigned, signed, float| [None, Some(unsigned), Some(signed), Some(float)];
    let bits = |op| [Some(op), Some(op), Some(op), None];
    let by_class = match op {
        BinaryOp::Add => numbers(Add, Add, FAdd),
        BinaryOp::Sub => numbers(Sub, Sub, FSub),
        BinaryOp::Mul => numbers(Mul, Mul, FMul),
        BinaryOp::Div => numbers(UDiv, SDiv, FDiv),
        BinaryOp::Rem => numbers(URem, SRem, FRem),
        BinaryOp::Min => numbers(UMin, SMin, FMin),
        BinaryOp::Max => numbers(UMax, SMax, FMax),
        BinaryOp::Pow => [None, None, None, Some(Pow)],
        BinaryOp::And => bits(And),
        BinaryOp::Or => bits(Or),
        BinaryOp::Xor | BinaryOp::Ne => bits(Xor),
        BinaryOp::Shl => [None, Some(Shl), Some(Shl), None],
        BinaryOp::Shr => [None, Some(LShr), Some(AShr), None],
        _ => [None; 4],
    };
    by_class[class as usize]
}
