//! Image instructions. Only the first register of each operand is taken from the decoder; how many
//! follow it, and what they mean, is worked out here.

mod address;
mod hashed;
mod operands;
mod ray;
mod real;

use amdgcn_isa::image::{self, BaseOp, ImageFlags, ImageMods};
use amdgcn_isa::{Features, ImageSrc, Inst, Mods, Operand, Reg, RegRange, SrcIndex};

use self::address::{Descriptors, Layout};
use self::operands::{address_slots, channel_count, data_register};
use crate::math::lanes;
use crate::texture;
use crate::wave::bits::Bits;
use crate::wave::{Cause, Outside, Wave};
use crate::world::Dim;

/// Choosing the operands.
impl Wave {
    /// The instruction with its dimension settled, and with one source for each address dword.
    pub(super) fn resolve_image(
        &mut self,
        inst: &Inst,
        mut mods: ImageMods,
        outside: &Outside,
    ) -> Result<Option<Inst>, Cause> {
        let Some(resource) = inst.src(ImageSrc::Resource).reg().filter(|_| !mods.base.is_bvh()) else {
            return Ok(None);
        };
        let resource_dwords = if mods.has(ImageFlags::R128) { 4 } else { 8 };
        let resource = RegRange::new(resource.first, resource_dwords);
        let mut resolved =
            Inst::new(inst.op, &[], &[resource.into(), inst.src(ImageSrc::Sampler), Operand::Off]);
        let descriptors = self.descriptors(&resolved);
        let slots = address_slots(inst);
        let layout = match outside {
            Outside::World(world) => self.choose_layout(mods, &slots, &descriptors, world),
            Outside::Device(_) => {
                // For no lane, the descriptor may be anything.
                let dim = match self.exec() {
                    0 => Dim::ALL[mods.dim as usize],
                    _ => texture::dimension(self.target, mods, &descriptors.resource)?,
                };
                Layout::new(mods, dim, &slots, self.target.generation())
            }
        };
        mods.dim = image::Dim::ALL[layout.dim as usize];
        resolved.srcs.extend(layout.registers.iter().copied().map(Operand::Reg));

        let (first, dwords) = (data_register(inst), self.data_dwords(mods));
        if let (BaseOp::Sample(form), Outside::World(world)) = (&mut mods.base, outside) {
            // A sample that returns nothing has the bytes of one into `v0`. Its descriptor tells them apart.
            let live = lanes(self.exec() & !self.launch.helpers).next();
            let lane = live.or(lanes(self.exec()).next());
            let request = || lane.map(|lane| (lane, layout.request(&descriptors, &self.registers, lane)));
            form.no_return = first == Reg::VGPR0 && world.is_feedback(request, live.is_none());
        }
        if mods.base.is_store() || mods.base.is_atomic() {
            resolved.srcs[ImageSrc::Data.index()] = RegRange::new(first, dwords).into();
        }
        let result_dwords = match mods.base {
            BaseOp::Atomic(op) if op.compares() => dwords.div_ceil(2),
            _ => dwords + u8::from(mods.has_status()),
        };
        resolved.defs.extend(mods.returns().then_some(RegRange::new(first, result_dwords)));
        Ok(Some(resolved.with_mods(Mods::Image(mods))))
    }

    fn descriptors(&self, inst: &Inst) -> Descriptors {
        let (resource, resource_is_known) = self.registers.descriptor(inst.src(ImageSrc::Resource));
        let (sampler, sampler_is_known) = self.registers.descriptor(inst.src(ImageSrc::Sampler));
        Descriptors { resource, sampler, are_known: resource_is_known && sampler_is_known }
    }

    /// Without the status.
    fn data_dwords(&self, mods: ImageMods) -> u8 {
        self.channel_place(channel_count(mods) - 1, mods.has(ImageFlags::D16)).0 as u8 + 1
    }
}

/// Running the resolved instruction.
impl Wave {
    pub(super) fn image(&mut self, inst: &Inst, mods: ImageMods, outside: &mut Outside) -> Result<(), Cause> {
        if let BaseOp::Bvh(query) = mods.base {
            let Outside::World(world) = outside else { return Err(Cause::Unsupported("ray queries")) };
            self.intersect_ray(inst, mods, query, world);
            return Ok(());
        }
        if mods.has(ImageFlags::ACC) {
            return Err(Cause::Unsupported("accumulation registers"));
        }
        let layout =
            Layout::new(mods, Dim::ALL[mods.dim as usize], &address_slots(inst), self.target.generation());
        let (descriptors, data) = (self.descriptors(inst), data_register(inst));
        match outside {
            Outside::World(world) => self.hashed_image(mods, &layout, &descriptors, data, world)?,
            Outside::Device(hardware) => self.real_image(mods, &layout, &descriptors, data, hardware)?,
        }
        self.account_for_d16_bugs(mods, data)
    }

    /// With either bug the hardware claims the registers that unpacked data would take.
    fn account_for_d16_bugs(&mut self, mods: ImageMods, data: Reg) -> Result<(), Cause> {
        let bug = match mods.base {
            BaseOp::Store { .. } => Features::D16_STORE_BUG,
            BaseOp::Gather4(_) | BaseOp::Gather4H => Features::D16_GATHER4_BUG,
            _ => return Ok(()),
        };
        if !mods.has(ImageFlags::D16) || !self.target.has_feature(bug) {
            return Ok(());
        }
        let status = u16::from(mods.has_status());
        let claimed = channel_count(mods) as u16 + status;
        if data.file_index() + claimed > self.launch.vgpr_count {
            return Err(Cause::Undeclared(data.offset(claimed - 1)));
        }
        for index in (u16::from(self.data_dwords(mods)) + status..claimed).filter(|_| mods.returns()) {
            lanes(self.exec())
                .for_each(|lane| self.registers.set_lane(data.offset(index), lane, Bits::UNKNOWN));
        }
        Ok(())
    }
}
