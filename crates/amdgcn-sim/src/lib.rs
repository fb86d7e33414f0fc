//! Shows that machine code does what its IR says, by running both. Internal to `amdgcn-lower`: its
//! interface changes without notice.
//!
//! The interpreter runs the IR and the wave simulator the encoded bytes, in the same simulated world and on
//! the same seeded inputs. [`verify`] compares what they leave. The [`device`] runs the same waves on real memory.

mod check;
pub mod device;
mod frames;
mod grid;
mod hardware;
mod inputs;
mod interp;
mod loader;
mod math;
mod search;
#[cfg(test)]
mod testing;
mod texture;
mod wave;
mod world;

pub use check::{Failure, Registers, Report, Settings, Verdict, execute, verify, verify_each};
