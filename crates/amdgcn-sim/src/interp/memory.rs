//! Loads, stores and atomics, through pointers and through buffer descriptors.

use amdgcn_ir as ir;
use amdgcn_ir::{
    AccessKind, AddressSpace, BufferAccess, BufferFormat, BufferOperands, DenormalMode, Inst, MemoryAccess,
    MemoryFlags, Op, Type, Value,
};
use smallvec::SmallVec;

use super::atomic::{Update, worst_residence};
use super::datum::Datum;
use super::interpreter::{ACCESS_COST, Interpreter};
use super::objects::IMAGE;
use super::outcome::Undefined;
use super::races::{Mobility, Moment};
use crate::inputs::Input;
use crate::math::{AtomicOp, MAX_LANES, lanes};
use crate::world::{Address, PRIVATE_APERTURE, SHARED_APERTURE, Space, Word};

/// How an instruction finds its address.
#[derive(Clone, Copy)]
enum Route {
    Pointer(MemoryAccess),
    Buffer(BufferAccess),
    ScalarBuffer,
}

impl Route {
    /// Whether each value is a channel of its own, kept as an f32.
    fn is_formatted(self) -> bool {
        matches!(self, Self::Buffer(access) if access.format != BufferFormat::Untyped)
    }

    fn operand_count(self) -> usize {
        match self {
            Self::Pointer(access) => access.space.pointer_len(),
            Self::Buffer(_) => BufferOperands::ADDRESS_LEN,
            Self::ScalarBuffer => 5,
        }
    }

    fn mobility(self) -> Mobility {
        match self {
            Self::Pointer(access) if access.is_invariant() => Mobility::Free,
            Self::ScalarBuffer => Mobility::Free,
            _ => Mobility::Plain,
        }
    }

    /// The bytes that a value takes in memory.
    fn stride(self, ty: Type) -> u32 {
        if self.is_formatted() { 4 } else { ty.bytes() }
    }
}

