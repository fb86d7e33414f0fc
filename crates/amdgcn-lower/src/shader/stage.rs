//! The stages, with what each gets from the hardware and what it hands on.

use amdgcn_ir::ExportFormat;

use super::types::{Type, Value};

/// What a shader runs as. [`Function::launch`](crate::Function::launch) says how to start it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// A pixel shader.
    Pixel,
    /// A compute shader with this workgroup size.
    Compute([u32; 3]),
    /// A vertex shader. From GFX11 it is a primitive shader (NGG) that passes its primitives through.
    Vertex,
    /// A kernel for ROCm with this workgroup size. Its inputs are arguments in memory.
    Kernel([u32; 3]),
}

/// An input that the hardware gives. A number is an axis, from 0. Each is a `U32` unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Builtin {
    /// `F32`, in a pixel shader: x and y in pixels, the depth, and 1 / w.
    Position(u8),
    /// `Bool`, in a pixel shader.
    FrontFacing,
    /// In a compute shader or a kernel: the workgroup's place in the dispatch.
    WorkgroupId(u8),
    /// In a compute shader or a kernel: the lane's place in its workgroup.
    LocalId(u8),
    /// In a compute shader or a kernel: the lane's place in the dispatch.
    GlobalId(u8),
    /// In a compute shader or a kernel: the lane's number in its workgroup, with x counting fastest.
    LocalIndex,
    /// In a kernel: the size of the dispatch in workgroups. A compute shader must take it as user data.
    WorkgroupCount(u8),
    /// In a compute shader or a kernel: the wave's number in its workgroup.
    SubgroupId,
    /// In a compute shader or a kernel: the waves of a workgroup.
    SubgroupCount,
    /// The lanes of a wave.
    SubgroupSize,
    /// The lane's number in its wave.
    LaneId,
    /// In a vertex shader. The hardware does not add the draw's first vertex, which is user data.
    VertexIndex,
    /// In a vertex shader. The hardware does not add the draw's first instance, which is user data.
    InstanceIndex,
    /// In a pixel shader, which then runs for each sample.
    SampleIndex,
    /// `F32`, in a pixel shader, which then runs for each sample: x or y within the pixel.
    SamplePosition(u8),
    /// In a pixel shader: a bit for each sample of the pixel that the primitive covers.
    SampleMask,
    /// In a pixel shader: the layer of the target.
    Layer,
    /// `Bool`, in a pixel shader: whether the lane is outside the primitive or has discarded.
    IsHelper,
}

/// How an attribute varies over a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// With perspective, at the pixel's centre.
    Perspective,
    /// Without perspective, at the pixel's centre.
    Linear,
    /// Not at all: the bits of the provoking vertex.
    Flat,
    /// With perspective, at a point of the pixel that the primitive covers.
    PerspectiveCentroid,
    /// With perspective, at the sample. The shader then runs for each sample.
    PerspectiveSample,
    /// Without perspective, at a point of the pixel that the primitive covers.
    LinearCentroid,
    /// Without perspective, at the sample. The shader then runs for each sample.
    LinearSample,
}

/// What the runtime passes to a kernel. All but a value arrive as a `U64` address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Argument {
    /// A number.
    Value(Type),
    /// A buffer, for [`Memory::global`](super::Memory::global).
    Buffer,
    /// An image, whose descriptor [`load_descriptor`](super::Builder::load_descriptor) finds at offset 0.
    Image,
    /// A sampler, likewise.
    Sampler,
}

/// What a pixel or vertex shader writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Output {
    /// The four 32-bit channels of a colour target, from 0 to 7.
    Color(u8, [Value; 4]),
    /// A pixel's depth, an `F32`.
    Depth(Value),
    /// A colour target in the format that suits its texels. The 16-bit formats halve the export's cost.
    ///
    /// `Fp16` takes `F32` or `F16`, `Unorm16` and `Snorm16` take `F32`, `Uint16` takes `U32` and `Sint16`
    /// takes `I32`. The others take any 32 bits.
    ColorAs(u8, ExportFormat, [Value; 4]),
    /// The two colours of dual-source blending into target 0. There can be no other colour.
    DualSource(ExportFormat, [[Value; 4]; 2]),
    /// A pixel's stencil reference, a `U32`.
    Stencil(Value),
    /// The samples of a pixel to keep, a `U32`.
    SampleMask(Value),
    /// A vertex's place in clip space, as `F32`s. Every vertex shader has one.
    Position([Value; 4]),
    /// Four 32-bit channels of a vertex, for the pixel shader's attribute of this number, from 0 to 31.
    Parameter(u8, [Value; 4]),
    /// The size of a point, an `F32`.
    PointSize(Value),
    /// An `F32` of a vertex. Clip and cull distances share the numbers 0 to 7.
    ClipDistance(u8, Value),
    /// An `F32` of a vertex. Clip and cull distances share the numbers 0 to 7.
    CullDistance(u8, Value),
    /// The layer that a vertex's primitive goes to, a `U32`.
    Layer(Value),
    /// The viewport that a vertex's primitive goes to, a `U32`.
    Viewport(Value),
}

impl Stage {
    pub(super) fn workgroup_size(self) -> Option<[u32; 3]> {
        match self {
            Self::Compute(size) | Self::Kernel(size) => Some(size),
            Self::Pixel | Self::Vertex => None,
        }
    }

    /// Its name in a message.
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Pixel => "a pixel shader",
            Self::Vertex => "a vertex shader",
            Self::Compute(_) => "a compute shader",
            Self::Kernel(_) => "a kernel",
        }
    }
}

impl Builtin {
    pub(super) fn ty(self) -> Type {
        match self {
            Self::Position(_) | Self::SamplePosition(_) => Type::F32,
            Self::FrontFacing | Self::IsHelper => Type::Bool,
            _ => Type::U32,
        }
    }
}

impl Output {
    /// Where it goes. Two outputs with one name collide.
    pub(super) fn name(self) -> String {
        match self {
            Self::Color(target, _) | Self::ColorAs(target, ..) => format!("colour target {target}"),
            Self::DualSource(..) => "dual-source colour".into(),
            Self::Depth(_) => "depth".into(),
            Self::Stencil(_) => "stencil reference".into(),
            Self::SampleMask(_) => "sample mask".into(),
            Self::Position(_) => "position".into(),
            Self::Parameter(number, _) => format!("parameter {number}"),
            Self::PointSize(_) => "point size".into(),
            Self::ClipDistance(slot, _) | Self::CullDistance(slot, _) => format!("distance {slot}"),
            Self::Layer(_) => "layer".into(),
            Self::Viewport(_) => "viewport".into(),
        }
    }
}
