//! Loads, stores, atomics and fences through pointers.

use amdgcn_ir::{
    AccessKind, AddressSpace, AtomicOp, Fence, Flags, IntPredicate, MemoryAccess, MemoryFlags, Op, Ordering,
    Scope, Type, Value, Values,
};
use llvm_sys::{LLVMAtomicOrdering, LLVMAtomicRMWBinOp};
use smallvec::SmallVec;

use super::bits::Scalars;
use super::pointer::address_space;
use super::refusal::{Result, refuse, unsupported};
use super::split_value::SplitValue;
use super::type_info::{Element, TypeInfo};
use super::walker::Walker;
use crate::body::Node;
use crate::ffi::{Ty, Val, ValueKind};

/// A pointer with all that is known of the access through it.
struct Place {
    pointer: Scalars,
    access: MemoryAccess,
}

/// One instruction's share of an access: `count` values of `bits` bits, `offset` bytes into it.
#[derive(Clone, Copy)]
struct Chunk {
    offset: u32,
    bits: u32,
    count: usize,
}

/// Cuts `bytes` bytes into the largest accesses that the IR has.
fn chunks(bytes: u32) -> impl Iterator<Item = Chunk> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let left = bytes - offset;
        let size = 1 << left.min(4).checked_ilog2()?;
        let count = if size == 4 { (left / 4).min(16) } else { 1 };
        offset += size * count;
        Some(Chunk { offset: offset - size * count, bits: size * 8, count: count as usize })
    })
}

