//! What loads, stores, atomics and fences say about their access.

use amdgcn_isa::{Atomic, Generation, MemOp, Target};
use serde::{Deserialize, Serialize};

use super::wave::SystemValue;
use crate::{Type, Value};

/// An address space, with LLVM's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AddressSpace {
    /// Global, LDS or private memory, told apart by the 64-bit address.
    Flat = 0,
    /// Global memory.
    Global = 1,
    /// The global data share.
    Gds = 2,
    /// The workgroup's local data share.
    Lds = 3,
    /// Global memory that nothing writes while the shader runs.
    Constant = 4,
    /// One lane's scratch memory.
    Private = 5,
    /// As `Constant`; the address's high dword is [`Attributes::address_high_bits`](crate::Attributes).
    Constant32 = 6,
    /// A buffer fat pointer: an offset, and then the four dwords of a descriptor.
    Buffer = 7,
    /// As `Buffer`, with an index between the offset and the descriptor.
    StridedBuffer = 9,
}

impl AddressSpace {
    /// The type of an address, or of each part of a fat pointer.
    pub const fn pointer_type(self) -> Type {
        match self {
            Self::Flat | Self::Global | Self::Constant => Type::I64,
            Self::Gds | Self::Lds | Self::Private | Self::Constant32 | Self::Buffer | Self::StridedBuffer => {
                Type::I32
            }
        }
    }

    /// How many values make a pointer. Pointer arithmetic changes the first.
    pub const fn pointer_len(self) -> usize {
        match self {
            Self::Buffer => 5,
            Self::StridedBuffer => 6,
            _ => 1,
        }
    }

    /// Whether a pointer carries a buffer descriptor.
    pub const fn is_fat(self) -> bool {
        self.pointer_len() > 1
    }

    /// For the memories that have a window in the flat address space: the high dword of that.
    pub const fn aperture(self) -> Option<SystemValue> {
        match self {
            Self::Lds => Some(SystemValue::LdsAperture),
            Self::Private => Some(SystemValue::PrivateAperture),
            _ => None,
        }
    }

    /// The pointer that stands for the flat null pointer.
    pub const fn null(self) -> u64 {
        if self.aperture().is_some() { u32::MAX as u64 } else { 0 }
    }

    /// Whether [`Op::AddrSpaceCast`](crate::Op::AddrSpaceCast) leads from here to `other`.
    pub fn casts_to(self, other: Self) -> bool {
        let reaches = |own: Self, other: Self| {
            !own.is_fat() && own != Self::Gds && (own.aperture().is_none() || other == Self::Flat)
        };
        reaches(self, other) && reaches(other, self)
    }

    /// Whether the DS instructions access it.
    pub const fn is_data_share(self) -> bool {
        matches!(self, Self::Lds | Self::Gds)
    }

    /// Whether nothing can write it.
    pub const fn is_constant(self) -> bool {
        matches!(self, Self::Constant | Self::Constant32)
    }
}

/// LLVM's atomic orderings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ordering {
    /// A plain access.
    #[default]
    NotAtomic,
    /// `unordered` or `monotonic`.
    Relaxed,
    /// Later accesses stay after it.
    Acquire,
    /// Earlier accesses stay before it.
    Release,
    /// Both.
    AcquireRelease,
    /// Both, in one total order.
    SequentiallyConsistent,
}

impl Ordering {
    /// Whether later accesses stay after it.
    pub const fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcquireRelease | Self::SequentiallyConsistent)
    }

    /// Whether earlier accesses stay before it.
    pub const fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcquireRelease | Self::SequentiallyConsistent)
    }
}

/// The threads that an atomic or a fence synchronises with, narrowest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Scope {
    /// Only this lane.
    SingleThread,
    /// This wave.
    Wavefront,
    /// This workgroup.
    Workgroup,
    /// This GPU.
    Agent,
    /// Everything, the host included.
    #[default]
    System,
}

bitflags::bitflags! {
    /// Hints and demands on a memory access.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct MemoryFlags: u16 {
        /// Never removed, merged or reordered with other volatile accesses.
        const VOLATILE = 1 << 0;
        /// `!nontemporal`.
        const NON_TEMPORAL = 1 << 1;
        /// `!invariant.load`: the memory does not change while the shader runs.
        const INVARIANT = 1 << 2;
        /// `!amdgpu.uniform`: every active lane has the same address, whatever an analysis finds.
        const UNIFORM = 1 << 3;
        /// A `-one-as` scope: the ordering holds for this address space only.
        const ONE_ADDRESS_SPACE = 1 << 4;
        /// Nothing that runs before this load can have written what it reads. A later store still may.
        const NO_CLOBBER = 1 << 7;
        /// `!amdgpu.no.remote.memory`: the address is in the device's own memory.
        const NOT_REMOTE = 1 << 8;
        /// `!amdgpu.no.fine.grained.memory`: the memory is not kept coherent with the host's caches.
        const NOT_FINE_GRAINED = 1 << 9;
        /// `!amdgpu.ignore.denormal.mode`: an atomic may flush denormals.
        const IGNORE_DENORMAL_MODE = 1 << 10;
        /// `!noalias.addrspace`: a flat address is not in private memory.
        const NOT_PRIVATE = 1 << 11;
    }
}

