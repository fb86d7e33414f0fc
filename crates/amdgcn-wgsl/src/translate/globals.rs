//! Module-scope variables: private and workgroup memory, the immediates, and the bindings.

use amdgcn_lower::shader::{Builder, Builtin, Memory, Type};
use naga::{AddressSpace, GlobalVariable, Handle, MemoryDecorations, StorageAccess, TypeInner};

use super::address::{Address, Region};
use super::emitter::Num;
use super::memory::zero_value;
use super::place::Place;
use super::shape::round_up;
use super::state::{Item, Slot, Translator};
use crate::error::{Error, Result};
use crate::layout::{SLOT_BYTES, UserData};
use crate::reflect;

/// Clearing workgroup memory takes a loop if each lane has more stores to make.
const UNROLLED_ROUNDS: u32 = 8;

impl<'a> Translator<'a> {
    /// Makes the variables that have no binding, with their initial values.
    pub fn declare_globals(&mut self) -> Result<()> {
        let globals = &self.job.module.global_variables;
        for (handle, global) in globals.iter().filter(|(_, global)| global.binding.is_none()) {
            self.locate(globals.get_span(handle))?;
            let place = self.declare_global(global)?;
            self.globals.insert(handle, place);
        }
        if globals.iter().any(|(_, global)| global.space == AddressSpace::WorkGroup) {
            self.e.with(Builder::barrier);
        }
        Ok(())
    }

    pub fn global(&self, handle: Handle<GlobalVariable>) -> Result<Item<'a>> {
        let global = &self.job.module.global_variables[handle];
        let Some(binding) = global.binding else { return Ok(Item::Pointer(self.globals[&handle].clone())) };
        let table = self.user_data(UserData::Group(binding.group))?;
        let offset = self.e.literal(Type::U32, binding.binding * SLOT_BYTES);
        self.bound(Slot { table, offset, global, ty: global.ty })
    }

    /// An element of a binding array, or its last. `index` is a `U32`.
    pub fn bound_element(&self, array: Slot<'a>, index: Num<'a>) -> Result<Item<'a>> {
        let TypeInner::BindingArray { base, size } = self.job.module.types[array.ty].inner else {
            return Err(Error::new("only a binding array has elements"));
        };
        let [low, high, count, _] = array.descriptor(0).map(|dword| self.e.wrap(dword));
        let last = match reflect::length(self.job.module, size)? {
            Some(count) => index.like(count - 1),
            None => count - 1,
        };
        self.bound(Slot {
            table: low.join(high, Type::U64),
            offset: index.min(last) * SLOT_BYTES,
            ty: base,
            ..array
        })
    }

    fn bound(&self, slot: Slot<'a>) -> Result<Item<'a>> {
        let (global, ty) = (slot.global, &self.job.module.types[slot.ty].inner);
        if global.space == AddressSpace::Handle || matches!(ty, TypeInner::BindingArray { .. }) {
            return Ok(Item::Resource(slot));
        }
        // WebGPU lets no buffer be both read-only and writable in one draw or dispatch.
        let is_coherent = global.memory_decorations != MemoryDecorations::empty();
        let is_fixed = global.space.access() == StorageAccess::LOAD && !is_coherent;
        let descriptor = slot.descriptor(0);
        let memory = if is_fixed { Memory::uniform_buffer(descriptor) } else { Memory::buffer(descriptor) };
        let memory = if is_coherent { memory.coherent() } else { memory };
        let region = Region::Buffer { memory, bytes: self.e.wrap(descriptor[2]) };
        let address = Address::new(self.e, region, self.shapes.get(slot.ty)?);
        Ok(Item::Pointer(Place::Memory(if is_fixed { address.fixed() } else { address })))
    }

    fn declare_global(&mut self, global: &GlobalVariable) -> Result<Place<'a>> {
        let (e, shape) = (self.e, self.shapes.get(global.ty)?);
        match global.space {
            AddressSpace::Private => {
                let place = Place::new(e, &shape);
                place.store(
                    &global.init.map_or_else(|| Ok(zero_value(e, shape)), |init| self.constant(init))?,
                );
                Ok(place)
            }
            AddressSpace::WorkGroup => {
                let bytes = round_up(shape.bytes, 4);
                let memory = e.with(|b| b.lds(bytes));
                self.clear(memory, bytes);
                Ok(Place::Memory(Address::new(e, Region::Plain(memory), shape)))
            }
            AddressSpace::Immediate => {
                let memory = Memory::constant(self.user_data(UserData::Immediates)?.value);
                Ok(Place::Memory(Address::new(e, Region::Plain(memory), shape).fixed()))
            }
            other => Err(Error::unsupported(format!("the address space {other:?}"))),
        }
    }

    /// Zeroes workgroup memory in rounds, in each of which every lane clears a dword, or four.
    fn clear(&self, memory: Memory, bytes: u32) {
        let e = self.e;
        // The builder refuses a size that has to be clamped.
        let lanes = self.job.entry.workgroup_size.into_iter().fold(1, u32::saturating_mul).clamp(1, 1024);
        let width = if bytes.is_multiple_of(16) && bytes >= 16 * lanes { 16 } else { 4 };
        let (first, zero) = (e.num(|b| b.builtin(Builtin::LocalIndex)) * width, e.zero(Type::U32));
        let clear_round = |start: Num<'a>| {
            for dword in (0..width).step_by(4) {
                let offset = start + dword;
                e.with(|b| b.write(memory, offset, zero.value));
            }
        };
        // The minima show the builder that the offsets are in bounds.
        let (stride, rest) = (lanes * width, bytes % (lanes * width));
        match bytes / stride {
            rounds @ ..=UNROLLED_ROUNDS => (0..rounds).for_each(|round| clear_round(first + round * stride)),
            rounds => e.repeat(rounds, |round| clear_round(first + round.min(rounds - 1) * stride)),
        }
        if rest > 0 {
            e.when(first.lt(rest), || clear_round(first.min(rest - width) + (bytes - rest)));
        }
    }
}
