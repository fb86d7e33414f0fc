//! Attributes, and lists of all the metadata that something has.
//!
//! inkwell finds metadata only by its name, panics when asked for the kind of a `range` attribute, and crashes when
//! asked for the collector of a function that has none.

use std::borrow::Cow;
use std::iter;

use inkwell::attributes::{Attribute, AttributeLoc};
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueMetadataEntry;

use super::{Mod, Val, borrow_bytes};

/// What an attribute is known by.
pub(crate) enum AttributeKey<'a> {
    /// The number of one of LLVM's keywords.
    Keyword(u32),
    /// A key and a value in quotes.
    Quoted(Cow<'a, str>, Cow<'a, str>),
}

impl<'a> AttributeKey<'a> {
    pub fn of(attribute: &'a Attribute) -> Self {
        if attribute.is_string() {
            let (key, value) = (attribute.get_string_kind_id(), attribute.get_string_value());
            Self::Quoted(key.to_string_lossy(), value.to_string_lossy())
        } else {
            // SAFETY: every attribute but a string has a number.
            Self::Keyword(unsafe { LLVMGetEnumAttributeKind(attribute.as_mut_ptr()) })
        }
    }
}

impl<'m> Mod<'m> {
    /// The name of each `!name = ...`.
    pub fn metadata_names(self) -> impl Iterator<Item = Cow<'m, str>> {
        let existing = |node: llvm_sys::prelude::LLVMNamedMDNodeRef| (!node.is_null()).then_some(node);
        // SAFETY: only nodes that exist are followed, and they own their names.
        let nodes =
            iter::successors(existing(unsafe { LLVMGetFirstNamedMetadata(self.raw()) }), move |&node| {
                existing(unsafe { LLVMGetNextNamedMetadata(node) })
            });
        nodes.map(|node| {
            String::from_utf8_lossy(unsafe { borrow_bytes(|len| LLVMGetNamedMetadataName(node, len)) })
        })
    }

    /// The key of each flag of a verified module.
    pub fn flag_names(self) -> Vec<Cow<'m, str>> {
        let mut count = 0;
        // SAFETY: the indices are below the count, the entries are ours to free, and the context owns the keys.
        unsafe {
            let entries = LLVMCopyModuleFlagsMetadata(self.raw(), &mut count);
            let key = |index| borrow_bytes(|len| LLVMModuleFlagEntriesGetKey(entries, index, len));
            let keys = (0..count as u32).map(|index| String::from_utf8_lossy(key(index))).collect();
            LLVMDisposeModuleFlagsMetadata(entries);
            keys
        }
    }
}

