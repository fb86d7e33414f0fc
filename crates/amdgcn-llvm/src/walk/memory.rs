//! Loads, stores, atomics and fences through pointers.

use amdgcn_ir::{
    AtomicOp, Fence, Flags, IntPredicate, MemoryAccess, MemoryFlags, Op, Ordering, Scope, Type, UnaryOp,
    Value,
};
use llvm_sys::{LLVMAtomicOrdering, LLVMAtomicRMWBinOp};

use super::bits::{Bits, Scalars};
use super::pointer::address_space;
use super::shape::{Element, Shape};
use super::{Result, Walker, refuse, too_large, unsupported};
use crate::body::Node;
use crate::ffi::{Ty, ValueKind};
use crate::limits;

/// An address with all that is known of the access to it.
#[derive(Clone, Copy)]
struct Place {
    address: Value,
    access: MemoryAccess,
}

/// One instruction's share of an access: `count` values of `bits` bits, `offset` bytes into it.
#[derive(Clone, Copy)]
struct Chunk {
    offset: u32,
    bits: u32,
    count: usize,
}

/// Cuts `bytes` bytes into the largest accesses that the IR has and the alignment allows.
fn chunks(bytes: u32, access: MemoryAccess) -> impl Iterator<Item = Chunk> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let left = bytes - offset;
        let size = 1 << left.min(access.at_offset(offset).align()).min(4).checked_ilog2()?;
        let count = if size == 4 { (left / 4).min(16) } else { 1 };
        offset += size * count;
        Some(Chunk { offset: offset - size * count, bits: size * 8, count: count as usize })
    })
}

