//! The kinds of memory, and how an offset into one becomes the address of an access.

use amdgcn_ir::{self as ir, AddressSpace, BinaryOp, MemoryAccess, MemoryFlags, Op};

use super::builder::Builder;
use super::operand::Operand;
use super::types::{Type, Value};

/// The alignment of an array, which lets four dwords move at once.
const ARRAY_ALIGN: u32 = 16;
/// Every chip has this much scratch memory for a lane, and nearly as much again for spilled values.
const PRIVATE_BYTES: u32 = 64 << 10;

/// Bytes to [`read`](Builder::read) and [`write`](Builder::write) at an offset.
///
/// Offsets are `U32` bytes. They are multiples of the value's size, or of 4 for a 64-bit value that is not accessed
/// atomically. Neighbouring accesses are merged into wide ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    place: Place,
    is_coherent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Place {
    Buffer {
        descriptor: [Value; 4],
        index: Option<Value>,
    },
    UniformBuffer([Value; 4]),
    Pointer(AddressSpace, Value),
    /// `start` gives its address.
    Array {
        owner: u32,
        space: AddressSpace,
        start: Op,
        bytes: u32,
    },
}

/// The operands that say where an access goes.
pub(super) struct Address {
    pub(super) operands: Vec<ir::Value>,
    /// `None` in a uniform buffer, which has an operation of its own.
    pub(super) access: Option<MemoryAccess>,
}

impl Memory {
    /// The buffer of a descriptor, which may differ between lanes. Past its end a read gives 0 and a write is dropped.
    pub fn buffer(descriptor: [Value; 4]) -> Self {
        Self::at(Place::Buffer { descriptor, index: None })
    }

    /// A buffer that does not change while the shader runs. Where all lanes read one place, the scalar unit does it.
    pub fn uniform_buffer(descriptor: [Value; 4]) -> Self {
        Self::at(Place::UniformBuffer(descriptor))
    }

    /// One element, by its `U32` index, of a buffer whose descriptor has a stride.
    pub fn structured_buffer(descriptor: [Value; 4], index: Value) -> Self {
        Self::at(Place::Buffer { descriptor, index: Some(index) })
    }

    /// The memory at a `U64` address. Nothing checks its range.
    pub fn global(address: Value) -> Self {
        Self::at(Place::Pointer(AddressSpace::Global, address))
    }

    /// As [`Self::global`], for memory that does not change while the shader runs.
    pub fn constant(address: Value) -> Self {
        Self::at(Place::Pointer(AddressSpace::Constant, address))
    }

    /// The same buffer or global memory, read and written past the caches that other workgroups do not share.
    pub fn coherent(self) -> Self {
        Self { is_coherent: true, ..self }
    }

    fn at(place: Place) -> Self {
        Self { place, is_coherent: false }
    }
}

impl Builder {
    /// A new array in LDS, which the lanes of a workgroup share. It starts with any contents.
    ///
    /// No access leaves it: an offset past its end is taken as the last that fits, and one that is not aligned is
    /// rounded down. That costs nothing where the builder sees that the offset is in range.
    pub fn lds(&mut self, bytes: u32) -> Memory {
        self.begin("lds");
        if self.stage.workgroup_size().is_none() {
            self.lacks("LDS", "use a private array");
        }
        self.lds_bytes = self.grown(self.lds_bytes, bytes, self.target.machine.lds_size(), "LDS");
        let name = format!("{}.lds{}", self.function.name, self.module.globals.len());
        let mut global = ir::Global::new(name, AddressSpace::Lds, bytes, ARRAY_ALIGN);
        global.linkage.binding = ir::Binding::Internal;
        let start = Op::GlobalAddress(self.module.globals.push(global));
        Memory::at(Place::Array { owner: self.id, space: AddressSpace::Lds, start, bytes })
    }

