//! What a texture looks like to a shader.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The shape of a texture. Each variant lists its coordinates, which never include a layer or a sample index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// x.
    D1,
    /// x, y.
    D2,
    /// x, y, z.
    D3,
    /// With a sampler, a direction of any length. Without one, x, y and the face.
    Cube,
    /// x.
    D1Array,
    /// x, y.
    D2Array,
    /// As a cube.
    CubeArray,
    /// x, y.
    D2Multisampled,
    /// x, y.
    D2MultisampledArray,
    /// The index of an element of a texel buffer.
    Buffer,
}

/// What the channels of a texture's format are to a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Channel {
    /// Four floats, of a normalised or a floating-point format.
    Float,
    /// Four signed integers.
    Sint,
    /// Four unsigned integers.
    Uint,
    /// One float.
    Depth,
}

impl Shape {
    /// How many coordinates it takes.
    pub const fn coordinates(self) -> usize {
        match self {
            Self::D1 | Self::D1Array | Self::Buffer => 1,
            Self::D2 | Self::D2Array | Self::D2Multisampled | Self::D2MultisampledArray => 2,
            Self::D3 | Self::Cube | Self::CubeArray => 3,
        }
    }

    /// Whether it has layers.
    pub const fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::CubeArray | Self::D2MultisampledArray)
    }

    /// Whether it is a cube or an array of them.
    pub const fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// Whether a texel has several samples.
    pub const fn is_multisampled(self) -> bool {
        matches!(self, Self::D2Multisampled | Self::D2MultisampledArray)
    }

    /// Whether it has mip levels, and can be sampled.
    pub const fn has_levels(self) -> bool {
        !self.is_multisampled() && !matches!(self, Self::Buffer)
    }
}

impl Channel {
    /// Whether it is a signed or an unsigned integer.
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::Sint | Self::Uint)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::D1 => "1D texture",
            Self::D2 => "2D texture",
            Self::D3 => "3D texture",
            Self::Cube => "cube",
            Self::D1Array => "1D array",
            Self::D2Array => "2D array",
            Self::CubeArray => "cube array",
            Self::D2Multisampled => "multisampled texture",
            Self::D2MultisampledArray => "multisampled array",
            Self::Buffer => "texel buffer",
        })
    }
}
