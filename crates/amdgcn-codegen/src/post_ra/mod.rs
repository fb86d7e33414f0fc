//! The passes after register allocation, which make code that the hardware runs correctly and well.
//!
//! Their order matters. Instructions are final before their waits are computed, a wait may end a hazard,
//! and clauses and delays only describe what is there by then.

mod clauses;
mod dataflow;
mod dead_salu;
mod delay_alu;
mod edits;
mod export_priority;
mod hazards;
pub mod lower;
mod regs;
mod rounding;
mod shift64;
mod shrink;
mod vopd;
mod waitcnt;

pub use clauses::form_clauses;
pub use dead_salu::remove_dead_salu;
pub use delay_alu::insert_delay_alu;
pub use export_priority::set_export_priority;
pub use hazards::mitigate_hazards;
pub use rounding::switch_rounding;
pub use shift64::pad_shift64;
pub use shrink::shrink;
pub use vopd::form_vopd;
pub use waitcnt::insert_waitcnt;
