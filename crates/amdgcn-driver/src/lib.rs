//! Runs the passes over a module and reports on them. Internal to `amdgcn-lower`, whose library and tool are
//! both thin layers over this crate.
//!
//! A [`Unit`] is a module whose functions have their targets. It compiles to a [`Compiled`], which gives
//! assembly, an object or a [`Report`].

mod compiled;
mod diagnostic;
mod goal;
#[cfg(feature = "llvm")]
pub mod llvm;
mod lowered;
mod parallel;
mod pipeline;
mod report;
mod shader;
mod target;
pub mod text;
mod unit;
mod verify;

pub use amdgcn_ir::{FloatRules, Options};
pub use compiled::Compiled;
pub use diagnostic::{
    Diagnostic, Error, Severity, error, image_error, only_warnings, texture_error, warning,
};
pub use goal::Goal;
pub use pipeline::{Controls, PassInfo, find_pass, passes};
pub use report::Report;
pub use target::{Feature, Request, check_triple, find_chip};
pub use unit::Unit;
pub use verify::Verified;
