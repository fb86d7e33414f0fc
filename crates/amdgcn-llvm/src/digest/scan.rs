//! Splits a text into lines, and its functions, written an instruction to a line, into forms and names.

use amdgcn_ir::Block;
use memchr::memchr;

use super::catalogue::{Catalogue, Table};
use super::form::{Form, Role};
use super::line::{Kind, Line};
use super::names::{Meaning, Names, Symbol, split_name};
use crate::source::tokens::{Tokens, comment_len};

#[derive(Default)]
pub(super) struct Scan<'a> {
    /// All that is outside of the bodies, with its number in the catalogue.
    pub lines: Vec<(&'a [u8], u32)>,
    /// One for each header among the lines.
    pub functions: Vec<Outline<'a>>,
}

impl<'a> Scan<'a> {
    pub fn of(mut text: &'a [u8], catalogue: &mut Catalogue) -> Option<Self> {
        let _span = tracing::debug_span!("scan").entered();
        let mut scan = Self::default();
        while let start @ [_, ..] = skip_blanks(text) {
            let is_header = split_name(start).0 == b"define";
            let line;
            if is_header {
                let mut tokens = Tokens::new(start);
                let mut outline = Outline::of_header(&mut tokens)?;
                line = &start[..start.len() - tokens.rest().len()];
                text = outline.scan_body(tokens.rest(), &mut catalogue.forms)?;
                scan.functions.push(outline);
            } else {
                (line, text) = start.split_at(memchr(b'\n', start).unwrap_or(start.len()));
            }
            let (number, known) = catalogue.lines.intern(line, Line::of)?;
            (is_header == (known.kind == Kind::Header)).then(|| scan.lines.push((line, number)))?;
        }
        Some(scan)
    }
}

/// What a function has besides its forms.
#[derive(Default)]
pub(super) struct Outline<'a> {
    pub params: u32,
    /// The form of each instruction.
    pub instructions: Vec<u32>,
    /// The names that fill the forms' holes, in the order of the text.
    pub uses: Vec<Symbol>,
    pub names: Names<'a>,
}

impl<'a> Outline<'a> {
    /// Reads up to the opening brace.
    fn of_header(tokens: &mut Tokens<'a>) -> Option<Self> {
        let mut outline = Self::default();
        tokens.find(|token| token.text[0] == b'@')?;
        tokens.next().filter(|token| token.text == b"(")?;
        let (mut depth, mut param) = (1, Vec::new());
        while depth > 0 {
            let token = tokens.next()?;
            depth += token.nesting();
            match (depth, token.text) {
                (0, _) if param.is_empty() => {}
                (0, _) | (1, b",") => outline.add_param(&std::mem::take(&mut param))?,
                (_, text) => param.push(text),
            }
        }
        tokens.any(|token| token.text == b"{").then_some(outline)
    }

    /// A name comes last, after at least a type.
    fn add_param(&mut self, tokens: &[&'a [u8]]) -> Option<()> {
        let name = match tokens {
            [_, .., [b'%', name @ ..]] => Some(self.names.read(name).filter(|(_, rest)| rest.is_empty())?.0),
            _ => None,
        };
        self.names.define(name, Meaning::Local(self.params))?;
        self.params += 1;
        Some(())
    }

    /// Reads from after the opening brace, and returns the text after the closing one.
    fn scan_body(&mut self, mut text: &'a [u8], forms: &mut Table<Form>) -> Option<&'a [u8]> {
        let (mut blocks, mut form) = (0, Vec::new());
        loop {
            text = skip_blanks(text);
            if let Some(rest) = text.strip_prefix(b"}") {
                return (blocks > 0).then_some(rest);
            }
            let mut label = None;
            if split_name(text).1.starts_with(b":") {
                let (symbol, rest) = self.names.read(text)?;
                (label, text) = (Some(symbol), rest.strip_prefix(b":")?);
            }
            self.names.define(label, Meaning::Block(Block::new(blocks)))?;
            blocks += 1;
            loop {
                form.clear();
                let earlier_uses = self.uses.len();
                text = self.scan_instruction(skip_blanks(text), &mut form)?;
                let names = self.uses.len() - earlier_uses;
                let (number, known) = forms.intern(&form, |text| Form::of(text, names))?;
                self.instructions.push(number);
                if known.role == Role::Terminator {
                    break;
                }
            }
        }
    }

    /// Writes the form of the instruction at the start of the text, and returns the text after it.
    fn scan_instruction(&mut self, mut text: &'a [u8], form: &mut Vec<u8>) -> Option<&'a [u8]> {
        let result = text.strip_prefix(b"%");
        if let Some(name) = result {
            let (symbol, rest) = self.names.read(name)?;
            self.names.define(Some(symbol), Meaning::Local(self.params + self.instructions.len() as u32))?;
            text = skip_blanks(rest);
        }
        if result.is_some() != text.starts_with(b"=") {
            return None;
        }
        // Only a `switch` goes on over several lines.
        let end = if text.starts_with(b"switch") { memchr(b']', text)? } else { 0 };
        let (mut line, after) = text.split_at(end + memchr(b'\n', &text[end..])?);
        while let Some(sigil) = memchr(b'%', line) {
            let (symbol, rest) = self.names.read(&line[sigil + 1..])?;
            self.uses.push(symbol);
            form.extend_from_slice(&line[..=sigil]);
            line = rest;
        }
        form.extend_from_slice(line);
        Some(after)
    }
}

/// Skips white space and line comments.
#[inline]
fn skip_blanks(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            [b' ' | b'\t' | b'\n' | b'\r', rest @ ..] => rest,
            [b';', ..] => &text[comment_len(text)..],
            _ => return text,
        };
    }
}
