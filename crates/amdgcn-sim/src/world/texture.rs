//! The texture unit: texels are memory, and every other answer is a hash of the canonical request.

use std::sync::Arc;

use smallvec::SmallVec;

use super::request::Canonical;
use super::{Address, Dim, ImageRequest, Level, Query, Space, Word, World};
use crate::math::{lanes, mix, mix_all, unit_float};

/// The answer to a read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fetch {
    /// The dmask's channels, compacted, as f32s. They are unknown if a part of the request is.
    pub values: [Word; 4],
    pub count: usize,
    /// Under TFE or LWE, a fetch with a status fails: it writes that and no data. One without writes
    /// the data and leaves the status register alone.
    pub status: Option<Word>,
}

/// What the reference would like a read to give, laid out as in [`Fetch`]. Texels are memory, and ignore it.
#[derive(Default)]
pub struct Suggestion {
    pub values: [Option<u32>; 4],
    pub status: Option<u32>,
}

impl World {
    /// The dimensions that the reference used a resource with, and those of their slices. On GFX6 to
    /// GFX9 this stands for the type field of the descriptor.
    pub fn image_dims(&self, resource: &[u32; 8]) -> impl Iterator<Item = Dim> + use<> {
        let used = self.texture.reference.dims.get(resource).copied().unwrap_or(0);
        lanes(used.into()).map(|dim| Dim::ALL[dim])
    }

    /// Whether the reference made this request; settles the dimension when several fit an instruction.
    pub fn reference_requested(&self, request: &ImageRequest) -> bool {
        let (canonical, usage) = (self.reduce(request), &self.texture.reference);
        usage.requests.contains(&canonical.hash()) || usage.near.find(&canonical).is_some()
    }

    /// Whether the request is known, and certain to be none of the reference's.
    pub fn reference_never_requested(&self, request: &ImageRequest) -> bool {
        let (canonical, usage) = (self.reduce(request), &self.texture.reference);
        canonical.is_exact()
            && !usage.inexact_shapes.contains(&canonical.shape)
            && !usage.requests.contains(&canonical.hash())
    }

    /// Whether a request for four samples stands for plain loads of the reference. One that it never made need not:
    /// the code may have started a guarded one early.
    pub fn merges_loads(&self, request: &ImageRequest) -> bool {
        self.reference_never_requested(request)
            && (0..4).any(|sample| self.reference_requested(&request.of_sample(sample)))
    }

    /// Whether a sample is one that returns nothing, given the request of a lane. With none, it may be, and so it
    /// may if the lane is a helper that has not made the request.
    /// The hardware tells by the descriptor. Where the source makes one request in both ways, the order tells.
    pub fn is_feedback(
        &self,
        request: impl FnOnce() -> Option<(usize, ImageRequest)>,
        is_helper: bool,
    ) -> bool {
        let was_feedback = |(lane, request)| {
            let key = (self.reduce(&request).hash(), lane);
            let (kinds, made) = (self.texture.reference.feedback.get(&key), self.texture.repeats.get(&key));
            let kind = kinds.and_then(|kinds| kinds.get(made.copied().unwrap_or(0)).or(kinds.last()));
            kind.copied().unwrap_or(is_helper)
        };
        self.texture.model.has_feedback && request().is_none_or(was_feedback)
    }

    fn note_request(&mut self, name: u64, lane: usize, is_feedback: bool) {
        self.signals.note_access(Address::new(Space::Texel(name), 0));
        if self.texture.model.has_feedback && self.texture.is_reference {
            Arc::make_mut(&mut self.texture.reference)
                .feedback
                .entry((name, lane))
                .or_default()
                .push(is_feedback);
        } else if self.texture.model.has_feedback {
            *self.texture.repeats.entry((name, lane)).or_default() += 1;
        }
    }

    fn reduce(&self, request: &ImageRequest) -> Canonical {
        let model = self.texture.model;
        let request = match model.no_derivatives && matches!(request.level, Level::Quad(_)) {
            true => &ImageRequest { level: Level::Explicit(Word::ZERO), ..*request },
            false => request,
        };
        request.canonical(model.gfx12)
    }

