//! Compiles shaders and their image operations to machine code for AMD GPUs, from GFX6 to GFX12.
//!
//! There are three ways in.
//!
//! | You have | Use | Links LLVM |
//! |---|---|---|
//! | Your own IR and register allocator | [`texture`] for the fix-ups, and [`image`] for the layout and the bytes | no |
//! | Your own front end | [`shader`]: a whole shader, through a builder | no |
//! | LLVM IR | `Compiler::compile_ir` and its relatives, with the feature `llvm22` | yes |
//!
//! Nothing here prints or ends the process unasked. Bad input gives an [`Error`], which lists every fault with its
//! place. Each pass runs in a [`tracing`] span of level `DEBUG`.
//!
//! # Features
//!
//! - `llvm22` reads and rewrites LLVM IR, and re-exports `inkwell`. It links LLVM 22 statically.
//! - `files` lets [`run`] load and save `.png` and `.npy` files. It needs Unix, but no LLVM.
//! - `cli` builds the `amdgcn-lower` tool.
//!
//! All are on by default.

#![warn(missing_docs, unreachable_pub, clippy::print_stdout, clippy::print_stderr, clippy::exit)]
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod binary;
mod compiler;
pub mod descriptor;
pub mod image;
pub mod launch;
#[cfg(feature = "llvm22")]
mod llvm;
pub mod run;
pub mod shader;
mod target;
pub mod texture;

pub use amdgcn_driver::{Diagnostic, Error, Severity};
pub use amdgcn_ir::{FloatRules, Options};
#[cfg(feature = "llvm22")]
pub use amdgcn_llvm::inkwell;

pub use self::binary::{Binary, Function, Report};
pub use self::compiler::Compiler;
#[cfg(feature = "llvm22")]
pub use self::llvm::Rewritten;
pub use self::target::Target;

/// Runs the examples of the manual.
#[cfg(all(doctest, feature = "llvm22"))]
#[doc = include_str!("../../../docs/library.md")]
#[doc = include_str!("../../../docs/descriptors.md")]
#[doc = include_str!("../../../docs/launch.md")]
#[doc = include_str!("../../../docs/textures.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/run.md")]
struct RunManual;
