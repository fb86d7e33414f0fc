//! What an operation does besides computing its results from its operands.

use super::{AddressSpace, InterpOp, LaneOp, MemoryAccess, Op, SystemValue, WaveOp};

bitflags::bitflags! {
    /// What limits moving, merging or removing an instruction. Without any, it is pure.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u8 {
        /// Reads memory that can change.
        const READS = 1 << 0;
        /// Writes memory, or orders accesses to it: no `READS` instruction moves across.
        const WRITES = 1 << 1;
        /// Runs even if its results are unused, and keeps its order among such instructions.
        const ORDERED = 1 << 2;
        /// Depends on which lanes are active: stays in its block, and on its side of `CHANGES_LANES`.
        const CONVERGENT = 1 << 3;
        /// Its operands must be computed in the helper lanes too, so it never moves into a branch.
        const NEEDS_HELPERS = 1 << 4;
        /// Must not run in helper lanes.
        const EXACT = 1 << 5;
        /// Changes which lanes are active or live.
        const CHANGES_LANES = 1 << 6;
        /// Accesses memory, even if constant: must not run where the source would not have run it.
        const MAY_FAULT = 1 << 7;
    }
}

impl Effects {
    const STORE: Self = Self::WRITES.union(Self::ORDERED).union(Self::EXACT).union(Self::MAY_FAULT);
    const FENCE: Self = Self::READS.union(Self::WRITES).union(Self::ORDERED);
    const LOAD: Self = Self::READS.union(Self::MAY_FAULT);
    const QUAD: Self = Self::CONVERGENT.union(Self::NEEDS_HELPERS);

    /// Whether the instruction may go if nothing uses its results.
    #[inline]
    pub const fn is_removable(self) -> bool {
        !self.contains(Self::ORDERED)
    }

    /// Whether the instruction is a function of its lane's operands, which may run anywhere.
    #[inline]
    pub const fn is_pure(self) -> bool {
        self.is_empty()
    }

    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}

impl Op {
    /// What limits moving, merging or removing an instruction with this operation.
    #[inline]
    pub fn effects(self) -> Effects {
        use Effects as E;
        match self {
            Self::Phi
            | Self::Unary(_)
            | Self::Binary(_)
            | Self::Ternary(_)
            | Self::Convert(_)
            | Self::Pack(_)
            | Self::Dot { .. }
            | Self::QuadMsad
            | Self::DivScale { .. }
            | Self::DivFmas
            | Self::ICmp(_)
            | Self::FCmp(_)
            | Self::FClass
            | Self::Select
            | Self::ApInt { .. }
            | Self::AddrSpaceCast { .. }
            | Self::GlobalAddress(_)
            | Self::StackAddress(_) => E::empty(),
            Self::Load(access) if !access.is_plain() => E::FENCE | E::MAY_FAULT,
            Self::Load(access) => E::MAY_FAULT | E::READS.when(!access.is_invariant()),
            Self::BufferLoad(access) => E::LOAD | E::FENCE.when(access.volatile),
            Self::ScalarBufferLoad { .. } => E::MAY_FAULT,
            // Helper lanes need their own private memory to hold what they compute.
            Self::Store(access) if access.space == AddressSpace::Private => E::STORE - E::EXACT,
            Self::Store(_) | Self::BufferStore(_) => E::STORE,
            Self::Atomic(..) | Self::BufferAtomic(..) => E::STORE | E::READS,
            Self::FatAccess(kind, access) => {
                Self::access(kind, MemoryAccess { space: AddressSpace::Global, ..access }).effects()
            }
            Self::MemCopy { to, .. } => Self::Store(to).effects() | E::READS,
            Self::MemSet(access) => Self::Store(access).effects(),
            Self::Counter(_) => E::STORE | E::READS | E::CONVERGENT,
            Self::Fence(_) => E::FENCE,
            Self::Image(desc) => {
                E::MAY_FAULT
                    | E::READS.when(desc.base.reads_memory())
                    | E::STORE.when(desc.base.writes_memory())
                    | E::FENCE.when(desc.cache.volatile)
                    | E::QUAD.when(desc.base.has_implicit_derivatives())
            }
            Self::Texture(desc) => {
                E::LOAD.when(!desc.kind.is_query())
                    | E::STORE.when(desc.kind.writes())
                    | E::QUAD.when(desc.has_implicit_derivatives())
            }
            Self::Lane(LaneOp::MbcntLo | LaneOp::MbcntHi) => E::empty(),
            Self::Lane(LaneOp::Wqm) => E::QUAD,
            Self::Lane(_) => E::CONVERGENT,
            Self::System(SystemValue::Live) => E::CONVERGENT,
            // What is being timed stays between the readings. A hardware register may be a clock too.
            Self::System(SystemValue::Clock | SystemValue::RealTime | SystemValue::HardwareRegister(_)) => {
                E::FENCE
            }
            Self::System(SystemValue::Reply { .. }) => E::FENCE,
            Self::System(_) => E::empty(),
            Self::Wave(WaveOp::Kill | WaveOp::Demote | WaveOp::End | WaveOp::Trap) => {
                E::ORDERED | E::CHANGES_LANES
            }
            Self::Wave(WaveOp::InitExec | WaveOp::InitExecFromInput { .. }) => E::ORDERED | E::CONVERGENT,
            Self::Wave(_) => E::FENCE | E::CONVERGENT,
            Self::Opaque(_) => E::ORDERED | E::CONVERGENT,
            // These fill or read the other lanes of each quad that has an active lane.
            Self::Interp(InterpOp::ParamLoad(_) | InterpOp::InRegP10 | InterpOp::InRegP2) => E::CONVERGENT,
            Self::Interp(InterpOp::InRegP10F16 { .. } | InterpOp::InRegP2F16 { .. }) => E::CONVERGENT,
            Self::Interp(_) => E::empty(),
            Self::Call(_) => E::all(),
            Self::Export(_) => E::ORDERED | E::EXACT,
        }
    }
}
