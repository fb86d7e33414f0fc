//! Arrays in `.png` and `.npy` files, and outputs that are written whole or not at all. Internal to
//! `amdgcn-lower`: its interface changes without notice.

mod array;
mod error;
mod kind;
mod npy;
pub mod output;
mod png;

pub use array::{Array, Element, Layout, MOST_BYTES};
pub use error::Error;
pub use kind::FileKind;
