//! The copies that make the registers at the end of a block agree with those of its successors.

use smallvec::{SmallVec, smallvec};

use super::assign::Assignment;
use super::bank::{Bank, Slot};
use super::liveness::Liveness;
use super::parallel_copy::ParallelCopy;
use super::slots::SlotSet;
use crate::mir::{Block, BlockId, Function, Inst, Op, Operand, Phi};

struct Edge {
    to: BlockId,
    copy: ParallelCopy,
    /// The registers that matter to the successor before the copy, and after it.
    before: SlotSet,
    after: SlotSet,
}

/// Adds the copies. An edge that needs a block of its own gets one at the end of the function.
pub fn resolve(
    function: &mut Function,
    bank: &Bank,
    liveness: &Liveness,
    assignment: &mut Assignment,
) -> Option<()> {
    let preds = function.predecessors();
    for from in 0..preds.len() {
        let succs = function.blocks[from].succs.iter();
        let edges: SmallVec<[Edge; 2]> =
            succs.map(|&to| edge(function, from, to, bank, liveness, assignment)).collect::<Option<_>>()?;
        let mut needed: SmallVec<[SlotSet; 2]> = edges.iter().map(|edge| edge.before).collect();
        for (index, Edge { to, copy, before, after }) in edges.into_iter().enumerate() {
            if copy.is_empty() {
                continue;
            }
            let needed_by_other = needed.get(1 - index).copied().unwrap_or_default();
            let spares_other = (copy.destinations() & needed_by_other).is_empty();
            let mut moves = Vec::new();
            if let Some(spare) = copy.emit(bank, before | after | needed_by_other, &mut moves) {
                assignment.used = assignment.used.max(spare + 1);
            }
            if spares_other {
                function.blocks[from].insert_at_end(moves);
                needed[index] = after;
            } else {
                split(function, from as BlockId, to, moves, bank);
            }
        }
    }
    Some(())
}

fn edge(
    function: &Function,
    from: usize,
    to: BlockId,
    bank: &Bank,
    liveness: &Liveness,
    assignment: &Assignment,
) -> Option<Edge> {
    let mut edge =
        Edge { to, copy: ParallelCopy::default(), before: SlotSet::default(), after: SlotSet::default() };
    let live_in = liveness.live_in(to as usize).map(Operand::Value);
    let carried = live_in.zip(assignment.boundaries[to as usize].entry.iter().copied().map(Slot::from));
    let phis = function.blocks[to as usize].phis.iter();
    let merged = phis.filter_map(|phi| Some((phi.from(from as BlockId)?, bank.slots(phi.def)?.start)));
    for (operand, slot) in carried.chain(merged) {
        match operand {
            Operand::Value(value) if value.is_undef() => continue,
            Operand::Value(value) => {
                let source = assignment.at_exit(from, value, liveness)?;
                edge.copy.add(slot, source);
                edge.before.insert(source);
            }
            constant => edge.copy.add_constant(slot, constant),
        }
        edge.after.insert(slot);
    }
    Some(edge)
}

fn split(function: &mut Function, from: BlockId, to: BlockId, mut insts: Vec<Inst>, bank: &Bank) {
    let middle = function.blocks.len() as BlockId;
    let mut phis = Vec::new();
    for phi in &mut function.blocks[to as usize].phis {
        let Some(arrival) = phi.incoming.iter_mut().find(|(pred, _)| *pred == from) else { continue };
        arrival.0 = middle;
        // The new block may run after a loop that `from` is in, when a scalar has moved on to a
        // later iteration. A phi takes it as the lane leaves.
        if let Some(file) = arrival.1.file().filter(|_| phi.is_lane_mask && bank.slots(phi.def).is_none()) {
            let def = function.values.fresh_operand(file, phi.def.width());
            let incoming = smallvec![(from, std::mem::replace(&mut arrival.1, def))];
            phis.push(Phi { def, is_lane_mask: true, incoming });
        }
    }
    insts.push(Inst::new(Op::Jump, &[], &[]));
    function.blocks.push(Block { phis, insts, succs: smallvec![to] });
    function.blocks[from as usize]
        .succs
        .iter_mut()
        .filter(|succ| **succ == to)
        .for_each(|succ| *succ = middle);
}

/// Moves each block from `first_new` on to just after its predecessor.
pub fn place_new_blocks(function: &mut Function, first_new: usize) {
    if function.blocks.len() > first_new {
        let with_new_succs = |(block, id): (&Block, BlockId)| {
            let new = block.succs.clone().into_iter().filter(|&succ| succ as usize >= first_new);
            std::iter::once(id).chain(new)
        };
        let order: Vec<BlockId> =
            function.blocks[..first_new].iter().zip(0..).flat_map(with_new_succs).collect();
        function.reorder(&order);
    }
}
