//! Gives an object's sections their addresses, and applies its relocations.

use std::collections::BTreeMap;
use std::ops::Range;

use object::{
    Object as _, ObjectSection, ObjectSymbol, ObjectSymbolTable, Relocation, RelocationFlags,
    RelocationTarget, SectionIndex, SectionKind, SymbolSection,
};

use super::error::LoadError;
use super::object::{Object, Symbol};
use crate::world::SCRATCH_BASE;

const SHN_AMDGPU_LDS: u16 = 0xff00;
/// That of a kernel's first instruction.
const CODE_ALIGNMENT: u64 = 256;
const MOST_BYTES: u64 = 1 << 26;

/// Who decides where things lie.
pub trait Host {
    /// The address of room for at most 64 MiB.
    fn place(&mut self, name: &str, bytes: u64) -> Result<u64, LoadError>;

    /// The address of a symbol that another object defines, by its index.
    fn external(&self, symbol: usize) -> Option<u64>;

    /// The address of an LDS variable that the object leaves to the loader, by its index.
    fn lds_variable(&mut self, symbol: usize) -> Option<u64>;
}

/// Bytes that belong at an address.
pub struct Segment {
    pub address: u64,
    pub bytes: Vec<u8>,
}

pub struct Linker<'a, 'o, H> {
    object: &'o Object<'a>,
    host: H,
    /// The address of each section that takes up memory.
    sections: BTreeMap<usize, u64>,
    /// What a linked object's own addresses count from.
    base: u64,
    /// The table of addresses that `GOTPCREL` relocations lead to, with an entry for each symbol, once one needs it.
    got: Option<u64>,
    /// All sections of code together.
    pub text: Segment,
    pub data: Vec<Segment>,
}

impl<'a, 'o, H: Host> Linker<'a, 'o, H> {
    /// Places all sections, and relocates the data.
    pub fn new(object: &'o Object<'a>, host: H) -> Result<Self, LoadError> {
        let text = Segment { address: 0, bytes: Vec::new() };
        let mut linker =
            Self { object, host, sections: BTreeMap::new(), base: 0, got: None, text, data: Vec::new() };
        if object.is_linked() {
            linker.place_whole()?
        } else {
            linker.place_sections()?
        }
        for (index, address) in linker.sections.clone() {
            let section = object.file.section_by_index(SectionIndex(index))?;
            let mut bytes = section.data()?.to_vec();
            bytes.resize(section.size() as usize, 0);
            if section.kind() == SectionKind::Text {
                let start = address.checked_sub(linker.text.address).ok_or(LoadError::OutOfRange)?;
                linker.text.bytes.resize(start as usize, 0);
                linker.text.bytes.extend(bytes);
            } else {
                let mut segment = Segment { address, bytes };
                linker.relocate(&mut segment, 0..u64::MAX)?;
                linker.data.push(segment);
            }
        }
        Ok(linker)
    }

