//! What an output file holds, in a form from which both assembly and ELF follow.

use std::borrow::Cow;
use std::collections::BTreeMap;

use amdgcn_ir::{Binding, Linkage, Module, Os, SymbolOffset};
use amdgcn_isa::{Target, TargetIdSetting};
use object::elf;

use super::code::Code;
use super::document::Node;
use crate::abi::{SCRATCH_RSRC_DWORD0, SCRATCH_RSRC_DWORD1};
use crate::info::symbol_name;
use crate::launch::ConfigRegister;

#[derive(Clone, Debug)]
pub struct Contents {
    /// The chip and the target ID of all the functions.
    pub target: Target,
    pub os: Os,
    /// For HSA.
    pub code_object_version: u32,
    pub functions: Vec<Code>,
    /// The symbol of each of the module's variables.
    pub variable_names: Vec<String>,
    /// In the order of the text.
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub enum Item {
    Chunk(Chunk),
    /// A symbol that another object or the loader defines.
    Undefined(Symbol),
    /// A variable that the loader finds room for in LDS, or the linker among the zeros if it is common.
    Unplaced {
        symbol: Symbol,
        size: u32,
        align: u32,
        is_lds: bool,
    },
    /// A second name for a place in a chunk.
    Alias {
        symbol: Symbol,
        target: SymbolOffset,
    },
}

/// Bytes in a section.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub section: Section,
    pub align: u32,
    /// The symbol that spans them.
    pub symbol: Option<Symbol>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub enum Body {
    /// One of [`Contents::functions`].
    Code(usize),
    /// `word`, up to the chunk's alignment and then for `bytes` more.
    Padding {
        word: u32,
        bytes: u32,
    },
    /// With the 64-bit addresses that replace some of the bytes, in order.
    Data {
        bytes: Vec<u8>,
        pointers: Vec<(u32, SymbolOffset)>,
    },
    Text(String),
    Config(Vec<ConfigRegister>),
    KernelDescriptor(KernelDescriptor),
    Note(Note),
}

/// The 64 bytes from which the command processor starts a kernel.
#[derive(Clone, Debug)]
pub struct KernelDescriptor {
    /// The symbol of the code, whose distance the linker fills in.
    pub kernel: String,
    pub words: [u32; 16],
    /// The same as `.amdhsa_*` directives, without that prefix.
    pub directives: Vec<(&'static str, u32)>,
}

#[derive(Clone, Debug)]
pub enum Note {
    Hsa(Node),
    Pal(Node),
    LegacyPal(BTreeMap<u32, u32>),
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub linkage: Linkage,
}

/// A section's name, and its `SHT_*` and `SHF_*`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub name: Cow<'static, str>,
    pub kind: u32,
    pub flags: u32,
}

impl Contents {
    /// Without any items.
    pub fn new(module: &Module, target: Target, functions: Vec<Code>) -> Self {
        let name = |global: &amdgcn_ir::Global| match global.linkage.binding {
            // The assembler keeps such a name out of the symbol table.
            Binding::Private => format!(".L{}", symbol_name(&global.name)),
            _ => symbol_name(&global.name).to_owned(),
        };
        Self {
            target,
            os: module.os(),
            code_object_version: module.metadata.code_object_version(),
            functions,
            variable_names: module.globals.iter().map(|(_, global)| name(global)).collect(),
            items: Vec::new(),
        }
    }

    /// The symbol that a [`SymbolRef::id`](amdgcn_isa::SymbolRef::id) stands for.
    pub fn name_of(&self, id: u16) -> &str {
        match id {
            SCRATCH_RSRC_DWORD0 => "SCRATCH_RSRC_DWORD0",
            SCRATCH_RSRC_DWORD1 => "SCRATCH_RSRC_DWORD1",
            _ => &self.variable_names[usize::from(id)],
        }
    }

    /// What the HSA runtime matches against the GPU, as in `amdgcn-amd-amdhsa--gfx906:xnack-`.
    pub fn target_id(&self) -> String {
        let feature = |name: &str, setting| match setting {
            TargetIdSetting::On => format!(":{name}+"),
            TargetIdSetting::Off => format!(":{name}-"),
            TargetIdSetting::Any | TargetIdSetting::Unsupported => String::new(),
        };
        let (sram_ecc, xnack) =
            (feature("sramecc", self.target.sram_ecc()), feature("xnack", self.target.xnack()));
        format!("amdgcn-amd-amdhsa--{}{sram_ecc}{xnack}", self.target.chip())
    }
}

impl Item {
    pub fn symbol(&self) -> Option<&Symbol> {
        match self {
            Self::Chunk(chunk) => chunk.symbol.as_ref(),
            Self::Undefined(symbol) | Self::Unplaced { symbol, .. } | Self::Alias { symbol, .. } => {
                Some(symbol)
            }
        }
    }
}

impl Chunk {
    /// Without a symbol.
    pub fn new(section: Section, align: u32, body: Body) -> Self {
        Self { section, align, symbol: None, body }
    }
}

impl Note {
    /// The whole entry of the section: sizes, type, owner and description.
    pub fn bytes(&self) -> Vec<u8> {
        const NT_AMD_PAL_METADATA: u32 = 12;
        const NT_AMDGPU_METADATA: u32 = 32;
        let (owner, kind, description): (&[u8], _, Vec<u8>) = match self {
            Self::Hsa(root) | Self::Pal(root) => (b"AMDGPU\0", NT_AMDGPU_METADATA, root.encode()),
            Self::LegacyPal(registers) => {
                let words = registers.iter().flat_map(|(&number, &value)| [number, value]);
                (b"AMD\0", NT_AMD_PAL_METADATA, words.flat_map(u32::to_le_bytes).collect())
            }
        };
        let mut bytes = [owner.len() as u32, description.len() as u32, kind].map(u32::to_le_bytes).concat();
        for part in [owner, &description] {
            bytes.extend(part);
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        bytes
    }
}

impl Section {
    pub const TEXT: Self = Self::new(".text", elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_EXECINSTR);
    pub const RODATA: Self = Self::new(".rodata", elf::SHT_PROGBITS, elf::SHF_ALLOC);
    pub const DATA: Self = Self::new(".data", elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_WRITE);
    /// Constants that the dynamic loader writes addresses into.
    pub const RELRO: Self = Self::new(".data.rel.ro", elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_WRITE);
    pub const BSS: Self = Self::new(".bss", elf::SHT_NOBITS, elf::SHF_ALLOC | elf::SHF_WRITE);

    const fn new(name: &'static str, kind: u32, flags: u32) -> Self {
        Self { name: Cow::Borrowed(name), kind, flags }
    }

    pub const fn unloaded(name: &'static str) -> Self {
        Self::new(name, elf::SHT_PROGBITS, 0)
    }

    pub const fn notes(is_loaded: bool) -> Self {
        Self::new(".note", elf::SHT_NOTE, if is_loaded { elf::SHF_ALLOC } else { 0 })
    }

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

pub const S_NOP: u32 = 0xbf80_0000;
