//! Image instructions. Only the first register of each operand is taken from the decoder; how many
//! follow it, and what they mean, is worked out here.

mod address;
mod ray;

use std::cmp::Reverse;

use amdgcn_isa::image::{self, BaseOp, ImageFlags, ImageMods, Packing};
use amdgcn_isa::{Features, Generation, ImageSrc, Inst, Mods, Operand, Reg, RegRange, SrcIndex};
use smallvec::SmallVec;

use crate::math::{AtomicOp, lanes};
use crate::wave::bits::Bits;
use crate::wave::{Cause, Hazard, Wave};
use crate::world::{Dim, Fetch, ImageRequest, Query, Word, World};
use address::{Descriptors, Layout};

fn address_slots(inst: &Inst) -> SmallVec<[Reg; 13]> {
    inst.image_address().iter().filter_map(|slot| slot.reg()).map(|slot| slot.first).collect()
}

fn data_register(inst: &Inst) -> Reg {
    inst.defs.first().copied().or(inst.src(ImageSrc::Data).reg()).map_or(Reg::VGPR0, |data| data.first)
}

fn channel_count(mods: ImageMods) -> usize {
    match mods.base {
        BaseOp::Gather4(_) | BaseOp::Gather4H | BaseOp::MsaaLoad => 4,
        _ => mods.dmask.bits().count_ones().max(1) as usize,
    }
}

/// Choosing the operands.
impl Wave {
    /// The instruction with its dimension settled, and with one source for each address dword.
    pub(super) fn resolve_image(&mut self, inst: &Inst, mut mods: ImageMods, world: &World) -> Option<Inst> {
        if mods.base.is_bvh() {
            return None;
        }
        let resource_dwords = if mods.has(ImageFlags::R128) { 4 } else { 8 };
        let resource = RegRange::new(inst.src(ImageSrc::Resource).reg()?.first, resource_dwords);
        let mut resolved =
            Inst::new(inst.op, &[], &[resource.into(), inst.src(ImageSrc::Sampler), Operand::Off]);
        let descriptors = self.descriptors(&resolved);
        let layout = self.choose_layout(mods, &address_slots(inst), &descriptors, world);
        mods.dim = image::Dim::ALL[layout.dim as usize];
        resolved.srcs.extend(layout.registers.iter().copied().map(Operand::Reg));

        let (first, dwords) = (data_register(inst), self.data_dwords(mods));
        if let BaseOp::Sample(form) = &mut mods.base {
            // A sample that returns nothing has the bytes of one into `v0`. Its descriptor tells them apart.
            let lane = lanes(self.exec() & !self.launch.helpers).next();
            let request = || lane.map(|lane| (lane, layout.request(&descriptors, &self.registers, lane)));
            form.no_return = first == Reg::VGPR0 && world.is_feedback(request);
        }
        if mods.base.is_store() || mods.base.is_atomic() {
            resolved.srcs[ImageSrc::Data.index()] = RegRange::new(first, dwords).into();
        }
        let result_dwords = match mods.base {
            BaseOp::Atomic(op) if op.compares() => dwords.div_ceil(2),
            _ => dwords + u8::from(mods.has_status()),
        };
        resolved.defs.extend(mods.returns().then_some(RegRange::new(first, result_dwords)));
        Some(resolved.with_mods(Mods::Image(mods)))
    }

    fn descriptors(&self, inst: &Inst) -> Descriptors {
        let (resource, resource_is_known) = self.registers.descriptor(inst.src(ImageSrc::Resource));
        let (sampler, sampler_is_known) = self.registers.descriptor(inst.src(ImageSrc::Sampler));
        Descriptors { resource, sampler, are_known: resource_is_known && sampler_is_known }
    }

    /// Before GFX10 the dimension is in the descriptor, so it is one with which the source used that.
    fn choose_layout(
        &mut self,
        mods: ImageMods,
        slots: &[Reg],
        descriptors: &Descriptors,
        world: &World,
    ) -> Layout {
        let generation = self.target.generation();
        let layout = |dim| Layout::new(mods, dim, slots, generation);
        let encoded = Dim::ALL[mods.dim as usize];
        if generation >= Generation::Gfx10 {
            return layout(encoded);
        }
        let fitting =
            world.image_dims(&descriptors.resource).filter(|dim| dim.is_layered() == encoded.is_layered());
        match *fitting.collect::<SmallVec<[Dim; 4]>>() {
            [] => layout(encoded),
            [dim] => layout(dim),
            ref several => {
                let votes = |&dim: &Dim| (self.agreement(&layout(dim), descriptors, world), dim);
                let mut ranked: SmallVec<[_; 4]> = several.iter().map(votes).collect();
                let order = if self.launch.prefers_long_addresses { -1 } else { 1 };
                ranked.sort_by_key(|&(votes, dim)| (Reverse(votes), order * dim.coordinates() as isize));
                self.has_guessed_dimension |= ranked[0].0 > 0 && ranked[0].0 == ranked[1].0;
                layout(ranked[0].1)
            }
        }
    }

    /// How many of the active lanes would, with this layout, ask what the source asked.
    fn agreement(&self, layout: &Layout, descriptors: &Descriptors, world: &World) -> usize {
        let live = self.exec() & !self.launch.helpers;
        let voters = lanes(if live == 0 { self.exec() } else { live });
        voters
            .filter(|&lane| world.reference_requested(&layout.request(descriptors, &self.registers, lane)))
            .count()
    }

    /// Without the status.
    fn data_dwords(&self, mods: ImageMods) -> u8 {
        self.channel_place(channel_count(mods) - 1, mods.has(ImageFlags::D16)).0 as u8 + 1
    }
}