impl Interpreter<'_> {
    pub(super) fn memory(&mut self, inst: Inst) {
        match self.function.op(inst) {
            Op::Load(access) => self.load(inst, Route::Pointer(access)),
            Op::BufferLoad(access) => self.load(inst, Route::Buffer(access)),
            Op::ScalarBufferLoad { .. } => self.load(inst, Route::ScalarBuffer),
            Op::Store(access) => self.store(inst, Route::Pointer(access)),
            Op::BufferStore(access) => self.store(inst, Route::Buffer(access)),
            Op::Atomic(op, access) => self.atomic(inst, op, Route::Pointer(access)),
            Op::BufferAtomic(op, access) => self.atomic(inst, op, Route::Buffer(access)),
            Op::FatAccess(AccessKind::Load, access) => self.load(inst, Route::Pointer(access)),
            Op::FatAccess(AccessKind::Store, access) => self.store(inst, Route::Pointer(access)),
            Op::FatAccess(AccessKind::Atomic(op), access) => self.atomic(inst, op, Route::Pointer(access)),
            Op::MemCopy { to, from, may_overlap } => self.transfer(inst, to, Some(from), may_overlap),
            Op::MemSet(to) => self.transfer(inst, to, None, false),
            Op::AddrSpaceCast { from, to } => {
                let pointer = self.function.operands(inst)[0];
                self.define(inst, |this, lane| this.cast(this.peek(pointer, lane), from, to));
            }
            _ => {}
        }
        self.races.iter_mut().for_each(|races| races.finish());
    }

    pub(super) fn moment(&self, mobility: Mobility) -> Moment {
        Moment { step: self.outcome.steps, wave: self.world.memory.wave(), exec: self.live(), mobility }
    }

    /// The dwords of a descriptor, padded with zeros, if all are known.
    pub(super) fn descriptor<const N: usize>(&self, values: &[Value], lane: usize) -> Option<[u32; N]> {
        let mut dwords = [0; N];
        for (dword, &value) in dwords.iter_mut().zip(values) {
            *dword = self.values.get(value, lane).known()? as u32;
        }
        Some(dwords)
    }

    /// Whether an active lane has an undefined value in an operand that the hardware takes from scalar registers.
    /// A loop over the lanes' values might then take any lane along with that one.
    pub(super) fn has_undef_descriptor(&mut self, values: &[Value]) -> bool {
        let is_undef = |&value: &Value| match self.values.shared(value) {
            Some(datum) => !datum.is_exact(),
            // A helper that has branched on an undefined value may be here too, with any value.
            None if self.ub_helpers != 0 => true,
            None => lanes(self.active).any(|lane| !self.values.get(value, lane).is_exact()),
        };
        let has_undef = values.iter().any(is_undef);
        self.outcome.undef_addresses |= has_undef;
        has_undef
    }

    /// Where a lane's access of `bytes` bytes goes, if that is known and allowed.
    fn address(&self, inst: Inst, route: Route, bytes: u32, lane: usize) -> Option<Address> {
        let operands = self.function.operands(inst);
        let number = |index: usize| self.values.get(operands[index], lane).known();
        let address = match route {
            Route::Pointer(access) => {
                let is_uniform = || self.first(inst, operands[0]).known() == number(0);
                if access.flags.contains(MemoryFlags::UNIFORM) && !is_uniform() {
                    return None;
                }
                self.pointee(access, operands, lane)?
            }
            Route::ScalarBuffer => {
                let offset = number(4).filter(|offset| offset % u64::from(bytes.min(4)) == 0)?;
                Address::buffer(self.descriptor(operands, lane)?, 0, offset as u32)
            }
            Route::Buffer(access) => {
                let (descriptor, index) = (self.descriptor(operands, lane)?, number(4)? as u32);
                let offset = (number(5)? + number(6)?) as u32;
                match access.format {
                    BufferFormat::Untyped => Address::buffer(descriptor, index, offset),
                    BufferFormat::Descriptor => Address::buffer_element(descriptor, index, offset, None),
                    BufferFormat::Typed(format) => {
                        Address::buffer_element(descriptor, index, offset, Some(format.into()))
                    }
                }
            }
        };
        self.plan.objects.allows(address, bytes.into()).then_some(address)
    }

    /// Where the pointer at the start of `operands` points, if that is known and aligned as the access says.
    pub(super) fn pointee(&self, access: MemoryAccess, operands: &[Value], lane: usize) -> Option<Address> {
        let number = |index: usize| self.values.get(operands[index], lane).known();
        // Only in LDS does the hardware care for more than a dword's alignment.
        let align = access.align().min(if access.space.is_data_share() { 16 } else { 4 });
        let pointer = number(0).filter(|pointer| pointer % u64::from(align) == 0)?;
        Some(match access.space {
            AddressSpace::Flat => Address::flat(lane, pointer),
            AddressSpace::Global | AddressSpace::Constant => Address::global(pointer),
            AddressSpace::Constant32 => {
                Address::global(u64::from(self.function.attributes.address_high_bits) << 32 | pointer)
            }
            AddressSpace::Lds => Address::lds(pointer as u32),
            AddressSpace::Gds => Address::gds(pointer as u32),
            AddressSpace::Private => Address::scratch(lane, pointer as u32),
            AddressSpace::Buffer => {
                Address::buffer(self.descriptor(&operands[1..], lane)?, 0, pointer as u32)
            }
            AddressSpace::StridedBuffer => {
                Address::buffer(self.descriptor(&operands[2..], lane)?, number(1)? as u32, pointer as u32)
            }
        })
    }

    fn cast(&self, pointer: Datum, from: AddressSpace, to: AddressSpace) -> Datum {
        let ty = to.pointer_type();
        let window = |space| match space {
            AddressSpace::Lds => Some(SHARED_APERTURE),
            AddressSpace::Private => Some(PRIVATE_APERTURE),
            _ => None,
        };
        let high = match from {
            AddressSpace::Constant32 => self.function.attributes.address_high_bits,
            _ => window(from).unwrap_or(0),
        };
        match pointer.known() {
            None => Datum::any(ty),
            Some(0) if window(to).is_some() => u32::MAX.into(),
            Some(0xffff_ffff) if window(from).is_some() => Datum::ZERO,
            Some(bits) => Datum::exact((u64::from(high) << 32 | bits) & ty.mask()),
        }
    }

    /// Lets untouched memory hold what suits the value that is read from it.
    pub(super) fn suggest(&mut self, lane: usize, address: Address, value: Value, is_channel: bool) {
        let (inputs, input, ty) = (self.inputs, self.input(value), self.function.ty(value));
        if let Some(trace) = self.trace_of(lane) {
            trace.note_read(value, address);
        }
        if !self.plan.objects.is_placed(address) {
            self.world.memory.suggest(address, |hash| match inputs.draw(input, lane, hash) as u32 {
                half if is_channel && ty.bits() == 16 => Word::exact(half).widen_half().bits,
                narrow if ty.bits() < 32 => {
                    let other = inputs.draw(Input { occurrence: !input.occurrence, ..input }, lane, !hash);
                    (narrow | (other as u32) << 16).rotate_left(address.offset as u32 % 4 * 8)
                }
                dword => dword,
            });
        }
    }

    /// As [`Self::suggest`] for an atomic. Half of the compare-and-swaps are to succeed.
    pub(super) fn suggest_old(&mut self, lane: usize, address: Address, result: Value, compare: &[Word]) {
        if !self.plan.objects.is_placed(address) && address.noise(self.outcome.started) & 1 == 0 {
            for (word, offset) in compare.iter().zip([0, 4]) {
                self.world.memory.suggest(address.plus(offset), |_| word.bits);
            }
        }
        self.suggest(lane, address, result, false);
    }

    /// Notes a read, and says whether it sees the same under every compiler.
    pub(super) fn is_settled(&mut self, now: Moment, lane: usize, address: Address, bytes: u32) -> bool {
        if matches!(address.space, Space::Scratch { .. }) {
            return true;
        }
        match now.mobility {
            Mobility::Free => self.world.signals.note_invariant_read(address),
            _ => self.world.signals.note_access(address),
        }
        if address.offset % 4 + u64::from(bytes) > 4 {
            self.world.memory.pin(address, bytes.into());
        }
        if self.withheld.may_reach(lane, address, bytes) {
            return false;
        }
        let is_initialised = address.space != Space::Lds
            || !self.plan.objects.is_placed(address)
            || [address, address.plus(u64::from(bytes) - 1)]
                .into_iter()
                .all(|byte| self.world.memory.is_written(byte));
        self.races.as_mut().is_none_or(|races| races.read(now, lane, address, bytes.into())) && is_initialised
    }

    /// Notes a write, and returns what it can be said to leave.
    pub(super) fn settled(
        &mut self,
        now: Moment,
        lane: usize,
        address: Address,
        bytes: u32,
        word: Word,
    ) -> Word {
        self.world.signals.note_access(address);
        let shared = self.races.as_mut().filter(|_| !matches!(address.space, Space::Scratch { .. }));
        if shared.is_none_or(|races| races.write(now, lane, address, bytes.into(), word)) {
            word
        } else {
            Word::UNKNOWN
        }
    }

    /// Lets what a load reads change with the clock, so that no load can stand for one on the other side of a reading.
    /// Says whether its value is defined: one that may be made at any time has none in such memory.
    fn is_read_in_time(&mut self, mobility: Mobility, address: Address) -> bool {
        match (mobility, address.space) {
            _ if !self.plan.clock_changes_memory => {}
            (Mobility::Free, _) => return !self.world.memory.changes(address),
            (_, Space::Global) if IMAGE.contains(&address.offset) => {}
            (_, Space::Global | Space::Buffer(_)) => self.world.memory.let_change(address),
            _ => {}
        }
        true
    }

    fn note_swizzle(&mut self, route: Route, start: Option<Address>) {
        if let (Route::Buffer(access), Some(start)) = (route, start)
            && access.cache_policy & BufferAccess::swizzle_bit(self.plan.target) != 0
        {
            self.world.memory.note_swizzled(start);
        }
    }

    fn load(&mut self, inst: Inst, route: Route) {
        let is_invariant = self.function.flags(inst).contains(ir::Flags::INVARIANT);
        let (function, now) =
            (self.function, self.moment(if is_invariant { Mobility::Free } else { route.mobility() }));
        let mut results: SmallVec<[Value; 16]> = function.results(inst).collect();
        if matches!(route, Route::Buffer(access) if access.status) {
            // No buffer access fails here.
            results.pop().into_iter().for_each(|status| self.broadcast(status, self.active, Datum::ZERO));
        }
        let stride = route.stride(function.ty(results[0]));
        let is_uniform = now.mobility == Mobility::Free && self.is_uniform(function.operands(inst));
        let readers = if is_uniform { self.active & self.active.wrapping_neg() } else { self.active };
        let operands = function.operands(inst);
        let is_undef = match route {
            Route::Pointer(access) => self.has_undef_descriptor(&operands[1..access.space.pointer_len()]),
            Route::Buffer(_) => {
                self.has_undef_descriptor(&operands[..4]) || self.has_undef_descriptor(&operands[6..])
            }
            Route::ScalarBuffer => self.has_undef_descriptor(&operands[..4]),
        };
        for lane in lanes(readers) {
            self.outcome.work += ACCESS_COST;
            let start = self.address(inst, route, stride * results.len() as u32, lane).filter(|_| !is_undef);
            self.outcome.undef_addresses |= start.is_none();
            self.note_swizzle(route, start);
            for (index, &result) in (0..).zip(&results) {
                let (ty, address) =
                    (function.ty(result), start.map(|start| start.plus(index * u64::from(stride))));
                let address = address.filter(|&address| self.is_read_in_time(now.mobility, address));
                let word = address.map_or(Word::UNKNOWN, |address| {
                    self.suggest(lane, address, result, route.is_formatted());
                    let word = self.world.memory.load_bytes(address, stride);
                    if self.is_settled(now, lane, address, stride) { word } else { Word::UNKNOWN }
                });
                let datum =
                    Datum::from(if ty.bytes() < stride { word.narrow_to_half() } else { word }).truncate(ty);
                if is_uniform {
                    self.broadcast(result, self.active, datum);
                } else {
                    self.set(result, lane, datum);
                }
            }
        }
    }

    /// The lanes that write, each with its address. A helper writes only to its own stack.
    fn writers(&mut self, inst: Inst, route: Route, bytes: u32) -> SmallVec<[(usize, Address); MAX_LANES]> {
        let mut writers = SmallVec::new();
        let may_be_private = |space| matches!(space, AddressSpace::Private | AddressSpace::Flat);
        let with_helpers = matches!(route, Route::Pointer(access) if may_be_private(access.space));
        for lane in lanes(self.active & !self.live()) {
            let start = self.address(inst, route, bytes, lane);
            self.withheld.note(lane, start, bytes);
        }
        for lane in lanes(if with_helpers { self.active } else { self.live() }) {
            self.outcome.work += ACCESS_COST;
            let start = self.address(inst, route, bytes, lane);
            self.note_swizzle(route, start);
            match start {
                Some(address)
                    if self.live() >> lane & 1 == 1 || matches!(address.space, Space::Scratch { .. }) =>
                {
                    writers.push((lane, address));
                }
                Some(_) => {}
                None => self.spoil(1 << lane, Undefined::Write, Some(inst)),
            }
        }
        if let Some(races) = &mut self.races {
            let mut starts: SmallVec<[Address; MAX_LANES]> =
                writers.iter().map(|&(_, address)| address).collect();
            starts.sort_unstable();
            let overlaps = |pair: &&[Address]| pair[0] < pair[1] && pair[1] < pair[0].plus(bytes.into());
            starts.windows(2).filter(overlaps).for_each(|pair| races.spoil(pair[1], bytes.into()));
        }
        writers
    }

    fn store(&mut self, inst: Inst, route: Route) {
        let data = &self.function.operands(inst)[route.operand_count()..];
        let (ty, now) = (self.function.ty(data[0]), self.moment(Mobility::Plain));
        let stride = route.stride(ty);
        for (lane, start) in self.writers(inst, route, stride * data.len() as u32) {
            for (index, &value) in (0..).zip(data) {
                let (address, word) =
                    (start.plus(index * u64::from(stride)), self.output(value, lane).word());
                let word = if ty.bytes() < stride { word.widen_half() } else { word };
                // A compiler cannot tell that a flat store is to the stack, and keeps the helpers from it.
                let is_flat = matches!(route, Route::Pointer(access) if access.space == AddressSpace::Flat);
                let word = if is_flat && self.live() >> lane & 1 == 0 { Word::UNKNOWN } else { word };
                let word = self.settled(now, lane, address, stride, word);
                self.write(lane, address, stride, word);
                if let Some(trace) = self.trace_of(lane) {
                    trace.note_write(value, address);
                }
            }
        }
    }

    /// The other bytes of a variable's dwords depend on where the compiler has put it.
    pub(super) fn write(&mut self, lane: usize, address: Address, bytes: u32, word: Word) {
        if (bytes < 4 || !address.offset.is_multiple_of(4)) && self.plan.objects.is_placed(address) {
            self.world.memory.forget_initial(lane, address);
            self.world.memory.forget_initial(lane, address.plus(u64::from(bytes) - 1));
        }
        self.world.memory.store_bytes(lane, address, bytes, word);
    }

    fn atomic(&mut self, inst: Inst, op: ir::AtomicOp, route: Route) {
        let (function, now) = (self.function, self.moment(Mobility::Fixed));
        let (data, results) = (&function.operands(inst)[route.operand_count()..], function.results(inst));
        let ty = function.ty(data[0]);
        // The buffer intrinsics ask for the instruction, whatever that needs and does.
        let flags = match route {
            Route::Pointer(access) => access.flags,
            _ => MemoryFlags::NOT_FINE_GRAINED | MemoryFlags::IGNORE_DENORMAL_MODE,
        };
        let keeps_denormals = function.attributes.float_mode.denormals(ty) == DenormalMode::IEEE;
        let update = Update {
            op,
            ty,
            may_flush: !keeps_denormals || flags.contains(MemoryFlags::IGNORE_DENORMAL_MODE),
        };
        let writers = self.writers(inst, route, ty.bytes() * results.len() as u32);
        let (count, mut spoiled) = (results.len() as u64, 0u64);
        for (index, result) in results.enumerate() {
            let mut old = [Datum::any(ty); MAX_LANES];
            for &(lane, start) in &writers {
                let address = start.plus(4 * index as u64);
                let [operand, compare] = [index, data.len() - 1].map(|index| self.output(data[index], lane));
                let likely = if op == ir::AtomicOp::CompareSwap { ty.bytes() as usize / 4 } else { 0 };
                self.suggest_old(lane, address, result, &compare.words()[..likely]);
                self.world.memory.promise(address, worst_residence(flags));
                old[lane] = self.exchange(now, lane, address, ty, |old| update.apply(old, operand, compare));
                spoiled |= u64::from(!old[lane].is_exact()) << lane;
            }
            self.values.set_lanes(result, self.active, &old);
        }
        // One loop compares and swaps all elements of a vector, which an undefined one spoils.
        for &(lane, start) in writers.iter().filter(|&&(lane, _)| count > 1 && spoiled >> lane & 1 == 1) {
            (0..count).for_each(|index| self.write(lane, start.plus(4 * index), 4, Word::UNKNOWN));
            function
                .results(inst)
                .for_each(|result| self.values.set_lanes(result, 1 << lane, &[Datum::any(ty); MAX_LANES]));
        }
    }

    /// Replaces a value in memory with what `change` makes of it, and returns it.
    fn exchange(
        &mut self,
        now: Moment,
        lane: usize,
        address: Address,
        ty: Type,
        change: impl Fn(Datum) -> Datum,
    ) -> Datum {
        let was_settled = self.is_settled(now, lane, address, ty.bytes());
        let is_settled = self.settled(now, lane, address, ty.bytes(), Word::ZERO).is_exact() && was_settled;
        let bytes = ty.bytes().min(4);
        let load = |offset| Datum::from(self.world.memory.load_bytes(address.plus(offset), bytes));
        let old = match ty.bytes() {
            _ if !is_settled => Datum::any(ty),
            8 => load(0).join(load(4), 32),
            _ => load(0),
        };
        // A compare-and-swap loop branches on it.
        self.outcome.undef_addresses |= old.unknown != 0;
        let new = if is_settled { change(old) } else { Datum::any(ty) };
        if bytes < 4 {
            // The loop compares and swaps the whole dword, which one undefined bit in it spoils.
            let dword = Address::new(address.space, address.offset & !3);
            if new.unknown != 0 || self.world.memory.load(dword).unknown != 0 {
                self.outcome.undef_addresses = true;
                self.write(lane, dword, 4, Word::UNKNOWN);
                return Datum::any(ty);
            }
        }
        for (offset, word) in (0..ty.bytes().into()).step_by(4).zip(new.words()) {
            self.write(lane, address.plus(offset), bytes, word);
        }
        old
    }

    /// One lane's atomic on a texel or a counter; returns what memory held.
    pub(super) fn update(
        &mut self,
        lane: usize,
        address: Address,
        op: AtomicOp,
        new: &[Word],
        compare: &[Word],
    ) -> [Word; 2] {
        let (now, bytes) = (self.moment(Mobility::Fixed), 4 * new.len() as u32);
        let was_settled = self.is_settled(now, lane, address, bytes);
        let is_settled = self.settled(now, lane, address, bytes, Word::ZERO).is_exact() && was_settled;
        let old = self.world.memory.atomic(lane, address, op, new, compare);
        if is_settled {
            return old;
        }
        (0..new.len() as u64)
            .for_each(|index| self.world.memory.store(lane, address.plus(4 * index), Word::UNKNOWN));
        [Word::UNKNOWN; 2]
    }
}
