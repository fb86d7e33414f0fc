//! Removes the scalar arithmetic directly before `s_endpgm`, such as the last restore of `exec`. This is
//! the only dead code that exec masks leave. LLVM's `SILowerControlFlow` omits such a restore too.

use amdgcn_ir::Context;
use amdgcn_isa::{Inst, OpFlags, Opcode, Unit};

use crate::machine::Program;

pub fn remove_dead_salu(program: &mut Program, _: &Context<'_>) {
    for insts in program.blocks.iter_mut().map(|block| &mut block.insts) {
        while let [.., before, Inst { op: Opcode::SEndpgm, .. }] = &insts[..]
            && before.unit() == Unit::Salu
            && !before.op.info().has(OpFlags::SIDE_EFFECTS)
        {
            insts.swap_remove(insts.len() - 2);
        }
    }
}
