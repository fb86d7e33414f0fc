//! Conversions between floats, and `freeze`.

use amdgcn_ir::{ConvertOp, Flags};

use super::arithmetic::Extend;
use super::bits::Scalars;
use super::refusal::Result;
use super::split_value::SplitValue;
use super::walker::Walker;
use crate::body::Node;

impl<'m> Walker<'_, 'm> {
    pub(super) fn resize_float(&mut self, inst: Node<'m>, op: ConvertOp) -> Result<SplitValue> {
        let ty = self.type_info(inst.ty())?.arithmetic_type()?;
        let flags = if inst.llvm.takes_fast_math() { self.fast_math(inst) } else { Flags::empty() };
        self.map_lanes(inst, Extend::Zero, flags, |build, [x]| build.convert(op, x, ty))
    }

    /// Only undef itself may differ from use to use: whatever an instruction computes sits in a register.
    pub(super) fn freeze(&mut self, inst: Node<'m>) -> Result<SplitValue> {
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
