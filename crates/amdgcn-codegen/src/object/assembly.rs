//! Assembly text in llvm-mc's syntax. Only the directives of PAL and HSA tie it to a triple.

use std::fmt::{self, Write};

use amdgcn_ir::{Binding, Os, SymbolOffset, Visibility};
use amdgcn_isa::Opcode;
use object::elf;

use super::contents::{Body, Chunk, Contents, Item, KernelDescriptor, Note, Section, Symbol};
use super::listing::{quoted, write_instructions};

pub fn write(contents: &Contents) -> String {
    let words: usize = contents.functions.iter().map(|code| code.words().len()).sum();
    let mut out = String::with_capacity(28 * words + 640 * contents.functions.len());
    // Writing to a string cannot fail.
    let _ = write_items(contents, &mut out);
    out
}

fn write_items(contents: &Contents, out: &mut String) -> fmt::Result {
    if contents.os == Os::Hsa {
        writeln!(out, "\t.amdgcn_target \"{}\"", contents.target_id())?;
        writeln!(out, "\t.amdhsa_code_object_version {}", contents.code_object_version)?;
    }
    contents.items.iter().try_for_each(|item| match item {
        Item::Chunk(chunk) => write_chunk(contents, chunk, out),
        // Naming a plain one is enough to declare it.
        Item::Undefined(symbol) if symbol.linkage == Default::default() => Ok(()),
        Item::Undefined(symbol) => write_linkage(symbol, out),
        Item::Unplaced { symbol, size, align, is_lds } => {
            write_linkage(symbol, out)?;
            let (directive, align) = if *is_lds { ("amdgpu_lds", *align) } else { ("comm", align.ilog2()) };
            writeln!(out, "\t.{directive} {}, {size}, {align}", quoted(&symbol.name))
        }
        Item::Alias { symbol, target } => {
            write_linkage(symbol, out)?;
            writeln!(out, "\t.set {}, {}", quoted(&symbol.name), address(target))
        }
    })
}

fn write_chunk(contents: &Contents, chunk: &Chunk, out: &mut String) -> fmt::Result {
    if let Body::Note(note) = &chunk.body
        && let Some(directive) = note_directive(note)
    {
        return out.write_str(&directive);
    }
    write_section(&chunk.section, out)?;
    match (&chunk.body, &chunk.symbol) {
        (Body::Padding { word, .. }, _) => writeln!(out, "\t.p2alignl {}, {word:#x}", chunk.align.ilog2())?,
        (Body::Code(_) | Body::Data { .. }, Some(symbol)) => {
            let (name, kind) =
                (quoted(&symbol.name), if let Body::Code(_) = chunk.body { "function" } else { "object" });
            write_linkage(symbol, out)?;
            writeln!(out, "\t.p2align {}\n\t.type {name},@{kind}\n{name}:", chunk.align.ilog2())?;
        }
        _ if chunk.align > 1 => writeln!(out, "\t.p2align {}", chunk.align.ilog2())?,
        _ => {}
    }
    match &chunk.body {
        Body::Code(index) => write_function(contents, *index, out),
        Body::Padding { word, bytes } => writeln!(out, "\t.fill {}, 4, {word:#x}", bytes / 4),
        Body::Data { bytes, pointers } => {
            write_data(bytes, pointers, out)?;
            chunk
                .symbol
                .iter()
                .try_for_each(|symbol| writeln!(out, "\t.size {}, {}", quoted(&symbol.name), bytes.len()))
        }
        Body::Text(text) => text.split_inclusive('\n').try_for_each(|line| write_ascii(line, out)),
        Body::Config(registers) => registers
            .iter()
            .try_for_each(|it| writeln!(out, "\t.long {:#x}, {:#x} ; {}", it.address, it.value, it.name)),
        Body::KernelDescriptor(descriptor) => write_descriptor(descriptor, out),
        Body::Note(note) => write_bytes(&note.bytes(), out),
    }
}

fn write_section(section: &Section, out: &mut String) -> fmt::Result {
    if *section == Section::TEXT {
        return writeln!(out, "\t.text");
    }
    let letters = [(elf::SHF_ALLOC, 'a'), (elf::SHF_WRITE, 'w'), (elf::SHF_EXECINSTR, 'x')];
    let flags: String =
        letters.into_iter().filter(|&(flag, _)| section.has(flag)).map(|(_, letter)| letter).collect();
    let kind = match section.kind {
        elf::SHT_NOBITS => "nobits",
        elf::SHT_NOTE => "note",
        _ => "progbits",
    };
    writeln!(out, "\t.section {},\"{flags}\",@{kind}", quoted(&section.name))
}

