//! The natural loops of a reducible graph and how they nest (LLVM's `LoopInfo`).
//!
//! Each loop is found by a walk back from its latches, inner loops first, and union-find steps over the loops
//! already found (Tarjan, "Testing flow graph reducibility", 1974).

use petgraph::unionfind::UnionFind;

use super::graph::{Edges, Order};
use crate::{Entity, EntityMap};

/// How deep loops may nest. Several passes visit a block once for each loop around it.
pub const DEEPEST_LOOP: u32 = 256;

/// Why a graph has no tree of loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoopError<N> {
    /// A cycle can be entered at more than one block, and this is one of them.
    #[error("a loop has more than one entry")]
    Irreducible(N),
    /// This header lies in too many loops.
    #[error("loops nest more than {DEEPEST_LOOP} deep")]
    TooDeep(N),
}

/// A loop goes by the name of its header.
#[derive(Clone, Debug)]
pub(super) struct Loops<N> {
    /// The innermost loop around each block. A header is not around itself.
    pub enclosing: EntityMap<N, Option<N>>,
    pub is_header: EntityMap<N, bool>,
}

impl<N: Entity> Loops<N> {
    pub fn new(order: &Order<N>, preds: &EntityMap<N, Edges<N>>) -> Result<Self, LoopError<N>> {
        let count = preds.len();
        let mut loops =
            Self { enclosing: EntityMap::filled(count, None), is_header: EntityMap::filled(count, false) };
        let mut nests = UnionFind::new(count);
        // For each set of `nests`, by its representative: the outermost header, and how deep loops nest in it.
        let mut outermost: Vec<(N, u32)> = (0..count).map(|index| (N::from_index(index), 0)).collect();
        let mut work: Vec<N> = Vec::new();
        for &header in order.nodes.iter().rev() {
            work.extend(preds[header].iter().filter(|&&pred| order.is_back_edge(pred, header)));
            loops.is_header[header] = !work.is_empty();
            let mut depth = 1;
            while let Some(member) = work.pop() {
                let (block, inner_depth) = outermost[nests.find_mut(member.index())];
                if order.position(block) < order.position(header) {
                    return Err(LoopError::Irreducible(header));
                }
                if block != header {
                    depth = depth.max(inner_depth + 1);
                    loops.enclosing[block] = Some(header);
                    nests.union(block.index(), header.index());
                    work.extend(&preds[block]);
                }
                outermost[nests.find_mut(header.index())] = (header, depth);
            }
            if depth > DEEPEST_LOOP {
                return Err(LoopError::TooDeep(header));
            }
        }
        Ok(loops)
    }
}
