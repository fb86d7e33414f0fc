//! Rewrites each instruction into an equal one with a shorter encoding, where its registers allow one.
//! The counterpart is LLVM's `SIShrinkInstructions`.

use amdgcn_ir::Context;
use amdgcn_isa::Opcode::*;
use amdgcn_isa::image::ImageInst;
use amdgcn_isa::{
    CmpType, Cond, Format, Inst, Mods, Opcode, Operand, OperandType, Target, ValuMods, fits_short_encoding,
    is_inline,
};

use crate::machine::Program;

pub fn shrink(program: &mut Program, cx: &Context<'_>) {
    program.blocks.iter_mut().flat_map(|block| &mut block.insts).for_each(|inst| shorten(inst, cx.target));
}

fn shorten(inst: &mut Inst, target: Target) {
    match inst.op.info().format {
        Format::Valu => shorten_valu(inst, target),
        Format::Sop1 | Format::Sop2 | Format::Sopc => shorten_salu(inst, target),
        Format::Image => ImageInst::shorten_inst(inst, target),
        _ => {}
    }
}

fn shorten_valu(inst: &mut Inst, target: Target) {
    if let Mods::Valu(mods) = inst.mods {
        absorb_negation(inst, mods);
    }
    if inst.mods != Mods::None {
        return;
    }
    if inst.op == VMovB32 {
        reverse_literal(inst, VBfrevB32, target);
    } else if let Some(forms) = multiply_add_forms(inst.op) {
        shorten_multiply_add(inst, forms, target);
    } else if inst.src(0).is_vgpr() && inst.srcs.len() > 1 && !inst.src(1).is_vgpr() {
        // Only source 0 of a short encoding can be anything but a VGPR.
        if let Some(swapped) = inst.op.swapped().filter(|op| op.short_form(target).is_some()) {
            inst.op = swapped;
            inst.srcs.swap(0, 1);
        }
    }
}

/// Turns the addition of a negated source into a subtraction, and the other way round.
fn absorb_negation(inst: &mut Inst, mods: ValuMods) {
    if (ValuMods { neg: 0, ..mods }) != ValuMods::NONE {
        return;
    }
    inst.op = match (inst.op, mods.neg) {
        (op, 0) | (op @ (VMulF32 | VMulF16), 0b11) => op,
        (VAddF32, 0b10) => VSubF32,
        (VAddF32, 0b01) | (VSubF32, 0b11) => VSubrevF32,
        (VSubF32, 0b10) => VAddF32,
        (VAddF16, 0b10) => VSubF16,
        (VAddF16, 0b01) | (VSubF16, 0b11) => VSubrevF16,
        (VSubF16, 0b10) => VAddF16,
        _ => return,
    };
    inst.mods = Mods::None;
}

/// The forms that accumulate, that add a literal and that multiply by one.
fn multiply_add_forms(op: Opcode) -> Option<[Opcode; 3]> {
    match op {
        VFmaF32 => Some([VFmacF32, VFmaakF32, VFmamkF32]),
        VMadF32 => Some([VMacF32, VMadakF32, VMadmkF32]),
        VFmaF16 => Some([VFmacF16, VFmaakF16, VFmamkF16]),
        VMadF16 => Some([VMacF16, VMadakF16, VMadmkF16]),
        _ => None,
    }
}

fn shorten_multiply_add(inst: &mut Inst, [accumulate, add_literal, scale]: [Opcode; 3], target: Target) {
    let (a, b, addend) = (inst.src(0), inst.src(1), inst.src(2));
    let is_literal = |src: Operand| matches!(src, Operand::Const(bits) if !is_inline(bits, inst.op.info().srcs[0], target));
    let (any, vgpr) = if b.is_vgpr() { (a, b) } else { (b, a) };
    let (op, srcs) = match () {
        () if vgpr.is_vgpr() && addend == inst.defs[0].into() => (accumulate, [any, vgpr, addend]),
        () if is_literal(addend) => (add_literal, [any, vgpr, addend]),
        () if is_literal(a) => (scale, [b, a, addend]),
        () if is_literal(b) => (scale, [a, b, addend]),
        // As a literal, an inline constant takes no more room than the long encoding, and may dual issue.
        () if inst.op == VFmaF32 && target.has_vopd() => match (any, addend) {
            (_, Operand::Const(_)) => (add_literal, [any, vgpr, addend]),
            (Operand::Const(_), _) => (scale, [vgpr, any, addend]),
            _ => return,
        },
        () => return,
    };
    let short = Inst::new(op, &inst.defs, &srcs);
    if fits_short_encoding(&short, target) {
        *inst = short;
    }
}

/// Moves a constant such as the sign bit by reversing an inline one.
fn reverse_literal(inst: &mut Inst, reverse: Opcode, target: Target) {
    let Operand::Const(bits) = inst.src(0) else { return };
    if (-16..=64).contains(&(bits.reverse_bits() as i32)) && !is_inline(bits, OperandType::B32, target) {
        (inst.op, inst.srcs[0]) = (reverse, Operand::Const(bits.reverse_bits()));
    }
}

/// Moves a literal into the immediate of a SOPK instruction.
fn shorten_salu(inst: &mut Inst, target: Target) {
    let is_literal =
        |src: &Operand| matches!(*src, Operand::Const(bits) if !is_inline(bits, OperandType::B32, target));
    let Some(position) = inst.srcs.iter().take(2).position(is_literal) else { return };
    let (value, other) = (inst.src(position).value().unwrap_or_default(), inst.src(1 - position));
    let (is_signed, is_unsigned) = (i16::try_from(value as i64).is_ok(), u16::try_from(value).is_ok());
    let is_in_place = inst.defs.first().is_some_and(|&def| other == def.into());
    let op = match inst.op {
        SMovB32 if is_signed => SMovkI32,
        SMovB32 => return reverse_literal(inst, SBrevB32, target),
        SAddI32 if is_signed && is_in_place => SAddkI32,
        SMulI32 if is_signed && is_in_place => SMulkI32,
        SCmp(cond, ty @ (CmpType::I32 | CmpType::U32))
            if other.reg().is_some_and(|reg| reg.first.is_sgpr()) =>
        {
            let cond = if position == 0 { cond.swapped() } else { cond };
            let is_equality = matches!(cond, Cond::Eq | Cond::Lg);
            match () {
                () if is_signed && (is_equality || ty == CmpType::I32) => SCmpk(cond, CmpType::I32),
                () if is_unsigned && (is_equality || ty == CmpType::U32) => SCmpk(cond, CmpType::U32),
                () => return,
            }
        }
        _ => return,
    };
    if target.has(op) {
        inst.srcs.remove(position);
        (inst.op, inst.mods) = (op, Mods::Imm(value as u16));
    }
}
