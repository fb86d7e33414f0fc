//! What the text of a form shows.
//!
//! A form is an instruction with a bare `%`, a *hole*, for each name that it uses, and with `=` first if it
//! defines one.

use std::ops::Range;

use smallvec::SmallVec;

use super::catalogue::is_bulky;
use super::mention::Mentions;
use crate::source::tokens::Tokens;

pub(super) struct Form {
    pub role: Role,
    pub has_result: bool,
    pub holes: SmallVec<[Hole; 4]>,
    /// Where it has the name of the function that it calls, or else empty.
    pub callee: Range<usize>,
    pub mentions: Mentions,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Phi,
    Call,
    Terminator,
    /// Lists a type before its operands.
    Typed,
    Plain,
}

#[derive(Clone, Copy)]
pub(super) struct Hole {
    /// Where it is in the text.
    pub offset: u32,
    /// LLVM's index of the operand that it stands for; `None` if it stands for a block.
    pub operand: Option<u32>,
}

impl Role {
    /// A form without a result must start with a word that cannot continue the line before it.
    fn of(opcode: &[u8], has_result: bool) -> Option<Self> {
        match (opcode, has_result) {
            (b"phi", true) => Some(Self::Phi),
            (b"call", _) => Some(Self::Call),
            (b"br" | b"switch" | b"ret" | b"unreachable", false) => Some(Self::Terminator),
            (b"load" | b"getelementptr" | b"alloca", true) => Some(Self::Typed),
            (b"store" | b"fence", false) => Some(Self::Plain),
            (_, true) if opcode.iter().all(u8::is_ascii_lowercase) => Some(Self::Plain),
            _ => None,
        }
    }
}

impl Form {
    /// `names` were taken out of the text. Each must have left a hole, and not a sigil in a comment or a string.
    pub fn of(text: &[u8], names: usize) -> Option<Self> {
        let has_result = text.starts_with(b"=");
        let mut tokens = Tokens::new(&text[usize::from(has_result)..]);
        let opcode = tokens.find(|token| !matches!(token.text, b"tail" | b"notail"))?.text;
        let role = Role::of(opcode, has_result)?;
        let mut form =
            Self { role, has_result, holes: SmallVec::new(), callee: 0..0, mentions: Mentions::default() };
        let (mut position, mut previous) = (Position::default(), opcode);
        while let Some(token) = tokens.next() {
            let end = text.len() - tokens.rest().len();
            form.mentions.pass(text, token.text, end)?;
            match token.text {
                b"%" => {
                    let operand = match (role, position.depth, previous) {
                        (Role::Terminator, _, b"label") | (Role::Phi, 1, b",") => None,
                        _ => Some(position.operand(role)?),
                    };
                    form.holes.push(Hole { offset: end as u32 - 1, operand });
                }
                [b'@', name @ ..] if role == Role::Call && position.depth == 0 => {
                    form.callee = end - name.len()..end
                }
                // A label.
                b":" => return None,
                word if is_bulky(previous, word) => return None,
                _ => position.pass(token.text, token.nesting())?,
            }
            previous = token.text;
        }
        let is_whole = position.depth == 0 && !tokens.is_cut_off() && form.holes.len() == names;
        (is_whole && (role != Role::Phi || names > 0)).then_some(form)
    }
}

/// A place among the brackets and commas of an instruction.
#[derive(Default)]
struct Position {
    depth: usize,
    /// The commas so far outside of all brackets.
    item: u32,
    /// Within outermost parentheses, the commas directly in them so far.
    argument: Option<u32>,
}

impl Position {
    /// Fails at a bracket that closes more than the instruction has opened.
    #[inline]
    fn pass(&mut self, token: &[u8], nesting: isize) -> Option<()> {
        match (token, self.depth) {
            (b",", 0) => self.item += 1,
            (b",", 1) => self.argument = self.argument.map(|earlier| earlier + 1),
            (_, 0) => self.argument = (token == b"(").then_some(0),
            _ => {}
        }
        self.depth = self.depth.checked_add_signed(nesting)?;
        Some(())
    }

    /// The operand that a value here is. Every instruction lists them in LLVM's order.
    fn operand(&self, role: Role) -> Option<u32> {
        match (role, self.depth) {
            (Role::Call, 1) => self.argument,
            (Role::Phi, 1) | (Role::Plain | Role::Terminator, 0) => Some(self.item),
            (Role::Typed, 0) => self.item.checked_sub(1),
            _ => None,
        }
    }
}
