//! Atomics for which the chip has no instruction, or has one that would not work on the memory in question.
//!
//! They become a compare-and-swap loop. The choice is that of LLVM's `shouldExpandAtomicRMWInIR`.

use amdgcn_ir::BinaryOp::{self, *};
use amdgcn_ir::{
    AccessKind, AddressSpace, AtomicOp, BufferAccess, BufferOperands, Builder, CallingConvention, ConvertOp,
    DenormalMode, IntPredicate, MemoryAccess, MemoryFlags, Op, Ordering, Scope, SystemValue, Type, Value,
};
use amdgcn_isa::Generation::{Gfx6, Gfx9, Gfx11, Gfx12};
use amdgcn_isa::{Opcode, Target};
use smallvec::smallvec;

use super::pointer::Pointer;
use crate::legalize::rule::Expansion;

/// One atomic operation, apart from where it happens.
#[derive(Clone, Copy)]
struct Update<'a> {
    op: AtomicOp,
    data: &'a [Value],
    /// The type of each of the `count` results.
    ty: Type,
    count: usize,
}

pub(super) fn through_pointer(
    build: &mut Builder<'_>,
    op: AtomicOp,
    pointer: &Pointer,
    data: &[Value],
    has_private_aperture: bool,
    target: Target,
) -> Option<Expansion> {
    let (update, access) = (Update::new(build, op, data), pointer.access);
    let may_be_private = access.space == AddressSpace::Flat
        && has_private_aperture
        && !access.flags.contains(MemoryFlags::NOT_PRIVATE);
    let denormals = build.function.attributes.float_mode.denormals(Type::F32);
    Some(match update.bits() {
        // A loop could not keep the order. Selection refuses it where it is missing.
        _ if op == AtomicOp::OrderedAdd => return None,
        _ if access.space == AddressSpace::Private => update.without_atomicity(build, pointer),
        64 if may_be_private => update.unless_private(build, pointer),
        ..32 => update.within_dword(build, pointer),
        _ if update.has_instruction(access.space, target) && update.works(access, denormals, target) => {
            return None;
        }
        // Of the ways to write back what was there, only this one crosses PCIe.
        _ if matches!(op, AtomicOp::Sub | AtomicOp::Or | AtomicOp::Xor)
            && build.function.as_const(data[0]) == Some(0) =>
        {
            pointer.build(build, AccessKind::Atomic(AtomicOp::Add), data, &[update.ty])
        }
        bits => {
            let old = retry_through(build, pointer, bits, |build, old| update.apply_to_bits(build, old));
            update.results(build, old)
        }
    })
}

/// The buffer intrinsics ask for the instruction, so only a chip that lacks it gets a loop.
pub(super) fn in_buffer(
    build: &mut Builder<'_>,
    op: AtomicOp,
    access: BufferAccess,
    operands: &[Value],
    target: Target,
) -> Option<Expansion> {
    let (address, data) = operands.split_at(BufferOperands::ADDRESS_LEN);
    let update = Update::new(build, op, data);
    if update.has_instruction(AddressSpace::Buffer, target) {
        return None;
    }
    let load =
        BufferAccess { cache_policy: access.cache_policy & BufferAccess::swizzle_bit(target), ..access };
    let dwords: Expansion = build.values(Op::BufferLoad(load), address, dword_types(update.bits())).collect();
    let swap = |build: &mut Builder<'_>, data: [Value; 2]| {
        let op = Op::BufferAtomic(AtomicOp::CompareSwap, access);
        build.value(op, &[address, &data].concat(), build.function.ty(data[0]))
    };
    let old = retry(build, &dwords, swap, |build, old| update.apply_to_bits(build, old));
    Some(update.results(build, old))
}

fn dword_types(bits: u32) -> &'static [Type] {
    &[Type::I32; 2][..bits as usize / 32]
}

/// One or two values as an integer.
fn joined(build: &mut Builder<'_>, values: &[Value]) -> Value {
    match *values {
        [low, high] => build.pack(low, high, Type::I64),
        _ => build.bitcast(values[0], build.function.ty(values[0]).as_int()),
    }
}

/// As [`retry`], on the 32 or 64 bits at a pointer.
fn retry_through(
    build: &mut Builder<'_>,
    pointer: &Pointer,
    bits: u32,
    change: impl FnOnce(&mut Builder<'_>, Value) -> Value,
) -> Value {
    let relaxed = MemoryAccess { ordering: Ordering::Relaxed, ..pointer.access };
    let guess = pointer.with(pointer.address(), relaxed).load(build, dword_types(bits));
    let swap = |build: &mut Builder<'_>, data: [Value; 2]| {
        pointer.build(build, AccessKind::Atomic(AtomicOp::CompareSwap), &data, &[build.function.ty(data[0])])
            [0]
    };
    retry(build, &guess, swap, change)
}

