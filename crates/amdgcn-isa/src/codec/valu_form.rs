//! Which encoding a VALU instruction takes, and what each encoding allows.

use super::refusal::{Result, WRONG_MODIFIERS, ensure};
use crate::Generation::{Gfx8, Gfx9, Gfx10, Gfx11};
use crate::{
    Dpp, Format, Inst, Mods, Omod, OpFlags, Opcode, Operand, OperandType, ShortForm, Target, ValuMods,
};

/// How many sources, from the first, the long encoding and the assembly name.
#[inline]
pub(crate) fn encoded_srcs(op: Opcode) -> usize {
    let info = op.info();
    info.srcs.len() - usize::from(info.has(OpFlags::TIED) || op.is_div_fmas())
}

/// The type that decides a source's inline constants. The exponent and the class mask that go with a
/// half are integers, but have a half's constants.
#[inline]
pub(crate) fn constant_type(inst: &Inst, index: usize) -> OperandType {
    match inst.op {
        Opcode::VLdexpF16 | Opcode::VCmpClassF16 | Opcode::VCmpxClassF16 => OperandType::F16,
        _ => inst.src_type(index).unwrap_or(OperandType::B32),
    }
}

/// Whether `op_sel` holds `fi` and `bound_ctrl`.
pub(crate) fn is_permlane(op: Opcode) -> bool {
    use Opcode::*;
    matches!(op, VPermlane16B32 | VPermlanex16B32 | VPermlane16VarB32 | VPermlanex16VarB32)
}

/// Whether a VALU instruction, with its operands as they stand, fits VOP1, VOP2 or VOPC.
#[inline]
pub fn fits_short_encoding(inst: &Inst, target: Target) -> bool {
    inst.op.short_form(target).is_some_and(|(form, _)| fits(inst, form, target))
}

#[inline]
pub(super) fn fits(inst: &Inst, form: ShortForm, target: Target) -> bool {
    let (mods, source_mods) = match inst.mods {
        Mods::Sdwa(..) => return true,
        Mods::Dpp(mods, Dpp::Row { .. }) => (mods, 0b11),
        Mods::Dpp(mods, _) | Mods::Valu(mods) => (mods, 0),
        _ => (ValuMods::NONE, 0),
    };
    if (mods.neg | mods.abs) & !source_mods != 0 || mods.clamp || mods.omod != Omod::None {
        return false;
    }
    let (info, vcc) = (inst.op.info(), target.vcc());
    let operands_fit = match form {
        ShortForm::Vop1 => true,
        ShortForm::Vopc => {
            inst.src(1).is_vgpr() && (inst.op.def_types(target).is_empty() || inst.defs.first() == Some(&vcc))
        }
        // Before GFX8 the lane instructions have a scalar in the VGPR's field.
        ShortForm::Vop2 if info.has(OpFlags::CROSS_LANE) => true,
        ShortForm::Vop2 => {
            inst.src(if info.has(OpFlags::LITERAL_1) { 2 } else { 1 }).is_vgpr()
                && (info.defs.len() < 2 || inst.defs.get(1) == Some(&vcc))
                && (info.srcs.get(2) != Some(&OperandType::Mask) || inst.src(2) == vcc.into())
        }
    };
    let names_halves = target.generation() >= Gfx11 && info.halves() != 0;
    operands_fit && if names_halves { halves_fit(inst, mods.op_sel) } else { mods.op_sel == 0 }
}

/// From GFX11 the short forms spend the top bit of a 16-bit operand's register on the half.
fn halves_fit(inst: &Inst, op_sel: u8) -> bool {
    let halves = inst.op.info().halves();

    let operands = [inst.src(0), inst.src(1), inst.src(2), super::operands::def(inst, 0)];
    operands.into_iter().enumerate().all(|(index, operand)| match operand {
        Operand::Reg(range) if range.is_vgpr() && halves >> index & 1 == 1 => range.first.file_index() < 128,
        _ => op_sel >> index & 1 == 0,
    })
}

