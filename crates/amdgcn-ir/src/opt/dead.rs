//! Removes the instructions and phis that no effect, branch or return depends on.
//!
//! One walk backwards meets every use before its definition, but for what a phi takes round a loop.

use crate::{Effects, EntityMap, Function, Inst, Value};

pub(super) fn remove_dead_code(function: &mut Function) {
    sweep(function, Effects::empty());
}

/// Drops as much dead code as llc does at `-O0`: an unused read stays if a write follows it in its block.
/// Blocks must be in reverse postorder.
pub fn remove_unordered_dead_code(function: &mut Function) {
    sweep(function, Effects::READS);
}

/// Keeps the instructions with any of `kept_before_writes` that come before a write in their block.
fn sweep(function: &mut Function, kept_before_writes: Effects) {
    let mut needs = Needs {
        function,
        is_used: EntityMap::filled(function.value_count(), false),
        is_live: EntityMap::filled(function.inst_count(), false),
        carried: Vec::new(),
    };
    for block in function.blocks().rev() {
        function.terminator(block).operands().iter().for_each(|&value| needs.is_used[value] = true);
        let mut kept = Effects::ORDERED;
        for &inst in function.insts(block).iter().rev() {
            let effects = || function.op(inst).effects();
            if function.results(inst).any(|result| needs.is_used[result]) || effects().intersects(kept) {
                needs.keep(inst);
            }
            if !kept.contains(kept_before_writes) && effects().contains(Effects::WRITES) {
                kept |= kept_before_writes;
            }
        }
        for &phi in function.phis(block) {
            if needs.is_used[function.result(phi)] {
                needs.keep(phi);
                let inputs = function.operands(phi).iter().zip(function.preds(block));
                needs.carried.extend(inputs.filter(|&(_, &pred)| pred >= block).map(|(&input, _)| input));
            }
        }
    }
    needs.follow_carried();
    let is_live = needs.is_live;
    function.blocks().for_each(|block| function.retain(block, |inst| is_live[inst]));
}

struct Needs<'f> {
    function: &'f Function,
    is_used: EntityMap<Value, bool>,
    is_live: EntityMap<Inst, bool>,
    /// Values that were found to be used after the walk had passed their definition.
    carried: Vec<Value>,
}

impl Needs<'_> {
    #[inline]
    fn keep(&mut self, inst: Inst) {
        self.is_live[inst] = true;
        self.function.operands(inst).iter().for_each(|&operand| self.is_used[operand] = true);
    }

    fn follow_carried(&mut self) {
        while let Some(value) = self.carried.pop() {
            if let Some(inst) = self.function.def_inst(value)
                && !std::mem::replace(&mut self.is_live[inst], true)
            {
                self.carried.extend(self.function.operands(inst));
            }
        }
    }
}
