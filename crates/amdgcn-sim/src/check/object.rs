//! Loads a relocatable object as a driver would.

use std::collections::BTreeMap;

use object::read::elf::{ElfFile64, SectionHeader};
use object::{
    Endianness, Object as _, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget, SectionIndex,
    SectionKind, SymbolKind, SymbolSection, elf,
};

use super::config::Config;
use super::descriptor::Descriptor;
use crate::interp::IMAGE;
use crate::world::{Address, Memory, SCRATCH_BASE};

const SHN_AMDGPU_LDS: u16 = 0xff00;
const NT_AMDGPU_METADATA: u32 = 32;
/// The room for each section, and for each variable that another object defines.
const SECTION_ROOM: u64 = 1 << 26;
const EXTERNAL_ROOM: u64 = 1 << 20;
const MOST_SECTIONS: u64 = 16;
/// No round number: PAL's table lies where an argument says, and arguments are often powers of two.
const FIRST_SECTION: u64 = IMAGE.start + 0x01b5_0000;
const EXTERNALS: u64 = FIRST_SECTION + MOST_SECTIONS * SECTION_ROOM;
/// The table of addresses that `GOTPCREL` relocations lead to, with an entry for each symbol.
const GOT: u64 = IMAGE.start + 0x7f00_0000;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("the object is no valid ELF file: {0}")]
    Malformed(#[from] object::Error),
    #[error("the object is not a relocatable one for AMDGPU")]
    Foreign,
    #[error("the object is for another chip")]
    OtherChip,
    #[error("the object has no function of this name")]
    NoFunction,
    #[error("the object is too large, or a symbol or relocation lies outside its section")]
    OutOfRange,
    #[error("the object has a relocation of the unknown type {0}")]
    Relocation(u32),
}

/// One function of an object, ready to run.
pub struct Loaded<'a> {
    file: ElfFile64<'a, Endianness>,
    /// The address of each section that takes up memory.
    sections: BTreeMap<usize, u64>,
    pub address: u64,
    pub code: Vec<u8>,
    /// Where the function starts in `code`, which begins earlier if it takes in callees.
    pub entry: u32,
    pub config: Config,
    data: Vec<(u64, Vec<u8>)>,
    /// The address of each LDS symbol that the function names.
    lds: BTreeMap<usize, u64>,
}

impl<'a> Loaded<'a> {
    pub fn new(bytes: &'a [u8], name: &str, elf_machine: u8) -> Result<Self, LoadError> {
        let file = ElfFile64::<Endianness>::parse(bytes)?;
        let (header, endian) = (file.elf_header(), file.endian());
        if (header.e_machine.get(endian), header.e_type.get(endian)) != (elf::EM_AMDGPU, elf::ET_REL) {
            return Err(LoadError::Foreign);
        } else if header.e_flags.get(endian) as u8 != elf_machine {
            return Err(LoadError::OtherChip);
        }
        let is_loaded = |kind| {
            use SectionKind::*;
            matches!(kind, Text | Data | ReadOnlyData | ReadOnlyString | UninitializedData)
        };
        let loaded = file.sections().filter(|section| is_loaded(section.kind()));
        let sections: BTreeMap<_, _> = loaded
            .map(|section| section.index().0)
            .zip((FIRST_SECTION..).step_by(SECTION_ROOM as usize))
            .collect();
        if sections.len() as u64 > MOST_SECTIONS
            || file.sections().any(|section| section.size() > SECTION_ROOM)
        {
            return Err(LoadError::OutOfRange);
        }
        let (code, config, data, lds) = Default::default();
        let mut loaded = Self { file, sections, address: 0, entry: 0, code, config, data, lds };
        loaded.load_function(name)?;
        loaded.load_data()?;
        Ok(loaded)
    }

