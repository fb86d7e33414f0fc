//! The interpreter of the shader IR: the reference that machine code is held to.
//!
//! It runs a whole wave, and keeps track of what the IR leaves undefined (see [`Datum`]), so that it admits every
//! right translation and little else. Helper lanes run everything but writes.

mod alu;
mod ap_int;
mod atomic;
mod control;
mod counters;
mod cross_lane;
mod datum;
mod detour;
mod division;
mod dot;
mod execute;
mod float;
mod fusion;
mod graphics;
mod group;
mod image;
mod integer;
mod interpreter;
mod kernel;
mod memory;
mod objects;
mod order;
mod outcome;
mod plan;
mod pure;
mod races;
mod residue;
mod signals;
mod start;
mod system;
mod tolerance;
pub mod trace;
mod transfer;
mod values;
mod withheld;

pub use datum::Datum;
pub use interpreter::Workspace;
pub use objects::{IMAGE, LdsLayout, LdsVariable};
pub use outcome::{Outcome, Undefined};
pub use plan::{Plan, is_arithmetic};
pub use start::run;
