//! Whole-wave mode (WWM) and strict whole-quad mode: widens `exec` before each run of such instructions,
//! and restores it after. LLVM does this in `SIWholeQuadMode`.

use amdgcn_ir::Context;
use amdgcn_isa::Opcode::*;

use super::builder::{ALL_LANES, Builder, MOV, WQM};
use crate::mir::{ExecMode, Function, Inst, Operand};

fn is_strict(inst: &Inst) -> bool {
    matches!(inst.exec_mode, ExecMode::StrictWqm | ExecMode::Wwm)
}

pub fn lower_wwm(function: &mut Function, cx: &Context<'_>) {
    for block in function.blocks.iter_mut().filter(|block| block.insts.iter().any(is_strict)) {
        let mut out = Builder::new(&mut function.values, cx.target);
        out.start_block();
        for run in block.insts.chunk_by(|a, b| a.exec_mode == b.exec_mode) {
            let saved =
                (is_strict(&run[0]) && run.iter().any(Inst::reads_exec)).then(|| out.widen_exec(&run[0]));
            run.iter().for_each(|inst| out.push(inst.clone()));
            saved.into_iter().for_each(|saved| out.set_exec(saved));
        }
        block.insts = out.blocks.swap_remove(0).insts;
    }
}

impl Builder<'_> {
    /// Switches to the lanes of `first`, and returns those that ran before.
    fn widen_exec(&mut self, first: &Inst) -> Operand {
        let exec = self.exec;
        // The allocator's copies can stand where SCC is live.
        if first.exec_mode == ExecMode::Wwm && first.opcode().is_some() {
            return self.mask([SOrSaveexecB32, SOrSaveexecB64], &[ALL_LANES]);
        }
        let saved = self.mask(MOV, &[exec]);
        if first.exec_mode == ExecMode::Wwm {
            self.set_exec(ALL_LANES)
        } else {
            self.mask_into(WQM, exec, &[exec])
        }
        saved
    }
}
