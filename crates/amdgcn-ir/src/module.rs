//! A module and its variables.

use serde::{Deserialize, Serialize};

use crate::{
    AddressSpace, Alias, CalleeId, DriverMetadata, EntityMap, Function, GlobalId, Linkage, Os, SymbolOffset,
};

/// Functions and the variables that they share.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Module {
    /// The target triple as the source gave it; empty if it gave none.
    pub triple: String,
    /// The shaders and kernels, in source order.
    #[serde(skip)]
    pub functions: Vec<Function>,
    /// The functions that those call, directly or not. They have no code of their own, and no calling convention.
    #[serde(skip)]
    pub callees: EntityMap<CalleeId, Function>,
    /// The variables that a function uses, that another variable points at, or that other objects can see.
    #[serde(skip)]
    pub globals: EntityMap<GlobalId, Global>,
    /// The aliases that have a symbol.
    pub aliases: Vec<Alias>,
    /// What the front end has to say to the driver.
    pub metadata: DriverMetadata,
}

impl Module {
    /// The driver that loads the code.
    pub fn os(&self) -> Os {
        Os::of_triple(&self.triple)
    }
}

/// A variable in LDS, or in constant or global memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Global {
    /// The symbol's name.
    pub name: String,
    /// `Lds`, `Constant`, `Global` or `Flat`.
    pub space: AddressSpace,
    /// The size in bytes. An LDS variable without any is dynamic: it lies after all the others.
    pub size: u32,
    /// A power of two.
    pub align: u32,
    /// The `size` initial bytes; `None` in LDS, and for a variable that another object defines.
    pub data: Option<Vec<u8>>,
    /// The 64-bit addresses among those bytes, which are zero in `data`, by their offsets in order.
    pub pointers: Vec<(u32, SymbolOffset)>,
    /// Nothing writes it once it is loaded.
    pub is_constant: bool,
    /// The host may change it before the code runs, so `data` need not be what a load finds.
    pub is_externally_initialized: bool,
    /// The object holds it even if no code names it.
    pub is_retained: bool,
    /// How its symbol links.
    pub linkage: Linkage,
    /// The section that the source names.
    pub section: Option<String>,
    /// The LDS address that `!absolute_symbol` gives it.
    pub address: Option<u32>,
}

impl Global {
    /// A variable that another object defines, or one in LDS.
    pub fn new(name: impl Into<String>, space: AddressSpace, size: u32, align: u32) -> Self {
        Self {
            name: name.into(),
            space,
            size,
            align,
            data: None,
            pointers: Vec::new(),
            is_constant: false,
            is_externally_initialized: false,
            is_retained: false,
            linkage: Linkage::default(),
            section: None,
            address: None,
        }
    }
}
