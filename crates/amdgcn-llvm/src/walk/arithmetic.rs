//! Floating-point arithmetic and comparisons, and selects, lane by lane.

use amdgcn_ir::{BinaryOp, Builder, Flags, FloatPredicate, Op, Type, UnaryOp, Value};
use smallvec::SmallVec;

use super::bits::{Scalars, push_lane_types};
use super::call::unsupported_types;
use super::refusal::Result;
use super::split_value::SplitValue;
use super::type_info::{Element, TypeInfo};
use super::walker::Walker;
use crate::body::Node;
use crate::ffi::Opcode;

/// How an integer that the IR cannot compute with (`i1`, or an odd width such as `i24`) is widened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extend {
    Zero,
    Sign,
}

impl Extend {
    pub fn of(signed: bool) -> Self {
        if signed { Self::Sign } else { Self::Zero }
    }
}

impl<'m> Walker<'_, 'm> {
    pub(super) fn float_arithmetic(&mut self, inst: Node<'m>, opcode: Opcode) -> Result<SplitValue> {
        let op = match opcode {
            Opcode::LLVMFNeg => return self.float_op(inst, Op::Unary(UnaryOp::FNeg), 1),
            Opcode::LLVMFAdd => BinaryOp::FAdd,
            Opcode::LLVMFSub => BinaryOp::FSub,
            Opcode::LLVMFMul => BinaryOp::FMul,
            Opcode::LLVMFDiv => BinaryOp::FDiv,
            _ => BinaryOp::FRem,
        };
        self.float_op(inst, Op::Binary(op), 2)
    }

    /// An operation whose first `arity` operands and result have one floating-point type or vector of it.
    pub(super) fn float_op(&mut self, inst: Node<'m>, op: Op, arity: usize) -> Result<SplitValue> {
        let info = self.type_info(inst.ty())?;
        let lane_type = info.arithmetic_type()?;
        if !op.accepts(&[lane_type; 3][..arity], &[lane_type]) {
            return unsupported_types(inst);
        }
        let flags = self.fast_math(inst);
        let mut sources = [SplitValue::NONE; 3];
        for (index, source) in (0..).zip(&mut sources[..arity]) {
            *source = self.bits(inst.operand(index))?;
        }
        let (mut results, mut offset) = (self.join([]), 0);
        while offset < info.bits() {
            let packed = lane_type == Type::F16 && op.takes_packed() && offset + 32 <= info.bits();
            let ty = if packed { Type::F16x2 } else { lane_type };
            let mut operands = [Value::new(0); 3];
            for (operand, &source) in operands.iter_mut().zip(&sources[..arity]) {
                *operand = self.piece(source, offset, ty);
            }
            let result = self.with_flags(flags, |walker| walker.build.value(op, &operands[..arity], ty));
            self.extend(&mut results, result);
            offset += ty.bits();
        }
        Ok(results)
    }

    /// The flags of an instruction that takes fast-math flags.
    pub(super) fn fast_math(&self, inst: Node<'m>) -> Flags {
        // LLVM has reassociation in bit 0, and then our first six flags in our order.
        let raw = inst.llvm.fast_math() as u16;
        let flags = Flags::from_bits_retain(raw >> 1 & 0x3f | (raw & 1) << 6) | self.float_flags;
        let fpmath = || inst.llvm.metadata(self.shared.kinds.fpmath)?.only_node_operand()?.constant_bits();
        let Some(ulps) = inst.llvm.has_metadata().then(fpmath).flatten() else { return flags };
        let steps = [(1.0, Flags::ULP_1), (2.0, Flags::ULP_2), (2.5, Flags::ULP_2_5)];
        let allowed = steps.into_iter().filter(|&(least, _)| f32::from_bits(ulps as u32) >= least);
        flags | allowed.map(|(_, flag)| flag).collect()
    }

    /// Computes each lane of the result from that lane of the first `N` operands. `compute` may return an
    /// integer that is wider than the lane.
    pub(super) fn map_lanes<const N: usize>(
        &mut self,
        inst: Node<'m>,
        extend: Extend,
        flags: Flags,
        mut compute: impl FnMut(&mut Builder<'_>, [Value; N]) -> Value,
    ) -> Result<SplitValue> {
        let result = self.type_info(inst.ty())?;
        let mut sources = [(SplitValue::NONE, result); N];
        for (index, source) in (0..).zip(&mut sources) {
            *source = (self.bits(inst.operand(index))?, self.type_info(inst.operand(index).ty())?);
        }
        let mut parts = Scalars::new();
        for lane in 0..result.lanes {
            let mut operands = [Value::new(0); N];
            for (operand, (bits, info)) in operands.iter_mut().zip(sources) {
                *operand = self.lane(bits, info, lane.min(info.lanes - 1), extend)?;
            }
            let value = self.with_flags(flags, |walker| compute(&mut walker.build, operands));
            if self.build.function.ty(value).bits() == result.lane_bits {
                parts.push(value);
            } else {
                let wide = self.join([value]);
                self.slice_into(wide, 0, result.lane_bits, &mut parts);
            }
        }
        Ok(self.join(parts.iter().copied()))
    }

    /// One lane, in a type that the IR computes with.
    #[inline]
    pub(super) fn lane(
        &mut self,
        bits: SplitValue,
        info: TypeInfo,
        lane: u32,
        extend: Extend,
    ) -> Result<Value> {
        let (ty, offset) = (info.arithmetic_type()?, lane * info.lane_bits);
        if ty.bits() == info.lane_bits {
            let value = self.piece(bits, offset, ty);
            return Ok(if ty == Type::I1 {
                self.build.resize(value, Type::I32, extend == Extend::Sign)
            } else {
                value
            });
        }
        let field = self.slice(bits, offset, info.lane_bits);
        let mut value = self.piece(field, 0, ty);
        if extend == Extend::Sign {
            for op in [BinaryOp::Shl, BinaryOp::AShr] {
                value = self.build.binary_const(op, value, (ty.bits() - info.lane_bits).into());
            }
        }
        Ok(value)
    }

    /// The first lane of an operand, in a type that the IR computes with.
    pub(super) fn number(&mut self, value: Node<'m>, extend: Extend) -> Result<Value> {
        let (bits, info) = (self.bits(value)?, self.type_info(value.ty())?);
        self.lane(bits, info, 0, extend)
    }

    pub(super) fn compare_floats(&mut self, inst: Node<'m>, predicate: u64) -> Result<SplitValue> {
        let flags = self.fast_math(inst);
        self.map_lanes(inst, Extend::Zero, flags, |build, [a, b]| float_comparison(build, predicate, a, b))
    }

    pub(super) fn select(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        let (info, conditions) = (self.type_info(inst.ty())?, self.type_info(inst.operand(0).ty())?.lanes);
        let is_float = matches!(info.element, Element::Half | Element::Float | Element::Double);
        let flags = if is_float { self.fast_math(inst) } else { Flags::empty() };
        if info.lanes == 1
            && let Some(ty) = info.carrier_type()
        {
            let condition = self.scalar(inst.operand(0), Type::I1)?;
            let (a, b) = (self.scalar(inst.operand(1), ty)?, self.scalar(inst.operand(2), ty)?);
            let chosen = self.with_flags(flags, |walker| walker.build.select(condition, a, b));
            return Ok(self.join([chosen]));
        }
        let mut types = SmallVec::new();
        match conditions {
            1 => types = self.carrier_types(inst.ty())?,
            _ => (0..conditions).for_each(|_| push_lane_types(info, &mut types)),
        }
        let condition = self.bits(inst.operand(0))?;
        let (a, b) = (self.bits(inst.operand(1))?, self.bits(inst.operand(2))?);
        let pairs = self.split(a, &types).into_iter().zip(self.split(b, &types));
        let per_condition = types.len() as u32 / conditions;
        let choose = |((a, b), index)| {
            let condition = self.piece(condition, index / per_condition, Type::I1);
            self.with_flags(flags, |walker| walker.build.select(condition, a, b))
        };
        let chosen: Scalars = pairs.zip(0..).map(choose).collect();
        Ok(self.join(chosen))
    }
}

/// A comparison by LLVM's number, of which 0 is never true and 15 always.
pub(super) fn float_comparison(build: &mut Builder<'_>, number: u64, a: Value, b: Value) -> Value {
    match FloatPredicate::ALL.get((number as usize).wrapping_sub(1)) {
        Some(&predicate) => build.fcmp(predicate, a, b),
        None => build.bool(number != 0),
    }
}
