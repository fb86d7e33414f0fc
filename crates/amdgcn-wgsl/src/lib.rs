//! Compiles WGSL to machine code for AMD GPUs. naga reads the source, and the public builder of `amdgcn-lower` does the
//! rest. Nothing here links LLVM.
//!
//! ```
//! use amdgcn_lower::{Compiler, Target};
//! use amdgcn_wgsl::{Module, Pipeline, UserData};
//!
//! let module = Module::parse(
//!     "@group(0) @binding(0) var<storage, read_write> numbers: array<f32>;
//!      @compute @workgroup_size(64) fn halve(@builtin(global_invocation_id) id: vec3u) { numbers[id.x] /= 2; }",
//! )?;
//! let translation = module.translate("halve", &Target::new("gfx1100")?, &Pipeline::default())?;
//! assert_eq!(translation.layout.user_data, [UserData::Group(0)]);
//!
//! let binary = Compiler::new(translation.options()).compile(&translation.shader)?;
//! assert!(binary.assembly().contains("buffer_store_b32"));
//! # Ok::<(), amdgcn_wgsl::Error>(())
//! ```
//!
//! naga recurses on the nesting of its input. Give a thread [`STACK_BYTES`] for source that you do not know.

#![warn(missing_docs, clippy::print_stdout, clippy::print_stderr, clippy::exit)]
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod error;
mod layout;
mod lines;
mod module;
mod pipeline;
mod prepare;
mod reflect;
mod translate;

pub use self::error::Error;
pub use self::layout::{
    Binding, Count, Dimension, Layout, Location, Resource, SLOT_BYTES, Scalar, Stage, UserData,
};
pub use self::module::{Module, Translation};
pub use self::pipeline::Pipeline;
pub use self::prepare::{SOURCE_BYTES, STACK_BYTES};
