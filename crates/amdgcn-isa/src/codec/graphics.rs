//! Interpolation, parameter loads and exports.

use super::operands::{FIRST_VGPR, Reader, Writer, check_tie, def};
use super::refusal::{Encoded, Result, WRONG_MODIFIERS, ensure, mods_of};
use super::valu_fields::{self as long, place_long_mods, read_long_mods};
use crate::Generation::{self, Gfx8, Gfx9, Gfx10, Gfx11, Gfx12};
use crate::bits::{Bits, TAG, bit, bits};
use crate::{Attribute, ExportMods, Format, Inst, LdsDirMods, Mods, Opcode, Operand, ValuMods};

const ATTRIBUTE: Bits = bits(10, 6);
const CHANNEL: Bits = bits(8, 2);
const LOW_BYTE: Bits = bits(0, 8);
const TOP_BYTE: Bits = bits(24, 8);

fn place_attribute(attribute: Attribute, index: Bits, channel: Bits) -> Result<u128> {
    ensure(attribute.index <= 32 && attribute.channel < 4, "the attribute is out of range")?;
    Ok(index.place(attribute.index) | channel.place(attribute.channel))
}

fn read_attribute(words: u128, index: Bits, channel: Bits) -> Attribute {
    Attribute { index: index.read(words) as u8, channel: channel.read(words) as u8, high: false }
}

const VINTRP_OPCODE: Bits = bits(16, 2);
const VINTRP_RESULT: Bits = bits(18, 8);

pub(super) fn vintrp_tag(generation: Generation) -> u32 {
    if matches!(generation, Gfx8 | Gfx9) { 0x35 } else { 0x32 }
}

pub(super) fn encode_vintrp(inst: &Inst, number: u16, writer: &mut Writer) -> Result<Encoded> {
    let Mods::Interp(ValuMods::NONE, attribute @ Attribute { high: false, .. }) = inst.mods else {
        return Err(WRONG_MODIFIERS);
    };
    check_tie(inst, inst.op.info().tied_src())?;
    let source = match (inst.op, inst.src(0)) {
        (Opcode::VInterpMovF32, Operand::Const(parameter @ ..3)) => parameter,
        (Opcode::VInterpMovF32, _) => return Err("the parameter must be 0, 1 or 2"),
        (_, source) => writer.vgpr(source, 1)?,
    };
    let word = TAG.place(vintrp_tag(writer.target.generation()))
        | VINTRP_OPCODE.place(number)
        | VINTRP_RESULT.place(writer.vgpr(def(inst, 0), 1)?)
        | place_attribute(attribute, ATTRIBUTE, CHANNEL)?
        | LOW_BYTE.place(source);
    Ok((word, 1))
}

pub(super) fn decode_vintrp(reader: &mut Reader) -> Result<Inst> {
    let word = reader.take(1)?;
    let op = reader.opcode(Format::Vintrp, VINTRP_OPCODE.read(word))?;
    let result = reader.vgpr(VINTRP_RESULT.read(word), 1)?;
    let source = match op {
        Opcode::VInterpMovF32 => Operand::Const(LOW_BYTE.read(word)),
        _ => reader.vgpr(LOW_BYTE.read(word), 1)?.into(),
    };
    let mods = Mods::Interp(ValuMods::NONE, read_attribute(word, ATTRIBUTE, CHANNEL));
    Ok(Inst::new(op, &[result], &[source, result.into()][..op.info().srcs.len()]).with_mods(mods))
}

// The 16-bit interpolations keep the attribute where VOP3 has source 0, so their sources move up by one.
const LONG_ATTRIBUTE: Bits = bits(32, 6);
const LONG_CHANNEL: Bits = bits(38, 2);
const LONG_HIGH: Bits = bit(40);

fn place_vgpr_sources(inst: &Inst, fields: &[Bits], writer: &Writer) -> Result<u128> {
    let sources = fields.iter().take(inst.op.info().srcs.len()).enumerate();
    let codes = sources.map(|(index, field)| Ok(field.place(FIRST_VGPR + writer.vgpr(inst.src(index), 1)?)));
    Ok(codes.sum::<Result<u128>>()? | LOW_BYTE.place(writer.vgpr(def(inst, 0), 1)?))
}

