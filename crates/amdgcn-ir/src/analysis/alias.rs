//! Which memory an instruction accesses, and whether two accesses can overlap.
//!
//! Accesses are told apart by their address spaces (LLVM's `AMDGPUAliasAnalysis`), by the objects that their
//! pointers are based on, and by constant offsets from one base (`BasicAliasAnalysis`).

use crate::{
    AddressSpace, BinaryOp, Effects, Flags, Function, GlobalId, Inst, Module, Op, StackSlot, Value, ValueDef,
    WaveOp,
};

/// How many definitions deep a pointer is followed.
const DEPTH: u32 = 6;

bitflags::bitflags! {
    /// The kinds of memory, no two of which overlap.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Memories: u8 {
        /// All that global and constant pointers, buffers and images reach.
        const GLOBAL = 1 << 0;
        /// The workgroup's local data share.
        const LDS = 1 << 1;
        /// A lane's scratch memory.
        const PRIVATE = 1 << 2;
    }
}

impl Memories {
    /// What other lanes can write.
    const SHARED: Self = Self::GLOBAL.union(Self::LDS);

    /// What an operation accesses, or orders the accesses to.
    pub fn of(op: Op) -> Self {
        match op {
            Op::Load(access) | Op::Store(access) if access.is_plain() => Self::of_space(access.space),
            Op::Load(access) | Op::Store(access) | Op::Atomic(_, access) => {
                Self::of_space(access.space) | Self::SHARED
            }
            Op::BufferLoad(access) | Op::BufferStore(access) if !access.volatile => Self::GLOBAL,
            Op::Image(desc) if !desc.cache.volatile => Self::GLOBAL,
            Op::ScalarBufferLoad { .. } => Self::GLOBAL,
            _ if !op.effects().intersects(Effects::READS | Effects::WRITES) => Self::empty(),
            Op::BufferLoad(_) | Op::BufferStore(_) | Op::BufferAtomic(..) | Op::Image(_) => Self::SHARED,
            Op::Fence(_) | Op::Wave(WaveOp::Barrier) => Self::SHARED,
            _ => Self::all(),
        }
    }

    /// What an operation writes, or orders the accesses to.
    pub fn written_by(op: Op) -> Self {
        if op.effects().contains(Effects::WRITES) { Self::of(op) } else { Self::empty() }
    }

    fn of_space(space: AddressSpace) -> Self {
        match space {
            AddressSpace::Flat => Self::all(),
            AddressSpace::Lds => Self::LDS,
            AddressSpace::Private => Self::PRIVATE,
            _ => Self::GLOBAL,
        }
    }
}

/// What a pointer is based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// An `alloca`.
    Stack(StackSlot),
    /// A variable that shares its bytes with no other.
    Variable(GlobalId),
    /// The pointer parameter with this index.
    Param {
        /// The place in [`Function::params`].
        index: u32,
        /// It is `noalias`.
        no_alias: bool,
    },
}

impl Object {
    fn of(function: &Function, module: &Module, pointer: Value, depth: u32) -> Option<Self> {
        let inst = match function.def(pointer) {
            ValueDef::Param(index) => {
                let facts = function.params[index as usize].pointer?;
                return Some(Self::Param { index, no_alias: facts.no_alias });
            }
            ValueDef::Inst(inst) if depth > 0 => inst,
            _ => return None,
        };
        let based_on = |operand| Self::of(function, module, operand, depth - 1);
        match (function.op(inst), function.operands(inst)) {
            (Op::StackAddress(slot), _) => Some(Self::Stack(slot)),
            (Op::GlobalAddress(id), _) => {
                // A declaration may be a linker's alias, and LDS that the driver places may overlap other LDS.
                let global = module.globals.get(id)?;
                let is_own = global.data.is_some() || global.linkage.is_local() && global.address.is_none();
                (is_own && global.size > 0).then_some(Self::Variable(id))
            }
            (Op::AddrSpaceCast { .. }, &[pointer]) => based_on(pointer),
            // Any other sum may be integer arithmetic that leads from one object to another.
            (Op::Binary(BinaryOp::Add), &[a, b])
                if function.flags(inst).contains(Flags::IN_BOUNDS) || function.as_const(b).is_some() =>
            {
                based_on(a).or_else(|| based_on(b))
            }
            _ => None,
        }
    }

    fn may_overlap(self, other: Self) -> bool {
        let is_no_alias = |object| matches!(object, Self::Param { no_alias: true, .. } | Self::Stack(_));
        let are_variables = matches!((self, other), (Self::Variable(_), Self::Variable(_)));
        self == other || !(are_variables || is_no_alias(self) || is_no_alias(other))
    }
}

