//! What a wave of the device finds outside itself.

mod memory;

pub use self::memory::{Allocation, Memory, OutOfBounds, OutOfMemory};
