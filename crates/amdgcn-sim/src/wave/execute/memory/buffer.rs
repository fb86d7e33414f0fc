//! The vector instructions that go through a buffer descriptor.

use amdgcn_isa::{Access, BufferMods, BufferSrc, Generation, Inst, MemOp, Opcode};

use super::access::{Place, Route};
use crate::hardware::Hardware;
use crate::math::lanes;
use crate::texture::{Buffer, BufferPlace};
use crate::wave::bits::Bits;
use crate::wave::{Cause, Outside, Wave};
use crate::world::Address;

impl Wave {
    /// No access fails here, so the status of TFE stays as it was.
    pub(super) fn buffer(
        &mut self,
        inst: &Inst,
        op: MemOp,
        mods: BufferMods,
        outside: &mut Outside,
    ) -> Result<(), Cause> {
        let (descriptor, descriptor_is_known) = self.registers.descriptor::<4>(inst.src(BufferSrc::Resource));
        let is_scratch = Address::is_scratch_descriptor(descriptor);
        let typed = matches!(inst.op, Opcode::TBuffer(_)).then_some(mods.format);
        let formatted = match op {
            MemOp::Load(access) | MemOp::Store(access) => access.channels().map(|_| access),
            _ => None,
        };
        let buffer = match outside {
            _ if is_scratch || mods.addr64 || self.exec() == 0 => None,
            Outside::World(_) => None,
            Outside::Device(_) => Some(Buffer::decode(self.target, descriptor)?),
        };
        if let (Some(buffer), Some(access), Outside::Device(hardware)) = (&buffer, formatted, &mut *outside) {
            return self.convert_elements(inst, access, mods, buffer, hardware);
        }
        for lane in lanes(self.exec()) {
            let (at, is_known) = self.place_in_buffer(inst, mods, lane);
            let (index, offset) = (at.index.unwrap_or(0), at.offset.wrapping_add(at.scalar_offset));
            let route = match &buffer {
                Some(buffer) => Route::Checked(buffer, at),
                // The lanes' dwords are interleaved, and the scalar offset counts those of all lanes.
                None if is_scratch => {
                    let share = at.scalar_offset / self.registers.lane_count() as u32;
                    Route::Direct(Address::scratch(lane, at.offset.wrapping_add(share)))
                }
                None if formatted.is_some() => {
                    Route::Direct(Address::buffer_element(descriptor, index, offset, typed.map(u32::from)))
                }
                None => Route::Direct(Address::buffer(descriptor, index, offset)),
            };
            // The sum is less than one of its terms just if it has wrapped.
            if let (Outside::World(world), Route::Direct(address)) = (&*outside, route)
                && self.target.generation() < Generation::Gfx9
                && at.offset < mods.offset
                && is_known
                && world.memory.is_swizzled(address)
            {
                self.lapse.get_or_insert(Cause::SwizzledOffsetWraps { lane });
            }
            let place = match mods.addr64 {
                true => self.place_of_pointer(inst, mods, lane),
                false => Place { route, is_known: descriptor_is_known && is_known },
            };
            self.access_in_lane(inst, op, place, lane, outside)?;
        }
        Ok(())
    }

    /// Where a lane's access lies in the buffer, and whether that is known.
    fn place_in_buffer(&self, inst: &Inst, mods: BufferMods, lane: usize) -> (BufferPlace, bool) {
        let address = self.registers.read(inst.src(BufferSrc::Address), lane);
        let scalar_offset = self.registers.read(inst.src(BufferSrc::ScalarOffset), 0).low(32);
        let index = mods.idxen.then(|| address.low(32));
        let lane_offset = if mods.offen { address.field(32 * u32::from(mods.idxen), 32) } else { Bits::ZERO };
        let offset = lane_offset + mods.offset.into();
        let is_known = index.is_none_or(Bits::is_known) && (offset + scalar_offset).low(32).is_known();
        let (index, offset, scalar_offset) = (index.map(Bits::dword), offset.dword(), scalar_offset.dword());
        (BufferPlace { index, offset, scalar_offset, lane }, is_known)
    }

    /// Under `addr64` the descriptor gives only a base.
    fn place_of_pointer(&self, inst: &Inst, mods: BufferMods, lane: usize) -> Place<'static> {
        let [base, pointer, scalar_offset] =
            [BufferSrc::Resource, BufferSrc::Address, BufferSrc::ScalarOffset]
                .map(|src| self.registers.read(inst.src(src), lane));
        let sum = (base.low(48) + pointer + scalar_offset.low(32) + mods.offset.into()).low(48);
        Place::at(Address::global(sum.value), sum.is_known())
    }

    /// A formatted load or store on the device.
    fn convert_elements(
        &mut self,
        inst: &Inst,
        access: Access,
        mods: BufferMods,
        buffer: &Buffer,
        hardware: &mut Hardware,
    ) -> Result<(), Cause> {
        let typed = matches!(inst.op, Opcode::TBuffer(_)).then_some(mods.format);
        let format = buffer.elements(typed, access.is_d16())?;
        for lane in lanes(self.exec()) {
            let (at, _) = self.place_in_buffer(inst, mods, lane);
            if let Some(def) = inst.defs.first() {
                self.write_elements(
                    access,
                    def.first,
                    lane,
                    format.load(hardware.memory, at)?.map(Bits::from),
                );
            } else {
                self.check_write(lane, true)?;
                let data = self.data(&[inst.src(BufferSrc::Data)], lane);
                let channels: Vec<u32> = self.elements_of(access, &data).map(|word| word.bits).collect();
                format.store(hardware.memory, at, &channels)?;
            }
            hardware.texels += 1;
        }
        Ok(())
    }
}
