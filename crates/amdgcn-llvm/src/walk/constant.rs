//! Constants and constant expressions as operands.

use amdgcn_ir::{Function, Op, Value};

use super::bits::Scalars;
use super::linkage::is_interposable;
use super::refusal::{Result, too_large, unsupported};
use super::split_value::SplitValue;
use super::walker::Walker;
use crate::body::Node;
use crate::ffi::{Ty, TypeKind, Val, ValueKind};
use crate::limits;

/// How many constant expressions one operand may expand to. They can share parts, so depth is no bound.
const EXPRESSIONS: u32 = 4096;

impl<'m> Walker<'_, 'm> {
    /// The bits of a constant. What needs no instruction here is remembered.
    pub(super) fn constant(&mut self, value: Val<'m>) -> Result<SplitValue> {
        if let Some(&bits) = self.constants.get(&value) {
            return Ok(bits);
        }
        if self.constant_depth == 0 {
            self.constant_expressions = 0;
        }
        if self.constant_depth > limits::NESTING || self.constant_expressions > EXPRESSIONS {
            return too_large("a constant", limits::NESTING, "levels of nesting, or too many operations");
        }
        let before = self.build.function.insts(self.build.block).len();
        self.constant_depth += 1;
        let bits = self.new_constant(value);
        self.constant_depth -= 1;
        let bits = bits?;
        let is_global = value.kind() == ValueKind::LLVMGlobalVariableValueKind;
        if is_global || before == self.build.function.insts(self.build.block).len() {
            self.remember(Node::constant(value), bits);
        }
        Ok(bits)
    }

    fn new_constant(&mut self, value: Val<'m>) -> Result<SplitValue> {
        use ValueKind::*;
        let ty = value.ty();
        let info = self.type_info(ty)?;
        let members =
            ty.member_count().or((ty.kind() == TypeKind::LLVMVectorTypeKind).then_some(info.lanes.into()));
        let parts: Scalars = match (value.kind(), members) {
            (LLVMUndefValueValueKind | LLVMPoisonValueKind, _) => return self.undefined(ty),
            (LLVMConstantExprValueKind, _) => {
                self.constant_expressions += 1;
                return self.operation(Node::constant(value), value.constant_opcode());
            }
            (LLVMGlobalVariableValueKind, _) => [self.global_address(value)?].into_iter().collect(),
            (LLVMGlobalAliasValueKind, _) if !is_interposable(value) => {
                return self.constant(value.aliasee());
            }
            (LLVMFunctionValueKind | LLVMGlobalAliasValueKind | LLVMGlobalIFuncValueKind, _) => {
                return unsupported(format_args!("the address of `{}`", value.name()));
            }
            (_, Some(count)) => self.constant_members(value, count as u32)?,
            _ if let (Some(bits), Some(ty)) = (value.constant_bits(), info.lane_type()) => {
                [self.build.constant(ty, bits)].into_iter().collect()
            }
            _ if value.is_zero() => {
                self.carrier_types(ty)?.iter().map(|&ty| self.build.constant(ty, 0)).collect()
            }
            (LLVMConstantIntValueKind, _) => {
                let halves =
                    value.constant_limbs().into_iter().flat_map(|limb| [limb as u32, (limb >> 32) as u32]);
                let limbs: Scalars = halves.map(|half| self.build.i32(half)).collect();
                let limbs = self.join(limbs);
                return Ok(self.slice(limbs, 0, info.lane_bits));
            }
            _ => return unsupported(format_args!("this constant of type `{ty}`")),
        };
        Ok(self.join(parts))
    }

    fn constant_members(&mut self, value: Val<'m>, count: u32) -> Result<Scalars> {
        let mut parts = Scalars::new();
        for index in 0..count {
            let Some(member) = value.element(index) else { return unsupported("this aggregate constant") };
            let bits = self.constant(member)?;
            parts.extend_from_slice(self.parts(bits));
        }
        Ok(parts)
    }

    pub(super) fn undefined(&mut self, ty: Ty<'m>) -> Result<SplitValue> {
        let parts: Scalars =
            self.carrier_types(ty)?.iter().map(|&ty| self.build.function.undef(ty)).collect();
        Ok(self.join(parts))
    }

    /// The address goes in the entry block, so that one instruction serves every use.
    fn global_address(&mut self, global: Val<'m>) -> Result<Value> {
        let id = self.shared.global(global)?;
        let ty = self.shared.output.globals[id].space.pointer_type();
        let block = std::mem::replace(&mut self.build.block, Function::ENTRY);
        let address = self.build.value(Op::GlobalAddress(id), &[], ty);
        self.build.block = block;
        Ok(address)
    }
}