/// Some bytes at a constant distance from a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByteRange {
    /// Where the pointer points.
    pub space: AddressSpace,
    /// The pointer; `None` stands for zero.
    pub base: Option<Value>,
    /// The distance, modulo the size of the address space.
    pub offset: u64,
    /// How many bytes.
    pub size: u32,
}

impl ByteRange {
    /// The `size` bytes at `address`.
    pub fn new(function: &Function, space: AddressSpace, address: Value, size: u32) -> Self {
        let mut range = Self { space, base: Some(address), offset: 0, size };
        for _ in 0..DEPTH {
            let Some((base, term)) = range.base.and_then(|base| constant_term(function, base)) else { break };
            (range.base, range.offset) = (base, range.offset.wrapping_add(term));
        }
        range
    }

    /// How far after the start of `other` this range starts, if that is known.
    fn distance_from(self, other: Self) -> Option<u64> {
        ((self.space, self.base) == (other.space, other.base))
            .then(|| self.offset.wrapping_sub(other.offset) & self.space.pointer_type().mask())
    }

    /// Where this range starts in `outer`, if that surely holds all of it.
    pub fn offset_in(self, outer: Self) -> Option<u32> {
        let room = outer.size.checked_sub(self.size)?;
        self.distance_from(outer).filter(|&distance| distance <= room.into()).map(|distance| distance as u32)
    }

    fn may_overlap(self, other: Self) -> bool {
        let may_start_in =
            |a: Self, b: Self| a.distance_from(b).is_none_or(|distance| distance < b.size.into());
        may_start_in(self, other) || may_start_in(other, self)
    }
}

/// `value` as a variable, if there is any, plus a constant.
fn constant_term(function: &Function, value: Value) -> Option<(Option<Value>, u64)> {
    match function.as_const(value) {
        Some(bits) => Some((None, bits)),
        None => function.constant_term(value).map(|(variable, bits)| (Some(variable), bits)),
    }
}

impl Function {
    /// The operands of `value`, if it is a sum whose second is a constant. An `Or` of disjoint bits counts.
    pub fn constant_term(&self, value: Value) -> Option<(Value, u64)> {
        let inst = self.def_inst(value)?;
        let (Op::Binary(op), &[variable, constant]) = (self.op(inst), self.operands(inst)) else {
            return None;
        };
        let bits = self.as_const(constant)?;
        let is_disjoint =
            || self.flags(inst).contains(Flags::DISJOINT) || self.possible_bits(variable) & bits == 0;
        (op == BinaryOp::Add || op == BinaryOp::Or && is_disjoint()).then_some((variable, bits))
    }
}

/// All that is known of where one instruction accesses memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryLocation {
    /// The kinds of memory.
    pub memories: Memories,
    /// What the pointer is based on.
    pub object: Option<Object>,
    /// The exact bytes. They compare only while the base keeps its value, so not across a loop's iterations.
    pub bytes: Option<ByteRange>,
}

impl MemoryLocation {
    /// Only a plain load or store has an object and bytes: all else may also order other accesses.
    pub fn of(function: &Function, module: &Module, inst: Inst) -> Self {
        let op = function.op(inst);
        let mut location = Self { memories: Memories::of(op), object: None, bytes: None };
        if let (Op::Load(access) | Op::Store(access), &[address, ref stored @ ..]) =
            (op, function.operands(inst))
            && access.is_plain()
        {
            let data = function.results(inst).chain(stored.iter().copied());
            let size = data.map(|value| function.ty(value).bytes()).sum();
            location.object = Object::of(function, module, address, DEPTH);
            location.bytes = Some(ByteRange::new(function, access.space, address, size));
        }
        location
    }

    /// Whether a byte may belong to both.
    pub fn may_alias(&self, other: &Self) -> bool {
        self.memories.intersects(other.memories)
            && self.object.zip(other.object).is_none_or(|(a, b)| a.may_overlap(b))
            && self.bytes.zip(other.bytes).is_none_or(|(a, b)| a.may_overlap(b))
    }

    /// Whether the pointer is a parameter that is `noalias` and `readonly`, so that nothing changes the bytes.
    pub fn is_constant(&self, function: &Function) -> bool {
        matches!(self.object, Some(Object::Param { index, no_alias: true })
            if function.params[index as usize].pointer.is_some_and(|facts| facts.read_only))
    }
}
