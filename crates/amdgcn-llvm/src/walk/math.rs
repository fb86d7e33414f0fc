//! The math intrinsics that take integers, mix types, or expand to several instructions.

use amdgcn_ir::{BinaryOp, Builder, ConvertOp, Flags, IntPredicate, Op, TernaryOp, Type, UnaryOp, Value};

use super::arithmetic::Extend;
use super::bits::{Bits, Scalars};
use super::call::{flag, unsupported_types};
use super::cast::resize_int;
use super::{Result, Walker};
use crate::body::Node;

#[derive(Clone, Copy, Debug)]
pub(super) enum MathCall {
    IntUnary(UnaryOp),
    IntBinary(BinaryOp),
    Reduce(BinaryOp),
    Overflow { op: BinaryOp, signed: bool },
    FunnelShift { left: bool },
    ThreeWay { signed: bool },
    Saturate { signed: bool },
    Ldexp,
    Frexp,
    FrexpExp,
    Class,
    FastDivide,
    ClampedRsq,
}

impl<'m> Walker<'_, 'm> {
    pub(super) fn math(&mut self, call: Node<'m>, kind: MathCall) -> Result<Bits> {
        use BinaryOp::{And, SMax, SMin, UMax, UMin};
        let operand = self.shape(call.operand(0).ty())?;
        operand.arithmetic_type()?;
        let mut flags = if call.llvm.takes_fast_math() { self.fast_math(call) } else { Flags::empty() };
        match kind {
            // These are right on an extended integer too; the others depend on the width.
            MathCall::IntBinary(op @ (SMin | SMax | UMin | UMax | And)) => {
                let extend = Extend::of(matches!(op, SMin | SMax));
                self.map_lanes(call, extend, flags, |build, [a, b]| build.binary(op, a, b))
            }
            MathCall::IntUnary(op @ (UnaryOp::Abs | UnaryOp::PopCount)) => {
                self.map_lanes(call, Extend::of(op == UnaryOp::Abs), flags, |build, [x]| build.unary(op, x))
            }
            MathCall::Reduce(op) => self.reduce(call, op, flags),
            _ if operand.lane_type().is_none_or(|ty| ty == Type::I1) => unsupported_types(call),
            MathCall::IntUnary(op) => {
                flags.set(Flags::ZERO_UNDEFINED, call.llvm.argument_count() == 2 && flag(call, 1));
                self.map_lanes(call, Extend::Zero, flags, |build, [x]| build.unary(op, x))
            }
            MathCall::IntBinary(op) => {
                self.map_lanes(call, Extend::Zero, flags, |build, [a, b]| build.binary(op, a, b))
            }
            MathCall::Overflow { op: BinaryOp::Mul, .. } if operand.lane_bits == 64 => {
                unsupported_types(call)
            }
            MathCall::Overflow { op, signed } => {
                self.map_to_pair(call, |build, [a, b]| with_overflow(build, op, signed, a, b))
            }
            MathCall::FunnelShift { left } => self
                .map_lanes(call, Extend::Zero, flags, |build, operands| funnel_shift(build, left, operands)),
            MathCall::ThreeWay { signed } => {
                let ty = self.shape(call.ty())?.arithmetic_type()?;
                self.map_lanes(call, Extend::of(signed), flags, |build, [a, b]| {
                    three_way(build, signed, a, b, ty)
                })
            }
            MathCall::Saturate { signed } => match self.shape(call.ty())?.lane_bits {
                bits @ ..=32 => {
                    self.map_lanes(call, Extend::Zero, flags, |build, [x]| saturate(build, signed, x, bits))
                }
                _ => unsupported_types(call),
            },
            MathCall::Ldexp => {
                self.map_lanes(call, Extend::Sign, flags, |build, [x, exponent]| ldexp(build, x, exponent))
            }
            MathCall::Frexp | MathCall::FrexpExp => self.frexp(call, matches!(kind, MathCall::Frexp)),
            MathCall::Class => self.map_lanes(call, Extend::Zero, flags, |build, pair: [_; 2]| {
                build.value(Op::FClass, &pair, Type::I1)
            }),
            MathCall::FastDivide => {
                flags |= Flags::ULP_1 | Flags::ULP_2 | Flags::ULP_2_5;
                self.map_lanes(call, Extend::Zero, flags, |build, [a, b]| build.binary(BinaryOp::FDiv, a, b))
            }
            MathCall::ClampedRsq if operand.lane_bits != 32 => unsupported_types(call),
            MathCall::ClampedRsq => self.map_lanes(call, Extend::Zero, flags, |build, [x]| {
                let root = build.unary(UnaryOp::Rsq, x);
                let below = build.binary_const(BinaryOp::FMin, root, f32::MAX.to_bits().into());
                build.binary_const(BinaryOp::FMax, below, f32::MIN.to_bits().into())
            }),
        }
    }

    /// Folds the lanes of every argument from the left: `fadd` and `fmul` have a start value first.
    fn reduce(&mut self, call: Node<'m>, op: BinaryOp, flags: Flags) -> Result<Bits> {
        let extend = match op {
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => Extend::Logical,
            _ => Extend::of(matches!(op, BinaryOp::SMin | BinaryOp::SMax)),
        };
        let mut total = None;
        for argument in (0..call.llvm.argument_count()).map(|index| call.operand(index)) {
            let (bits, shape) = (self.bits(argument)?, self.shape(argument.ty())?);
            for lane in 0..shape.lanes {
                let next = self.lane(bits, shape, lane, extend)?;
                let combine = |total| self.with_flags(flags, |walker| walker.build.binary(op, total, next));
                total = Some(total.map_or(next, combine));
            }
        }
        let (total, width) = (self.join(total), self.shape(call.ty())?.bits());
        Ok(self.slice(total, 0, width))
    }

    fn frexp(&mut self, call: Node<'m>, with_mantissa: bool) -> Result<Bits> {
        let exponents = self.shape(if with_mantissa { call.ty().member(1) } else { call.ty() })?;
        let Some(ty) = exponents.lane_type().filter(|&ty| ty != Type::I1) else {
            return unsupported_types(call);
        };
        let exponent = move |build: &mut Builder<'_>, x| {
            let exponent = build.convert(ConvertOp::FrexpExp, x, build.function.ty(x).as_int());
            resize_int(build, exponent, ty, Extend::Sign)
        };
        if with_mantissa {
            self.map_to_pair(call, |build, [x]| (build.unary(UnaryOp::FrexpMant, x), exponent(build, x)))
        } else {
            self.map_lanes(call, Extend::Zero, Flags::empty(), |build, [x]| exponent(build, x))
        }
    }

    /// As [`Self::map_lanes`], for a result that is a struct of two scalars or vectors.
    fn map_to_pair<const N: usize>(
        &mut self,
        call: Node<'m>,
        mut compute: impl FnMut(&mut Builder<'_>, [Value; N]) -> (Value, Value),
    ) -> Result<Bits> {
        let shape = self.shape(call.operand(0).ty())?;
        let mut members = (Scalars::new(), Scalars::new());
        for lane in 0..shape.lanes {
            let mut operands = [Value::new(0); N];
            for (index, operand) in (0..).zip(&mut operands) {
                let bits = self.bits(call.operand(index))?;
                *operand = self.lane(bits, shape, lane, Extend::Zero)?;
            }
            members.extend([compute(&mut self.build, operands)]);
        }
        Ok(self.join(members.0.into_iter().chain(members.1)))
    }
}

