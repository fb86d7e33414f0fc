//! Turns `Op::Spill` and `Op::Reload` into real instructions, as LLVM's `eliminateFrameIndex` and
//! `SILowerSGPRSpills` do.

use amdgcn_ir::Context;
use amdgcn_isa::{Access, Cache, MemOp, Opcode, RegRange};

use crate::Error;
use crate::limits::RegisterLimit;
use crate::mir::{Function, Inst, Op, Operand, RegFile};
use crate::scratch::{self, MAX_OFFSET, Place};

/// Keeps spilled VGPRs in private memory, after the stack variables.
pub fn lower_vgpr_spills(function: &mut Function, cx: &Context<'_>) {
    let (slots, target) = (function.usage.spilled_vgprs, cx.target);
    if slots == 0 {
        return;
    }
    let base = function.usage.scratch_bytes;
    function.usage.scratch_bytes += 4 * slots;
    let descriptor = scratch::descriptor(&mut function.blocks[0].insts[0], &mut function.values, target);
    for block in &mut function.blocks {
        let mut far_offsets = Vec::new();
        for (index, inst) in block.insts.iter_mut().enumerate() {
            let Some(offset) = inst.spill_slot().map(|slot| base + 4 * slot) else { continue };
            let scalar = (offset > MAX_OFFSET).then(|| {
                let register = function.values.fresh(RegFile::Sgpr).into();
                let far =
                    Operand::constant((offset & !MAX_OFFSET).wrapping_mul(scratch::scalar_unit(target)));
                far_offsets.push((index, Inst::machine(Opcode::SMovB32, &[register], &[far])));
                register
            });
            let place = Place { descriptor, address: Operand::OFF, scalar, offset: offset & MAX_OFFSET };
            let (op, data) = match inst.op {
                Op::Spill => (MemOp::Store(Access::B32), inst.srcs[0]),
                _ => (MemOp::Load(Access::B32), Operand::OFF),
            };
            *inst = Inst {
                defs: std::mem::take(&mut inst.defs),
                ..scratch::access(op, place, data, Cache::NONE, target)
            };
        }
        block.insert_before(far_offsets);
    }
}

/// Keeps spilled SGPRs in the lanes of VGPRs above all others, which no `exec` affects.
pub fn lower_sgpr_spills(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    let (slots, lanes) = (function.usage.spilled_sgprs, cx.target.wave_size().lanes());
    if slots == 0 {
        return Ok(());
    }
    let (first, limit) = (function.vgprs, RegisterLimit::of(&function.info, RegFile::Vgpr, cx));
    let end = u32::from(first) + slots.div_ceil(lanes);
    if end > limit.max.into() {
        return Err(limit.exceeded_by(format_args!(
            "the {slots} scalar values and lane masks that are spilled at once, {lanes} to a VGPR,"
        )));
    }
    function.vgprs = end as u16;
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        let Some(slot) = inst.spill_slot() else { continue };
        let (vgpr, lane) =
            (RegRange::vgprs(first + (slot / lanes) as u16, 1).into(), Operand::constant(slot % lanes));
        *inst = match inst.op {
            Op::Spill => Inst::machine(Opcode::VWritelaneB32, &[vgpr], &[inst.srcs[0], lane, vgpr]),
            _ => Inst::machine(Opcode::VReadlaneB32, &inst.defs, &[vgpr, lane]),
        };
    }
    Ok(())
}
