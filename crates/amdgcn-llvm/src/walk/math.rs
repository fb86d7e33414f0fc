//! The math intrinsics on floats that mix types, or have two results.

use amdgcn_ir::{BinaryOp, Builder, ConvertOp, Flags, Op, Type, UnaryOp, Value};

use super::arithmetic::Extend;
use super::bits::Scalars;
use super::call::{flag, unsupported_types};
use super::callee::MathCall;
use super::refusal::Result;
use super::split_value::SplitValue;
use super::walker::Walker;
use crate::body::Node;

impl<'m> Walker<'_, 'm> {
    pub(super) fn math(&mut self, call: Node<'m>, kind: MathCall) -> Result<SplitValue> {
        let operand = self.type_info(call.operand(0).ty())?;
        operand.arithmetic_type()?;
        let mut flags = if call.llvm.takes_fast_math() { self.fast_math(call) } else { Flags::empty() };
        match kind {
            MathCall::Reduce(op) => self.reduce(call, op, flags),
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
            MathCall::RoundToInt(op) => match self.type_info(call.ty())?.lane_type() {
                None | Some(Type::I1) => unsupported_types(call),
                Some(ty) => self.map_lanes(call, Extend::Zero, flags, |build, [x]| {
                    let whole = build.unary(op, x);
                    build.convert(ConvertOp::FpToSi, whole, ty)
                }),
            },
            MathCall::PowI if self.type_info(call.operand(1).ty())?.lane_bits > 32 => unsupported_types(call),
            MathCall::PowI => self.map_lanes(call, Extend::Sign, flags, |build, [x, n]| {
                let n = build.resize(n, Type::I32, true);
                build.binary(BinaryOp::PowI, x, n)
            }),
            MathCall::SinCos => self
                .map_to_pair(call, |build, [x]| (build.unary(UnaryOp::Sin, x), build.unary(UnaryOp::Cos, x))),
            MathCall::DivScale if operand.lanes > 1 || operand.lane_bits < 32 => unsupported_types(call),
            MathCall::DivScale => self.map_to_pair(call, |build, pair: [_; 2]| {
                let op = Op::DivScale { numerator: flag(call, 2) };
                let results = build.values(op, &pair, &[build.function.ty(pair[0]), Type::I1]);
                (results.at(0), results.at(1))
            }),
        }
    }

    /// Folds the lanes of every argument from the left: `fadd` and `fmul` have a start value first.
    fn reduce(&mut self, call: Node<'m>, op: BinaryOp, flags: Flags) -> Result<SplitValue> {
        let mut total = None;
        for argument in (0..call.llvm.argument_count()).map(|index| call.operand(index)) {
            let (bits, info) = (self.bits(argument)?, self.type_info(argument.ty())?);
            for lane in 0..info.lanes {
                let next = self.lane(bits, info, lane, Extend::Zero)?;
                let combine = |total| self.with_flags(flags, |walker| walker.build.binary(op, total, next));
                total = Some(total.map_or(next, combine));
            }
        }
        let (total, width) = (self.join(total), self.type_info(call.ty())?.bits());
        Ok(self.slice(total, 0, width))
    }

    fn frexp(&mut self, call: Node<'m>, with_mantissa: bool) -> Result<SplitValue> {
        let exponents = self.type_info(if with_mantissa { call.ty().member(1) } else { call.ty() })?;
        let Some(ty) = exponents.lane_type().filter(|&ty| ty != Type::I1) else {
            return unsupported_types(call);
        };
        let exponent = move |build: &mut Builder<'_>, x| {
            let natural = if build.function.ty(x) == Type::F16 { Type::I16 } else { Type::I32 };
            let exponent = build.convert(ConvertOp::FrexpExp, x, natural);
            build.resize(exponent, ty, true)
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
    ) -> Result<SplitValue> {
        let info = self.type_info(call.operand(0).ty())?;
        let mut members = (Scalars::new(), Scalars::new());
        for lane in 0..info.lanes {
            let mut operands = [Value::new(0); N];
            for (index, operand) in (0..).zip(&mut operands) {
                let bits = self.bits(call.operand(index))?;
                *operand = self.lane(bits, info, lane, Extend::Zero)?;
            }
            members.extend([compute(&mut self.build, operands)]);
        }
        Ok(self.join(members.0.into_iter().chain(members.1)))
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
    let exponent = build.resize(exponent, Type::I32, true);
    build.binary(BinaryOp::Ldexp, x, exponent)
}
