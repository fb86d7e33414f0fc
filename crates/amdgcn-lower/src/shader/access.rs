//! Reads, writes and atomics, and the fences and barriers that order them.

use amdgcn_ir::{self as ir, AccessKind, AddressSpace, MemoryAccess, MemoryFlags, Op, Ordering, WaveOp};

use super::builder::Builder;
use super::memory::{Address, Memory};
use super::operand::Operand;
use super::ops::{AtomicOp, Scope};
use super::stage::Stage;
use super::types::{Class, Type, Value};

/// The most dwords that one load reads.
const MOST_DWORDS: usize = 16;

impl Builder {
    /// Reads a number.
    pub fn read(&mut self, ty: Type, memory: Memory, offset: impl Into<Operand>) -> Value {
        self.begin("read");
        self.read_as(Ordering::NotAtomic, ty, memory, offset.into())
    }

    /// Writes a number.
    pub fn write(&mut self, memory: Memory, offset: impl Into<Operand>, value: Value) {
        self.begin("write");
        self.write_as(Ordering::NotAtomic, memory, offset.into(), value);
    }

    /// Reads the `N` dwords of a descriptor, in one load, from a table at a `U64` address.
    ///
    /// The offset may differ between lanes, as with bindless textures. An access through the descriptor then runs in
    /// one loop over the offsets that occur.
    pub fn load_descriptor<const N: usize>(
        &mut self,
        table: Value,
        offset: impl Into<Operand>,
    ) -> [Value; N] {
        self.begin("load_descriptor");
        if !(1..=MOST_DWORDS).contains(&N) {
            self.refuse(
                format!("a descriptor cannot have {N} dwords"),
                "an image has 8, a sampler or a buffer 4",
            );
            return [self.stand_in(Type::U32); N];
        }
        let address = self.address(Memory::constant(table), offset.into(), 4 * N as u32, 4);
        let dwords = self.load_from(&address, &[ir::Type::I32; N]);
        std::array::from_fn(|index| self.wrap(dwords.at(index), Type::U32))
    }

    /// [`Self::read`] of [`Memory::constant`].
    pub fn load_constant(&mut self, ty: Type, address: Value, offset: Value) -> Value {
        self.begin("load_constant");
        self.read_as(Ordering::NotAtomic, ty, Memory::constant(address), offset.into())
    }

    /// [`Self::read`] of [`Memory::uniform_buffer`].
    pub fn load_uniform(&mut self, ty: Type, buffer: [Value; 4], offset: Value) -> Value {
        self.begin("load_uniform");
        self.read_as(Ordering::NotAtomic, ty, Memory::uniform_buffer(buffer), offset.into())
    }

    /// [`Self::read`] of [`Memory::buffer`].
    pub fn load(&mut self, ty: Type, buffer: [Value; 4], offset: Value) -> Value {
        self.begin("load");
        self.read_as(Ordering::NotAtomic, ty, Memory::buffer(buffer), offset.into())
    }

    /// [`Self::write`] to [`Memory::buffer`].
    pub fn store(&mut self, buffer: [Value; 4], offset: Value, value: Value) {
        self.begin("store");
        self.write_as(Ordering::NotAtomic, Memory::buffer(buffer), offset.into(), value);
    }

    /// Changes a number of 32 or 64 bits at once, as all lanes of the GPU see it, and gives what was there.
    ///
    /// Like the other atomic steps it orders no other access: [`Self::fence`] does that. Where the chip has no
    /// instruction for it, it is a loop.
    pub fn atomic(
        &mut self,
        op: AtomicOp,
        memory: Memory,
        offset: impl Into<Operand>,
        value: Value,
    ) -> Value {
        self.begin("atomic");
        match operation(op, value.ty) {
            Some(op) => self.update(op, memory, offset.into(), &[value]),
            None => self.undefined_for(op, value.ty),
        }
    }

    /// Atomically writes `new` if memory has the bits of `expected`, and gives what was there.
    pub fn compare_swap(
        &mut self,
        memory: Memory,
        offset: impl Into<Operand>,
        expected: Value,
        new: Value,
    ) -> Value {
        self.begin("compare_swap");
        self.update(ir::AtomicOp::CompareSwap, memory, offset.into(), &[new, expected])
    }

    /// As [`Self::read`], but at once and anew each time, so that it sees the atomic steps of other lanes.
    pub fn atomic_read(&mut self, ty: Type, memory: Memory, offset: impl Into<Operand>) -> Value {
        self.begin("atomic_read");
        self.read_as(Ordering::Relaxed, ty, memory, offset.into())
    }

    /// As [`Self::write`], but at once, and for the atomic steps of other lanes to see.
    pub fn atomic_write(&mut self, memory: Memory, offset: impl Into<Operand>, value: Value) {
        self.begin("atomic_write");
        self.write_as(Ordering::Relaxed, memory, offset.into(), value);
    }

    /// Keeps the accesses to memory and images before it ahead of those after it, as the lanes of `scope` see them.
    pub fn fence(&mut self, scope: Scope) {
        self.begin("fence");
        let scope = match scope {
            Scope::Subgroup => ir::Scope::Wavefront,
            Scope::Workgroup => ir::Scope::Workgroup,
            Scope::Device => ir::Scope::Agent,
            Scope::System => ir::Scope::System,
        };
        self.order(Ordering::AcquireRelease, scope);
    }

