//! Texture operations as the graphics APIs have them, and their expansion into what the hardware has.
//!
//! [`FixUp`] says what an operation needs on a chip, and [`expand`] builds it through an [`Emitter`], which the
//! shader IR and a host's IR each implement. Mesa does this in `ac_nir_lower_tex_coords`, `ac_nir_lower_resinfo`
//! and ACO's instruction selection, and LLPC in its `ImageBuilder`.

mod check;
mod cube;
mod desc;
mod emitter;
mod error;
mod expand;
mod expander;
mod fix_up;
mod gather;
mod kinds;
mod op;
mod query;
mod sample;
mod texel;

pub use self::desc::{Kind, Modifiers, Role, TextureDesc};
pub use self::emitter::{Alu, BufferAccess, BufferOp, Emitter, Results};
pub use self::error::TextureError;
pub use self::expand::{expand, resolve, validate};
pub use self::fix_up::FixUp;
pub use self::kinds::{Channel, Shape};
pub use self::op::{Texture, TextureOp};
