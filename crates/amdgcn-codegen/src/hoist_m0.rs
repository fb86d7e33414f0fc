//! Sets M0 once, at the start, if the function always sets it to one argument or constant.
//!
//! Selection sets it in each block that needs it. LLVM's counterpart is `hoistAndMergeSGPRInits` in
//! `SIFixSGPRCopies`.

use amdgcn_ir::Context;

use crate::mir::{Function, Motion};

pub fn hoist_m0(function: &mut Function, _: &Context<'_>) {
    let mut sources = function.blocks.iter().flat_map(|block| &block.insts).filter(|inst| inst.sets_m0());
    let Some(first) = sources.next() else { return };
    let Some(arguments) = function.blocks[0].insts[0].defs.first() else { return };
    let arguments = function.values.of(arguments);
    let is_known = function.values.of(&first.srcs[0]).iter().all(|value| arguments.contains(value));
    if is_known && sources.all(|inst| inst.srcs == first.srcs) {
        // Before all else, which frees the register of the argument.
        let set = first.clone().with_motion(Motion::Barrier);
        function.blocks.iter_mut().for_each(|block| block.insts.retain(|inst| !inst.sets_m0()));
        function.blocks[0].insts.insert(1, set);
    }
}
