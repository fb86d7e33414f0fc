//! How a run of the reference ends.

use amdgcn_ir::{Block, EntityMap, Inst};

use super::datum::Datum;
use crate::math::MAX_LANES;

/// What the IR does not define, so that a lane which does it can be held to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undefined {
    #[error("branches on a value that the IR leaves undefined")]
    Branch,
    #[error("writes to an address that is undefined, misaligned or outside its variable")]
    Write,
    #[error("reaches `unreachable`")]
    Unreachable,
    #[error("does not end within the step budget")]
    Endless,
    #[error("traps or halts the wave")]
    Halt,
    #[error("has a barrier that not all work-items reach")]
    Barrier,
}

/// How a run of the reference ended. Its effects are in the world.
pub struct Outcome {
    /// The lanes that started, and those of them that were neither killed nor demoted.
    pub started: u64,
    pub live: u64,
    /// The lanes that returned, and for each returned value what it is in each lane.
    pub returned: u64,
    pub results: Vec<[Datum; MAX_LANES]>,
    /// The lanes that did something undefined, and the first such thing.
    pub spoiled: u64,
    pub undefined: Option<(Undefined, Option<Inst>)>,
    /// Whether a live lane took a derivative of an undefined value, or any lane may read from an undefined address.
    pub undef_derivatives: bool,
    pub undef_addresses: bool,
    /// The live lanes that ran each block.
    pub blocks_run: EntityMap<Block, u64>,
    pub steps: u64,
    /// The steps, each weighed by what it cost.
    pub work: u64,
}
