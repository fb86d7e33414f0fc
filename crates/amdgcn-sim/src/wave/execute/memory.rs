//! Scalar loads, and the buffer, flat, global, scratch and LDS accesses.

use amdgcn_isa::Opcode::{self, *};
use amdgcn_isa::{
    Access, Atomic, BufferMods, BufferSrc, Cache, DsMods, Features, FlatSrc, Generation, Inst, MemOp, Mods,
    Operand, Reg,
};
use smallvec::SmallVec;

use crate::math::{AtomicOp, lanes};
use crate::wave::bits::Bits;
use crate::wave::{Cause, Wave};
use crate::world::{Address, Residence, Space, Word, World};

/// Where one lane's access goes.
#[derive(Clone, Copy)]
struct Place {
    address: Address,
    is_known: bool,
}

/// The dwords that one lane sends to memory.
type Data = SmallVec<[Word; 4]>;

impl Wave {
    pub(super) fn scalar_memory(&mut self, inst: &Inst, world: &World) -> Result<(), Cause> {
        let Some(&def) = inst.defs.first() else { return Ok(()) };
        let (SLoad(access) | SBufferLoad(access)) = inst.op else {
            // The clocks.
            self.registers.write_scalar(def, Bits::UNKNOWN);
            return Ok(());
        };
        let immediate = if let Mods::Smem(mods) = inst.mods { mods.offset } else { 0 };
        let offset = self.registers.read(inst.src(1), 0).low(32) + Bits::known(immediate as u64);
        let bytes = u32::from(access.bytes().unwrap_or(4)).min(4);
        let aligned = !u64::from(bytes - 1);
        let place = if let SLoad(_) = inst.op {
            let address = self.registers.read(inst.src(0), 0) + offset;
            self.require_known(address.is_known(), "the address of a scalar load", None)?;
            Place { address: Address::global(address.value & aligned), is_known: address.is_known() }
        } else {
            let (descriptor, is_known) = self.registers.descriptor(inst.src(0));
            let address = Address::buffer(descriptor, 0, (offset.value & aligned) as u32);
            Place { address, is_known: is_known && offset.is_known() }
        };
        for (reg, offset) in def.regs().zip((0..).step_by(4)) {
            let value = extended(world.memory.load_bytes(place.address.plus(offset), bytes), access);
            self.registers.write_scalar(reg.into(), value.known_if(place.is_known));
        }
        Ok(())
    }

