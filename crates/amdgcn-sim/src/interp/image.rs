//! Image operations: the named parts of the address, handed to the texture unit.

use amdgcn_image::{BaseOp, ImageDesc, Level as Form, Part};
use amdgcn_ir::{Inst, Value};
use smallvec::SmallVec;

use super::datum::Datum;
use super::interpreter::{ACCESS_COST, Interpreter};
use super::outcome::Undefined;
use super::races::Mobility;
use crate::math::{AtomicOp, lanes};
use crate::world::{Dim, ImageRequest, Level, Query, Sampling, Suggestion, Word};

type Words = SmallVec<[Word; 16]>;

/// An image instruction with its operands sorted out.
struct Call<'a> {
    inst: Inst,
    desc: &'a ImageDesc,
    operands: &'a [Value],
    parts: SmallVec<[(Part, Value); 12]>,
    /// A read that may be made once for the wave, but that the model answers by lane.
    is_ambiguous: bool,
}

impl Interpreter<'_> {
    pub(super) fn image(&mut self, inst: Inst, desc: &ImageDesc) {
        let operands = self.function.operands(inst);
        let parts =
            desc.address_parts().into_iter().zip(operands[desc.address_range()].iter().copied()).collect();
        let mut call = Call { inst, desc, operands, parts, is_ambiguous: false };
        let is_undef = self.has_undef_descriptor(&operands[desc.resource_range().start..]);
        self.outcome.undef_derivatives |= is_undef;
        call.is_ambiguous = !is_undef && desc.base.has_sampler() && self.is_ambiguous(&call);
        for lane in lanes(self.active) {
            self.outcome.work += ACCESS_COST;
            let words = match desc.base {
                base if is_undef && !base.writes_memory() => None,
                BaseOp::Bvh(_) => self.intersect_ray(&call, lane),
                base if !base.writes_memory() => self.read_image(&call, lane),
                _ if self.live() >> lane & 1 == 1 => self.write_image(&call, lane),
                BaseOp::Store { .. } | BaseOp::Atomic(_) => {
                    let texel =
                        self.request(&call, lane).and_then(|request| self.world.texel_address(&request));
                    self.withheld.note(lane, texel, 16);
                    None
                }
                _ => None,
            };
            let mut words = words.into_iter().flatten();
            for result in self.function.results(inst) {
                let ty = self.function.ty(result);
                self.set(result, lane, Datum::from(words.next().unwrap_or(Word::UNKNOWN)).truncate(ty));
            }
        }
        self.races.iter_mut().for_each(|races| races.finish());
    }

    /// A sample depends on how often its lane has written to the image. If all lanes ask the same, a compiler
    /// may take any one's answer for all, so there is none unless they have written equally often.
    fn is_ambiguous(&mut self, call: &Call) -> bool {
        let first = self.active.trailing_zeros() as usize;
        let is_common = |&value: &Value| {
            lanes(self.active).all(|lane| self.values.get(value, lane) == self.values.get(value, first))
        };
        let asks_alike = self.world.has_written_images() && call.operands.iter().all(is_common);
        asks_alike
            && self.request(call, first).is_some_and(|request| {
                let version = |lane| self.world.version(lane, &request);
                lanes(self.active | self.terminated).any(|lane| version(lane) != version(first))
            })
    }

    /// A part of the address in 32 bits.
    fn part(&self, call: &Call, (part, value): (Part, Value), lane: usize) -> Word {
        let (ty, datum) = (call.desc.part_type(part), self.peek(value, lane));
        if ty.is_16_bit() && ty.is_float() { datum.word().widen_half() } else { datum.word() }
    }

    fn request(&mut self, call: &Call, lane: usize) -> Option<ImageRequest> {
        let (desc, dim) = (call.desc, Dim::ALL[call.desc.dim as usize]);
        let (mut sampling, mut lod) = (Sampling::default(), Word::ZERO);
        let (mut coordinates, mut horizontal, mut vertical) =
            ([Word::ZERO; 4], [Word::ZERO; 3], [Word::ZERO; 3]);
        let mut quad = [[Word::ZERO; 3]; 4];
        for &(part, value) in &call.parts {
            let word = self.part(call, (part, value), lane);
            match part {
                Part::Offset => sampling.offset = word,
                Part::Bias => sampling.bias = word,
                Part::Compare => sampling.compare = Some(word),
                Part::Clamp => sampling.clamp = Some(word),
                Part::Dh(axis) => horizontal[usize::from(axis)] = word,
                Part::Dv(axis) => vertical[usize::from(axis)] = word,
                Part::Lod | Part::Mip => lod = word,
                Part::Slice | Part::Face => coordinates[dim.derivatives()] = word,
                Part::Coord(axis) => coordinates[usize::from(axis)] = word,
                _ => coordinates[dim.coordinates() - 1] = word,
            }
            if let (Part::Coord(axis), true) = (part, desc.base.has_implicit_derivatives()) {
                for (neighbour, words) in (lane & !3..).zip(&mut quad) {
                    let neighbour = if self.inputs.has_copies_for_helpers() { lane } else { neighbour };
                    let is_there = self.active >> neighbour & 1 == 1;
                    let word =
                        if is_there { self.part(call, (part, value), neighbour) } else { Word::UNKNOWN };
                    self.outcome.undef_derivatives |=
                        !word.is_exact() && self.outcome.started >> lane & 1 == 1;
                    words[usize::from(axis)] = word;
                }
            }
        }
        let level = match desc.base.sampling().map(|form| form.level) {
            Some(form @ (Form::Derivatives | Form::CoarseDerivatives)) => {
                Level::Gradients { horizontal, vertical, coarse: form == Form::CoarseDerivatives }
            }
            _ if desc.base.has_implicit_derivatives() => Level::Quad(quad),
            _ => Level::Explicit(lod),
        };
        sampling.sampler = self.descriptor(&call.operands[desc.sampler_range()], lane)?;
        sampling.unnormalized = desc.unorm;
        let resource = self.descriptor(&call.operands[desc.resource_range()], lane)?;
        let sampling = desc.base.has_sampler().then_some(sampling);
        Some(ImageRequest { query: Query::of(desc.base), dim, resource, sampling, coordinates, level })
    }

    /// In a steered run, the results of a read are inputs like any other.
    fn suggestion(&self, call: &Call, lane: usize) -> Suggestion {
        let mut suggestion = Suggestion::default();
        if self.inputs.is_steered() {
            let mut results = self.function.results(call.inst);
            let draw = |result| self.inputs.draw(self.input(result), lane, 0) as u32;
            for (value, result) in suggestion.values[..call.desc.result_lanes()].iter_mut().zip(&mut results)
            {
                *value = Some(if call.desc.d16 {
                    Word::exact(draw(result)).widen_half().bits
                } else {
                    draw(result)
                });
            }
            suggestion.status = results.next().map(draw);
        }
        suggestion
    }

    fn read_image(&mut self, call: &Call, lane: usize) -> Option<Words> {
        let (desc, request) = (call.desc, self.request(call, lane)?);
        let now = self.moment(Mobility::Fixed);
        let mut is_settled = !call.is_ambiguous;
        for texel in self.world.texels_read(&request) {
            let channels = desc.dmask.channels().zip(self.function.results(call.inst));
            for (channel, result) in channels {
                self.suggest(lane, texel.plus(4 * u64::from(channel)), result, true);
            }
            is_settled &= self.is_settled(now, lane, texel, 16);
        }
        let suggestion = self.suggestion(call, lane);
        let fetch = self.world.image_read_suggesting(lane, &request, desc.dmask.bits(), &suggestion);
        let status = fetch.status.filter(|_| desc.has_status());
        let datum = |&word: &Word| match status {
            None if is_settled && desc.d16 => word.narrow_to_half(),
            None if is_settled => word,
            Some(status) if status.is_exact() && self.plan.target.prt_strict_null() => Word::ZERO,
            _ => Word::UNKNOWN,
        };
        Some(
            fetch.values[..desc.result_lanes()]
                .iter()
                .map(datum)
                .chain([status.unwrap_or(Word::ZERO)])
                .collect(),
        )
    }

    fn write_image(&mut self, call: &Call, lane: usize) -> Option<Words> {
        let desc = call.desc;
        let request = self.request(call, lane);
        let Some((request, texel)) =
            request.and_then(|request| Some((request, self.world.texel_address(&request)?)))
        else {
            self.spoil(1 << lane, Undefined::Write, Some(call.inst));
            return None;
        };
        let words = call.operands[desc.data_range()].iter().map(|&value| self.output(value, lane).word());
        let data: Words = words.map(|word| if desc.d16 { word.widen_half() } else { word }).collect();
        match desc.base {
            BaseOp::Atomic(op) => {
                let (new, compare) = data.split_at(desc.result_lanes());
                self.suggest_old(lane, texel, self.function.result(call.inst), compare);
                self.world.written_texel(lane, &request);
                return Some(
                    self.update(lane, texel, AtomicOp::of_image(op)?, new, compare).into_iter().collect(),
                );
            }
            BaseOp::Store { .. } => {
                self.world.image_store(lane, &request, desc.dmask.bits(), &data);
                if !self.settled(self.moment(Mobility::Fixed), lane, texel, 16, Word::ZERO).is_exact() {
                    (0..4).for_each(|channel| {
                        self.world.memory.store(lane, texel.plus(4 * channel), Word::UNKNOWN)
                    });
                }
            }
            _ => self.world.image_sample_without_return(lane, &request),
        }
        None
    }

    fn intersect_ray(&mut self, call: &Call, lane: usize) -> Option<Words> {
        let descriptor = self.descriptor(&call.operands[call.desc.resource_range()], lane)?;
        let mut ray = Words::from_elem(Word::ZERO, 2);
        let mut tail = Words::new();
        for &(part, value) in &call.parts {
            let word = self.part(call, (part, value), lane);
            match part {
                Part::Node(dword) => ray[usize::from(dword)] = word,
                Part::InstanceMask => tail.push(Datum::from(word).map_bits(|bits| bits & 0xff).word()),
                Part::Inverse(_) | Part::NodeOffset(_) => tail.push(word),
                _ => ray.push(word),
            }
        }
        ray.append(&mut tail);
        Some(
            (0..call.desc.result_count())
                .map(|index| self.world.intersect_ray(descriptor, &ray, index))
                .collect(),
        )
    }
}
