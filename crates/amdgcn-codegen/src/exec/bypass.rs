//! Jump threading on the logical CFG: leads edges past the blocks that were made for copies and got none.
//! Each would cost a switch of `exec`. ACO's `jump_threading` does the same on its linear CFG.

use amdgcn_ir::Context;

use crate::mir::{BlockId, Function};

pub fn bypass_empty_blocks(function: &mut Function, _: &Context<'_>) {
    let mut preds = function.predecessors();
    let is_header: Vec<bool> =
        preds.iter().zip(0..).map(|(preds, id)| preds.iter().any(|&pred| pred >= id)).collect();
    let mut origins: Vec<BlockId> = (0..function.blocks.len() as BlockId).collect();
    for id in 1..function.blocks.len() as BlockId {
        let block = &function.blocks[id as usize];
        let (&[from], &[to], 1, true) =
            (&preds[id as usize][..], &block.succs[..], block.insts.len(), block.phis.is_empty())
        else {
            continue;
        };
        // A loop keeps its preheader and its latch.
        if is_header[to as usize] || function.blocks[from as usize].succs.contains(&to) {
            continue;
        }
        let rename = |block: &mut BlockId, old: BlockId, new: BlockId| {
            *block = if *block == old { new } else { *block }
        };
        function.blocks[from as usize].succs.iter_mut().for_each(|succ| rename(succ, id, to));
        if let [only] = &mut preds[to as usize][..] {
            *only = from;
        }
        origins[id as usize] = from;
    }
    function.rename_phi_preds(|_, pred| origins[pred as usize]);
    let kept: Vec<BlockId> =
        (0..).zip(origins).filter(|(id, origin)| id == origin).map(|(id, _)| id).collect();
    if kept.len() < function.blocks.len() {
        function.reorder(&kept);
    }
}