    pub(super) fn vector_memory(&mut self, inst: &Inst, world: &mut World) -> Result<(), Cause> {
        // The rest are cache controls, and there are no caches.
        let (Some(op), Some(data)) = (inst.op.mem_op(), inst.data_src()) else { return Ok(()) };
        let buffer = if let Mods::Buffer(mods) = inst.mods { mods } else { BufferMods::default() };
        for lane in lanes(self.exec()) {
            let place = match inst.op {
                Buffer(_) | TBuffer(_) => self.buffer_place(inst, buffer, lane),
                _ => self.flat_place(inst, lane),
            };
            if place.address.space == Space::Global && (self.launch.own_code || !self.is_killed(lane)) {
                self.require_known(place.is_known, "a global address", Some(lane))?;
            }
            if let Some(memory) = self.dropped_in(inst, op, place.address, world).filter(|_| place.is_known) {
                return Err(Cause::DroppedAtomic { memory, lane });
            }
            let data = self.data(&[inst.src(data)], lane);
            self.access(op, place, inst.defs.first().map(|def| def.first), &data, lane, world)?;
        }
        // No buffer access fails here, so the status of TFE stays as it was.
        Ok(())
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

    fn buffer_place(&self, inst: &Inst, mods: BufferMods, lane: usize) -> Place {
        let (descriptor, descriptor_is_known) = self.registers.descriptor::<4>(inst.src(BufferSrc::Resource));
        let address = self.registers.read(inst.src(BufferSrc::Address), lane);
        let scalar_offset = self.registers.read(inst.src(BufferSrc::ScalarOffset), 0).low(32);
        if mods.addr64 {
            let base = self.registers.read(inst.src(BufferSrc::Resource), 0).low(48);
            let sum = (base + address + scalar_offset + mods.offset.into()).low(48);
            return Place { address: Address::global(sum.value), is_known: sum.is_known() };
        }
        let index = if mods.idxen { address.low(32) } else { Bits::ZERO };
        let lane_offset = if mods.offen { address.field(32 * u32::from(mods.idxen), 32) } else { Bits::ZERO };
        let own_offset = lane_offset + mods.offset.into();
        let offset = (own_offset + scalar_offset).low(32);
        let is_formatted =
            matches!(inst.op.mem_op(), Some(MemOp::Load(a) | MemOp::Store(a)) if a.channels().is_some());
        let address = if Address::is_scratch_descriptor(descriptor) {
            // The lanes' dwords are interleaved, and the scalar offset counts those of all lanes.
            let share = scalar_offset.dword() / self.registers.lane_count() as u32;
            Address::scratch(lane, own_offset.dword().wrapping_add(share))
        } else if is_formatted {
            let format = matches!(inst.op, TBuffer(_)).then_some(mods.format.into());
            Address::buffer_element(descriptor, index.dword(), offset.dword(), format)
        } else {
            Address::buffer(descriptor, index.dword(), offset.dword())
        };
        Place { address, is_known: descriptor_is_known && index.is_known() && offset.is_known() }
    }

    /// Before GFX9, LLVM reaches global memory by flat instructions, and waits for them as for global ones.
    pub(super) fn resolve_flat(&self, inst: &Inst) -> Option<Inst> {
        let Flat(op) = inst.op else { return None };
        let is_global = |lane| self.flat_place(inst, lane).address.space == Space::Global;
        (self.target.generation() < Generation::Gfx9 && lanes(self.exec()).all(is_global))
            .then(|| Inst { op: Global(op), ..inst.clone() })
    }

    fn flat_place(&self, inst: &Inst, lane: usize) -> Place {
        let immediate = if let Mods::Flat(mods) = inst.mods { mods.offset } else { 0 };
        let [vector, scalar] = [FlatSrc::VectorAddress, FlatSrc::ScalarAddress]
            .map(|src| self.registers.read(inst.src(src), lane));
        let sum = vector + scalar + Bits::known(immediate as u64);
        match inst.op {
            Scratch(_) => {
                Place { address: Address::scratch(lane, sum.dword()), is_known: sum.low(32).is_known() }
            }
            Global(_) => Place { address: Address::global(sum.value), is_known: sum.is_known() },
            _ => Place { address: Address::flat(lane, sum.value), is_known: sum.is_known() },
        }
    }

    pub(super) fn lds(&mut self, inst: &Inst, world: &mut World) -> Result<(), Cause> {
        let mods = if let Mods::Ds(mods) = inst.mods { mods } else { DsMods::default() };
        match inst.op {
            op if op.is_always_gds() || matches!(op, DsAppend | DsConsume) => {
                return self.update_counter(inst, mods, world);
            }
            DsSwizzleB32 | DsPermuteB32 | DsBpermuteB32 => {
                self.permute_through_lds(inst, mods.offset);
                return Ok(());
            }
            _ => {}
        }
        let def = inst.defs.first().map(|def| def.first);
        for lane in lanes(self.exec()) {
            let base = self.registers.read(inst.src(0), lane);
            if let Ds(op) = inst.op {
                let place = self.lds_place(op, base, mods.offset.into(), mods.gds, lane)?;
                self.access(op, place, def, &self.data(&[inst.src(1), inst.src(2)], lane), lane, world)?;
                continue;
            }
            let (op, stride) =
                two_address_form(inst.op).ok_or_else(|| Cause::Unknown(inst.op.name(self.target)))?;
            for (index, elements) in mods.offset.to_le_bytes().into_iter().enumerate() {
                let place = self.lds_place(op, base, u32::from(elements) * stride, mods.gds, lane)?;
                let def = def.map(|def| def.offset(index as u16 * u16::from(op.value_dwords(self.target))));
                self.access(op, place, def, &self.data(&[inst.src(1 + index)], lane), lane, world)?;
            }
        }
        Ok(())
    }

    fn lds_place(&self, op: MemOp, base: Bits, offset: u32, gds: bool, lane: usize) -> Result<Place, Cause> {
        let address = (base + offset.into()).low(32);
        if gds {
            let start = self.registers.m0().field(16, 16);
            self.require_known(self.registers.m0().is_known(), "the bounds of GDS", None)?;
            return Ok(Place {
                address: Address::gds((start + address).dword()),
                is_known: address.is_known(),
            });
        } else if self.target.generation() <= Generation::Gfx8 {
            let limit = self.registers.m0();
            if !limit.is_known() || limit.dword() != u32::MAX && address.value >= limit.value {
                return Err(Cause::LdsLimit { lane });
            }
        }
        // Whether the hardware takes other addresses is a setting of the driver, which LLVM may count on.
        let dwords = op.value_dwords(self.target).next_power_of_two();
        let is_aligned =
            dwords == 1 || !address.is_known() || address.value.is_multiple_of(4 * u64::from(dwords));
        if !is_aligned && self.launch.own_code && !self.launch.undefined_uses && !self.is_killed(lane) {
            return Err(Cause::LdsAlignment { lane });
        }
        Ok(Place { address: Address::lds(address.dword()), is_known: address.is_known() })
    }

    fn data(&self, operands: &[Operand], lane: usize) -> Data {
        let regs = operands.iter().filter_map(|operand| operand.reg()).flat_map(|range| range.regs());
        regs.map(|reg| self.registers.lane(reg, lane).into()).collect()
    }

    /// One lane's load, store or atomic.
    fn access(
        &mut self,
        op: MemOp,
        place: Place,
        def: Option<Reg>,
        data: &[Word],
        lane: usize,
        world: &mut World,
    ) -> Result<(), Cause> {
        world.signals.note_access(place.address);
        if !op.is_load() && !matches!(place.address.space, Space::Scratch { .. }) {
            self.check_write(lane, place.is_known)?;
        }
        match op {
            MemOp::Load(access) => def.into_iter().for_each(|def| self.load(access, place, def, lane, world)),
            MemOp::Store(access) => self.store(access, place.address, data, lane, world),
            MemOp::Atomic(atomic) | MemOp::Atomic64(atomic) => {
                let (new, compare) = data.split_at(usize::from(op.value_dwords(self.target)).min(data.len()));
                let compare = if atomic == Atomic::CmpSwap { compare } else { &[] };
                // Memory holds some bits even if the data is undefined, and a loop that swaps them must end.
                let new: Data = new.iter().map(|word| Word::exact(word.bits)).collect();
                let flushes = self.target.generation() == Generation::Gfx9
                    && place.address.space != Space::Lds
                    && new.len() == 1;
                let old = world.memory.atomic(lane, place.address, atomic_op(atomic, flushes), &new, compare);
                for (def, index) in
                    def.into_iter().flat_map(|def| (0..new.len()).map(move |index| (def, index)))
                {
                    self.registers.set_lane(
                        def.offset(index as u16),
                        lane,
                        Bits::from(old[index]).known_if(place.is_known),
                    );
                }
            }
        }
        Ok(())
    }

    fn load(&mut self, access: Access, place: Place, def: Reg, lane: usize, world: &World) {
        let bytes = access.bytes().map_or(4, |bytes| bytes.min(4).into());
        let count = access.channels().unwrap_or(access.dwords(self.target));
        let element = |index: usize| {
            let word = world.memory.load_bytes(place.address.plus(4 * index as u64), bytes);
            let is_narrowed = access.is_d16() && access.channels().is_some();
            extended(if is_narrowed { word.narrow_to_half() } else { word }, access).known_if(place.is_known)
        };
        // With ECC a register is written whole, so a d16 load cannot keep the other half.
        let keeps_other_half =
            self.target.generation() >= Generation::Gfx9 && !self.target.has_feature(Features::SRAM_ECC);
        if access.is_d16() && count == 1 {
            let rest = if keeps_other_half { self.registers.lane(def, lane) } else { Bits::UNKNOWN };
            self.registers.set_lane(
                def,
                lane,
                rest.with_field(16 * u32::from(access.is_high()), 16, element(0)),
            );
        } else {
            self.write_channels(def, lane, access.is_d16(), (0..count.into()).map(element));
        }
    }

    fn store(&self, access: Access, address: Address, data: &[Word], lane: usize, world: &mut World) {
        let bytes = access.bytes().map_or(4, |bytes| bytes.min(4).into());
        let count = access.channels().unwrap_or(access.dwords(self.target));
        for index in 0..usize::from(count) {
            let (register, first) = self.channel_place(index, access.is_d16());
            let first = if access.is_high() { 16 } else { first };
            let word = Word::from(Bits::from(data.get(register).copied().unwrap_or(Word::UNKNOWN)) >> first);
            let word = if access.is_d16() && access.channels().is_some() { word.widen_half() } else { word };
            world.memory.store_bytes(lane, address.plus(4 * index as u64), bytes, word);
        }
    }

    /// The register of a tuple, and the first bit in it, that hold a channel.
    pub(super) fn channel_place(&self, channel: usize, is_d16: bool) -> (usize, u32) {
        let is_packed = is_d16 && !self.target.has_feature(Features::UNPACKED_D16);
        if is_packed { (channel / 2, channel as u32 % 2 * 16) } else { (channel, 0) }
    }

    /// Writes a lane's result. A half that gets no channel is left undefined.
    pub(super) fn write_channels(
        &mut self,
        def: Reg,
        lane: usize,
        is_d16: bool,
        channels: impl Iterator<Item = Bits>,
    ) {
        for (channel, value) in channels.enumerate() {
            match self.channel_place(channel, is_d16) {
                (register, 0) => {
                    let value = if is_d16 { Bits::UNKNOWN.with_field(0, 16, value) } else { value };
                    self.registers.set_lane(def.offset(register as u16), lane, value);
                }
                (register, first) => {
                    self.registers.set_lane_field(def.offset(register as u16), lane, first, 16, value)
                }
            }
        }
    }
}

fn extended(word: Word, access: Access) -> Bits {
    match access.bytes() {
        Some(bytes) if access.is_signed() => Bits::from(word).sign_extend(8 * u32::from(bytes)),
        _ => word.into(),
    }
}

/// The access that a two-address LDS instruction makes twice, and the bytes that its offsets count in.
fn two_address_form(op: Opcode) -> Option<(MemOp, u32)> {
    Some(match op {
        DsRead2B32 => (MemOp::Load(Access::B32), 4),
        DsRead2B64 => (MemOp::Load(Access::B64), 8),
        DsRead2st64B32 => (MemOp::Load(Access::B32), 4 * 64),
        DsRead2st64B64 => (MemOp::Load(Access::B64), 8 * 64),
        DsWrite2B32 => (MemOp::Store(Access::B32), 4),
        DsWrite2B64 => (MemOp::Store(Access::B64), 8),
        DsWrite2st64B32 => (MemOp::Store(Access::B32), 4 * 64),
        DsWrite2st64B64 => (MemOp::Store(Access::B64), 8 * 64),
        _ => return None,
    })
}

fn atomic_op(atomic: Atomic, flushes: bool) -> AtomicOp {
    match atomic {
        Atomic::Swap => AtomicOp::Swap,
        Atomic::CmpSwap => AtomicOp::CompareSwap,
        Atomic::Add => AtomicOp::Add,
        Atomic::Sub => AtomicOp::Sub,
        Atomic::SMin => AtomicOp::SMin,
        Atomic::UMin => AtomicOp::UMin,
        Atomic::SMax => AtomicOp::SMax,
        Atomic::UMax => AtomicOp::UMax,
        Atomic::And => AtomicOp::And,
        Atomic::Or => AtomicOp::Or,
        Atomic::Xor => AtomicOp::Xor,
        Atomic::Inc => AtomicOp::Inc,
        Atomic::Dec => AtomicOp::Dec,
        Atomic::SubClamp => AtomicOp::SubClamp,
        Atomic::OrderedAdd => AtomicOp::OrderedAdd,
        Atomic::SubCond => AtomicOp::SubCond,
        Atomic::FAdd if flushes => AtomicOp::FAddFlushing,
        Atomic::FAdd => AtomicOp::FAdd,
        Atomic::PackedAddF16 => AtomicOp::PackedAddF16,
        Atomic::FMin => AtomicOp::FMin,
        Atomic::FMax => AtomicOp::FMax,
    }
}
