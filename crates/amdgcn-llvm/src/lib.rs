//! Reads LLVM IR into the shader IR. Internal to `amdgcn-lower`: its interface changes without notice.
//!
//! [`Source`] decodes, parses and verifies a file, and finds its lines again. [`walk`] turns a module's
//! functions into shader IR, and lists their image calls even where it cannot. [`Definition`] rewrites those
//! calls in place.

#![warn(missing_docs)]

mod body;
mod error;
mod ffi;
pub mod limits;
mod rewrite;
mod screen;
mod source;
mod walk;

pub use error::Error;
pub use inkwell;
pub use rewrite::{Definition, Rewritten, definitions};
pub use source::{Source, print, triple, verify};
pub use walk::{ImageCall, Walked, WalkedFunction, walk};
