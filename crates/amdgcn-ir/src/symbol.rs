//! What the linker and the loader are told of a function, a variable or an alias.

use serde::{Deserialize, Serialize};

/// How a symbol links. Its name is its owner's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Linkage {
    /// Which objects see it.
    pub binding: Binding,
    /// Whether it is seen outside the linked file.
    pub visibility: Visibility,
}

impl Linkage {
    /// Whether only this object sees the symbol.
    pub fn is_local(self) -> bool {
        matches!(self.binding, Binding::Private | Binding::Internal)
    }

    /// Whether the loader may bind the symbol to another file, so that its address must come from the GOT.
    pub fn is_preemptible(self) -> bool {
        !self.is_local() && self.visibility == Visibility::Default
    }
}

/// Which objects see a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binding {
    /// None, and a variable has no entry in the symbol table.
    Private,
    /// Only this one.
    Internal,
    /// All of them.
    #[default]
    Global,
    /// All of them, but another may define it too, or none (`weak`, `linkonce`, or in a comdat).
    Weak,
    /// All of them, and the linker finds room for it. It is a variable that starts as zero (`common`).
    Common,
}

/// ELF's visibilities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visibility {
    /// Other files see it, and may replace it.
    #[default]
    Default,
    /// Other files do not see it.
    Hidden,
    /// Other files see it, but cannot replace it.
    Protected,
}

/// An address that the linker or the loader works out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SymbolOffset {
    /// The name of a function, a variable or an alias.
    pub symbol: String,
    /// Bytes from there.
    pub offset: i64,
}

/// A second name for a function, or for a place in a variable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alias {
    /// The new symbol's name.
    pub name: String,
    /// How it links.
    pub linkage: Linkage,
    /// What it names, which is no alias.
    pub target: SymbolOffset,
    /// The size of its type, or 0 for a function.
    pub size: u32,
}
