//! Rounds towards zero around the interpolation of halves before GFX11, and to nearest everywhere else.
//!
//! Rounding to nearest could leave the range of the vertices' values. The mode is switched as late as it can be,
//! and each block ends in the default one. LLVM's counterpart is `SIModeRegister`.

use amdgcn_ir::Context;
use amdgcn_isa::{Format, Inst, Mods, OpFlags, Opcode, Operand, OperandType, Target};

use super::edits::Edits;
use crate::machine::Program;

/// The values of the field of MODE that rounds halves and doubles.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rounding {
    Nearest = 0,
    TowardZero = 3,
}

/// `hwreg(HW_REG_MODE, 2, 2)`: that field.
const FIELD: u16 = 1 | 2 << 6 | (2 - 1) << 11;

pub fn switch_rounding(program: &mut Program, cx: &Context<'_>) {
    let mut edits = Edits::default();
    for block in &mut program.blocks {
        let mut current = Rounding::Nearest;
        for (position, inst) in block.insts.iter().enumerate() {
            if let Some(needed) = needed_by(inst, current).filter(|&needed| needed != current) {
                edits.insert(position, switch(needed, cx.target));
                current = needed;
            }
        }
        if current != Rounding::Nearest && block.falls_through() {
            edits.insert(block.insts.len(), switch(Rounding::Nearest, cx.target));
        }
        edits.apply(&mut block.insts);
    }
}

/// `None` if the `current` mode will do.
fn needed_by(inst: &Inst, current: Rounding) -> Option<Rounding> {
    let info = inst.op.info();
    if info.format == Format::InterpF16 {
        return Some(Rounding::TowardZero);
    }
    let follows_field =
        |ty: &OperandType| matches!(ty, OperandType::F16 | OperandType::PkF16 | OperandType::F64);
    let needs_default = || {
        info.defs.iter().chain(info.srcs).any(follows_field)
            || info.has(OpFlags::BRANCH)
            || inst.op == Opcode::SGetregB32
    };
    (current != Rounding::Nearest && needs_default()).then_some(Rounding::Nearest)
}

fn switch(rounding: Rounding, target: Target) -> Inst {
    if target.has(Opcode::SRoundMode) {
        // The low two bits are for f32s.
        Inst::new(Opcode::SRoundMode, &[], &[]).with_mods(Mods::Imm((rounding as u16) << 2))
    } else {
        Inst::new(Opcode::SSetregImm32B32, &[], &[Operand::Const(rounding as u32)])
            .with_mods(Mods::Imm(FIELD))
    }
}
