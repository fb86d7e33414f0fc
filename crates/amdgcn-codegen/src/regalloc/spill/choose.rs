//! Chooses the values that live in memory.

use super::uses::Uses;
use super::{COURIER, distinct_sources, most_for_one_inst};
use crate::mir::{Function, Value};
use crate::regalloc::bank::Bank;
use crate::regalloc::liveness::Liveness;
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
                let sources = distinct_sources(inst, values, bank);
                let reloaded = sources.iter().filter(|value| in_memory[value.index()]).count();
                let excess =
                    (tally.live + reloaded + bank.headroom(inst, values) + COURIER).saturating_sub(bank.size);
                if excess > 0 {
                    held.retain(|&value| !liveness.dies_at(value, position - 1));
                    held.sort_by_cached_key(|&value| {
                        (!sources.contains(&value), uses.merit(value, position, liveness))
                    });
                    tally.live = held.len().saturating_sub(excess);
                    held.drain(tally.live..).for_each(|value| in_memory[value.index()] = true);
                }
            }
            tally.step((inst, position), (values, file), liveness, |value| !in_memory[value.index()]);
            held.extend(values.in_file(&inst.defs, file));
        }
    }
    add_phis(function, bank, &mut in_memory);
    in_memory
}

/// A phi with an operand in memory lives there too, so that no edge needs more registers than its ends.
fn add_phis(function: &Function, bank: &Bank, in_memory: &mut [bool]) {
    let mut users: Vec<(Value, Value)> = Vec::new();
    for phi in function.blocks.iter().flat_map(|block| &block.phis) {
        let operands = phi.incoming.iter().flat_map(|(_, operand)| function.values.of(operand));
        users.extend(operands.filter_map(|&operand| Some((operand, phi.value_in(bank.file)?))));
    }
    users.sort_unstable();
    let mut work: Vec<Value> =
        users.iter().map(|&(operand, _)| operand).filter(|operand| in_memory[operand.index()]).collect();
    work.dedup();
    while let Some(value) = work.pop() {
        let first = users.partition_point(|&(operand, _)| operand < value);
        for &(_, phi) in users[first..].iter().take_while(|&&(operand, _)| operand == value) {
            if !std::mem::replace(&mut in_memory[phi.index()], true) {
                work.push(phi);
            }
        }
    }
}
