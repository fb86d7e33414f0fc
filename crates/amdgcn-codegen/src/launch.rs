//! All that a driver needs to start a function, as plain data.
//!
//! The library exports these types. The names and the order of their fields are the JSON format.

use std::ops::Range;

use amdgcn_ir::{ExportFormat, StageInput};
use serde::Serialize;

/// All that a driver needs to start a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Launch {
    /// The stage whose registers start it.
    pub stage: HardwareStage,
    /// The lanes of a wave: 32 or 64.
    pub wave_size: u32,
    /// True for a built shader and a kernel. A shader in LLVM IR does not say which of its arguments are user data
    /// and which are ids, so its front end must add those fields to the RSRC words, as it does with llc.
    pub is_complete: bool,
    /// `PGM_RSRC1`: the register counts and the modes.
    pub rsrc1: u32,
    /// `PGM_RSRC2`: the user SGPRs, the system values, scratch and LDS.
    pub rsrc2: u32,
    /// `COMPUTE_PGM_RSRC3`, or 0 where there is none.
    pub rsrc3: u32,
    /// Those words, and the other registers that follow from the function alone.
    pub registers: Vec<ConfigRegister>,
    /// The SGPRs that the driver fills, from the stage's `USER_DATA_0` register on.
    pub user_sgprs: Range<u16>,
    /// What the code expects in the SGPRs, in order.
    pub sgprs: Vec<RegisterSlot>,
    /// What it expects in the VGPRs, in order.
    pub vgprs: Vec<RegisterSlot>,
    /// The modes that `rsrc1` sets.
    pub modes: Modes,
    /// The size of a workgroup, where only one is allowed.
    pub workgroup_size: Option<[u32; 3]>,
    /// The size of a kernel's explicit and hidden arguments.
    pub kernarg_bytes: Option<u32>,
    /// Of a built pixel shader.
    pub pixel: Option<Pixel>,
    /// Of a built vertex shader.
    pub vertex: Option<Vertex>,
    /// The scratch memory of a wave, rounded up as the hardware does.
    pub scratch_bytes_per_wave: u32,
    /// The LDS of a workgroup, rounded up as the hardware does.
    pub lds_bytes: u32,
    /// How many waves a SIMD holds, by the registers and, in a compute stage, the LDS.
    pub waves_per_simd: u16,
    /// The dwords of the code that the loader must fill in.
    pub relocations: Vec<Relocation>,
    /// The bytes after the code that must be mapped, since the hardware fetches ahead.
    pub padding_bytes: u32,
}

impl Launch {
    /// The value of a register such as `"SPI_SHADER_COL_FORMAT"`, if it is among [`Self::registers`].
    pub fn register(&self, name: &str) -> Option<u32> {
        self.registers.iter().find(|register| register.name == name).map(|register| register.value)
    }
}

/// A stage of the hardware's pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HardwareStage {
    /// LS: a vertex shader ahead of tessellation.
    Local,
    /// HS.
    Hull,
    /// ES: a vertex shader ahead of a geometry shader.
    Export,
    /// GS. From GFX11 on, a built vertex shader runs here, on NGG in passthrough mode.
    Geometry,
    /// VS.
    Vertex,
    /// PS.
    Pixel,
    /// CS.
    Compute,
    /// CS, as the HSA runtime starts it.
    Kernel,
}

/// A register of the GPU, and the value for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ConfigRegister {
    /// AMD's name for it.
    pub name: &'static str,
    /// Its address in bytes.
    pub address: u32,
    /// The fields that the function decides. The others are zero.
    pub value: u32,
}

impl ConfigRegister {
    pub(crate) fn new(name: &'static str, address: u32, value: u32) -> Self {
        Self { name, address, value }
    }
}

/// Registers that hold one value when the wave starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RegisterSlot {
    /// The number of the first.
    pub first: u16,
    /// How many there are.
    pub count: u16,
    /// What they hold.
    #[serde(flatten)]
    pub input: Input,
}

