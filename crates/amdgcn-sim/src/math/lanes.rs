//! Which lane a permutation reads.

use amdgcn_isa::{Generation, Target};

pub const MAX_LANES: usize = 64;

/// A dword for each lane.
pub type Row = [u32; MAX_LANES];

/// The bits of a lane number that `ds_permute` and `ds_bpermute` take from their address. On GFX10 and
/// GFX11 each half of a wave64 permutes on its own.
pub fn permute_width(target: Target) -> u32 {
    let is_split = matches!(target.generation(), Generation::Gfx10 | Generation::Gfx11);
    if is_split { 5 } else { target.wave_size().lanes().ilog2() }
}

/// The lane that a DPP control reads: `Some(None)` beyond the row's end, `None` for an unknown control.
pub fn dpp_source(control: usize, lane: usize) -> Option<Option<usize>> {
    let (row, column, count) = (lane & !15, lane & 15, control & 15);
    Some(match control {
        0..=0xff => Some(quad_source(control, lane)),
        0x101..=0x10f => (column + count < 16).then_some(lane + count),
        0x111..=0x11f => column.checked_sub(count).map(|column| row + column),
        0x121..=0x12f => Some(row + (column + 16 - count) % 16),
        0x130 => Some(lane + 1),
        0x134 => Some((lane + 1) % 64),
        0x138 => lane.checked_sub(1),
        0x13c => Some((lane + 63) % 64),
        0x140 => Some(lane ^ 15),
        0x141 => Some(lane ^ 7),
        0x142 => row.checked_sub(1),
        0x143 => (lane >= 32).then_some(31),
        0x150..=0x15f => Some(row + count),
        0x160..=0x16f => Some(lane ^ count),
        _ => return None,
    })
}

/// Two bits of `pattern` for each lane of a quad.
fn quad_source(pattern: usize, lane: usize) -> usize {
    lane & !3 | pattern >> (lane % 4 * 2) & 3
}

/// The lane that `ds_swizzle_b32` reads.
pub fn swizzle_source(pattern: usize, lane: usize, generation: Generation) -> usize {
    let (group, within, mask) = (lane & !31, lane & 31, pattern & 31);
    let has_rotations = generation >= Generation::Gfx9;
    match pattern {
        0xe000.. if has_rotations => {
            let reversed = usize::from((within as u8).reverse_bits() >> 3);
            group | reversed >> mask.count_ones() | within & mask
        }
        0xc000.. if has_rotations => {
            let by = pattern >> 5 & 31;
            let rotated = if pattern & 0x400 == 0 { within + by } else { within + 32 - by };
            group | within & mask | rotated & !mask & 31
        }
        0x8000.. => quad_source(pattern, lane),
        _ => group | (within & mask | pattern >> 5 & 31) ^ pattern >> 10 & 31,
    }
}
