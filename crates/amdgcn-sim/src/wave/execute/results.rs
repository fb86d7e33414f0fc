//! What a vector instruction has computed for each lane.

use crate::math::MAX_LANES;
use crate::wave::bits::Bits;

pub type LaneValues = [Bits; MAX_LANES];

/// What an instruction has computed and not yet written.
pub struct Results {
    pub lanes: u64,
    pub values: LaneValues,
    /// The carry of each lane.
    pub flags: Bits,
}

impl Results {
    pub const fn new(lanes: u64) -> Self {
        Self { lanes, values: [Bits::ZERO; MAX_LANES], flags: Bits::ZERO }
    }
}
