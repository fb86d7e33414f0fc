//! Where the fields of image, sampler and buffer descriptors lie on each chip.
//!
//! The names are those of AMD's register specifications. A field that those split over two dwords, as
//! `WIDTH_LO` and `WIDTH_HI`, is one field here. `cargo xtask registers` compares the tables with Mesa's.

mod field;
mod tables;

pub use self::field::Field;
pub use self::tables::{BufferField, ImageField, SamplerField};
