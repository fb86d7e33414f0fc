//! Where the reference keeps a function's variables. A compiler may put them elsewhere.

use std::collections::BTreeMap;
use std::ops::Range;

use amdgcn_ir::{AddressSpace, EntityMap, Function, Global, GlobalId, Module, Op, Os, StackSlot};
use rustc_hash::FxHashMap;

use crate::inputs::DYNAMIC_LDS;
use crate::world::{Address, Memory, Space};

/// The addresses of the machine code, its data, and the variables that have no symbol there.
pub const IMAGE: Range<u64> = 0x6000_0000_0000..0x6001_0000_0000;
const WITHOUT_SYMBOL: u64 = IMAGE.start + 0x8000_0000;
/// Left free around each variable, so that an access beyond its end is noticed.
const GAP: u64 = 1 << 16;

#[derive(Default)]
pub struct Objects {
    globals: BTreeMap<usize, u64>,
    slots: EntityMap<StackSlot, u64>,
    /// The end of each variable, by its start. Those of the stack are all in lane 0.
    extents: BTreeMap<Address, u64>,
    /// Each run starts at a whole dword.
    data: Vec<(Address, Vec<u8>)>,
    pub lds: LdsLayout,
}

/// What the source says of LDS.
#[derive(Default)]
pub struct LdsLayout {
    /// The bytes from 0 on that the front end has laid out itself.
    pub reserved: u64,
    /// The variables that are the compiler's to place.
    pub variables: Vec<LdsVariable>,
    /// Whether it has a choice. A lone variable lies at address 0 for every compiler.
    pub has_choice: bool,
}

pub struct LdsVariable {
    pub name: String,
    /// Where the reference keeps it.
    pub extent: Range<u64>,
    /// 0 for dynamic LDS.
    pub size: u64,
    pub align: u64,
    /// Whether the object must declare room for it. Mesa's loader does that for a symbol.
    pub is_declared: bool,
}

/// Takes room from an area, and leaves a gap.
fn allot(next: &mut u64, size: u32) -> u64 {
    std::mem::replace(next, (*next + u64::from(size) + GAP).next_multiple_of(GAP))
}

/// A variable without a size is an array that ends where the driver says.
fn extent(start: u64, global: &Global) -> Range<u64> {
    start..start + if global.size == 0 { GAP / 2 } else { global.size.into() }
}

impl Objects {
    pub fn new(module: &Module, function: &Function, address_of: impl Fn(&str) -> Option<u64>) -> Self {
        let by_name = module.globals.iter().map(|(id, global)| (global.name.as_str(), id.index())).collect();
        let reached = reached(module, function, &by_name);
        let (lds, others): (Vec<_>, Vec<_>) =
            reached.into_iter().partition(|(_, it)| it.space == AddressSpace::Lds);
        let mut objects = Self::default();
        objects.place_lds(&lds, function, module.os());
        let mut next = WITHOUT_SYMBOL;
        for &(id, global) in &others {
            let start = address_of(&global.name).unwrap_or_else(|| allot(&mut next, global.size));
            objects.globals.insert(id, start);
            objects.extents.insert(Address::global(start), extent(start, global).end);
        }
        objects.fill(others, &by_name, address_of);
        let mut next = GAP;
        for (_, slot) in function.stack_slots.iter() {
            let start = allot(&mut next, slot.size);
            objects.extents.insert(Address::scratch(0, start as u32), start + u64::from(slot.size));
            objects.slots.push(start);
        }
        objects
    }

