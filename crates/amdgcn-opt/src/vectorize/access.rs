//! A load or store seen as a run of bytes at a constant offset from a base.

use amdgcn_isa::Target;

use amdgcn_ir::{
    AddressSpace, BinaryOp, BufferAccess, BufferFormat, BufferOperands, Flags, Function, Inst, MemoryAccess,
    Op, Type, Value, ValueDef,
};

/// What accesses must share to be merged: all but the constant part of the offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Base {
    /// The operands before the data, with the variable part of the offset.
    operands: [Option<Value>; BufferOperands::ADDRESS_LEN],
}

/// An access that may be merged with its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub inst: Inst,
    pub base: Base,
    /// Bytes from the base.
    pub offset: i64,
    pub bytes: u32,
    /// Adding the offset to the base does not wrap around.
    pub stays_in_range: bool,
}

/// The position of the offset or address among the operands, and the number of operands before the data.
pub(super) fn layout(op: Op) -> (usize, usize) {
    match op {
        Op::BufferLoad(_) | Op::BufferStore(_) => (BufferOperands::OFFSET, BufferOperands::ADDRESS_LEN),
        Op::ScalarBufferLoad { .. } => (4, 5),
        _ => (0, 1),
    }
}

/// Whether two accesses differ in nothing but alignment.
pub(super) fn same_kind(a: Op, b: Op) -> bool {
    let unaligned = |access| MemoryAccess { align_log2: 0, ..access };
    match (a, b) {
        (Op::Load(a), Op::Load(b)) | (Op::Store(a), Op::Store(b)) => unaligned(a) == unaligned(b),
        _ => a == b,
    }
}

impl Access {
    /// `None` unless `inst` is a plain, unformatted access to values of this many bits.
    pub fn new(function: &Function, inst: Inst, bits: u32, target: Target) -> Option<Self> {
        let op = function.op(inst);
        let swizzled = BufferAccess::swizzle_bit(target);
        let is_mergeable = match op {
            Op::Load(access) | Op::Store(access) => access.is_plain() && access.space != AddressSpace::Flat,
            Op::BufferLoad(access) | Op::BufferStore(access) => {
                access.format == BufferFormat::Untyped
                    && !(access.status || access.volatile)
                    && access.cache_policy & swizzled == 0
            }
            Op::ScalarBufferLoad { .. } => true,
            _ => false,
        };
        if !is_mergeable {
            return None;
        }
        let (position, address_len) = layout(op);
        let (address, stored) = function.operands(inst).split_at(address_len);
        let mut data = function.results(inst).chain(stored.iter().copied());
        if function.ty(data.next()?).bits() != bits {
            return None;
        }
        let (variable, offset, stays_in_range) = split_offset(function, address[position]);
        let mut operands = std::array::from_fn(|index| address.get(index).copied());
        operands[position] = variable;
        let bytes = bits / 8 * (1 + data.count() as u32);
        Some(Self { inst, base: Base { operands }, offset, bytes, stays_in_range })
    }

    pub fn end(&self) -> i64 {
        self.offset + i64::from(self.bytes)
    }

    pub fn dwords(&self) -> u32 {
        self.bytes / 4
    }

    /// The variable part of the offset or address.
    pub fn variable(&self, op: Op) -> Option<Value> {
        self.base.operands[layout(op).0]
    }
}

/// A value as a variable plus a constant, and whether that sum is known not to wrap.
fn split_offset(function: &Function, value: Value) -> (Option<Value>, i64, bool) {
    const FAR: i64 = 1 << 31;
    let ty = function.ty(value);
    if let Some(bits) = function.as_const(value).filter(|&bits| bits < FAR as u64) {
        return (None, bits as i64, true);
    }
    if let Some(inst) = function.def_inst(value)
        && let Some((x, bits)) = function.constant_term(value)
        && let offset = ty.sign_extend(bits)
        && (-FAR..FAR).contains(&offset)
    {
        let cannot_wrap = function.op(inst) == Op::Binary(BinaryOp::Or)
            || function.flags(inst).contains(Flags::NO_UNSIGNED_WRAP)
            || ty == Type::I32 && function.possible_bits(x) + bits <= ty.mask();
        return (Some(x), offset, offset >= 0 && cannot_wrap);
    }
    (Some(value), 0, true)
}

/// Whether an address is a pointer argument plus a few offsets. What it reaches is one object, and none wraps around.
pub(super) fn is_from_pointer_argument(function: &Function, address: Value) -> bool {
    let base = |&sum: &Value| match function.def_op(sum)? {
        (Op::Binary(BinaryOp::Add), &[base, _]) => Some(base),
        _ => None,
    };
    std::iter::successors(Some(address), base).take(8).any(|value| {
        matches!(function.def(value), ValueDef::Param(index) if function.params[index as usize].pointer.is_some())
    })
}
