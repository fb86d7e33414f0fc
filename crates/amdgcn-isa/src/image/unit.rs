//! What a chip's texture unit can do, and how many registers its instructions take.

use smallvec::{SmallVec, smallvec};

use super::format::Format;
use super::numbers::Numbering;
use super::{AtomicOp, BaseOp, Dim, Dmask, ImageCache, ImageFlags, ImageMods, Packing, RayQuery, Sampling};
use crate::Generation::{Gfx8, Gfx9, Gfx10, Gfx11, Gfx12};
use crate::{Features, Generation, Target};

/// The image side of a [`Target`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageUnit(Target);

/// Where 16-bit data sits in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum D16Format {
    /// One value in the low half of each register.
    Unpacked,
    /// Two values in each register, the first in the low half.
    Packed,
}

impl Target {
    /// What the chip's texture unit can do.
    pub const fn image_unit(self) -> ImageUnit {
        ImageUnit(self)
    }
}

/// Capabilities.
impl ImageUnit {
    /// The whole target.
    pub const fn target(self) -> Target {
        self.0
    }

    pub(super) const fn generation(self) -> Generation {
        self.0.generation()
    }

    /// Whether the chip has this instruction.
    pub fn has(self, base: BaseOp) -> bool {
        use AtomicOp::{AddFlt, MaxFlt, MinFlt, PkAddBf16, PkAddF16};
        let in_this_chip = match base {
            _ if !self.0.has_images() => false,
            _ if self.0.has_feature(Features::GFX90A) => {
                !base.has_sampler() || base == BaseOp::Sample(Sampling::default())
            }
            BaseOp::Gather4H => self.generation() >= Gfx9,
            BaseOp::Atomic(AddFlt | MinFlt | MaxFlt | PkAddF16 | PkAddBf16) => self.generation() >= Gfx12,
            BaseOp::Bvh(query) if query.updates_ray() => self.generation() >= Gfx12,
            BaseOp::Bvh(_) | BaseOp::MsaaLoadX => self.0.has_feature(Features::BVH),
            _ => true,
        };
        in_this_chip && Numbering::of(self.generation()).number(base).is_some()
    }

    /// The one-bit fields that `base` has on this chip.
    pub fn flags(self, base: BaseOp) -> ImageFlags {
        let mut flags = Format::of(self.0, base).all_flags();
        if self.d16().is_none() || !base.has_d16() {
            flags -= ImageFlags::D16;
        }
        flags
    }

    /// The instruction with no modifier written. A ray query has its fixed fields.
    pub fn plain_mods(self, base: BaseOp, dim: Dim) -> ImageMods {
        let (dmask, flags) = match base {
            BaseOp::Bvh(_) => (Dmask::ALL, (ImageFlags::R128 | ImageFlags::UNORM) & self.flags(base)),
            _ => (Dmask::NONE, ImageFlags::empty()),
        };
        ImageMods { base, dim, dmask, flags, cache: ImageCache(0) }
    }

    /// The cache policy bits that the chip has.
    pub fn cache_bits(self) -> u8 {
        Format::of(self.0, BaseOp::LOAD).all_cache_bits()
    }

    /// Where 16-bit data sits, if the chip has it.
    pub fn d16(self) -> Option<D16Format> {
        let unpacked = self.0.has_feature(Features::UNPACKED_D16);
        (self.generation() >= Gfx8).then_some(if unpacked { D16Format::Unpacked } else { D16Format::Packed })
    }

    /// Whether coordinates can be 16 bits wide.
    pub fn has_a16(self) -> bool {
        self.generation() >= Gfx9
    }

    /// Whether derivatives have a width of their own. On GFX9 they follow a16.
    pub fn has_g16(self) -> bool {
        self.generation() >= Gfx10
    }

    /// Whether `image_msaa_load` honours the descriptor's swizzle, as the loads it would replace do.
    pub fn has_sound_msaa_load(self) -> bool {
        self.has(BaseOp::MsaaLoad) && !self.0.has_feature(Features::GFX11_0_BUGS)
    }

    /// Whether the address is always a list of slots, even where its registers are consecutive.
    pub fn always_lists_address(self) -> bool {
        self.generation() >= Gfx12
    }
}

/// Register counts.
impl ImageUnit {
    /// The data registers that the instruction reads or writes, with the status dword.
    pub fn data_dwords(self, mods: &ImageMods) -> u8 {
        self.texel_dwords(mods) + u8::from(mods.has_status() && !is_nortn(mods.base))
    }

