//! Forward dataflow over a program's blocks, iterated to a fixed point (Kildall, "A Unified Approach to Global
//! Program Optimization", 1973). Waits and hazards use it to follow what is in flight along every path.

use amdgcn_isa::Inst;

use super::edits::Edits;
use crate::machine::Program;

/// What may be in flight at one point of a program.
pub trait ForwardState: Clone {
    /// Adds what another path has in flight, and says whether that was news.
    fn join(&mut self, other: &Self) -> bool;

    /// Steps over a block, with the edits that make it safe. It may also tighten an instruction's own wait.
    fn transfer(&mut self, insts: &mut [Inst], returns: bool, edits: &mut Edits);
}

/// Runs `entry` through the program until no block's starting state grows, then carries out the edits.
///
/// A block's edits are those of its last run, which started from all that any path brings. A loop is
/// settled before the code after it is looked at, so that code runs once.
pub fn solve_and_edit<T: ForwardState>(program: &mut Program, entry: T) {
    let count = program.blocks.len();
    let (mut starts, mut edits) = (vec![None::<T>; count], vec![Edits::default(); count]);
    let (mut is_due, mut block) = (vec![true; count], 0);
    while block < count {
        let mut next = block + 1;
        if std::mem::take(&mut is_due[block]) {
            let mut state = starts[block].get_or_insert_with(|| entry.clone()).clone();
            let returns = next == count && program.blocks[block].falls_through();
            edits[block].clear();
            state.transfer(&mut program.blocks[block].insts, returns, &mut edits[block]);
            for successor in program.successors(block) {
                if starts[successor].get_or_insert_with(|| entry.clone()).join(&state) {
                    is_due[successor] = true;
                    next = next.min(successor);
                }
            }
        }
        block = next;
    }
    for (block, edits) in program.blocks.iter_mut().zip(&mut edits) {
        edits.apply(&mut block.insts);
    }
}

/// Sets `flag` if `other` is set, and says whether that changed it.
pub fn join_flag(flag: &mut bool, other: bool) -> bool {
    other && !std::mem::replace(flag, true)
}
