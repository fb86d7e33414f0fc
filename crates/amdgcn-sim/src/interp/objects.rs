//! Where the reference keeps a function's variables. A compiler may put them elsewhere.

use std::collections::BTreeMap;
use std::ops::Range;

use amdgcn_ir::{AddressSpace, EntityMap, Function, GlobalId, Module, Op, StackSlot};

use crate::world::{Address, Memory, Space};

/// The addresses of the machine code, its data, and the variables that have no symbol there.
pub const IMAGE: Range<u64> = 0x6000_0000_0000..0x6001_0000_0000;
const WITHOUT_SYMBOL: u64 = IMAGE.start + 0x8000_0000;
/// Left free around each variable, so that an access beyond its end is noticed.
const GAP: u64 = 1 << 16;

pub struct Objects {
    globals: BTreeMap<usize, u64>,
    slots: EntityMap<StackSlot, u64>,
    /// The end of each variable, by its start. Those of the stack are all in lane 0.
    extents: BTreeMap<Address, u64>,
    data: Vec<(Address, Vec<u8>)>,
    /// Whether there are several LDS variables. A single one lies at address 0 for every compiler.
    pub lds_is_placed: bool,
}

impl Objects {
    pub fn new(module: &Module, function: &Function, address_of: impl Fn(&str) -> Option<u64>) -> Self {
        let named =
            |inst| if let Op::GlobalAddress(id) = function.op(inst) { Some(id.index()) } else { None };
        let mut globals: BTreeMap<_, _> = function.all_insts().filter_map(named).map(|id| (id, 0)).collect();
        let global = |index: usize| &module.globals[GlobalId::new(index)];
        let lds_is_placed = globals.keys().filter(|&&id| global(id).space == AddressSpace::Lds).count() > 1;
        let (mut extents, mut data) = (BTreeMap::new(), Vec::new());
        let mut next = [WITHOUT_SYMBOL, GAP, GAP];
        let mut allot = |area: usize, size: u32| {
            let following = (next[area] + u64::from(size) + GAP).next_multiple_of(GAP);
            std::mem::replace(&mut next[area], following)
        };
        for (&id, address) in &mut globals {
            let global = global(id);
            let start = match global.space {
                AddressSpace::Lds if !lds_is_placed => continue,
                AddressSpace::Lds => Address::new(Space::Lds, allot(1, global.size)),
                _ => Address::global(address_of(&global.name).unwrap_or_else(|| allot(0, global.size))),
            };
            *address = start.offset;
            // A variable without a size is an array that ends where the driver says.
            extents.insert(start, start.offset + if global.size == 0 { GAP / 2 } else { global.size.into() });
            data.extend(global.data.clone().map(|bytes| (start, bytes)));
        }
        let mut slots = EntityMap::default();
        for (_, slot) in function.stack_slots.iter() {
            let start = allot(2, slot.size);
            extents.insert(Address::scratch(0, start as u32), start + u64::from(slot.size));
            slots.push(start);
        }
        Self { globals, slots, extents, data, lds_is_placed }
    }

    pub fn is_empty(&self) -> bool {
        self.globals.is_empty() && self.slots.is_empty()
    }

    pub fn global(&self, id: GlobalId) -> u64 {
        self.globals[&id.index()]
    }

    pub fn slot(&self, slot: StackSlot) -> u64 {
        self.slots[slot]
    }

    pub fn preload(&self, memory: &mut Memory) {
        self.data.iter().for_each(|(address, bytes)| memory.preload(*address, bytes));
    }

    /// Whether the address is of a kind that only variables have, wherever the compiler puts them.
    pub fn is_placed(&self, address: Address) -> bool {
        match address.space {
            Space::Scratch { .. } => true,
            Space::Lds => self.lds_is_placed,
            Space::Global => (WITHOUT_SYMBOL..IMAGE.end).contains(&address.offset),
            _ => false,
        }
    }

    /// Whether an access stays inside a variable, or has nothing to do with any.
    pub fn allows(&self, address: Address, bytes: u64) -> bool {
        let address = match address.space {
            Space::Scratch { .. } => Address::scratch(0, address.offset as u32),
            Space::Global if IMAGE.contains(&address.offset) => address,
            Space::Lds if self.lds_is_placed => address,
            _ => return true,
        };
        let before = self.extents.range(..=address).next_back();
        before.is_some_and(|(start, &end)| start.space == address.space && address.offset + bytes <= end)
    }
}
