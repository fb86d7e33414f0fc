//! Internal to amdgcn-lower: shader IR interpreter and wave simulator.

pub mod math;
pub mod world;