fn with_overflow(build: &mut Builder<'_>, op: BinaryOp, signed: bool, a: Value, b: Value) -> (Value, Value) {
    let (result, ty) = (build.binary(op, a, b), build.function.ty(a));
    let overflow = match (op, signed) {
        (BinaryOp::Add, false) => build.icmp(IntPredicate::Ult, result, a),
        (BinaryOp::Sub, false) => build.icmp(IntPredicate::Ult, a, b),
        (BinaryOp::Add | BinaryOp::Sub, true) => {
            // Without overflow, the result is below `a` exactly when `b` pulls it down.
            let zero = build.constant(ty, 0);
            let pulls =
                build.icmp(if op == BinaryOp::Add { IntPredicate::Slt } else { IntPredicate::Sgt }, b, zero);
            let fell = build.icmp(IntPredicate::Slt, result, a);
            build.binary(BinaryOp::Xor, pulls, fell)
        }
        _ => {
            let [a, b, result] = [a, b, result].map(|x| resize_int(build, x, Type::I64, Extend::of(signed)));
            let exact = build.binary(op, a, b);
            build.icmp(IntPredicate::Ne, exact, result)
        }
    };
    (result, overflow)
}

fn funnel_shift(build: &mut Builder<'_>, left: bool, [high, low, amount]: [Value; 3]) -> Value {
    let ty = build.function.ty(high);
    let last = u64::from(ty.bits() - 1);
    match build.function.as_const(amount).map(|amount| amount & last) {
        Some(0) => return if left { high } else { low },
        Some(amount) if ty == Type::I32 && left => {
            let amount = build.constant(ty, 32 - amount);
            return build.ternary(TernaryOp::AlignBit, high, low, amount);
        }
        _ if ty == Type::I32 && !left => return build.ternary(TernaryOp::AlignBit, high, low, amount),
        _ => {}
    }
    // The other operand shifts by one and then by the rest, so that no shift is by the whole width.
    let (near, far) = if left {
        ((BinaryOp::Shl, high), (BinaryOp::LShr, low))
    } else {
        ((BinaryOp::LShr, low), (BinaryOp::Shl, high))
    };
    let amount = build.binary_const(BinaryOp::And, amount, last);
    let rest = build.binary_const(BinaryOp::Xor, amount, last);
    let once = build.binary_const(far.0, far.1, 1);
    let (near, far) = (build.binary(near.0, near.1, amount), build.binary(far.0, once, rest));
    build.binary(BinaryOp::Or, near, far)
}

