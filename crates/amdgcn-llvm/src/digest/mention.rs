//! The names through which a piece of text depends on the rest of its module.

use std::ops::Range;

use smallvec::SmallVec;

/// Where a text has the name of a global, an attribute group or a metadata node.
#[derive(Default)]
pub(super) struct Mentions(SmallVec<[Range<usize>; 2]>);

impl Mentions {
    /// Takes each token of a text, and the offset of its end. Fails at a name that is not in its usual spelling,
    /// so that equal names have equal bytes.
    #[inline]
    pub fn pass(&mut self, text: &[u8], token: &[u8], end: usize) -> Option<()> {
        let is_usual = match token {
            [b'@', b'"', name @ ..] => !name.starts_with(b"llvm") && !name.contains(&b'\\'),
            [b'@', name @ ..] => !name.is_empty() && !name.contains(&b'\\'),
            [b'#', number @ ..] => is_plain_number(number),
            [b'!', b'0'..=b'9', ..] => is_plain_number(&token[1..]),
            // For LLVM, `! 0` is `!0`.
            b"!" => return matches!(text.get(end), Some(b'{' | b'"')).then_some(()),
            _ => return Some(()),
        };
        is_usual.then(|| self.0.push(end - token.len()..end))
    }

    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().cloned()
    }

    pub fn names<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> {
        self.spans().map(|span| &text[span])
    }
}

pub(super) fn is_intrinsic(name: &[u8]) -> bool {
    name.starts_with(b"@llvm.")
}

fn is_plain_number(text: &[u8]) -> bool {
    matches!(text, b"0" | [b'1'..=b'9', ..]) && text.len() < 10 && text.iter().all(u8::is_ascii_digit)
}
