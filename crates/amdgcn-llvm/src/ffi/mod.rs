//! Handles for LLVM's modules, values and types. They go through inkwell where it serves.
//!
//! The walk must take any value that LLVM does, and inkwell's typed values do not: its operands, parameters and types
//! panic on metadata, tokens and target types, and its constants crash on `zeroinitializer`, poison and expressions.
//! So a value or a type is one untyped handle, and each use of `llvm-sys` says what inkwell lacks there.
//!
//! A handle lives no longer than its module, so its pointer is valid. The C interface also casts without
//! checking: a method that names a kind of value or type may only be called on that kind. That is why
//! the handles stay inside this crate, whose callers match on the kind or the opcode first.

#![allow(unsafe_code, reason = "the C interface of LLVM")]

mod annotations;
mod edit;
mod global;
mod module;
mod ty;
mod value;

use std::ffi::{CStr, c_char};

pub(crate) use annotations::AttributeKey;
pub(crate) use edit::Builder;
pub(crate) use llvm_sys::{LLVMOpcode as Opcode, LLVMTypeKind as TypeKind, LLVMValueKind as ValueKind};
pub(crate) use module::{Mod, parse};
pub(crate) use ty::{Layout, Ty};
pub(crate) use value::{BasicBlock, Val};

/// The positions of a function's own attributes and of its result's. Those of its parameters start at 1.
pub(crate) const FUNCTION: u32 = llvm_sys::LLVMAttributeFunctionIndex;
pub(crate) const RESULT: u32 = llvm_sys::LLVMAttributeReturnIndex;

/// Defines methods that pass the handle and their arguments to one C function.
macro_rules! getters {
    ($($(#[$doc:meta])* fn $name:ident($($arg:ident: $ty:ty),*) -> $out:ty = $c:ident $(=> $wrap:expr)?;)*) => {$(
        $(#[$doc])*
        pub fn $name(self $(, $arg: $ty)*) -> $out {
            // SAFETY: see the comment of the `ffi` module.
            let raw = unsafe { $c(self.0 $(, $arg)*) };
            $(let raw = $wrap(raw);)?
            raw
        }
    )*};
}
use getters;

fn truth(value: llvm_sys::prelude::LLVMBool) -> bool {
    value != 0
}

/// Copies and frees a message that LLVM allocated. Null is the empty message.
unsafe fn take_message(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    // SAFETY: the caller passes a C string of LLVM's that nothing else owns.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}

/// The bytes that `get` points at; it stores their number through its argument.
unsafe fn borrow_bytes<'m>(get: impl FnOnce(&mut usize) -> *const c_char) -> &'m [u8] {
    let mut len = 0;
    let start = get(&mut len);
    // SAFETY: the caller's function returns `len` bytes that live for `'m`.
    if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start.cast(), len) } }
}
