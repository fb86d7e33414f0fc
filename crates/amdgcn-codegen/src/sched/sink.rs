//! Moves the last step of each returned value down to the return.
//!
//! There its register is usually free, so that it needs no copy, and the load before it has had the most time.

use super::is_plain_arithmetic;
use crate::mir::{File, Function, Inst, Motion, Op, Operand};

pub fn sink_results(function: &mut Function) {
    let Some(block) =
        function.blocks.iter_mut().find(|block| block.insts.last().is_some_and(|last| last.op == Op::Return))
    else {
        return;
    };
    let values = &function.values;
    let mut is_read = vec![false; values.count(File::Vgpr)];
    let body = block.insts.len() - 1;
    block.insts[..body].iter().for_each(|inst| {
        values.in_file(&inst.srcs, File::Vgpr).for_each(|value| is_read[value.index()] = true)
    });
    let may_sink = |inst: &mut Inst| {
        matches!(inst.defs[..], [Operand::Value(result)] if result.file() == File::Vgpr && !is_read[result.index()])
            && inst.srcs.iter().map(|src| src.width()).sum::<usize>() <= 1
            && is_plain_arithmetic(inst)
    };
    let sunk: Vec<Inst> = block.insts.extract_if(..body, may_sink).collect();
    block.insert_at_end(sunk.into_iter().map(|inst| inst.with_motion(Motion::Fixed)));
}
