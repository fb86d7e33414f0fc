//! The distinct forms of a text, and the models that LLVM reads for them.
//!
//! A form is an instruction with a bare `%`, a *hole*, for each name that it uses, and with `=` first if it
//! defines one. Its model has `poison` in each hole for a value, which takes whatever type the hole has.

use std::io::Write;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::needs_whole_text;
use crate::source::tokens::Tokens;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Phi,
    Call,
    Terminator,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hole {
    /// For the operand with this index.
    Value(u32),
    Label,
}

pub(super) struct Form {
    pub role: Role,
    pub has_result: bool,
    pub holes: SmallVec<[Hole; 4]>,
    /// The position of its model among all instructions of the digest.
    pub model: usize,
    /// The name that a call gives its callee, in [`Forms::callees`].
    callee: Range<usize>,
}

#[derive(Default)]
pub(super) struct Forms {
    indices: FxHashMap<Box<[u8]>, (u32, Role)>,
    pub list: Vec<Form>,
    callees: Vec<u8>,
    /// The models of the forms that the current function is the first to have.
    new_models: Vec<u8>,
    /// The instructions of the digest so far.
    pub instruction_count: usize,
}

impl Forms {
    /// The form's position in the list, to which it is added if it is new.
    #[inline]
    pub fn intern(&mut self, text: &[u8]) -> Option<(u32, Role)> {
        self.indices.get(text).copied().or_else(|| self.add(text))
    }

    /// Empty unless the form calls a function.
    pub fn callee(&self, form: &Form) -> &[u8] {
        &self.callees[form.callee.clone()]
    }

    /// Writes the body of a function of the digest.
    pub fn write_new_models(&mut self, digest: &mut Vec<u8>) {
        digest.append(&mut self.new_models);
        digest.extend_from_slice(b"\nunreachable\n$end:\nunreachable\n");
        self.instruction_count += 2;
    }

    fn add(&mut self, text: &[u8]) -> Option<(u32, Role)> {
        let index = self.list.len() as u32;
        let Parts { role, holes, offsets, callee } = Parts::of(text)?;
        let (has_result, out) = (text[0] == b'=', &mut self.new_models);
        out.push(b'\n');
        if role == Role::Phi {
            // The verifier wants a predecessor for each input.
            let labels = holes.iter().zip(0..).filter(|(hole, _)| **hole == Hole::Label);
            out.extend_from_slice(b"unreachable\n");
            for (_, position) in labels {
                writeln!(out, "${index}.{position}:\nbr label %${index}.phi").ok()?;
                self.instruction_count += 1;
            }
            writeln!(out, "${index}.phi:").ok()?;
            self.instruction_count += 1;
        }
        if has_result {
            write!(out, "%${index}").ok()?;
        }
        let mut copied = 0;
        for ((hole, offset), position) in holes.iter().zip(offsets).zip(0..) {
            out.extend_from_slice(&text[copied..offset]);
            match (hole, role) {
                (Hole::Value(_), _) => out.extend_from_slice(b"poison"),
                (Hole::Label, Role::Phi) => write!(out, "%${index}.{position}").ok()?,
                (Hole::Label, _) => out.extend_from_slice(b"%$end"),
            }
            copied = offset + 1;
        }
        out.extend_from_slice(&text[copied..]);

        self.callees.extend_from_slice(callee);
        let callee = self.callees.len() - callee.len()..self.callees.len();
        self.list.push(Form { role, has_result, holes, model: self.instruction_count, callee });
        self.instruction_count += 1;
        self.indices.insert(text.into(), (index, role));
        Some((index, role))
    }
}

/// What the text of a form shows.
struct Parts<'t> {
    role: Role,
    holes: SmallVec<[Hole; 4]>,
    /// Where in the text each hole is.
    offsets: SmallVec<[usize; 16]>,
    callee: &'t [u8],
}

impl<'t> Parts<'t> {
    /// The operands are listed with commas, in LLVM's order: a call's in its last parentheses, a phi's in a
    /// bracket each, and all others outside of any bracket.
    fn of(text: &'t [u8]) -> Option<Self> {
        let mut tokens = Tokens::new(text.strip_prefix(b"=").unwrap_or(text));
        let opcode = tokens.find(|token| !matches!(token.text, b"tail" | b"notail"))?.text;
        let role = role(opcode, text[0] == b'=')?;
        let mut parts = Self { role, holes: SmallVec::new(), offsets: SmallVec::new(), callee: b"" };
        // These list a type first.
        let first = -i32::from(matches!(opcode, b"load" | b"getelementptr" | b"alloca"));
        let (mut depth, mut operand, mut previous) = (0, first, opcode);
        while let Some(token) = tokens.next() {
            let (is_call, is_phi) = (role == Role::Call, role == Role::Phi);
            match (token.text, depth) {
                (_, ..0) => return None,
                (b"%", _) => {
                    parts.holes.push(match previous {
                        b"label" if role == Role::Terminator => Hole::Label,
                        b"," if is_phi && depth == 1 => Hole::Label,
                        _ if depth == isize::from(is_call || is_phi) => Hole::Value(operand.try_into().ok()?),
                        _ => return None,
                    });
                    parts.offsets.push(text.len() - tokens.rest().len() - 1);
                }
                (b",", _) if depth == isize::from(is_call) => operand += 1,
                (b"(", 0) if is_call => operand = 0,
                ([b'@', name @ ..], 0) if is_call => parts.callee = name,
                (b":", _) => return None,
                _ => {}
            }
            if needs_whole_text(token.text) {
                return None;
            }
            (depth, previous) = (depth + token.nesting(), token.text);
        }
        // A sigil in a comment or a string is no hole, and neither of the two may run on past the line.
        let sigils = text.iter().filter(|&&byte| byte == b'%').count();
        let is_closed = depth == 0 && !tokens.is_cut_off();
        (is_closed && sigils == parts.holes.len()).then_some(parts)
    }
}

/// A form without a result must start with a word that cannot continue the line before it.
fn role(opcode: &[u8], has_result: bool) -> Option<Role> {
    match (opcode, has_result) {
        (b"phi", true) => Some(Role::Phi),
        (b"call", _) => Some(Role::Call),
        (b"br" | b"switch" | b"ret" | b"unreachable", false) => Some(Role::Terminator),
        (b"store" | b"fence", false) | (_, true) => Some(Role::Other),
        _ => None,
    }
}
