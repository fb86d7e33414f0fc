//! The one sharing that llc does even at `-O0`: an image read that its block has just made.

use rustc_hash::FxHashMap;

use crate::{Effects, Function, Inst, Op, Replacements, Value};

/// Gives the uses of a repeated read to the first, and drops it.
pub fn drop_repeated_reads(function: &mut Function) {
    let mut replacements = Replacements::default();
    let mut is_repeat = vec![false; function.inst_count()];
    for block in function.blocks() {
        // By how many writes came before, for a read that they can change.
        let mut made: FxHashMap<(Op, Vec<Value>, u32), Inst> = FxHashMap::default();
        let mut writes = 0;
        for &inst in function.insts(block) {
            let (op, effects) = (function.op(inst), function.op(inst).effects());
            writes += u32::from(effects.intersects(Effects::WRITES | Effects::CHANGES_LANES));
            if matches!(op, Op::Image(_)) && effects.is_removable() {
                let operands =
                    function.operands(inst).iter().map(|&operand| replacements.resolve(operand)).collect();
                let first = *made
                    .entry((op, operands, if effects.contains(Effects::READS) { writes } else { 0 }))
                    .or_insert(inst);
                if first != inst {
                    is_repeat[inst.index()] = true;
                    function
                        .results(inst)
                        .zip(function.results(first))
                        .for_each(|(old, new)| replacements.insert(old, new));
                }
            }
        }
        function.retain(block, |inst| !is_repeat[inst.index()]);
    }
    replacements.apply(function);
}
