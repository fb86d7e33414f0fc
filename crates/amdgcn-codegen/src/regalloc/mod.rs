//! Register allocation on SSA form, one register file at a time.
//!
//! Spilling and assignment are separate passes (Hack, "Register Allocation for Programs in SSA Form",
//! 2007), as in ACO and NAK: `spill` brings the register pressure down to the size of the file, and
//! `assign` then gives every value a register in one walk. VGPRs are allocated on the logical CFG, so
//! the two sides of a divergent branch share registers. Whole-wave VGPRs and SGPRs are allocated on
//! the linear CFG, once the exec masks are in place; `reserve` keeps VGPRs free for them.

mod assign;
mod check;
mod pool;
mod reserve;
mod spill;
#[cfg(test)]
mod tests;
mod vcc;

pub use assign::{assign_sgprs, assign_vgprs, assign_wwm_vgprs};
pub use reserve::reserve_vgprs;
pub use spill::{lower_sgpr_spills, lower_vgpr_spills, spill_sgprs, spill_vgprs};
pub use vcc::assign_vcc;
