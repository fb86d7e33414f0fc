//! One lane's load, store or atomic: between its registers and a place in memory.

use amdgcn_isa::{Access, Atomic, Features, Generation, MemOp, Operand, Reg};
use smallvec::SmallVec;

use crate::math::AtomicOp;
use crate::texture::{Buffer, BufferPlace};
use crate::wave::bits::Bits;
use crate::wave::{Cause, Outside, Wave};
use crate::world::{Address, Space, Word};

/// Where one lane's access goes.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub route: Route<'a>,
    pub is_known: bool,
}

#[derive(Clone, Copy)]
pub enum Route<'a> {
    Direct(Address),
    /// Through a buffer descriptor of the device, which checks the range of each dword.
    Checked(&'a Buffer, BufferPlace),
}

impl Place<'_> {
    pub fn at(address: Address, is_known: bool) -> Self {
        Self { route: Route::Direct(address), is_known }
    }

    pub fn space(self) -> Option<Space> {
        if let Route::Direct(address) = self.route { Some(address.space) } else { None }
    }

    /// The address of some bytes at a dword of the access, unless they are out of range.
    #[inline]
    fn address(self, dword: usize, bytes: u32) -> Option<Address> {
        match self.route {
            Route::Direct(address) => Some(address.plus(4 * dword as u64)),
            Route::Checked(buffer, at) => {
                let offset = at.offset.wrapping_add(4 * dword as u32);
                buffer.locate(BufferPlace { offset, ..at }, bytes).map(Address::global)
            }
        }
    }
}

/// The dwords or channels that one lane sends to memory, or gets from it.
pub type Data = SmallVec<[Word; 4]>;

impl Wave {
    #[inline]
    pub(super) fn data(&self, operands: &[Operand], lane: usize) -> Data {
        let mut data = Data::new();
        for range in operands.iter().filter_map(|operand| operand.reg()) {
            range.regs().for_each(|reg| data.push(self.registers.lane(reg, lane).into()));
        }
        data
    }

    pub(super) fn access(
        &mut self,
        op: MemOp,
        place: Place,
        def: Option<Reg>,
        data: &[Word],
        lane: usize,
        outside: &mut Outside,
    ) -> Result<(), Cause> {
        if let (Outside::World(world), Route::Direct(address)) = (&mut *outside, place.route) {
            world.signals.note_access(address);
        }
        if !op.is_load() && !matches!(place.space(), Some(Space::Scratch { .. })) {
            self.check_write(lane, place.is_known)?;
            self.counters.note_shared_access(place.space() == Some(Space::Lds));
        } else if place.space() == Some(Space::Lds) {
            self.counters.note_shared_access(true);
        }
        match op {
            MemOp::Load(access) => def.map_or(Ok(()), |def| self.load(access, place, def, lane, outside)),
            MemOp::Store(access) => self.store(access, place, data, lane, outside),
            MemOp::Atomic(atomic) | MemOp::Atomic64(atomic) => {
                let (new, compare) = data.split_at(usize::from(op.value_dwords(self.target)).min(data.len()));
                let compare = if atomic == Atomic::CmpSwap { compare } else { &[] };
                // Memory holds some bits even if the data is undefined, and a loop that swaps them must end.
                let new: Data = new.iter().map(|word| Word::exact(word.bits)).collect();
                let flushes = self.target.generation() == Generation::Gfx9
                    && place.space() != Some(Space::Lds)
                    && new.len() == 1;
                let old = match place.address(0, 4 * new.len() as u32) {
                    Some(address) => {
                        outside.atomic(lane, address, atomic_op(atomic, flushes), &new, compare)?
                    }
                    None => [Word::ZERO; 2],
                };
                let results = old[..new.len()].iter().map(|&word| Bits::from(word).known_if(place.is_known));
                if let Some(def) = def {
                    self.write_channels(def, lane, false, results);
                }
                Ok(())
            }
        }
    }

