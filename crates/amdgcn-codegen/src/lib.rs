//! Internal to amdgcn-lower: from shader IR to machine code.

pub mod cfg;
mod error;
pub mod finish;
pub mod machine;
pub mod mir;
mod pending;
pub mod uniformity;

pub use error::Error;
pub use pending::{Insight, Live, compile, emit, inspect};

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
