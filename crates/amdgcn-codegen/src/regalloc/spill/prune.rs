//! Keeps only the reloads, phis and constants that some instruction reads, directly or through others.

use smallvec::SmallVec;

use super::plan::{Action, Plan};
use crate::buckets::Buckets;
use crate::mir::{Function, Operand, Value, Values};

/// Prunes the plan and the phis, and returns by value whether it needs a slot.
pub fn prune(function: &mut Function, plan: &mut Plan) -> Vec<bool> {
    resolve_trivial_phis(function, plan);
    let (values, file) = (&function.values, plan.file);
    // The graph has a node for each name's register, and one for each value's slot.
    let names = values.count(file);
    let (register, slot) = (|name: Value| name.index() as u32, |value: Value| (names + value.index()) as u32);
    let (mut needs, mut work) = (Vec::new(), Vec::new());
    for block in &function.blocks {
        for (phi, def) in block.phis.iter().filter_map(|phi| Some((phi, phi.value_in(file)?))) {
            let operands = phi.incoming.iter().flat_map(|(_, operand)| values.of(operand));
            needs.extend(operands.map(|&name| (register(def), register(name))));
        }
        work.extend(block.insts.iter().flat_map(|inst| values.in_file(&inst.srcs, file)).map(register));
    }
    for &(_, action) in &plan.actions {
        let loaded = plan.loaded_by(action).map(slot);
        needs.extend(match action {
            Action::Reload { name, .. } => loaded.map(|from| (register(name), from)),
            Action::FeedPhi { phi, name, .. } => name.map(register).or(loaded).map(|from| (slot(phi), from)),
        });
    }
    // A store reads the value under its first name.
    needs.extend(plan.evictions.iter().map(|&(value, _)| (slot(value), register(value))));
    let nodes = names + plan.constants.len();
    let (needs, mut is_needed) = (Buckets::new(nodes, &needs), vec![false; nodes]);
    while let Some(node) = work.pop() {
        if !std::mem::replace(&mut is_needed[node as usize], true) {
            work.extend_from_slice(&needs[node as usize]);
        }
    }
    for block in &mut function.blocks {
        block.phis.retain(|phi| phi.value_in(file).is_none_or(|def| is_needed[def.index()]));
    }
    plan.actions.retain(|&(_, action)| match action {
        Action::Reload { name, .. } => is_needed[register(name) as usize],
        Action::FeedPhi { phi, .. } => is_needed[slot(phi) as usize],
    });
    let has_slot = is_needed.split_off(names);
    plan.is_read = is_needed;
    has_slot
}

fn resolve_trivial_phis(function: &mut Function, plan: &mut Plan) {
    if plan.trivial_phis.is_empty() {
        return;
    }
    for block in &mut function.blocks {
        let incoming = block.phis.iter_mut().flat_map(|phi| &mut phi.incoming).map(|(_, operand)| operand);
        let operands = incoming.chain(block.insts.iter_mut().flat_map(|inst| &mut inst.srcs));
        for operand in operands.filter(|operand| operand.is_in(plan.file)) {
            resolve(operand, &mut function.values, plan);
        }
    }
    let mut actions = std::mem::take(&mut plan.actions);
    for (_, action) in &mut actions {
        if let Action::FeedPhi { name: Some(name), .. } = action {
            *name = plan.resolve(*name);
        }
    }
    plan.actions = actions;
}

fn resolve(operand: &mut Operand, values: &mut Values, plan: &Plan) {
    let names: SmallVec<[Value; 16]> = values.of(operand).iter().map(|&name| plan.resolve(name)).collect();
    if names[..] != *values.of(operand) {
        *operand = values.operand(&names);
    }
}
