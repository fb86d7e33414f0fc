//! Removes the instructions and phis that no effect, branch or return depends on.

use crate::{EntityMap, Function, Value};

pub(super) fn remove_dead_code(function: &mut Function) {
    let mut live = EntityMap::filled(function.inst_count(), false);
    let mut pending = Vec::new();
    let mut need = |values: &[Value], live: &mut EntityMap<_, bool>| {
        pending.extend_from_slice(values);
        while let Some(value) = pending.pop() {
            if let Some(inst) = function.def_inst(value)
                && !std::mem::replace(&mut live[inst], true)
            {
                pending.extend(function.operands(inst));
            }
        }
    };
    for block in function.blocks() {
        for &inst in function.insts(block) {
            if !function.op(inst).effects().is_removable() {
                live[inst] = true;
                need(function.operands(inst), &mut live);
            }
        }
        need(function.terminator(block).operands(), &mut live);
    }
    for block in function.blocks() {
        function.retain(block, |inst| live[inst]);
    }
}
