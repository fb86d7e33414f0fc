//! An image operation as its user writes it.

use amdgcn_driver::{Diagnostic, error, image_error};
use amdgcn_image::{BaseOp, CachePolicy, Dmask, ImageDesc, Level, Part, Sampling, atomic_opcode};
use amdgcn_isa::Target;

use super::{Atomic, Dim};

/// An image operation over values `V`, without its descriptors. Start with its kind, then add options.
///
/// Each value is one scalar of 32 bits, unless [`Self::a16`], [`Self::g16`] or [`Self::d16`] makes it 16.
/// With a sampler the address is floats, and otherwise unsigned integers. An option that does not suit the
/// operation or the chip is an error when the operation is lowered or built.
#[derive(Clone, Debug)]
#[must_use]
pub struct ImageOp<V> {
    kind: Kind,
    /// All that the kind and the operands do not decide.
    fields: ImageDesc,
    channels: Option<u8>,
    is_level_zero: bool,
    cache_policy: u32,
    data: Vec<V>,
    coordinates: Vec<V>,
    options: Vec<(Part, V)>,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Sample,
    Gather,
    Load,
    Store,
    Atomic(Atomic),
    /// One whose options choose no other opcode.
    Fixed(BaseOp),
}

impl<V: Copy> ImageOp<V> {
    /// Filters texels through a sampler. It has a result for each [channel](Self::channels).
    pub fn sample(dim: Dim, coordinates: &[V]) -> Self {
        Self::new(Kind::Sample, dim, coordinates, &[])
    }

    /// Reads one channel, from 0 to 3, of the four texels that a bilinear sample would blend: four results.
    pub fn gather(dim: Dim, coordinates: &[V], channel: u8) -> Self {
        Self::new(Kind::Gather, dim, coordinates, &[]).channel(channel)
    }

    /// Reads a texel. It has a result for each [channel](Self::channels).
    pub fn load(dim: Dim, coordinates: &[V]) -> Self {
        Self::new(Kind::Load, dim, coordinates, &[])
    }

    /// Reads one channel, from 0 to 3, of four samples of a multisampled texel: four results. The sample index among
    /// the coordinates is a multiple of 4. From GFX11 on.
    pub fn msaa_load(dim: Dim, coordinates: &[V], channel: u8) -> Self {
        Self::new(Kind::Fixed(BaseOp::MsaaLoad), dim, coordinates, &[]).channel(channel)
    }

    /// GFX10.3's form of [`Self::msaa_load`], which is LLVM's `msaa.load.x`. It has a result for each bit of
    /// [`Self::channels`].
    pub fn msaa_load_x(dim: Dim, coordinates: &[V]) -> Self {
        Self::new(Kind::Fixed(BaseOp::MsaaLoadX), dim, coordinates, &[])
    }

    /// Writes a texel: one to four channels from the first, or else those of [`Self::channels`].
    pub fn store(dim: Dim, coordinates: &[V], data: &[V]) -> Self {
        Self::new(Kind::Store, dim, coordinates, data)
    }

    /// Updates a texel of one dword, or of two with the low one first. The results are the old texel.
    pub fn atomic(operation: Atomic, dim: Dim, coordinates: &[V], data: &[V]) -> Self {
        Self::new(Kind::Atomic(operation), dim, coordinates, data)
    }

    /// Reads the width, the height and the depth or layers of a mip level, and the number of levels.
    pub fn size(dim: Dim, mip: V) -> Self {
        Self::new(Kind::Fixed(BaseOp::ResInfo), dim, &[], &[]).mip(mip)
    }

    /// Computes the level of detail that a sample would use: clamped, then not clamped.
    pub fn query_lod(dim: Dim, coordinates: &[V]) -> Self {
        Self::new(Kind::Fixed(BaseOp::GetLod), dim, coordinates, &[]).channels(0b11)
    }

    /// Samples or gathers at this level of detail, and not at the one that the quad's coordinates imply.
    pub fn lod(self, lod: V) -> Self {
        self.with(Part::Lod, lod)
    }

    /// Samples or gathers at level 0. From GFX11 on, a gather has this with a comparison or an offset, but not
    /// always [`Self::lod`].
    pub fn level_zero(self) -> Self {
        Self { is_level_zero: true, ..self }
    }

