//! Image instructions in the world of `verify`, whose texture unit answers each lane's request with a hash.

use std::cmp::Reverse;

use amdgcn_isa::image::{BaseOp, ImageFlags, ImageMods, Packing};
use amdgcn_isa::{Features, Generation, Reg};
use smallvec::SmallVec;

use super::address::{Descriptors, Layout};
use super::operands::channel_count;
use crate::math::{AtomicOp, lanes};
use crate::wave::bits::Bits;
use crate::wave::{Cause, Hazard, Wave};
use crate::world::{Dim, Fetch, ImageRequest, Query, Word, World};

impl Wave {
    /// Before GFX10 the dimension is in the descriptor, so it is one with which the source used that.
    pub(super) fn choose_layout(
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
                let settled = self.settled_dims.get(&world.memory.origin).copied();
                ranked.sort_by_key(|&(votes, dim)| {
                    (Reverse(votes), settled != Some(dim), order * dim.coordinates() as isize)
                });
                if ranked[0].0 > ranked[1].0 {
                    self.settled_dims.insert(world.memory.origin, ranked[0].1);
                }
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

    pub(super) fn hashed_image(
        &mut self,
        mods: ImageMods,
        layout: &Layout,
        descriptors: &Descriptors,
        data: Reg,
        world: &mut World,
    ) -> Result<(), Cause> {
        // A lane's result may overwrite a coordinate that its neighbours have yet to use.
        let mut fetches = Vec::new();
        for lane in lanes(self.exec()) {
            let request = layout.request(descriptors, &self.registers, lane);
            self.check_request(layout, &request, lane, world)?;
            match mods.base {
                BaseOp::Load { packing, .. } | BaseOp::Store { packing, .. }
                    if packing != Packing::Formatted =>
                {
                    return Err(Cause::Unsupported("texels without format conversion"));
                }
                BaseOp::Store { .. } | BaseOp::Atomic(_) => {
                    self.check_write(lane, descriptors.are_known && world.texel_address(&request).is_some())?;
                    self.counters.note_shared_access(false);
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
        if ignores_swizzle && !self.launch.undefined_uses && world.merges_loads(request) {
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
