//! What loads, stores, atomics and fences say about their access.

use serde::{Deserialize, Serialize};

use crate::{Type, Value};

/// An address space, with LLVM's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AddressSpace {
    /// Global, LDS or private memory, told apart by the 64-bit address.
    Flat = 0,
    /// Global memory.
    Global = 1,
    /// The workgroup's local data share.
    Lds = 3,
    /// Global memory that nothing writes while the shader runs.
    Constant = 4,
    /// One lane's scratch memory.
    Private = 5,
    /// As `Constant`; the address's high dword is [`Attributes::address_high_bits`](crate::Attributes).
    Constant32 = 6,
}

impl AddressSpace {
    /// The type of an address.
    pub const fn pointer_type(self) -> Type {
        match self {
            Self::Flat | Self::Global | Self::Constant => Type::I64,
            Self::Lds | Self::Private | Self::Constant32 => Type::I32,
        }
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
    pub struct MemoryFlags: u8 {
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
    }
}

/// An access through a pointer.
///
/// The data of a load or store is one value of 8 or 16 bits, or 1 to 16 values of any 32-bit types at
/// consecutive addresses. The address is aligned at least to the size of one such value.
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

    /// Whether no store can change what it reads.
    pub fn is_invariant(self) -> bool {
        self.space.is_constant() || self.flags.contains(MemoryFlags::INVARIANT)
    }
}

/// What an atomic writes, given the `old` contents and its `data`. Every atomic returns `old`.
///
/// The data is `I32` or `I64`; for `FAdd`, `FMin` and `FMax` it is `F32`, and for `FAdd` also `F16x2`.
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
    /// `old + data`
    FAdd,
    /// `minnum(old, data)`
    FMin,
    /// `maxnum(old, data)`
    FMax,
}

impl AtomicOp {
    /// Whether it works on floats rather than integers.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FMin | Self::FMax)
    }

    /// The number of data operands.
    pub const fn data_operands(self) -> usize {
        if matches!(self, Self::CompareSwap) { 2 } else { 1 }
    }
}

/// An ordering of memory accesses that has no address of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fence {
    /// At least `Acquire` or `Release`.
    pub ordering: Ordering,
    /// Who must see the order.
    pub scope: Scope,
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
