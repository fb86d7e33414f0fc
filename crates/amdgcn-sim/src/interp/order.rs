//! The order in which a wave visits blocks, so that lanes which parted meet again as early as they can.

use amdgcn_ir::{Block, EntityMap, Function};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// Runs the block for the lanes that wait there.
    Block(Block),
    /// The end of a loop: goes back to this position if lanes wait at the header there.
    Repeat(usize),
}

/// Where a wave goes on: the position of a block's visit, and the index of an instruction in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    pub position: usize,
    pub inst: usize,
}

/// A topological order of the blocks in which each loop is contiguous.
pub fn visits(function: &Function) -> Vec<Visit> {
    let order = function.reverse_postorder();
    let (enclosing, is_header) = loops(function, &order);
    let mut members = EntityMap::filled(function.block_count(), Vec::new());
    for &block in order[1..].iter().rev() {
        members[enclosing[block].unwrap_or(Function::ENTRY)].push(Visit::Block(block));
    }
    let (mut visits, mut pending) = (Vec::new(), vec![Visit::Block(Function::ENTRY)]);
    while let Some(visit) = pending.pop() {
        if let Visit::Block(block) = visit {
            pending.extend(is_header[block].then_some(Visit::Repeat(visits.len())));
            pending.append(&mut members[block]);
        }
        visits.push(visit);
    }
    visits
}

/// How many loops are around each block.
pub fn loop_depths(function: &Function, visits: &[Visit]) -> EntityMap<Block, usize> {
    let (mut depths, mut starts) = (EntityMap::filled(function.block_count(), 0), Vec::new());
    for (position, &visit) in visits.iter().enumerate().rev() {
        match visit {
            Visit::Repeat(start) => starts.push(start),
            Visit::Block(block) => depths[block] = starts.len(),
        }
        starts.pop_if(|start| *start == position);
    }
    depths
}

/// The header of the innermost cycle around each block, its own cycle aside; and which blocks are headers.
///
/// A cycle with several entries has the first of them in `order` as its header (Havlak, 1997).
fn loops(function: &Function, order: &[Block]) -> (EntityMap<Block, Option<Block>>, EntityMap<Block, bool>) {
    let mut positions = EntityMap::filled(function.block_count(), None);
    order.iter().enumerate().for_each(|(position, &block)| positions[block] = Some(position));
    let mut enclosing = EntityMap::filled(function.block_count(), None);
    let mut is_header = EntityMap::filled(function.block_count(), false);
    // The blocks that lead into the middle of each header's cycle.
    let mut side_entries: EntityMap<Block, Vec<Block>> =
        EntityMap::filled(function.block_count(), Vec::new());
    for &header in order.iter().rev() {
        let inside = |block: &Block| positions[*block] >= positions[header];
        let mut pending: Vec<Block> = function.preds(header).iter().copied().filter(inside).collect();
        is_header[header] = !pending.is_empty();
        while let Some(mut block) = pending.pop() {
            while let Some(outer) = enclosing[block] {
                block = outer;
            }
            if block != header {
                enclosing[block] = Some(header);
                for pred in std::mem::take(&mut side_entries[block]).iter().chain(function.preds(block)) {
                    if inside(pred) { &mut pending } else { &mut side_entries[header] }.push(*pred);
                }
            }
        }
    }
    (enclosing, is_header)
}
