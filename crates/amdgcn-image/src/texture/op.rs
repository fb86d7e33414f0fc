//! A texture and its operations, as their user writes them.

use smallvec::SmallVec;

use super::desc::{Kind, Modifiers, Role, TextureDesc};
use super::error::TextureError;
use super::kinds::{Channel, Shape};
use crate::Atomic;

/// A texture as a shader sees it: its type, and the values `V` that hold its descriptor.
///
/// Each value is one scalar of 32 bits. With a sampler the coordinates are floats, and otherwise integers.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Texture<V> {
    shape: Shape,
    channel: Channel,
    /// A texel buffer's is the first half.
    descriptor: [V; 8],
    fmask: Option<[V; 8]>,
    modifiers: Modifiers,
}

/// An operation on a [`Texture`], whose methods make one. Add options to it.
///
/// An option that does not suit the operation or the chip is an error when the operation is lowered or built.
#[derive(Clone, Debug)]
#[must_use]
pub struct TextureOp<V> {
    pub(super) desc: TextureDesc,
    operands: SmallVec<[(Role, V); 24]>,
}

impl<V: Copy> Texture<V> {
    /// The texture with this image descriptor.
    pub fn new(shape: Shape, channel: Channel, descriptor: [V; 8]) -> Self {
        Self { shape, channel, descriptor, fmask: None, modifiers: Modifiers::empty() }
    }

    /// The texel buffer with this buffer descriptor.
    pub fn buffer(channel: Channel, descriptor: [V; 4]) -> Self {
        Self::new(Shape::Buffer, channel, std::array::from_fn(|dword| descriptor[dword % 4]))
    }

    /// Says that it is bound as a storage image. A load needs to know; stores and atomics imply it.
    pub fn storage(self) -> Self {
        Self { modifiers: self.modifiers | Modifiers::STORAGE, ..self }
    }

    /// Makes its loads and stores pass the caches that not all of the device shares, as GLSL's `coherent` does.
    pub fn coherent(self) -> Self {
        Self { modifiers: self.modifiers | Modifiers::COHERENT, ..self }
    }

    /// Gives a multisampled colour texture the descriptor of its FMASK, which may be null when the shader runs.
    /// From GFX11 on, nothing reads it.
    pub fn fmask(self, descriptor: [V; 8]) -> Self {
        Self { fmask: Some(descriptor), modifiers: self.modifiers - Modifiers::WITHOUT_FMASK, ..self }
    }

    /// Promises that a multisampled colour texture has no FMASK. Its loads need this or [`Self::fmask`].
    pub fn without_fmask(self) -> Self {
        Self { fmask: None, modifiers: self.modifiers | Modifiers::WITHOUT_FMASK, ..self }
    }

    /// Its shape.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// What its channels are.
    pub fn channel(&self) -> Channel {
        self.channel
    }

    /// Filters texels: four results, or one of a depth texture or with a [comparison](TextureOp::compare).
    /// Without a level or gradients, the level of detail comes from the coordinates in the lane's quad.
    pub fn sample(&self, sampler: [V; 4], coordinates: &[V]) -> TextureOp<V> {
        self.op(Kind::Sample, coordinates).with(Role::Sampler, &sampler)
    }

    /// Reads one channel, from 0 to 3, of the four texels that a bilinear sample would blend: (0, 1), (1, 1),
    /// (1, 0) and (0, 0). They are those of level 0, unless it has a level or a bias.
    pub fn gather(&self, sampler: [V; 4], coordinates: &[V], channel: u8) -> TextureOp<V> {
        self.op(Kind::Gather { channel }, coordinates).with(Role::Sampler, &sampler)
    }

    /// Reads a texel: four results, or one of a depth texture.
    pub fn load(&self, coordinates: &[V]) -> TextureOp<V> {
        let mut load = self.op(Kind::Load, coordinates);
        load.desc.modifiers |= self.modifiers;
        match self.fmask.filter(|_| load.desc.may_have_fmask()) {
            Some(fmask) => load.option(Modifiers::FMASK).with(Role::Fmask, &fmask),
            None => load,
        }
    }

    /// Writes a texel: one to four channels, and at least those that the format has.
    pub fn store(&self, coordinates: &[V], texel: &[V]) -> TextureOp<V> {
        let channels = u8::try_from(texel.len()).unwrap_or(u8::MAX);
        self.op(Kind::Store { channels }, coordinates).with(Role::Data, texel)
    }

    /// Updates a texel, and gives the old one. `data` is one number, or for a compare-and-swap the new one and
    /// then the expected one. A number of 64 bits is two values, the low one first.
    pub fn atomic(&self, operation: Atomic, coordinates: &[V], data: &[V]) -> TextureOp<V> {
        let numbers = 1 + usize::from(operation == Atomic::CompareSwap);
        self.op(Kind::Atomic { operation, is_wide: data.len() == 2 * numbers }, coordinates)
            .with(Role::Data, data)
    }

    /// The width, the height and the depth, as far as it has them, of level 0 or of [another](TextureOp::level).
    /// Like the counts they are unsigned integers, and 0 for a null descriptor.
    pub fn size(&self) -> TextureOp<V> {
        self.op(Kind::Size, &[])
    }

