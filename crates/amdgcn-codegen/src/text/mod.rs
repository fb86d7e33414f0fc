//! The machine IR and machine code as text (`.mir`).
//!
//! ```text
//! machine_function "tint" {
//! bb0:
//!   off, [%v1, %v2] = entry
//!   %v3 = v_mul_f32 %v1, 0x3f000000 (mods=valu(neg=1))
//!   return off, [%v3, %v=0x0, %v_]
//! }
//! ```
//!
//! An instruction is its results, mnemonic, sources, other fields, and after `->` its successors. `%v3`, `%s3` and
//! `%w3` are virtual registers. In a tuple, `%v=0x0` is a constant and `%v_` is undefined. A `program` is machine
//! code in the same syntax, with only physical registers.

mod parse;
mod print;
mod registers;

pub use parse::{parse_function, parse_program};
pub use print::display_physical;
