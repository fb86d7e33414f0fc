//! Chooses the values that live in memory.

use super::uses::Uses;
use super::{COURIER, distinct_sources};
use crate::mir::{Function, Value};
use crate::regalloc::bank::Bank;
use crate::regalloc::liveness::Liveness;

/// By value. One walk is enough: a later choice only leaves more room at the points already passed.
pub fn choose(function: &Function, bank: &Bank, liveness: &mut Liveness, uses: &Uses) -> Vec<bool> {
    let (values, file) = (&function.values, bank.file);
    let mut in_memory = vec![false; values.count(file)];
    let mut live: Vec<Value> = Vec::new();
    for (id, block) in function.blocks.iter().enumerate() {
        let start = liveness.enter(id);
        live.clear();
        live.extend(liveness.live_in(id).filter(|value| !in_memory[value.index()]));
        live.extend(block.phis.iter().filter_map(|phi| phi.value_in(file)));
        for (inst, position) in block.insts.iter().zip(start + 1..) {
            live.retain(|&value| !liveness.dies_at(value, position - 1));
            let sources = distinct_sources(inst, values, bank);
            let reloaded = sources.iter().filter(|value| in_memory[value.index()]).count();
            let excess =
                (live.len() + reloaded + bank.headroom(inst, values) + COURIER).saturating_sub(bank.size);
            if excess > 0 {
                live.sort_by_cached_key(|&value| {
                    (!sources.contains(&value), uses.merit(value, position, liveness))
                });
                let kept = live.len().saturating_sub(excess);
                live.drain(kept..).for_each(|value| in_memory[value.index()] = true);
            }
            live.extend(values.in_file(&inst.defs, file));
        }
    }
    liveness.rewind();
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
