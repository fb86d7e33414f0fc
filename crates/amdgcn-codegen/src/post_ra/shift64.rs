//! gfx90a reads the amount of a 64-bit shift as a pair of VGPRs, and gets zero if the second is not the
//! wave's. This pass declares one more VGPR in that case. LLVM calls the fault `Shift64HighRegBug`.

use amdgcn_ir::Context;
use amdgcn_isa::Opcode::{VAshrrevI64, VLshlrevB64, VLshrrevB64};
use amdgcn_isa::{Features, Inst, RegRange};

use crate::machine::Program;

pub fn pad_shift64(program: &mut Program, cx: &Context<'_>) {
    let last = RegRange::vgprs(program.vgprs.saturating_sub(1), 1);
    let is_affected = |inst: &Inst| {
        matches!(inst.op, VLshlrevB64 | VLshrrevB64 | VAshrrevI64) && inst.src(0) == last.into()
    };
    if cx.target.has_feature(Features::GFX90A)
        && program.vgprs.is_multiple_of(cx.target.vgpr_granule())
        && program.insts().any(is_affected)
    {
        program.vgprs += 1;
    }
}
