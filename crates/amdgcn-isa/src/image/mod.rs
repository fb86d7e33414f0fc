//! Image instructions of every generation: MIMG, its NSA form, VIMAGE and VSAMPLE.
//!
//! An image instruction is a [`BaseOp`] with the fields of [`ImageMods`]. Its register counts are no
//! part of the opcode: they follow from those fields, and are computed instead of listed.

mod base;
mod dim;
mod dmask;
mod mods;

pub use base::{AtomicOp, BaseOp, Level, Packing, RayQuery, Sampling};
pub use dim::Dim;
pub use dmask::Dmask;
pub use mods::{ImageCache, ImageFlags, ImageMods};