    /// Adds to the implied level of detail.
    pub fn bias(self, bias: V) -> Self {
        self.with(Part::Bias, bias)
    }

    /// Takes the level of detail from the coordinates' change along the screen, without layer or face.
    pub fn gradients(mut self, horizontal: &[V], vertical: &[V]) -> Self {
        for (part, values) in [(Part::Dh as fn(u8) -> Part, horizontal), (Part::Dv, vertical)] {
            self.options.extend((0..=u8::MAX).map(part).zip(values.iter().copied()));
        }
        self
    }

    /// Keeps an implied level of detail, or one from gradients, from going below this.
    pub fn min_lod(self, lod: V) -> Self {
        self.with(Part::Clamp, lod)
    }

    /// Compares each texel with a reference depth, which is always 32 bits wide.
    pub fn compare(self, depth: V) -> Self {
        self.with(Part::Compare, depth)
    }

    /// Moves a sample or a gather by whole texels: an integer with 6 signed bits in each of its low three bytes.
    pub fn offset(self, packed: V) -> Self {
        self.with(Part::Offset, packed)
    }

    /// Loads or stores at this mip level.
    pub fn mip(self, level: V) -> Self {
        self.with(Part::Mip, level)
    }

    /// Moves only these channels, from bit 0 for red to bit 3 for alpha. A read has all four by default.
    pub fn channels(self, mask: u8) -> Self {
        Self { channels: Some(mask), ..self }
    }

    /// Says that the coordinates, the level and the bias are 16 bits wide.
    pub fn a16(self) -> Self {
        Self { fields: ImageDesc { a16: true, ..self.fields }, ..self }
    }

    /// Says that the gradients are halves.
    pub fn g16(self) -> Self {
        Self { fields: ImageDesc { g16: true, ..self.fields }, ..self }
    }

    /// Says that the texel's channels are 16 bits wide.
    pub fn d16(self) -> Self {
        Self { fields: ImageDesc { d16: true, ..self.fields }, ..self }
    }

    /// Adds a last result, an integer that is not zero if a texel is not resident (TFE).
    pub fn residency(self) -> Self {
        Self { fields: ImageDesc { tfe: true, ..self.fields }, ..self }
    }

    /// Makes the sampler take its coordinates in texels.
    pub fn unnormalized(self) -> Self {
        Self { fields: ImageDesc { unorm: true, ..self.fields }, ..self }
    }

    /// Sets the cache policy, as the `cachepolicy` operand of LLVM's intrinsics does.
    pub fn cache_policy(self, bits: u32) -> Self {
        Self { cache_policy: bits, ..self }
    }

    fn new(kind: Kind, dim: Dim, coordinates: &[V], data: &[V]) -> Self {
        Self {
            kind,
            fields: ImageDesc::new(BaseOp::LOAD, dim.hardware()),
            channels: None,
            is_level_zero: false,
            cache_policy: 0,
            data: data.to_vec(),
            coordinates: coordinates.to_vec(),
            options: Vec::new(),
        }
    }

    /// The operation with all that `desc` says, and its operands by their parts.
    pub(crate) fn described(
        desc: ImageDesc,
        data: &[V],
        address: impl IntoIterator<Item = (Part, V)>,
    ) -> Self {
        let (coordinates, options): (Vec<_>, _) =
            address.into_iter().partition(|(part, _)| is_coordinate(part));
        Self {
            kind: Kind::Fixed(desc.base),
            fields: desc,
            channels: Some(desc.dmask.bits()),
            is_level_zero: false,
            cache_policy: desc.cache.operand(),
            data: data.to_vec(),
            coordinates: coordinates.into_iter().map(|(_, value)| value).collect(),
            options,
        }
    }

    fn channel(self, channel: u8) -> Self {
        self.channels(1u8.checked_shl(channel.into()).unwrap_or(u8::MAX))
    }

    fn with(mut self, part: Part, value: V) -> Self {
        self.options.push((part, value));
        self
    }

