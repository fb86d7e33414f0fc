//! The typed image operation. Internal to `amdgcn-lower`: no promise of stability.
//!
//! This crate knows what the hardware wants of an image instruction, and not whose values it holds.

mod call;
mod desc;
mod error;
mod intrinsic;
mod op;
mod part;
mod validate;

pub use amdgcn_isa::image::{AtomicOp, BaseOp, Dim, Dmask, Level, Packing, RayQuery, Sampling};
pub use call::{Argument, Call, Described, Element, Piece, Type};
pub use desc::{CachePolicy, ImageDesc};
pub use error::{ImageError, ImageWarning};
pub use intrinsic::{ArgumentPositions, Intrinsic};
pub use op::ImageOp;
pub use part::{Part, Scalar};
