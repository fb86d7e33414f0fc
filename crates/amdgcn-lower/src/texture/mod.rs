//! Texture operations as the graphics APIs have them, with the fix-ups that each chip needs.
//!
//! Describe a [`Texture`] and an operation on it. Then hand that to
//! [`Builder::texture`](crate::shader::Builder::texture), or [`lower`] it into an IR of your own. `docs/textures.md`
//! lists the fix-ups, and what they assume of the descriptors.
//!
//! ```
//! use amdgcn_lower::shader::{Builder, Interpolation, Output, Stage};
//! use amdgcn_lower::texture::{Channel, Shape, Texture};
//! use amdgcn_lower::{Compiler, Target};
//!
//! let mut b = Builder::new("sky", Stage::Pixel, &Target::new("gfx803")?);
//! let sky = Texture::new(Shape::CubeArray, Channel::Float, b.user_descriptor());
//! let sampler = b.user_descriptor();
//! let [x, y, z, layer] = [0, 1, 2, 3].map(|channel| b.interpolate(0, channel, Interpolation::Perspective));
//!
//! let texel = b.texture(&sky.sample(sampler, &[x, y, z]).layer(layer));
//! let shader = b.finish(&[Output::Color(0, [texel[0], texel[1], texel[2], texel[3]])])?;
//!
//! let report = Compiler::default().compile(&shader)?.report().to_string();
//! assert!(report.contains("sample of a cube array") && report.contains("clamp-layer"));
//! # Ok::<(), amdgcn_lower::Error>(())
//! ```

mod host;

pub use amdgcn_image::texture::{Alu, BufferAccess, BufferOp, Channel, Shape, Texture, TextureOp};

pub use self::host::{Emitter, FixUp, ImageAccess, Lowered, lower};
pub use crate::image::Atomic;
