//! Moves private memory into SSA values: scalar replacement of aggregates and mem2reg.
//!
//! A stack slot whose address serves only plain loads and stores is cut into cells of a dword, or as narrow as
//! its accesses, and each cell becomes a variable of the [`SsaUpdater`]. In a small array, an access at a variable
//! index becomes a select for each cell that it can reach. LLVM's counterparts are `SROA` and
//! `AMDGPUPromoteAlloca`.

use amdgcn_ir::{
    AddressSpace, BinaryOp, Builder, Context, ConvertOp, EntityMap, Function, Inst, IntPredicate, Op,
    Replacements, SsaUpdater, StackSlot, Type, Value, Variable,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A round frees the slots whose addresses the slots of the round before held.
const ROUNDS: usize = 4;
/// The most places that one access at a variable index may reach.
const MOST_PLACES: usize = 16;
/// The most selects that one slot may cost.
const MOST_SELECTS: usize = 128;

/// Runs the pass.
pub fn promote_allocas(function: &mut Function, _: &Context<'_>) {
    for _ in 0..ROUNDS {
        if function.stack_slots.iter().all(|(_, layout)| layout.size == 0) {
            return;
        }
        let slots = Slots::new(function);
        if !slots.promotable(function).any(|_| true) {
            return;
        }
        promote(function, &slots);
    }
}

/// An address in a slot.
#[derive(Clone, Copy)]
struct Pointer {
    slot: StackSlot,
    offset: i64,
    /// A power of two that divides the variable part of the offset, if there is one.
    stride: Option<u32>,
}

/// A plain load or store through a [`Pointer`].
struct Access {
    slot: StackSlot,
    types: SmallVec<[Type; 16]>,
    /// The offsets at which it may start.
    places: SmallVec<[u32; MOST_PLACES]>,
}

/// How a function uses its slots.
struct Slots {
    pointers: EntityMap<Value, Option<Pointer>>,
    /// What promoting each slot costs; `None` if it cannot be done.
    selects: EntityMap<StackSlot, Option<usize>>,
    /// The type of the cells of each dword of a slot: that of its narrowest access.
    cell_types: FxHashMap<(StackSlot, u32), Type>,
}

impl Slots {
    fn new(function: &Function) -> Self {
        let mut slots = Self {
            pointers: EntityMap::filled(function.value_count(), None),
            selects: EntityMap::filled(function.stack_slots.len(), Some(0)),
            cell_types: FxHashMap::default(),
        };
        for inst in function.all_insts() {
            let operands = function.operands(inst);
            if let Some(pointer) = slots.derived_pointer(function, inst) {
                slots.pointers[function.result(inst)] = Some(pointer);
            } else if let Some(access) = slots.access(function, inst) {
                slots.note(&access);
                slots.escape(&operands[1..]);
            } else {
                slots.escape(operands);
            }
        }
        for block in function.blocks() {
            function.phis(block).iter().for_each(|&phi| slots.escape(function.operands(phi)));
            slots.escape(function.terminator(block).operands());
        }
        slots
    }

    fn is_promotable(&self, slot: StackSlot) -> bool {
        self.selects[slot].is_some_and(|selects| selects <= MOST_SELECTS)
    }

    fn promotable(&self, function: &Function) -> impl Iterator<Item = StackSlot> {
        let left = function.stack_slots.iter().filter(|(_, layout)| layout.size != 0);
        left.map(|(slot, _)| slot).filter(|&slot| self.is_promotable(slot))
    }

    fn pointer(&self, value: Value) -> Option<Pointer> {
        self.pointers.get(value).copied().flatten()
    }

    fn escape(&mut self, values: &[Value]) {
        for &value in values {
            if let Some(pointer) = self.pointer(value) {
                self.selects[pointer.slot] = None;
            }
        }
    }

    fn derived_pointer(&self, function: &Function, inst: Inst) -> Option<Pointer> {
        let (pointer, term) = match (function.op(inst), function.operands(inst)) {
            (Op::StackAddress(slot), _) => return Some(Pointer { slot, offset: 0, stride: None }),
            // Address space inference leaves such casts behind.
            (Op::AddrSpaceCast { .. }, &[pointer]) => return self.pointer(pointer),
            (Op::Binary(BinaryOp::Add), &[a, b]) => match (self.pointer(a), self.pointer(b)) {
                (Some(pointer), None) => (pointer, b),
                (None, Some(pointer)) => (pointer, a),
                _ => return None,
            },
            _ => return None,
        };
        Some(match function.as_const(term) {
            Some(bits) => Pointer {
                offset: pointer.offset.checked_add(function.ty(term).sign_extend(bits))?,
                ..pointer
            },
            None => {
                let stride = 1 << function.possible_bits(term).trailing_zeros().min(31);
                Pointer { stride: Some(pointer.stride.map_or(stride, |other| other.min(stride))), ..pointer }
            }
        })
    }

    /// `None` also for an access that is out of bounds or misaligned, or has too many places.
    fn access(&self, function: &Function, inst: Inst) -> Option<Access> {
        let (Op::Load(memory) | Op::Store(memory)) = function.op(inst) else { return None };
        let (&address, stored) = function.operands(inst).split_first()?;
        let Pointer { slot, offset, stride } = self.pointer(address).filter(|_| memory.is_plain())?;
        let data = function.results(inst).chain(stored.iter().copied());
        let types: SmallVec<[Type; 16]> = data.map(|value| function.ty(value)).collect();
        let element = types[0].bytes();
        let last = function.stack_slots[slot].size.checked_sub(element * types.len() as u32)?;
        let places: SmallVec<[u32; MOST_PLACES]> = match stride {
            None => smallvec::smallvec![u32::try_from(offset).ok().filter(|&offset| offset <= last)?],
            Some(_) if memory.space != AddressSpace::Private || memory.align() < element => return None,
            Some(stride) => {
                let (first, step) = match stride < element {
                    true => (0, element),
                    false => (offset.rem_euclid(stride.into()) as u32, stride),
                };
                (first..=last).step_by(step as usize).take(MOST_PLACES + 1).collect()
            }
        };
        let fits = (1..=MOST_PLACES).contains(&places.len()) && places[0].is_multiple_of(element);
        fits.then_some(Access { slot, types, places })
    }

    fn note(&mut self, access: &Access) {
        if let (Some(selects), 2..) = (&mut self.selects[access.slot], access.places.len()) {
            *selects += access.places.len() * access.types.len();
        }
        for &place in &access.places {
            for (dword, &ty) in (place / 4..).zip(&access.types) {
                let cell = self.cell_types.entry((access.slot, dword)).or_insert(ty);
                if ty.bits() < cell.bits() {
                    *cell = ty;
                }
            }
        }
    }
}

fn promote(function: &mut Function, slots: &Slots) {
    let mut promoter = Promoter {
        build: Builder::new(function, Function::ENTRY),
        slots,
        ssa: SsaUpdater::default(),
        cells: FxHashMap::default(),
        replacements: Replacements::default(),
    };
    for block in promoter.build.function.blocks() {
        promoter.build.block = block;
        for inst in promoter.build.function.take_insts(block) {
            if !promoter.replace(inst) {
                promoter.build.function.append(block, inst);
            }
        }
    }
    let Promoter { ssa, mut replacements, .. } = promoter;
    ssa.finish(function, &mut replacements);
    replacements.apply(function);
    for slot in slots.promotable(function).collect::<Vec<_>>() {
        function.stack_slots[slot].size = 0;
    }
}

struct Promoter<'a> {
    build: Builder<'a>,
    slots: &'a Slots,
    ssa: SsaUpdater,
    /// By slot and byte offset.
    cells: FxHashMap<(StackSlot, u32), Variable>,
    replacements: Replacements,
}