    /// The checked operation, with its data and then its address.
    pub(crate) fn resolve(&self, target: Target) -> Result<(ImageDesc, Vec<V>), Diagnostic> {
        let base = self.base(target);
        let bad_policy =
            || error(format!("{:#x} is no cache policy", self.cache_policy), "use bits 0 to 4, and 31");
        let cache = CachePolicy::from_operand(self.cache_policy).ok_or_else(bad_policy)?;
        let desc = ImageDesc { base, dmask: self.dmask()?, cache, ..self.fields };
        let address = self.address(&desc)?;
        if self.is_level_zero && base.sampling().is_none() {
            return Err(error(format!("`{base}` has no level of detail"), "leave that option out"));
        }
        if base.is_bvh() && desc != (ImageDesc { a16: desc.a16, ..ImageDesc::new(base, desc.dim) }) {
            return Err(error("a ray query has no option but `a16`", "leave the others out"));
        }
        desc.validate(target).map_err(|cause| image_error(&cause))?;
        if self.data.len() != desc.data_range().len() {
            let cause =
                format!("there are {} data values for {} channels", self.data.len(), desc.dmask.count());
            return Err(error(cause, "give one value for each channel"));
        }
        Ok((desc, [&self.data[..], &address].concat()))
    }

    fn base(&self, target: Target) -> BaseOp {
        let has = |wanted: Part| self.options.iter().any(|(part, _)| *part == wanted);
        let levels =
            [(Part::Lod, Level::Explicit), (Part::Bias, Level::Bias), (Part::Dh(0), Level::Derivatives)];
        let level =
            levels.into_iter().find(|(part, _)| has(*part)).map_or(Level::Implicit, |(_, level)| level);
        let form = Sampling {
            compare: has(Part::Compare),
            level: if self.is_level_zero { Level::Zero } else { level },
            clamp: has(Part::Clamp) && !has(Part::Lod) && !self.is_level_zero,
            offset: has(Part::Offset),
            ..Sampling::default()
        };
        match self.kind {
            Kind::Sample => BaseOp::Sample(form),
            Kind::Gather => BaseOp::Gather4(form),
            Kind::Load if has(Part::Mip) => BaseOp::LOAD_MIP,
            Kind::Load => BaseOp::LOAD,
            Kind::Store if has(Part::Mip) => BaseOp::STORE_MIP,
            Kind::Store => BaseOp::STORE,
            Kind::Atomic(operation) => BaseOp::Atomic(atomic_opcode(operation, target)),
            Kind::Fixed(base) => base,
        }
    }

    fn dmask(&self) -> Result<Dmask, Diagnostic> {
        match self.channels {
            Some(mask @ 1..=0xf) => Ok(Dmask::new(mask.into())),
            Some(_) => {
                Err(error("no such channel, or none", "choose among channels 0 to 3, which are bits 0 to 3"))
            }
            None if self.data.is_empty() => Ok(Dmask::ALL),
            None => Ok(Dmask::first(self.data.len().min(4) as u8)),
        }
    }

    fn address(&self, desc: &ImageDesc) -> Result<Vec<V>, Diagnostic> {
        let (parts, name) = (desc.address_parts(), format!("`{}` of a {} image", desc.base, desc.dim.name()));
        let coordinates = parts.iter().copied().filter(is_coordinate);
        let (expected, found) = (coordinates.clone().count(), self.coordinates.len());
        if expected != found {
            let names: Vec<_> = coordinates.map(|part| part.to_string()).collect();
            return Err(error(
                format!("{name} takes {expected} coordinates, not {found}"),
                format!("give {}", names.join(", ")),
            ));
        }
        let mut given: Vec<_> =
            coordinates.zip(self.coordinates.iter().copied()).chain(self.options.iter().copied()).collect();
        let mut take = |wanted: &Part| {
            let missing = || error(format!("{name} lacks `{wanted}`"), "give a gradient for each axis");
            Ok(given.remove(given.iter().position(|(part, _)| part == wanted).ok_or_else(missing)?).1)
        };
        let address = parts.iter().map(&mut take).collect::<Result<_, Diagnostic>>()?;
        match given.first() {
            Some((part, _)) => {
                Err(error(format!("{name} has no place for `{part}`"), "leave that option out"))
            }
            None => Ok(address),
        }
    }
}

fn is_coordinate(part: &Part) -> bool {
    matches!(part, Part::Coord(_) | Part::Slice | Part::Face | Part::Sample)
}
