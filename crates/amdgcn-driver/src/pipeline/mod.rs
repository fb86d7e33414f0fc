//! The list of passes, and the runner that traces, verifies, prints and skips them.

mod controls;
mod list;
mod pass;
mod run;
mod stage;

pub use self::controls::{Controls, PassInfo, find_pass, passes};
pub(crate) use self::run::Runner;
pub(crate) use self::stage::Stage;
