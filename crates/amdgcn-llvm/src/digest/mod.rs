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
mod names;
mod scan;
#[cfg(test)]
mod tests;

use self::form::Forms;
use self::scan::Outline;
use crate::source::tokens::Tokens;

pub(crate) struct Digest<'a> {
    /// What LLVM is to read.
    pub text: Vec<u8>,
    forms: Forms,
    functions: Vec<Outline<'a>>,
}

impl<'a> Digest<'a> {
    pub fn of(source: &'a [u8]) -> Option<Self> {
        let _span = tracing::debug_span!("digest").entered();
        let mut digest = Self { text: Vec::new(), forms: Forms::default(), functions: Vec::new() };
        let (mut uncopied, mut tokens) = (source, Tokens::new(source));
        while let Some(token) = tokens.next() {
            if needs_whole_text(token.text) {
                return None;
            }
            if token.text == b"define" {
                let mut outline = Outline::of_header(&mut tokens)?;
                let body = tokens.rest();
                digest.text.extend_from_slice(&uncopied[..uncopied.len() - body.len()]);
                uncopied = outline.scan_body(body, &mut digest.forms)?;
                digest.forms.write_new_models(&mut digest.text);
                digest.functions.push(outline);
                tokens = Tokens::new(uncopied);
            }
        }
        digest.text.extend_from_slice(uncopied);
        Some(digest)
    }
}

/// Whether a token brings a rule about the users or the origin of a value, which a model would escape.
/// Debug information has such rules too.
#[inline]
fn needs_whole_text(token: &[u8]) -> bool {
    matches!(token, b"swifterror" | b"inalloca" | b"preallocated" | b"naked" | b"musttail" | b"blockaddress")
        || token.starts_with(b"!DI")
        || token.starts_with(b"uselistorder")
        || token.starts_with(b"@llvm.lifetime.")
}
