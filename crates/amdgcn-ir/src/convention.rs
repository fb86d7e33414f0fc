//! How a function is entered and left: its stage, parameters, results and stack slots.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{AddressSpace, StageInput, Type, Value};

/// The size of a [`StackSlot`](crate::StackSlot).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlotLayout {
    /// Bytes for each lane; 0 once the optimiser has moved the slot into registers.
    pub size: u32,
    /// A power of two.
    pub align: u32,
}

/// The hardware stage that a function runs as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CallingConvention {
    /// `amdgpu_vs`
    Vertex,
    /// `amdgpu_ls`
    Local,
    /// `amdgpu_hs`
    Hull,
    /// `amdgpu_es`
    Export,
    /// `amdgpu_gs`
    Geometry,
    /// `amdgpu_ps`
    Pixel,
    /// `amdgpu_cs`
    Compute,
    /// `amdgpu_kernel`: the compute stage, as the HSA runtime launches it.
    Kernel,
}

impl CallingConvention {
    /// Whether the function runs in the workgroups of a dispatch.
    pub fn is_compute(self) -> bool {
        matches!(self, Self::Compute | Self::Kernel)
    }
}

/// One scalar or vector argument of the source; each member of a struct or array counts as one.
///
/// Every lane of the vector is a value of its own, never `F16x2`, so the calling convention decides whether
/// two 16-bit lanes share a register. A pointer is an `I32`, an `I64`, or four `I32` for a buffer resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Param {
    /// The lanes, all of one type.
    #[serde(skip)]
    pub values: SmallVec<[Value; 4]>,
    /// Is the same in all lanes: it arrives in scalar registers, or is a kernel's.
    pub inreg: bool,
    /// Of a kernel: where its lanes start in the kernarg segment. An `I1` takes a byte.
    pub kernarg_offset: Option<u32>,
    /// Of a function with an [`Interface`](crate::Interface): what the hardware gives here. The rest is user data.
    pub input: Option<StageInput>,
    /// Of a pointer.
    pub pointer: Option<PointerFacts>,
    /// Whether the source mentions it. A pixel-shader input that is neither used nor in `InitialPSInputAddr`
    /// gets no registers. Passes leave this alone, so that the registers do not depend on optimisation.
    pub used: bool,
}

/// What the type and the attributes of a pointer parameter promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PointerFacts {
    /// Where it points.
    pub space: AddressSpace,
    /// A power of two that divides it.
    pub align: u32,
    /// `noalias`: what is written while the function runs is reached only through it, or never through it.
    pub no_alias: bool,
    /// `readonly` or `readnone`: the function writes nothing through it.
    pub read_only: bool,
}

/// One scalar or vector part of the returned value. A return's operands are the lanes of all parts in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReturnPart {
    /// The type of a lane, never `F16x2`.
    pub ty: Type,
    /// 1 for a scalar.
    pub lanes: u32,
}
