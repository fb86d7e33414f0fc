//! What a driver and the hardware do before a wave's first instruction: load an object, and set up registers.

mod config;
mod descriptor;
mod error;
mod link;
mod object;
mod pixel_inputs;
mod start;

use std::collections::BTreeMap;

use ::object::{Object as _, ObjectSymbol};
use amdgcn_isa::Target;

pub use self::config::Config;
pub use self::descriptor::{Descriptor, Pointers};
pub use self::error::LoadError;
use self::link::Linker;
pub use self::link::{Host, Segment};
pub use self::object::{Entry, Object};
pub use self::pixel_inputs::{PIXEL_VGPRS, lacks_barycentrics};
pub use self::start::{Rsrc2, set_wave_id};
use crate::wave::Program;

/// One function of an object, ready to run.
pub struct Loaded<'a> {
    /// It takes in all the object's code if the function is a kernel that may call others.
    pub program: Program,
    /// Where the program lies.
    pub address: u64,
    pub config: Config,
    pub text: Segment,
    pub data: Vec<Segment>,
    /// The address of each symbol.
    symbols: BTreeMap<&'a str, u64>,
}

impl<'a> Loaded<'a> {
    pub fn new(
        object: &Object<'a>,
        entry: Entry,
        target: Target,
        host: impl Host,
    ) -> Result<Self, LoadError> {
        if object.chip()?.elf_machine() != target.chip().elf_machine() {
            return Err(LoadError::OtherChip);
        }
        let mut linker = Linker::new(object, host)?;
        let section = linker.section_address(entry.section).ok_or(LoadError::NoFunction)?;
        let (start, end) = (section + entry.extent.start, section + entry.extent.end);
        let text = linker.text.address..linker.text.address + linker.text.bytes.len() as u64;
        if start < text.start || end > text.end {
            return Err(LoadError::NoFunction);
        }
        let own = (start - text.start) as usize..(end - text.start) as usize;
        linker.relocate_code(start..end)?;
        let (mut program, mut address) = (Program::decode(target, &linker.text.bytes[own.clone()]), start);
        if entry.config.descriptor.is_some() && program.may_call() && own.len() < linker.text.bytes.len() {
            linker.relocate_code(text.start..start)?;
            linker.relocate_code(end..text.end)?;
            (program, address) = (Program::decode(target, &linker.text.bytes), text.start);
            program.entry = own.start as u32;
        }
        let symbols = object.file.symbols().filter_map(|it| Some((it.name().ok()?, linker.address_of(&it)?)));
        let symbols = symbols.collect();
        Ok(Self { program, address, config: entry.config, symbols, text: linker.text, data: linker.data })
    }

    /// Where a variable lies, if the object names it.
    pub fn variable(&self, name: &str) -> Option<u64> {
        self.symbols.get(name).or_else(|| self.symbols.get(name.strip_prefix('\u{1}')?)).copied()
    }
}
