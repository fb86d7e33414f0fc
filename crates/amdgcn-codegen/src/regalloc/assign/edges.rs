//! The copies that make the registers at the end of a block agree with those of its successors.
//!
//! They replace the phis, and undo the moves that one arm of a branch made and the other did not.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::assignment::Assignment;
use super::parallel_copy::ParallelCopy;
use super::reg_set::RegSet;
use crate::liveness::Liveness;
use crate::mir::{Block, BlockId, Function, Inst, Op, Operand, Phi};
use crate::regalloc::pool::{PhysReg, RegPool};

/// Adds the copies. An edge that needs a block of its own gets one at the end of the function.
pub fn resolve(
    function: &mut Function,
    pool: &RegPool,
    liveness: &Liveness,
    assignment: &mut Assignment,
) -> Option<()> {
    for from in 0..liveness.preds.len() {
        let succs = function.blocks[from].succs.clone();
        let edges =
            succs.iter().map(|&to| Edge { function, pool, liveness, assignment, from, to: to as usize });
        let copies: SmallVec<[ParallelCopy; 2]> =
            edges.clone().map(|edge| edge.copy()).collect::<Option<_>>()?;
        if copies.iter().all(ParallelCopy::is_empty) {
            continue;
        }
        let registers: SmallVec<[[RegSet; 2]; 2]> =
            edges.map(|edge| edge.registers()).collect::<Option<_>>()?;
        let mut needed: SmallVec<[RegSet; 2]> = registers.iter().map(|&[before, _]| before).collect();
        for (index, copy) in copies.into_iter().enumerate().filter(|(_, copy)| !copy.is_empty()) {
            let [before, after] = registers[index];
            let needed_by_other = needed.get(1 - index).copied().unwrap_or_default();
            let spares_other = (copy.destinations() & needed_by_other).is_empty();
            let mut moves = Vec::new();
            if let Some(spare) = copy.emit(pool, before | after | needed_by_other, &mut moves) {
                assignment.used = assignment.used.max(spare + 1);
            }
            if spares_other {
                function.blocks[from].insert_at_end(moves);
                needed[index] = after;
            } else {
                split(function, from as BlockId, succs[index], moves, pool);
            }
        }
    }
    Some(())
}

struct Edge<'a> {
    function: &'a Function,
    pool: &'a RegPool,
    liveness: &'a Liveness,
    assignment: &'a Assignment,
    from: usize,
    to: usize,
}

impl Edge<'_> {
    /// The register of each value that lives on, after the edge and before it.
    fn carried(&self) -> impl Iterator<Item = (PhysReg, PhysReg)> {
        let before = self.assignment.all_at_exit(self.from, self.liveness.live_in(self.to), self.liveness);
        self.assignment
            .entry(self.to)
            .iter()
            .zip(before)
            .map(|(&after, before)| (after.into(), before.into()))
    }

    /// The register of each phi, with its operand if that is defined.
    fn merged(&self) -> impl Iterator<Item = (PhysReg, Operand)> {
        let phis = self.function.blocks[self.to].phis.iter();
        let merged =
            phis.filter_map(|phi| Some((self.pool.regs(phi.def)?.start, phi.from(self.from as BlockId)?)));
        merged.filter(|(_, operand)| !matches!(operand, Operand::Value(value) if value.is_placeholder()))
    }

    fn copy(&self) -> Option<ParallelCopy> {
        let mut copy = ParallelCopy::default();
        // A block starts from the registers of its first predecessor.
        if self.liveness.preds[self.to][0] as usize != self.from {
            self.carried().for_each(|(after, before)| copy.add(after, before));
        }
        for (reg, operand) in self.merged() {
            match operand {
                Operand::Value(value) => {
                    copy.add(reg, self.assignment.at_exit(self.from, value, self.liveness)?)
                }
                constant => copy.add_constant(reg, constant),
            }
        }
        Some(copy)
    }

    /// The registers that matter to the successor before the copy, and after it.
    fn registers(&self) -> Option<[RegSet; 2]> {
        let [mut before, mut after] = [RegSet::default(); 2];
        for (to, from) in self.carried() {
            before.insert(from);
            after.insert(to);
        }
        for (reg, operand) in self.merged() {
            if let Operand::Value(value) = operand {
                before.insert(self.assignment.at_exit(self.from, value, self.liveness)?);
            }
            after.insert(reg);
        }
        Some([before, after])
    }
}

fn split(function: &mut Function, from: BlockId, to: BlockId, mut insts: Vec<Inst>, pool: &RegPool) {
    let middle = function.blocks.len() as BlockId;
    let mut phis = Vec::new();
    for phi in &mut function.blocks[to as usize].phis {
        let Ok(index) = phi.incoming.binary_search_by_key(&from, |&(pred, _)| pred) else { continue };
        let arrival = &mut phi.incoming[index];
        // The new block may run after a loop that `from` is in, when a scalar has moved on to a
        // later iteration. A phi takes it as the lane leaves.
        if let Some(file) = arrival.1.file().filter(|_| phi.is_lane_mask && pool.regs(phi.def).is_none()) {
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

/// Moves each block from `first_new` on to just after its predecessor, and makes the phis name it.
pub fn place_new_blocks(function: &mut Function, first_new: usize) {
    if function.blocks.len() > first_new {
        let with_new_succs = |(block, id): (&Block, BlockId)| {
            let new = block.succs.clone().into_iter().filter(|&succ| succ as usize >= first_new);
            std::iter::once(id).chain(new)
        };
        let order: Vec<BlockId> =
            function.blocks[..first_new].iter().zip(0..).flat_map(with_new_succs).collect();
        let mut middles = FxHashMap::default();
        for group in order.chunk_by(|_, &next| next as usize >= first_new) {
            middles.extend(
                group[1..]
                    .iter()
                    .map(|&middle| ((function.blocks[middle as usize].succs[0], group[0]), middle)),
            );
        }
        function.rename_phi_preds(|block, pred| middles.get(&(block, pred)).copied().unwrap_or(pred));
        function.reorder(&order);
    }
}
