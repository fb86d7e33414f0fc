//! Splits the text of a function, written an instruction to a line, into forms and names.

use amdgcn_ir::Block;
use memchr::memchr;

use super::form::{Forms, Role};
use super::names::{Meaning, Names, Symbol, split_name};
use super::needs_whole_text;
use crate::source::tokens::{Tokens, comment_len};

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
    /// Reads from after `define` to the opening brace.
    pub fn of_header(tokens: &mut Tokens<'a>) -> Option<Self> {
        let mut outline = Self::default();
        tokens.find(|token| token.text[0] == b'@')?;
        let (mut depth, mut param) = (0, Vec::new());
        for token in tokens.by_ref() {
            depth += token.nesting();
            match (depth, token.text) {
                (_, text) if needs_whole_text(text) || text[1..].contains(&b'%') => return None,
                (1, b"(") => {}
                (0, b")") if param.is_empty() => break,
                (1, b",") | (0, b")") => outline.add_param(&std::mem::take(&mut param))?,
                (_, text) => param.push(text),
            }
            if depth == 0 {
                break;
            }
        }
        let end = tokens.find(|token| token.text == b"{" || needs_whole_text(token.text))?;
        (end.text == b"{").then_some(outline)
    }

    fn add_param(&mut self, tokens: &[&'a [u8]]) -> Option<()> {
        let name = match tokens {
            [_, .., [b'%', name @ ..]] => Some(split_name(name).1.is_empty().then_some(name)?),
            _ => None,
        };
        self.names.define(name, Meaning::Local(self.params))?;
        self.params += 1;
        Some(())
    }

    /// Reads from after the opening brace, and returns the text from the closing one on.
    pub fn scan_body(&mut self, mut text: &'a [u8], forms: &mut Forms) -> Option<&'a [u8]> {
        let (mut blocks, mut form) = (0, Vec::new());
        loop {
            text = skip_blanks(text);
            if text.starts_with(b"}") {
                return (blocks > 0).then_some(text);
            }
            let (word, after_word) = split_name(text);
            let after_label = after_word.strip_prefix(b":");
            self.names.define(after_label.map(|_| word), Meaning::Block(Block::new(blocks)))?;
            (blocks, text) = (blocks + 1, after_label.unwrap_or(text));
            loop {
                form.clear();
                text = self.scan_instruction(skip_blanks(text), &mut form)?;
                let (index, role) = forms.intern(&form)?;
                self.instructions.push(index);
                if role == Role::Terminator {
                    break;
                }
            }
        }
    }

    /// Writes the form of the instruction at the start of the text, and returns the text after it.
    fn scan_instruction(&mut self, mut text: &'a [u8], form: &mut Vec<u8>) -> Option<&'a [u8]> {
        let result = text.strip_prefix(b"%").map(split_name);
        if let Some((name, rest)) = result {
            self.names.define(Some(name), Meaning::Local(self.params + self.instructions.len() as u32))?;
            text = skip_blanks(rest);
        }
        if result.is_some() != text.starts_with(b"=") {
            return None;
        }
        // Only a `switch` goes on over several lines.
        let end = if text.starts_with(b"switch") { memchr(b']', text)? } else { 0 };
        let (mut line, after) = text.split_at(end + memchr(b'\n', &text[end..])?);
        while let Some(sigil) = memchr(b'%', line) {
            let (name, rest) = split_name(&line[sigil + 1..]);
            self.uses.push(self.names.symbol(name)?);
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
