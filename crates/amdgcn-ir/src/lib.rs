//! The shader IR of `amdgcn-lower`. This crate is internal: its interface changes without notice.
//!
//! The IR is SSA over scalars. Vectors and structs are split, so an instruction has a list of operands
//! and a list of results: a load of four dwords has four results, and a descriptor is four or eight
//! operands. [`Op`] defines every operation, [`Function`] holds the code, and [`Builder`] makes it.

#![warn(missing_docs)]

pub mod analysis;
mod attributes;
mod builder;
mod context;
mod convention;
mod edit;
mod entity;
mod error;
mod float_mode;
mod float_rules;
mod function;
mod interface;
mod kernel;
mod module;
mod op;
mod options;
mod platform;
mod promise;
mod signature;
mod spelling;
mod ssa;
mod stage_input;
mod symbol;
pub mod text;
mod types;
pub mod verdicts;
mod verify;

pub use attributes::Attributes;
pub use builder::Builder;
pub use context::{CallRecord, Context, TextureRecord};
pub use convention::*;
pub use edit::{Edits, Replacements};
pub use entity::{Block, CalleeId, Entity, EntityMap, GlobalId, Inst, StackSlot, Value, Values, Variable};
pub use error::Error;
pub use float_mode::{DenormalMode, FloatMode};
pub use float_rules::{FloatRules, granted_flags};
pub use function::{Function, Terminator, ValueDef};
pub use interface::{ExportFormat, Interface};
pub use kernel::*;
pub use module::*;
pub use op::*;
pub use options::Options;
pub use platform::*;
pub use promise::Promise;
pub use spelling::did_you_mean;
pub use ssa::SsaUpdater;
pub use stage_input::StageInput;
pub use symbol::*;
pub use types::{Flags, Location, Type};
pub use verify::{VerifyError, verify};
