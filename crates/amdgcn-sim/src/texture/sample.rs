//! The instructions that take a sampler: samples, gathers and the LOD query.

use amdgcn_isa::image::{self, BaseOp, ImageFlags, Sampling};
use amdgcn_isa::{Features, Generation};

use super::access::{Access, floats};
use super::channel::Number;
use super::cube;
use super::error::{Cause, Error, refuse};
use super::filter::{Point, Reader, Sum};
use super::image::Image;
use super::lod::{self, ONE};
use super::sampler::{Filter, Sampler};
use super::surface::Surface;
use crate::hardware::OutOfBounds;
use crate::math::{Row, lanes, sign_extend};
use crate::world::Dim;

/// One instruction, with its descriptors decoded.
pub struct Sample<'a> {
    access: &'a Access<'a>,
    image: &'a Image,
    surface: &'a Surface<'a>,
    sampler: Sampler,
    form: Sampling,
}

/// Running the lanes.
impl<'a> Sample<'a> {
    pub fn new(access: &'a Access, image: &'a Image, surface: &'a Surface) -> Result<Self, Cause> {
        let unnormalized = access.mods.has(ImageFlags::UNORM);
        let sampler =
            Sampler::decode(image.generation, &access.sampler, image.dim.derivatives(), unnormalized)?;
        let form = access.mods.base.sampling().unwrap_or_default();
        refuse([
            (form.level == image::Level::CoarseDerivatives, "coarse derivatives"),
            (form.no_return, "sampler feedback"),
        ])?;
        let is_integer = surface.codec.format.number.is_integer();
        let is_gather = access.mods.base.is_gather();
        let faults = [
            (image.dim.is_multisampled(), "a multisampled image cannot be sampled"),
            (
                image.dim == Dim::Cube && image.size[0] != image.size[1],
                "the faces of the cube are not square",
            ),
            (is_gather && image.dim.derivatives() != 2, "a gather needs an image with two axes"),
            (is_gather && !access.dmask().is_power_of_two(), "a gather's dmask must select one channel"),
            (is_integer && form.compare, "an integer image has no depths to compare"),
            (
                is_integer && sampler.blends() && matches!(access.mods.base, BaseOp::Sample(_)),
                "an integer image cannot be sampled with a linear filter",
            ),
        ];
        match faults.into_iter().find(|&(is_wrong, _)| is_wrong) {
            Some((_, fault)) => Err(Cause::Invalid(fault)),
            None => Ok(Self { access, image, surface, sampler, form }),
        }
    }

    /// Returns the number of texels read.
    pub fn filter(&self, data: &mut [Row; 4]) -> Result<u64, Error> {
        let mut reader = Reader::new(self.image, self.surface, &self.sampler);
        let needs_lod = self.surface.levels.len() > 1 || self.sampler.min != self.sampler.mag;
        for lane in lanes(self.access.lanes) {
            let lod = if needs_lod { self.clamp_lod(self.lod(lane), lane) } else { 0 };
            let texel =
                self.filter_lane(&mut reader, &self.point(lane), lod).map_err(Error::in_lane(lane))?;
            self.access.deliver(self.surface.codec.in_registers(texel), lane, data);
        }
        Ok(reader.texels)
    }

    #[inline]
    fn filter_lane(&self, reader: &mut Reader, point: &Point, lod: i32) -> Result<[u32; 4], OutOfBounds> {
        let filter = if lod > 0 { self.sampler.min } else { self.sampler.mag };
        let (first, weight) = lod::choose_levels(&self.sampler, lod, self.surface.levels.len());
        if filter == Filter::Nearest && weight == 0 && self.sampler.z != Some(Filter::Linear) {
            return reader.nearest(&self.surface.levels[first], point);
        }
        let shares = [ONE - weight, weight].into_iter().take_while(|&share| share != 0);
        let mut sum = Sum::new(self.sampler.reduction);
        for (level, share) in self.surface.levels[first..].iter().zip(shares) {
            reader.filter(level, point, filter, share as f32 / ONE as f32, &mut sum)?;
        }
        Ok(sum.finish())
    }

    /// Returns the number of texels read.
    pub fn gather(&self, data: &mut [Row; 4]) -> Result<u64, Error> {
        let mut reader = Reader::new(self.image, self.surface, &self.sampler);
        let channel = self.access.dmask().trailing_zeros() as usize;
        for lane in lanes(self.access.lanes) {
            let lod = self.clamp_lod(self.lod(lane), lane);
            let (level, _) = lod::choose_levels(&self.sampler, lod, self.surface.levels.len());
            let texels = reader.gather(&self.surface.levels[level], &self.point(lane));
            for (row, texel) in data.iter_mut().zip(texels.map_err(Error::in_lane(lane))?) {
                row[lane] = self.surface.codec.in_registers(texel)[channel];
            }
        }
        Ok(reader.texels)
    }