/// Swaps in what `change` makes of the contents, until nobody has come in between. Returns the old contents.
fn retry(
    build: &mut Builder<'_>,
    guess: &[Value],
    compare_swap: impl FnOnce(&mut Builder<'_>, [Value; 2]) -> Value,
    change: impl FnOnce(&mut Builder<'_>, Value) -> Value,
) -> Value {
    let guess = joined(build, guess);
    let [old] = build.do_while(&[guess], |build, expected| {
        let new = change(build, expected[0]);
        let found = compare_swap(build, [new, expected[0]]);
        let mut failed = build.icmp(IntPredicate::Ne, found, expected[0]);
        // A helper lane swaps nothing, and might never leave the loop.
        if build.function.convention == CallingConvention::Pixel {
            let is_live = build.value(Op::System(SystemValue::Live), &[], Type::I1);
            failed = build.binary(And, failed, is_live);
        }
        ([found], failed)
    });
    old
}

impl<'a> Update<'a> {
    fn new(build: &Builder<'_>, op: AtomicOp, data: &'a [Value]) -> Self {
        Self { op, data, ty: build.function.ty(data[0]), count: data.len() / op.data_operands() }
    }

    fn bits(self) -> u32 {
        self.ty.bits() * self.count as u32
    }

    fn has_instruction(self, space: AddressSpace, target: Target) -> bool {
        let family = match (space, target.generation()) {
            (AddressSpace::Lds | AddressSpace::Gds, _) => Opcode::Ds,
            (AddressSpace::Buffer | AddressSpace::StridedBuffer, _) | (_, Gfx6) => Opcode::Buffer,
            (AddressSpace::Global, generation) if generation >= Gfx9 => Opcode::Global,
            _ => Opcode::Flat,
        };
        self.count == 1 && self.op.instruction(self.ty).is_some_and(|op| target.has(family(op)))
    }

    /// Whether the instruction does its job on all the memory that the access may go to.
    fn works(self, access: MemoryAccess, denormals: DenormalMode, target: Target) -> bool {
        let is = |flag| access.flags.contains(flag);
        // GFX12's own cache does the work, unless the scope reaches beyond that.
        let is_cached = target.generation() >= Gfx12 && access.scope < Scope::System;
        let flushes = (self.op, self.ty) == (AtomicOp::FAdd, Type::F32) && target.generation() < Gfx11;
        match self.op {
            _ if access.space.is_data_share() => true,
            // These are all that PCIe carries.
            AtomicOp::Swap | AtomicOp::CompareSwap | AtomicOp::Add => true,
            _ if flushes && denormals != DenormalMode::FLUSH && !is(MemoryFlags::IGNORE_DENORMAL_MODE) => {
                false
            }
            _ if is_cached || is(MemoryFlags::NOT_FINE_GRAINED) => true,
            // Before GFX12 floats fail on fine-grained memory, even on the device's own.
            op => is(MemoryFlags::NOT_REMOTE) && (!op.is_float() || target.generation() >= Gfx12),
        }
    }

    /// No other lane sees private memory.
    fn without_atomicity(self, build: &mut Builder<'_>, pointer: &Pointer) -> Expansion {
        let plain =
            pointer.with(pointer.address(), MemoryAccess { ordering: Ordering::NotAtomic, ..pointer.access });
        let narrow = [self.ty.as_int()];
        let loaded = plain.load(build, if self.bits() < 32 { &narrow } else { dword_types(self.bits()) });
        let old = joined(build, &loaded);
        let new = self.apply_to_bits(build, old);
        let new: Expansion = if self.bits() == 64 { build.halves(new)[..].into() } else { smallvec![new] };
        plain.store(build, &new);
        self.results(build, old)
    }

    /// The hardware drops a flat atomic of 64 bits if its address is private.
    fn unless_private(self, build: &mut Builder<'_>, pointer: &Pointer) -> Expansion {
        let [_, high] = build.halves(pointer.address());
        let aperture = build.value(Op::System(SystemValue::PrivateAperture), &[], Type::I32);
        let is_private = build.icmp(IntPredicate::Eq, high, aperture);
        let mut shared = pointer.clone();
        shared.access.flags |= MemoryFlags::NOT_PRIVATE;
        build.if_else(
            is_private,
            |build| self.without_atomicity(build, pointer),
            |build| shared.build(build, AccessKind::Atomic(self.op), self.data, &[self.ty; 2][..self.count]),
        )
    }

    /// An atomic on 8 or 16 bits is one on the dword around them, which leaves the other bits as they are.
    fn within_dword(self, build: &mut Builder<'_>, pointer: &Pointer) -> Expansion {
        let (dword, shift) = if pointer.access.align() >= 4 {
            (pointer.clone(), build.i32(0))
        } else {
            let (start, low) = (
                build.binary_const(And, pointer.address(), !3),
                build.resize(pointer.address(), Type::I32, false),
            );
            let byte = build.binary_const(And, low, 3);
            (
                pointer.with(start, MemoryAccess { align_log2: 2, ..pointer.access }),
                build.binary_const(Shl, byte, 3),
            )
        };
        let extract = |build: &mut Builder<'_>, all| {
            let shifted = build.binary(LShr, all, shift);
            build.resize(shifted, self.ty.as_int(), false)
        };
        let place = |build: &mut Builder<'_>, field| {
            let field = build.resize(field, Type::I32, false);
            build.binary(Shl, field, shift)
        };
        let old = match self.op {
            AtomicOp::Or | AtomicOp::Xor => {
                let data = place(build, self.data[0]);
                dword.build(build, AccessKind::Atomic(self.op), &[data], &[Type::I32])[0]
            }
            AtomicOp::And => {
                let cleared = build.binary_const(Xor, self.data[0], u64::MAX);
                let cleared = place(build, cleared);
                let kept = build.binary_const(Xor, cleared, u64::MAX);
                dword.build(build, AccessKind::Atomic(self.op), &[kept], &[Type::I32])[0]
            }
            _ => retry_through(build, &dword, 32, |build, all| {
                let old = extract(build, all);
                let new = self.apply_to_bits(build, old);
                let changes = build.binary(Xor, old, new);
                let changes = place(build, changes);
                build.binary(Xor, all, changes)
            }),
        };
        let old = extract(build, old);
        self.results(build, old)
    }

    /// The results, given all their bits as an integer.
    fn results(self, build: &mut Builder<'_>, bits: Value) -> Expansion {
        let parts: Expansion = if self.count == 2 { build.halves(bits)[..].into() } else { smallvec![bits] };
        parts.into_iter().map(|part| build.bitcast(part, self.ty)).collect()
    }

    /// The new contents, given the old ones. Both are integers.
    fn apply_to_bits(self, build: &mut Builder<'_>, old: Value) -> Value {
        let old = self.results(build, old);
        let new: Expansion =
            old.into_iter().zip(self.data).map(|(old, &data)| self.apply(build, old, data)).collect();
        joined(build, &new)
    }

    fn apply(self, build: &mut Builder<'_>, old: Value, data: Value) -> Value {
        let zero = build.constant(self.ty, 0);
        let (predicate, other, if_true, if_false) = match self.op {
            AtomicOp::Swap => return data,
            AtomicOp::OrderedAdd => unreachable!("it is never expanded"),
            AtomicOp::Nand => {
                let both = build.binary(And, old, data);
                return build.binary_const(Xor, both, u64::MAX);
            }
            AtomicOp::CompareSwap => (IntPredicate::Eq, self.data[1], data, old),
            AtomicOp::Increment => (IntPredicate::Uge, data, zero, build.binary_const(Add, old, 1)),
            AtomicOp::SubCond => (IntPredicate::Uge, data, build.binary(Sub, old, data), old),
            // Zero wraps to the largest number.
            AtomicOp::Decrement => {
                let less = build.binary_const(Sub, old, 1);
                return build.binary(UMin, less, data);
            }
            AtomicOp::Add => return build.binary(Add, old, data),
            AtomicOp::Sub => return build.binary(Sub, old, data),
            AtomicOp::And => return build.binary(And, old, data),
            AtomicOp::Or => return build.binary(Or, old, data),
            AtomicOp::Xor => return build.binary(Xor, old, data),
            AtomicOp::SMin => return build.binary(SMin, old, data),
            AtomicOp::SMax => return build.binary(SMax, old, data),
            AtomicOp::UMin => return build.binary(UMin, old, data),
            AtomicOp::UMax => return build.binary(UMax, old, data),
            AtomicOp::SubSat => return build.binary(USubSat, old, data),
            AtomicOp::FAdd => return build.binary(FAdd, old, data),
            AtomicOp::FSub => return build.binary(FSub, old, data),
            AtomicOp::FMin => return build.binary(FMin, old, data),
            AtomicOp::FMax => return build.binary(FMax, old, data),
            AtomicOp::FMinimum => return unpacked(build, FMinimum, old, data),
            AtomicOp::FMaximum => return unpacked(build, FMaximum, old, data),
        };
        let holds = build.icmp(predicate, old, other);
        build.select(holds, if_true, if_false)
    }
}

/// An operation that takes no pairs of halves.
fn unpacked(build: &mut Builder<'_>, op: BinaryOp, a: Value, b: Value) -> Value {
    if build.function.ty(a) != Type::F16x2 {
        return build.binary(op, a, b);
    }
    let [low, high] = [ConvertOp::LowHalf, ConvertOp::HighHalf].map(|side| {
        let [a, b] = [a, b].map(|both| build.convert(side, both, Type::F16));
        build.binary(op, a, b)
    });
    build.pack(low, high, Type::F16x2)
}
