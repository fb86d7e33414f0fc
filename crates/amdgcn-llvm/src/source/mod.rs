//! An input file: its encoding, parsing and verifying it, and finding its lines again.

mod diagnose;
mod lines;
mod tokens;

use std::borrow::Cow;
use std::sync::OnceLock;

use amdgcn_ir::Location;
use encoding_rs::Encoding;
use inkwell::context::Context;
use inkwell::module::Module;

use self::lines::Lines;
use crate::ffi::{self, Mod};
use crate::{Error, Walked, limits};

/// The contents of a `.ll` or `.bc` file.
///
/// LLVM's reader can crash or hang on corrupt input, bitcode above all. A host that cannot trust its
/// input reads it in a process of its own, with limits on time and memory.
#[derive(Debug)]
pub struct Source<'a> {
    /// Bitcode, or text without a byte-order mark in an encoding that extends ASCII.
    bytes: Cow<'a, [u8]>,
    lines: OnceLock<Lines>,
}

/// Runs LLVM's verifier.
pub fn verify(module: &Module<'_>) -> Result<(), Vec<Error>> {
    Mod::new(module).verify().map_err(|message| diagnose::verifier_errors(Mod::new(module), &message))
}

/// The text of a module.
pub fn print(module: &Module<'_>) -> Vec<u8> {
    let _span = tracing::debug_span!("print-llvm").entered();
    module.print_to_string().to_bytes().to_vec()
}

/// The triple of a module; empty if it names none.
pub fn triple(module: &Module<'_>) -> String {
    Mod::new(module).triple()
}

impl<'a> Source<'a> {
    /// Takes bitcode or text. Text with a byte-order mark is decoded; LLVM gets any other bytes as they are.
    pub fn new(bytes: &'a [u8]) -> Self {
        let bytes = match Encoding::for_bom(bytes) {
            Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
            None => Cow::Borrowed(bytes),
        };
        Self { bytes, lines: OnceLock::new() }
    }

    /// The decoded text; `None` for bitcode.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        self.is_text().then(|| encoding_rs::UTF_8.decode_without_bom_handling(&self.bytes).0)
    }

    /// The line, from 1, of an instruction, or without a location that of the function's `define`.
    /// The first call scans the text.
    pub fn line(&self, function: &str, location: Option<Location>) -> Option<u32> {
        self.is_text().then(|| self.lines().line(function, location))?
    }

    /// Parses, verifies and walks the file. Errors, those of single functions too, have their lines.
    pub fn read(&self) -> Result<Walked, Vec<Error>> {
        let reading = tracing::debug_span!("read").entered();
        let context = Context::create();
        let module = self.parse_unverified(&context)?;
        if self.may_have_debug_info() {
            module.strip_debug_info();
        }
        self.verify(&module)?;
        drop(reading);
        let mut walked = crate::walk(&module);
        for function in &mut walked.functions {
            self.locate(&mut function.errors);
            self.locate(&mut function.unsupported);
        }
        Ok(walked)
    }

    /// Parses and verifies the file, and keeps all of it. Debug information is not verified.
    pub fn parse<'c>(&self, context: &'c Context) -> Result<Module<'c>, Vec<Error>> {
        let module = self.parse_unverified(context)?;
        if self.may_have_debug_info() {
            let scratch = Context::create();
            let stripped = self.parse_unverified(&scratch)?;
            stripped.strip_debug_info();
            self.verify(&stripped)?;
        } else {
            self.verify(&module)?;
        }
        Ok(module)
    }

    /// Gives a line to each error that names a function of this file.
    pub fn locate(&self, errors: &mut [Error]) {
        for error in errors {
            error.line = error.line.or_else(|| self.line(error.function.as_deref()?, error.location));
        }
    }

    fn parse_unverified<'c>(&self, context: &'c Context) -> Result<Module<'c>, Vec<Error>> {
        let _span = tracing::debug_span!("parse").entered();
        self.check_size().and_then(|()| self.check_nesting()).map_err(|error| vec![error])?;
        let text = self.is_text().then_some(&*self.bytes);
        ffi::parse(context, &self.bytes).map_err(|message| vec![diagnose::parse_error(text, &message)])
    }

    fn verify(&self, module: &Module<'_>) -> Result<(), Vec<Error>> {
        verify(module).map_err(|mut errors| {
            self.locate(&mut errors);
            errors
        })
    }

    fn check_size(&self) -> Result<(), Error> {
        if self.bytes.len() > limits::INPUT_BYTES {
            let cause = format!("the input is larger than {} MiB", limits::INPUT_BYTES >> 20);
            return Err(Error::new(cause, "split the module, for example with llvm-extract"));
        }
        if self.bytes.iter().all(|byte| byte.is_ascii_whitespace() || *byte == 0) {
            return Err(Error::new("the input is empty", "pass LLVM IR, as text (.ll) or bitcode (.bc)"));
        }
        Ok(())
    }

    fn check_nesting(&self) -> Result<(), Error> {
        match self.is_text().then(|| tokens::line_nested_deeper_than(&self.bytes, limits::BRACKET_DEPTH)) {
            Some(line @ Some(_)) => {
                let cause = format!("brackets nest more than {} deep", limits::BRACKET_DEPTH);
                Err(Error { line, ..Error::new(cause, "flatten the type or the constant") })
            }
            _ => Ok(()),
        }
    }

    fn is_text(&self) -> bool {
        !matches!(*self.bytes, [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..])
    }

    /// The verifier hangs on some cycles in debug information, so it must never see any.
    fn may_have_debug_info(&self) -> bool {
        !self.is_text() || memchr::memmem::find(&self.bytes, b"!DI").is_some()
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.bytes))
    }
}
