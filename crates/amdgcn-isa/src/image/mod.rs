//! Image instructions of every generation: MIMG, its NSA form, VIMAGE and VSAMPLE.
//!
//! An image instruction is a [`BaseOp`] with the fields of [`ImageMods`]. Its register counts are no
//! part of the opcode: they follow from those fields, and are computed instead of listed.
//!
//! [`ImageInst`] names the operands. As a general [`Inst`](crate::Inst) they are:
//!
//! | | |
//! |---|---|
//! | `defs` | the result, if any; for the ray queries that update the ray, then origin and direction |
//! | `srcs` | see [`ImageSrc`](crate::ImageSrc) |
//!
//! Incoming data is that of a store or an atomic, or the zeroed result under TFE or LWE. Where there
//! is a result too, both start at one register.

mod base;
mod check;
mod codec;
mod dim;
mod dmask;
mod format;
mod inst;
mod listing;
mod mods;
mod numbers;
mod parse;
mod print;
mod scanner;
mod unit;
mod variant;

pub use base::{AtomicOp, BaseOp, Level, Packing, RayQuery, Sampling};
pub use check::{Field, ImageInstError};
pub use codec::is_image;
pub use dim::Dim;
pub use dmask::Dmask;
pub use inst::{ImageInst, Slots};
pub use listing::{ListingError, assemble, disassemble};
pub use mods::{ImageCache, ImageFlags, ImageMods};
pub use scanner::SyntaxError;
pub use unit::{D16Format, ImageUnit};
pub use variant::{Encoding, Variant};
