//! Where each field of an image instruction is. The encoder and the decoder read the same rows.

use super::{BaseOp, ImageCache, ImageFlags as F};
use crate::bits::{ABSENT, Bits, bits};
use crate::{Features, Generation, Target};

#[derive(Clone, Copy, Debug)]
pub(super) struct Format {
    pub tag: u32,
    pub opcode: Bits,
    /// The opcode's eighth bit, where that is elsewhere.
    pub opcode_high: Bits,
    pub dmask: Bits,
    pub dim: Bits,
    /// The `da` bit.
    pub layered: Bits,
    /// How many dwords of further addresses follow.
    pub nsa_dwords: Bits,
    pub data: Bits,
    pub resource: Bits,
    pub sampler: Bits,
    /// How many low bits of a descriptor's first register are left out.
    pub descriptor_shift: u8,
    /// The byte of each address slot.
    pub address_bytes: &'static [u8],
    /// The size without further addresses.
    pub dwords: u8,
    pub flags: &'static [(F, u8)],
    pub cache: &'static [(u8, u8)],
}

const GFX6: Format = Format {
    tag: 0x3c,
    opcode: bits(18, 7),
    opcode_high: ABSENT,
    dmask: bits(8, 4),
    dim: ABSENT,
    layered: bits(14, 1),
    nsa_dwords: ABSENT,
    data: bits(40, 8),
    resource: bits(48, 5),
    sampler: bits(53, 5),
    descriptor_shift: 2,
    address_bytes: &[4],
    dwords: 2,
    flags: &[(F::UNORM, 12), (F::R128, 15), (F::TFE, 16), (F::LWE, 17), (F::D16, 63)],
    cache: &[(ImageCache::GLC, 13), (ImageCache::SLC, 25)],
};

const GFX9: Format =
    Format { flags: &[(F::UNORM, 12), (F::A16, 15), (F::TFE, 16), (F::LWE, 17), (F::D16, 63)], ..GFX6 };

const GFX90A: Format = Format {
    flags: &[(F::UNORM, 12), (F::A16, 15), (F::ACC, 16), (F::LWE, 17), (F::D16, 63)],
    cache: &[(ImageCache::GLC, 13), (ImageCache::SLC, 25), (ImageCache::SCC, 7)],
    ..GFX6
};

const GFX10: Format = Format {
    opcode_high: bits(0, 1),
    dim: bits(3, 3),
    layered: ABSENT,
    nsa_dwords: bits(1, 2),
    address_bytes: &[4, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19],
    flags: &[(F::UNORM, 12), (F::R128, 15), (F::TFE, 16), (F::LWE, 17), (F::A16, 62), (F::D16, 63)],
    cache: &[(ImageCache::GLC, 13), (ImageCache::SLC, 25), (ImageCache::DLC, 7)],
    ..GFX6
};

const GFX11: Format = Format {
    opcode: bits(18, 8),
    dim: bits(2, 3),
    layered: ABSENT,
    nsa_dwords: bits(0, 1),
    sampler: bits(58, 5),
    address_bytes: &[4, 8, 9, 10, 11],
    flags: &[(F::UNORM, 7), (F::R128, 15), (F::A16, 16), (F::D16, 17), (F::TFE, 53), (F::LWE, 54)],
    cache: &[(ImageCache::GLC, 14), (ImageCache::SLC, 12), (ImageCache::DLC, 13)],
    ..GFX6
};

const VIMAGE: Format = Format {
    tag: 0x34,
    opcode: bits(14, 8),
    opcode_high: ABSENT,
    dmask: bits(22, 4),
    dim: bits(0, 3),
    layered: ABSENT,
    nsa_dwords: ABSENT,
    data: bits(32, 8),
    resource: bits(41, 9),
    sampler: ABSENT,
    descriptor_shift: 0,
    address_bytes: &[8, 9, 10, 11, 7],
    dwords: 3,
    flags: &[(F::R128, 4), (F::D16, 5), (F::A16, 6), (F::TFE, 55)],
    // Three bits of temporal hint, then two of scope.
    cache: &[(0x01, 52), (0x02, 53), (0x04, 54), (0x08, 50), (0x10, 51)],
};

const VSAMPLE: Format = Format {
    tag: 0x39,
    sampler: bits(55, 9),
    address_bytes: &[8, 9, 10, 11],
    flags: &[(F::TFE, 3), (F::R128, 4), (F::D16, 5), (F::A16, 6), (F::UNORM, 13), (F::LWE, 40)],
    ..VIMAGE
};

impl Format {
    /// The formats of a chip: for instructions outside the sampler, and for those in it.
    pub(super) fn all(target: Target) -> [&'static Self; 2] {
        match target.generation() {
            Generation::Gfx6 | Generation::Gfx7 | Generation::Gfx8 => [&GFX6; 2],
            Generation::Gfx9 if target.has_feature(Features::GFX90A) => [&GFX90A; 2],
            Generation::Gfx9 => [&GFX9; 2],
            Generation::Gfx10 => [&GFX10; 2],
            Generation::Gfx11 => [&GFX11; 2],
            Generation::Gfx12 => [&VIMAGE, &VSAMPLE],
        }
    }

    pub(super) fn of(target: Target, base: BaseOp) -> &'static Self {
        Self::all(target)[usize::from(base.uses_sampler_unit())]
    }

    pub(super) fn all_flags(&self) -> F {
        self.flags.iter().map(|&(flag, _)| flag).collect()
    }

    pub(super) fn all_cache_bits(&self) -> u8 {
        self.cache.iter().map(|&(bit, _)| bit).sum()
    }

    /// The dwords that follow the fixed ones when the address has this many slots.
    pub(super) fn extra_dwords(&self, slots: usize) -> u8 {
        if self.nsa_dwords.width() == 0 { 0 } else { slots.saturating_sub(1).div_ceil(4) as u8 }
    }
}
