//! Writes encoded functions out, as assembly or as an ELF object.
//!
//! `symbols` lists what every object holds, and `mesa`, `pal` or `hsa` adds what its driver reads.
//! `assembly` and `elf` both write that one list, so `llvm-mc` turns the text into the same object.

mod assembly;
mod code;
mod contents;
mod document;
mod elf;
mod error;
mod far_branches;
mod hsa;
mod launch;
mod layout;
mod listing;
mod mesa;
mod padding;
mod pal;
mod piece;
mod registers;
mod sections;
mod state;
mod symbols;
#[cfg(test)]
mod tests;

use amdgcn_ir::{Error, Module, Os};
use amdgcn_isa::Target;

pub use self::code::{Code, Resources, encode};
use self::contents::Contents;
use crate::launch::Launch;

/// The contents of one output file.
#[derive(Clone, Debug)]
pub struct CodeObject(Contents);

impl CodeObject {
    /// Joins the functions of a module and its variables. `target` gives the chip and the target ID.
    pub fn new(module: &Module, target: Target, functions: Vec<Code>) -> Result<Self, Error> {
        let mut contents = Contents::new(module, target, functions);
        let metadata = &module.metadata;
        let describe = match contents.os {
            Os::Unknown | Os::Mesa => mesa::config,
            Os::Pal => |_: &Code| None,
            Os::Hsa => hsa::descriptor,
        };
        contents.items = symbols::items(module, &contents, describe)?;
        let note = match contents.os {
            Os::Unknown | Os::Mesa => None,
            Os::Pal => Some(pal::note(metadata.pal.as_ref(), &contents.functions)?),
            Os::Hsa => Some(hsa::note(metadata, &contents)),
        };
        contents.items.extend(note.into_iter().chain(listing::disassembly(&contents)));
        symbols::check_names(&contents)?;
        Ok(Self(contents))
    }

    /// Only holds the functions, for a report. It has no sections, so nothing that an object cannot hold matters.
    pub fn without_sections(module: &Module, target: Target, functions: Vec<Code>) -> Self {
        Self(Contents::new(module, target, functions))
    }

    /// In the order of the module.
    pub fn functions(&self) -> &[Code] {
        &self.0.functions
    }

    /// What it takes to start one of [`Self::functions`].
    pub fn launch(&self, function: &Code) -> Launch {
        launch::launch(function, &self.0)
    }

    /// Text that `llvm-mc` turns into [`Self::object`].
    pub fn assembly(&self) -> String {
        tracing::debug_span!("print").in_scope(|| assembly::write(&self.0))
    }

    /// A relocatable ELF object.
    pub fn object(&self) -> Vec<u8> {
        tracing::debug_span!("write-elf").in_scope(|| elf::write(&self.0))
    }
}
