//! How a function, a variable or an alias links.

use amdgcn_ir::{Binding, Linkage, Visibility};
use llvm_sys::LLVMLinkage::*;
use llvm_sys::LLVMVisibility::*;

use super::refusal::{Result, too_large};
use crate::ffi::{Val, ValueKind};
use crate::limits;

/// A member of a comdat becomes weak, which lets the linker keep one of several copies just the same.
pub(super) fn linkage(symbol: Val<'_>) -> Linkage {
    let is_alias = symbol.kind() == ValueKind::LLVMGlobalAliasValueKind;
    let binding = match symbol.linkage() {
        LLVMPrivateLinkage => Binding::Private,
        LLVMInternalLinkage => Binding::Internal,
        LLVMCommonLinkage => Binding::Common,
        LLVMExternalLinkage if !is_alias && symbol.is_in_comdat() => Binding::Weak,
        LLVMExternalLinkage | LLVMAvailableExternallyLinkage => Binding::Global,
        _ => Binding::Weak,
    };
    let visibility = match symbol.visibility() {
        LLVMDefaultVisibility => Visibility::Default,
        LLVMHiddenVisibility => Visibility::Hidden,
        LLVMProtectedVisibility => Visibility::Protected,
    };
    Linkage { binding, visibility }
}

/// Whether this object defines a variable or a function. An `available_externally` one is only a copy to read.
pub(super) fn is_defined_here(symbol: Val<'_>) -> bool {
    !symbol.is_declaration() && symbol.linkage() != LLVMAvailableExternallyLinkage
}

/// Whether `symbol` is a function that is inlined where it is called, and so has no symbol in the object.
pub(super) fn is_callable(symbol: Val<'_>) -> bool {
    symbol.kind() == ValueKind::LLVMFunctionValueKind
        && !symbol.is_declaration()
        && symbol.entry_convention().is_none()
}

/// Whether the linker may put another definition, with another meaning, in the place of this one.
pub(super) fn is_interposable(symbol: Val<'_>) -> bool {
    matches!(symbol.linkage(), LLVMWeakAnyLinkage | LLVMLinkOnceAnyLinkage)
}

/// The alignment that a function or a variable states.
pub(super) fn stated_alignment(symbol: Val<'_>) -> Result<Option<u32>> {
    match symbol.alignment() {
        0 => Ok(None),
        align @ ..=limits::ALIGNMENT => Ok(Some(align)),
        _ => too_large(&format!("the alignment of `{}`", symbol.name()), limits::ALIGNMENT, "bytes"),
    }
}