    fn load_function(&mut self, name: &str) -> Result<(), LoadError> {
        let mut functions = self.file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
        let symbol = functions.find(|symbol| is_named(symbol, name)).ok_or(LoadError::NoFunction)?;
        let (section, start, size) =
            (symbol.section_index().ok_or(LoadError::NoFunction)?, symbol.address(), symbol.size());
        let (rank, count) = self.rank(&symbol);
        self.config = self.config_of(symbol.name()?, rank, count)?;
        let text = self.file.section_by_index(section)?;
        // Another compiler's kernel may call the functions around it.
        let names_code = |target| match target {
            RelocationTarget::Symbol(index) => {
                self.file.symbol_by_index(index).is_ok_and(|it| it.section_index() == Some(section))
            }
            _ => false,
        };
        let calls =
            text.relocations().any(|(at, it)| (start..start + size).contains(&at) && names_code(it.target()));
        let (entry, start, size) = if calls && self.config.descriptor.is_some() {
            (start, 0, text.size())
        } else {
            (0, start, size)
        };
        let code = text.data_range(start, size)?;
        self.entry = entry as u32;
        let mut code = code.ok_or(LoadError::OutOfRange)?.to_vec();
        self.address = self.sections.get(&section.0).ok_or(LoadError::NoFunction)? + start;
        self.relocate(section, start, &mut code)?;
        self.code = code;
        Ok(())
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

    /// `rank` is the function's place among the object's `functions`.
    fn config_of(&self, name: &str, rank: Option<usize>, functions: usize) -> Result<Config, LoadError> {
        if let Some(symbol) = self.file.symbol_by_name(&format!("{name}.kd")) {
            let section = self.file.section_by_index(symbol.section_index().ok_or(LoadError::OutOfRange)?)?;
            let bytes = section.data_range(symbol.address(), 64)?.and_then(<[u8]>::first_chunk);
            return Ok(Config::from_descriptor(Descriptor::new(bytes.ok_or(LoadError::OutOfRange)?)));
        }
        if let Some(section) = self.file.section_by_name(".AMDGPU.config") {
            let data = section.data()?;
            return Ok(rank.map(|rank| Config::from_section(data, rank)).unwrap_or_default());
        }
        let endian = self.file.endian();
        for section in self.file.elf_section_table().iter() {
            for note in section.notes(endian, self.file.data())?.into_iter().flatten() {
                let note = note?;
                if note.name() == b"AMDGPU" && note.n_type(endian) == NT_AMDGPU_METADATA {
                    return Ok(Config::from_pal(note.desc(), name, functions).unwrap_or_default());
                }
            }
        }
        Ok(Config::default())
    }

    fn load_data(&mut self) -> Result<(), LoadError> {
        for (index, address) in self.sections.clone() {
            let section = self.file.section_by_index(SectionIndex(index))?;
            let mut bytes = match section.kind() {
                SectionKind::Text => continue,
                SectionKind::UninitializedData => vec![0; section.size() as usize],
                _ => section.data()?.to_vec(),
            };
            self.relocate(SectionIndex(index), 0, &mut bytes)?;
            self.data.push((address, bytes));
        }
        Ok(())
    }

    /// Patches `bytes`, which lie in a section from `start` on.
    fn relocate(&mut self, section: SectionIndex, start: u64, bytes: &mut [u8]) -> Result<(), LoadError> {
        let range = start..start + bytes.len() as u64;
        let inside = |(offset, _): &(u64, _)| range.contains(offset);
        let relocations: Vec<_> = self.file.section_by_index(section)?.relocations().filter(inside).collect();
        for (offset, relocation) in relocations {
            let (RelocationFlags::Elf { r_type }, RelocationTarget::Symbol(symbol)) =
                (relocation.flags(), relocation.target())
            else {
                return Err(LoadError::Foreign);
            };
            // These are `R_AMDGPU_ABS64` and `R_AMDGPU_REL64`.
            let width = if matches!(r_type, 3 | 5) { 8 } else { 4 };
            let field = bytes[(offset - start) as usize..].get_mut(..width).ok_or(LoadError::OutOfRange)?;
            let addend = if relocation.has_implicit_addend() {
                let bits = field.iter().rev().fold(0, |bits, &byte| bits << 8 | i64::from(byte));
                if width == 8 { bits } else { (bits as i32).into() }
            } else {
                relocation.addend()
            };
            let mut target = self.resolve(symbol)?;
            if matches!(r_type, 7..=9) {
                let entry = GOT + 8 * symbol.0 as u64;
                self.data.push((entry, target.to_le_bytes().to_vec()));
                target = entry;
            }
            let absolute = target.wrapping_add_signed(addend);
            let relative = absolute.wrapping_sub(self.sections[&section.0] + offset);
            // The numbers are those of `R_AMDGPU_ABS32_LO` to `R_AMDGPU_REL32_HI`.
            let value = match r_type {
                1 | 3 | 6 => absolute,
                2 => absolute >> 32,
                4 | 5 | 7 | 8 | 10 => relative,
                9 | 11 => relative >> 32,
                _ => return Err(LoadError::Relocation(r_type)),
            };
            field.copy_from_slice(&value.to_le_bytes()[..width]);
        }
        Ok(())
    }

    fn resolve(&mut self, index: object::SymbolIndex) -> Result<u64, LoadError> {
        let symbol = self.file.symbol_by_index(index)?;
        Ok(match symbol.name()? {
            "SCRATCH_RSRC_DWORD0" => SCRATCH_BASE & u64::from(u32::MAX),
            "SCRATCH_RSRC_DWORD1" => SCRATCH_BASE >> 32,
            _ if symbol.elf_symbol().st_shndx.get(self.file.endian()) == SHN_AMDGPU_LDS => {
                // The first lies at 0, as a lone variable does in the reference. No others overlap it.
                let next = self.lds.len() as u64 * (1 << 16);
                *self.lds.entry(index.0).or_insert(next)
            }
            _ => self.address_of(&symbol).ok_or(LoadError::OutOfRange)?,
        })
    }

    fn address_of(&self, symbol: &impl ObjectSymbol<'a>) -> Option<u64> {
        match symbol.section() {
            SymbolSection::Section(section) => self.sections.get(&section.0)?.checked_add(symbol.address()),
            SymbolSection::Undefined | SymbolSection::Common => {
                Some(EXTERNALS + symbol.index().0 as u64 % 512 * EXTERNAL_ROOM)
            }
            SymbolSection::Absolute => Some(symbol.address()),
            _ => None,
        }
    }

    /// Where a variable lies, if the object names it.
    pub fn variable(&self, name: &str) -> Option<u64> {
        self.address_of(&self.file.symbols().find(|symbol| is_named(symbol, name))?)
    }

    pub fn preload(&self, memory: &mut Memory) {
        self.data.iter().for_each(|(address, bytes)| memory.preload(Address::global(*address), bytes));
    }
}

/// LLVM takes a leading `\01` to mean that the name needs no mangling.
fn is_named<'a>(symbol: &impl ObjectSymbol<'a>, name: &str) -> bool {
    symbol.name().is_ok_and(|own| own == name || name.strip_prefix('\u{1}') == Some(own))
}
