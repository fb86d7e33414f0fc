//! Calls of functions, and the callable functions that they reach.
//!
//! An argument or a result is passed as the scalars that carry it through a phi. There is no ABI to follow, since
//! every call is inlined.

use amdgcn_ir::{AddressSpace, CalleeId, Op, ReturnPart, SlotLayout, Type};

use super::bits::Scalars;
use super::pointer::address_space;
use super::refusal::{Result, refuse, unsupported};
use super::split_value::SplitValue;
use super::walker::Walker;
use crate::body::Node;
use crate::ffi::{Ty, Val, ValueKind};

/// The function behind any aliases.
fn aliased(mut callee: Val<'_>) -> Val<'_> {
    while callee.kind() == ValueKind::LLVMGlobalAliasValueKind {
        callee = callee.aliasee();
    }
    callee
}

impl<'m> Walker<'_, 'm> {
    /// A call of anything but an intrinsic or inline assembly.
    pub(super) fn call_function(&mut self, call: Node<'m>) -> Result<SplitValue> {
        let id = self.callee_id(call)?;
        let mut operands = Scalars::new();
        for argument in (0..call.llvm.argument_count()).map(|index| call.operand(index)) {
            let (types, bits) = (self.carrier_types(argument.ty())?, self.bits(argument)?);
            operands.extend(self.split(bits, &types));
        }
        let types = self.carrier_types(call.ty())?;
        let results = self.build.values(Op::Call(id), &operands, &types);
        Ok(self.join(results))
    }

    /// Numbers the callee, which puts it among the functions that are still to be walked.
    fn callee_id(&mut self, call: Node<'m>) -> Result<CalleeId> {
        let callee = aliased(call.llvm.callee());
        if callee.kind() != ValueKind::LLVMFunctionValueKind {
            let name = callee.name();
            let through = if name.is_empty() { String::new() } else { format!(" through `{name}`") };
            return refuse(
                format!("an indirect call{through} is not supported"),
                "call each possible function by its name, or compile this function with llc",
            );
        }
        let fault = if callee.is_declaration() {
            Some((
                "is not defined in this module",
                "link its definition in first, for example with `llvm-link`",
            ))
        } else if callee.entry_convention().is_some() {
            Some(("is a shader or a kernel", "move its body to a callable function"))
        } else if callee.value_type().is_variadic() {
            Some((
                "takes a variable number of arguments",
                "expand it first, with `opt -passes=expand-variadics`",
            ))
        } else if callee.value_type() != call.llvm.called_type() {
            Some(("has another type than the call", "correct the call"))
        } else if !call.llvm.has_convention_of(callee) {
            Some(("has another calling convention than the call", "correct the call"))
        } else {
            None
        };
        if let Some((fault, help)) = fault {
            return refuse(format!("the called function `{}` {fault}", callee.name()), help);
        }
        let callables = &mut self.shared.callables;
        Ok(*self.shared.callable_ids.entry(callee).or_insert_with(|| callables.push(callee)))
    }

    /// The parameters and the result of a function that is walked because it is called.
    pub(super) fn callable_signature(&mut self) -> Result {
        self.attributes()?;
        if self.source.function.has_prologue_data() {
            return unsupported("prologue data");
        }
        for (param, position) in self.source.params().zip(1..) {
            let types = self.carrier_types(param.ty())?;
            let parts: Scalars =
                types.iter().map(|&ty| self.build.function.add_param(ty, 1, false).at(0)).collect();
            let mut bits = self.join(parts);
            if let Some(ty) = self.source.function.attribute_type(position, self.shared.kinds.by_value) {
                bits = self.copy_argument(param, position, bits, ty)?;
            }
            self.remember(param, bits);
        }
        let types = self.carrier_types(self.source.function.value_type().return_type())?;
        self.build.function.returns = types.iter().map(|&ty| ReturnPart { ty, lanes: 1 }).collect();
        Ok(())
    }

    /// A `byval` parameter points at the callee's own copy of the `ty` that the argument points at.
    fn copy_argument(
        &mut self,
        param: Node<'m>,
        position: u32,
        argument: SplitValue,
        ty: Ty<'m>,
    ) -> Result<SplitValue> {
        if address_space(param.ty())? != AddressSpace::Private {
            return refuse("a `byval` argument is outside private memory", "put it in address space 5");
        }
        let stated = self.source.function.attribute(position, self.shared.kinds.align);
        let align = stated.map_or(self.shared.layout.align(ty), |align| align.min(1 << 31) as u32);
        let size = self.shared.object_size(ty, 1)?;
        let slot = self.build.function.stack_slots.push(SlotLayout { size, align: align.max(4) });
        let source = self.piece(argument, 0, Type::I32);
        let copy = self.build.value(Op::StackAddress(slot), &[], Type::I32);
        self.copy_private(copy, source, size, align);
        Ok(self.join([copy]))
    }
}
