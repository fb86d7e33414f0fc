//! The shader IR as text (`.sir`), and the pieces that the machine IR's text shares with it.
//!
//! ```text
//! function "tint" (convention=pixel, returns=[(ty=f32, lanes=1)]) {
//!   param %0: f32
//! bb0:
//!   %1: f32 = fmul contract %0, 0.5 !0
//!   return %1
//! }
//! ```
//!
//! An instruction is its results, operation, flags, operands and location. What stands in parentheses is the
//! [`notation`] of a Rust type, so a new operation or field needs no code here.

mod cursor;
pub mod notation;
mod parse;
mod pieces;
mod print;
#[cfg(test)]
mod tests;

pub use cursor::{Cursor, Lines, SyntaxError};
pub use parse::{parse_module, parse_module_with};
pub use pieces::{list, quoted};
