//! What a kernel tells the runtime that launches it.

use serde::{Deserialize, Serialize};

use crate::AddressSpace;

/// The arguments and launch attributes of an `amdgpu_kernel`.
///
/// The kernarg segment holds the explicit arguments, and then the hidden ones. The code reads an explicit
/// argument as a [`Param`](crate::Param), or through [`KernargSegment`](crate::SystemValue::KernargSegment)
/// if it is passed `byref`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kernel {
    /// The explicit arguments, one for each of the source, in the order of their offsets.
    pub arguments: Vec<KernelArgument>,
    /// The size of the hidden arguments: 0 with `"amdgpu-no-implicitarg-ptr"`, and otherwise 256 as a rule.
    pub hidden_bytes: u32,
    /// The hidden arguments that an `"amdgpu-no-*"` attribute waives.
    pub waived: Vec<RuntimeService>,
    /// `!reqd_work_group_size`.
    pub required_size: Option<[u32; 3]>,
    /// `!work_group_size_hint`.
    pub size_hint: Option<[u32; 3]>,
    /// `!vec_type_hint`, as OpenCL spells the type.
    pub vector_type_hint: Option<String>,
    /// `"amdgpu-max-num-workgroups"`.
    pub max_workgroups: Option<[u32; 3]>,
    /// `"uniform-work-group-size"`: the grid is a whole number of workgroups.
    pub has_uniform_groups: bool,
    /// When it runs.
    pub role: KernelRole,
}

impl Kernel {
    /// The size of the hidden arguments from code object version 5 on.
    pub const HIDDEN_BYTES: u32 = 256;
    /// The alignment of the hidden arguments.
    pub const HIDDEN_ALIGN: u32 = 8;

    /// The end of the explicit arguments.
    pub fn explicit_bytes(&self) -> u32 {
        self.arguments.last().map_or(0, |last| last.offset + last.size)
    }

    /// Where [`HiddenArguments`](crate::SystemValue::HiddenArguments) points in the kernarg segment.
    pub fn hidden_offset(&self) -> u32 {
        self.explicit_bytes().next_multiple_of(Self::HIDDEN_ALIGN)
    }
}

/// When a kernel runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum KernelRole {
    /// When the host launches it.
    #[default]
    Normal,
    /// After the code object is loaded (`"device-init"`).
    Init,
    /// Before it is unloaded (`"device-fini"`).
    Fini,
}

/// A hidden argument that the runtime sets up only on demand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RuntimeService {
    /// The buffer for calls to the host.
    Hostcall,
    /// The state for synchronising several grids.
    MultigridSync,
    /// The heap of the device's `malloc`.
    Heap,
    /// OpenCL's default device queue.
    DefaultQueue,
    /// What to do when an enqueued kernel ends.
    CompletionAction,
    /// The queue that the kernel came from.
    Queue,
}

/// One explicit argument, as the runtime's metadata describes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KernelArgument {
    /// Its name in the source; may be empty.
    pub name: String,
    /// Its type in the source; may be empty.
    pub type_name: String,
    /// Its place in the kernarg segment.
    pub offset: u32,
    /// Its bytes there.
    pub size: u32,
    /// A power of two.
    pub align: u32,
    /// What the runtime passes.
    pub kind: ArgumentKind,
    /// The access qualifier of an image or a pipe.
    pub access: Option<ArgumentAccess>,
    /// What the code does through a `noalias` pointer.
    pub actual_access: Option<ArgumentAccess>,
    /// The type's qualifiers.
    pub qualifiers: Vec<TypeQualifier>,
}

/// What the runtime passes for an argument.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ArgumentKind {
    /// The bytes that the host gave.
    #[default]
    Value,
    /// The address of a buffer.
    Buffer(AddressSpace),
    /// The address of LDS that the runtime allocates, with this alignment.
    DynamicLds(u32),
    /// The address of an image descriptor.
    Image,
    /// The address of a sampler descriptor.
    Sampler,
    /// The address of an OpenCL pipe.
    Pipe,
    /// The address of an OpenCL device queue.
    Queue,
}

/// An access qualifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ArgumentAccess {
    /// `read_only`
    ReadOnly,
    /// `write_only`
    WriteOnly,
    /// `read_write`
    ReadWrite,
}

/// A qualifier of an argument's type in OpenCL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TypeQualifier {
    /// `const`
    Const,
    /// `restrict`
    Restrict,
    /// `volatile`
    Volatile,
    /// `pipe`
    Pipe,
}