    fn place_lds(&mut self, variables: &[(usize, &Global)], function: &Function, os: Os) {
        let ends = variables.iter().filter_map(|(_, it)| Some(u64::from(it.address?) + u64::from(it.size)));
        let reserved = ends.fold(function.attributes.lds_size.into(), u64::max);
        let free = variables.iter().filter(|(_, global)| global.address.is_none()).count();
        self.lds =
            LdsLayout { reserved, variables: Vec::new(), has_choice: free > usize::from(reserved == 0) };
        let has_loader = matches!(os, Os::Unknown | Os::Mesa);
        let (mut next, mut dynamic) = (GAP, None);
        for &(id, global) in variables {
            let start = match global.address {
                Some(address) => address.into(),
                None if !self.lds.has_choice => 0,
                None if global.size == 0 && !has_loader => {
                    *dynamic.get_or_insert_with(|| allot(&mut next, 0))
                }
                None => allot(&mut next, global.size),
            };
            self.globals.insert(id, start);
            self.extents.insert(Address::new(Space::Lds, start), extent(start, global).end);
            self.lds.variables.extend(global.address.is_none().then(|| LdsVariable {
                name: global.name.clone(),
                extent: extent(start, global),
                size: global.size.into(),
                align: global.align.into(),
                is_declared: !has_loader || global.linkage.is_local(),
            }));
        }
    }

    /// Writes the initial values. Neighbours may share a dword.
    fn fill(
        &mut self,
        mut variables: Vec<(usize, &Global)>,
        by_name: &Names<'_>,
        address_of: impl Fn(&str) -> Option<u64>,
    ) {
        variables.sort_by_key(|(id, _)| self.globals[id]);
        for (id, global) in variables {
            let (Some(mut bytes), start) = (global.data.clone(), self.globals[&id]) else { continue };
            for (at, target) in &global.pointers {
                let base = by_name.get(target.symbol.as_str()).map(|id| self.globals[id]);
                let address = base
                    .or_else(|| address_of(&target.symbol))
                    .unwrap_or(0)
                    .wrapping_add_signed(target.offset);
                bytes[*at as usize..][..8].copy_from_slice(&address.to_le_bytes());
            }
            let cell = start & !3;
            if self.data.last().is_none_or(|(first, run)| first.offset + run.len() as u64 <= cell) {
                self.data.push((Address::global(cell), Vec::new()));
            }
            if let Some((first, run)) = self.data.last_mut() {
                run.resize((start - first.offset) as usize, 0);
                run.extend(bytes);
            }
        }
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
            Space::Scratch { .. } => address.is_in_own_frame(),
            Space::Lds => self.lds.has_choice && (self.lds.reserved..DYNAMIC_LDS).contains(&address.offset),
            Space::Global => (WITHOUT_SYMBOL..IMAGE.end).contains(&address.offset),
            _ => false,
        }
    }

    /// Whether an access stays inside a variable, or has nothing to do with any.
    pub fn allows(&self, address: Address, bytes: u64) -> bool {
        let address = match address.space {
            Space::Scratch { .. } if address.is_in_own_frame() => Address::scratch(0, address.offset as u32),
            Space::Global if IMAGE.contains(&address.offset) => address,
            Space::Lds if self.is_placed(address.plus(bytes.max(1) - 1)) => address,
            _ => return true,
        };
        let before = self.extents.range(..=address).next_back();
        before.is_some_and(|(start, &end)| start.space == address.space && address.offset + bytes <= end)
    }
}

/// The number of each of the module's variables.
type Names<'m> = FxHashMap<&'m str, usize>;

/// The variables that the code names, and those that their initial values lead to.
fn reached<'m>(module: &'m Module, function: &Function, by_name: &Names<'_>) -> BTreeMap<usize, &'m Global> {
    let named = |inst| if let Op::GlobalAddress(id) = function.op(inst) { Some(id.index()) } else { None };
    let mut work: Vec<_> = function.all_insts().filter_map(named).collect();
    let mut reached = BTreeMap::new();
    while let Some(id) = work.pop() {
        let global = &module.globals[GlobalId::new(id)];
        if reached.insert(id, global).is_none() {
            work.extend(global.pointers.iter().filter_map(|(_, target)| by_name.get(target.symbol.as_str())));
        }
    }
    reached
}
