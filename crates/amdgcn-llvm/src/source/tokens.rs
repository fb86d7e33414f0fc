//! Just enough of a lexer to find functions, instructions and brackets in LLVM's text.

/// A word, a quoted string with its sigil, or one other character.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a [u8],
    /// From 1.
    pub line: u32,
}

impl Token<'_> {
    /// 1 for an opening bracket of any kind, -1 for a closing one.
    pub fn nesting(self) -> isize {
        match *self.text {
            [byte] => nesting(byte).into(),
            _ => 0,
        }
    }
}

fn nesting(byte: u8) -> i8 {
    let opens = (byte == b'(') | (byte == b'[') | (byte == b'{') | (byte == b'<');
    let closes = (byte == b')') | (byte == b']') | (byte == b'}') | (byte == b'>');
    i8::from(opens) - i8::from(closes)
}

/// The tokens of a text, without white space and comments.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    rest: &'a [u8],
    line: u32,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, line: 1 }
    }

    /// The length of the text up to and with the first `end` after `start`, or else all of it.
    fn len_through(&self, start: usize, end: &[u8]) -> usize {
        let found = self.rest[start..].windows(end.len()).position(|window| window == end);
        found.map_or(self.rest.len(), |at| start + at + end.len())
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"-$._%@!#\\".contains(byte);
        loop {
            let (len, is_token) = match self.rest {
                [] => return None,
                [b';', ..] => (self.len_through(1, b"\n"), false),
                [b'/', b'*', ..] => (self.len_through(2, b"*/"), false),
                [b'"', ..] => (self.len_through(1, b"\""), true),
                [b'%' | b'@', b'"', ..] => (self.len_through(2, b"\""), true),
                [byte, ..] if byte.is_ascii_whitespace() => (1, false),
                rest => (rest.iter().take_while(|byte| in_word(byte)).count().max(1), true),
            };
            let token = Token { text: &self.rest[..len], line: self.line };
            self.line += token.text.iter().filter(|&&byte| byte == b'\n').count() as u32;
            self.rest = &self.rest[len..];
            if is_token {
                return Some(token);
            }
        }
    }
}

/// The first line where brackets nest deeper than `limit`.
pub(super) fn line_nested_deeper_than(text: &[u8], limit: usize) -> Option<u32> {
    // Every input pays for this, so a count that compiles to vector code rules out the usual case first.
    const CHUNK: usize = 96;
    let mut depth = 0;
    let suspicious = text.chunks(CHUNK).any(|chunk| {
        let change = chunk.iter().fold(0i8, |sum, &byte| sum.wrapping_add(nesting(byte)));
        depth = usize::saturating_add_signed(depth, change.into());
        depth + CHUNK > limit
    });
    let mut depth = 0;
    let too_deep = |token: &Token<'_>| {
        depth = usize::saturating_add_signed(depth, token.nesting());
        depth > limit
    };
    suspicious.then(|| Tokens::new(text).find(too_deep))?.map(|token| token.line)
}
