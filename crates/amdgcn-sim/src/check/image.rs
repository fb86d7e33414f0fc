//! Where a check puts an object: far from the addresses that inputs get, with room for what it does not define.

use amdgcn_isa::Target;

use crate::interp::IMAGE;
use crate::loader::{Host, LoadError, Loaded, Object};
use crate::world::{Address, Memory};

/// The room for each section, and for each variable that another object defines.
const SECTION_ROOM: u64 = 1 << 26;
const EXTERNAL_ROOM: u64 = 1 << 20;
const MOST_SECTIONS: u64 = 16;
/// No round number: PAL's table lies where an argument says, and arguments are often powers of two.
const FIRST_SECTION: u64 = IMAGE.start + 0x01b5_0000;
const EXTERNALS: u64 = FIRST_SECTION + MOST_SECTIONS * SECTION_ROOM;

#[derive(Default)]
struct Image {
    sections: u64,
    /// The symbols of the LDS variables so far.
    lds: Vec<usize>,
}

impl Host for Image {
    fn place(&mut self, _: &str, _: u64) -> Result<u64, LoadError> {
        let address = FIRST_SECTION + self.sections * SECTION_ROOM;
        self.sections += 1;
        if address < EXTERNALS { Ok(address) } else { Err(LoadError::OutOfRange) }
    }

    fn external(&self, symbol: usize) -> Option<u64> {
        Some(EXTERNALS + symbol as u64 % 512 * EXTERNAL_ROOM)
    }

    /// The first lies at 0, as a lone variable does in the reference. No others overlap it.
    fn lds_variable(&mut self, symbol: usize) -> Option<u64> {
        self.lds.extend((!self.lds.contains(&symbol)).then_some(symbol));
        self.lds.iter().position(|&other| other == symbol).map(|index| (index as u64) << 16)
    }
}

pub fn load<'a>(elf: &'a [u8], name: &str, target: Target) -> Result<Loaded<'a>, LoadError> {
    let object = Object::parse(elf)?;
    Loaded::new(&object, object.function(name)?, target, Image::default())
}

pub fn preload(object: &Loaded, memory: &mut Memory) {
    object.data.iter().for_each(|segment| memory.preload(Address::global(segment.address), &segment.bytes));
}
