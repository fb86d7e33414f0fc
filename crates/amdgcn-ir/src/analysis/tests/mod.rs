//! Each analysis against a naive model of what it claims.

mod control_flow;
mod dice;
mod known_bits;
mod memory;
mod ssa;
mod uniformity;
