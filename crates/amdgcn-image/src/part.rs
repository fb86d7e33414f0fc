//! The named scalars that make up an address.

use std::fmt;

/// One scalar of an address. A number is an axis, or for a wide value a dword, low first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// A signed 6-bit texel offset in each of the low three bytes.
    Offset,
    /// Added to the implicit level of detail.
    Bias,
    /// The reference depth.
    Compare,
    /// The derivative of a coordinate along the screen's horizontal.
    Dh(u8),
    /// The derivative of a coordinate along the screen's vertical.
    Dv(u8),
    /// The position in the image.
    Coord(u8),
    /// The array slice.
    Slice,
    /// The cube face.
    Face,
    /// The sample index of a multisampled image.
    Sample,
    /// The level of detail of a sample.
    Lod,
    /// The lowest level of detail.
    Clamp,
    /// The mip level of a load, a store or a size query.
    Mip,
    /// The BVH node.
    Node(u8),
    /// The length of the ray.
    Extent,
    /// The ray's instance mask, in the low byte.
    InstanceMask,
    /// Where the ray starts.
    Origin(u8),
    /// Where the ray points.
    Direction(u8),
    /// The reciprocal of the direction.
    Inverse(u8),
    /// The offset of a node from [`Part::Node`].
    NodeOffset(u8),
}

/// How the hardware reads or writes one operand or result. A host may hold it in any type of the
/// same width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// A 16-bit integer.
    I16,
    /// A 32-bit integer, or a dword that only the image's format gives a meaning.
    I32,
    /// A half.
    F16,
    /// A float.
    F32,
}

impl Part {
    /// Whether it is one of the explicit derivatives.
    pub const fn is_derivative(self) -> bool {
        matches!(self, Self::Dh(_) | Self::Dv(_))
    }

    /// Whether a16 makes it 16 bits wide. Derivatives have a switch of their own.
    pub const fn follows_a16(self) -> bool {
        use Part::*;
        matches!(
            self,
            Bias | Coord(_) | Slice | Face | Sample | Lod | Clamp | Mip | Direction(_) | Inverse(_)
        )
    }
}

impl Scalar {
    pub(crate) const fn new(float: bool, narrow: bool) -> Self {
        match (float, narrow) {
            (false, true) => Self::I16,
            (false, false) => Self::I32,
            (true, true) => Self::F16,
            (true, false) => Self::F32,
        }
    }

    /// Whether it takes half a register.
    pub const fn is_16_bit(self) -> bool {
        matches!(self, Self::I16 | Self::F16)
    }

    /// Whether it is a floating-point number.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axis = |index: u8| ['x', 'y', 'z'].get(usize::from(index)).copied().unwrap_or('?');
        match *self {
            Self::Offset => f.write_str("offset"),
            Self::Bias => f.write_str("bias"),
            Self::Compare => f.write_str("zcompare"),
            Self::Dh(index) => write!(f, "d{}/dh", axis(index)),
            Self::Dv(index) => write!(f, "d{}/dv", axis(index)),
            Self::Coord(index) => write!(f, "{}", axis(index)),
            Self::Slice => f.write_str("slice"),
            Self::Face => f.write_str("face"),
            Self::Sample => f.write_str("sample"),
            Self::Lod => f.write_str("lod"),
            Self::Clamp => f.write_str("clamp"),
            Self::Mip => f.write_str("mip"),
            Self::Node(dword) => write!(f, "node.{dword}"),
            Self::Extent => f.write_str("extent"),
            Self::InstanceMask => f.write_str("mask"),
            Self::Origin(index) => write!(f, "origin.{}", axis(index)),
            Self::Direction(index) => write!(f, "dir.{}", axis(index)),
            Self::Inverse(index) => write!(f, "inv.{}", axis(index)),
            Self::NodeOffset(index) => write!(f, "offset.{index}"),
        }
    }
}
