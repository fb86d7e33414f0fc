//! What a host must set up to launch an entry point.

use serde::Serialize;

/// The distance between two bindings in a group's table, and between two elements of a binding array.
pub const SLOT_BYTES: u32 = 64;

/// Where an entry point finds its bindings and inputs, and what it writes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Layout {
    /// The entry point's stage.
    pub stage: Stage,
    /// Of a compute shader, with the overrides applied.
    pub workgroup_size: Option<[u32; 3]>,
    /// What the user SGPRs hold, in order.
    pub user_data: Vec<UserData>,
    /// The resources that the entry point uses, by group and binding.
    pub bindings: Vec<Binding>,
    /// The size of the `var<immediate>`.
    pub immediate_bytes: u32,
    /// Location `n` is vertex buffer `n` in a vertex shader, and attribute `n` in a fragment shader.
    pub inputs: Vec<Location>,
    /// Location `n` is parameter `n` in a vertex shader, and colour target `n` in a fragment shader.
    pub outputs: Vec<Location>,
    /// The flat attribute from which a fragment shader reads `@builtin(primitive_index)`.
    pub primitive_index: Option<u32>,
    /// Whether `@early_depth_test(force)` asks for the depth test ahead of the shader.
    pub early_depth_test: bool,
}

/// The stage of an entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// `@vertex`.
    Vertex,
    /// `@fragment`.
    Fragment,
    /// `@compute`.
    Compute,
}

/// One or two user SGPRs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "kind", content = "index")]
pub enum UserData {
    /// The address of this group's table, which has a slot for each binding.
    Group(u32),
    /// The address of the immediates.
    Immediates,
    /// The address of a table with a formatted buffer's descriptor at byte `16 * n` for the input `@location(n)`.
    VertexBuffers,
    /// This axis of `@builtin(num_workgroups)`.
    WorkgroupCount(u8),
    /// The first vertex of the draw, or the base vertex of an indexed one.
    FirstVertex,
    /// The first instance of the draw.
    FirstInstance,
    /// `@builtin(draw_index)`.
    DrawIndex,
    /// `@builtin(view_index)`.
    ViewIndex,
}

/// A variable with `@group` and `@binding`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Binding {
    /// The variable's name.
    pub name: String,
    /// Its `@group`.
    pub group: u32,
    /// Its `@binding`.
    pub binding: u32,
    /// The byte at which its slot starts in the group's table.
    pub offset: u32,
    /// What the slot describes.
    pub resource: Resource,
    /// The slot of a `binding_array` holds the 64-bit address of its elements' slots, and then their number.
    pub array: Option<Count>,
}

/// The number of elements of a `binding_array`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Count {
    /// As the type says.
    Fixed(u32),
    /// As the slot says, and at least 1.
    Runtime,
}

/// The kind of descriptor at the start of a slot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "kind")]
pub enum Resource {
    /// The four dwords of a raw buffer, which has no stride and counts bytes.
    Buffer {
        /// Whether it is `read_write`.
        is_writable: bool,
        /// The size of its type, with one element in an array that has no fixed size.
        min_bytes: u32,
    },
    /// The four dwords of a sampler.
    Sampler {
        /// Whether it is a `sampler_comparison`.
        compares: bool,
    },
    /// The eight dwords of a sampled image.
    Texture {
        /// Its shape.
        dimension: Dimension,
        /// Whether it has layers.
        is_array: bool,
        /// If so, the eight dwords of its FMASK follow, or zeros.
        is_multisampled: bool,
        /// Whether it is a `texture_depth_*`.
        is_depth: bool,
        /// What its channels are read as.
        channel: Scalar,
    },
    /// The eight dwords of a storage image.
    StorageTexture {
        /// Its shape.
        dimension: Dimension,
        /// Whether it has layers.
        is_array: bool,
        /// Whether its access mode allows stores or atomics.
        is_writable: bool,
        /// What its channels are read and written as.
        channel: Scalar,
        /// The format in WGSL's spelling, such as `rgba8unorm`.
        format: String,
    },
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Dimension {
    /// A row.
    #[serde(rename = "1d")]
    D1,
    /// A rectangle.
    #[serde(rename = "2d")]
    D2,
    /// A volume.
    #[serde(rename = "3d")]
    D3,
    /// Six faces.
    Cube,
}

/// A kind of number. Outside the shader it has 32 bits, even where the shader's own has 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scalar {
    /// A float.
    Float,
    /// A signed integer.
    Sint,
    /// An unsigned integer.
    Uint,
}

/// An input or output with `@location`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// Its `@location`.
    pub location: u32,
    /// The kind of its components.
    pub channel: Scalar,
    /// From 1 to 4.
    pub components: u8,
    /// Whether it has `@interpolate(flat)`.
    pub is_flat: bool,
}

impl UserData {
    /// The SGPRs that it takes. An address has its low half first.
    pub fn dwords(self) -> u32 {
        if matches!(self, Self::Group(_) | Self::Immediates | Self::VertexBuffers) { 2 } else { 1 }
    }
}

impl std::fmt::Display for Stage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        })
    }
}
