//! A function's instructions as text: for assembly, and for the section that `+DumpCode` asks for.

use std::borrow::Cow;
use std::fmt::Write;

use amdgcn_isa::text::push_decimal;
use amdgcn_isa::{Inst, Names};

use super::contents::{Body, Chunk, Contents, Item, Section};
use super::piece::{branch_label, encode};

/// `.AMDGPU.disasm`, which Mesa shows to its users: each instruction, a semicolon, and its words.
pub fn disassembly(contents: &Contents) -> Option<Item> {
    let wanted = contents.functions.iter().enumerate().filter(|(_, code)| code.resources.target.dump_code());
    let (mut text, mut own) = (String::new(), Vec::new());
    for (index, code) in wanted {
        text.extend([&*quoted(code.info.symbol()), ":\n"]);
        let mut words = code.words().iter();
        write_instructions(contents, index, &mut text, |inst, length, out| {
            own.clear();
            // It has been encoded once already. Only the function's words have the branch distances.
            let _ = encode(inst, code.resources.target, &mut own);
            let _ = write!(out, "{:width$} ;", "", width = 60usize.saturating_sub(length));
            words.by_ref().take(own.len()).for_each(|word| _ = write!(out, " {word:08X}"));
        });
    }
    (!text.is_empty())
        .then(|| Item::Chunk(Chunk::new(Section::unloaded(".AMDGPU.disasm"), 1, Body::Text(text))))
}

/// Writes a line for each label and instruction of a function. `annotate` may add to an instruction's, whose
/// length it gets.
pub fn write_instructions(
    contents: &Contents,
    function: usize,
    out: &mut String,
    mut annotate: impl FnMut(&Inst, usize, &mut String),
) {
    let (code, scope) = (&contents.functions[function], Scope { contents, function: function as u32 });
    let pieces = &code.layout.pieces;
    let mut is_target = vec![false; pieces.len()];
    // A branch is last in its piece, or followed by one word of padding.
    for label in pieces.iter().flat_map(|piece| piece.insts.iter().rev().take(2)).filter_map(branch_label) {
        is_target[label as usize] = true;
    }
    for piece in pieces {
        if is_target[piece.label as usize] {
            scope.label(piece.label, out);
            out.push_str(":\n");
        }
        for inst in &piece.insts {
            out.push('\t');
            let start = out.len();
            amdgcn_isa::print(inst, code.resources.target, &scope, out);
            annotate(inst, out.len() - start, out);
            out.push('\n');
        }
    }
}

/// A symbol's or a section's name as one token, whatever characters it has.
pub fn quoted(name: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
    let stem = name.strip_prefix('.').unwrap_or(name);
    if stem.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(is_plain)
    {
        return Cow::Borrowed(name);
    }
    let mut quoted = String::from('"');
    for character in name.chars() {
        if character.is_control() || matches!(character, '"' | '\\') {
            quoted.extend(character.escape_default());
        } else {
            quoted.push(character);
        }
    }
    Cow::Owned(quoted + "\"")
}

/// Names the labels of one function, and the module's symbols.
struct Scope<'a> {
    contents: &'a Contents,
    function: u32,
}

impl Names for Scope<'_> {
    fn label(&self, label: u32, out: &mut String) {
        out.push_str(".LBB");
        push_decimal(out, self.function);
        out.push('_');
        push_decimal(out, label);
    }

    fn symbol(&self, id: u16, out: &mut String) {
        out.push_str(&quoted(self.contents.name_of(id)));
    }
}
