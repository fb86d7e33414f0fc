//! The shapes of images, and the ray of a ray query.

/// The shape of an image. Each variant lists the coordinates that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dim {
    /// x.
    D1,
    /// x, y.
    D2,
    /// x, y, z.
    D3,
    /// x and y on a face, then the face. For a sampler, x and y run from 1 to 2, and an array adds 8 to the
    /// face for each layer.
    Cube,
    /// x, layer.
    D1Array,
    /// x, y, layer.
    D2Array,
    /// x, y, sample.
    D2Msaa,
    /// x, y, layer, sample.
    D2ArrayMsaa,
}

/// What a ray query intersects with a node. All its values are floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ray<V> {
    /// Where it starts.
    pub origin: [V; 3],
    /// Where it points.
    pub direction: [V; 3],
    /// How far it reaches, in multiples of the direction.
    pub extent: V,
}

impl Dim {
    pub(crate) fn hardware(self) -> amdgcn_image::Dim {
        amdgcn_image::Dim::ALL[self as usize]
    }
}
