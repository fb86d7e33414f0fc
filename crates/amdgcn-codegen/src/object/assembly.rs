//! Assembly text in llvm-mc's syntax. It has no directive that ties it to a triple.

use std::borrow::Cow;
use std::fmt::{self, Write};

use amdgcn_ir::{Global, Linkage};
use amdgcn_isa::text::push_decimal;
use amdgcn_isa::{Names, Opcode};

use super::layout::branch_label;
use super::symbols::Home;
use super::{Code, FUNCTION_ALIGNMENT, Image, Os, pal};

pub fn write(image: &Image) -> String {
    let words: usize = image.functions.iter().map(|code| code.words().len()).sum();
    let mut out = String::with_capacity(28 * words + 640 * image.functions.len());
    // Writing to a string cannot fail.
    let _ = write_image(image, &mut out);
    out
}

fn write_image(image: &Image, out: &mut String) -> fmt::Result {
    for (number, code) in (0..).zip(&image.functions) {
        write_function(&Scope { image, number }, code, out)?;
        write_resources(code, image.os, out)?;
    }
    if let Some(padding) = image.end_padding() {
        writeln!(out, "\t.text\n\t.p2alignl {}, {:#x}", padding.line_bytes.ilog2(), padding.word)?;
        writeln!(out, "\t.fill {}, 4, {:#x}", padding.lines * padding.line_bytes / 4, padding.word)?;
    }
    for id in image.used_symbols() {
        match image.symbol_home(id) {
            Home::Elsewhere => {}
            Home::Lds(Global { name, size, align, .. }) => {
                writeln!(out, "\t.amdgpu_lds {}, {size}, {align}", quoted(name))?
            }
            Home::Data(section, global, bytes) => {
                let name = quoted(&global.name);
                writeln!(out, "\t.section {}", section.name())?;
                write_symbol(&name, global.linkage, global.align as usize, "object", out)?;
                write_bytes(bytes, out)?;
                writeln!(out, "\t.size {name}, {}", bytes.len())?;
            }
        }
    }
    if image.os == Os::Pal {
        writeln!(out, "\t.section .note,\"\",@note ; PAL metadata\n\t.p2align 2")?;
        write_bytes(&pal::note(&image.functions), out)?;
    }
    Ok(())
}

fn write_function(scope: &Scope, code: &Code, out: &mut String) -> fmt::Result {
    let name = quoted(&code.name);
    out.push_str("\t.text\n");
    write_symbol(&name, code.linkage, FUNCTION_ALIGNMENT, "function", out)?;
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
            amdgcn_isa::print(inst, code.resources.target, scope, out);
            out.push('\n');
        }
    }
    let ends = |piece: &super::layout::Piece| {
        piece.insts.last().is_some_and(|inst| matches!(inst.op, Opcode::SEndpgm | Opcode::SBranch))
    };
    if !pieces.last().is_some_and(ends) {
        out.push_str("\t; return to shader part epilog\n");
    }
    writeln!(out, ".Lfunc_end{0}:\n\t.size {name}, .Lfunc_end{0}-{name}", scope.number)
}

/// The comments have llc's names, for scripts that read them.
fn write_resources(code: &Code, os: Os, out: &mut String) -> fmt::Result {
    let resources = &code.resources;
    writeln!(out, "; codeLenInByte = {}", 4 * code.words().len())?;
    writeln!(out, "; TotalNumSgprs: {}\n; NumVgprs: {}", resources.sgprs, resources.vgprs)?;
    writeln!(
        out,
        "; ScratchSize: {}\n; Occupancy: {}",
        resources.interface.scratch_bytes,
        resources.occupancy()
    )?;
    if os != Os::Pal {
        out.push_str("\t.section .AMDGPU.config,\"\",@progbits\n");
        for setting in resources.config(os) {
            writeln!(out, "\t.long {:#x}, {:#x} ; {}", setting.address, setting.value, setting.name)?;
        }
    }
    Ok(())
}

fn write_symbol(name: &str, linkage: Linkage, alignment: usize, kind: &str, out: &mut String) -> fmt::Result {
    if !linkage.is_local() {
        writeln!(out, "\t.globl {name}")?;
    }
    if linkage.visibility == amdgcn_ir::Visibility::Hidden {
        writeln!(out, "\t.hidden {name}")?;
    }
    writeln!(out, "\t.p2align {}\n\t.type {name},@{kind}\n{name}:", alignment.max(1).ilog2())
}

fn write_bytes(bytes: &[u8], out: &mut String) -> fmt::Result {
    for line in bytes.chunks(16) {
        for (index, byte) in line.iter().enumerate() {
            write!(out, "{}{byte:#04x}", if index == 0 { "\t.byte " } else { "," })?;
        }
        out.push('\n');
    }
    Ok(())
}

/// A symbol's name as one token, whatever characters it has.
fn quoted(name: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
    if name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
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
    image: &'a Image,
    number: u32,
}

impl Names for Scope<'_> {
    fn label(&self, label: u32, out: &mut String) {
        out.push_str(".LBB");
        push_decimal(out, self.number);
        out.push('_');
        push_decimal(out, label);
    }

    fn symbol(&self, id: u16, out: &mut String) {
        out.push_str(&quoted(self.image.symbol_name(id)));
    }
}