    fn loaded_sections(
        &self,
    ) -> impl Iterator<Item = impl ObjectSection<'a> + use<'a, 'o, H>> + use<'a, 'o, H> {
        use SectionKind::*;
        let is_loaded =
            |kind| matches!(kind, Text | Data | ReadOnlyData | ReadOnlyString | UninitializedData);
        self.object.file.sections().filter(move |section| is_loaded(section.kind()))
    }

    fn place(&mut self, name: &str, bytes: u64) -> Result<u64, LoadError> {
        if bytes > MOST_BYTES { Err(LoadError::OutOfRange) } else { self.host.place(name, bytes) }
    }

    /// A linked object keeps the distances between its sections.
    fn place_whole(&mut self) -> Result<(), LoadError> {
        let end = self.loaded_sections().map(|it| it.address().saturating_add(it.size())).max();
        self.base = self.place("the code object", end.unwrap_or(0))?;
        self.sections = self.loaded_sections().map(|it| (it.index().0, self.base + it.address())).collect();
        let first_code = self.loaded_sections().find(|it| it.kind() == SectionKind::Text);
        self.text.address = self.base + first_code.map_or(0, |it| it.address());
        Ok(())
    }

    /// The sections of code go one after another, so that calls between them stay in one program.
    fn place_sections(&mut self) -> Result<(), LoadError> {
        let (code, data): (Vec<_>, Vec<_>) =
            self.loaded_sections().partition(|it| it.kind() == SectionKind::Text);
        let room = |size: u64| size.min(MOST_BYTES + 1).next_multiple_of(CODE_ALIGNMENT);
        self.text.address = self.place("the code", code.iter().map(|it| room(it.size())).sum())?;
        let mut address = self.text.address;
        for section in code {
            self.sections.insert(section.index().0, address);
            address += room(section.size());
        }
        for section in data {
            let address = self.place(&format!("section {}", section.name()?), section.size())?;
            self.sections.insert(section.index().0, address);
        }
        Ok(())
    }

    pub fn section_address(&self, section: SectionIndex) -> Option<u64> {
        self.sections.get(&section.0).copied()
    }

    /// Applies the relocations of the code at these addresses.
    pub fn relocate_code(&mut self, addresses: Range<u64>) -> Result<(), LoadError> {
        let mut text = Segment { address: self.text.address, bytes: std::mem::take(&mut self.text.bytes) };
        self.relocate(&mut text, addresses)?;
        self.text = text;
        Ok(())
    }

    /// Applies the relocations that lie both in the segment and at these addresses.
    fn relocate(&mut self, segment: &mut Segment, addresses: Range<u64>) -> Result<(), LoadError> {
        let (file, extent) =
            (&self.object.file, segment.address..segment.address + segment.bytes.len() as u64);
        let mut relocations = Vec::new();
        if self.object.is_linked() {
            let all = file.dynamic_relocations().into_iter().flatten();
            relocations.extend(all.map(|(offset, it)| (self.base.wrapping_add(offset), it)));
        } else {
            for (&index, &start) in self.sections.iter().filter(|(_, start)| extent.contains(start)) {
                let all = file.section_by_index(SectionIndex(index))?.relocations();
                relocations.extend(all.map(|(offset, it)| (start.wrapping_add(offset), it)));
            }
        }
        let mut inside = relocations.iter().filter(|(at, _)| extent.contains(at) && addresses.contains(at));
        inside
            .try_for_each(|(at, it)| self.apply(it, *at, &mut segment.bytes[(at - extent.start) as usize..]))
    }

    /// Patches the first of `bytes`, which lie at `address`. The types are numbered as in AMDGPUUsage.
    fn apply(&mut self, relocation: &Relocation, address: u64, bytes: &mut [u8]) -> Result<(), LoadError> {
        let RelocationFlags::Elf { r_type } = relocation.flags() else { return Err(LoadError::Foreign) };
        // These are `R_AMDGPU_ABS64`, `R_AMDGPU_REL64` and `R_AMDGPU_RELATIVE64`.
        let width = if matches!(r_type, 3 | 5 | 13) { 8 } else { 4 };
        let field = bytes.get_mut(..width).ok_or(LoadError::OutOfRange)?;
        let addend = if relocation.has_implicit_addend() {
            let bits = field.iter().rev().fold(0, |bits, &byte| bits << 8 | i64::from(byte));
            if width == 8 { bits } else { (bits as i32).into() }
        } else {
            relocation.addend()
        };
        let target = match relocation.target() {
            _ if r_type == 13 => self.base,
            RelocationTarget::Symbol(index) if matches!(r_type, 7..=9) => self.entry_in_got(index)?,
            RelocationTarget::Symbol(index) => self.resolve(index)?,
            _ => return Err(LoadError::Foreign),
        };
        let absolute = target.wrapping_add_signed(addend);
        let relative = absolute.wrapping_sub(address);
        let value = match r_type {
            1 | 3 | 6 | 13 => absolute,
            2 => absolute >> 32,
            4 | 5 | 7 | 8 | 10 => relative,
            9 | 11 => relative >> 32,
            _ => return Err(LoadError::Relocation(r_type)),
        };
        field.copy_from_slice(&value.to_le_bytes()[..width]);
        Ok(())
    }

    fn entry_in_got(&mut self, index: object::SymbolIndex) -> Result<u64, LoadError> {
        let (target, symbols) = (self.resolve(index)?, self.object.file.elf_symbol_table().len() as u64);
        let got = self.got.map_or_else(|| self.place("the global offset table", 8 * symbols), Ok)?;
        let address = *self.got.insert(got) + 8 * index.0 as u64;
        self.data.push(Segment { address, bytes: target.to_le_bytes().to_vec() });
        Ok(address)
    }

    fn resolve(&mut self, index: object::SymbolIndex) -> Result<u64, LoadError> {
        let file = &self.object.file;
        let table = if self.object.is_linked() { file.dynamic_symbol_table() } else { file.symbol_table() };
        let symbol = table.ok_or(LoadError::OutOfRange)?.symbol_by_index(index)?;
        let name = symbol.name()?;
        let address = match name {
            "SCRATCH_RSRC_DWORD0" => Some(SCRATCH_BASE & u64::from(u32::MAX)),
            "SCRATCH_RSRC_DWORD1" => Some(SCRATCH_BASE >> 32),
            _ if symbol.elf_symbol().st_shndx.get(file.endian()) == SHN_AMDGPU_LDS => {
                self.host.lds_variable(index.0)
            }
            _ => self.address_of(&symbol),
        };
        address.ok_or_else(|| LoadError::Undefined(name.into()))
    }

    pub fn address_of(&self, symbol: &Symbol<'a, '_>) -> Option<u64> {
        match symbol.section() {
            SymbolSection::Section(_) if self.object.is_linked() => self.base.checked_add(symbol.address()),
            SymbolSection::Section(section) => self.section_address(section)?.checked_add(symbol.address()),
            SymbolSection::Undefined | SymbolSection::Common => self.host.external(symbol.index().0),
            SymbolSection::Absolute => Some(symbol.address()),
            _ => None,
        }
    }
}
