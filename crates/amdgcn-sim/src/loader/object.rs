//! What an ELF object says of itself and of its functions.

use std::ops::Range;

use amdgcn_isa::Chip;
use object::read::elf::{ElfFile64, ElfSymbol64, SectionHeader};
use object::{Endianness, Object as _, ObjectSection, ObjectSymbol, SectionIndex, SymbolKind, elf};

use super::config::Config;
use super::descriptor::Descriptor;
use super::error::LoadError;

const NT_AMDGPU_METADATA: u32 = 32;

pub type Symbol<'a, 'file> = ElfSymbol64<'a, 'file, Endianness>;

/// A relocatable object or a linked one.
pub struct Object<'a> {
    pub(super) file: ElfFile64<'a, Endianness>,
}

/// One function of an object.
pub struct Entry {
    pub(super) section: SectionIndex,
    /// In bytes from the start of the section.
    pub(super) extent: Range<u64>,
    pub config: Config,
}

impl<'a> Object<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, LoadError> {
        let file = ElfFile64::<Endianness>::parse(bytes)?;
        let (header, endian) = (file.elf_header(), file.endian());
        match (header.e_machine.get(endian), header.e_type.get(endian)) {
            (elf::EM_AMDGPU, elf::ET_REL | elf::ET_DYN) => Ok(Self { file }),
            _ => Err(LoadError::Foreign),
        }
    }

    pub(super) fn is_linked(&self) -> bool {
        self.file.elf_header().e_type.get(self.file.endian()) == elf::ET_DYN
    }

    pub fn chip(&self) -> Result<Chip, LoadError> {
        let machine = self.file.elf_header().e_flags.get(self.file.endian()) as u8;
        Chip::all().find(|chip| chip.elf_machine() == machine).ok_or(LoadError::OtherChip)
    }

    /// The MessagePack of HSA's or PAL's note.
    pub fn metadata(&self) -> Result<Option<&'a [u8]>, LoadError> {
        let endian = self.file.endian();
        for section in self.file.elf_section_table().iter() {
            for note in section.notes(endian, self.file.data())?.into_iter().flatten() {
                let note = note?;
                if note.name() == b"AMDGPU" && note.n_type(endian) == NT_AMDGPU_METADATA {
                    return Ok(Some(note.desc()));
                }
            }
        }
        Ok(None)
    }

    /// LLVM takes a leading `\01` to mean that a name needs no mangling. A stripped object has only dynamic symbols.
    pub(super) fn symbols_named(&self, name: &str) -> impl Iterator<Item = Symbol<'a, '_>> {
        let is_named = move |own: &str| own == name || name.strip_prefix('\u{1}') == Some(own);
        self.file.symbols().chain(self.file.dynamic_symbols()).filter(move |it| it.name().is_ok_and(is_named))
    }

    pub fn function(&self, name: &str) -> Result<Entry, LoadError> {
        let symbol = self.symbols_named(name).find(|symbol| symbol.kind() == SymbolKind::Text);
        let symbol = symbol.ok_or(LoadError::NoFunction)?;
        let section = self.file.section_by_index(symbol.section_index().ok_or(LoadError::NoFunction)?)?;
        let start = symbol.address().wrapping_sub(section.address());
        let end = start.checked_add(symbol.size()).filter(|&end| end <= section.size());
        let extent = start..end.ok_or(LoadError::OutOfRange)?;
        Ok(Entry { section: section.index(), extent, config: self.config_of(&symbol)? })
    }

    fn config_of(&self, function: &Symbol<'a, '_>) -> Result<Config, LoadError> {
        let name = function.name()?;
        if let Some(symbol) = self.symbols_named(&format!("{name}.kd")).next() {
            let section = self.file.section_by_index(symbol.section_index().ok_or(LoadError::OutOfRange)?)?;
            let bytes = section.data_range(symbol.address(), 64)?.and_then(<[u8]>::first_chunk);
            return Ok(Config::from_descriptor(Descriptor::new(bytes.ok_or(LoadError::OutOfRange)?)));
        }
        let (rank, functions) = self.rank(function);
        let config = match self.file.section_by_name(".AMDGPU.config") {
            Some(section) => {
                rank.zip(Some(section.data()?)).map(|(rank, data)| Config::from_section(data, rank))
            }
            None => self.metadata()?.and_then(|metadata| Config::from_pal(metadata, name, functions)),
        };
        Ok(config.unwrap_or_default())
    }

    /// A function's place among the object's, and their number. One at the same address and of the same size
    /// as another is an alias, unless both are empty.
    fn rank(&self, function: &impl ObjectSymbol<'a>) -> (Option<usize>, usize) {
        fn key<'a>(it: &impl ObjectSymbol<'a>) -> (Option<usize>, u64, u64, Option<usize>) {
            (
                it.section_index().map(|index| index.0),
                it.address(),
                it.size(),
                (it.size() == 0).then(|| it.index().0),
            )
        }
        let functions = self.file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
        let mut keys: Vec<_> = functions.map(|symbol| key(&symbol)).collect();
        keys.sort_by_key(|&(section, address, size, index)| (section, address, size > 0, index));
        keys.dedup();
        // Addresses in several sections do not say in which order the functions were written.
        let is_ordered = keys.first().map(|first| first.0) == keys.last().map(|last| last.0);
        (keys.iter().position(|&other| other == key(function)).filter(|_| is_ordered), keys.len())
    }
}
