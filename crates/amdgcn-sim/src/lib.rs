//! Shows that machine code does what its IR says, by running both. Internal to `amdgcn-lower`: its
//! interface changes without notice.
//!
//! The interpreter runs the IR and the wave simulator the encoded bytes, in the same simulated world and on
//! the same seeded inputs. [`verify`] compares what they leave.

mod check;
pub mod device;
mod frames;
mod hardware;
mod inputs;
mod interp;
mod math;
mod search;
#[allow(dead_code, unused_imports)]
mod texture;
mod wave;
mod world;

pub use check::{Failure, Registers, Report, Settings, Verdict, execute, verify, verify_each};