impl Promoter<'_> {
    /// Whether the instruction has become unnecessary.
    fn replace(&mut self, inst: Inst) -> bool {
        let function = &*self.build.function;
        self.build.location = function.location(inst);
        // With the slot at address 0, a pointer is the offset that a variable index is compared with.
        if let Op::StackAddress(slot) = function.op(inst)
            && self.slots.is_promotable(slot)
        {
            self.replacements.insert(function.result(inst), self.build.i32(0));
            return true;
        }
        if let (Op::AddrSpaceCast { .. }, &[pointer]) = (function.op(inst), function.operands(inst))
            && self.slots.pointer(pointer).is_some_and(|pointer| self.slots.is_promotable(pointer.slot))
        {
            let result = function.result(inst);
            let offset = self.build.resize(pointer, self.build.function.ty(result), false);
            self.replacements.insert(result, offset);
            return true;
        }
        let access = self.slots.access(function, inst);
        let Some(access) = access.filter(|access| self.slots.is_promotable(access.slot)) else {
            return false;
        };
        let operands = SmallVec::<[Value; 17]>::from_slice(function.operands(inst));
        let results = function.results(inst);
        let is_at = |&place: &u32| {
            (access.places.len() > 1).then(|| {
                let place = self.build.i32(place);
                self.build.icmp(IntPredicate::Eq, operands[0], place)
            })
        };
        let is_at: SmallVec<[Option<Value>; MOST_PLACES]> = access.places.iter().map(is_at).collect();
        for (index, &ty) in access.types.iter().enumerate() {
            let places =
                access.places.iter().map(|place| place + 4 * index as u32).zip(is_at.iter().copied());
            match operands.get(1 + index) {
                Some(&value) => self.store(access.slot, places, value),
                None => {
                    let value = self.load(access.slot, places, ty);
                    self.replacements.insert(results.at(index), value);
                }
            }
        }
        true
    }

    /// Each place comes with the condition under which it is the one, unless it is the only one.
    fn load(
        &mut self,
        slot: StackSlot,
        places: impl Iterator<Item = (u32, Option<Value>)>,
        ty: Type,
    ) -> Value {
        let mut chosen = None;
        for (place, is_at) in places {
            let found = self.read(slot, place, ty);
            chosen = Some(
                chosen.zip(is_at).map_or(found, |(other, is_at)| self.build.select(is_at, found, other)),
            );
        }
        chosen.unwrap_or_else(|| self.build.function.undef(ty))
    }

    fn store(&mut self, slot: StackSlot, places: impl Iterator<Item = (u32, Option<Value>)>, value: Value) {
        for (place, is_at) in places {
            let stored = is_at.map_or(value, |is_at| {
                let old = self.read(slot, place, self.build.function.ty(value));
                self.build.select(is_at, value, old)
            });
            self.write(slot, place, stored);
        }
    }

    /// The cell at `offset` and its type, if that is as wide as `ty`. Otherwise, the type of a half of `ty`.
    fn cell(&mut self, slot: StackSlot, offset: u32, ty: Type) -> Result<(Variable, Type), Type> {
        let cell = self.slots.cell_types[&(slot, offset / 4)];
        if cell.bits() < ty.bits() {
            return Err(if ty.bits() == 32 { Type::I16 } else { Type::I8 });
        }
        Ok((*self.cells.entry((slot, offset)).or_insert_with(|| self.ssa.declare(cell)), cell))
    }

    fn read(&mut self, slot: StackSlot, offset: u32, ty: Type) -> Value {
        match self.cell(slot, offset, ty) {
            Ok((cell, _)) => {
                let value = self.ssa.read(self.build.function, self.build.block, cell);
                self.build.bitcast(value, ty)
            }
            Err(half) => {
                let [low, high] = [offset, offset + half.bytes()].map(|offset| self.read(slot, offset, half));
                self.build.pack(low, high, ty)
            }
        }
    }

    fn write(&mut self, slot: StackSlot, offset: u32, value: Value) {
        match self.cell(slot, offset, self.build.function.ty(value)) {
            Ok((cell, ty)) => {
                let value = self.build.bitcast(value, ty);
                self.ssa.write(self.build.block, cell, value);
            }
            Err(half) => {
                for (op, offset) in
                    [(ConvertOp::LowHalf, offset), (ConvertOp::HighHalf, offset + half.bytes())]
                {
                    let part = self.build.convert(op, value, half);
                    self.write(slot, offset, part);
                }
            }
        }
    }
}
