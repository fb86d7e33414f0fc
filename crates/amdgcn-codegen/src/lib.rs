//! Internal to amdgcn-lower: from shader IR to machine code.
//!
//! [`compile`] runs the passes; `docs/architecture.md` says what each does.

mod buckets;
mod cfg;
pub mod emit;
mod error;
mod exec;
mod expand;
pub mod finish;
mod limits;
pub mod machine;
mod mir;
mod pipeline;
mod regalloc;
mod schedule;
mod scratch;
mod select;
mod uniformity;

pub use error::Error;
pub use pipeline::{compile, inspect};

/// A function as the register allocator gets it.
#[derive(Clone, Debug)]
pub struct Insight {
    /// The machine IR as text.
    pub mir: String,
    /// For each of its instructions, in order.
    pub pressure: Vec<Live>,
}

/// The values that are live after an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Live {
    pub sgprs: u16,
    pub vgprs: u16,
    pub is_image: bool,
}

/// How to compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub optimize: bool,
    /// Verifies the machine IR, and follows every value through the register allocation.
    pub check_allocation: bool,
    /// Shrinks the register file, down to what the widest instruction needs.
    pub max_sgprs: Option<u16>,
    /// As `max_sgprs`.
    pub max_vgprs: Option<u16>,
}

impl Default for Options {
    fn default() -> Self {
        Self { optimize: true, check_allocation: cfg!(debug_assertions), max_sgprs: None, max_vgprs: None }
    }
}