    /// How many layers an array has. For a cube array those are cubes, not faces.
    pub fn layer_count(&self) -> TextureOp<V> {
        self.op(Kind::LayerCount, &[])
    }

    /// How many mip levels it has.
    pub fn level_count(&self) -> TextureOp<V> {
        self.op(Kind::LevelCount, &[])
    }

    /// How many samples a texel of a multisampled texture has.
    pub fn sample_count(&self) -> TextureOp<V> {
        self.op(Kind::SampleCount, &[])
    }

    /// The level of detail that a sample would use: clamped, then not clamped. It takes no layer.
    pub fn query_lod(&self, sampler: [V; 4], coordinates: &[V]) -> TextureOp<V> {
        self.op(Kind::QueryLod, coordinates).with(Role::Sampler, &sampler)
    }

    fn op(&self, kind: Kind, coordinates: &[V]) -> TextureOp<V> {
        let modifiers = self.modifiers - Modifiers::WITHOUT_FMASK;
        let desc = TextureDesc { kind, shape: self.shape, channel: self.channel, modifiers };
        TextureOp { desc, operands: SmallVec::new() }
            .with(Role::Coordinate, coordinates)
            .with(Role::Descriptor, &self.descriptor[..desc.count(Role::Descriptor)])
    }
}

impl<V: Copy> TextureOp<V> {
    /// What the channels of its texture are.
    pub fn channel(&self) -> Channel {
        self.desc.channel
    }

    /// Chooses the layer of an array. With a sampler it is a float, which is rounded to even and clamped.
    pub fn layer(self, layer: V) -> Self {
        self.with(Role::Layer, &[layer])
    }

    /// Chooses the sample of a multisampled texture.
    pub fn sample_index(self, index: V) -> Self {
        self.with(Role::SampleIndex, &[index])
    }

    /// Chooses the mip level: a float with a sampler, and otherwise an integer.
    pub fn level(self, level: V) -> Self {
        self.option(Modifiers::LEVEL).with(Role::Level, &[level])
    }

    /// Chooses level 0.
    pub fn level_zero(self) -> Self {
        self.option(Modifiers::LEVEL_ZERO)
    }

    /// Adds to the level of detail that the quad's coordinates imply.
    pub fn bias(self, bias: V) -> Self {
        self.option(Modifiers::BIAS).with(Role::Bias, &[bias])
    }

    /// Takes a sample's level of detail from the change of each coordinate along the screen.
    pub fn gradients(self, horizontal: &[V], vertical: &[V]) -> Self {
        self.option(Modifiers::GRADIENTS).with(Role::Horizontal, horizontal).with(Role::Vertical, vertical)
    }

    /// Keeps a sample's implied level of detail, or one from gradients, from going below this.
    pub fn min_lod(self, lod: V) -> Self {
        self.option(Modifiers::MIN_LOD).with(Role::MinLod, &[lod])
    }

    /// Compares each texel with a reference depth, by the sampler's function.
    pub fn compare(self, depth: V) -> Self {
        self.option(Modifiers::COMPARE).with(Role::Compare, &[depth])
    }

    /// Moves a read by an integer along each axis. With a sampler, that is from -32 to 31.
    pub fn offset(self, texels: &[V]) -> Self {
        self.option(Modifiers::OFFSET).with(Role::Offset, texels)
    }

    /// Gives each result of a gather an offset of its own, from the texel (0, 0).
    pub fn offsets(self, texels: [[V; 2]; 4]) -> Self {
        self.option(Modifiers::OFFSETS).with(Role::Offset, texels.as_flattened())
    }

    /// Adds a last result to a read: an unsigned integer that is not zero if a texel is not resident.
    pub fn residency(self) -> Self {
        self.option(Modifiers::RESIDENCY)
    }

    fn option(mut self, modifier: Modifiers) -> Self {
        self.desc.modifiers |= modifier;
        self
    }

    fn with(mut self, role: Role, values: &[V]) -> Self {
        self.operands.extend(values.iter().map(|&value| (role, value)));
        self
    }

    /// The operands in the order of their roles, if each role has as many as it takes.
    pub(super) fn sorted_operands(&self) -> Result<Vec<V>, TextureError> {
        let Self { desc, operands: given } = self;
        let mut operands = Vec::with_capacity(given.len());
        for role in Role::ALL {
            let start = operands.len();
            operands.extend(given.iter().filter(|(other, _)| *other == role).map(|&(_, value)| value));
            let (cause, help) = match (desc.count(role), operands.len() - start) {
                (expected, found) if expected == found => continue,
                (0, _) => (format!("takes no {role}"), "leave it out"),
                (_, 0) => (format!("needs the {role}"), "add that to the operation"),
                (expected, found) => (
                    format!("has {found} values for the {role}, and takes {expected}"),
                    "give each option once, and a layer or a sample index apart from the coordinates",
                ),
            };
            return Err(TextureError::new(*desc, cause, help));
        }
        Ok(operands)
    }
}
