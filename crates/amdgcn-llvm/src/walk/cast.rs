//! Conversions between integers and floats, and `freeze`.

use amdgcn_ir::{Builder, ConvertOp, Flags, Type, Value};

use super::arithmetic::Extend;
use super::bits::{Bits, Scalars};
use super::{Result, Walker};
use crate::body::Node;
use crate::ffi::Opcode;

/// An integer as another integer type.
pub(super) fn resize_int(build: &mut Builder<'_>, value: Value, ty: Type, extend: Extend) -> Value {
    let from = build.function.ty(value);
    let op = match build.function.as_const(value) {
        _ if from == ty => return value,
        Some(bits) if extend == Extend::Sign => return build.constant(ty, from.sign_extend(bits) as u64),
        Some(bits) => return build.constant(ty, bits),
        None if from.bits() > ty.bits() => ConvertOp::Trunc,
        None if extend == Extend::Sign => ConvertOp::SExt,
        None => ConvertOp::ZExt,
    };
    build.convert(op, value, ty)
}

impl<'m> Walker<'_, 'm> {
    /// Cuts each lane or fills it up with zeros: `trunc`, `zext`, `ptrtoint` and `inttoptr`.
    pub(super) fn resize(&mut self, inst: Node<'m>) -> Result<Bits> {
        let (from, to) = (self.shape(inst.operand(0).ty())?, self.shape(inst.ty())?);
        let bits = self.bits(inst.operand(0))?;
        if from.lane_bits == to.lane_bits {
            return Ok(bits);
        }
        let is_whole = self.parts(bits).len() == from.lanes as usize || from.lane_bits < to.lane_bits;
        if let (Some(_), Some(ty), true) = (from.lane_type(), to.lane_type(), is_whole) {
            let resize = |build: &mut Builder<'_>, [x]: [Value; 1]| resize_int(build, x, ty, Extend::Zero);
            return self.map_lanes(inst, Extend::Logical, Flags::empty(), resize);
        }
        let mut parts = Scalars::new();
        for lane in 0..from.lanes {
            self.slice_into(bits, lane * from.lane_bits, from.lane_bits.min(to.lane_bits), &mut parts);
            self.push_zeros(to.lane_bits.saturating_sub(from.lane_bits), &mut parts);
        }
        Ok(self.join(parts))
    }

    pub(super) fn sign_extend(&mut self, inst: Node<'m>) -> Result<Bits> {
        let ty = self.shape(inst.ty())?.arithmetic_type()?;
        let is_condition = self.shape(inst.operand(0).ty())?.lane_bits == 1;
        let extend = if is_condition { Extend::Logical } else { Extend::Sign };
        self.map_lanes(inst, extend, Flags::empty(), |build, [x]| resize_int(build, x, ty, Extend::Sign))
    }

    pub(super) fn convert(&mut self, inst: Node<'m>, opcode: Opcode) -> Result<Bits> {
        let op = match opcode {
            Opcode::LLVMFPToUI => ConvertOp::FpToUi,
            Opcode::LLVMFPToSI => ConvertOp::FpToSi,
            Opcode::LLVMUIToFP => ConvertOp::UiToFp,
            Opcode::LLVMSIToFP => ConvertOp::SiToFp,
            Opcode::LLVMFPTrunc => ConvertOp::FpTrunc,
            _ => ConvertOp::FpExt,
        };
        let ty = match self.shape(inst.ty())?.arithmetic_type()? {
            Type::I1 => Type::I32,
            ty => ty,
        };
        let flags = if inst.llvm.takes_fast_math() { self.fast_math(inst) } else { Flags::empty() };
        self.map_lanes(inst, Extend::of(op == ConvertOp::SiToFp), flags, |build, [x]| {
            build.convert(op, x, ty)
        })
    }

    /// Only undef itself may differ from use to use: whatever an instruction computes sits in a register.
    pub(super) fn freeze(&mut self, inst: Node<'m>) -> Result<Bits> {
        let bits = self.bits(inst.operand(0))?;
        let mut parts = Scalars::from(self.parts(bits));
        let function = &mut *self.build.function;
        for part in &mut parts {
            if function.is_undef(*part) {
                *part = function.constant(function.ty(*part), 0);
            }
        }
        Ok(self.join(parts))
    }
}