impl<'m> Walker<'_, 'm> {
    pub(super) fn load(&mut self, inst: Node<'m>) -> Result<Bits> {
        let place = self.place(inst, inst.operand(0), ordering(inst.llvm.ordering()), inst.ty())?;
        let mut parts = Scalars::new();
        for (shape, offset) in self.leaves(inst.ty())? {
            let place = self.advance(place, offset);
            let loaded = self.read(place, shape);
            self.slice_into(loaded, 0, shape.bits(), &mut parts);
        }
        Ok(self.join(parts))
    }

    pub(super) fn store(&mut self, inst: Node<'m>) -> Result<Bits> {
        let value = inst.operand(0);
        let place = self.place(inst, inst.operand(1), ordering(inst.llvm.ordering()), value.ty())?;
        let (bits, mut position) = (self.bits(value)?, 0);
        for (shape, offset) in self.leaves(value.ty())? {
            let (place, leaf) = (self.advance(place, offset), self.slice(bits, position, shape.bits()));
            self.write(place, shape, leaf)?;
            position += shape.bits();
        }
        Ok(Bits::NONE)
    }

    fn read(&mut self, place: Place, shape: Shape) -> Bits {
        let mut parts = Scalars::new();
        for chunk in chunks(shape.bits().div_ceil(8), place.access) {
            let Place { address, access } = self.advance(place, chunk.offset);
            let types = [shape.piece_type(chunk.bits); 16];
            parts.extend(self.build.values(Op::Load(access), &[address], &types[..chunk.count]));
        }
        self.join(parts)
    }

    fn write(&mut self, place: Place, shape: Shape, data: Bits) -> Result {
        check_writable(place)?;
        for chunk in chunks(shape.bits().div_ceil(8), place.access) {
            let Place { address, access } = self.advance(place, chunk.offset);
            let mut operands = Scalars::from_elem(address, 1);
            let offsets = (0..chunk.count as u32).map(|index| chunk.offset * 8 + index * chunk.bits);
            operands
                .extend(offsets.map(|offset| self.loose_piece(data, offset, shape.piece_type(chunk.bits))));
            self.build.inst(Op::Store(access), &operands, &[]);
        }
        Ok(())
    }

    fn advance(&mut self, place: Place, offset: u32) -> Place {
        let address = self.add_offset(place.address, offset.into(), Flags::IN_BOUNDS);
        Place { address, access: place.access.at_offset(offset) }
    }

    fn place(
        &mut self,
        inst: Node<'m>,
        pointer: Node<'m>,
        ordering: Ordering,
        data: Ty<'m>,
    ) -> Result<Place> {
        let mut place = self.plain_place(pointer, inst.llvm.alignment())?;
        let (kinds, access) = (&self.shared.kinds, &mut place.access);
        let has = |inst: Node<'m>, kind| inst.llvm.metadata(kind).is_some();
        let is_uniform =
            pointer.llvm.kind() == ValueKind::LLVMInstructionValueKind && has(pointer, kinds.uniform);
        access.flags.set(MemoryFlags::UNIFORM, is_uniform);
        access.flags.set(MemoryFlags::VOLATILE, inst.llvm.is_volatile());
        access.flags.set(MemoryFlags::INVARIANT, has(inst, kinds.invariant));
        access.flags.set(MemoryFlags::NON_TEMPORAL, has(inst, kinds.non_temporal));
        if ordering != Ordering::NotAtomic {
            let bits = self.shape(data)?.bits();
            if bits > 64 || access.align() * 8 < bits {
                return refuse(
                    "an atomic access is wider than 64 bits or than its alignment",
                    "align it, or split it",
                );
            }
            let (scope, one_space) = self.scope(inst)?;
            (access.ordering, access.scope) = (ordering, scope);
            access.flags.set(MemoryFlags::ONE_ADDRESS_SPACE, one_space);
        }
        Ok(place)
    }

    fn plain_place(&mut self, pointer: Node<'m>, align: u32) -> Result<Place> {
        self.shape(pointer.ty())?;
        let space = address_space(pointer.ty())?;
        let address = self.scalar(pointer, space.pointer_type())?;
        Ok(Place { address, access: MemoryAccess::new(space, align.max(1)) })
    }

    /// The scope, and whether it is one of those that order a single address space.
    fn scope(&self, inst: Node<'m>) -> Result<(Scope, bool)> {
        const SCOPES: [(Scope, [&str; 2]); 5] = [
            (Scope::Workgroup, ["workgroup", "workgroup-one-as"]),
            (Scope::Agent, ["agent", "agent-one-as"]),
            (Scope::System, ["", "one-as"]),
            (Scope::Wavefront, ["wavefront", "wavefront-one-as"]),
            (Scope::SingleThread, ["singlethread", "singlethread-one-as"]),
        ];
        let is_named = |name: &&str| self.shared.module.sync_scope(name) == inst.llvm.sync_scope();
        match SCOPES.iter().find_map(|(scope, names)| Some((*scope, names.iter().position(is_named)? == 1))) {
            Some(found) => Ok(found),
            None => refuse("the `syncscope` is unknown", "use wavefront, workgroup, agent or the default"),
        }
    }

    pub(super) fn fence(&mut self, inst: Node<'m>) -> Result<Bits> {
        let fence = Fence { ordering: ordering(inst.llvm.ordering()), scope: self.scope(inst)?.0 };
        self.build.inst(Op::Fence(fence), &[], &[]);
        Ok(Bits::NONE)
    }

    pub(super) fn atomic_update(&mut self, inst: Node<'m>) -> Result<Bits> {
        use LLVMAtomicRMWBinOp::*;
        let op = match inst.llvm.atomic_op() {
            LLVMAtomicRMWBinOpXchg => AtomicOp::Swap,
            LLVMAtomicRMWBinOpAdd => AtomicOp::Add,
            LLVMAtomicRMWBinOpSub => AtomicOp::Sub,
            LLVMAtomicRMWBinOpAnd => AtomicOp::And,
            LLVMAtomicRMWBinOpOr => AtomicOp::Or,
            LLVMAtomicRMWBinOpXor => AtomicOp::Xor,
            LLVMAtomicRMWBinOpMax => AtomicOp::SMax,
            LLVMAtomicRMWBinOpMin => AtomicOp::SMin,
            LLVMAtomicRMWBinOpUMax => AtomicOp::UMax,
            LLVMAtomicRMWBinOpUMin => AtomicOp::UMin,
            LLVMAtomicRMWBinOpUIncWrap => AtomicOp::Increment,
            LLVMAtomicRMWBinOpUDecWrap => AtomicOp::Decrement,
            LLVMAtomicRMWBinOpFAdd | LLVMAtomicRMWBinOpFSub => AtomicOp::FAdd,
            LLVMAtomicRMWBinOpFMax => AtomicOp::FMax,
            LLVMAtomicRMWBinOpFMin => AtomicOp::FMin,
            other => {
                let name = format!("{other:?}").trim_start_matches("LLVMAtomicRMWBinOp").to_lowercase();
                return unsupported(format_args!("`atomicrmw {name}`"));
            }
        };
        let place = self.place(inst, inst.operand(0), ordering(inst.llvm.ordering()), inst.ty())?;
        check_writable(place)?;
        let mut data = self.atomic_data(op, inst.operand(1))?;
        if inst.llvm.atomic_op() == LLVMAtomicRMWBinOpFSub {
            data = self.build.unary(UnaryOp::FNeg, data);
        }
        let old = self.build.value(
            Op::Atomic(op, place.access),
            &[place.address, data],
            self.build.function.ty(data),
        );
        Ok(self.join([old]))
    }

    pub(super) fn compare_exchange(&mut self, inst: Node<'m>) -> Result<Bits> {
        let merged = match (ordering(inst.llvm.success_ordering()), ordering(inst.llvm.failure_ordering())) {
            (_, Ordering::SequentiallyConsistent) => Ordering::SequentiallyConsistent,
            (Ordering::Relaxed, failure) => failure,
            (Ordering::Release, Ordering::Acquire) => Ordering::AcquireRelease,
            (success, _) => success,
        };
        let place = self.place(inst, inst.operand(0), merged, inst.operand(1).ty())?;
        check_writable(place)?;
        let op = AtomicOp::CompareSwap;
        let (compare, data) =
            (self.atomic_data(op, inst.operand(1))?, self.atomic_data(op, inst.operand(2))?);
        let ty = self.build.function.ty(data);
        let old = self.build.value(Op::Atomic(op, place.access), &[place.address, data, compare], ty);
        let swapped = self.build.icmp(IntPredicate::Eq, old, compare);
        Ok(self.join([old, swapped]))
    }

    /// An atomic's operand, in the type that the IR has for it.
    pub(super) fn atomic_data(&mut self, op: AtomicOp, data: Node<'m>) -> Result<Value> {
        let shape = self.shape(data.ty())?;
        let ty = match (op.is_float(), shape.element, shape.bits()) {
            (false, _, 32) => Type::I32,
            (false, _, 64) => Type::I64,
            (true, Element::Float, 32) => Type::F32,
            (true, Element::Half, 32) if op == AtomicOp::FAdd => Type::F16x2,
            _ => return unsupported(format_args!("this atomic operation on `{}`", data.ty())),
        };
        self.scalar(data, ty)
    }

    /// `memcpy` and `memmove`, or with `fill` `memset`. All is read before anything is written.
    pub(super) fn copy_memory(&mut self, call: Node<'m>, fill: bool) -> Result<Bits> {
        let Some(bytes) = call.operand(2).constant_bits() else {
            return refuse("copying or filling memory of a variable size is not supported", "write a loop");
        };
        if bytes > limits::COPY_BYTES {
            return too_large("a copy", limits::COPY_BYTES, "bytes");
        }
        let shape = Shape { element: Element::Int, lane_bits: 8, lanes: bytes as u32 };
        let data = if fill {
            let byte = self.scalar(call.operand(1), Type::I8)?;
            let bytes = self.join([byte; 4]);
            let dword = self.piece(bytes, 0, Type::I32);
            self.join(std::iter::repeat_n(dword, shape.lanes.div_ceil(4) as usize))
        } else {
            let source = self.argument_place(call, 1)?;
            self.read(source, shape)
        };
        let target = self.argument_place(call, 0)?;
        self.write(target, shape, data).map(|()| Bits::NONE)
    }

    /// Copies `bytes` bytes between two private addresses that are multiples of `align`.
    pub(super) fn copy_private(&mut self, target: Value, source: Value, bytes: u32, align: u32) -> Result {
        if u64::from(bytes) > limits::COPY_BYTES {
            return too_large("a copy", limits::COPY_BYTES, "bytes");
        }
        let access = MemoryAccess::new(amdgcn_ir::AddressSpace::Private, align);
        let shape = Shape { element: Element::Int, lane_bits: 8, lanes: bytes };
        let data = self.read(Place { address: source, access }, shape);
        self.write(Place { address: target, access }, shape, data)
    }

    fn argument_place(&mut self, call: Node<'m>, index: u32) -> Result<Place> {
        let align = call.llvm.call_attribute(index + 1, self.shared.kinds.align).unwrap_or(1);
        let mut place = self.plain_place(call.operand(index), align.min(16) as u32)?;
        place.access.flags.set(MemoryFlags::VOLATILE, !call.operand(3).llvm.is_zero());
        Ok(place)
    }
}

fn check_writable(place: Place) -> Result {
    if place.access.space.is_constant() {
        return refuse("constant memory is written", "write through a pointer in address space 1");
    }
    Ok(())
}

fn ordering(ordering: LLVMAtomicOrdering) -> Ordering {
    use LLVMAtomicOrdering::*;
    match ordering {
        LLVMAtomicOrderingNotAtomic => Ordering::NotAtomic,
        LLVMAtomicOrderingUnordered | LLVMAtomicOrderingMonotonic => Ordering::Relaxed,
        LLVMAtomicOrderingAcquire => Ordering::Acquire,
        LLVMAtomicOrderingRelease => Ordering::Release,
        LLVMAtomicOrderingAcquireRelease => Ordering::AcquireRelease,
        LLVMAtomicOrderingSequentiallyConsistent => Ordering::SequentiallyConsistent,
    }
}
