//! Global values, and the metadata of functions, variables and modules.
//!
//! inkwell has no aliases, no way to read a global's metadata, and panics on a metadata operand that is null.

use std::borrow::Cow;
use std::ffi::CStr;
use std::iter;
use std::ptr::null_mut;

use amdgcn_ir::CallingConvention;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;

use super::annotations::attribute_place;
use super::{Mod, Ty, Val, ValueKind, borrow_bytes, getters, truth};

impl<'m> Mod<'m> {
    fn first_alias(self) -> Option<Val<'m>> {
        // SAFETY: see the comment of the `ffi` module.
        Val::optional(unsafe { LLVMGetFirstGlobalAlias(self.raw()) })
    }

    pub fn first_ifunc(self) -> Option<Val<'m>> {
        // SAFETY: see the comment of the `ffi` module.
        Val::optional(unsafe { LLVMGetFirstGlobalIFunc(self.raw()) })
    }

    pub fn variables(self) -> impl Iterator<Item = Val<'m>> {
        self.0.get_globals().map(Val::of)
    }

    pub fn aliases(self) -> impl Iterator<Item = Val<'m>> {
        iter::successors(self.first_alias(), |alias| alias.next_alias())
    }

    /// The nodes of `!name`; `None` if the module does not have it.
    pub fn named_nodes(self, name: &CStr) -> Option<Vec<Val<'m>>> {
        // SAFETY: the vector has room for the count that LLVM gave.
        unsafe {
            if LLVMGetNamedMetadata(self.raw(), name.as_ptr(), name.count_bytes()).is_null() {
                return None;
            }
            let mut nodes =
                vec![null_mut(); LLVMGetNamedMetadataNumOperands(self.raw(), name.as_ptr()) as usize];
            LLVMGetNamedMetadataOperands(self.raw(), name.as_ptr(), nodes.as_mut_ptr());
            Some(nodes.into_iter().filter_map(Val::optional).collect())
        }
    }
}

impl<'m> Val<'m> {
    getters! {
        /// Of an alias.
        fn next_alias() -> Option<Self> = LLVMGetNextGlobalAlias => Self::optional;
        /// Of an alias.
        fn aliasee() -> Self = LLVMAliasGetAliasee => Self::new;
        /// Of a function.
        fn has_prefix_data() -> bool = LLVMHasPrefixData => truth;
        /// Of a function.
        fn has_prologue_data() -> bool = LLVMHasPrologueData => truth;
    }

    /// Of a variable.
    pub fn is_constant_variable(self) -> bool {
        self.as_global().is_constant()
    }

    /// Of a variable.
    pub fn is_externally_initialized(self) -> bool {
        self.as_global().is_externally_initialized()
    }

    /// Of a variable.
    pub fn is_thread_local(self) -> bool {
        self.as_global().is_thread_local()
    }

    pub fn is_variable(self) -> bool {
        self.kind() == ValueKind::LLVMGlobalVariableValueKind
    }

    /// Whether it is a variable or a function.
    pub fn is_symbol(self) -> bool {
        self.is_variable() || self.kind() == ValueKind::LLVMFunctionValueKind
    }

