//! The words, numbers and registers of one line of assembly.

use std::ops::Range;

use crate::{Reg, RegRange};

/// What is wrong with a line, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// The bytes of the line at fault.
    pub span: Range<usize>,
    /// What is wrong, and what was expected.
    pub message: String,
}

pub(super) fn fail<T>(span: Range<usize>, message: impl Into<String>) -> Result<T, SyntaxError> {
    Err(SyntaxError { span, message: message.into() })
}

/// A register or tuple as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Registers {
    /// Accumulators have the numbers of VGPRs.
    pub range: RegRange,
    pub accumulators: bool,
}

/// A register file's prefix, first register and size.
type File = (&'static str, Reg, u64);

const FILES: [File; 5] = [
    ("v", Reg::VGPR0, 256),
    ("s", Reg::sgpr(0), 106),
    ("ttmp", Reg::TTMP0, 16),
    ("acc", Reg::VGPR0, 256),
    ("a", Reg::VGPR0, 256),
];

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    line: &'a str,
    /// The end of the last token taken.
    end: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(line: &'a str) -> Self {
        Self { line, end: 0 }
    }

    /// Where the next token starts.
    pub(super) fn start(&self) -> usize {
        self.line.len() - self.line[self.end..].trim_start().len()
    }

    /// From `start` to the end of the last token taken.
    pub(super) fn since(&self, start: usize) -> Range<usize> {
        start..self.end.max(start)
    }

    /// The next token: a run of letters, digits and underscores, or one other character.
    pub(super) fn peek(&self) -> &'a str {
        let rest = &self.line[self.start()..];
        let word = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        &rest[..word.max(rest.chars().next().map_or(0, char::len_utf8))]
    }

    pub(super) fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.end = self.start() + token.len();
        token
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        if found {
            self.take();
        }
        found
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<(), SyntaxError> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    /// An error that points at the next token.
    pub(super) fn expected<T>(&self, what: &str) -> Result<T, SyntaxError> {
        let (start, token) = (self.start(), self.peek());
        let found = if token.is_empty() { "the end of the line".to_owned() } else { format!("`{token}`") };
        fail(start..start + token.len(), format!("expected {what}, found {found}"))
    }

    /// An integer in any of the GNU assembler's four bases.
    pub(super) fn number(&mut self) -> Result<u64, SyntaxError> {
        let token = self.peek().to_ascii_lowercase();
        let prefixed =
            [("0x", 16), ("0b", 2)].into_iter().find_map(|(p, radix)| Some((token.strip_prefix(p)?, radix)));
        let (digits, radix) = prefixed.unwrap_or((&token, if token.starts_with('0') { 8 } else { 10 }));
        let value = u64::from_str_radix(digits, radix).or_else(|_| self.expected("a number"))?;
        self.take();
        Ok(value)
    }

    /// Whether a register operand comes next.
    pub(super) fn at_registers(&self) -> bool {
        // `a16` is a modifier wherever an operand is optional.
        self.peek() == "[" || (split_register(self.peek()).is_some() && self.peek() != "a16")
    }

    /// One register, one tuple, or several of them in brackets.
    pub(super) fn register_list(&mut self) -> Result<Vec<Registers>, SyntaxError> {
        if !self.eat("[") {
            return Ok(vec![self.registers()?]);
        }
        let mut list = vec![self.registers()?];
        while self.eat(",") {
            list.push(self.registers()?);
        }
        self.expect("]")?;
        Ok(list)
    }

    /// `v5`, `v[5]` or `v[5:8]`.
    fn registers(&mut self) -> Result<Registers, SyntaxError> {
        let start = self.start();
        let Some(((prefix, base, size), index)) = split_register(self.peek()) else {
            return self.expected("a register");
        };
        self.take();
        let (first, last) = match index {
            Some(index) => (index, index),
            None => {
                self.expect("[")?;
                let first = self.number()?;
                let last = if self.eat(":") { self.number()? } else { first };
                self.expect("]")?;
                (first, last)
            }
        };
        if first > last || last >= size || last - first >= 32 {
            let message =
                format!("expected at most 32 rising registers from {prefix}0 to {prefix}{}", size - 1);
            return fail(self.since(start), message);
        }
        let range = RegRange::new(base.offset(first as u16), (last - first + 1) as u8);
        Ok(Registers { range, accumulators: prefix.starts_with('a') })
    }
}

/// The file that a word names, and the register's number if the word has it.
fn split_register(word: &str) -> Option<(File, Option<u64>)> {
    FILES.into_iter().find_map(|file| match word.strip_prefix(file.0)? {
        "" => Some((file, None)),
        digits => Some((file, Some(digits.parse().ok()?))),
    })
}
