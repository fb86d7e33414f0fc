//! Kernels, launched as ROCm's runtime launches them.

mod grid;
mod launch;
mod metadata;
mod objects;
mod parameter;

pub use self::launch::Argument;
pub use self::metadata::Kernel;
pub use self::parameter::{Parameter, ParameterKind};
