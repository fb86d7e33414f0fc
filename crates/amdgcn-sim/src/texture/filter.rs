//! The footprint of one lane's sample in one level: which texels, with which weights.

use amdgcn_isa::Generation;

use super::cube;
use super::image::Image;
use super::lod::ONE;
use super::sampler::{Border, Filter, Reduction, Sampler, Wrap};
use super::surface::{Level, Surface};
use crate::hardware::OutOfBounds;
use crate::world::Dim;

/// Where a lane samples.
pub struct Point {
    /// From 0 to 1, also on a cube's face, unless the sampler counts texels.
    pub position: [f32; 3],
    /// In texels.
    pub offset: [i32; 3],
    /// Six times the cube and the face, for a cube.
    pub layer: u32,
    pub reference: Option<f32>,
}

/// The two texels along one axis, and the weight of the second in 256ths.
#[derive(Clone, Copy)]
struct Span {
    texels: [i32; 2],
    weight: i32,
}

impl Span {
    fn at(texel: i32) -> Self {
        Self { texels: [texel; 2], weight: 0 }
    }

    /// The texels that count, with their weights.
    #[inline]
    fn taps(self) -> impl Iterator<Item = (i32, f32)> {
        let taps = [(self.texels[0], ONE - self.weight), (self.texels[1], self.weight)];
        let count = 1 + usize::from(self.weight != 0);
        taps.into_iter().take(count).map(|(texel, weight)| (texel, weight as f32 / ONE as f32))
    }
}

/// The texels of a sample so far.
pub struct Sum {
    reduction: Reduction,
    total: Option<[f32; 4]>,
}

impl Sum {
    pub fn new(reduction: Reduction) -> Self {
        Self { reduction, total: None }
    }

    #[inline]
    fn add(&mut self, texel: [u32; 4], weight: f32) {
        let mut texel = texel.map(f32::from_bits);
        if self.reduction == Reduction::Blend {
            texel = texel.map(|value| value * weight);
        }
        let combine = |total: [f32; 4]| match self.reduction {
            Reduction::Blend => std::array::from_fn(|channel| total[channel] + texel[channel]),
            Reduction::Min => std::array::from_fn(|channel| total[channel].min(texel[channel])),
            Reduction::Max => std::array::from_fn(|channel| total[channel].max(texel[channel])),
        };
        self.total = Some(self.total.map_or(texel, combine));
    }

    #[inline]
    pub fn finish(self) -> [u32; 4] {
        self.total.unwrap_or_default().map(f32::to_bits)
    }
}

/// Reads footprints. Channels are in their order in memory.
pub struct Reader<'a> {
    surface: &'a Surface<'a>,
    sampler: &'a Sampler,
    axes: usize,
    is_seamless: bool,
    /// Before GFX9 an integer format forces the nearest filter on a gather, which then starts at that texel.
    gather_filter: Filter,
    border: [u32; 4],
    /// How many have been read.
    pub texels: u64,
}

impl<'a> Reader<'a> {
    pub fn new(image: &Image, surface: &'a Surface, sampler: &'a Sampler) -> Self {
        let number = surface.codec.format.number;
        let mut border = [if sampler.border == Border::OpaqueWhite { number.one() } else { 0 }; 4];
        if sampler.border == Border::OpaqueBlack {
            border[image.border_alpha.or(surface.codec.alpha_channel()).unwrap_or(3)] = number.one();
        }
        let forces_nearest = number.is_integer() && image.generation < Generation::Gfx9;
        Self {
            surface,
            sampler,
            axes: image.dim.derivatives(),
            is_seamless: image.dim == Dim::Cube && sampler.is_seamless,
            gather_filter: if forces_nearest { Filter::Nearest } else { Filter::Linear },
            border,
            texels: 0,
        }
    }

    /// The one texel of a sample that blends nothing, which most samples of compute kernels are.
    #[inline]
    pub fn nearest(&mut self, level: &Level, point: &Point) -> Result<[u32; 4], OutOfBounds> {
        let mut at = [0, 0, point.layer as i32];
        for (axis, index) in at.iter_mut().enumerate().take(self.axes) {
            *index = self.span(level, point, axis, Filter::Nearest, false).texels[0];
        }
        self.fetch(level, at, point.reference)
    }