    /// Waits for the whole workgroup, after which each lane sees what the others wrote before. All must get here.
    pub fn barrier(&mut self) {
        self.begin("barrier");
        if self.stage.workgroup_size().is_none() {
            return self.lacks("workgroup to wait for", "use a fence");
        }
        self.order(Ordering::Release, ir::Scope::Workgroup);
        self.inst(Op::Wave(WaveOp::Barrier), &[], &[]);
        self.order(Ordering::Acquire, ir::Scope::Workgroup);
    }

    pub(super) fn order(&mut self, ordering: Ordering, scope: ir::Scope) {
        self.inst(Op::Fence(ir::Fence { ordering, scope, is_partial: false }), &[], &[]);
    }

    fn read_as(&mut self, ordering: Ordering, ty: Type, memory: Memory, offset: Operand) -> Value {
        let Some(address) = self.address_of(ty, ordering, memory, offset) else { return self.stand_in(ty) };
        if ty.bits() < 64 {
            let id = self.load_from(&address, &[ty.ir()]).at(0);
            return self.wrap(id, ty);
        }
        let dwords = self.load_from(&address, &[ir::Type::I32; 2]);
        self.emit(Op::PACK, &[dwords.at(0), dwords.at(1)], ty)
    }

    fn write_as(&mut self, ordering: Ordering, memory: Memory, offset: Operand, value: Value) {
        let Some(address) = self.address_of(value.ty, ordering, memory, offset) else { return };
        let id = self.own(value);
        let data = if value.ty.bits() < 64 { vec![id] } else { self.raw().halves(id).into() };
        self.change(AccessKind::Store, address, &data, &[]);
    }

    fn update(&mut self, op: ir::AtomicOp, memory: Memory, offset: Operand, data: &[Value]) -> Value {
        let ty = data[0].ty;
        if ty.bits() < 32 {
            return self.mistyped("the value", ty, "32 or 64 bits wide", ty);
        }
        // The swaps move bits.
        let held = if op.is_float() { ty.ir() } else { ty.ir().as_int() };
        let operand = |&value: &Value| {
            let id = self.expect(value, ty, "the expected value");
            self.raw().bitcast(id, held)
        };
        let data: Vec<_> = data.iter().map(operand).collect();
        let address = self.address_of(ty, Ordering::Relaxed, memory, offset);
        match address.and_then(|address| self.change(AccessKind::Atomic(op), address, &data, &[held])) {
            Some(old) => self.build(ty, |b| b.bitcast(old.at(0), ty.ir())),
            None => self.stand_in(ty),
        }
    }

    fn address_of(
        &mut self,
        ty: Type,
        ordering: Ordering,
        memory: Memory,
        offset: Operand,
    ) -> Option<Address> {
        if ty == Type::Bool {
            self.mistyped("what memory holds", ty, "a number", ty);
            return None;
        }
        let (size, is_atomic) = (ty.ir().bytes(), ordering != Ordering::NotAtomic);
        let mut address = self.address(memory, offset, size, if is_atomic { size } else { size.min(4) });
        let is_shared =
            |access: &&mut MemoryAccess| !access.space.is_constant() && access.space != AddressSpace::Private;
        if let Some(access) = address.access.as_mut().filter(is_shared).filter(|_| is_atomic) {
            (access.ordering, access.scope) = (ordering, ir::Scope::Agent);
            // Only ROCm hands out memory on which some atomic instructions fail.
            let is_rocm = matches!(self.stage, Stage::Kernel(_)) && access.space == AddressSpace::Global;
            access.flags.set(MemoryFlags::NOT_FINE_GRAINED, !is_rocm);
        }
        Some(address)
    }

    fn load_from(&mut self, address: &Address, types: &[ir::Type]) -> ir::Values {
        let op = address
            .access
            .map_or(Op::ScalarBufferLoad { cache_policy: 0 }, |access| Op::access(AccessKind::Load, access));
        self.inst(op, &address.operands, types)
    }

    /// A store or an atomic.
    fn change(
        &mut self,
        kind: AccessKind,
        address: Address,
        data: &[ir::Value],
        results: &[ir::Type],
    ) -> Option<ir::Values> {
        let Some(access) = address.access.filter(|access| !access.space.is_constant()) else {
            self.refuse("the memory is read-only", "use `Memory::buffer` or `Memory::global`");
            return None;
        };
        Some(self.inst(Op::access(kind, access), &[&address.operands, data].concat(), results))
    }
}

fn operation(op: AtomicOp, ty: Type) -> Option<ir::AtomicOp> {
    use {Class::*, ir::AtomicOp::*};
    Some(match (op, ty.class()) {
        (AtomicOp::Swap, _) => Swap,
        (AtomicOp::Add, Float) => FAdd,
        (AtomicOp::Sub, Float) => FSub,
        (AtomicOp::Min, Float) => FMin,
        (AtomicOp::Max, Float) => FMax,
        (_, Float | Bool) | (AtomicOp::Increment | AtomicOp::Decrement, Signed) => return None,
        (AtomicOp::Add, _) => Add,
        (AtomicOp::Sub, _) => Sub,
        (AtomicOp::Min, Signed) => SMin,
        (AtomicOp::Max, Signed) => SMax,
        (AtomicOp::Min, _) => UMin,
        (AtomicOp::Max, _) => UMax,
        (AtomicOp::And, _) => And,
        (AtomicOp::Or, _) => Or,
        (AtomicOp::Xor, _) => Xor,
        (AtomicOp::Increment, _) => Increment,
        (AtomicOp::Decrement, _) => Decrement,
    })
}
