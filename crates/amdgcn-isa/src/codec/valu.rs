//! Encodes VOP1, VOP2, VOPC, VOP3 and VOP3P, with DPP and SDWA.

use super::operands::{FIRST_VGPR, Writer, check_tie, def};
use super::refusal::{Encoded, Result, ensure};
use super::valu_fields::*;
use super::valu_form::{check_mods, constant_type, encoded_srcs, fits};
use crate::Generation::{Gfx8, Gfx9, Gfx10, Gfx11};
use crate::{
    Format, Inst, Mods, Omod, OpFlags, Opcode, Operand, OperandType, Reg, Sdwa, ShortForm, Target, ValuMods,
    constant_bus_limit, constant_bus_uses,
};

pub(super) fn encode(inst: &Inst, number: u16, writer: &mut Writer) -> Result<Encoded> {
    let (info, target) = (inst.op.info(), writer.target);
    check_mods(inst, target)?;
    check_sources(inst, target)?;
    let short = ShortForm::of(number, target.generation()).filter(|_| info.format == Format::Valu);
    let encoded = match (short.filter(|&(form, _)| fits(inst, form, target)), inst.mods) {
        (Some((form, number)), Mods::Sdwa(mods, sdwa)) => {
            encode_sdwa(inst, form, number, mods, sdwa, writer)?
        }
        (Some((form, number)), _) => encode_short(inst, form, number, writer)?,
        (None, Mods::Sdwa(..)) => return Err("the instruction has no SDWA"),
        (None, _) => encode_long(inst, number, writer)?,
    };
    let is_extended = matches!(inst.mods, Mods::Dpp(..) | Mods::Sdwa(..));
    ensure(!is_extended || writer.literal().is_none(), "DPP and SDWA take no literal")?;
    Ok(encoded)
}

fn check_sources(inst: &Inst, target: Target) -> Result<()> {
    use Opcode::*;
    let info = inst.op.info();
    check_tie(inst, info.tied_src())?;
    let is_legal = match inst.op {
        VDivFmasF32 | VDivFmasF64 => inst.src(3) == target.vcc().into(),
        VSwapB32 | VSwapB16 => inst.src(0) == def(inst, 1) && inst.src(0).is_vgpr(),
        VReadlaneB32 | VReadfirstlaneB32 if def(inst, 0) == Reg::M0.into() => false,
        _ if info.has(OpFlags::TRANSCENDENTAL) => def(inst, 0) != Reg::EXEC_LO.into(),
        // The assembler names a half only as part of a VGPR.
        VCndmaskB16
            if (0..2)
                .any(|index| inst.valu_mods().op_sel >> index & 1 == 1 && !inst.src(index).is_vgpr()) =>
        {
            false
        }
        // The assembler knows only 16 bits of these.
        VAlignbitB32 | VAlignbyteB32 if target.generation() >= Gfx11 => {
            !inst.src(2).is_literal(OperandType::B16, target)
                && !inst.src(2).is_literal(OperandType::B32, target)
        }
        _ if info.srcs.first() == Some(&OperandType::Mix) => (0..3).all(|index| {
            inst.src_type(index) == Some(OperandType::F16)
                || !inst.src(index).is_literal(OperandType::F32, target)
        }),
        VReadlaneB32 => inst.src(0).is_vgpr() && !inst.src(1).is_literal(OperandType::B32, target),
        VWritelaneB32 => !inst.src(1).is_literal(OperandType::B32, target),
        VPermlane16VarB32 | VPermlanex16VarB32 => inst.src(0).is_vgpr() && inst.src(1).is_vgpr(),
        VLdexpF16 if matches!(inst.mods, Mods::Dpp(..) | Mods::Sdwa(..)) => {
            inst.src(1).value().is_none_or(|bits| bits as u16 != 0x3118)
        }
        VMqsadU32U8 => inst.src(2).is_vgpr(),
        VPkFmacF16 => inst.src(0).reg().is_some(),
        VCvtF32F16 if !target.has_16bit_insts() => {
            inst.src(0).reg().is_some() || inst.valu_mods() == ValuMods::NONE
        }
        VMovrelsB32 => inst.src(0).is_vgpr(),
        VMovreldB32 if target.generation() < Gfx10 => {
            !crate::uses_constant_bus(inst.src(0), info.srcs[0], target)
        }
        _ if info.has(OpFlags::CROSS_LANE) => inst.src(0).is_vgpr(),
        _ if info.srcs.get(2) == Some(&OperandType::Mask) => inst.src(2).is_scalar_reg(),
        _ => true,
    };
    ensure(is_legal, "an operand is of a kind that the instruction does not take")?;
    let is_signed_literal = |(index, &ty): (usize, &OperandType)| {
        let mods = inst.valu_mods();
        ty == OperandType::F64
            && (mods.neg | mods.abs) >> index & 1 == 1
            && inst.src(index).is_literal(ty, target)
    };
    ensure(
        !info.srcs.iter().enumerate().any(is_signed_literal),
        "the assembler takes no neg or abs on a double's literal",
    )?;
    let may_exceed = inst.srcs.iter().filter(|src| !src.is_vgpr()).count() > 1;
    let exceeds =
        may_exceed && constant_bus_uses(inst.op, &inst.srcs, target) > constant_bus_limit(inst.op, target);
    ensure(!exceeds, "too many scalar sources for the constant bus")
}