    /// The hash of a request, or of the reference's that it is near, and whether its parts are known well enough.
    fn name(&mut self, request: &ImageRequest) -> (u64, bool) {
        let canonical = self.reduce(request);
        let hash = canonical.hash();
        if self.texture.is_reference {
            let usage = Arc::make_mut(&mut self.texture.reference);
            let dims = [Some(request.dim), request.dim.slice()].into_iter().flatten();
            *usage.dims.entry(request.resource).or_default() |= dims.map(|dim| 1 << dim as u8).sum::<u8>();
            let is_new = usage.requests.insert(hash);
            usage.inexact_shapes.extend((!canonical.is_exact()).then_some(canonical.shape));
            // Samples that return nothing are told apart by their own hash.
            if request.sampling.is_some() && !self.texture.model.has_feedback {
                return (hash, usage.near.add(&canonical, hash, is_new));
            }
        } else if let Some(name) = self.texture.reference.near.find(&canonical) {
            return (name, true);
        }
        (hash, canonical.is_exact())
    }

    /// The first of the four channel dwords of a texel, if the request is known.
    pub fn texel_address(&mut self, request: &ImageRequest) -> Option<Address> {
        let (name, known) = self.name(request);
        known.then_some(Address::new(Space::Texel(name), 0))
    }

    /// Any read. A dmask of 0 reads one channel.
    pub fn image_read(&mut self, lane: usize, request: &ImageRequest, dmask: u8) -> Fetch {
        self.image_read_suggesting(lane, request, dmask, &Suggestion::default())
    }

    /// A read whose answer is the suggested one, unless the same request has had another.
    pub fn image_read_suggesting(
        &mut self,
        lane: usize,
        request: &ImageRequest,
        dmask: u8,
        suggestion: &Suggestion,
    ) -> Fetch {
        let dmask = (dmask & 0xf).max(1);
        let first = u64::from(dmask.trailing_zeros());
        let (name, known) = self.name(request);
        self.note_request(name, lane, false);
        let four = matches!(request.query, Query::Gather | Query::GatherHorizontal | Query::FourSamples);
        let answer = mix(self.seed, name);
        let version = self.version(lane, request);
        let fails =
            self.answer(!answer, suggestion.status).map_or(answer.is_multiple_of(4), |bits| bits != 0);
        let status = if known { fails.then_some(Word::exact(1)) } else { Some(Word::UNKNOWN) };
        let mut fetch = Fetch { values: [Word::UNKNOWN; 4], count: 0, status };
        for index in lanes(if four { 0xf } else { dmask.into() }).map(|index| index as u64) {
            let hash = mix(answer, index | version << 8 | if four { first << 4 } else { 0 });
            fetch.values[fetch.count] = match request.query {
                _ if !known => Word::UNKNOWN,
                Query::Texel => self.memory.load(Address::new(Space::Texel(name), 4 * index)),
                Query::FourSamples => self.sample_of_group(request, index, first),
                Query::FourSamplesX => self.sample_of_group(request, index, 0),
                query => Word::exact(match self.answer(hash, suggestion.values[fetch.count]) {
                    Some(chosen) => chosen,
                    None if query == Query::ResourceInfo => 1 + (hash % 64) as u32,
                    None => filtered(hash).to_bits(),
                }),
            };
            fetch.count += 1;
        }
        fetch
    }

    fn answer(&mut self, hash: u64, suggested: Option<u32>) -> Option<u32> {
        match suggested {
            Some(bits) => {
                Some(*Arc::make_mut(&mut self.texture.reference).answers.entry(hash).or_insert(bits))
            }
            None => self.texture.reference.answers.get(&hash).copied(),
        }
    }

    /// One channel of one sample in the aligned group of four that the request points into.
    fn sample_of_group(&mut self, request: &ImageRequest, sample: u64, channel: u64) -> Word {
        let texel = self.texel_of_group(request, sample);
        texel.map_or(Word::UNKNOWN, |texel| self.memory.load(texel.plus(4 * channel)))
    }

    fn texel_of_group(&mut self, request: &ImageRequest, sample: u64) -> Option<Address> {
        self.texel_address(&request.of_sample(sample as u32))
    }

    /// The texels whose contents a read may return.
    pub fn texels_read(&mut self, request: &ImageRequest) -> SmallVec<[Address; 4]> {
        match request.query {
            Query::Texel => self.texel_address(request).into_iter().collect(),
            Query::FourSamples | Query::FourSamplesX => {
                (0..4).filter_map(|sample| self.texel_of_group(request, sample)).collect()
            }
            _ => SmallVec::new(),
        }
    }

    pub fn has_written_images(&self) -> bool {
        !self.texture.versions.is_empty()
    }

    /// How many writes of the lane the answer to a request depends on.
    pub fn version(&self, lane: usize, request: &ImageRequest) -> u64 {
        let is_filtered = matches!(request.query, Query::Sample | Query::Gather | Query::GatherHorizontal);
        if !self.has_written_images() || !is_filtered {
            return 0;
        }
        self.texture.versions.get(&self.version_key(lane, request)).copied().unwrap_or(0)
    }

