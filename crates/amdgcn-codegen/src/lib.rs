//! Internal to amdgcn-lower: from shader IR to machine code.
//!
//! The pipeline of `amdgcn-driver` lists these passes in their order.

pub mod abi;
mod buckets;
mod cfg;
pub mod dead_code;
mod dual_issue;
pub mod exec;
mod float_op;
pub mod hoist_m0;
pub mod info;
pub mod isel;
pub mod launch;
mod limits;
mod liveness;
pub mod machine;
pub mod mir;
mod modifiers;
pub mod object;
pub mod pair_lds;
pub mod peephole;
pub mod post_ra;
pub mod regalloc;
pub mod sched;
mod scratch;
pub mod text;
mod window;

use amdgcn_ir::{Error, Options};

/// The values that are live after an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Live {
    pub sgprs: u16,
    pub vgprs: u16,
    pub is_image: bool,
}
