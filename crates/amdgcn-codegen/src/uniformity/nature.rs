//! What an operation's results depend on.

use amdgcn_ir::{AddressSpace, LaneOp, MemoryFlags, Op, RegisterFile, SystemValue};

pub(super) enum Nature {
    Uniform,
    Divergent,
    /// Divergent if any operand is.
    AsOperands,
}

impl Nature {
    #[inline]
    pub fn of(op: Op) -> Self {
        match op {
            // Each lane has its own private memory, and a flat address may point there.
            Op::Load(access) if matches!(access.space, AddressSpace::Private | AddressSpace::Flat) => {
                Self::Divergent
            }
            Op::Load(access) if access.flags.contains(MemoryFlags::UNIFORM) => Self::Uniform,
            Op::Image(desc) if desc.base.writes_memory() || desc.base.has_implicit_derivatives() => {
                Self::Divergent
            }
            Op::Lane(LaneOp::Ballot | LaneOp::ReadFirst | LaneOp::Read)
            | Op::Opaque(RegisterFile::Scalar) => Self::Uniform,
            Op::Lane(
                LaneOp::QuadAny | LaneOp::Wqm | LaneOp::SoftWqm | LaneOp::StrictWqm | LaneOp::StrictWwm,
            ) => Self::AsOperands,
            Op::Lane(_)
            | Op::Atomic(..)
            | Op::BufferAtomic(..)
            | Op::Interp(_)
            | Op::Opaque(RegisterFile::Vector)
            | Op::System(SystemValue::WorkitemId(_) | SystemValue::InitiallyLive | SystemValue::Live) => {
                Self::Divergent
            }
            _ => Self::AsOperands,
        }
    }
}