    /// A new array for each lane, with any contents and the same care for offsets as in [`Self::lds`].
    ///
    /// It lives in registers if it is small or all its offsets are constant, and otherwise in scratch memory. All
    /// of a shader's arrays may take 64 KiB.
    pub fn private(&mut self, bytes: u32) -> Memory {
        self.begin("private");
        self.private_bytes = self.grown(self.private_bytes, bytes, PRIVATE_BYTES, "private memory");
        let start = Op::StackAddress(
            self.function.stack_slots.push(ir::SlotLayout { size: bytes, align: ARRAY_ALIGN }),
        );
        Memory::at(Place::Array { owner: self.id, space: AddressSpace::Private, start, bytes })
    }

    /// The address of `size` bytes at an offset that is a multiple of `align`.
    pub(super) fn address(&mut self, memory: Memory, offset: Operand, size: u32, align: u32) -> Address {
        let offset = self.operand(offset, Type::U32, "the offset");
        if let Some(bytes) = self.function.as_const(offset).filter(|bytes| bytes % u64::from(align) != 0) {
            self.refuse(format!("the offset {bytes} is no multiple of {align}"), "offsets count bytes");
        }
        let (operands, mut access) = match memory.place {
            Place::UniformBuffer(descriptor) => {
                return Address { operands: [self.dwords(&descriptor), vec![offset]].concat(), access: None };
            }
            Place::Buffer { descriptor, index } => {
                let index = index.map(|index| self.expect(index, Type::U32, "the index"));
                let space = if index.is_some() { AddressSpace::StridedBuffer } else { AddressSpace::Buffer };
                let operands = [offset].into_iter().chain(index).chain(self.dwords(&descriptor)).collect();
                (operands, MemoryAccess::new(space, align))
            }
            Place::Pointer(space, address) => {
                let address = self.expect(address, Type::U64, "the address");
                let mut b = self.raw();
                let offset = b.resize(offset, ir::Type::I64, false);
                (vec![b.binary(BinaryOp::Add, address, offset)], MemoryAccess::new(space, align))
            }
            Place::Array { owner, space, start, bytes } => {
                self.owns(owner, "array");
                let (offset, align) = self.confine(offset, size, align, bytes);
                let mut b = self.raw();
                let start = b.value(start, &[], ir::Type::I32);
                b.flags = ir::Flags::IN_BOUNDS | ir::Flags::NO_UNSIGNED_WRAP;
                let operands = vec![b.binary(BinaryOp::Add, start, offset)];
                return Address { operands, access: Some(MemoryAccess::new(space, align)) };
            }
        };
        access.flags.set(MemoryFlags::VOLATILE, memory.is_coherent && !access.space.is_constant());
        Address { operands, access: Some(access) }
    }

    /// An aligned offset at which `size` bytes lie within an array, and the largest alignment that it is known to have.
    fn confine(&mut self, mut offset: ir::Value, size: u32, align: u32, array: u32) -> (ir::Value, u32) {
        if size > array {
            self.refuse(format!("{size} bytes do not fit an array of {array}"), "make the array larger");
        }
        let (bound, last) =
            (self.bounds.of(&self.function, offset), array.saturating_sub(size) / align * align);
        if bound.zeros < align.ilog2() {
            offset = self.raw().binary_const(BinaryOp::And, offset, align.wrapping_neg().into());
        }
        if bound.most / align * align > last {
            return (self.raw().binary_const(BinaryOp::UMin, offset, last.into()), align);
        }
        (offset, align.max(1 << bound.zeros.min(ARRAY_ALIGN.ilog2())))
    }

    /// The bytes that all arrays of a kind take with one more.
    fn grown(&mut self, so_far: u64, bytes: u32, limit: u32, kind: &str) -> u64 {
        let total = so_far + u64::from(bytes).next_multiple_of(ARRAY_ALIGN.into());
        if bytes == 0 {
            self.refuse("an array cannot be empty", "give it at least one element");
        } else if total > limit.into() && so_far <= limit.into() {
            let cause = format!("the arrays take {total} bytes of {kind}, and there are only {limit}");
            self.refuse(cause, "make them smaller, or use a buffer");
        }
        total
    }
}
