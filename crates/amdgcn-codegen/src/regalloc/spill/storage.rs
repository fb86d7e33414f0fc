//! Turns `Op::Spill` and `Op::Reload` into real instructions.

use amdgcn_isa::{self as isa, Access, Cache, MemOp, Opcode, RegRange, Target};

use crate::mir::{File, Function, Inst, Op, Operand};
use crate::scratch::{self, MAX_OFFSET, Place};

fn slot_of(inst: &Inst) -> Option<u32> {
    match (inst.op, inst.srcs.last()) {
        (Op::Spill | Op::Reload, Some(&Operand::Fixed(isa::Operand::Const(slot)))) => Some(slot),
        _ => None,
    }
}

/// Keeps spilled VGPRs in private memory, after the stack variables.
pub fn spill_to_scratch(function: &mut Function, slots: u32, target: Target) {
    let base = function.interface.scratch_bytes;
    function.interface.scratch_bytes += 4 * slots;
    function.interface.spilled_vgprs = slots;
    let descriptor = scratch::descriptor(&mut function.blocks[0].insts[0], &mut function.values, target);
    for block in &mut function.blocks {
        let mut far_offsets = Vec::new();
        for (index, inst) in block.insts.iter_mut().enumerate() {
            let Some(offset) = slot_of(inst).map(|slot| base + 4 * slot) else { continue };
            let scalar = (offset > MAX_OFFSET).then(|| {
                let register = function.values.fresh(File::Sgpr).into();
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

/// Keeps spilled SGPRs in the lanes of the VGPRs from `first` on, which no `exec` affects.
pub fn spill_to_lanes(function: &mut Function, slots: u32, first: u16, target: Target) {
    function.interface.spilled_sgprs = slots;
    let lanes = target.wave_size().lanes();
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        let Some(slot) = slot_of(inst) else { continue };
        let (vgpr, lane) =
            (RegRange::vgprs(first + (slot / lanes) as u16, 1).into(), Operand::constant(slot % lanes));
        *inst = match inst.op {
            Op::Spill => Inst::machine(Opcode::VWritelaneB32, &[vgpr], &[inst.srcs[0], lane, vgpr]),
            _ => Inst::machine(Opcode::VReadlaneB32, &inst.defs, &[vgpr, lane]),
        };
    }
}
