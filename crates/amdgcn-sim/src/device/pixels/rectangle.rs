//! What is drawn, and into what.

use crate::world;

/// One primitive that covers every pixel once, and faces the front. Its `w` is 1.
#[derive(Clone, Copy)]
pub struct Rectangle<'a> {
    pub size: [u32; 2],
    /// The `z` of every pixel.
    pub depth: f32,
    /// `SPI_PS_INPUT_ENA` and `SPI_PS_INPUT_ADDR`.
    pub input_ena: u32,
    pub input_addr: u32,
    /// `SPI_SHADER_COL_FORMAT` and `SPI_SHADER_Z_FORMAT`.
    pub colour_formats: u32,
    pub depth_format: u32,
    pub attributes: &'a [Attribute],
    /// The descriptor of a 2D image for each `mrt` of the code. A killed pixel keeps what it held.
    pub colours: &'a [Option<[u32; 8]>],
    /// The same for `mrtz`, whose channels are the depth, the stencil value, the sample mask and alpha.
    pub depth_target: Option<[u32; 8]>,
}

#[derive(Clone, Copy, Debug)]
pub enum Attribute {
    Flat([u32; 4]),
    /// By its values at three corners.
    Linear {
        top_left: [f32; 4],
        top_right: [f32; 4],
        bottom_left: [f32; 4],
    },
}

impl Attribute {
    /// The corners are the vertices, so that the barycentric coordinates go from 0 to 1 along the edges.
    pub(super) fn channels(self) -> [world::Attribute; 4] {
        [0, 1, 2, 3].map(|channel| match self {
            Self::Flat(values) => world::Attribute { p0: values[channel], p10: 0, p20: 0 },
            Self::Linear { top_left, top_right, bottom_left } => {
                let [p10, p20] =
                    [top_right, bottom_left].map(|it| (it[channel] - top_left[channel]).to_bits());
                world::Attribute { p0: top_left[channel].to_bits(), p10, p20 }
            }
        })
    }
}
