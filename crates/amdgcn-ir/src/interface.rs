//! What a built shader takes from the fixed-function hardware, and what it hands to it.

use amdgcn_isa::{Generation, Target};
use serde::{Deserialize, Serialize};

use crate::{CallingConvention, Os};

/// The facts of a shader that leaves its registers to the ABI, and its launch to the launch data.
///
/// Its parameters are [`StageInput`](crate::StageInput)s and user data, in any order. In a compute shader the ids are
/// [`SystemValue`](crate::SystemValue)s, as in a kernel. The geometry stage is a vertex shader on NGG in
/// passthrough mode.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Interface {
    /// Of a compute shader.
    pub workgroup_size: [u32; 3],
    /// By colour target. The exports are compacted: the nth target that has a format goes to MRT n.
    pub colors: [ExportFormat; 8],
    /// The first two colours are the two sources of one blend.
    pub dual_source: bool,
    /// The depth export has a depth in x.
    pub writes_depth: bool,
    /// It has a stencil reference in y.
    pub writes_stencil: bool,
    /// It has a sample mask in z.
    pub writes_sample_mask: bool,
    /// A pixel shader must run once for each sample.
    pub per_sample: bool,
    /// It stores or does atomics, and so must run for hidden pixels too.
    pub writes_memory: bool,
    /// A bit for each attribute that a pixel shader reads.
    pub attributes: u32,
    /// A bit for each that it reads flat.
    pub flat_attributes: u32,
    /// How many position exports a vertex shader has.
    pub positions: u8,
    /// The second of them has the point's size in x.
    pub point_size: bool,
    /// It has the layer in z.
    pub layer: bool,
    /// It has the viewport's index: in w, and from GFX9 on in the high half of z.
    pub viewport: bool,
    /// A bit for each of the eight distances that clips.
    pub clip_distances: u8,
    /// A bit for each that culls.
    pub cull_distances: u8,
    /// A bit for each parameter that it writes.
    pub parameters: u32,
    /// The place among the user data of the attribute ring's descriptor.
    pub attribute_ring: Option<u32>,
}

impl Interface {
    /// The SGPRs that the hardware loads for a stage, less those that the driver keeps for itself.
    pub fn max_user_data(convention: CallingConvention, os: Os, target: Target) -> u32 {
        let loaded =
            if target.generation() >= Generation::Gfx9 && !convention.is_compute() { 32 } else { 16 };
        match os {
            // The geometry stage has that pointer among the hardware's own SGPRs.
            Os::Mesa if convention != CallingConvention::Geometry => loaded - 2,
            Os::Pal => loaded - 1,
            _ => loaded,
        }
    }
}

/// How an export's registers hold its channels. The order is that of `SPI_SHADER_COL_FORMAT`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    /// There is no export.
    #[default]
    Zero,
    /// Red, of 32 bits.
    R32,
    /// Red and green, of 32 bits.
    Gr32,
    /// Red and alpha, of 32 bits.
    Ar32,
    /// Four halves.
    Fp16,
    /// Four 16-bit fractions from 0 to 1.
    Unorm16,
    /// Four 16-bit fractions from -1 to 1.
    Snorm16,
    /// Four unsigned 16-bit integers.
    Uint16,
    /// Four signed 16-bit integers.
    Sint16,
    /// Four channels of 32 bits.
    Abgr32,
}
