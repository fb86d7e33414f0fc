//! A device that runs encoded bytes on real memory.

pub use crate::hardware::{Allocation, Memory, OutOfBounds, OutOfMemory};
pub use crate::math::Row;
