//! Sections, symbols and relocations, and their bytes in an ELF file.

use amdgcn_ir::{Binding, Linkage, Visibility};
use object::write::elf::{FileHeader, Rel, SectionHeader, Sym, Writer};
use object::{Endianness, elf};

use crate::object::contents::Section;

const SHN_AMDGPU_LDS: u16 = 0xff00;

#[derive(Default)]
pub struct File<'a> {
    pub sections: Vec<SectionData<'a>>,
    pub symbols: Vec<SymbolEntry<'a>>,
    /// Whether the relocations hold their addends (`SHT_RELA`).
    pub has_addends: bool,
}

pub struct SectionData<'a> {
    pub section: &'a Section,
    pub align: usize,
    pub bytes: Vec<u8>,
    pub relocations: Vec<RelocationEntry>,
}

#[derive(Clone, Copy)]
pub struct SymbolEntry<'a> {
    pub name: &'a str,
    pub linkage: Linkage,
    pub kind: u8,
    pub place: Definition,
    pub value: u64,
    pub size: u64,
}

#[derive(Clone, Copy)]
pub enum Definition {
    Undefined,
    Lds,
    Common,
    /// One of [`File::sections`].
    Section(usize),
}

pub struct RelocationEntry {
    pub offset: usize,
    /// One of [`File::symbols`].
    pub symbol: usize,
    pub kind: u32,
    pub addend: i64,
}

impl SectionData<'_> {
    fn bytes_in_file(&self) -> &[u8] {
        if self.section.kind == elf::SHT_NOBITS { &[] } else { &self.bytes }
    }
}

impl SymbolEntry<'_> {
    /// A private variable has a name only for the assembler.
    fn is_listed(&self) -> bool {
        self.linkage.binding != Binding::Private || !self.name.starts_with(".L")
    }

    fn info(&self) -> u8 {
        let binding = match self.linkage.binding {
            Binding::Private | Binding::Internal => elf::STB_LOCAL,
            Binding::Global | Binding::Common => elf::STB_GLOBAL,
            Binding::Weak => elf::STB_WEAK,
        };
        binding << 4 | self.kind
    }

    fn other(&self) -> u8 {
        match self.linkage.visibility {
            Visibility::Default => elf::STV_DEFAULT,
            Visibility::Hidden => elf::STV_HIDDEN,
            Visibility::Protected => elf::STV_PROTECTED,
        }
    }

    fn special_section(&self) -> u16 {
        match self.place {
            Definition::Lds => SHN_AMDGPU_LDS,
            Definition::Common => elf::SHN_COMMON,
            Definition::Undefined | Definition::Section(_) => elf::SHN_UNDEF,
        }
    }
}

impl File<'_> {
    /// The writer wants room reserved for everything first, and then everything in the same order.
    pub fn serialize(&self, header: &FileHeader) -> Vec<u8> {
        let rela = self.has_addends;
        let relocated = || self.sections.iter().enumerate().filter(|(_, data)| !data.relocations.is_empty());
        let prefix = if rela { ".rela" } else { ".rel" };
        let relocation_names: Vec<_> =
            relocated().map(|(_, data)| format!("{prefix}{}", data.section.name)).collect();
        let mut file = Vec::new();
        let mut writer = Writer::new(Endianness::Little, true, &mut file);

        writer.reserve_file_header();
        let mut sections = Vec::new();
        for data in &self.sections {
            let offset = writer.reserve(data.bytes_in_file().len(), data.align);
            sections.push((
                writer.reserve_section_index(),
                writer.add_section_name(until_nul(&data.section.name)),
                offset,
            ));
        }
        let mut relocation_sections = Vec::new();
        for name in &relocation_names {
            writer.reserve_section_index();
            relocation_sections.push(writer.add_section_name(until_nul(name)));
        }
        let section_of = |symbol: &SymbolEntry<'_>| match symbol.place {
            Definition::Section(section) => Some(sections[section].0),
            _ => None,
        };
        // ELF lists the local symbols first.
        let mut order: Vec<_> =
            self.symbols.iter().enumerate().filter(|(_, symbol)| symbol.is_listed()).collect();
        order.sort_by_key(|(_, symbol)| !symbol.linkage.is_local());
        let locals = 1 + order.partition_point(|(_, symbol)| symbol.linkage.is_local());
        let mut entries = vec![(0, None); self.symbols.len()];
        writer.reserve_null_symbol_index();
        for &(index, symbol) in &order {
            let name = Some(until_nul(symbol.name))
                .filter(|name| !name.is_empty())
                .map(|name| writer.add_string(name));
            entries[index] = (writer.reserve_symbol_index(section_of(symbol)).0, name);
        }
        let symbol_table = writer.reserve_symtab_section_index();
        writer.reserve_symtab();
        writer.reserve_strtab_section_index();
        writer.reserve_strtab();
        let relocation_offsets: Vec<_> =
            relocated().map(|(_, data)| writer.reserve_relocations(data.relocations.len(), rela)).collect();
        writer.reserve_shstrtab_section_index();
        writer.reserve_shstrtab();
        writer.reserve_section_headers();

        // It fails only for a buffer that cannot grow.
        let _ = writer.write_file_header(header);
        for (data, &(.., offset)) in self.sections.iter().zip(&sections) {
            writer.pad_until(offset);
            writer.write(data.bytes_in_file());
        }
        writer.write_null_symbol();
        for &(index, symbol) in &order {
            writer.write_symbol(&Sym {
                name: entries[index].1,
                section: section_of(symbol),
                st_info: symbol.info(),
                st_other: symbol.other(),
                st_shndx: symbol.special_section(),
                st_value: symbol.value,
                st_size: symbol.size,
            });
        }
        writer.write_strtab();
        for (_, data) in relocated() {
            writer.write_align_relocation();
            for &RelocationEntry { offset, symbol, kind, addend } in &data.relocations {
                let entry =
                    Rel { r_offset: offset as u64, r_sym: entries[symbol].0, r_type: kind, r_addend: addend };
                writer.write_relocation(rela, &entry);
            }
        }
        writer.write_shstrtab();

        writer.write_null_section_header();
        for (data, &(_, name, offset)) in self.sections.iter().zip(&sections) {
            writer.write_section_header(&SectionHeader {
                name: Some(name),
                sh_type: data.section.kind,
                sh_flags: data.section.flags.into(),
                sh_addr: 0,
                sh_offset: offset as u64,
                sh_size: data.bytes.len() as u64,
                sh_link: 0,
                sh_info: 0,
                sh_addralign: data.align as u64,
                sh_entsize: 0,
            });
        }
        for (((index, data), name), offset) in relocated().zip(relocation_sections).zip(relocation_offsets) {
            let count = data.relocations.len();
            writer.write_relocation_section_header(
                name,
                sections[index].0,
                symbol_table,
                offset,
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

/// A name ends at its first zero byte.
fn until_nul(name: &str) -> &[u8] {
    name.split('\0').next().unwrap_or_default().as_bytes()
}
