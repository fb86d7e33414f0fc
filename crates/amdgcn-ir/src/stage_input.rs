//! The values that the hardware gives the graphics stages.

use serde::{Deserialize, Serialize};

use crate::Type;

/// A value that the hardware gives a graphics stage. The first sixteen are the bits of `SPI_PS_INPUT_ADDR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StageInput {
    /// The perspective barycentrics at the sample.
    PerspectiveSample,
    /// Those at the pixel's centre.
    PerspectiveCenter,
    /// Those at the centroid.
    PerspectiveCentroid,
    /// i/w, j/w and 1/w.
    PullModel,
    /// The linear barycentrics at the sample.
    LinearSample,
    /// Those at the pixel's centre.
    LinearCenter,
    /// Those at the centroid.
    LinearCentroid,
    /// The coordinate along a stippled line.
    LineStipple,
    /// The pixel's x.
    PositionX,
    /// The pixel's y.
    PositionY,
    /// The pixel's depth.
    PositionZ,
    /// The pixel's w.
    PositionW,
    /// Above zero for a front face.
    FrontFace,
    /// The sample's number and the layer.
    Ancillary,
    /// A bit for each covered sample.
    SampleCoverage,
    /// The pixel's x and y as 16-bit integers.
    FixedPosition,
    /// Where a pixel shader finds its attributes: the value for M0.
    PrimitiveMask,
    /// The vertex's index.
    VertexId,
    /// The instance's index.
    InstanceId,
    /// The numbers of vertices and primitives in an NGG workgroup.
    GroupInfo,
    /// Those in this wave, and the wave's place in the workgroup.
    WaveInfo,
    /// The workgroup's place in the attribute ring.
    AttributeOffset,
    /// The lane's primitive, packed for its export.
    Primitive,
}

impl StageInput {
    /// The inputs of `SPI_PS_INPUT_ADDR`, by their bits.
    pub const OF_PIXELS: [Self; 16] = [
        Self::PerspectiveSample,
        Self::PerspectiveCenter,
        Self::PerspectiveCentroid,
        Self::PullModel,
        Self::LinearSample,
        Self::LinearCenter,
        Self::LinearCentroid,
        Self::LineStipple,
        Self::PositionX,
        Self::PositionY,
        Self::PositionZ,
        Self::PositionW,
        Self::FrontFace,
        Self::Ancillary,
        Self::SampleCoverage,
        Self::FixedPosition,
    ];

    /// The type of its registers, and how many it takes.
    pub fn shape(self) -> (Type, usize) {
        match self {
            Self::PullModel => (Type::F32, 3),
            _ if self < Self::LineStipple => (Type::F32, 2),
            _ if self < Self::FrontFace => (Type::F32, 1),
            _ => (Type::I32, 1),
        }
    }

    /// Whether it arrives in an SGPR.
    pub(crate) fn is_uniform(self) -> bool {
        matches!(self, Self::PrimitiveMask | Self::GroupInfo | Self::WaveInfo | Self::AttributeOffset)
    }
}