impl<'m> Walker<'_, 'm> {
    pub(super) fn load(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        let place = self.place(inst, inst.operand(0), ordering(inst.llvm.ordering()), inst.ty())?;
        let mut parts = Scalars::new();
        for (info, offset) in self.leaves(inst.ty())? {
            let mut loaded = Scalars::new();
            for chunk in chunks(info.bits().div_ceil(8)) {
                let types = &[info.piece_type(chunk.bits); 16][..chunk.count];
                loaded.extend(self.access(AccessKind::Load, &place, offset + chunk.offset, &[], types));
            }
            let loaded = self.join(loaded);
            self.slice_into(loaded, 0, info.bits(), &mut parts);
        }
        Ok(self.join(parts))
    }

    pub(super) fn store(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        let value = inst.operand(0);
        let place =
            writable(self.place(inst, inst.operand(1), ordering(inst.llvm.ordering()), value.ty())?)?;
        let (bits, mut position) = (self.bits(value)?, 0);
        for (info, offset) in self.leaves(value.ty())? {
            let leaf = self.slice(bits, position, info.bits());
            for chunk in chunks(info.bits().div_ceil(8)) {
                let starts = (0..chunk.count as u32).map(|index| chunk.offset * 8 + index * chunk.bits);
                let data: Scalars =
                    starts.map(|start| self.loose_piece(leaf, start, info.piece_type(chunk.bits))).collect();
                self.access(AccessKind::Store, &place, offset + chunk.offset, &data, &[]);
            }
            position += info.bits();
        }
        Ok(SplitValue::NONE)
    }

    /// One instruction, `offset` bytes into a place.
    fn access(
        &mut self,
        kind: AccessKind,
        place: &Place,
        offset: u32,
        data: &[Value],
        types: &[Type],
    ) -> Values {
        let mut operands = place.pointer.clone();
        operands[0] = self.add_offset(operands[0], offset.into(), Flags::IN_BOUNDS);
        operands.extend_from_slice(data);
        self.build.values(Op::access(kind, place.access.at_offset(offset)), &operands, types)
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
        let is_uniform = pointer.llvm.kind() == ValueKind::LLVMInstructionValueKind
            && pointer.llvm.metadata(kinds.uniform).is_some();
        access.flags.set(MemoryFlags::UNIFORM, is_uniform);
        access.flags.set(MemoryFlags::VOLATILE, inst.llvm.is_volatile());
        if inst.llvm.has_metadata() {
            let hints = kinds.memory_hints.iter().filter(|&&(kind, _)| inst.llvm.metadata(kind).is_some());
            access.flags.extend(hints.map(|&(_, flag)| flag));
            access.flags.set(
                MemoryFlags::NOT_PRIVATE,
                inst.llvm.metadata(kinds.other_spaces).is_some_and(lists_private),
            );
        }
        if ordering != Ordering::NotAtomic {
            let bits = self.type_info(data)?.bits();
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
        self.type_info(pointer.ty())?;
        let (space, bits) = (address_space(pointer.ty())?, self.bits(pointer)?);
        Ok(Place { pointer: self.pointer_parts(bits, space), access: MemoryAccess::new(space, align.max(1)) })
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

    pub(super) fn fence(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        let (scope, one_space) = self.scope(inst)?;
        let is_partial = one_space || inst.llvm.metadata(self.shared.kinds.relaxations).is_some();
        let fence = Fence { ordering: ordering(inst.llvm.ordering()), scope, is_partial };
        self.build.inst(Op::Fence(fence), &[], &[]);
        Ok(SplitValue::NONE)
    }

    /// As in llc, it has the cache policy of the narrowest scope.
    pub(super) fn ordered_add(&mut self, call: Node<'m>) -> Result<SplitValue> {
        let mut place = self.plain_place(call.operand(0), 8)?;
        (place.access.ordering, place.access.scope) = (Ordering::Relaxed, Scope::SingleThread);
        let data = self.scalar(call.operand(1), Type::I64)?;
        let old = self.access(AccessKind::Atomic(AtomicOp::OrderedAdd), &place, 0, &[data], &[Type::I64]);
        Ok(self.join(old))
    }

    pub(super) fn atomic_update(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        use LLVMAtomicRMWBinOp::*;
        let op = match inst.llvm.atomic_op() {
            LLVMAtomicRMWBinOpXchg => AtomicOp::Swap,
            LLVMAtomicRMWBinOpAdd => AtomicOp::Add,
            LLVMAtomicRMWBinOpSub => AtomicOp::Sub,
            LLVMAtomicRMWBinOpAnd => AtomicOp::And,
            LLVMAtomicRMWBinOpNand => AtomicOp::Nand,
            LLVMAtomicRMWBinOpOr => AtomicOp::Or,
            LLVMAtomicRMWBinOpXor => AtomicOp::Xor,
            LLVMAtomicRMWBinOpMax => AtomicOp::SMax,
            LLVMAtomicRMWBinOpMin => AtomicOp::SMin,
            LLVMAtomicRMWBinOpUMax => AtomicOp::UMax,
            LLVMAtomicRMWBinOpUMin => AtomicOp::UMin,
            LLVMAtomicRMWBinOpUIncWrap => AtomicOp::Increment,
            LLVMAtomicRMWBinOpUDecWrap => AtomicOp::Decrement,
            LLVMAtomicRMWBinOpUSubCond => AtomicOp::SubCond,
            LLVMAtomicRMWBinOpUSubSat => AtomicOp::SubSat,
            LLVMAtomicRMWBinOpFAdd => AtomicOp::FAdd,
            LLVMAtomicRMWBinOpFSub => AtomicOp::FSub,
            LLVMAtomicRMWBinOpFMax => AtomicOp::FMax,
            LLVMAtomicRMWBinOpFMin => AtomicOp::FMin,
            LLVMAtomicRMWBinOpFMaximum => AtomicOp::FMaximum,
            LLVMAtomicRMWBinOpFMinimum => AtomicOp::FMinimum,
        };
        let place =
            writable(self.place(inst, inst.operand(0), ordering(inst.llvm.ordering()), inst.ty())?)?;
        let (types, data) = self.atomic_data(op, inst.operand(1))?;
        let old = self.access(AccessKind::Atomic(op), &place, 0, &data, &types);
        Ok(self.join(old))
    }

    pub(super) fn compare_exchange(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        let merged = match (ordering(inst.llvm.success_ordering()), ordering(inst.llvm.failure_ordering())) {
            (_, Ordering::SequentiallyConsistent) => Ordering::SequentiallyConsistent,
            (Ordering::Relaxed, failure) => failure,
            (Ordering::Release, Ordering::Acquire) => Ordering::AcquireRelease,
            (success, _) => success,
        };
        let place = writable(self.place(inst, inst.operand(0), merged, inst.operand(1).ty())?)?;
        let op = AtomicOp::CompareSwap;
        let ((types, compare), (_, data)) =
            (self.atomic_data(op, inst.operand(1))?, self.atomic_data(op, inst.operand(2))?);
        let old = self.access(AccessKind::Atomic(op), &place, 0, &[data[0], compare[0]], &types).at(0);
        let swapped = self.build.icmp(IntPredicate::Eq, old, compare[0]);
        Ok(self.join([old, swapped]))
    }

    /// An atomic's operand, as the values that the IR has for it and their types.
    pub(super) fn atomic_data(
        &mut self,
        op: AtomicOp,
        data: Node<'m>,
    ) -> Result<(SmallVec<[Type; 2]>, Scalars)> {
        let info = self.type_info(data.ty())?;
        let ty = match info {
            _ if !op.is_float() => Type::int(info.bits()),
            TypeInfo { element: Element::Half, lanes: 2.., .. } => Some(Type::F16x2),
            _ => Some(info.arithmetic_type()?),
        };
        let Some(ty) = ty.filter(|_| info.bits() <= 64) else {
            return unsupported(format_args!("this atomic operation on `{}`", data.ty()));
        };
        let (types, bits) = (SmallVec::from_elem(ty, (info.bits() / ty.bits()) as usize), self.bits(data)?);
        let values = self.split(bits, &types);
        Ok((types, values))
    }

    /// `memcpy`, or `memmove`.
    pub(super) fn copy_memory(&mut self, call: Node<'m>, may_overlap: bool) -> Result<SplitValue> {
        let (to, from) = (writable(self.argument_place(call, 0)?)?, self.argument_place(call, 1)?);
        let operands = [&to.pointer[..], &from.pointer, &[self.length(call)?]].concat();
        self.build.inst(Op::MemCopy { to: to.access, from: from.access, may_overlap }, &operands, &[]);
        Ok(SplitValue::NONE)
    }

    pub(super) fn set_memory(&mut self, call: Node<'m>) -> Result<SplitValue> {
        let to = writable(self.argument_place(call, 0)?)?;
        let operands =
            [&to.pointer[..], &[self.scalar(call.operand(1), Type::I8)?, self.length(call)?]].concat();
        self.build.inst(Op::MemSet(to.access), &operands, &[]);
        Ok(SplitValue::NONE)
    }

    fn length(&mut self, call: Node<'m>) -> Result<Value> {
        let is_wide = self.type_info(call.operand(2).ty())?.bits() > 32;
        self.int_as(call.operand(2), 0, if is_wide { Type::I64 } else { Type::I32 }, false)
    }

    /// Copies `bytes` bytes between two private addresses that are multiples of `align`.
    pub(super) fn copy_private(&mut self, target: Value, source: Value, bytes: u32, align: u32) {
        let (access, bytes) = (MemoryAccess::new(AddressSpace::Private, align), self.build.i32(bytes));
        self.build.inst(
            Op::MemCopy { to: access, from: access, may_overlap: false },
            &[target, source, bytes],
            &[],
        );
    }

    fn argument_place(&mut self, call: Node<'m>, index: u32) -> Result<Place> {
        let align = call.llvm.call_attribute(index + 1, self.shared.kinds.align).unwrap_or(1);
        let mut place = self.plain_place(call.operand(index), align.min(16) as u32)?;
        place.access.flags.set(MemoryFlags::VOLATILE, !call.operand(3).llvm.is_zero());
        Ok(place)
    }
}

fn writable(place: Place) -> Result<Place> {
    if place.access.space.is_constant() {
        return refuse("constant memory is written", "write through a pointer in address space 1");
    }
    Ok(place)
}

/// Whether one of the ranges of a `!noalias.addrspace` holds the private space. A range may wrap.
fn lists_private(ranges: Val<'_>) -> bool {
    let bounds: Vec<u32> =
        ranges.node_operands().into_iter().filter_map(|bound| Some(bound?.constant_bits()? as u32)).collect();
    let holds = |range: &[u32]| {
        (AddressSpace::Private as u32).wrapping_sub(range[0]) < range[1].wrapping_sub(range[0])
    };
    bounds.chunks_exact(2).any(holds)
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
