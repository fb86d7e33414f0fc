//! The operands of an image instruction, as far as they follow from its bits alone.

use amdgcn_isa::image::{BaseOp, ImageMods};
use amdgcn_isa::{ImageSrc, Inst, Reg};
use smallvec::SmallVec;

pub fn address_slots(inst: &Inst) -> SmallVec<[Reg; 13]> {
    inst.image_address().iter().filter_map(|slot| slot.reg()).map(|slot| slot.first).collect()
}

pub fn data_register(inst: &Inst) -> Reg {
    inst.defs.first().copied().or(inst.src(ImageSrc::Data).reg()).map_or(Reg::VGPR0, |data| data.first)
}

pub fn channel_count(mods: ImageMods) -> usize {
    match mods.base {
        BaseOp::Gather4(_) | BaseOp::Gather4H | BaseOp::MsaaLoad => 4,
        _ => mods.dmask.bits().count_ones().max(1) as usize,
    }
}
