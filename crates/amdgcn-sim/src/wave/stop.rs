//! Why a run ended early.

use std::fmt;

use amdgcn_isa::Reg;

use super::counters::Conflict;
use super::hazards::Hazard;
use crate::texture;

/// A fault in the code, or a limit of the simulator.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Stop {
    /// In bytes from the start of the function.
    pub offset: u32,
    /// The instruction there, as assembly.
    pub instruction: String,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("{0} is read before the wait for its load")]
    ReadBeforeWait(Reg),
    #[error("{0} is overwritten before the wait for its load")]
    OverwriteBeforeWait(Reg),
    #[error("{0} is overwritten before the wait for the store or export that reads it")]
    OverwriteOfStoreData(Reg),
    #[error("the shader returns before the wait for its load into {0}")]
    ReturnBeforeWait(Reg),
    #[error("the shader returns before the wait for {0}")]
    ReturnWhilePending(&'static str),
    #[error("the wave signals the barrier before the wait for {0}")]
    BarrierBeforeWait(&'static str),
    #[error("the wave signals the barrier before the wait for the stores of the shader part before")]
    BarrierBeforeEarlierStores,
    #[error("lane {lane} writes before the wait for a scalar load of the same address, and may overtake it")]
    StoreBeforeScalarLoad { lane: usize },
    #[error(
        "the two offsets of lane {lane} wrap around, which they do not in a swizzled buffer on this chip"
    )]
    SwizzledOffsetWraps { lane: usize },
    #[error("lane {lane} takes a derivative from lane {neighbour}, which did not compute the coordinate")]
    MissingDerivative { lane: usize, neighbour: usize },
    #[error("helper lane {lane} writes memory")]
    HelperWrite { lane: usize },
    #[error("{0} lies beyond the declared registers")]
    Undeclared(Reg),
    #[error("{what} depends on a register that was never written")]
    Undefined { what: &'static str, lane: Option<usize> },
    #[error("lane {lane} addresses LDS beyond the limit in m0")]
    LdsLimit { lane: usize },
    #[error("lane {lane} accesses LDS at an address that is not aligned to the size of the access")]
    LdsAlignment { lane: usize },
    #[error("the hardware drops this atomic in {memory} memory, where the address of lane {lane} may lie")]
    DroppedAtomic { memory: &'static str, lane: usize },
    #[error("hazard: {0} ({0:?})")]
    Hazard(Hazard),
    #[error("hazard if another shader part is joined to this one: {0} ({0:?})")]
    HazardAcrossParts(Hazard),
    /// The device's memory or texture unit refuses it.
    #[error("{why}")]
    Refused { lane: Option<usize>, why: String },
    #[error("the workgroup waits at this barrier, but a thread {instead}")]
    MissedBarrier { lane: usize, instead: &'static str },
    #[error("the jump does not land on an instruction of this function")]
    WildJump,
    #[error("the wave traps or halts")]
    Trap,
    #[error("unknown instruction: {0}")]
    Unknown(String),
    #[error("the simulator does not model {0}")]
    Unsupported(&'static str),
    #[error("the wave did not end within {0} instructions")]
    StepBudget(u64),
}

impl From<Conflict> for Cause {
    fn from(conflict: Conflict) -> Self {
        match conflict {
            Conflict::Read(reg) => Self::ReadBeforeWait(reg),
            Conflict::Overwrite(reg) => Self::OverwriteBeforeWait(reg),
            Conflict::OverwriteOfData(reg) => Self::OverwriteOfStoreData(reg),
        }
    }
}

impl From<texture::Error> for Cause {
    fn from(error: texture::Error) -> Self {
        Self::Refused { lane: error.lane, why: error.cause.to_string() }
    }
}

impl Cause {
    #[cold]
    pub fn refused(lane: Option<usize>, why: impl fmt::Display) -> Self {
        Self::Refused { lane, why: why.to_string() }
    }
}

impl Stop {
    /// Whether the code is wrong. Otherwise it could not be checked.
    pub fn is_fault(&self) -> bool {
        !matches!(self.cause, Cause::Unknown(_) | Cause::Unsupported(_) | Cause::StepBudget(_))
    }

    /// The lane at fault, if there is one.
    pub fn lane(&self) -> Option<usize> {
        match self.cause {
            Cause::MissingDerivative { lane, .. }
            | Cause::HelperWrite { lane }
            | Cause::StoreBeforeScalarLoad { lane }
            | Cause::SwizzledOffsetWraps { lane }
            | Cause::DroppedAtomic { lane, .. }
            | Cause::MissedBarrier { lane, .. }
            | Cause::LdsLimit { lane }
            | Cause::LdsAlignment { lane } => Some(lane),
            Cause::Undefined { lane, .. } | Cause::Refused { lane, .. } => lane,
            _ => None,
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, at {:#x}: `{}`", self.cause, self.offset, self.instruction)
    }
}
