//! Turns the [`FloatRules`](amdgcn_ir::FloatRules) of the options into flags on each instruction, which are all that
//! later passes ask. LLVM reads `-fp-contract=fast` beside the flags, in each combine. ACO starts relaxed, and NIR
//! marks the exceptions as `exact`.

use amdgcn_ir::{Context, Function};

/// Runs the pass.
pub fn relax_math(function: &mut Function, cx: &Context<'_>) {
    function.relax(cx.options.float_rules);
}
