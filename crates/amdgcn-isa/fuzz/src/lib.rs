//! What the fuzz targets share.

use amdgcn_isa::{Chip, Target};

/// The first byte of an input picks the chip.
pub fn split(input: &[u8]) -> Option<(Target, &[u8])> {
    let (&pick, rest) = input.split_first()?;
    Some((Target::new(Chip::all().nth(usize::from(pick) % Chip::all().count())?), rest))
}