/// An access through a pointer.
///
/// The data of a load or store is one value of 8 or 16 bits, or 1 to 16 values of any 32-bit types at
/// consecutive addresses. An atomic access is aligned to its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MemoryAccess {
    /// Where the address points.
    pub space: AddressSpace,
    /// The address is a multiple of `1 << align_log2`.
    pub align_log2: u8,
    /// Hints and demands.
    pub flags: MemoryFlags,
    /// An atomic load or store has at most two dwords, which must be accessed at once.
    pub ordering: Ordering,
    /// Only meaningful for an atomic access.
    pub scope: Scope,
}

impl MemoryAccess {
    /// A plain access to an address that is a multiple of `align`, a power of two.
    pub const fn new(space: AddressSpace, align: u32) -> Self {
        Self {
            space,
            align_log2: align.trailing_zeros() as u8,
            flags: MemoryFlags::empty(),
            ordering: Ordering::NotAtomic,
            scope: Scope::System,
        }
    }

    /// The alignment in bytes.
    pub const fn align(self) -> u32 {
        1 << if self.align_log2 < 31 { self.align_log2 } else { 31 }
    }

    /// The same access, `offset` bytes further on.
    pub fn at_offset(self, offset: u32) -> Self {
        Self { align_log2: self.align_log2.min(offset.trailing_zeros() as u8), ..self }
    }

    /// Whether it is neither volatile nor atomic.
    pub fn is_plain(self) -> bool {
        self.ordering == Ordering::NotAtomic && !self.flags.contains(MemoryFlags::VOLATILE)
    }

    /// Whether the scalar unit may do this load if its address is uniform. That unit's cache does not see stores.
    pub fn may_be_scalar(self) -> bool {
        let is_global = self.space == AddressSpace::Global || self.space.is_constant();
        is_global && self.is_plain() && (self.is_invariant() || self.flags.contains(MemoryFlags::NO_CLOBBER))
    }

    /// Whether no store can change what it reads.
    pub fn is_invariant(self) -> bool {
        self.space.is_constant() || self.flags.contains(MemoryFlags::INVARIANT)
    }
}

/// What an atomic writes, given the `old` contents and its `data`. Every atomic returns `old`.
///
/// The data is an integer of 8 to 64 bits. For the operations on floats it is one float, or two values of 32 bits
/// with a result each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AtomicOp {
    /// `data`
    Swap,
    /// `if old == compare { data } else { old }`. The operand `compare` follows `data`.
    CompareSwap,
    /// `old + data`
    Add,
    /// `old - data`
    Sub,
    /// `old & data`
    And,
    /// `!(old & data)`
    Nand,
    /// `old | data`
    Or,
    /// `old ^ data`
    Xor,
    /// The signed minimum.
    SMin,
    /// The signed maximum.
    SMax,
    /// The unsigned minimum.
    UMin,
    /// The unsigned maximum.
    UMax,
    /// `if old >= data { 0 } else { old + 1 }`, unsigned.
    Increment,
    /// `if old == 0 || old > data { data } else { old - 1 }`, unsigned.
    Decrement,
    /// `if old >= data { old - data } else { old }`, unsigned.
    SubCond,
    /// Of `I64`: if the low dwords are equal, adds the high ones and counts the low one on, modulo 4096.
    OrderedAdd,
    /// `if old >= data { old - data } else { 0 }`, unsigned.
    SubSat,
    /// `old + data`
    FAdd,
    /// `old - data`
    FSub,
    /// `minnum(old, data)`
    FMin,
    /// `maxnum(old, data)`
    FMax,
    /// `minimum(old, data)`
    FMinimum,
    /// `maximum(old, data)`
    FMaximum,
}

impl AtomicOp {
    /// Whether it works on floats rather than integers.
    pub const fn is_float(self) -> bool {
        self as u8 >= Self::FAdd as u8
    }

    /// The number of data operands.
    pub const fn data_operands(self) -> usize {
        if matches!(self, Self::CompareSwap) { 2 } else { 1 }
    }