/// The 8-bit code of the first result.
fn result_code(inst: &Inst, writer: &Writer) -> Result<u32> {
    let target = writer.target;
    match inst.op.def_types(target).first() {
        None if inst.op == Opcode::VNop => Ok(0),
        None => Ok(Reg::EXEC_LO.0.into()),
        Some(ty @ (OperandType::Mask | OperandType::Scalar)) => writer.sgpr(def(inst, 0), ty.dwords(target)),
        Some(ty) => writer.vgpr(def(inst, 0), ty.dwords(target)),
    }
}

fn place_short_opcode(form: ShortForm, number: u16) -> u128 {
    let (prefix, opcode) = short_opcode(form);
    SHORT_PREFIX.place(prefix) | opcode.place(number)
}

/// The codes of the two sources of a short form or of half a VOPD, with their halves.
pub(super) fn short_sources(inst: &Inst, writer: &mut Writer) -> Result<[u32; 2]> {
    let (info, op_sel) = (inst.op.info(), inst.valu_mods().op_sel);
    if let Some(index) = info.literal_src() {
        writer.force_literal(inst.src(index), info.srcs[index])?;
    }
    let mut codes = [0; 2];
    let indices = [0, 1 + usize::from(info.has(OpFlags::LITERAL_1))];
    for (code, index) in codes.iter_mut().zip(indices).take(encoded_srcs(inst.op)) {
        *code = writer.source(inst.src(index), constant_type(inst, index))?
            | (u32::from(op_sel >> index & 1) * HIGH_HALF);
    }
    Ok(codes)
}

fn encode_short(inst: &Inst, form: ShortForm, number: u16, writer: &mut Writer) -> Result<Encoded> {
    let mods = inst.valu_mods();
    let [first, second] = short_sources(inst, writer)?;
    let mut word = place_short_opcode(form, number) | SHORT_SOURCE_1.place(second);
    if form != ShortForm::Vopc {
        word |= SHORT_RESULT.place(result_code(inst, writer)? | (u32::from(mods.op_sel >> 3) * HIGH_HALF));
    }
    let Mods::Dpp(_, dpp) = inst.mods else { return Ok((word | SHORT_SOURCE_0.place(first), 1)) };
    ensure(first >= FIRST_VGPR, "DPP needs a VGPR as source 0")?;
    ensure(form != ShortForm::Vopc || writer.target.generation() >= Gfx11, "a comparison has no DPP here")?;
    let (code, mut extra) = place_dpp(dpp);
    for (index, (neg, abs)) in DPP_MODS.into_iter().enumerate() {
        extra |= neg.place(mods.neg >> index) | abs.place(mods.abs >> index);
    }
    Ok((word | SHORT_SOURCE_0.place(code) | (extra | EXTRA_SOURCE.place(first)) << 32, 2))
}

