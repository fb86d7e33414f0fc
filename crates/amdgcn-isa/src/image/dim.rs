//! The eight image dimensions.

use serde::{Deserialize, Serialize};

/// The shape of an image. The discriminant is the `dim` field of GFX10 and later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dim {
    /// A row of texels.
    D1,
    /// A plane.
    D2,
    /// A volume.
    D3,
    /// Six faces, addressed by two coordinates and a face number.
    Cube,
    /// An array of rows.
    D1Array,
    /// An array of planes.
    D2Array,
    /// A plane with several samples for each texel.
    D2Msaa,
    /// An array of multisampled planes.
    D2ArrayMsaa,
}

struct Row {
    name: &'static str,
    asm_suffix: &'static str,
    axes: u8,
    layered: bool,
    msaa: bool,
}

const ROWS: [Row; 8] = [
    Row { name: "1d", asm_suffix: "1D", axes: 1, layered: false, msaa: false },
    Row { name: "2d", asm_suffix: "2D", axes: 2, layered: false, msaa: false },
    Row { name: "3d", asm_suffix: "3D", axes: 3, layered: false, msaa: false },
    Row { name: "cube", asm_suffix: "CUBE", axes: 2, layered: true, msaa: false },
    Row { name: "1darray", asm_suffix: "1D_ARRAY", axes: 1, layered: true, msaa: false },
    Row { name: "2darray", asm_suffix: "2D_ARRAY", axes: 2, layered: true, msaa: false },
    Row { name: "2dmsaa", asm_suffix: "2D_MSAA", axes: 2, layered: false, msaa: true },
    Row { name: "2darraymsaa", asm_suffix: "2D_MSAA_ARRAY", axes: 2, layered: true, msaa: true },
];

impl Dim {
    /// Every dimension, in the order of its encoding.
    pub const ALL: [Self; 8] = [
        Self::D1,
        Self::D2,
        Self::D3,
        Self::Cube,
        Self::D1Array,
        Self::D2Array,
        Self::D2Msaa,
        Self::D2ArrayMsaa,
    ];

    const fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// The spelling in an intrinsic's name, such as `2darray`.
    pub const fn name(self) -> &'static str {
        self.row().name
    }

    /// The spelling after `dim:SQ_RSRC_IMG_` in assembly.
    pub const fn asm_suffix(self) -> &'static str {
        self.row().asm_suffix
    }

    /// How many coordinates are positions, and so have derivatives. A cube face has two.
    pub const fn axes(self) -> u8 {
        self.row().axes
    }

    /// Whether a slice or a face follows the position. Before GFX10 this is the `da` bit.
    pub const fn is_layered(self) -> bool {
        self.row().layered
    }

    /// Whether a sample index ends the coordinates.
    pub const fn is_msaa(self) -> bool {
        self.row().msaa
    }

    /// The position, the slice or face, and the sample index.
    pub const fn coordinates(self) -> u8 {
        self.axes() + self.is_layered() as u8 + self.is_msaa() as u8
    }

    /// One horizontal and one vertical derivative for each axis.
    pub const fn derivatives(self) -> u8 {
        2 * self.axes()
    }
}
