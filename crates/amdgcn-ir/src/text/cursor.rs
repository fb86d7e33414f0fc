//! Reads a text line by line and token by token. A `;` starts a comment.

use std::fmt::Display;
use std::str::FromStr;

/// What is wrong with a text, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// From 1.
    pub line: u32,
    /// From 1, in bytes.
    pub column: u32,
    /// The cause.
    pub message: String,
}

/// The lines of a text that hold more than a comment.
#[derive(Clone, Debug)]
pub struct Lines<'t> {
    lines: std::str::Lines<'t>,
    number: u32,
}

impl<'t> Lines<'t> {
    /// Starts at the first line.
    pub fn new(text: &'t str) -> Self {
        Self { lines: text.lines(), number: 0 }
    }

    /// The next line of a function's body; `None` after its closing brace.
    pub fn next_in_body(&mut self) -> Result<Option<Cursor<'t>>, SyntaxError> {
        let Some(mut line) = self.next() else {
            return Err(SyntaxError { line: self.number, column: 1, message: "expected `}`".into() });
        };
        if line.eat("}") { line.finish().map(|()| None) } else { Ok(Some(line)) }
    }
}

impl<'t> Iterator for Lines<'t> {
    type Item = Cursor<'t>;

    fn next(&mut self) -> Option<Cursor<'t>> {
        self.lines.find_map(|line| {
            self.number += 1;
            let cursor = Cursor { line: self.number, length: line.len(), rest: line.trim_start() };
            (!cursor.is_at_end()).then_some(cursor)
        })
    }
}

/// A position in one line, always at the start of a token.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'t> {
    line: u32,
    length: usize,
    rest: &'t str,
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl<'t> Cursor<'t> {
    /// An error at this position.
    pub fn error(&self, message: impl Display) -> SyntaxError {
        let column = (self.length - self.rest.len() + 1) as u32;
        SyntaxError { line: self.line, column, message: message.to_string() }
    }

    /// Whether the line has no more tokens.
    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with(';')
    }

    /// Demands that the line has no more tokens.
    pub fn finish(&self) -> Result<(), SyntaxError> {
        if self.is_at_end() { Ok(()) } else { Err(self.error("expected the end of the line")) }
    }

    /// Whether `token` comes next. A word must end there.
    pub fn is_at(&self, token: &str) -> bool {
        self.rest
            .strip_prefix(token)
            .is_some_and(|rest| !token.ends_with(is_word) || !rest.starts_with(is_word))
    }

    /// Passes over `token` if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        let is_at = self.is_at(token);
        if is_at {
            self.advance(token.len());
        }
        is_at
    }

    /// Passes over `token`, which must come next.
    pub fn expect(&mut self, token: &str) -> Result<(), SyntaxError> {
        if self.eat(token) { Ok(()) } else { Err(self.error(format_args!("expected `{token}`"))) }
    }

    fn advance(&mut self, bytes: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    /// The letters, digits and underscores that come next; perhaps none.
    pub fn word(&mut self) -> &'t str {
        self.advance(self.rest.find(|c| !is_word(c)).unwrap_or(self.rest.len()))
    }

    /// As [`Self::word`], with the signs and the point of a number.
    pub fn literal(&mut self) -> &'t str {
        self.advance(self.rest.find(|c| !is_word(c) && !"+-.".contains(c)).unwrap_or(self.rest.len()))
    }

    /// The number of a name such as `bb3`, if one with this prefix comes next.
    pub fn numbered<N: FromStr>(&mut self, prefix: &str) -> Option<N> {
        let digits = self.rest.strip_prefix(prefix)?;
        let length = digits.find(|c| !is_word(c)).unwrap_or(digits.len());
        let number = digits[..length].parse().ok()?;
        self.advance(prefix.len() + length);
        Some(number)
    }

    /// A block's number.
    pub fn block(&mut self) -> Result<u32, SyntaxError> {
        self.numbered("bb").ok_or_else(|| self.error("expected a block, such as `bb1`"))
    }

    /// A decimal or hexadecimal integer, if one comes next.
    pub fn integer(&mut self) -> Option<i128> {
        let mut ahead = *self;
        let literal = ahead.literal();
        let number = match literal.strip_prefix("0x") {
            Some(digits) => i128::from_str_radix(digits, 16).ok()?,
            None => literal.parse().ok()?,
        };
        *self = ahead;
        Some(number)
    }

    /// A string in JSON's syntax.
    pub fn string(&mut self) -> Result<String, SyntaxError> {
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter();
        let string = strings.next().and_then(Result::ok).ok_or_else(|| self.error("expected a string"))?;
        self.advance(strings.byte_offset());
        Ok(string)
    }

    /// One or more items with commas between them.
    pub fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<Vec<T>, SyntaxError> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items, and then `close`.
    pub fn list_until<T>(
        &mut self,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<Vec<T>, SyntaxError> {
        let items = if self.is_at(close) { Vec::new() } else { self.list(item)? };
        self.expect(close).map(|()| items)
    }
}
