//! The relocatable ELF object, with the sections, symbols and relocations that llvm-mc makes of our assembly.

mod serialize;

use amdgcn_ir::{Binding, Linkage, Os, Visibility};
use amdgcn_isa::TargetIdSetting;
use object::elf;
use object::write::elf::FileHeader;
use rustc_hash::FxHashMap;

use self::serialize::{Definition, File, RelocationEntry, SectionData, SymbolEntry};
use super::contents::{Body, Chunk, Contents, Item, S_NOP, Section, Symbol};

const R_AMDGPU_ABS64: u32 = 3;
const R_AMDGPU_REL64: u32 = 5;
/// Where a kernel descriptor holds the distance to its code.
const ENTRY_OFFSET: usize = 16;

pub fn write(contents: &Contents) -> Vec<u8> {
    // Mesa's loader reads an addend only from the bytes that it replaces.
    let file = File { has_addends: contents.os == Os::Hsa, ..File::default() };
    let mut builder = Builder {
        contents,
        file,
        sections: FxHashMap::default(),
        symbols: FxHashMap::default(),
        fixups: Vec::new(),
    };
    builder.section(const { &Section::TEXT });
    contents.items.iter().for_each(|item| builder.add(item));
    builder.finish().serialize(&header(contents))
}

fn header(contents: &Contents) -> FileHeader {
    let target = contents.target;
    let features = if contents.os == Os::Hsa {
        let [xnack, sram_ecc] = [target.xnack(), target.sram_ecc()].map(|setting| match setting {
            TargetIdSetting::Unsupported => 0,
            TargetIdSetting::Any => 1,
            TargetIdSetting::Off => 2,
            TargetIdSetting::On => 3,
        });
        xnack << 8 | sram_ecc << 10 | u32::from(target.chip().is_generic()) << 24
    } else {
        let sram_ecc = matches!(target.sram_ecc(), TargetIdSetting::Any | TargetIdSetting::On);
        u32::from(target.may_replay()) << 8 | u32::from(sram_ecc) << 9
    };
    let (os_abi, abi_version) = match contents.os {
        Os::Unknown => (elf::ELFOSABI_NONE, 0),
        Os::Hsa => (64, contents.code_object_version.clamp(5, 6) as u8 - 2),
        Os::Pal => (65, 0),
        Os::Mesa => (66, 0),
    };
    let e_flags = u32::from(target.chip().elf_machine()) | features;
    FileHeader { os_abi, abi_version, e_type: elf::ET_REL, e_machine: elf::EM_AMDGPU, e_entry: 0, e_flags }
}

/// A place whose bytes depend on a symbol, which a later item may define.
struct Fixup<'a> {
    section: usize,
    offset: usize,
    bytes: usize,
    kind: u32,
    symbol: &'a str,
    addend: i64,
}

struct Builder<'a> {
    contents: &'a Contents,
    file: File<'a>,
    sections: FxHashMap<&'a str, usize>,
    symbols: FxHashMap<&'a str, usize>,
    fixups: Vec<Fixup<'a>>,
}

impl<'a> Builder<'a> {
    fn add(&mut self, item: &'a Item) {
        match item {
            Item::Chunk(chunk) => self.add_chunk(chunk),
            Item::Undefined(symbol) => self.define(symbol, elf::STT_NOTYPE, Definition::Undefined, 0, 0),
            Item::Unplaced { symbol, size, align, is_lds } => {
                let place = if *is_lds { Definition::Lds } else { Definition::Common };
                self.define(symbol, elf::STT_OBJECT, place, (*align).into(), (*size).into());
            }
            // Aliases follow all the chunks.
            Item::Alias { symbol, target } => {
                let base = self.file.symbols[self.symbols[target.symbol.as_str()]];
                self.define(
                    symbol,
                    base.kind,
                    base.place,
                    base.value.wrapping_add_signed(target.offset),
                    base.size,
                );
            }
        }
    }

    fn define(&mut self, symbol: &'a Symbol, kind: u8, place: Definition, value: u64, size: u64) {
        self.symbols.insert(&symbol.name, self.file.symbols.len());
        self.file.symbols.push(SymbolEntry {
            name: &symbol.name,
            linkage: symbol.linkage,
            kind,
            place,
            value,
            size,
        });
    }

    fn section(&mut self, section: &'a Section) -> usize {
        *self.sections.entry(&section.name).or_insert_with(|| {
            let align = if *section == Section::TEXT { 4 } else { 1 };
            self.file.sections.push(SectionData {
                section,
                align,
                bytes: Vec::new(),
                relocations: Vec::new(),
            });
            self.file.sections.len() - 1
        })
    }