fn three_way(build: &mut Builder<'_>, signed: bool, a: Value, b: Value, ty: Type) -> Value {
    let less = if signed { IntPredicate::Slt } else { IntPredicate::Ult };
    let (below, above) = (build.icmp(less, a, b), build.icmp(less, b, a));
    let (minus_one, positive) = (build.constant(ty, u64::MAX), build.convert(ConvertOp::ZExt, above, ty));
    build.select(below, minus_one, positive)
}

/// The conversion to 32 bits saturates already.
fn saturate(build: &mut Builder<'_>, signed: bool, x: Value, bits: u32) -> Value {
    let int = build.convert(if signed { ConvertOp::FpToSi } else { ConvertOp::FpToUi }, x, Type::I32);
    match (bits, signed) {
        (32, _) => int,
        (_, false) => build.binary_const(BinaryOp::UMin, int, (1 << bits) - 1),
        (_, true) => clamp(build, int, (1 << (bits - 1)) - 1),
    }
}

/// Into `!max..=max`.
fn clamp(build: &mut Builder<'_>, x: Value, max: u64) -> Value {
    let below = build.binary_const(BinaryOp::SMin, x, max);
    build.binary_const(BinaryOp::SMax, below, !max)
}

fn ldexp(build: &mut Builder<'_>, x: Value, mut exponent: Value) -> Value {
    if build.function.ty(exponent) == Type::I64 {
        exponent = clamp(build, exponent, i32::MAX as u64);
    }
    let exponent = resize_int(build, exponent, Type::I32, Extend::Sign);
    build.binary(BinaryOp::Ldexp, x, exponent)
}
