//! A device that runs encoded bytes on real memory: whole dispatches of kernels and compute shaders, and rectangles
//! of pixels. The waves are those of `verify`, with the real texture unit in place of the hash.

mod code;
mod compute;
mod error;
mod kernel;
mod pixels;
mod setup;
mod shader;
#[cfg(test)]
mod tests;
mod workers;

pub use self::code::{Code, describe_object};
pub use self::error::{Error, Fault, Thread};
pub use self::kernel::Kernel;
pub use self::pixels::{Attribute, Rectangle};
pub use self::shader::Shader;
pub use self::workers::{Counts, Options};
pub use crate::grid::Packet;
pub use crate::hardware::{Allocation, Memory, OutOfBounds, OutOfMemory};
pub use crate::loader::LoadError;
pub use crate::world::{PRIVATE_APERTURE, SCRATCH_DESCRIPTOR, SHARED_APERTURE};
