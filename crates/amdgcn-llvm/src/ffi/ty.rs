//! Types, and their layout in an AMD GPU's memory.
//!
//! inkwell's types, which its data layout takes too, cannot stand for every type that an input may have.

use std::ffi::CStr;
use std::fmt;
use std::marker::PhantomData;

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMTypeRef;
use llvm_sys::target::*;

use super::{TypeKind, getters, take_message, truth};

/// An LLVM type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Ty<'m>(pub(super) LLVMTypeRef, PhantomData<&'m ()>);

impl Ty<'_> {
    pub(super) fn new(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }

    getters! {
        fn kind() -> TypeKind = LLVMGetTypeKind;
        /// Of an integer.
        fn int_bits() -> u32 = LLVMGetIntTypeWidth;
        /// Of a pointer.
        fn address_space() -> u32 = LLVMGetPointerAddressSpace;
        /// Of a vector or an array.
        fn element() -> Self = LLVMGetElementType => Self::new;
        /// Of a vector.
        fn lanes() -> u32 = LLVMGetVectorSize;
        /// Of a function type.
        fn return_type() -> Self = LLVMGetReturnType => Self::new;
        /// Of a function type.
        fn is_variadic() -> bool = LLVMIsFunctionVarArg => truth;
        fn is_sized() -> bool = LLVMTypeIsSized => truth;
    }

    /// How many members a struct or an array has; `None` for other types.
    pub fn member_count(self) -> Option<u64> {
        // SAFETY: the kind is checked.
        match self.kind() {
            TypeKind::LLVMStructTypeKind => Some(unsafe { LLVMCountStructElementTypes(self.0) }.into()),
            TypeKind::LLVMArrayTypeKind => Some(unsafe { LLVMGetArrayLength2(self.0) }),
            _ => None,
        }
    }

    /// The type of an existing member of a struct, an array or a vector.
    pub fn member(self, index: u32) -> Self {
        match self.kind() {
            // SAFETY: the kind is checked.
            TypeKind::LLVMStructTypeKind => Self::new(unsafe { LLVMStructGetTypeAtIndex(self.0, index) }),
            _ => self.element(),
        }
    }

    /// The integer type of `bits` bits in this type's context.
    pub fn sibling_int(self, bits: u32) -> Self {
        // SAFETY: every type has a context.
        Self::new(unsafe { LLVMIntTypeInContext(LLVMGetTypeContext(self.0), bits) })
    }
}

impl fmt::Display for Ty<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: any type can be printed, and the message is ours to free.
        f.write_str(&unsafe { take_message(LLVMPrintTypeToString(self.0)) })
    }
}

/// The sizes and offsets of sized types. Like llc, we use the target's whatever the module says.
pub(crate) struct Layout(LLVMTargetDataRef);

impl Layout {
    const AMDGCN: &'static CStr = c"e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32\
        -p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128\
        -v192:256-v256:256-v512:512-v1024:1024-v2048:2048";

    pub fn amdgcn() -> Self {
        // SAFETY: the string is a valid layout.
        Self(unsafe { LLVMCreateTargetData(Self::AMDGCN.as_ptr()) })
    }

    /// The distance between two elements of an array.
    pub fn stride(&self, ty: Ty<'_>) -> u64 {
        // SAFETY: see the comment of the `ffi` module.
        unsafe { LLVMABISizeOfType(self.0, ty.0) }
    }

    /// The bits of a value, without padding.
    pub fn bits(&self, ty: Ty<'_>) -> u64 {
        // SAFETY: see the comment of the `ffi` module.
        unsafe { LLVMSizeOfTypeInBits(self.0, ty.0) }
    }

    pub fn align(&self, ty: Ty<'_>) -> u32 {
        // SAFETY: see the comment of the `ffi` module.
        unsafe { LLVMABIAlignmentOfType(self.0, ty.0) }
    }

    /// The offset of a member of a struct, an array or a vector.
    pub fn offset(&self, ty: Ty<'_>, index: u32) -> u64 {
        match ty.kind() {
            // SAFETY: the kind is checked.
            TypeKind::LLVMStructTypeKind => unsafe { LLVMOffsetOfElement(self.0, ty.0, index) },
            _ => self.stride(ty.element()).wrapping_mul(index.into()),
        }
    }
}

impl Drop for Layout {
    fn drop(&mut self) {
        // SAFETY: we made it, and nothing else refers to it.
        unsafe { LLVMDisposeTargetData(self.0) }
    }
}
