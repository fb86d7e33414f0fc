//! Machine code in the device's memory.

use amdgcn_isa::{Chip, Target};

use super::error::Error;
use crate::hardware::Memory;
use crate::loader::{Entry, Host, LoadError, Loaded, Object};
use crate::wave::Program;

/// Decoded code, which also lies in memory with its constants.
pub struct Code {
    pub(super) program: Program,
    pub(super) address: u64,
}

/// The chip that an ELF object is for, and the MessagePack of its metadata note.
pub fn describe_object(elf: &[u8]) -> Result<(Chip, Option<&[u8]>), Error> {
    let object = Object::parse(elf)?;
    Ok((object.chip()?, object.metadata()?))
}

impl Code {
    /// Bare bytes that start with the first instruction, and need no more relocating.
    pub fn new(target: Target, bytes: &[u8], memory: &mut Memory) -> Result<Self, Error> {
        Ok(Self { address: memory.upload("the code", bytes)?, program: Program::decode(target, bytes) })
    }

    /// A function of an ELF object.
    pub(super) fn link(
        object: &Object,
        entry: Entry,
        target: Target,
        memory: &mut Memory,
    ) -> Result<Self, Error> {
        let Loaded { program, address, text, data, .. } = Loaded::new(object, entry, target, &mut *memory)?;
        for segment in [text].iter().chain(&data) {
            memory.write(segment.address, &segment.bytes).map_err(|_| LoadError::OutOfRange)?;
        }
        Ok(Self { program, address })
    }

    pub(super) fn target(&self) -> Target {
        self.program.target()
    }
}

/// The device links no objects together.
impl Host for &mut Memory {
    fn place(&mut self, name: &str, bytes: u64) -> Result<u64, LoadError> {
        Ok(self.allocate(name, bytes)?)
    }

    fn external(&self, _: usize) -> Option<u64> {
        None
    }

    fn lds_variable(&mut self, _: usize) -> Option<u64> {
        None
    }
}
