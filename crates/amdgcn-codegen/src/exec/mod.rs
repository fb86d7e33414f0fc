//! The passes that decide which lanes run each instruction.

mod builder;
mod bypass;
mod enter;
mod initial;
mod insert_exec_mask;
mod kill;
mod leave;
mod linearizer;
mod plan;
mod state;
mod stay_in_wqm;
mod waterfall;
mod wqm;
mod wqm_analysis;
mod wwm;

pub use bypass::bypass_empty_blocks;
pub use insert_exec_mask::insert_exec_mask;
pub use stay_in_wqm::stay_in_wqm;
pub use wwm::lower_wwm;
