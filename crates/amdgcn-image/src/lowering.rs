//! An operation on one chip: the instruction's fields, and what it asks of a register allocator.

use std::ops::Range;

use amdgcn_isa::Target;
use amdgcn_isa::image::{ImageFlags, ImageMods, ImageUnit, Variant};
use smallvec::SmallVec;

use crate::{BaseOp, Dword, Dwords, ImageDesc, ImageError, layout};

/// All of an image instruction but its registers.
///
/// The descriptors are not described here: each is its operands in SGPRs from a multiple of 4.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lowering {
    /// The operation.
    pub desc: ImageDesc,
    /// The chip.
    pub target: Target,
    /// The instruction's fields.
    pub mods: ImageMods,
    /// What each dword of the address holds.
    pub address: Dwords,
    /// How many of those dwords each address operand takes, in consecutive VGPRs. With several slots
    /// the instruction has the NSA form, or the short one if they end up consecutive.
    pub slots: SmallVec<[u8; 12]>,
    /// The data tuple that a store or an atomic reads. An atomic's result overwrites its start.
    pub data: Dwords,
    /// The result tuple, if the instruction writes one. Here the numbers count the results. The
    /// origin and direction that a ray query updates are in [`Self::updated_slots`] instead.
    pub result: Dwords,
    /// The dwords of the result that must be zero before the instruction, which may leave them
    /// unwritten. If there are any, the result is an input too, and cannot overlap the address.
    pub zeroed: Range<u8>,
}

impl ImageDesc {
    /// Validates the operation and lays it out. `result_used` matters only to an atomic.
    ///
    /// An [empty read](Self::is_empty_read) needs no instruction, and has no result here.
    pub fn lower(&self, target: Target, result_used: bool) -> Result<Lowering, ImageError> {
        self.validate(target)?;
        let unit = target.image_unit();
        let mods = self.mods(result_used, unit);
        let d16 = unit.d16().filter(|_| self.d16);
        let allocated = usize::from(unit.allocated_data_dwords(&mods));

        let mut data = layout::data(self.data_range().len() as u8, d16);
        if self.base.is_store() {
            data.resize(allocated, Dword::Spare);
        }
        let lanes = match self.base {
            _ if !mods.returns() => 0,
            BaseOp::Bvh(query) => query.result_dwords(),
            _ => self.result_lanes() as u8,
        };
        let mut result = layout::data(lanes, d16);
        let status = result.len() as u8;
        result.extend(self.has_status().then_some(Dword::Whole(lanes)));
        if lanes > 0 && !self.base.is_atomic() {
            result.resize(allocated, Dword::Spare);
        }
        let zeroed = match (self.has_status(), target.prt_strict_null()) {
            (false, _) => 0..0,
            (true, true) => 0..status + 1,
            (true, false) => status..status + 1,
        };
        let (address, slots) = (layout::address(self, unit), unit.address_slots(&mods));
        Ok(Lowering { desc: *self, target, mods, address, slots, data, result, zeroed })
    }

    fn mods(&self, result_used: bool, unit: ImageUnit) -> ImageMods {
        let g16_opcode = self.base.with_g16().filter(|_| self.g16 && unit.has_g16());
        let mut mods = unit.plain_mods(g16_opcode.unwrap_or(self.base), self.dim);
        mods.flags.set(ImageFlags::A16, self.a16);
        if self.base.is_bvh() {
            return mods;
        }
        // Only a sampler can scale coordinates.
        let unorm = self.unorm || !self.base.has_sampler();
        mods.flags.set(ImageFlags::UNORM, unorm && unit.flags(self.base).contains(ImageFlags::UNORM));
        mods.flags.set(ImageFlags::D16, self.d16);
        mods.flags.set(ImageFlags::TFE, self.tfe);
        mods.flags.set(ImageFlags::LWE, self.lwe);
        let cache = self.cache.lower(self.base, result_used, unit);
        ImageMods { dmask: self.dmask, cache, ..mods }
    }
}

impl Lowering {
    /// The dwords of each address slot.
    pub fn slot_dwords(&self) -> impl Iterator<Item = &[Dword]> {
        let mut rest = &self.address[..];
        self.slots.iter().filter_map(move |&count| rest.split_off(..usize::from(count)))
    }

    /// The slots that the instruction overwrites with its last results: a ray's origin and direction.
    pub fn updated_slots(&self) -> Range<usize> {
        if matches!(self.desc.base, BaseOp::Bvh(query) if query.updates_ray()) { 2..4 } else { 0..0 }
    }

    /// The variant once the address is in `slots` operands: 1, or as many as [`Self::slots`].
    pub fn variant(&self, slots: usize) -> Variant {
        Variant::of(self.target.image_unit(), &self.mods, self.address.len() as u8, slots)
    }
}
