//! How each driver says where scratch memory is, on the chips before GFX11.

use amdgcn_ir::{CallingConvention, Function, Os};
use amdgcn_isa::{Generation, Target};
use serde::{Deserialize, Serialize};

use super::inputs::{Inputs, Preload};

/// The [`SymbolRef::id`](amdgcn_isa::SymbolRef::id) of the first dword of the scratch descriptor. An id
/// below this is the index of a global.
pub const SCRATCH_RSRC_DWORD0: u16 = 0xfffe;
/// That of its second dword.
pub const SCRATCH_RSRC_DWORD1: u16 = 0xffff;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ScratchSource {
    pub descriptor: DescriptorSource,
    /// The SGPR that holds this wave's offset into it.
    pub wave_offset: u16,
    /// The SGPR pair that `FLAT_SCRATCH` is set from, where flat addresses must reach the stack.
    pub flat_init: Option<u16>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum DescriptorSource {
    /// The loader fills in the first two dwords.
    #[default]
    Symbols,
    /// They are in `s[0:1]`.
    Arguments,
    /// `s[0:1]` points at them.
    BehindArguments,
    /// The whole descriptor is in `s[0:3]`.
    Preloaded,
    /// The whole descriptor is in PAL's global table. Its address has the low dword in SGPR `low`,
    /// and without `high` shares the high dword with the code.
    Table { low: u16, high: Option<u32>, offset: i32 },
}

impl ScratchSource {
    pub(super) fn new(function: &Function, inputs: &Inputs, os: Os, target: Target) -> Self {
        use CallingConvention::{Geometry, Hull};
        // A merged stage gets eight system SGPRs first.
        let is_merged =
            target.generation() >= Generation::Gfx9 && matches!(function.convention, Hull | Geometry);
        let is_compute = function.convention.is_compute();
        let descriptor = match os {
            Os::Unknown => DescriptorSource::Symbols,
            Os::Mesa if is_compute => DescriptorSource::Arguments,
            Os::Mesa => DescriptorSource::BehindArguments,
            Os::Pal => DescriptorSource::Table {
                low: if is_merged { 8 } else { 0 },
                high: function.attributes.git_ptr_high,
                offset: if is_compute { 16 } else { 0 },
            },
            Os::Hsa => DescriptorSource::Preloaded,
        };
        Self {
            descriptor,
            wave_offset: if is_merged { 5 } else { inputs.sgprs },
            flat_init: inputs.sgpr_of(Preload::FlatScratchInit),
        }
    }
}