fn encode_long(inst: &Inst, number: u16, writer: &mut Writer) -> Result<Encoded> {
    let (info, mods, target) = (inst.op.info(), inst.valu_mods(), writer.target);
    let generation = target.generation();
    ensure(!info.has(OpFlags::SHORT_ONLY), "the operands do not fit the instruction's only encoding")?;
    // A tied source is in the result's half.
    let op_sel = mods.op_sel & !(u8::from(info.has(OpFlags::TIED)) << 2);
    let mut words =
        RESULT.place(result_code(inst, writer)?) | place_long_mods(ValuMods { op_sel, ..mods }, generation);
    if info.format == Format::Vop3p {
        let prefix: u128 = if generation == Gfx9 { 0xd380_0000 } else { 0xcc00_0000 };
        let op_sel_hi = mods.op_sel_hi | u8::from(info.srcs.len() < 3) << 2;
        words |= prefix
            | PACKED_OPCODE.place(number)
            | OP_SEL_HI.place(op_sel_hi)
            | OP_SEL_HI_2.place(op_sel_hi >> 2);
    } else {
        words |= place_long_opcode(number, generation);
    }
    if info.defs.len() == 2 {
        words |= MASK_RESULT.place(writer.sgpr(def(inst, 1), target.mask_dwords())?);
    }
    let mut codes = [0; 3];
    for (index, code) in codes.iter_mut().enumerate().take(encoded_srcs(inst.op)) {
        *code = writer.source(inst.src(index), constant_type(inst, index))?;
    }
    ensure(target.has_vop3_literal() || writer.literal().is_none(), "VOP3 takes no literal on this chip")?;
    let mut dwords = 2;
    if let Mods::Dpp(_, dpp) = inst.mods {
        ensure(generation >= Gfx11, "VOP3 has no DPP on this chip")?;
        let may_be_scalar =
            target.has_salu_float() && info.format == Format::Valu || encoded_srcs(inst.op) < 2;
        ensure(
            codes[0] >= FIRST_VGPR && (may_be_scalar || codes[1] >= FIRST_VGPR),
            "DPP needs VGPR sources",
        )?;
        let (code, extra) = place_dpp(dpp);
        words |= (extra | EXTRA_SOURCE.place(std::mem::replace(&mut codes[0], code))) << 64;
        dwords = 3;
    }
    Ok((SOURCES.iter().zip(codes).fold(words, |words, (field, code)| words | field.place(code)), dwords))
}

fn encode_sdwa(
    inst: &Inst,
    form: ShortForm,
    number: u16,
    mods: ValuMods,
    sdwa: Sdwa,
    writer: &mut Writer,
) -> Result<Encoded> {
    let (info, target) = (inst.op.info(), writer.target);
    let is_gfx8 = target.generation() == Gfx8;
    let is_special = info.has(OpFlags::SHORT_ONLY | OpFlags::TIED | OpFlags::READS_M0)
        || info.srcs.is_empty()
        || info.srcs[0].dwords(target) == 2
        || info.defs.first() == Some(&OperandType::F64)
        || inst.op == Opcode::VCvtPkrtzF16F32;
    ensure(target.has_sdwa() && !is_special, "the instruction has no SDWA on this chip")?;
    let vcc = Operand::Reg(target.vcc());
    let masks_are_vcc =
        (info.defs.len() < 2 || def(inst, 1) == vcc) && (info.srcs.len() < 3 || inst.src(2) == vcc);
    ensure(masks_are_vcc, "SDWA takes lane masks only in vcc")?;
    ensure(!is_gfx8 || mods.omod == Omod::None, "SDWA has no output modifier on this chip")?;

    let codes = short_sources(inst, writer)?;
    let mut word =
        place_short_opcode(form, number) | SHORT_SOURCE_0.place(SDWA) | SHORT_SOURCE_1.place(codes[1]);
    let mut extra = EXTRA_SOURCE.place(codes[0]);
    for (index, (code, ty)) in codes.into_iter().zip(info.srcs).enumerate() {
        let (fields, is_scalar) = (sdwa_source(index), code < FIRST_VGPR);
        ensure(!is_gfx8 || !is_scalar, "SDWA needs VGPR sources on this chip")?;
        let may_extend = !ty.is_float() && inst.src(index).reg().is_some();
        ensure(sdwa.sext >> index & 1 == 0 || may_extend, "a source takes no sext")?;
        extra |= fields.sel.place(sdwa.src_sel[index] as u8)
            | fields.sext.place(sdwa.sext >> index)
            | fields.neg.place(mods.neg >> index)
            | fields.abs.place(mods.abs >> index)
            | fields.is_scalar.place(is_scalar);
    }
    if form != ShortForm::Vopc {
        word |= SHORT_RESULT.place(result_code(inst, writer)?);
        extra |= SDWA_DST_SEL.place(sdwa.dst_sel as u8)
            | SDWA_DST_UNUSED.place(sdwa.dst_unused as u8)
            | SDWA_CLAMP.place(mods.clamp)
            | SDWA_OMOD.place(mods.omod as u8);
    } else if !inst.op.def_types(target).is_empty() && def(inst, 0) != vcc {
        ensure(!is_gfx8, "SDWA takes lane masks only in vcc")?;
        extra |= SDWA_MASK_RESULT.place(result_code(inst, writer)?) | SDWA_HAS_MASK_RESULT.place(true);
    }
    Ok((word | extra << 32, 2))
}
