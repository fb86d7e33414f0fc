//! The relocatable ELF object, laid out as llvm-mc lays out our assembly.

use std::collections::BTreeMap;

use amdgcn_ir::Linkage;
use amdgcn_isa::{Reloc, TargetIdSetting};
use object::write::elf::{FileHeader, Rel, SectionHeader, Sym, Writer};
use object::{Endianness, elf};

use super::symbols::{DataSection, Home};
use super::{FUNCTION_ALIGNMENT, Image, Os, S_NOP, pal};

const SHN_AMDGPU_LDS: u16 = 0xff00;
const TEXT: usize = 0;

struct Section {
    name: &'static str,
    kind: u32,
    flags: u32,
    alignment: usize,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Symbol<'a> {
    name: &'a str,
    linkage: Linkage,
    kind: u8,
    place: Place,
    value: usize,
    size: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Undefined,
    Lds,
    Section(usize),
}

struct Relocation {
    offset: usize,
    symbol: usize,
    kind: Reloc,
    addend: i64,
}

#[derive(Default)]
struct Contents<'a> {
    sections: Vec<Section>,
    symbols: Vec<Symbol<'a>>,
    relocations: Vec<Relocation>,
}

pub fn write(image: &Image) -> Vec<u8> {
    let mut contents = Contents::default();
    contents.section(".text", elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_EXECINSTR);
    let variables = contents.add_variables(image);
    contents.add_code(image, &variables);
    if image.os == Os::Pal {
        let note = contents.section(".note", elf::SHT_NOTE, 0);
        contents.append(note, 4, &pal::note(&image.functions));
    } else {
        let config = contents.section(".AMDGPU.config", elf::SHT_PROGBITS, 0);
        for setting in image.functions.iter().flat_map(|code| code.resources.config(image.os)) {
            contents.append(config, 1, [setting.address, setting.value].map(u32::to_le_bytes).as_flattened());
        }
    }
    contents.serialize(&header(image), has_explicit_addends(image))
}

/// Mesa's loader reads an addend only from the word that it replaces.
fn has_explicit_addends(image: &Image) -> bool {
    image.os == Os::Hsa
}