fn write_linkage(Symbol { name, linkage }: &Symbol, out: &mut String) -> fmt::Result {
    let binding = match linkage.binding {
        Binding::Global => Some("globl"),
        Binding::Weak => Some("weak"),
        Binding::Private | Binding::Internal | Binding::Common => None,
    };
    let visibility = match linkage.visibility {
        Visibility::Default => None,
        Visibility::Hidden => Some("hidden"),
        Visibility::Protected => Some("protected"),
    };
    binding
        .into_iter()
        .chain(visibility)
        .try_for_each(|directive| writeln!(out, "\t.{directive} {}", quoted(name)))
}

/// The comments at the end have llc's names, for scripts that read them.
fn write_function(contents: &Contents, index: usize, out: &mut String) -> fmt::Result {
    let code = &contents.functions[index];
    write_instructions(contents, index, out, |_, _, _| {});
    let last = code.layout.pieces.last().and_then(|piece| piece.insts.last());
    if !last.is_some_and(|inst| matches!(inst.op, Opcode::SEndpgm | Opcode::SBranch)) {
        out.push_str("\t; return to shader part epilog\n");
    }
    let (name, resources) = (quoted(code.info.symbol()), &code.resources);
    writeln!(out, ".Lfunc_end{index}:\n\t.size {name}, .Lfunc_end{index}-{name}")?;
    writeln!(out, "; codeLenInByte = {}", 4 * code.words().len())?;
    writeln!(out, "; TotalNumSgprs: {}\n; NumVgprs: {}", resources.sgprs, resources.vgprs)?;
    writeln!(out, "; ScratchSize: {}\n; Occupancy: {}", resources.usage.scratch_bytes, resources.occupancy())
}

fn write_descriptor(descriptor: &KernelDescriptor, out: &mut String) -> fmt::Result {
    writeln!(out, "\t.amdhsa_kernel {}", quoted(&descriptor.kernel))?;
    for (name, value) in &descriptor.directives {
        writeln!(out, "\t\t.amdhsa_{name} {value}")?;
    }
    writeln!(out, "\t.end_amdhsa_kernel")
}

/// `None` for a document that only its bytes can express.
fn note_directive(note: &Note) -> Option<String> {
    let block = |name: &str, yaml: String| format!("\t.{name}\n{yaml}\t.end_{name}\n");
    match note {
        Note::Hsa(root) => Some(block("amdgpu_metadata", root.yaml()?)),
        Note::Pal(root) => Some(block("amdgpu_pal_metadata", root.yaml()?)),
        Note::LegacyPal(registers) => {
            let pairs: Vec<_> =
                registers.iter().map(|(number, value)| format!("{number:#x},{value:#x}")).collect();
            (!pairs.is_empty()).then(|| format!("\t.amd_amdgpu_pal_metadata {}\n", pairs.join(",")))
        }
    }
}

fn write_data(bytes: &[u8], pointers: &[(u32, SymbolOffset)], out: &mut String) -> fmt::Result {
    let mut written = 0;
    for (at, target) in pointers {
        write_bytes(&bytes[written..*at as usize], out)?;
        writeln!(out, "\t.quad {}", address(target))?;
        written = *at as usize + 8;
    }
    write_bytes(&bytes[written..], out)
}

fn write_bytes(bytes: &[u8], out: &mut String) -> fmt::Result {
    if !bytes.is_empty() && bytes.iter().all(|&byte| byte == 0) {
        return writeln!(out, "\t.zero {}", bytes.len());
    }
    for line in bytes.chunks(16) {
        for (index, byte) in line.iter().enumerate() {
            write!(out, "{}{byte:#04x}", if index == 0 { "\t.byte " } else { "," })?;
        }
        out.push('\n');
    }
    Ok(())
}

fn write_ascii(text: &str, out: &mut String) -> fmt::Result {
    out.push_str("\t.ascii \"");
    for byte in text.bytes() {
        match byte {
            b'\t' | b'\n' | b'"' | b'\\' => write!(out, "{}", byte.escape_ascii())?,
            b' '..=b'~' => out.push(byte.into()),
            _ => write!(out, "\\{byte:03o}")?,
        }
    }
    out.write_str("\"\n")
}

fn address(SymbolOffset { symbol, offset }: &SymbolOffset) -> String {
    if *offset == 0 { quoted(symbol).into_owned() } else { format!("{}{offset:+}", quoted(symbol)) }
}
