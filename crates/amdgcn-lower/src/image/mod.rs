//! One image instruction, for a compiler that has its own IR and register allocator.
//!
//! This is the bare instruction. For what a graphics API means by a sample, start at [`texture`](crate::texture).
//!
//! Describe the operation over your own values as an [`ImageOp`], and answer two questions about them as a
//! [`Host`]. You get a [`Layout`]: the cheapest form of the operation, and what each register must hold.
//! Choose the registers, and it gives the bytes.
//!
//! ```
//! use amdgcn_lower::image::{Dim, Dword, Host, ImageOp, Operand, Origin, Registers, Usage};
//! use amdgcn_lower::{Options, Target};
//!
//! struct MyIr;
//!
//! impl Host for MyIr {
//!     type Value = &'static str;
//!
//!     fn origin(&self, operand: Self::Value) -> Origin<Self::Value> {
//!         if operand == "0.0" { Origin::Constant(0) } else { Origin::Unknown }
//!     }
//!
//!     fn usage(&self, result: Self::Value) -> Usage {
//!         if result == "green" { Usage::Whole } else { Usage::Unused }
//!     }
//! }
//!
//! let sample = ImageOp::sample(Dim::D2, &["u", "v"]).lod("0.0");
//! let results = ["red", "green", "blue", "alpha"];
//! let layout = sample.lower(&results, &MyIr, &Target::new("gfx1100")?, &Options::default())?.unwrap();
//!
//! // The LOD is gone, each coordinate may be in any register, and only one channel is fetched.
//! let whole = |value| Dword::Whole(Operand::Value(value));
//! assert_eq!(layout.address, [[whole("u")], [whole("v")]]);
//! assert_eq!(layout.results, [Dword::Whole("green")]);
//!
//! let instruction = layout.encode(&Registers { data: 0, address: &[4, 9], resource: 0, sampler: 8 })?;
//! assert_eq!(instruction.assembly, "image_sample_lz v0, [v4, v9], s[0:7], s[8:11] dmask:0x2 dim:SQ_RSRC_IMG_2D");
//! assert_eq!(instruction.bytes.len(), 12);
//! # Ok::<(), amdgcn_lower::Error>(())
//! ```
//!
//! What surrounds the instruction stays your job: uniform descriptors, whole-quad mode, the wait for the
//! result, and hazards.

mod encode;
mod kinds;
mod layout;
mod op;
mod ray;

pub use amdgcn_image::Atomic;
pub use amdgcn_image::rewrite::{Host, Operand, Origin, Usage};

pub use self::encode::{Instruction, Registers};
pub use self::kinds::{Dim, Ray};
pub use self::layout::{Dword, Layout, Note};
pub use self::op::ImageOp;
