//! Where the levels of a linear image lie, as AMD's address library has it.
//!
//! The hardware has no linear layout for several samples. Here each sample of a layer is a slice.

use amdgcn_isa::Generation;
use smallvec::SmallVec;

use super::image::Image;

/// In bytes.
#[derive(Clone, Copy)]
pub struct Placement {
    pub offset: u64,
    pub row: u64,
    pub slice: u64,
}

pub type Placements = SmallVec<[Placement; 15]>;

/// The place of each stored level, for texels of `bytes` bytes, a power of two.
pub fn place_levels(image: &Image, bytes: u64) -> Placements {
    if image.generation < Generation::Gfx9 {
        level_by_level(image, bytes)
    } else {
        slice_by_slice(image, bytes)
    }
}

/// Before GFX9 a level holds all its slices. The smaller levels follow from the first one's pitch.
fn level_by_level(image: &Image, bytes: u64) -> Placements {
    let first_pitch = u64::from(image.pitch.unwrap_or(image.size[0]));
    let mut end = 0;
    let place = |level: u32| {
        let pad = |size: u64| if level > 0 || image.is_padded { size.next_power_of_two() } else { size };
        let [_, height, depth] = image.size.map(u64::from);
        let rows = pad(height >> level);
        let slices = pad(if image.layers.is_none() { depth >> level } else { depth });
        let pitch =
            if level == 0 { first_pitch } else { aligned_pitch(pad(first_pitch >> level), rows, bytes) };
        let placement = Placement { offset: end, row: pitch * bytes, slice: pitch * bytes * rows };
        end = (end + placement.slice * slices).next_multiple_of(256);
        placement
    };
    (0..image.stored_levels).map(place).collect()
}

/// The least pitch for a width that aligns both the rows and the slices. Both sizes are powers of two.
fn aligned_pitch(width: u64, rows: u64, bytes: u64) -> u64 {
    let (row_texels, slice_texels) = ((64 / bytes).max(8), (256 / bytes).max(64));
    width.max(row_texels).max(slice_texels / rows)
}

/// From GFX9 on a slice holds all its levels, whose sizes in memory are rounded up.
fn slice_by_slice(image: &Image, bytes: u64) -> Placements {
    let mut end = 0;
    let place = |level: u32| {
        let [width, rows, _] = image.size.map(|size| u64::from(size).div_ceil(1 << level));
        let width = if image.generation == Generation::Gfx9 { image.size[0].into() } else { width };
        let row = match image.pitch {
            Some(pitch) => u64::from(pitch) * bytes,
            None if image.generation >= Generation::Gfx12 => (width * bytes).next_multiple_of(128),
            None => (width * bytes).next_multiple_of(256),
        };
        let offset = end;
        end += row.next_multiple_of(256) * rows;
        Placement { offset, row, slice: 0 }
    };
    let levels = 0..image.stored_levels;
    let mut placements: Placements;
    if image.generation == Generation::Gfx9 {
        placements = levels.map(place).collect();
    } else {
        placements = levels.rev().map(place).collect();
        placements.reverse();
    }
    placements.iter_mut().for_each(|placement| placement.slice = end);
    placements
}
