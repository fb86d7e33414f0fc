//! Float and integer primitives on raw bits, shared by the interpreter and the wave simulator.
//!
//! Approximate hardware functions (`rcp`, `sqrt`, `exp2`, `sin` ...) are rounded from double precision.

mod atomic;
mod convert;
mod divide;
pub mod dot;
mod float;
mod format;
mod graphics;
mod int;
mod lanes;
mod mode;
mod trig;

pub use atomic::AtomicOp;
pub use convert::*;
pub use divide::{div_fixup, div_fmas, div_scale};
pub use float::Float;
pub use format::Format;
pub use graphics::cube;
pub use int::*;
pub use lanes::{MAX_LANES, Row, dpp_source, permute_width, swizzle_source};
pub use mode::ModeBits;
pub use trig::trig_preop;