    /// Adds the filtered texels of a level, which together have the weight `share`.
    #[inline]
    pub fn filter(
        &mut self,
        level: &Level,
        point: &Point,
        filter: Filter,
        share: f32,
        sum: &mut Sum,
    ) -> Result<(), OutOfBounds> {
        let crosses_edges = filter == Filter::Linear;
        let span = |axis, filter| self.span(level, point, axis, filter, crosses_edges);
        let columns = span(0, filter);
        let rows = if self.axes > 1 { span(1, filter) } else { Span::at(0) };
        let slices = if self.axes > 2 {
            span(2, self.sampler.z.unwrap_or(filter))
        } else {
            Span::at(point.layer as i32)
        };
        for (z, slice_weight) in slices.taps() {
            for (y, row_weight) in rows.taps() {
                for (x, weight) in columns.taps() {
                    let texel = self.fetch(level, [x, y, z], point.reference)?;
                    sum.add(texel, share * slice_weight * row_weight * weight);
                }
            }
        }
        Ok(())
    }

    /// The four texels around a point, anticlockwise from the lower left.
    pub fn gather(&mut self, level: &Level, point: &Point) -> Result<[[u32; 4]; 4], OutOfBounds> {
        let [[left, right], [top, bottom]] =
            [0, 1].map(|axis| self.span(level, point, axis, self.gather_filter, true).texels);
        let mut fetch = |x, y| self.fetch(level, [x, y, point.layer as i32], point.reference);
        Ok([fetch(left, bottom)?, fetch(right, bottom)?, fetch(right, top)?, fetch(left, top)?])
    }

    /// The coordinate is rounded to a 256th of a texel first, for the nearest filter too.
    #[inline]
    fn span(&self, level: &Level, point: &Point, axis: usize, filter: Filter, crosses_edges: bool) -> Span {
        /// Every float beyond this is a whole, even number of periods.
        const FAR: f32 = (1 << 30) as f32;
        let size = level.extent[axis];
        let scale = f64::from(if self.sampler.is_normalized { size } else { 1 }) * f64::from(ONE);
        let fixed = self.sampler.round(f64::from(point.position[axis].clamp(-FAR, FAR)) * scale);
        let (fixed, weight) = match filter {
            Filter::Nearest => (fixed, 0),
            Filter::Linear => {
                let from_centre = fixed - i64::from(ONE / 2);
                (from_centre, from_centre.rem_euclid(ONE.into()) as i32)
            }
        };
        let first = fixed.div_euclid(ONE.into()) + i64::from(point.offset[axis]);
        let wrap = match (self.is_seamless, crosses_edges) {
            (false, _) => self.sampler.wraps[axis],
            (true, false) => Wrap::Clamp,
            (true, true) => Wrap::Border,
        };
        Span { texels: [wrap.apply(first, size), wrap.apply(first + 1, size)], weight }
    }

    /// A texel or the border, after the depth comparison.
    #[inline]
    fn fetch(
        &mut self,
        level: &Level,
        at: [i32; 3],
        reference: Option<f32>,
    ) -> Result<[u32; 4], OutOfBounds> {
        let texel = match level.locate(at.map(|index| index as u32), 0) {
            Some(address) => {
                self.texels += 1;
                self.surface.codec.read(self.surface.memory, address)?
            }
            None if self.is_seamless => return self.fetch_beyond_face(level, at, reference),
            None => self.border,
        };
        let compare = |reference| f32::from(self.sampler.passes(reference, f32::from_bits(texel[0])));
        Ok(reference.map_or(texel, |reference| [compare(reference).to_bits(); 4]))
    }

    /// A texel of the next face. Beyond a corner there is none, and the three that meet there are averaged.
    #[cold]
    fn fetch_beyond_face(
        &mut self,
        level: &Level,
        [x, y, layer]: [i32; 3],
        reference: Option<f32>,
    ) -> Result<[u32; 4], OutOfBounds> {
        let (size, face) = (level.extent[0], layer % 6);
        let [inner_x, inner_y] = [x, y].map(|index| Wrap::Clamp.apply(index.into(), size));
        if x == inner_x || y == inner_y {
            let ([x, y], next) = cube::cross_edge([x, y], face as u32, size);
            return self.fetch(level, [x as i32, y as i32, layer - face + next as i32], reference);
        } else if self.surface.codec.format.number.is_integer() {
            return self.fetch(level, [inner_x, inner_y, layer], reference);
        }
        let mut sum = Sum::new(Reduction::Blend);
        for [x, y] in [[inner_x, inner_y], [x, inner_y], [inner_x, y]] {
            sum.add(self.fetch(level, [x, y, layer], reference)?, 1.0 / 3.0);
        }
        Ok(sum.finish())
    }
}
