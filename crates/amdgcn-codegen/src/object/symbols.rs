//! The symbols that code can name: the module's variables, and two that the driver defines.

use std::collections::BTreeSet;

use amdgcn_ir::{AddressSpace, Global, GlobalId};

use super::Image;

/// The [`SymbolRef::id`](amdgcn_isa::SymbolRef::id) of the first dword of the scratch descriptor. An id
/// below this is the index of a global.
pub const SCRATCH_RSRC_DWORD0: u16 = 0xfffe;
/// That of its second dword.
pub const SCRATCH_RSRC_DWORD1: u16 = 0xffff;

/// Where a symbol lives.
#[derive(Clone, Copy)]
pub enum Home<'a> {
    /// The loader knows it.
    Elsewhere,
    /// The loader finds room for it in LDS.
    Lds(&'a Global),
    /// In one of our sections, with these bytes.
    Data(DataSection, &'a Global, &'a [u8]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DataSection {
    Constant,
    Writable,
}

impl DataSection {
    pub fn name(self) -> &'static str {
        match self {
            Self::Constant => ".rodata",
            Self::Writable => ".data",
        }
    }
}

impl Image {
    /// The ids that some function names, in order.
    pub(super) fn used_symbols(&self) -> BTreeSet<u16> {
        let relocated =
            self.functions.iter().flat_map(|code| &code.layout.symbols).map(|(_, symbol)| symbol.id);
        relocated
            .chain(
                self.functions.iter().flat_map(|code| code.resources.interface.lds_symbols.iter().copied()),
            )
            .collect()
    }

    pub(super) fn symbol_name(&self, id: u16) -> &str {
        match id {
            SCRATCH_RSRC_DWORD0 => "SCRATCH_RSRC_DWORD0",
            SCRATCH_RSRC_DWORD1 => "SCRATCH_RSRC_DWORD1",
            _ => &self.globals[GlobalId::new(id.into())].name,
        }
    }

    pub(super) fn symbol_home(&self, id: u16) -> Home<'_> {
        if id >= SCRATCH_RSRC_DWORD0 {
            return Home::Elsewhere;
        }
        let global = &self.globals[GlobalId::new(id.into())];
        match (global.space, &global.data) {
            (AddressSpace::Lds, _) => Home::Lds(global),
            (_, None) => Home::Elsewhere,
            (AddressSpace::Global, Some(bytes)) => Home::Data(DataSection::Writable, global, bytes),
            (_, Some(bytes)) => Home::Data(DataSection::Constant, global, bytes),
        }
    }
}