    /// The level that a sample would read, and the LOD before any clamp.
    pub fn query_lod(&self, data: &mut [Row; 4]) {
        for lane in lanes(self.access.lanes) {
            let lod = self.lod(lane);
            let (level, weight) =
                lod::choose_levels(&self.sampler, self.clamp_lod(lod, lane), self.surface.levels.len());
            let answer =
                [level as i32 * ONE + weight, lod, 0, 0].map(|lod| (lod as f32 / ONE as f32).to_bits());
            self.access.deliver(answer, lane, data);
        }
    }
}

/// A lane's address.
impl Sample<'_> {
    #[inline]
    fn point(&self, lane: usize) -> Point {
        let offsets = self.access.offset.map_or(0, |row| u64::from(row[lane]));
        let reference = self.access.compare.map(|row| f32::from_bits(row[lane]));
        let is_unorm = self.surface.codec.format.number == Number::Unorm;
        Point {
            position: self.position(lane),
            offset: [0, 8, 16].map(|first| sign_extend(offsets >> first, 6) as i32),
            layer: self.layer(lane),
            reference: reference.map(|depth| if is_unorm { depth.clamp(0.0, 1.0) } else { depth }),
        }
    }

    /// The coordinates of a cube's face run from 1 to 2. An axis that the address lacks is at 0.
    #[inline]
    fn position(&self, lane: usize) -> [f32; 3] {
        let [s, t, r] = floats(self.access.position(), lane);
        if self.image.dim == Dim::Cube { [s - 1.0, t - 1.0, 0.0] } else { [s, t, r] }
    }

    /// A cube's coordinate is `8 * layer + face`. Before GFX9 it is clamped whole, so that a negative
    /// layer loses its face.
    #[inline]
    fn layer(&self, lane: usize) -> u32 {
        let Some(row) = self.access.layer() else { return 0 };
        let index = self.sampler.round(f32::from_bits(row[lane]).into());
        let layers = i64::from(self.surface.levels[0].extent[2]);
        if self.image.dim != Dim::Cube {
            return index.clamp(0, layers - 1) as u32;
        }
        let index = if self.image.generation < Generation::Gfx9 { index.max(0) } else { index };
        (6 * index.div_euclid(8).clamp(0, layers / 6 - 1) + index.rem_euclid(8).min(5)) as u32
    }

    /// With the biases.
    fn lod(&self, lane: usize) -> i32 {
        let float = |row: Option<&Row>| row.map_or(0.0, |row| f32::from_bits(row[lane]));
        let unbiased = match self.form.level {
            image::Level::Explicit => float(self.access.last),
            image::Level::Zero => 0.0,
            image::Level::Derivatives | image::Level::CoarseDerivatives => {
                self.lod_of(floats(self.access.horizontal, lane), floats(self.access.vertical, lane))
            }
            _ if self.access.target.has_feature(Features::GFX90A) => 0.0,
            image::Level::Implicit | image::Level::Bias => {
                let first = lane & !3;
                self.lod_of(self.step(first, first + 1), self.step(first, first + 2))
            }
        };
        lod::to_fixed(unbiased) + lod::to_fixed(float(self.access.bias)) + self.sampler.bias
    }

    /// From the position of one lane to that of another; for a cube, in the plane of the first one's face.
    fn step(&self, from: usize, to: usize) -> [f32; 3] {
        let (start, mut end) = (self.position(from), self.position(to));
        if self.image.dim == Dim::Cube {
            [end[0], end[1]] = cube::project([end[0], end[1]], self.layer(to) % 6, self.layer(from) % 6);
        }
        std::array::from_fn(|axis| end[axis] - start[axis])
    }

    fn lod_of(&self, horizontal: [f32; 3], vertical: [f32; 3]) -> f32 {
        let extent = if self.sampler.is_normalized { self.surface.levels[0].extent } else { [1; 3] };
        let in_texels = |vector: [f32; 3]| std::array::from_fn(|axis| vector[axis] * extent[axis] as f32);
        lod::from_derivatives(in_texels(horizontal), in_texels(vertical), self.access.dim == Dim::D3)
    }

    /// Applies the limits of the sampler, the instruction and the view.
    fn clamp_lod(&self, lod: i32, lane: usize) -> i32 {
        let operand = self.access.last.filter(|_| self.form.clamp);
        let least = operand.map_or(i32::MIN, |row| lod::to_fixed(f32::from_bits(row[lane])));
        let least_in_view = self.image.min_lod as i32 - self.image.levels.start as i32 * ONE;
        lod.max(least).min(self.sampler.max_lod).max(self.sampler.min_lod).max(least_in_view)
    }
}
