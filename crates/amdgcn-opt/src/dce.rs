//! Dead code elimination: removes the instructions and phis that no effect, branch or return depends on.
//!
//! One walk backwards meets every use before its definition, but for what a phi takes round a loop. Dead
//! cycles go too, as in LLVM's `ADCE` and ACO's `dead_code_analysis`.

use amdgcn_ir::{Context, EntityMap, Function, Inst, Value};

/// Runs the pass.
pub fn eliminate_dead_code(function: &mut Function, _: &Context<'_>) {
    let mut needs = Needs {
        function,
        is_used: EntityMap::filled(function.value_count(), false),
        is_live: EntityMap::filled(function.inst_count(), false),
        carried: Vec::new(),
    };
    for block in function.blocks().rev() {
        function.terminator(block).operands().iter().for_each(|&value| needs.is_used[value] = true);
        for &inst in function.insts(block).iter().rev() {
            if function.results(inst).any(|result| needs.is_used[result])
                || !function.op(inst).effects().is_removable()
            {
                needs.keep(inst);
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
