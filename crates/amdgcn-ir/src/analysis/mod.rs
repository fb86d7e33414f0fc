//! The analyses that the passes share. None changes the code that it reads.
//!
//! Those of control flow work on any [`Graph`], so they serve the machine IR too. Known bits are computed
//! on demand, by [`Function::possible_bits`](crate::Function::possible_bits) and its kin.

mod alias;
mod call_graph;
mod cfg_info;
mod descriptors;
mod dominators;
mod graph;
mod known_bits;
mod loops;
mod memory_ssa;
mod reconvergence;
#[cfg(test)]
mod tests;
mod uniformity;

pub use alias::{ByteRange, Memories, MemoryLocation, Object};
pub use call_graph::check_calls;
pub use cfg_info::CfgInfo;
pub use descriptors::DescriptorSource;
pub use dominators::Dominators;
pub use graph::{Graph, reverse_postorder};
pub use loops::{DEEPEST_LOOP, LoopError};
pub use memory_ssa::{MemorySsa, MemoryState};
pub use reconvergence::Reconvergence;
pub use uniformity::Uniformity;
