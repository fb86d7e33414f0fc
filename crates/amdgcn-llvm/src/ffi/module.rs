//! Parsing, verifying, and what belongs to a whole module or its context.

use std::borrow::Cow;
use std::ffi::CStr;
use std::ptr::null_mut;
use std::sync::Once;

use inkwell::context::Context;
use inkwell::module::Module;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMModuleRef;

use super::{Val, borrow_bytes, take_message, truth};

/// LLVM gives no position in a buffer that has no name.
const BUFFER_NAME: &CStr = c"<input>";

/// Parses text or bitcode, without verifying it. The error is LLVM's message, which starts `name:line:column:`.
///
/// inkwell's `create_module_from_ir` leaks its copy of the input, and inkwell cannot set an option.
pub(crate) fn parse<'c>(context: &'c Context, bytes: &[u8]) -> Result<Module<'c>, String> {
    // Otherwise the parser runs the verifier on a module with debug information, and aborts if it fails.
    static OPTIONS: Once = Once::new();
    OPTIONS.call_once(|| {
        let arguments = [c"amdgcn-lower".as_ptr(), c"-disable-auto-upgrade-debug-info".as_ptr()];
        // SAFETY: the strings are static, and LLVM 22 knows the option.
        unsafe { llvm_sys::support::LLVMParseCommandLineOptions(2, arguments.as_ptr(), c"".as_ptr()) };
    });
    let (mut module, mut message) = (null_mut(), null_mut());
    // SAFETY: the copy ends in the NUL that the lexer needs. This parser leaves the buffer to us, and
    // gives either a module or a message, which we then own.
    unsafe {
        let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
            bytes.as_ptr().cast(),
            bytes.len(),
            BUFFER_NAME.as_ptr(),
        );
        let failed =
            llvm_sys::ir_reader::LLVMParseIRInContext2(context.raw(), buffer, &mut module, &mut message);
        LLVMDisposeMemoryBuffer(buffer);
        if truth(failed) { Err(take_message(message)) } else { Ok(unnamed(Module::new(module))) }
    }
}

/// Takes the buffer's name off a module, so that printing it adds nothing to what the input had.
fn unnamed(module: Module<'_>) -> Module<'_> {
    module.set_name("");
    if module.get_source_file_name() == BUFFER_NAME {
        module.set_source_file_name("");
    }
    module
}

/// A borrowed LLVM module.
#[derive(Clone, Copy)]
pub(crate) struct Mod<'m>(pub(super) &'m Module<'m>);

impl<'m> Mod<'m> {
    pub fn new(module: &'m Module<'_>) -> Self {
        // SAFETY: this only shortens the lifetime of the context, and nothing is stored through the reference.
        Self(unsafe { &*std::ptr::from_ref(module).cast() })
    }

    pub(super) fn raw(self) -> LLVMModuleRef {
        self.0.as_mut_ptr()
    }

    /// The functions that have a body, but for entry points that are `available_externally`: another object
    /// defines those, and nothing can call them.
    pub fn definitions(self) -> impl Iterator<Item = Val<'m>> {
        let functions = self.0.get_functions().map(Val::of);
        let is_foreign = |function: &Val<'_>| {
            function.linkage() == llvm_sys::LLVMLinkage::LLVMAvailableExternallyLinkage
                && function.entry_convention().is_some()
        };
        functions.filter(move |function| !function.is_declaration() && !is_foreign(function))
    }

    pub fn triple(self) -> String {
        self.0.get_triple().as_str().to_string_lossy().into_owned()
    }

    pub fn text(self) -> String {
        self.0.print_to_string().to_string_lossy().into_owned()
    }

    /// The text of `module asm`, which inkwell can only set.
    pub fn assembly(self) -> Cow<'m, str> {
        // SAFETY: the module owns the text.
        String::from_utf8_lossy(unsafe { borrow_bytes(|len| LLVMGetModuleInlineAsm(self.raw(), len)) })
    }

    /// Runs LLVM's verifier; the error is all that it has to say.
    pub fn verify(self) -> Result<(), String> {
        let _span = tracing::debug_span!("verify-llvm").entered();
        self.0.verify().map_err(|message| message.to_string_lossy().into_owned())
    }

    pub fn metadata_kind(self, name: &str) -> u32 {
        self.0.get_context().get_kind_id(name)
    }

    /// inkwell has no scopes.
    pub fn sync_scope(self, name: &str) -> u32 {
        // SAFETY: the name is passed with its length.
        unsafe { LLVMGetSyncScopeID(self.0.get_context().raw(), name.as_ptr().cast(), name.len()) }
    }
}
