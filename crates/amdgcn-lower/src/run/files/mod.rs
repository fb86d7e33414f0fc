//! Buffers and images from `.png` and `.npy` files: all that `amdgcn-lower run` and `amdgcn-wgsl run` share.
//! It needs the feature `files`.
//!
//! A [`Value`] is what a command line gives for an argument, and `docs/run.md` has its grammar. A [`Session`]
//! makes buffers and images of such values, and saves the outputs after the run.
//!
//! ```no_run
//! use amdgcn_lower::run::{Device, files::Session};
//! use amdgcn_lower::{Target, image::Dim};
//!
//! let mut session = Session::new(Device::new(&Target::new("gfx1100")?));
//! let picture = session.image(&"inout:before.png:after.png".parse()?, Dim::D2, None)?;
//! // Run something with `session.device` and `picture.descriptor()`.
//! session.save()?;
//! # Ok::<(), amdgcn_lower::Error>(())
//! ```

mod memory;
mod session;
mod sizes;
mod texels;
mod value;

pub use self::memory::Memory;
pub use self::session::Session;
pub use self::sizes::parse_sizes;
pub use self::value::Value;
