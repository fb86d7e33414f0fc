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
            [b'(' | b'[' | b'{' | b'<'] => 1,
            [b')' | b']' | b'}' | b'>'] => -1,
            _ => 0,
        }
    }
}

/// The length of the line comment that a text starts with. For LLVM a carriage return ends it too.
fn comment_len(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

fn string_end(text: &[u8]) -> Option<usize> {
    Some(memchr::memchr(b'"', text)? + 1)
}

/// LLVM takes the byte after a star along with it, so `**/` ends no comment.
fn block_comment_end(text: &[u8]) -> Option<usize> {
    let mut end = 0;
    loop {
        end += memchr::memchr(b'*', text.get(end..)?)? + 2;
        if *text.get(end - 1)? == b'/' {
            return Some(end);
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_' | b'\\')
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

    fn advance(&mut self, len: usize) -> Token<'a> {
        let text;
        (text, self.rest) = self.rest.split_at(len);
        Token { text, line: self.line }
    }

    /// Takes `start` bytes and as many more as `end` says, or else all of the text.
    fn advance_through(&mut self, start: usize, end: fn(&[u8]) -> Option<usize>) -> Token<'a> {
        let found = end(&self.rest[start..]);
        let token = self.advance(found.map_or(self.rest.len(), |at| start + at));
        self.line += token.text.iter().filter(|&&byte| byte == b'\n').count() as u32;
        token
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let sigil = usize::from(matches!(self.rest, [b'%' | b'@' | b'!' | b'#', ..]));
            let word = sigil + self.rest[sigil..].iter().take_while(|&&byte| is_in_word(byte)).count();
            match self.rest {
                _ if word > 1 => return Some(self.advance(word)),
                [] => return None,
                [b'"', ..] => return Some(self.advance_through(1, string_end)),
                [b'%' | b'@', b'"', ..] => return Some(self.advance_through(2, string_end)),
                [b';', ..] => self.advance(comment_len(self.rest)),
                [b'/', b'*', ..] => self.advance_through(2, block_comment_end),
                [byte, ..] if byte.is_ascii_whitespace() || *byte == 0 => {
                    self.line += u32::from(*byte == b'\n');
                    self.advance(1)
                }
                _ => return Some(self.advance(1)),
            };
        }
    }
}

/// The first line where brackets nest deeper than `limit`.
pub(super) fn line_nested_deeper_than(text: &[u8], limit: usize) -> Option<u32> {
    // Words make up most of a file, and hold nothing that starts a bracket, a string or a comment.
    const MATTERS: [bool; 256] = {
        let (mut table, mut rest) = ([false; 256], b"()[]{}<>\";/".as_slice());
        while let [byte, later @ ..] = rest {
            (table[*byte as usize], rest) = (true, later);
        }
        table
    };
    let (mut tokens, mut depth) = (Tokens::new(text), 0usize);
    while depth <= limit {
        tokens.advance(tokens.rest.iter().position(|&byte| MATTERS[usize::from(byte)])?);
        depth = depth.saturating_add_signed(tokens.next()?.nesting());
    }
    let before = &text[..text.len() - tokens.rest.len()];
    Some(memchr::memchr_iter(b'\n', before).count() as u32 + 1)
}
