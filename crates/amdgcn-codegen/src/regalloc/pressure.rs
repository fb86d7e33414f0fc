//! How many registers a function needs.

use super::bank::Bank;
use super::liveness::{Demand, Liveness, Position};
use crate::mir::{File, Function, Inst, Value, Values};

/// Follows how many of some values are live, through one block.
pub struct Tally {
    pub live: usize,
    /// By value: where it was last counted out, since an instruction may name it twice.
    released_at: Vec<Position>,
}

impl Tally {
    pub fn new(values: usize) -> Self {
        Self { live: 0, released_at: vec![0; values] }
    }

    /// Steps over an instruction, counting only the values that `counts`.
    #[inline]
    pub fn step(
        &mut self,
        (inst, position): (&Inst, Position),
        (values, file): (&Values, File),
        liveness: &Liveness,
        counts: impl Fn(Value) -> bool,
    ) {
        values.in_file(&inst.srcs, file).for_each(|value| {
            if liveness.dies_at(value, position) && counts(value) {
                self.live -= usize::from(
                    std::mem::replace(&mut self.released_at[value.index()], position) != position,
                );
            }
        });
        self.live += values
            .in_file(&inst.defs, file)
            .filter(|&value| !liveness.dies_at(value, position) && counts(value))
            .count();
    }
}

/// With this many registers the assignment is sure to succeed. Far below the bank's size it is only a bound.
pub fn sufficient(function: &Function, bank: &Bank, liveness: &mut Liveness, peak: usize) -> usize {
    let margin = liveness.widest + 3;
    if peak + margin <= bank.size {
        return peak + margin;
    }
    let (values, file) = (&function.values, bank.file);
    let (mut tally, mut sufficient) = (Tally::new(values.count(file)), 0);
    for (id, block) in function.blocks.iter().enumerate() {
        let start = liveness.enter(id);
        let phis = block.phis.iter().filter_map(|phi| phi.value_in(file));
        tally.live = liveness.live_in(id).len() + phis.filter(|&phi| !liveness.dies_at(phi, start)).count();
        sufficient = sufficient.max(tally.live);
        for (inst, position) in block.insts.iter().zip(start + 1..) {
            if liveness.demands[position as usize] != Demand::Nothing {
                if tally.live + margin > sufficient {
                    sufficient = sufficient.max(tally.live + bank.headroom(inst, values));
                }
                tally.step((inst, position), (values, file), liveness, |_| true);
            }
        }
    }
    sufficient
}
