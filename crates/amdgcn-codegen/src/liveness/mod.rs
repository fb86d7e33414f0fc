//! Liveness of the values of one register file, for the scheduler, the spiller and the assignment.
//!
//! It has two stages. [`LiveIntervals`] takes one walk and gives each value one interval without holes,
//! as in linear scan (Poletto and Sarkar, "Linear Scan Register Allocation", 1999). [`Liveness`] builds on
//! it and knows exactly what is live at each block. On SSA with reducible loops that takes two passes and
//! no fixed point (Brandner et al., "Computing Liveness Sets for SSA-Form Programs", 2011).
//! The counterparts are LLVM's `LiveIntervals` and ACO's `live_var_analysis`.

mod intervals;
mod live_sets;
mod loops;
mod value_sets;

pub use intervals::{Constraints, LiveInterval, LiveIntervals, Position};
pub use live_sets::Liveness;
pub use loops::LoopRanges;