    /// The data registers to allocate. With either d16 bug, the hardware packs the data but
    /// accounts for registers as if it had not.
    pub fn allocated_data_dwords(self, mods: &ImageMods) -> u8 {
        let has_bug = match mods.base {
            BaseOp::Store { packing: Packing::Formatted, .. } => self.0.has_feature(Features::D16_STORE_BUG),
            base => base.is_gather() && self.0.has_feature(Features::D16_GATHER4_BUG),
        };
        let unpacked = ImageMods { flags: mods.flags - ImageFlags::D16, ..*mods };
        self.data_dwords(if has_bug { &unpacked } else { mods })
    }

    /// The data registers before the status dword.
    pub fn texel_dwords(self, mods: &ImageMods) -> u8 {
        let lanes = match mods.base {
            BaseOp::Bvh(query) => query.result_dwords(),
            base if is_nortn(base) => 0,
            base if base.is_gather() => 4,
            // The hardware takes an empty mask for one channel.
            _ => mods.dmask.count().max(1),
        };
        let packed = mods.has(ImageFlags::D16) && self.d16() == Some(D16Format::Packed);
        if packed { lanes.div_ceil(2) } else { lanes }
    }

    /// The dwords of the address. Before GFX10 this trusts a dimension that is not encoded.
    pub fn address_dwords(self, mods: &ImageMods) -> u8 {
        let (base, dim, a16) = (mods.base, mods.dim, mods.has(ImageFlags::A16));
        if let BaseOp::Bvh(query) = base {
            return ray_groups(query, a16).iter().sum();
        }
        let narrow_derivatives = base.is_g16() || (a16 && !self.has_g16());
        let per_direction = if narrow_derivatives { dim.axes().div_ceil(2) } else { dim.axes() };
        let derivatives = if base.takes_derivatives() { 2 * per_direction } else { 0 };
        let position =
            u8::from(base.has_coordinates()) * dim.coordinates() + u8::from(base.has_level_operand());
        base.leading_operands() + derivatives + if a16 { position.div_ceil(2) } else { position }
    }

    /// The size of each slot in the NSA form of the instruction, if the encoding has one for it.
    pub fn nsa_slots(self, mods: &ImageMods) -> Option<SmallVec<[u8; 12]>> {
        let dwords = self.address_dwords(mods);
        let limit = Format::of(self.0, mods.base).address_bytes.len() as u8;
        match mods.base {
            _ if self.generation() < Gfx10 => None,
            BaseOp::Bvh(query) if self.generation() >= Gfx11 => {
                Some(ray_groups(query, mods.has(ImageFlags::A16)))
            }
            // From GFX11 the last slot is a tuple of all that is left. GFX10 has a slot for every dword.
            _ => {
                let singles = dwords.min(limit) - 1;
                Some(std::iter::repeat_n(1, singles.into()).chain([dwords - singles]).collect())
            }
        }
    }

    /// The slots that a compiler should offer its allocator: those of the NSA form where it is
    /// enabled and safe, else one tuple.
    pub fn address_slots(self, mods: &ImageMods) -> SmallVec<[u8; 12]> {
        // GFX10.1 can encode 13 addresses, but is not stable with more than 5.
        let stable = if self.0.has_feature(Features::GFX10_1_BUGS) { 5 } else { usize::MAX };
        let usable =
            |slots: &SmallVec<_>| self.always_lists_address() || (self.0.has_nsa() && slots.len() <= stable);
        self.nsa_slots(mods).filter(usable).unwrap_or_else(|| smallvec![self.address_dwords(mods)])
    }
}

const fn is_nortn(base: BaseOp) -> bool {
    base.is_no_return() && !base.is_store()
}

/// The dwords of each operand of a ray query.
pub(super) fn ray_groups(query: RayQuery, a16: bool) -> SmallVec<[u8; 12]> {
    let node = if query == RayQuery::Node32 { 1 } else { 2 };
    match query {
        RayQuery::Dual => smallvec![node, 2, 3, 3, 2],
        RayQuery::Bvh8 => smallvec![node, 2, 3, 3, 1],
        _ if a16 => smallvec![node, 1, 3, 3],
        _ => smallvec![node, 1, 3, 3, 3],
    }
}