    /// The instruction that does it on a value of type `ty`, on those chips that have one.
    pub const fn instruction(self, ty: Type) -> Option<MemOp> {
        let atomic = match self {
            Self::Swap => Atomic::Swap,
            Self::CompareSwap => Atomic::CmpSwap,
            Self::Add => Atomic::Add,
            Self::Sub => Atomic::Sub,
            Self::And => Atomic::And,
            Self::Or => Atomic::Or,
            Self::Xor => Atomic::Xor,
            Self::SMin => Atomic::SMin,
            Self::SMax => Atomic::SMax,
            Self::UMin => Atomic::UMin,
            Self::UMax => Atomic::UMax,
            Self::Increment => Atomic::Inc,
            Self::Decrement => Atomic::Dec,
            Self::SubCond => Atomic::SubCond,
            Self::OrderedAdd => Atomic::OrderedAdd,
            Self::SubSat => Atomic::SubClamp,
            Self::FAdd => Atomic::FAdd,
            Self::FMin => Atomic::FMin,
            Self::FMax => Atomic::FMax,
            Self::Nand | Self::FSub | Self::FMinimum | Self::FMaximum => return None,
        };
        match (ty, atomic) {
            (Type::I32 | Type::F32, _) => Some(MemOp::Atomic(atomic)),
            (Type::I64 | Type::F64, _) => Some(MemOp::Atomic64(atomic)),
            (Type::F16x2, Atomic::FAdd) => Some(MemOp::Atomic(Atomic::PackedAddF16)),
            _ => None,
        }
    }
}

/// What an access through a pointer does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AccessKind {
    /// Reads.
    Load,
    /// Writes.
    Store,
    /// Both at once.
    Atomic(AtomicOp),
}

/// An ordering of memory accesses that has no address of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fence {
    /// At least `Acquire` or `Release`.
    pub ordering: Ordering,
    /// Who must see the order.
    pub scope: Scope,
    /// Whether the source lets it leave out some address spaces, by a `-one-as` scope or by `!mmra`.
    pub is_partial: bool,
}

/// How a buffer access converts its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BufferFormat {
    /// Not at all: one value of 8 or 16 bits, or 1 to 4 values of 32 bits at consecutive addresses.
    Untyped,
    /// By the descriptor's format: 1 to 4 channels, all of 32 bits or all of 16 (d16).
    Descriptor,
    /// As `Descriptor`, by this value of the instruction's format field (`tbuffer`).
    Typed(u8),
}

/// An access through a buffer descriptor. Its operands are laid out as [`BufferOperands`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BufferAccess {
    /// How the data is converted.
    pub format: BufferFormat,
    /// The `struct` forms: the index takes part in addressing and range checking, even if it is zero.
    pub indexed: bool,
    /// Loads only: TFE. One more result, an `I32` status word, follows the data.
    pub status: bool,
    /// Never removed, merged or reordered with other volatile accesses (bit 31 of the intrinsic's `aux`).
    pub volatile: bool,
    /// The low byte of the intrinsic's `aux`. Before GFX12: glc 1, slc 2, dlc 4, swizzled 8, scc 16.
    /// On GFX12: temporal hint in bits 0 to 2, scope in bits 3 and 4, swizzled 64.
    pub cache_policy: u8,
}

impl BufferAccess {
    /// An untyped access without an index, with the default cache policy.
    pub const RAW: Self = Self {
        format: BufferFormat::Untyped,
        indexed: false,
        status: false,
        volatile: false,
        cache_policy: 0,
    };

    /// The bit of the cache policy which says that the buffer interleaves its elements.
    pub fn swizzle_bit(target: Target) -> u8 {
        if target.generation() >= Generation::Gfx12 { 64 } else { 8 }
    }
}

/// The operands of a buffer load, store or atomic, by name and in their order.
#[derive(Clone, Copy, Debug)]
pub struct BufferOperands<'a> {
    /// Four `I32`.
    pub descriptor: &'a [Value],
    /// `I32`; the constant 0 unless the access is `indexed`.
    pub index: Value,
    /// `I32` bytes, range-checked and swizzled.
    pub offset: Value,
    /// `I32` bytes, added after swizzling. The hardware takes it in a scalar register.
    pub scalar_offset: Value,
    /// What a store writes, or an atomic's data and compare value.
    pub data: &'a [Value],
}

impl<'a> BufferOperands<'a> {
    /// The position of `offset`.
    pub const OFFSET: usize = 5;
    /// The number of operands before the data.
    pub const ADDRESS_LEN: usize = 7;

    /// Names the operands of a verified buffer instruction.
    pub fn new(operands: &'a [Value]) -> Self {
        Self {
            descriptor: &operands[..4],
            index: operands[4],
            offset: operands[Self::OFFSET],
            scalar_offset: operands[6],
            data: &operands[Self::ADDRESS_LEN..],
        }
    }
}