fn read_vgpr_sources(op: Opcode, words: u128, fields: &[Bits], reader: &mut Reader) -> Result<Inst> {
    let mut inst = Inst::new(op, &[reader.vgpr(LOW_BYTE.read(words), 1)?], &[]);
    for (field, &ty) in fields.iter().zip(op.info().srcs) {
        inst.srcs.push(reader.source(field.read(words), ty)?);
    }
    Ok(inst)
}

pub(super) fn encode_interp_f16(inst: &Inst, number: u16, writer: &mut Writer) -> Result<Encoded> {
    let Mods::Interp(mods, attribute) = inst.mods else { return Err(WRONG_MODIFIERS) };
    let generation = writer.target.generation();
    let may_write_high = inst.op == Opcode::VInterpP2F16 && generation == Gfx9;
    ensure(
        mods.op_sel & !(u8::from(may_write_high) * ValuMods::DST_HIGH) == 0,
        "the instruction has no op_sel",
    )?;
    ensure((mods.neg | mods.abs) >> inst.op.info().srcs.len() == 0, "a source takes no neg or abs")?;
    let may_scale = inst.op.info().defs == [crate::OperandType::F32];
    ensure(may_scale || mods.omod == crate::Omod::None, "the instruction has no output modifier")?;
    let words = long::place_long_opcode(number, generation)
        | place_long_mods(ValuMods { neg: mods.neg << 1, abs: mods.abs << 1, ..mods }, generation)
        | place_attribute(attribute, LONG_ATTRIBUTE, LONG_CHANNEL)?
        | LONG_HIGH.place(attribute.high)
        | place_vgpr_sources(inst, &long::SOURCES[1..], writer)?;
    Ok((words, 2))
}

pub(super) fn decode_interp_f16(op: Opcode, words: u128, reader: &mut Reader) -> Result<Inst> {
    let mods = read_long_mods(words, reader.target.generation());
    let attribute =
        Attribute { high: LONG_HIGH.is_set(words), ..read_attribute(words, LONG_ATTRIBUTE, LONG_CHANNEL) };
    let mods = Mods::Interp(ValuMods { neg: mods.neg >> 1, abs: mods.abs >> 1, ..mods }, attribute);
    Ok(read_vgpr_sources(op, words, &long::SOURCES[1..], reader)?.with_mods(mods))
}

const VINTERP_OPCODE: Bits = bits(16, 7);
/// Where VOP3 has `abs`.
const WAIT_EXP: Bits = bits(8, 3);

pub(super) fn encode_vinterp(inst: &Inst, number: u16, writer: &mut Writer) -> Result<Encoded> {
    let (mods, wait_exp) = match inst.mods {
        Mods::Vinterp { valu, wait_exp } => (valu, wait_exp),
        Mods::Valu(_) | Mods::None => (inst.valu_mods(), 7),
        _ => return Err(WRONG_MODIFIERS),
    };
    ensure(mods.abs == 0 && mods.omod == crate::Omod::None && wait_exp < 8, WRONG_MODIFIERS)?;
    ensure(mods.op_sel & !inst.op.info().halves() == 0, "an operand takes no op_sel")?;
    let words = TOP_BYTE.place(0xcdu32)
        | VINTERP_OPCODE.place(number)
        | place_long_mods(mods, Gfx11)
        | WAIT_EXP.place(wait_exp)
        | place_vgpr_sources(inst, &long::SOURCES, writer)?;
    Ok((words, 2))
}

pub(super) fn decode_vinterp(reader: &mut Reader) -> Result<Inst> {
    let words = reader.take(2)?;
    let op = reader.opcode(Format::Vinterp, VINTERP_OPCODE.read(words))?;
    let valu = ValuMods { abs: 0, ..read_long_mods(words, Gfx11) };
    let mods = Mods::Vinterp { valu, wait_exp: WAIT_EXP.read(words) as u8 };
    Ok(read_vgpr_sources(op, words, &long::SOURCES, reader)?.with_mods(mods))
}

const LDS_DIR_OPCODE: Bits = bits(20, 2);
const WAIT_VDST: Bits = bits(16, 4);
const SKIP_WAIT_VSRC: Bits = bit(23);