/// What registers hold when the wave starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case", tag = "input", content = "which")]
#[non_exhaustive]
pub enum Input {
    /// The user data with this number, from 0. In LLVM IR it is an argument, or a member of one that is a struct.
    Argument(u32),
    /// The buffer descriptor of the ring that takes a vertex shader's parameters, from GFX11 on.
    AttributeRing,
    /// User SGPRs that a fault of the chip makes necessary. They may hold anything.
    Padding,
    /// For Mesa's compute stage: the first two dwords of the descriptor of scratch memory.
    ScratchAddress,
    /// For Mesa's graphics stages: the address of those two dwords.
    ScratchTable,
    /// For PAL: the low dword of the address of its global table.
    GlobalTable,
    /// For a kernel: the descriptor of scratch memory.
    ScratchDescriptor,
    /// The address of a kernel's dispatch packet.
    DispatchPacket,
    /// The address of its queue.
    Queue,
    /// The address of its arguments.
    KernargSegment,
    /// The number of its dispatch.
    DispatchId,
    /// What it computes `FLAT_SCRATCH` from.
    FlatScratchInit,
    /// The wave's offset into scratch memory, before GFX11.
    ScratchOffset,
    /// The workgroup's id along an axis. From GFX12 on the ids are in trap registers, which are not listed.
    WorkgroupId(u8),
    /// The work-item's id along an axis.
    LocalId(u8),
    /// The work-item's ids, ten bits each.
    PackedLocalIds,
    /// A value of a graphics stage.
    Stage(StageInput),
}

/// The modes that a wave must start in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Modes {
    /// `FP_DENORM` for floats: bit 0 keeps denormal operands, and bit 1 denormal results.
    pub denormals_f32: u8,
    /// The same for halves and doubles.
    pub denormals_f16_f64: u8,
    /// `clamp` turns a NaN into zero.
    pub dx10_clamp: bool,
    /// Signalling NaNs are quieted and passed on.
    pub ieee: bool,
    /// Samples and loads return in one order. Only GFX10 and GFX11 have the choice.
    pub memory_ordered: bool,
    /// A workgroup may spread over both compute units of a WGP, from GFX10 on.
    pub wgp: bool,
}

/// What a pixel shader takes and gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Pixel {
    /// `SPI_PS_INPUT_ADDR`.
    pub input_addr: u32,
    /// `SPI_PS_INPUT_ENA`.
    pub input_ena: u32,
    /// A bit for each attribute that it reads.
    pub attributes: u32,
    /// A bit for each that needs `FLAT_SHADE`.
    pub flat_attributes: u32,
    /// The format of each colour target. The code exports the nth that has one to MRT n.
    pub colors: [ExportFormat; 8],
    /// The first two colours are the two sources of one blend.
    pub dual_source: bool,
    /// The format of the export of depth, stencil and sample mask.
    pub depth: ExportFormat,
    /// It exports a depth.
    pub writes_depth: bool,
    /// It exports a stencil reference.
    pub writes_stencil: bool,
    /// It exports a sample mask.
    pub writes_sample_mask: bool,
    /// It stores or does atomics, and so must run for hidden pixels too.
    pub writes_memory: bool,
    /// It can discard pixels.
    pub discards: bool,
    /// It must run once for each sample.
    pub per_sample: bool,
}

/// What a vertex shader gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Vertex {
    /// How many position exports it has.
    pub positions: u8,
    /// A bit for each parameter that it writes.
    pub parameters: u32,
    /// It exports a point size.
    pub point_size: bool,
    /// It exports a layer.
    pub layer: bool,
    /// It exports a viewport's index.
    pub viewport: bool,
    /// A bit for each of the eight distances that clips.
    pub clip_distances: u8,
    /// A bit for each that culls.
    pub cull_distances: u8,
}

/// A dword of the code that takes half of an address. It is zero until the loader fills it in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Relocation {
    /// Its place in the code, in bytes.
    pub offset: u32,
    /// What goes there.
    pub kind: RelocationKind,
    /// A variable of the object, or `SCRATCH_RSRC_DWORD0` or `SCRATCH_RSRC_DWORD1`: a dword of the descriptor of
    /// scratch memory.
    pub symbol: String,
    /// Is added to the symbol's value.
    pub addend: i32,
}

/// The `R_AMDGPU_*` relocations that code can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RelocationKind {
    /// The low dword of the value.
    Abs32Lo,
    /// Its high dword.
    Abs32Hi,
    /// The low dword of the value less the relocation's own address.
    Rel32Lo,
    /// The high dword of that.
    Rel32Hi,
    /// As `Rel32Lo`, for the address of a table entry that holds the symbol's value.
    GotPcRel32Lo,
    /// The high dword of that.
    GotPcRel32Hi,
}