    /// Whether it is `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        matches!(self.kind(), ValueKind::LLVMUndefValueValueKind | ValueKind::LLVMPoisonValueKind)
    }

    /// Of a function: the stage that it runs as, unless it is one to be called.
    pub fn entry_convention(self) -> Option<CallingConvention> {
        Some(match self.calling_convention() {
            87 => CallingConvention::Vertex,
            88 => CallingConvention::Geometry,
            89 => CallingConvention::Pixel,
            90 => CallingConvention::Compute,
            93 => CallingConvention::Hull,
            95 => CallingConvention::Local,
            96 => CallingConvention::Export,
            // `spir_kernel` and `amdgpu_kernel`
            76 | 91 => CallingConvention::Kernel,
            _ => return None,
        })
    }

    /// Of an integer constant: 64 bits at a time, from the lowest, in two's complement.
    ///
    /// The C interface gives more than 64 bits only as decimal text.
    pub fn constant_limbs(self) -> Vec<u64> {
        let text = self.to_string();
        let mut limbs = vec![0u64; self.ty().int_bits().div_ceil(64) as usize];
        let number = text.rsplit(' ').next().unwrap_or_default();
        let sign = if number.starts_with('-') { -1 } else { 1 };
        for digit in number.chars().filter_map(|digit| digit.to_digit(10)) {
            let mut carry = sign * i128::from(digit);
            for limb in &mut limbs {
                let sum = 10 * i128::from(*limb) + carry;
                (*limb, carry) = (sum as u64, sum >> 64);
            }
        }
        let unused = 64 * limbs.len() as u32 - self.ty().int_bits();
        limbs.last_mut().into_iter().for_each(|last| *last &= u64::MAX >> unused);
        limbs
    }

    /// Of a function or a variable.
    pub fn is_in_comdat(self) -> bool {
        // SAFETY: see the comment of the `ffi` module.
        !unsafe { llvm_sys::comdat::LLVMGetComdat(self.0) }.is_null()
    }

    /// Of a function or a variable.
    pub fn section(self) -> Option<String> {
        let name = self.as_global().get_section()?.to_string_lossy().into_owned();
        Some(name).filter(|name| !name.is_empty())
    }

    /// The operands of the metadata of one kind that a function or a variable has.
    pub fn attachment(self, kind: u32) -> Option<Vec<Option<Self>>> {
        let mut count = 0;
        // SAFETY: the indices are below the count, and the entries are ours to free.
        unsafe {
            let entries = LLVMGlobalCopyAllMetadata(self.0, &mut count);
            let index =
                (0..count as u32).find(|&index| LLVMValueMetadataEntriesGetKind(entries, index) == kind);
            let node = index.map(|index| LLVMValueMetadataEntriesGetMetadata(entries, index));
            LLVMDisposeValueMetadataEntries(entries);
            Some(Self::new(LLVMMetadataAsValue(LLVMGetTypeContext(self.ty().0), node?)).node_operands())
        }
    }

    /// Of a metadata node. A constant among them is a plain value, and `null` is `None`.
    pub fn node_operands(self) -> Vec<Option<Self>> {
        // SAFETY: the vector has room for the count that LLVM gave.
        unsafe {
            let mut operands: Vec<LLVMValueRef> = vec![null_mut(); LLVMGetMDNodeNumOperands(self.0) as usize];
            LLVMGetMDNodeOperands(self.0, operands.as_mut_ptr());
            operands.into_iter().map(Self::optional).collect()
        }
    }

    /// The bytes of a metadata string; `None` for any other value.
    pub fn metadata_bytes(self) -> Option<&'m [u8]> {
        // SAFETY: the kind is checked, and the context owns the string.
        unsafe {
            let is_metadata = self.kind() == ValueKind::LLVMMetadataAsValueValueKind;
            (is_metadata && !LLVMIsAMDString(self.0).is_null()).then(|| {
                borrow_bytes(|out| {
                    let mut len = 0;
                    let start = LLVMGetMDString(self.0, &mut len);
                    *out = len as usize;
                    start
                })
            })
        }
    }

    pub fn metadata_text(self) -> Option<Cow<'m, str>> {
        self.metadata_bytes().map(String::from_utf8_lossy)
    }

    /// The type in an attribute such as `byref(T)` of a function's parameter (from 1).
    pub fn attribute_type(self, position: u32, kind: u32) -> Option<Ty<'m>> {
        // SAFETY: the attribute is read only if it exists and has a type.
        unsafe {
            let attribute = LLVMGetEnumAttributeAtIndex(self.0, position, kind);
            (!attribute.is_null() && truth(LLVMIsTypeAttribute(attribute)))
                .then(|| Ty::new(LLVMGetTypeAttributeValue(attribute)))
        }
    }

    /// The value of a string attribute of a function, or of one of its parameters (from 1).
    pub fn string_attribute(self, position: u32, key: &str) -> Option<String> {
        let attribute = self.as_function().get_string_attribute(attribute_place(position), key)?;
        Some(attribute.get_string_value().to_string_lossy().into_owned())
    }
}
