//! A short cut through LLVM's parser and verifier, which would otherwise take half of the time.
//!
//! Most instructions of a shader repeat an earlier one in all but the names of values and blocks: they have
//! its *form*, such as `= fmul float %, %`. The digest of a text is that text with one *model* of each form
//! in place of the function bodies. LLVM reads and verifies the digest, and so judges all syntax, types,
//! constants and attributes. What is left for us is to connect the names and to check those connections.
//!
//! Every step answers `None` to what it does not know to be sound, and never says why. LLVM then reads the
//! text itself, so a digest changes neither what is accepted nor any message.

mod form;
mod link;
mod models;
mod names;
mod scan;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use memchr::memmem::Finder;

use self::models::Models;
use self::scan::Outline;
use crate::source::tokens::Tokens;

/// Each brings a rule about the users or the origin of a value, which a model would escape. Debug
/// information has such rules too.
const BEYOND_MODELS: [&str; 9] = [
    "!DI",
    "blockaddress",
    "inalloca",
    "llvm.lifetime.",
    "musttail",
    "naked",
    "preallocated",
    "swifterror",
    "uselistorder",
];

/// About how much text a real shader has for each form.
const BYTES_PER_FORM: usize = 256;

pub(crate) struct Digest<'a> {
    /// What LLVM is to read.
    pub text: Vec<u8>,
    models: Models,
    functions: Vec<Outline<'a>>,
}

impl<'a> Digest<'a> {
    pub fn of(source: &'a [u8]) -> Option<Self> {
        let _span = tracing::debug_span!("digest").entered();
        let mut models = Models::with_capacity((source.len() / BYTES_PER_FORM).min(1024));
        let (mut text, mut functions) = (Vec::new(), Vec::new());
        let (mut uncopied, mut tokens) = (source, Tokens::new(source));
        while tokens.any(|token| token.text == b"define") {
            let mut outline = Outline::of_header(&mut tokens)?;
            let body = tokens.rest();
            text.extend_from_slice(&uncopied[..uncopied.len() - body.len()]);
            uncopied = outline.scan_body(body, &mut models)?;
            models.end_function(&mut text)?;
            functions.push(outline);
            tokens = Tokens::new(uncopied);
        }
        text.extend_from_slice(uncopied);
        static FINDERS: LazyLock<[Finder<'_>; 9]> = LazyLock::new(|| BEYOND_MODELS.map(Finder::new));
        FINDERS.iter().all(|word| word.find(&text).is_none()).then_some(Self { text, models, functions })
    }
}
