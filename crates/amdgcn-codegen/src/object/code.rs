//! Encodes one function, and counts what it needs of the hardware (LLVM's `SIProgramInfo`, ACO's `emit_program`).

use amdgcn_ir::{Context, Error};
use amdgcn_isa::Generation::{Gfx11, Gfx12};
use amdgcn_isa::{Inst, Reg, RegRange, Target};

use super::error::EmitError;
use super::layout::Layout;
use crate::info::FunctionInfo;
use crate::machine::{Program, Usage};

/// One function, encoded.
#[derive(Clone, Debug)]
pub struct Code {
    pub info: FunctionInfo,
    pub resources: Resources,
    /// The location of each image instruction, in layout order.
    pub image_calls: Vec<u32>,
    pub(super) layout: Layout,
}

/// What a function needs of the hardware, beside its [`Abi`](crate::abi::Abi).
#[derive(Clone, Debug)]
pub struct Resources {
    pub target: Target,
    /// With VCC and the other registers that take room after the numbered ones.
    pub sgprs: u16,
    pub vgprs: u16,
    pub usage: Usage,
    pub(super) numbered_sgprs: u16,
    pub(super) uses_vcc: bool,
}

/// Lays the blocks out and encodes them.
pub fn encode(program: Program, cx: &Context<'_>) -> Result<Code, Error> {
    Code::new(program, cx.target).map_err(|cause| Error {
        is_internal: matches!(cause, EmitError::Illegal { .. }),
        ..Error::new(cause.to_string())
    })
}

impl Code {
    pub(super) fn new(program: Program, target: Target) -> Result<Self, EmitError> {
        let resources = Resources::new(&program, target);
        if !resources.scratch_fits() {
            return Err(EmitError::TooMuchScratch { bytes: resources.usage.scratch_bytes });
        }
        let Program { info, blocks, image_calls, .. } = program;
        Ok(Self { info, resources, image_calls, layout: Layout::new(blocks, target)? })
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

impl Resources {
    fn new(program: &Program, target: Target) -> Self {
        let vcc = RegRange::new(Reg::VCC_LO, 2);
        let uses_vcc = program.insts().any(|inst| inst.defs.iter().any(|def| def.overlaps(vcc)));
        let has_flat_scratch = program.info.abi.scratch.flat_init.is_some();
        Self {
            target,
            sgprs: match target.flat_scratch().filter(|_| has_flat_scratch) {
                Some(_) => target.declared_sgprs_with_flat_scratch(program.sgprs),
                None => target.declared_sgprs(program.sgprs, uses_vcc),
            },
            vgprs: program.vgprs,
            usage: program.usage,
            numbered_sgprs: program.sgprs,
            uses_vcc,
        }
    }

    /// How many waves of the function one SIMD holds, by its registers.
    pub fn occupancy(&self) -> u16 {
        self.target.occupancy(self.sgprs, self.vgprs)
    }

    /// The unit of a wave's scratch memory, in bytes.
    pub(super) fn scratch_granule(&self) -> u32 {
        if self.target.generation() >= Gfx11 { 256 } else { 1024 }
    }

    /// The `WAVESIZE` field of `TMPRING_SIZE`.
    pub(super) fn scratch_blocks(&self) -> u32 {
        self.usage
            .scratch_bytes
            .saturating_mul(self.target.wave_size().lanes())
            .div_ceil(self.scratch_granule())
    }

    fn scratch_fits(&self) -> bool {
        let bits = match self.target.generation() {
            Gfx12 => 18,
            Gfx11 => 15,
            _ => 13,
        };
        self.scratch_blocks() < 1 << bits
    }
}
