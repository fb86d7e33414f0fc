//! Control flow: its loops and block order, where lanes meet again, and the form that later passes need.

mod normalize;
mod reconvergence;
mod shape;

pub use normalize::normalize;
pub use reconvergence::Reconvergence;
pub(crate) use shape::find_root;
pub use shape::{Irreducible, Node, Shape};
