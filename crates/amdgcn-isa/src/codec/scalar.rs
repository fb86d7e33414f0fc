//! SOP1, SOP2, SOPK, SOPC and SOPP.

use super::operands::{LITERAL, Reader, Writer, check_tie, def};
use super::refusal::{Encoded, Result, ensure, mods_of};
use crate::bits::{Bits, bits};
use crate::{Format, Inst, Mods, OpFlags, Opcode, Operand, OperandType, Reg};

const SOURCES: [Bits; 2] = [bits(0, 8), bits(8, 8)];
const RESULT: Bits = bits(16, 7);
const IMM: Bits = bits(0, 16);

/// Each format's fixed bits and opcode field, those with the longest prefix first.
const FORMATS: [(Format, Bits, u32, Bits); 5] = [
    (Format::Sop1, bits(23, 9), 0x17d, bits(8, 8)),
    (Format::Sopc, bits(23, 9), 0x17e, bits(16, 7)),
    (Format::Sopp, bits(23, 9), 0x17f, bits(16, 7)),
    (Format::Sopk, bits(28, 4), 0xb, bits(23, 5)),
    (Format::Sop2, bits(30, 2), 2, bits(23, 7)),
];

pub(super) fn encode(inst: &Inst, number: u16, writer: &mut Writer) -> Result<Encoded> {
    let (info, target) = (inst.op.info(), writer.target);
    let &(_, prefix, tag, opcode) = FORMATS.iter().find(|row| row.0 == info.format).unwrap_or(&FORMATS[0]);
    let mut word = prefix.place(tag) | opcode.place(number);
    check_tie(inst, info.tied_src())?;
    if let Some(ty) = info.defs.first() {
        word |= RESULT.place(writer.sgpr(def(inst, 0), ty.dwords(target))?);
    }
    ensure(takes_source(inst.op, inst.src(0)), "the source is of the wrong kind")?;
    let imm: u16 = mods_of!(inst, Imm)?;
    match info.format {
        Format::Sopp if info.has(OpFlags::BRANCH) => word |= IMM.place(branch_distance(inst.src(0))?),
        Format::Sopp => word |= IMM.place(imm),
        _ if inst.op.is_message_with_result() => {
            word |= SOURCES[0].place(u8::try_from(imm).or(Err("the message has more than eight bits"))?);
        }
        Format::Sopk => word |= IMM.place(imm) | RESULT.place(sopk_source(inst, writer)?),
        _ => {
            let mut fields = SOURCES.iter();
            for (index, &ty) in info.srcs.iter().enumerate().filter(|src| Some(src.0) != info.tied_src()) {
                let code = match inst.src(index) {
                    literal if info.literal_src() == Some(index) => {
                        writer.force_literal(literal, ty)?;
                        continue;
                    }
                    Operand::Const(mode @ ..16) if (inst.op, index) == (Opcode::SSetGprIdxOn, 1) => mode,
                    _ if (inst.op, index) == (Opcode::SSetGprIdxOn, 1) => return Err("no indexing mode"),
                    src => writer.scalar_source(src, ty)?,
                };
                word |= fields.next().map_or(0, |field| field.place(code));
            }
        }
    }
    Ok((word, 1))
}

fn takes_source(op: Opcode, source: Operand) -> bool {
    match op {
        Opcode::SMovrelsB32 | Opcode::SMovrelsB64 | Opcode::SSetpcB64 => source.is_scalar_reg(),
        Opcode::SBarrierSignal => {
            source == Reg::M0.into()
                || matches!(source, Operand::Const(id) if (-16..=64).contains(&(id as i32)))
        }
        _ => true,
    }
}

fn branch_distance(target: Operand) -> Result<u16> {
    match target {
        Operand::Label(_) => Ok(0),
        Operand::Const(dwords) => {
            i16::try_from(dwords as i32).map(i16::cast_unsigned).or(Err("the branch is too far"))
        }
        _ => Err("a branch needs a label"),
    }
}

/// What the result's field holds for a SOPK instruction that has no result.
fn sopk_source(inst: &Inst, writer: &mut Writer) -> Result<u32> {
    let info = inst.op.info();
    match inst.op {
        Opcode::SSetregImm32B32 => writer.force_literal(inst.src(0), OperandType::B32).map(|_| 0),
        _ if info.has(OpFlags::WAIT) => Ok(writer.null()),
        _ if info.defs.is_empty() => writer.sgpr(inst.src(0), 1),
        _ => Ok(0),
    }
}

pub(super) fn decode(reader: &mut Reader) -> Result<Inst> {
    let word = reader.take(1)?;
    let &(format, .., opcode) = FORMATS.iter().find(|row| row.1.read(word) == row.2).unwrap_or(&FORMATS[0]);
    let mut inst = Inst::new(reader.opcode(format, opcode.read(word))?, &[], &[]);
    let info = inst.op.info();
    if let Some(ty) = info.defs.first() {
        inst.defs.push(reader.reg(RESULT.read(word), ty.dwords(reader.target))?);
    }
    if info.has(OpFlags::BRANCH) {
        inst.srcs.push(Operand::Const(IMM.read_signed(word) as u32));
    } else if matches!(format, Format::Sopp | Format::Sopk) && !info.has(OpFlags::NO_IMM) {
        inst.mods = Mods::Imm(IMM.read(word) as u16);
    } else if inst.op.is_message_with_result() {
        inst.mods = Mods::Imm(SOURCES[0].read(word) as u16);
    }
    if format == Format::Sopk && info.has(OpFlags::WAIT) {
        ensure(
            reader.reg(RESULT.read(word), 1)?.first == Reg::NULL,
            "a wait takes its count from a register",
        )?;
    }
    let mut codes = SOURCES.iter().map(|field| field.read(word));
    for (index, &ty) in info.srcs.iter().enumerate() {
        let src = match inst.op {
            _ if info.tied_src() == Some(index) => def(&inst, 0),
            _ if info.literal_src() == Some(index) => reader.source(LITERAL, ty)?,
            Opcode::SSetregImm32B32 => reader.source(LITERAL, ty)?,
            Opcode::SSetGprIdxOn if index == 1 => Operand::Const(SOURCES[1].read(word)),
            _ if format == Format::Sopk => reader.reg(RESULT.read(word), 1)?.into(),
            _ => reader.source(codes.next().unwrap_or_default(), ty)?,
        };
        inst.srcs.push(src);
    }
    Ok(inst)
}