/// Refuses modifiers that the opcode does not take on this chip.
pub(super) fn check_mods(inst: &Inst, target: Target) -> Result<()> {
    let mods = match inst.mods {
        Mods::None => return Ok(()),
        Mods::Valu(mods) | Mods::Sdwa(mods, _) => mods,
        Mods::Dpp(mods, dpp) => check_dpp(inst.op, dpp, target).map(|()| mods)?,
        _ => return Err(WRONG_MODIFIERS),
    };
    let (info, generation) = (inst.op.info(), target.generation());
    let named = &info.srcs[..encoded_srcs(inst.op)];
    let takes_sign = |ty: &OperandType| ty.is_float() || inst.op == Opcode::VCndmaskB16 && ty.is_16bit();
    let floats = named.iter().rfold(0, |mask, ty| mask << 1 | u8::from(takes_sign(ty)));
    let (neg, abs) = match info.defs.len() {
        _ if info.has(OpFlags::SIGN_SELECT) => (0b11, 0),
        2 => (floats, 0),
        _ => (floats, floats),
    };
    ensure(mods.neg & !neg == 0 && mods.abs & !abs == 0, "a source takes no neg or abs")?;

    let has_float_result =
        info.defs.first().is_some_and(|ty| ty.is_float()) || info.has(OpFlags::TRANSCENDENTAL);
    let may_clamp = has_float_result && (generation >= Gfx8 || info.defs.len() == 1)
        || info.has(OpFlags::INT_CLAMP) && target.has_int_clamp();
    let is_byte_dot = info.has(OpFlags::PACKED) && has_float_result && info.srcs[0] == OperandType::B32;
    let is_dot = inst.op == Opcode::VDot2F16F16 || is_byte_dot;
    ensure(!mods.clamp || may_clamp && !is_dot, "the instruction has no clamp")?;
    let may_scale = has_float_result && info.format == Format::Valu && !is_dot;
    ensure(mods.omod == Omod::None || may_scale, "the instruction has no output modifier")?;
    ensure(mods.op_sel & !selectable_halves(inst.op, target) == 0, "an operand takes no op_sel")?;
    let tie_differs =
        info.has(OpFlags::TIED) && info.srcs.len() == 3 && (mods.op_sel >> 2 ^ mods.op_sel >> 3) & 1 == 1;
    ensure(!tie_differs, "the last source must be the result")?;
    let is_fixed = info.has(OpFlags::PACKED) && !selects_pairs(inst.op, target);
    ensure(!is_fixed || mods.op_sel_hi == ValuMods::PACKED.op_sel_hi, "an operand takes no op_sel_hi")
}

/// Whether a VOP3P instruction has `op_sel` and `op_sel_hi`. The dot products mostly have not.
fn selects_pairs(op: Opcode, target: Target) -> bool {
    let info = op.info();
    let is_dot =
        info.has(OpFlags::PACKED) && info.defs[0] != info.srcs[0] || info.srcs[0] == OperandType::B32;
    !is_dot || info.srcs[0] != OperandType::B32 && target.generation() < Gfx11
}

/// The bits of `op_sel` that an instruction takes.
pub fn selectable_halves(op: Opcode, target: Target) -> u8 {
    use Opcode::*;
    match op {
        _ if op.info().format == Format::Vop3p => {
            u8::from(selects_pairs(op, target)) * ((1 << op.info().srcs.len()) - 1)
        }
        _ if is_permlane(op) => 0b11,
        _ if op.info().defs == [OperandType::Scalar] => 0,
        _ if target.has_true16() => op.info().halves(),
        VMadLegacyF16 | VMadLegacyU16 | VMadLegacyI16 | VFmaLegacyF16 | VDivFixupLegacyF16 => 0,
        // The assembler takes no `op_sel` on these for GFX12.
        VLshlrevB16 | VLshrrevB16 | VAshrrevI16 | VMinI16 | VMinU16 | VMaxI16 | VMaxU16 | VMulLoU16
        | VAndB16 | VOrB16 | VXorB16 | VCndmaskB16
            if target.generation() > Gfx11 =>
        {
            0
        }
        _ if target.generation() < Gfx9 || op.short_form(target).is_some() => 0,
        _ => op.info().halves(),
    }
}

fn check_dpp(op: Opcode, dpp: Dpp, target: Target) -> Result<()> {
    let (info, generation) = (op.info(), target.generation());
    let is_narrow = |ty: &OperandType| {
        !matches!(ty, OperandType::B64 | OperandType::I64 | OperandType::F64 | OperandType::Scalar)
    };
    let is_special = info
        .has(OpFlags::CROSS_LANE | OpFlags::LITERAL_1 | OpFlags::LITERAL_2 | OpFlags::READS_M0)
        || info.has(OpFlags::PACKED) && op != Opcode::VDot2F32F16
        || matches!(
            op,
            Opcode::VMacLegacyF32 | Opcode::VFmacLegacyF32 | Opcode::VFmaLegacyF32 | Opcode::VPkFmacF16
        )
        || matches!(op, Opcode::VSwapB32 | Opcode::VSwapB16 | Opcode::VNop)
        || matches!(op, Opcode::VMulLoU32 | Opcode::VMulHiU32 | Opcode::VMulHiI32)
        || matches!(op, Opcode::VDivScaleF32 | Opcode::VDivFmasF32 | Opcode::VDivFixupF32);
    let takes_dpp = !is_special && info.defs.iter().chain(info.srcs).all(is_narrow);
    ensure(target.has_dpp() && takes_dpp, "the instruction has no DPP on this chip")?;
    let Dpp::Row { control, row_mask, bank_mask, fetch_inactive, .. } = dpp else {
        return ensure(target.has_dpp8(), "the chip has no DPP8");
    };
    let exists = match control {
        ..=0xff | 0x101..=0x10f | 0x111..=0x11f | 0x121..=0x12f | 0x140 | 0x141 => true,
        0x130 | 0x134 | 0x138 | 0x13c | 0x142 | 0x143 => generation < Gfx10,
        0x150..0x170 => generation >= Gfx10,
        _ => false,
    };
    let is_legal = exists && row_mask < 16 && bank_mask < 16 && (generation >= Gfx10 || !fetch_inactive);
    ensure(is_legal, "the chip has no such DPP control")
}