impl Val<'_> {
    /// Whether a function has an attribute on its result (position 0) or a parameter (from 1).
    pub fn has_attribute(self, position: u32, kind: u32) -> bool {
        self.attribute(position, kind).is_some()
    }

    /// The value of such an attribute.
    pub fn attribute(self, position: u32, kind: u32) -> Option<u64> {
        self.as_function().get_enum_attribute(attribute_place(position), kind).map(attribute_value)
    }

    /// The value of an attribute on a call's argument (from 1).
    pub fn call_attribute(self, position: u32, kind: u32) -> Option<u64> {
        self.as_call().get_enum_attribute(attribute_place(position), kind).map(attribute_value)
    }

    /// The first value and the end of a `range` on a function's parameter, or on a call's result.
    ///
    /// The C interface cannot read one, so it is printed, on a declaration in a module of its own.
    pub fn range_attribute(self, position: u32, kind: u32) -> Option<[u64; 2]> {
        let attribute = match position {
            super::RESULT => self.as_call().get_enum_attribute(AttributeLoc::Return, kind),
            _ => self.as_function().get_enum_attribute(attribute_place(position), kind),
        }?;
        // SAFETY: the module and the text are ours to free, and the attribute is of the same context.
        let text = unsafe {
            let context = LLVMGetTypeContext(LLVMTypeOf(self.0));
            let module = LLVMModuleCreateWithNameInContext(c"".as_ptr(), context);
            let ty = LLVMFunctionType(LLVMVoidTypeInContext(context), std::ptr::null_mut(), 0, 0);
            let function = LLVMAddFunction(module, c"f".as_ptr(), ty);
            LLVMAddAttributeAtIndex(function, llvm_sys::LLVMAttributeReturnIndex, attribute.as_mut_ptr());
            let printed = LLVMPrintValueToString(function);
            let text = std::ffi::CStr::from_ptr(printed).to_string_lossy().into_owned();
            LLVMDisposeMessage(printed);
            LLVMDisposeModule(module);
            text
        };
        let (_, bounds) = text.split_once("range(")?.1.split_once(')')?.0.split_once(' ')?;
        let number = |text: &str| text.trim().parse::<i64>().ok().map(|number| number as u64);
        let (first, end) = bounds.split_once(',')?;
        Some([number(first)?, number(end)?])
    }

    /// The keys and values of a function's string attributes.
    pub fn string_attributes(self) -> Vec<(String, String)> {
        let quoted = |attribute| match AttributeKey::of(attribute) {
            AttributeKey::Quoted(key, value) => Some((key.into_owned(), value.into_owned())),
            AttributeKey::Keyword(_) => None,
        };
        self.as_function().attributes(AttributeLoc::Function).iter().filter_map(quoted).collect()
    }

    /// Of a function: its own attributes, and those of its result and its parameters.
    pub fn function_attributes(self) -> impl Iterator<Item = Attribute> {
        let function = self.as_function();
        positions(function.count_params()).flat_map(move |position| function.attributes(position))
    }

    /// Of a call: the same.
    pub fn call_attributes(self) -> impl Iterator<Item = Attribute> {
        let call = self.as_call();
        let places = positions(call.count_arguments()).filter(move |&place| call.count_attributes(place) > 0);
        places.flat_map(move |place| call.attributes(place))
    }

    /// Of a call.
    pub fn bundle_tags(self) -> Vec<String> {
        let call = self.as_call();
        call.get_operand_bundles().map(|bundle| bundle.get_tag().unwrap_or_default().to_owned()).collect()
    }

    /// Of an instruction: the kinds of its metadata but `!dbg`.
    pub fn instruction_metadata_kinds(self) -> Vec<u32> {
        // SAFETY: see the comment of the `ffi` module.
        unsafe { kinds(|count| LLVMInstructionGetAllMetadataOtherThanDebugLoc(self.0, count)) }
    }

    /// Of a function or a variable.
    pub fn global_metadata_kinds(self) -> Vec<u32> {
        // SAFETY: see the comment of the `ffi` module.
        unsafe { kinds(|count| LLVMGlobalCopyAllMetadata(self.0, count)) }
    }

    /// Of a function.
    pub fn has_collector(self) -> bool {
        // SAFETY: see the comment of the `ffi` module.
        !unsafe { LLVMGetGC(self.0) }.is_null()
    }
}

pub(super) fn attribute_place(position: u32) -> AttributeLoc {
    match position {
        super::FUNCTION => AttributeLoc::Function,
        super::RESULT => AttributeLoc::Return,
        _ => AttributeLoc::Param(position - 1),
    }
}

/// 0 for an attribute that has no number.
fn attribute_value(attribute: Attribute) -> u64 {
    if attribute.is_enum() { attribute.get_enum_value() } else { 0 }
}

fn positions(params: u32) -> impl Iterator<Item = AttributeLoc> {
    [AttributeLoc::Function, AttributeLoc::Return].into_iter().chain((0..params).map(AttributeLoc::Param))
}

/// The kinds of the entries that `copy` returns; it stores their number through its argument.
unsafe fn kinds(copy: impl FnOnce(&mut usize) -> *mut LLVMValueMetadataEntry) -> Vec<u32> {
    let mut count = 0;
    let entries = copy(&mut count);
    // SAFETY: the indices are below the count, and the entries are ours to free.
    unsafe {
        let kinds = (0..count as u32).map(|index| LLVMValueMetadataEntriesGetKind(entries, index)).collect();
        LLVMDisposeValueMetadataEntries(entries);
        kinds
    }
}
