//! A whole shader or kernel, through a typed builder.
//!
//! Values are scalars, one for each lane. Control flow is blocks and branches, and [`Variable`]s carry values
//! between them. The builder checks each step, and [`Builder::finish`] reports all that was wrong.
//!
//! ```
//! use amdgcn_lower::image::{Dim, ImageOp};
//! use amdgcn_lower::shader::{BinaryOp, Builder, Interpolation, Output, Stage, Type};
//! use amdgcn_lower::{Compiler, Target};
//!
//! let mut b = Builder::new("tint", Stage::Pixel, &Target::new("gfx1100")?);
//! let texture = [(); 8].map(|()| b.user_data(Type::U32));
//! let sampler = [(); 4].map(|()| b.user_data(Type::U32));
//! let gain = b.user_data(Type::F32);
//! let uv = [0, 1].map(|channel| b.interpolate(0, channel, Interpolation::Perspective));
//!
//! let texel = b.image(&ImageOp::sample(Dim::D2, &uv), texture, Some(sampler), Type::F32);
//! let grey = b.binary(BinaryOp::Mul, texel[1], gain);
//! let opaque = b.f32(1.0);
//! let shader = b.finish(&[Output::Color(0, [grey, grey, grey, opaque])])?;
//!
//! let binary = Compiler::default().compile(&shader)?;
//! let function = &binary.functions()[0];
//! assert!(!function.code.is_empty() && function.vgprs < 8 && function.sgprs >= 14);
//! assert!(binary.report().to_string().contains("dmask 0x2"));
//! shader.verify(&binary)?;
//! # Ok::<(), amdgcn_lower::Error>(())
//! ```
//!
//! Sums, products, quotients and square roots are correctly rounded, unless [`Options::float_rules`](crate::Options)
//! allows what Vulkan does. The other functions have the hardware's precision. `F32` denormals are flushed, unless
//! [`Builder::keep_denormals`] says otherwise.

mod access;
mod arithmetic;
mod bits;
mod bounds;
mod builder;
mod builtin;
mod control;
mod convert;
mod export;
mod finish;
mod finished;
mod flow;
mod image;
mod interpolate;
mod lanes;
mod locations;
mod memory;
mod ngg;
mod operand;
mod ops;
mod pixel_outputs;
mod scan;
mod shorthand;
mod stage;
mod start;
mod subgroup;
mod texture;
mod types;
mod user_data;
mod vertex_outputs;

pub use amdgcn_ir::ExportFormat;

pub use self::builder::Builder;
pub use self::finished::Shader;
pub use self::memory::Memory;
pub use self::operand::Operand;
pub use self::ops::{AtomicOp, BinaryOp, Packing, Scope, UnaryOp};
pub use self::stage::{Argument, Builtin, Interpolation, Output, Stage};
pub use self::types::{Block, Type, Value, Variable};