    fn add_chunk(&mut self, chunk: &'a Chunk) {
        let section = self.section(&chunk.section);
        let data = &mut self.file.sections[section];
        data.align = data.align.max(chunk.align as usize);
        let filler = match chunk.body {
            Body::Padding { word, .. } => word,
            _ if chunk.section.has(elf::SHF_EXECINSTR) => S_NOP,
            _ => 0,
        };
        let start = data.bytes.len().next_multiple_of(chunk.align as usize);
        pad(&mut data.bytes, start, filler);
        self.write_body(&chunk.body, section, start);
        if let Some(symbol) = &chunk.symbol {
            let kind = if let Body::Code(_) = chunk.body { elf::STT_FUNC } else { elf::STT_OBJECT };
            let size = self.file.sections[section].bytes.len() - start;
            self.define(symbol, kind, Definition::Section(section), start as u64, size as u64);
        }
    }

    fn write_body(&mut self, body: &'a Body, section: usize, start: usize) {
        let (contents, out) = (self.contents, &mut self.file.sections[section].bytes);
        let mut fix = |offset, bytes, kind, symbol, addend| {
            self.fixups.push(Fixup { section, offset: start + offset, bytes, kind, symbol, addend });
        };
        match body {
            Body::Code(index) => {
                let layout = &contents.functions[*index].layout;
                out.extend(layout.words.iter().flat_map(|word| word.to_le_bytes()));
                for &(word, it) in &layout.symbols {
                    fix(4 * word, 4, it.reloc.elf_type(), contents.name_of(it.id), it.addend.into());
                }
            }
            Body::Padding { word, bytes } => pad(out, start + *bytes as usize, *word),
            Body::Data { bytes, pointers } => {
                out.extend(bytes);
                for (at, target) in pointers {
                    fix(*at as usize, 8, R_AMDGPU_ABS64, &target.symbol, target.offset);
                }
            }
            Body::Text(text) => out.extend(text.bytes()),
            Body::Config(registers) => {
                out.extend(registers.iter().flat_map(|it| [it.address, it.value]).flat_map(u32::to_le_bytes));
            }
            Body::KernelDescriptor(descriptor) => {
                out.extend(descriptor.words.iter().flat_map(|word| word.to_le_bytes()));
                fix(ENTRY_OFFSET, 8, R_AMDGPU_REL64, &descriptor.kernel, ENTRY_OFFSET as i64);
                // The linker can work out that distance only if no other file can replace the code.
                let linkage = &mut self.file.symbols[self.symbols[descriptor.kernel.as_str()]].linkage;
                if linkage.visibility == Visibility::Default {
                    linkage.visibility = Visibility::Protected;
                }
            }
            Body::Note(note) => out.extend(note.bytes()),
        }
    }

    fn finish(mut self) -> File<'a> {
        let mut section_symbols = FxHashMap::default();
        for Fixup { section, offset, bytes, kind, symbol, mut addend } in self.fixups {
            let mut symbol = self.symbols[symbol];
            let named = self.file.symbols[symbol];
            // A local symbol goes by its section. None has an entry in the GOT, which would need the symbol itself.
            if let (true, Definition::Section(home)) = (named.linkage.is_local(), named.place) {
                addend = addend.wrapping_add_unsigned(named.value);
                symbol = *section_symbols.entry(home).or_insert_with(|| {
                    let linkage = Linkage { binding: Binding::Internal, visibility: Visibility::Default };
                    self.file.symbols.push(SymbolEntry {
                        name: "",
                        linkage,
                        kind: elf::STT_SECTION,
                        value: 0,
                        size: 0,
                        ..named
                    });
                    self.file.symbols.len() - 1
                });
            }
            let data = &mut self.file.sections[section];
            if !self.file.has_addends {
                data.bytes[offset..offset + bytes].copy_from_slice(&addend.to_le_bytes()[..bytes]);
            }
            data.relocations.push(RelocationEntry { offset, symbol, kind, addend });
        }
        self.file
    }
}

/// Fills up to `end` with zeros for any odd bytes, and then with `word`.
fn pad(bytes: &mut Vec<u8>, end: usize, word: u32) {
    let count = end - bytes.len();
    bytes.resize(bytes.len() + count % 4, 0);
    bytes.extend(std::iter::repeat_n(word.to_le_bytes(), count / 4).flatten());
}
