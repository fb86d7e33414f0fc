//! Whom an instruction calls.

use std::borrow::Cow;

use amdgcn_image::Intrinsic;

use crate::ffi::{Opcode, Val, ValueKind};

/// The function that an instruction calls directly.
pub(super) fn callee(inst: Val<'_>) -> Option<Val<'_>> {
    let callee = (inst.opcode() == Opcode::LLVMCall).then(|| inst.callee());
    callee.filter(|callee| callee.kind() == ValueKind::LLVMFunctionValueKind)
}

pub(super) fn image_callee(inst: Val<'_>) -> Option<Cow<'_, str>> {
    callee(inst).map(Val::name).filter(|name| Intrinsic::claims(name))
}