/// Running the resolved instruction.
impl Wave {
    pub(super) fn image(&mut self, inst: &Inst, mods: ImageMods, world: &mut World) -> Result<(), Cause> {
        if let BaseOp::Bvh(query) = mods.base {
            self.intersect_ray(inst, mods, query, world);
            return Ok(());
        }
        if mods.has(ImageFlags::ACC) {
            return Err(Cause::Unsupported("accumulation registers"));
        }
        let layout =
            Layout::new(mods, Dim::ALL[mods.dim as usize], &address_slots(inst), self.target.generation());
        let (descriptors, data) = (self.descriptors(inst), data_register(inst));
        // A lane's result may overwrite a coordinate that its neighbours have yet to use.
        let mut fetches = Vec::new();
        for lane in lanes(self.exec()) {
            let request = layout.request(&descriptors, &self.registers, lane);
            self.check_request(&layout, &request, lane, world)?;
            match mods.base {
                BaseOp::Load { packing, .. } | BaseOp::Store { packing, .. }
                    if packing != Packing::Formatted =>
                {
                    return Err(Cause::Unsupported("texels without format conversion"));
                }
                BaseOp::Store { .. } | BaseOp::Atomic(_) => {
                    self.check_write(lane, descriptors.are_known && world.texel_address(&request).is_some())?;
                    self.write_texel(mods, &request, data, lane, world)?;
                }
                _ if mods.returns() => {
                    fetches.push((lane, world.image_read(lane, &request, mods.dmask.bits())))
                }
                _ if self.is_helper(lane) => {}
                _ => world.image_sample_without_return(lane, &request),
            }
        }
        for (lane, fetch) in fetches {
            self.deliver(mods, data, lane, &fetch, descriptors.are_known);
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

    fn check_request(
        &self,
        layout: &Layout,
        request: &ImageRequest,
        lane: usize,
        world: &World,
    ) -> Result<(), Cause> {
        if self.is_killed(lane) {
            return Ok(());
        }
        let ignores_swizzle =
            request.query == Query::FourSamples && self.target.has_feature(Features::GFX11_0_BUGS);
        if ignores_swizzle && !self.launch.undefined_uses && world.reference_never_requested(request) {
            return Err(Cause::Hazard(Hazard::MsaaLoadDstSelBug));
        }
        if self.launch.undefined_derivatives || self.target.has_feature(Features::GFX90A) {
            return Ok(());
        }
        for part in layout.differentiated() {
            let is_known = |lane| part.read(&self.registers, lane, false).is_exact();
            // A lane that the last write left out may have got its value on another path. Only the source can tell.
            let left_out = self.registers.last_write(part.reg).map_or(0, |write| !write.exec);
            let is_stale =
                |neighbour: usize| left_out >> neighbour & 1 == 1 && world.reference_never_requested(request);
            let mut quad = (lane & !3..(lane | 3) + 1).filter(|&neighbour| neighbour != lane);
            if let Some(neighbour) =
                quad.find(|&neighbour| is_known(lane) && (!is_known(neighbour) || is_stale(neighbour)))
            {
                return Err(Cause::MissingDerivative { lane, neighbour });
            }
        }
        Ok(())
    }

    fn deliver(&mut self, mods: ImageMods, def: Reg, lane: usize, fetch: &Fetch, is_known: bool) {
        let status = fetch.status.filter(|_| mods.has_status()).map(Bits::from);
        let is_known = is_known && status.is_none_or(Bits::is_known);
        if status.is_none() || !is_known {
            let is_d16 = mods.has(ImageFlags::D16);
            let convert = |&word: &Word| {
                Bits::from(if is_d16 { word.narrow_to_half() } else { word }).known_if(is_known)
            };
            self.write_channels(def, lane, is_d16, fetch.values[..fetch.count].iter().map(convert));
        }
        if let Some(status) = if is_known { status } else { mods.has_status().then_some(Bits::UNKNOWN) } {
            self.registers.set_lane(def.offset(self.data_dwords(mods).into()), lane, status);
        }
    }

    /// One lane's store or atomic.
    fn write_texel(
        &mut self,
        mods: ImageMods,
        request: &ImageRequest,
        first: Reg,
        lane: usize,
        world: &mut World,
    ) -> Result<(), Cause> {
        let is_d16 = mods.has(ImageFlags::D16);
        let channel = |index| {
            let (register, shift) = self.channel_place(index, is_d16);
            let word = Word::from(self.registers.lane(first.offset(register as u16), lane) >> shift);
            if is_d16 { word.widen_half() } else { word }
        };
        let data: SmallVec<[Word; 4]> = (0..channel_count(mods)).map(channel).collect();
        let BaseOp::Atomic(op) = mods.base else {
            world.image_store(lane, request, mods.dmask.bits(), &data);
            return Ok(());
        };
        let (new, compare) = match (op.compares(), mods.dmask.bits()) {
            (false, 0x1 | 0x3) => (&data[..], &[][..]),
            (true, 0x3 | 0xf) => data.split_at(data.len() / 2),
            _ => return Err(Cause::Unknown("an atomic with this dmask".into())),
        };
        let op = AtomicOp::of_image(op).ok_or(Cause::Unsupported("atomics that have no intrinsic"))?;
        let texel = world.written_texel(lane, request);
        let old = world.memory.atomic(lane, texel, op, new, compare);
        for (index, &word) in (0..).zip(&old[..new.len()]).filter(|_| mods.returns()) {
            self.registers.set_lane(first.offset(index), lane, word.into());
        }
        Ok(())
    }
}
