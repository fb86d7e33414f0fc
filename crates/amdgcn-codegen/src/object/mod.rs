//! Writes finished programs out, as assembly or as an ELF object that holds the same bytes.

mod assembly;
mod config;
mod elf;
mod far_branches;
mod layout;
mod pal;
mod symbols;
#[cfg(test)]
mod tests;

use amdgcn_ir::{Context, EntityMap, Error, Global, GlobalId, Linkage, Os};
use amdgcn_isa::{Features, Generation, Inst, Target};

pub use self::config::{Resources, Setting};
use self::layout::Layout;
pub use self::symbols::{SCRATCH_RSRC_DWORD0, SCRATCH_RSRC_DWORD1};
use crate::machine::Program;

/// The hardware takes a function's address in units of this many bytes.
const FUNCTION_ALIGNMENT: usize = 256;
const S_NOP: u32 = 0xbf80_0000;
const S_CODE_END: u32 = 0xbf9f_0000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EmitError {
    #[error("internal error: `{instruction}` cannot be encoded: {cause}")]
    Illegal { instruction: String, cause: String },
    #[error("too many branches reach further than 128 KiB")]
    TooManyFarBranches,
    #[error("{bytes} bytes of scratch memory for each lane are more than the chip can give a wave")]
    TooMuchScratch { bytes: u32 },
}

/// One function, encoded.
#[derive(Clone, Debug)]
pub struct Code {
    pub name: String,
    pub resources: Resources,
    /// The location of each image instruction, in layout order.
    pub image_calls: Vec<u32>,
    linkage: Linkage,
    layout: Layout,
}

/// Lays the blocks out and encodes them.
pub fn encode(program: Program, cx: &Context<'_>) -> Result<Code, Error> {
    Code::new(program, cx.target).map_err(|cause| Error {
        is_internal: matches!(cause, EmitError::Illegal { .. }),
        ..Error::new(cause.to_string())
    })
}

impl Code {
    pub fn new(program: Program, target: Target) -> Result<Self, EmitError> {
        let resources = Resources::new(&program, target);
        if !resources.scratch_fits() {
            return Err(EmitError::TooMuchScratch { bytes: program.interface.scratch_bytes });
        }
        let layout = Layout::new(program.blocks, target)?;
        let Program { info, image_calls, .. } = program;
        Ok(Self { name: info.name, resources, image_calls, linkage: info.linkage, layout })
    }

    /// The machine words, with zero where a symbol's address goes.
    pub fn words(&self) -> &[u32] {
        &self.layout.words
    }

    /// Whether a loader must fill in any of the words.
    pub fn needs_relocation(&self) -> bool {
        !self.layout.symbols.is_empty()
    }

    /// Every instruction, in layout order.
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = &Inst> {
        self.layout.pieces.iter().flat_map(|piece| &piece.insts)
    }
}

/// The contents of one output file.
#[derive(Clone, Debug)]
pub struct Image {
    /// The chip and the XNACK mode of all the functions.
    pub target: Target,
    pub os: Os,
    pub globals: EntityMap<GlobalId, Global>,
    pub functions: Vec<Code>,
}

impl Image {
    /// Text that `llvm-mc` turns into the code of [`Self::object`].
    pub fn assembly(&self) -> String {
        tracing::debug_span!("print").in_scope(|| assembly::write(self))
    }

    /// A relocatable ELF object.
    pub fn object(&self) -> Vec<u8> {
        tracing::debug_span!("write-elf").in_scope(|| elf::write(self))
    }

    /// What keeps the instruction prefetcher from running off the end. Mesa adds it when it loads the code.
    fn end_padding(&self) -> Option<EndPadding> {
        let line_bytes = if self.target.generation() >= Generation::Gfx11 { 128 } else { 64 };
        match self.os {
            Os::Unknown | Os::Mesa => None,
            _ if self.target.has_feature(Features::GFX90A) => {
                Some(EndPadding { word: S_NOP, line_bytes, lines: 16 })
            }
            _ if self.target.generation() >= Generation::Gfx10 => {
                Some(EndPadding { word: S_CODE_END, line_bytes, lines: 3 })
            }
            _ => None,
        }
    }
}

/// `word`, up to the end of a cache line and then for whole lines.
struct EndPadding {
    word: u32,
    line_bytes: usize,
    lines: usize,
}