pub(super) fn encode_lds_dir(inst: &Inst, number: u16, writer: &mut Writer) -> Result<Encoded> {
    let Mods::LdsDir(mods) = inst.mods else { return Err(WRONG_MODIFIERS) };
    let is_gfx12 = writer.target.generation() == Gfx12;
    ensure(mods.wait_vdst < 16 && (is_gfx12 || !mods.wait_vsrc), "the chip has no such wait")?;
    let word = TOP_BYTE.place(0xceu32)
        | LDS_DIR_OPCODE.place(number)
        | WAIT_VDST.place(mods.wait_vdst)
        | SKIP_WAIT_VSRC.place(is_gfx12 && !mods.wait_vsrc)
        | place_attribute(mods.attribute, ATTRIBUTE, CHANNEL)?
        | LOW_BYTE.place(writer.vgpr(def(inst, 0), 1)?);
    Ok((word, 1))
}

pub(super) fn decode_lds_dir(reader: &mut Reader) -> Result<Inst> {
    let word = reader.take(1)?;
    let op = reader.opcode(Format::LdsDir, LDS_DIR_OPCODE.read(word))?;
    let mods = LdsDirMods {
        attribute: read_attribute(word, ATTRIBUTE, CHANNEL),
        wait_vdst: WAIT_VDST.read(word) as u8,
        wait_vsrc: reader.target.generation() == Gfx12 && !SKIP_WAIT_VSRC.is_set(word),
    };
    Ok(Inst::new(op, &[reader.vgpr(LOW_BYTE.read(word), 1)?], &[]).with_mods(Mods::LdsDir(mods)))
}

const EXPORT_TARGET: Bits = bits(4, 6);
const COMPRESSED: Bits = bit(10);
const DONE: Bits = bit(11);
const VALID_MASK: Bits = bit(12);
const ROW: Bits = bit(13);

pub(super) fn export_tag(generation: Generation) -> u32 {
    if matches!(generation, Gfx8 | Gfx9) { 0x31 } else { 0x3e }
}

/// The name of an export target that the generation has, and the number that follows the name.
pub(crate) fn export_target_name(target: u8, generation: Generation) -> Option<(&'static str, Option<u8>)> {
    match target {
        ..8 => Some(("mrt", Some(target))),
        8 => Some(("mrtz", None)),
        9 if generation < Gfx11 => Some(("null", None)),
        12..16 => Some(("pos", Some(target - 12))),
        16 if generation >= Gfx10 => Some(("pos", Some(4))),
        20 if generation >= Gfx10 => Some(("prim", None)),
        21 | 22 if generation >= Gfx11 => Some(("dual_src_blend", Some(target - 21))),
        32..64 if generation < Gfx11 => Some(("param", Some(target - 32))),
        _ => None,
    }
}

/// The enable bits and the field of each source.
fn export_sources(compressed: bool) -> impl Iterator<Item = (Bits, Bits)> {
    let width = 1 + u8::from(compressed);
    (0..4 / width).map(move |index| (bits(index * width, width), bits(32 + 8 * index, 8)))
}

pub(super) fn encode_export(inst: &Inst, writer: &mut Writer) -> Result<Encoded> {
    let (generation, mods): (_, ExportMods) = (writer.target.generation(), mods_of!(inst, Export)?);
    ensure(export_target_name(mods.target, generation).is_some(), "the chip has no such export target")?;
    let is_foreign = if generation < Gfx11 { mods.row } else { mods.compressed || mods.valid_mask };
    ensure(!is_foreign, "the chip has no such export modifier")?;
    let mut words = TAG.place(export_tag(generation))
        | EXPORT_TARGET.place(mods.target)
        | COMPRESSED.place(mods.compressed)
        | DONE.place(mods.done)
        | VALID_MASK.place(mods.valid_mask)
        | ROW.place(mods.row);
    for (&source, (enable, field)) in inst.srcs.iter().zip(export_sources(mods.compressed)) {
        if !source.is_off() {
            words |= enable.place(u32::MAX) | field.place(writer.vgpr(source, 1)?);
        }
    }
    Ok((words, 2))
}

pub(super) fn decode_export(reader: &mut Reader) -> Result<Inst> {
    let words = reader.take(2)?;
    let mods = ExportMods {
        target: EXPORT_TARGET.read(words) as u8,
        done: DONE.is_set(words),
        compressed: COMPRESSED.is_set(words),
        valid_mask: VALID_MASK.is_set(words),
        row: ROW.is_set(words),
    };
    let mut inst = Inst::new(reader.opcode(Format::Export, 0)?, &[], &[]).with_mods(Mods::Export(mods));
    for (enable, field) in export_sources(mods.compressed) {
        inst.srcs.push(reader.optional_vgpr(field.read(words), enable.is_set(words).into())?);
    }
    Ok(inst)
}