    fn load(
        &mut self,
        access: Access,
        place: Place,
        def: Reg,
        lane: usize,
        outside: &Outside,
    ) -> Result<(), Cause> {
        if let Some((address, count)) = Self::run_of_dwords(access, place) {
            for (index, word) in (0..count as u16).zip(outside.load_dwords(lane, address, count)?) {
                self.registers.set_lane(def.offset(index), lane, Bits::from(word).known_if(place.is_known));
            }
            return Ok(());
        }
        let (mut elements, bytes) = ([Bits::ZERO; 4], element_bytes(access));
        for (index, element) in elements.iter_mut().enumerate().take(self.element_count(access)) {
            let word =
                place.address(index, bytes).map_or(Ok(Word::ZERO), |at| outside.load(lane, at, bytes))?;
            let word = if is_narrowed(access) { word.narrow_to_half() } else { word };
            *element = extended(word, access).known_if(place.is_known);
        }
        self.write_elements(access, def, lane, elements);
        Ok(())
    }

    fn store(
        &self,
        access: Access,
        place: Place,
        data: &[Word],
        lane: usize,
        outside: &mut Outside,
    ) -> Result<(), Cause> {
        if let Some((address, count)) = Self::run_of_dwords(access, place) {
            return outside.store_dwords(lane, address, &data[..count.min(data.len())]);
        }
        let bytes = element_bytes(access);
        for (index, word) in self.elements_of(access, data).enumerate() {
            if let Some(address) = place.address(index, bytes) {
                outside.store(
                    lane,
                    address,
                    bytes,
                    if is_narrowed(access) { word.widen_half() } else { word },
                )?;
            }
        }
        Ok(())
    }

    /// The start and the length of the commonest kind of access: whole dwords, one after another.
    #[inline]
    fn run_of_dwords(access: Access, place: Place) -> Option<(Address, usize)> {
        match (place.route, access.bytes()) {
            (Route::Direct(address), Some(bytes @ 4..=16)) => Some((address, usize::from(bytes / 4))),
            _ => None,
        }
    }

    /// The channels of a formatted access, or the dwords of another.
    fn element_count(&self, access: Access) -> usize {
        access.channels().unwrap_or_else(|| access.dwords(self.target)).into()
    }

    /// Takes the elements of a store out of its registers.
    pub(super) fn elements_of(&self, access: Access, data: &[Word]) -> impl Iterator<Item = Word> {
        (0..self.element_count(access)).map(move |index| {
            let (register, first) = self.channel_place(index, access.is_d16());
            let first = if access.is_high() { 16 } else { first };
            Word::from(Bits::from(data.get(register).copied().unwrap_or(Word::UNKNOWN)) >> first)
        })
    }

    /// Puts the elements of a load in its registers.
    pub(super) fn write_elements(&mut self, access: Access, def: Reg, lane: usize, elements: [Bits; 4]) {
        let count = self.element_count(access);
        if !access.is_d16() || count > 1 {
            return self.write_channels(def, lane, access.is_d16(), elements.into_iter().take(count));
        }
        // With ECC a register is written whole, so a d16 load cannot keep the other half.
        let keeps_other_half =
            self.target.generation() >= Generation::Gfx9 && !self.target.has_feature(Features::SRAM_ECC);
        let rest = if keeps_other_half { self.registers.lane(def, lane) } else { Bits::UNKNOWN };
        self.registers.set_lane(
            def,
            lane,
            rest.with_field(16 * u32::from(access.is_high()), 16, elements[0]),
        );
    }

    /// The register of a tuple, and the first bit in it, that hold a channel.
    pub(in crate::wave::execute) fn channel_place(&self, channel: usize, is_d16: bool) -> (usize, u32) {
        let is_packed = is_d16 && !self.target.has_feature(Features::UNPACKED_D16);
        if is_packed { (channel / 2, channel as u32 % 2 * 16) } else { (channel, 0) }
    }

    /// Writes a lane's result. A half that gets no channel is left undefined.
    pub(in crate::wave::execute) fn write_channels(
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

pub fn element_bytes(access: Access) -> u32 {
    access.bytes().map_or(4, |bytes| bytes.min(4).into())
}

/// Whether its halves are f32s in the world's memory, which knows no formats.
fn is_narrowed(access: Access) -> bool {
    access.is_d16() && access.channels().is_some()
}

pub fn extended(word: Word, access: Access) -> Bits {
    match access.bytes() {
        Some(bytes) if access.is_signed() => Bits::from(word).sign_extend(8 * u32::from(bytes)),
        _ => word.into(),
    }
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
