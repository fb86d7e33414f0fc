//! Chooses the values that live in memory.

use super::uses::Uses;
use super::{COURIER, distinct_sources, most_for_one_inst};
use crate::buckets::Buckets;
use crate::mir::{Function, Value};
use crate::regalloc::bank::Bank;
use crate::regalloc::liveness::{Demand, Liveness};
use crate::regalloc::pressure::Tally;

/// By value. One walk is enough: a later choice only leaves more room at the points already passed.
pub fn choose(function: &Function, bank: &Bank, liveness: &mut Liveness, uses: &Uses) -> Vec<bool> {
    let (values, file) = (&function.values, bank.file);
    let mut in_memory = vec![false; values.count(file)];
    let mut tally = Tally::new(values.count(file));
    let ample = bank.size.saturating_sub(most_for_one_inst(liveness));
    // The values in registers, among others that have died.
    let mut held: Vec<Value> = Vec::new();
    for (id, block) in function.blocks.iter().enumerate() {
        let start = liveness.enter(id);
        held.clear();
        held.extend(liveness.live_in(id).iter().filter(|value| !in_memory[value.index()]));
        held.extend(
            block
                .phis
                .iter()
                .filter_map(|phi| phi.value_in(file))
                .filter(|&phi| !liveness.dies_at(phi, start)),
        );
        tally.live = held.len();
        for (inst, position) in block.insts.iter().zip(start + 1..) {
            if tally.live >= ample {
                let reloaded = distinct_sources(inst, values, bank, |value| in_memory[value.index()]).len();
                let excess =
                    (tally.live + reloaded + bank.headroom(inst, values) + COURIER).saturating_sub(bank.size);
                if excess > 0 {
                    let sources = distinct_sources(inst, values, bank, |_| true);
                    held.retain(|&value| !liveness.dies_at(value, position - 1));
                    held.sort_by_cached_key(|&value| {
                        (!sources.contains(&value), uses.merit(value, position, liveness))
                    });
                    tally.live = held.len().saturating_sub(excess);
                    held.drain(tally.live..).for_each(|value| in_memory[value.index()] = true);
                }
            }
            if liveness.demands[position as usize] == Demand::Nothing {
                continue;
            }
            tally.step((inst, position), (values, file), liveness, |value| !in_memory[value.index()]);
            values.in_file(&inst.defs, file).for_each(|value| held.push(value));
        }
    }
    add_phis(function, bank, &mut in_memory);
    in_memory
}

/// A phi with an operand in memory lives there too, so that no edge needs more registers than its ends.
fn add_phis(function: &Function, bank: &Bank, in_memory: &mut [bool]) {
    let mut users = Vec::new();
    for phi in function.blocks.iter().flat_map(|block| &block.phis) {
        let Some(def) = phi.value_in(bank.file) else { continue };
        let operands = phi.incoming.iter().flat_map(|(_, operand)| function.values.of(operand));
        operands.for_each(|operand| users.push((operand.index() as u32, def.index() as u32)));
    }
    let users = Buckets::new(in_memory.len(), &users);
    let mut work: Vec<usize> = (0..in_memory.len()).filter(|&value| in_memory[value]).collect();
    while let Some(value) = work.pop() {
        let phis = users[value].iter().map(|&phi| phi as usize);
        work.extend(phis.filter(|&phi| !std::mem::replace(&mut in_memory[phi], true)));
    }
}
