//! The typed image operation. Internal to `amdgcn-lower`: no promise of stability.
//!
//! This crate knows what the hardware wants of an image instruction, and not whose values it holds.

mod atomic;
mod cache;
mod call;
mod desc;
mod error;
mod explain;
mod intrinsic;
mod layout;
mod lowering;
mod op;
mod part;
mod resolve;
pub mod rewrite;
pub mod texture;
mod types;
mod validate;

pub use amdgcn_isa::image::{AtomicOp, BaseOp, Dim, Dmask, Level, Packing, RayQuery, Sampling};
pub use atomic::{Atomic, atomic_opcode};
pub use cache::CachePolicy;
pub use call::{Argument, Call, Described, Piece};
pub use desc::ImageDesc;
pub use error::{ImageError, ImageWarning};
pub use intrinsic::{ArgumentPositions, Intrinsic};
pub use layout::{Dword, Dwords};
pub use lowering::Lowering;
pub use op::ImageOp;
pub use part::{Part, Scalar};
pub use types::{Element, Type};
