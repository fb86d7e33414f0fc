//! An image instruction with named operands, and its place in the general [`Inst`].

use smallvec::SmallVec;

use super::format::Format;
use super::{BaseOp, ImageMods, Variant};
use crate::{ImageSrc, Inst, Mods, Opcode, Operand, RegRange, SrcIndex, Target};

/// The registers of an address: one tuple, or the slots of the NSA form.
pub type Slots = SmallVec<[RegRange; 12]>;

/// An image instruction with its registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageInst {
    /// All but the registers.
    pub mods: ImageMods,
    /// The result, or the data of a store or an atomic; none for a `nortn` sample.
    pub data: Option<RegRange>,
    /// The address.
    pub address: Slots,
    /// The resource descriptor.
    pub resource: RegRange,
    /// The sampler descriptor.
    pub sampler: Option<RegRange>,
}

impl ImageInst {
    /// The image instruction that `inst` is, if it is one with registers for operands.
    pub fn from_inst(inst: &Inst) -> Option<Self> {
        let Mods::Image(mods) = inst.mods else { return None };
        // An atomic's result can be shorter than its data, which is what the instruction names.
        let incoming = inst.src(ImageSrc::Data).reg().filter(|_| mods.base.writes_memory());
        Some(Self {
            mods,
            data: incoming.or(inst.defs.first().copied()),
            address: inst.image_address().iter().map(|slot| slot.reg()).collect::<Option<_>>()?,
            resource: inst.src(ImageSrc::Resource).reg()?,
            sampler: inst.src(ImageSrc::Sampler).reg(),
        })
    }

    /// The general form.
    pub fn to_inst(&self) -> Inst {
        let mods = self.mods;
        let operand = |range: Option<RegRange>| range.map_or(Operand::Off, Operand::Reg);
        let incoming = self.data.filter(|_| mods.base.writes_memory() || mods.has_status());
        let updated_ray = match mods.base {
            BaseOp::Bvh(query) if query.updates_ray() => self.address.get(2..4).unwrap_or_default(),
            _ => &[],
        };
        let descriptors_and_data = [Operand::Reg(self.resource), operand(self.sampler), operand(incoming)];
        Inst {
            op: Opcode::Image,
            defs: self
                .data
                .filter(|_| mods.returns())
                .into_iter()
                .chain(updated_ray.iter().copied())
                .collect(),
            srcs: descriptors_and_data
                .into_iter()
                .chain(self.address.iter().copied().map(Operand::Reg))
                .collect(),
            mods: Mods::Image(mods),
        }
    }

    /// Takes the short encoding if the address slots turned out consecutive.
    pub fn shorten(&mut self, target: Target) {
        let consecutive = self.address.windows(2).all(|pair| pair[0].end() == pair[1].first);
        if self.address.len() > 1 && consecutive && !target.image_unit().always_lists_address() {
            self.address[0].count = self.address_dwords();
            self.address.truncate(1);
        }
    }

    /// Does [`Self::shorten`] to an instruction in the general form. Others are left alone.
    pub fn shorten_inst(inst: &mut Inst, target: Target) {
        if let Some(mut image) = Self::from_inst(inst) {
            image.shorten(target);
            inst.srcs.truncate(ImageSrc::Address.index());
            inst.srcs.extend(image.address.into_iter().map(Operand::Reg));
        }
    }

    /// The dwords in all address slots.
    pub fn address_dwords(&self) -> u8 {
        self.address.iter().fold(0, |sum, slot| sum.saturating_add(slot.count))
    }

    /// The variant that these registers select.
    pub fn variant(&self, target: Target) -> Variant {
        Variant::of(target.image_unit(), &self.mods, self.address_dwords(), self.address.len())
    }

    /// The size of the encoding, in dwords.
    pub fn encoded_dwords(&self, target: Target) -> u8 {
        let format = Format::of(target, self.mods.base);
        format.dwords + format.extra_dwords(self.address.len())
    }
}
