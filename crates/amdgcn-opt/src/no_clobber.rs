//! Marks the loads from global memory that nothing before them can have written.
//!
//! The scalar cache does not see stores, so only such a load may use the scalar unit. LLVM's counterpart is
//! `AMDGPUAnnotateUniformValues`.

use amdgcn_ir::analysis::{Dominators, MemorySsa};
use amdgcn_ir::{AddressSpace, Context, Function, Inst, MemoryAccess, MemoryFlags, Op};

/// Runs the pass.
pub fn annotate_no_clobber(function: &mut Function, cx: &Context<'_>) {
    let candidate = |inst| match function.op(inst) {
        Op::Load(access)
            if access.space == AddressSpace::Global && access.is_plain() && !access.is_invariant() =>
        {
            Some((inst, access))
        }
        _ => None,
    };
    let loads: Vec<(Inst, MemoryAccess)> = function.all_insts().filter_map(candidate).collect();
    if loads.is_empty() {
        return;
    }
    let dominators = Dominators::new(function);
    let memory = MemorySsa::new(function, cx.module, &dominators);
    for (inst, access) in loads {
        if memory.is_unclobbered(function, inst) {
            function.set_op(
                inst,
                Op::Load(MemoryAccess { flags: access.flags | MemoryFlags::NO_CLOBBER, ..access }),
            );
        }
    }
}
