//! What a line outside of the function bodies shows.

use super::catalogue::is_bulky;
use super::mention::{Mentions, is_intrinsic};
use crate::source::tokens::Tokens;

pub(super) struct Line {
    pub kind: Kind,
    /// Those of a definition start with its own name.
    pub mentions: Mentions,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Defines an attribute group, or a metadata node that refers to nothing.
    Leaf,
    /// Declares an intrinsic, and refers to nothing but attribute groups.
    Declaration,
    /// The triple or the data layout, which bear on every instruction.
    Target,
    /// A function up to its opening brace.
    Header,
    Other,
}

impl Line {
    pub fn of(text: &[u8]) -> Option<Self> {
        let (mut mentions, mut tokens, mut words) = (Mentions::default(), Tokens::new(text), Vec::new());
        let (mut depth, mut entities) = (0, 0);
        while let Some(token) = tokens.next() {
            mentions.pass(text, token.text, text.len() - tokens.rest().len())?;
            if is_bulky(words.last().copied().unwrap_or_default(), token.text) {
                return None;
            }
            depth += token.nesting();
            // All else at the top of a module has an `=`, apart from `define` and `module asm`.
            entities += usize::from(depth == 0 && matches!(token.text, b"=" | b"declare"));
            words.push(token.text);
        }
        let is_closed = (depth, entities) == (0, 1) && !words.iter().any(|word| reaches_out(word));
        let names: Vec<_> = mentions.names(text).collect();
        let kind = match (&words[..], &names[..]) {
            _ if tokens.is_cut_off() || words.iter().skip(1).any(|word| *word == b"define") => return None,
            ([b"target", _, b"=", [b'"', ..]], _) => Kind::Target,
            _ if words.contains(&&b"target"[..]) => return None,
            ([b"define", ..], _) => Kind::Header,
            ([b"attributes", [b'#', ..], b"=", ..] | [[b'!', b'0'..=b'9', ..], b"=", ..], [_])
                if is_closed =>
            {
                Kind::Leaf
            }
            ([b"declare", ..], [name, groups @ ..])
                if is_closed && is_intrinsic(name) && groups.iter().all(|group| group[0] == b'#') =>
            {
                Kind::Declaration
            }
            _ => Kind::Other,
        };
        Some(Self { kind, mentions })
    }
}

/// Whether a word may name a type, a comdat or a summary, or add module assembly. LLVM needs no blank between a
/// number and a keyword.
fn reaches_out(word: &[u8]) -> bool {
    matches!(word, [b'%' | b'$' | b'^', ..]) || word.ends_with(b"comdat") || word.ends_with(b"module")
}

impl Kind {
    /// Whether a digest may leave the line out, once LLVM has accepted its like.
    pub fn can_be_left_out(self) -> bool {
        matches!(self, Self::Leaf | Self::Declaration)
    }
}
