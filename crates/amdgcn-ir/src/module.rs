//! A module, its globals, and what a function says about itself besides its code.

use smallvec::SmallVec;

use crate::{AddressSpace, EntityMap, Function, GlobalId, Type, Value};

/// Functions and the variables that they share.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The target triple as the source gave it; empty if it gave none.
    pub triple: String,
    /// The functions with a body, in source order.
    pub functions: Vec<Function>,
    /// The variables that some function uses.
    pub globals: EntityMap<GlobalId, Global>,
}

/// A variable in LDS, or in constant or global memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Global {
    /// The symbol's name.
    pub name: String,
    /// `Lds`, `Constant` or `Global`.
    pub space: AddressSpace,
    /// The size in bytes.
    pub size: u32,
    /// A power of two.
    pub align: u32,
    /// The `size` initial bytes; `None` in LDS, and for a variable that another object defines.
    pub data: Option<Vec<u8>>,
    /// Who can see the symbol.
    pub linkage: Linkage,
}

/// Who can see a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    /// Everyone.
    #[default]
    External,
    /// Other objects of the same link (`hidden`).
    Hidden,
    /// Only this object (`internal`, `private`).
    Internal,
}

/// The size of a [`StackSlot`](crate::StackSlot).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotLayout {
    /// Bytes for each lane; 0 once the optimiser has moved the slot into registers.
    pub size: u32,
    /// A power of two.
    pub align: u32,
}

/// The hardware stage that a function runs as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
}

/// One scalar or vector argument of the source; each member of a struct or array counts as one.
///
/// Every lane of the vector is a value of its own, never `F16x2`, so the calling convention decides whether
/// two 16-bit lanes share a register. A pointer is an `I32`, an `I64`, or four `I32` for a buffer resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    /// The lanes, all of one type.
    pub values: SmallVec<[Value; 4]>,
    /// Arrives in scalar registers.
    pub inreg: bool,
    /// Whether the source mentions it. A pixel-shader input that is neither used nor in `InitialPSInputAddr`
    /// gets no registers. Passes leave this alone, so that the registers do not depend on optimisation.
    pub used: bool,
}

/// One scalar or vector part of the returned value. A return's operands are the lanes of all parts in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReturnPart {
    /// The type of a lane, never `F16x2`.
    pub ty: Type,
    /// 1 for a scalar.
    pub lanes: u32,
}
