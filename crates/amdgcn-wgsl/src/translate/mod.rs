//! From naga's IR to the builder, in one walk. Every call is inlined.
//!
//! Scalars, vectors, matrices and structs are trees of scalars, in values ([`data`]) and in variables ([`place`]).
//! Arrays are always in memory ([`address`]), and the back end moves the small ones to registers.

mod address;
mod control;
mod data;
mod emitter;
mod entry;
mod expression;
mod globals;
mod inputs;
mod math;
mod memory;
mod operator;
mod outputs;
mod place;
mod shape;
mod state;
mod statement;
mod subgroup;
mod texture;

pub use self::entry::translate;
pub use self::state::Job;
