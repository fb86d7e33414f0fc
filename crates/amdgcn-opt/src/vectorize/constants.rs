//! Moves a load of a buffer's constants up to a load of their neighbours, so that one instruction fetches both.
//!
//! The earlier load shows that the descriptor is valid there, and dwords out of range read as zero. So the move is
//! safe even out of a branch. It saves an instruction and a wait, for SGPRs that are held longer.

use amdgcn_ir::analysis::{CfgInfo, Uniformity};
use amdgcn_ir::{Block, Function, Inst, Op, Type};
use smallvec::SmallVec;

/// The most dwords that move in one function.
const BUDGET: usize = 16;
/// How many of the latest loads are tried.
const WINDOW: usize = 32;
/// The most bytes from the first of two neighbours to the end of the last.
const REACH: u64 = 32;

#[derive(Clone, Copy)]
struct Load {
    inst: Inst,
    start: u64,
    end: u64,
}

impl Load {
    fn new(function: &Function, inst: Inst, uniformity: &Uniformity) -> Option<Self> {
        let Op::ScalarBufferLoad { .. } = function.op(inst) else { return None };
        let (start, results) = (function.as_const(function.operands(inst)[4])?, function.results(inst));
        let is_plain = matches!(function.ty(results.at(0)), Type::I32 | Type::F32) && start % 4 == 0;
        (is_plain && !uniformity.is_divergent(results.at(0))).then(|| Self {
            inst,
            start,
            end: start + 4 * results.len() as u64,
        })
    }

    fn is_beside(self, other: Self, function: &Function) -> bool {
        self.end.max(other.end) - self.start.min(other.start) <= REACH
            && function.op(self.inst) == function.op(other.inst)
            && function.operands(self.inst)[..4] == function.operands(other.inst)[..4]
    }
}

pub(super) fn gather_constants(function: &mut Function, cfg: &CfgInfo, uniformity: &Uniformity) {
    let (mut loads, mut moves, mut budget) =
        (Vec::<Load>::new(), SmallVec::<[(Block, Inst); BUDGET]>::new(), BUDGET);
    for block in function.blocks() {
        let in_earlier_blocks = loads.len();
        for load in function.insts(block).iter().filter_map(|&inst| Load::new(function, inst, uniformity)) {
            // A load must not run more often than before.
            let is_above = |above| {
                cfg.dominators().dominates(above, block)
                    && cfg.innermost_loop(above).is_none_or(|header| cfg.loop_contains(header, block))
            };
            let neighbours = loads[..in_earlier_blocks]
                .iter()
                .rev()
                .take(WINDOW)
                .filter(|other| load.is_beside(**other, function));
            let home = neighbours.map(|other| function.block_of(other.inst)).find(|&home| is_above(home));
            match home.zip(budget.checked_sub(function.results(load.inst).len())) {
                Some((home, left)) => {
                    moves.push((home, load.inst));
                    budget = left;
                }
                None => loads.push(load),
            }
        }
    }
    if !moves.is_empty() {
        moves.into_iter().for_each(|(home, inst)| function.append(home, inst));
        function.drop_moved_insts();
    }
}
