//! Scalar loads, and the buffer, flat, global, scratch and LDS accesses.

mod access;
mod buffer;
mod lds;

use amdgcn_isa::Opcode::*;
use amdgcn_isa::{Cache, FlatSrc, Generation, Inst, MemOp, Mods};

use self::access::{Place, Route, element_bytes, extended};
use crate::math::lanes;
use crate::texture;
use crate::wave::bits::Bits;
use crate::wave::{Cause, Outside, Wave};
use crate::world::{Address, Residence, Space, Word, World};

impl Wave {
    pub(super) fn scalar_memory(&mut self, inst: &Inst, outside: &Outside) -> Result<(), Cause> {
        let Some(&def) = inst.defs.first() else { return Ok(()) };
        let (SLoad(access) | SBufferLoad(access)) = inst.op else {
            // The clocks.
            self.registers.write_scalar(def, Bits::new(self.steps, !self.launch.tracks_undefined));
            return Ok(());
        };
        let immediate = if let Mods::Smem(mods) = inst.mods { mods.offset } else { 0 };
        let offset = self.registers.read(inst.src(1), 0).low(32) + Bits::known(immediate as u64);
        let bytes = element_bytes(access);
        let aligned = !u64::from(bytes - 1);
        let (start, buffer, is_known) = if let SLoad(_) = inst.op {
            let address = self.registers.read(inst.src(0), 0) + offset;
            self.require_known(address.is_known(), "the address of a scalar load", None)?;
            let start = Address::global(address.value & aligned);
            if self.launch.checks_timing && address.is_known() {
                self.counters
                    .note_scalar_read(start.offset..start.offset + u64::from(bytes) * u64::from(def.count));
            }
            (start, None, address.is_known())
        } else {
            let (descriptor, is_known) = self.registers.descriptor(inst.src(0));
            let buffer = matches!(outside, Outside::Device(_))
                .then(|| texture::Buffer::decode(self.target, descriptor));
            let start = Address::buffer(descriptor, 0, (offset.value & aligned) as u32);
            (start, buffer.transpose()?, is_known && offset.is_known())
        };
        for (reg, within) in def.regs().zip((0..).step_by(4)) {
            let checked = buffer
                .as_ref()
                .map(|it| it.locate_scalar((offset.value & aligned).wrapping_add(within) as u32));
            let word = match checked {
                None => outside.load_scalar(start, within, bytes)?,
                Some(Some(address)) => outside.load_scalar(Address::global(address), 0, bytes)?,
                Some(None) => Word::ZERO,
            };
            self.registers.write_scalar(reg.into(), extended(word, access).known_if(is_known));
        }
        Ok(())
    }

    pub(super) fn vector_memory(&mut self, inst: &Inst, outside: &mut Outside) -> Result<(), Cause> {
        // The rest are cache controls, and there are no caches.
        let Some(op) = inst.op.mem_op() else { return Ok(()) };
        if let Buffer(_) | TBuffer(_) = inst.op {
            let mods = if let Mods::Buffer(mods) = inst.mods { mods } else { Default::default() };
            return self.buffer(inst, op, mods, outside);
        }
        lanes(self.exec())
            .try_for_each(|lane| self.access_in_lane(inst, op, self.flat_place(inst, lane), lane, outside))
    }

    fn access_in_lane(
        &mut self,
        inst: &Inst,
        op: MemOp,
        place: Place,
        lane: usize,
        outside: &mut Outside,
    ) -> Result<(), Cause> {
        if place.space() == Some(Space::Global) && (self.launch.own_code || !self.is_killed(lane)) {
            self.require_known(place.is_known, "a global address", Some(lane))?;
        }
        if let (Outside::World(world), Route::Direct(address), true) =
            (&*outside, place.route, place.is_known)
            && let Some(memory) = self.dropped_in(inst, op, address, world)
        {
            return Err(Cause::DroppedAtomic { memory, lane });
        }
        let data = inst.data_src().filter(|_| !op.is_load()).map(|data| inst.src(data));
        let data = self.data(data.as_slice(), lane);
        if let Route::Direct(Address { space: Space::Global, offset }) = place.route
            && !op.is_load()
            && place.is_known
            && self.counters.is_being_read(offset..offset + self.bytes_written(op))
        {
            self.lapse.get_or_insert(Cause::StoreBeforeScalarLoad { lane });
        }
        self.access(op, place, inst.defs.first().map(|def| def.first), &data, lane, outside)
    }

    fn bytes_written(&self, op: MemOp) -> u64 {
        let narrow = if let MemOp::Store(access) = op { access.bytes() } else { None };
        narrow.map_or(4 * u64::from(op.value_dwords(self.target)), u64::from)
    }

    /// The memory at an address, if the hardware does nothing for an atomic there.
    fn dropped_in(&self, inst: &Inst, op: MemOp, address: Address, world: &World) -> Option<&'static str> {
        let atomic = op.atomic()?;
        let has_system_scope = match inst.mods {
            Mods::Flat(mods) => mods.cache.contains(Cache::SCOPE_SYS),
            Mods::Buffer(mods) => mods.cache.contains(Cache::SCOPE_SYS),
            _ => false,
        };
        match (address.space, world.memory.residence(address)) {
            (Space::Scratch { .. }, _) => matches!(op, MemOp::Atomic64(_)).then_some("private"),
            (Space::Lds, _) => None,
            (_, residence) if residence.performs(atomic, self.target.generation(), has_system_scope) => None,
            (_, Residence::Remote) => Some("remote"),
            _ => Some("fine-grained"),
        }
    }

    /// Before GFX9, LLVM reaches global memory by flat instructions, and waits for them as for global ones.
    pub(in crate::wave::execute) fn resolve_flat(&self, inst: &Inst) -> Option<Inst> {
        let Flat(op) = inst.op else { return None };
        let is_global = |lane| self.flat_place(inst, lane).space() == Some(Space::Global);
        (self.target.generation() < Generation::Gfx9 && lanes(self.exec()).all(is_global))
            .then(|| Inst { op: Global(op), ..inst.clone() })
    }

    fn flat_place(&self, inst: &Inst, lane: usize) -> Place<'static> {
        let immediate = if let Mods::Flat(mods) = inst.mods { mods.offset } else { 0 };
        let [vector, scalar] = [FlatSrc::VectorAddress, FlatSrc::ScalarAddress]
            .map(|src| self.registers.read(inst.src(src), lane));
        let sum = vector + scalar + Bits::known(immediate as u64);
        match inst.op {
            Scratch(_) => Place::at(Address::scratch(lane, sum.dword()), sum.low(32).is_known()),
            Global(_) => Place::at(Address::global(sum.value), sum.is_known()),
            _ => Place::at(Address::flat(lane, sum.value), sum.is_known()),
        }
    }
}
