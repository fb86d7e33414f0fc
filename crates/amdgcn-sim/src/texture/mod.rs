//! The texture unit of the simulated device: image instructions and buffer addressing, on real texels.
//!
//! It reads the descriptors' bits by tables of its own, so that it checks the code that builds them. It has
//! the hardware's quirks that a front end must make up for, each named where it is modelled. What it does
//! not model is an [`Error`].

mod access;
mod buffer;
mod channel;
mod cube;
mod error;
mod execute;
mod field;
mod filter;
mod format;
mod image;
mod layout;
mod lod;
mod sample;
mod sampler;
mod surface;
#[cfg(test)]
pub mod tests;
mod texel;
mod transfer;

pub use access::Access;
pub use buffer::{Buffer, BufferPlace};
pub use error::Error;
pub use execute::{dimension, execute};