    fn version_key(&self, lane: usize, request: &ImageRequest) -> (u64, usize) {
        (mix_all(self.memory.wave() as u64, &request.resource), lane)
    }

    /// The texel that a lane is about to write.
    pub fn written_texel(&mut self, lane: usize, request: &ImageRequest) -> Address {
        *self.texture.versions.entry(self.version_key(lane, request)).or_default() += 1;
        let texel = Address::new(Space::Texel(self.name(request).0), 0);
        self.signals.note_access(texel);
        texel
    }

    /// Writes a whole texel. `data` holds an f32 for each bit of the dmask; a dmask of 0 is taken as 1.
    pub fn image_store(&mut self, lane: usize, request: &ImageRequest, dmask: u8, data: &[Word]) {
        let texel = self.written_texel(lane, request);
        let mut given = data.iter().copied();
        let filler = if self.texture.model.gfx12 { data.first().copied() } else { Some(Word::ZERO) };
        for channel in 0..4 {
            let word = if (dmask & 0xf).max(1) >> channel & 1 != 0 { given.next() } else { filler };
            self.memory.store(lane, texel.plus(4 * channel), word.unwrap_or(Word::UNKNOWN));
        }
    }

    /// A `nortn` sample, for a lane that is no helper. It leaves a mark that both sides must agree on.
    pub fn image_sample_without_return(&mut self, lane: usize, request: &ImageRequest) {
        let (name, _) = self.name(request);
        self.note_request(name, lane, true);
        let mark = Address::new(Space::Texel(name), 0);
        self.memory.store(lane, mark, Word::exact(1));
    }

    /// Result dword `index` of a BVH instruction. `ray` is the node (two dwords, the high one 0 for a
    /// 32-bit node), extent, origin, direction and then the inverse direction, all as f32s; the dual and
    /// BVH8 forms have the instance mask (8 bits) and offsets in place of the inverse, and their results
    /// go on with the new origin and direction.
    pub fn intersect_ray(&self, descriptor: [u32; 4], ray: &[Word], index: usize) -> Word {
        let start = mix_all(self.seed ^ index as u64, &descriptor);
        let hash = ray.iter().fold(start, |hash, part| mix(hash, part.bits.into()));
        Word::new(unit_float(hash).to_bits(), ray.iter().all(|part| part.is_exact()))
    }
}

/// A colour, now and then exactly 0 or 1 because shaders test for those.
fn filtered(hash: u64) -> f32 {
    let hash = mix(hash, 0);
    match hash % 16 {
        0 => 0.0,
        1 => 1.0,
        _ => unit_float(hash),
    }
}

#[cfg(test)]
mod tests {
    use super::super::Sampling;
    use super::*;
    use crate::world::TextureModel;

    fn load(dim: Dim, coordinates: [u32; 4]) -> ImageRequest {
        let (coordinates, level) = (coordinates.map(Word::exact), Level::Explicit(Word::ZERO));
        ImageRequest { query: Query::Texel, dim, resource: [7; 8], sampling: None, coordinates, level }
    }

    fn world() -> World {
        World::new(3, TextureModel::default())
    }

    #[test]
    fn a_store_is_seen_through_slice_zero_with_missing_channels_zeroed() {
        let mut world = world();
        world.image_store(0, &load(Dim::D2, [1, 2, 9, 9]), 0b0100, &[Word::exact(5)]);
        let fetch = world.image_read(1, &load(Dim::D2Array, [1, 2, 0, 8]), 0b0110);
        assert_eq!(fetch.values[..fetch.count], [Word::ZERO, Word::exact(5)]);
    }

    #[test]
    fn four_samples_are_four_loads() {
        let mut world = world();
        let group = ImageRequest { query: Query::FourSamples, ..load(Dim::D2Msaa, [1, 2, 4, 0]) };
        let single = world.image_read(0, &load(Dim::D2Msaa, [1, 2, 6, 0]), 0b10);
        assert_eq!(world.image_read(0, &group, 0b10).values[2], single.values[0]);
    }

    #[test]
    fn only_a_zero_lod_is_level_zero() {
        let at = |lod: f32| {
            let (sampling, level) = (Some(Sampling::default()), Level::Explicit(lod.to_bits().into()));
            let request = ImageRequest { query: Query::Sample, sampling, level, ..load(Dim::D2, [0; 4]) };
            world().image_read(0, &request, 0xf)
        };
        assert_eq!(at(-0.0), at(0.0));
        assert_ne!(at(-1.0), at(0.0));
    }
}
