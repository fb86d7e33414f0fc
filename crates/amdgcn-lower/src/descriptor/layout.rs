//! Where the texture unit looks for the texels of a linear image.
//!
//! A descriptor has no offsets for levels and layers: the hardware works them out from the size. These are its
//! rules, as AMD's address library (addrlib) has them.

use amdgcn_driver::Error;
use amdgcn_isa::{Chip, Generation};

use super::image::Image;
use crate::Target;
use crate::image::Dim;

/// The alignment of an image and of each of its levels, and as a rule of its rows.
pub(super) const ALIGNMENT: u64 = 256;

/// Where each texel of an image lies on one chip, from [`Image::layout`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinearLayout {
    image: Image,
    pub(super) chip: Chip,
    pub(super) levels: Vec<Level>,
    bytes: u64,
}

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Level {
    offset: u64,
    pub(super) row_pitch: u64,
    pub(super) slice_pitch: u64,
}

impl Image {
    /// The linear layout that the chip uses for it.
    pub fn layout(&self, target: &Target) -> Result<LinearLayout, Error> {
        let chip = target.machine.chip();
        self.check(chip.generation())?;
        let (levels, bytes) = match chip.generation() {
            generation if generation < Generation::Gfx9 => level_by_level(self),
            generation => slice_by_slice(self, generation),
        };
        Ok(LinearLayout { image: *self, chip, levels, bytes })
    }
}

impl LinearLayout {
    /// What it is the layout of.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The memory that the image takes, with its padding.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The width, height and depth of a level.
    pub fn size(&self, level: u32) -> [u32; 3] {
        self.image.size.map(|side| side.unbounded_shr(level).max(1))
    }

    /// The first byte of a texel, or `None` outside the image. `slice` is the layer, or z in a 3D image. The
    /// texels of a row follow each other without gaps.
    pub fn offset(&self, level: u32, [x, y, slice]: [u32; 3], sample: u32) -> Option<u64> {
        let (image, [width, height, depth]) = (&self.image, self.size(level));
        let Level { offset, row_pitch, slice_pitch } = *self.levels.get(level as usize)?;
        (x < width && y < height && slice < depth * image.layers && sample < image.samples).then(|| {
            let (slice, in_row) = (slice * image.samples + sample, x * image.format.bytes());
            offset + u64::from(slice) * slice_pitch + u64::from(y) * row_pitch + u64::from(in_row)
        })
    }
}

/// Before GFX9 each level holds all its slices. An image of several levels is padded to powers of two.
fn level_by_level(image: &Image) -> (Vec<Level>, u64) {
    let ([width, height, _], texel) = (image.size.map(u64::from), u64::from(image.format.bytes()));
    let padded = |size: u64| if image.levels > 1 { size.max(1).next_power_of_two() } else { size };
    let (pitch_step, slice_step) = ((64 / texel).max(8), (ALIGNMENT / texel).max(64));
    let pitch_for = |width: u64, rows: u64| {
        let mut pitch = padded(width).next_multiple_of(pitch_step);
        while !(pitch * rows).is_multiple_of(slice_step) {
            pitch += pitch_step;
        }
        pitch
    };
    // Mesa aligns the rows of a single level as later chips do, so that they can share the image.
    let width = if image.levels > 1 { width } else { width.next_multiple_of(ALIGNMENT / texel) };
    let first_pitch = pitch_for(width, padded(height));
    let mut end = 0;
    let levels = (0..image.levels).map(|level| {
        let rows = padded(height >> level);
        let row_pitch = pitch_for(first_pitch >> level, rows) * texel;
        let slices = if image.dim == Dim::D3 { image.slices() >> level } else { image.slices() };
        let placed = Level { offset: end, row_pitch, slice_pitch: row_pitch * rows };
        end += placed.slice_pitch * padded((slices * image.samples).into());
        placed
    });
    (levels.collect(), end)
}

/// From GFX9 on each slice holds all its levels, whose sizes are rounded up. GFX9 gives them all one pitch, and
/// later chips put the smallest first.
fn slice_by_slice(image: &Image, generation: Generation) -> (Vec<Level>, u64) {
    let [width, height, _] = image.size.map(u64::from);
    let is_gfx9 = generation == Generation::Gfx9;
    let row =
        |level: u32| width.div_ceil(if is_gfx9 { 1 } else { 1 << level }) * u64::from(image.format.bytes());
    let size = |level: u32| row(level).next_multiple_of(ALIGNMENT) * height.div_ceil(1 << level);
    // GFX12 packs the rows closer, but gives a level as much room as before.
    let row_alignment = if generation >= Generation::Gfx12 { ALIGNMENT / 2 } else { ALIGNMENT };
    let slice_pitch = (0..image.levels).map(size).sum();
    let levels = (0..image.levels).map(|level| Level {
        offset: if is_gfx9 { 0..level } else { level + 1..image.levels }.map(size).sum(),
        row_pitch: row(level).next_multiple_of(row_alignment),
        slice_pitch,
    });
    (levels.collect(), slice_pitch * u64::from(image.slices() * image.samples))
}