fn header(image: &Image) -> FileHeader {
    let target = image.target;
    let features = if image.os == Os::Hsa {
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
    let (os_abi, abi_version) = match image.os {
        Os::Unknown => (elf::ELFOSABI_NONE, 0),
        Os::Hsa => (64, 4),
        Os::Pal => (65, 0),
        Os::Mesa => (66, 0),
    };
    let e_flags = u32::from(target.chip().elf_machine()) | features;
    FileHeader { os_abi, abi_version, e_type: elf::ET_REL, e_machine: elf::EM_AMDGPU, e_entry: 0, e_flags }
}

impl<'a> Contents<'a> {
    fn section(&mut self, name: &'static str, kind: u32, flags: u32) -> usize {
        self.sections.iter().position(|section| section.name == name).unwrap_or_else(|| {
            self.sections.push(Section { name, kind, flags, alignment: 1, bytes: Vec::new() });
            self.sections.len() - 1
        })
    }

    /// Returns the offset of the bytes.
    fn append(&mut self, section: usize, alignment: usize, bytes: &[u8]) -> usize {
        let section = &mut self.sections[section];
        section.alignment = section.alignment.max(alignment);
        let offset = section.bytes.len().next_multiple_of(alignment);
        section.bytes.resize(offset, 0);
        section.bytes.extend(bytes);
        offset
    }

    fn add_symbol(&mut self, symbol: Symbol<'a>) -> usize {
        self.symbols.push(symbol);
        self.symbols.len() - 1
    }

    /// Returns the symbol for each id that the code names.
    fn add_variables(&mut self, image: &'a Image) -> BTreeMap<u16, usize> {
        let add = |id| {
            let name = image.symbol_name(id);
            let object = |linkage, place, value, size| Symbol {
                name,
                linkage,
                kind: elf::STT_OBJECT,
                place,
                value,
                size,
            };
            let symbol = match image.symbol_home(id) {
                Home::Elsewhere => {
                    Symbol { kind: elf::STT_NOTYPE, ..object(Linkage::default(), Place::Undefined, 0, 0) }
                }
                Home::Lds(global) => {
                    object(Linkage::default(), Place::Lds, global.align as usize, global.size as usize)
                }
                Home::Data(kind, global, bytes) => {
                    let writable = if kind == DataSection::Writable { elf::SHF_WRITE } else { 0 };
                    let section = self.section(kind.name(), elf::SHT_PROGBITS, elf::SHF_ALLOC | writable);
                    let offset = self.append(section, global.align.max(1) as usize, bytes);
                    object(global.linkage, Place::Section(section), offset, bytes.len())
                }
            };
            (id, self.add_symbol(symbol))
        };
        image.used_symbols().into_iter().map(add).collect()
    }

    fn add_code(&mut self, image: &'a Image, variables: &BTreeMap<u16, usize>) {
        let mut words = Vec::new();
        for code in &image.functions {
            words.resize(words.len().next_multiple_of(FUNCTION_ALIGNMENT / 4), S_NOP);
            let (start, size) = (words.len(), 4 * code.words().len());
            words.extend(code.words());
            let (name, linkage, place) = (code.name.as_str(), code.linkage, Place::Section(TEXT));
            self.add_symbol(Symbol { name, linkage, kind: elf::STT_FUNC, place, value: 4 * start, size });
            for &(word, reference) in &code.layout.symbols {
                let (symbol, offset) = self.anchor(variables[&reference.id], reference.reloc);
                let addend = i64::from(reference.addend) + offset as i64;
                words[start + word] = if has_explicit_addends(image) { 0 } else { addend as u32 };
                self.relocations.push(Relocation {
                    offset: 4 * (start + word),
                    symbol,
                    kind: reference.reloc,
                    addend,
                });
            }
        }
        if let Some(padding) = image.end_padding() {
            let line = padding.line_bytes / 4;
            words.resize(words.len().next_multiple_of(line) + padding.lines * line, padding.word);
        }
        let bytes: Vec<_> = words.iter().flat_map(|word: &u32| word.to_le_bytes()).collect();
        self.append(TEXT, FUNCTION_ALIGNMENT, &bytes);
    }

    /// The symbol that a relocation names, and the offset from it. A local one goes by its section.
    fn anchor(&mut self, symbol: usize, kind: Reloc) -> (usize, usize) {
        let named = self.symbols[symbol];
        if !named.linkage.is_local() || matches!(kind, Reloc::GotPcRel32Lo | Reloc::GotPcRel32Hi) {
            return (symbol, 0);
        }
        let known = self.symbols.iter().position(|it| it.kind == elf::STT_SECTION && it.place == named.place);
        let section = known.unwrap_or_else(|| {
            self.add_symbol(Symbol { name: "", kind: elf::STT_SECTION, value: 0, size: 0, ..named })
        });
        (section, named.value)
    }

    fn serialize(&self, header: &FileHeader, rela: bool) -> Vec<u8> {
        let mut file = Vec::new();
        let mut writer = Writer::new(Endianness::Little, true, &mut file);

        writer.reserve_file_header();
        let sections: Vec<_> = (self.sections.iter())
            .map(|section| {
                let offset = writer.reserve(section.bytes.len(), section.alignment);
                (writer.reserve_section_index(), writer.add_section_name(section.name.as_bytes()), offset)
            })
            .collect();
        let index_of =
            |place| if let Place::Section(section) = place { Some(sections[section].0) } else { None };
        let relocations_name = (!self.relocations.is_empty()).then(|| {
            writer.reserve_section_index();
            writer.add_section_name(if rela { b".rela.text" } else { b".rel.text" })
        });
        // ELF lists the local symbols first.
        let mut order: Vec<_> = self.symbols.iter().enumerate().collect();
        order.sort_by_key(|(_, symbol)| !symbol.linkage.is_local());
        let locals = 1 + order.partition_point(|(_, symbol)| symbol.linkage.is_local());
        let mut entries = vec![(0, None); order.len()];
        writer.reserve_null_symbol_index();
        for &(index, symbol) in &order {
            // A name ends at its first zero byte.
            let name = symbol.name.split('\0').next().filter(|name| !name.is_empty());
            let name = name.map(|name| writer.add_string(name.as_bytes()));
            entries[index] = (writer.reserve_symbol_index(index_of(symbol.place)).0, name);
        }
        let symbol_table = writer.reserve_symtab_section_index();
        writer.reserve_symtab();
        writer.reserve_strtab_section_index();
        writer.reserve_strtab();
        let relocations_offset = writer.reserve_relocations(self.relocations.len(), rela);
        writer.reserve_shstrtab_section_index();
        writer.reserve_shstrtab();
        writer.reserve_section_headers();

        // It fails only for a buffer that cannot grow.
        let _ = writer.write_file_header(header);
        for section in &self.sections {
            writer.write_align(section.alignment);
            writer.write(&section.bytes);
        }
        writer.write_null_symbol();
        for &(index, symbol) in &order {
            let binding = if symbol.linkage.is_local() { elf::STB_LOCAL } else { elf::STB_GLOBAL };
            writer.write_symbol(&Sym {
                name: entries[index].1,
                section: index_of(symbol.place),
                st_info: binding << 4 | symbol.kind,
                st_other: if symbol.linkage.visibility == amdgcn_ir::Visibility::Hidden {
                    elf::STV_HIDDEN
                } else {
                    elf::STV_DEFAULT
                },
                st_shndx: if symbol.place == Place::Lds { SHN_AMDGPU_LDS } else { elf::SHN_UNDEF },
                st_value: symbol.value as u64,
                st_size: symbol.size as u64,
            });
        }
        writer.write_strtab();
        writer.write_align_relocation();
        for &Relocation { offset, symbol, kind, addend } in &self.relocations {
            let entry = Rel {
                r_offset: offset as u64,
                r_sym: entries[symbol].0,
                r_type: kind.elf_type(),
                r_addend: addend,
            };
            writer.write_relocation(rela, &entry);
        }
        writer.write_shstrtab();

        writer.write_null_section_header();
        for (section, &(_, name, offset)) in self.sections.iter().zip(&sections) {
            writer.write_section_header(&SectionHeader {
                name: Some(name),
                sh_type: section.kind,
                sh_flags: section.flags.into(),
                sh_addr: 0,
                sh_offset: offset as u64,
                sh_size: section.bytes.len() as u64,
                sh_link: 0,
                sh_info: 0,
                sh_addralign: section.alignment as u64,
                sh_entsize: 0,
            });
        }
        if let Some(name) = relocations_name {
            let count = self.relocations.len();
            writer.write_relocation_section_header(
                name,
                sections[TEXT].0,
                symbol_table,
                relocations_offset,
                count,
                rela,
            );
        }
        writer.write_symtab_section_header(locals as u32);
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
        file
    }
}
